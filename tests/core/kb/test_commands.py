import json

import pytest

from bioid_core.kb.index.versions import active_version


def test_build_status_search_and_rollback(bioid, data):
    status, out, err = bioid("kb", "build", data / "mouse.gene_info", data / "gene_history")
    assert (status, "is now active" in out, "Reading gene_history" in err) == (0, True, True)
    assert "NCBI Gene 2026-12-03" in bioid("kb", "status")[1]
    line = "Sqstm1\tmouse\tNCBI gene:18412 Uniprot:Q64337 MGI:107931\tsequestosome 1\n"
    assert bioid("kb", "search", "p62", "--organism", "mouse") == (0, line, "")
    assert bioid("kb", "search", "50001")[2] == "NCBI gene:50001 was replaced by NCBI gene:22059.\n"
    assert bioid("kb", "rollback")[1].startswith("Version starter-3 is now active.\nNo decision")
    facts = json.loads(bioid("kb", "status", "--json")[1])
    assert [each["active"] for each in facts["versions"]] == [True, False]


def test_a_rollback_counts_what_depends_on_the_update_and_is_taken_back(bioid, data, tmp_path):
    bioid("kb", "build", data / "mouse.gene_info")
    genes = {"Pink1": 60005, "Prkn": 60006, "Sqstm1": 18412, "Unknown": 999}
    text = " ".join(genes)
    mentions = [
        {"start": (at := text.index(name)), "end": at + len(name), "kind": "gene"}
        | {"identifiers": [f"NCBI gene:{gene_id}"]}
        for name, gene_id in genes.items()
    ]
    (path := tmp_path / "decided.jsonl").write_text(
        json.dumps({"text": text, "mentions": mentions})
    )
    assert bioid("import", path, "--as-decisions", "Ada", "--no-suggest")[0] == 0

    _, consequence, way_back = bioid("kb", "rollback")[1].splitlines()
    assert consequence.startswith("2 decisions name an identifier that only version 20")
    table = bioid("export", "--to", "genes")[1]
    assert "\tPink1\tmouse\t10090\t" in table
    bioid(*way_back.split("`")[1].split()[1:])
    assert "NCBI gene:60005" in bioid("kb", "search", "Pink1")[1]


def test_a_damaged_version_can_be_rolled_back(bioid, data):
    bioid("kb", "build", data / "mouse.gene_info")
    active_version().path.write_bytes(b"damaged")
    assert "is now active.\nThe decisions could not be compared" in bioid("kb", "rollback")[1]


def test_update(bioid, mouse_release):
    assert bioid("kb", "update", "--organism", "mouse")[1].startswith("mouse: 9 entries")


def test_the_labs_names(bioid):
    assert bioid("kb", "add-synonym", "ours", "8878")[1] == '"ours" now finds SQSTM1 (human).\n'
    bioid("kb", "add-entry", "GFP", "P42212", "--organism", "6100")
    assert bioid("kb", "lab")[1].splitlines() == [
        "synonym\tours\tNCBI gene:8878\tSQSTM1 (human)",
        "entry\tGFP\tUniprot:P42212\ttaxon 6100",
    ]
    assert json.loads(bioid("kb", "search", "gfp", "--json")[1])[0]["swissprot"] == ["P42212"]
    bioid("kb", "remove-synonym", "ours")
    bioid("kb", "remove-entry", "P42212")
    assert json.loads(bioid("kb", "lab", "--json")[1]) == {"synonyms": [], "entries": []}


def test_live_search_is_switched(bioid):
    bioid("kb", "live", "on")
    assert "Live search is on" in bioid("kb", "status")[1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["build", "nowhere.gz"], "Cannot read nowhere.gz"),
        (["update"], "Name at least one organism"),
        (["rollback"], "none before it"),
        (["search", "p62", "--organism", "newt"], 'no organism "newt"'),
        (["search", "p62", "--live"], "Live search is off"),
        (["live", "maybe"], '"on" or "off"'),
    ],
)
def test_bad_input_exits_2_with_the_cause(bioid, arguments, message):
    status, out, err = bioid("kb", *arguments)
    assert (status, out) == (2, "")
    assert message in err
