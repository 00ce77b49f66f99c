import json

import pytest


def test_build_status_search_and_rollback(bioid, data):
    status, out, err = bioid("kb", "build", data / "mouse.gene_info", data / "gene_history")
    assert (status, "is now active" in out, "Reading gene_history" in err) == (0, True, True)
    assert "NCBI Gene 2026-12-03" in bioid("kb", "status")[1]
    line = "Sqstm1\tmouse\tNCBI gene:18412 Uniprot:Q64337 MGI:107931\tsequestosome 1\n"
    assert bioid("kb", "search", "p62", "--organism", "mouse") == (0, line, "")
    assert bioid("kb", "search", "50001")[2] == "NCBI gene:50001 was replaced by NCBI gene:22059.\n"
    assert bioid("kb", "rollback") == (0, "Version starter-3 is now active.\n", "")
    facts = json.loads(bioid("kb", "status", "--json")[1])
    assert [each["active"] for each in facts["versions"]] == [True, False]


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
