"""The command line's contract."""

import json
import os
import subprocess
import sys

import pytest
from PIL import Image
from reportlab.pdfgen.canvas import Canvas

from bioid_app.cli.main import main
from bioid_app.exporting.captions import exported_captions
from bioid_core import formats
from bioid_core.text.article import Article, Figure
from bioid_core.text.captions import Caption
from db.queries.papers.articles import read_article

CAPTION = "Figure 2B. Immunoblot of p62 and GFP in MEFs."
GOLD = {
    "id": "1",
    "article": "A",
    "text": "α-blot of p62 and GFP in MEFs.",
    "mentions": [
        {"start": 10, "end": 13, "kind": "protein", "identifiers": ["Uniprot:Q64337"]},
        {"start": 18, "end": 21, "kind": "protein", "identifiers": []},
    ],
}


@pytest.fixture
def bioid(home, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "caption.txt").write_text(CAPTION)
    (tmp_path / "gold.jsonl").write_text(json.dumps(GOLD))

    def run(line, status=0):
        monkeypatch.setattr(sys, "argv", ["bioid", *line.split()])
        with pytest.raises(SystemExit) as stopped:
            main()
        printed = capfd.readouterr()
        assert (stopped.value.code or 0) == status, printed.err
        return printed

    return run


def spans(line):
    return [(m["start"], m["end"], m["identifiers"]) for m in json.loads(line)["mentions"]]


def test_annotate_reads_standard_input_and_stores_nothing(home):
    done = subprocess.run(
        [sys.executable, "-m", "bioid_app", "annotate", "-"],
        input=CAPTION.encode(),
        capture_output=True,
        check=True,
    )
    caption = json.loads(done.stdout)
    p62, gfp = caption["mentions"]
    assert caption["text"][p62["start"] : p62["end"]] == p62["text"] == "p62"
    assert (p62["identifiers"], gfp["identifiers"]) == (["Uniprot:Q64337"], [])
    assert len(p62["candidates"]) == 5
    assert p62["candidates"][0].items() >= {"gene_id": "18412", "symbol": "Sqstm1"}.items()
    assert sum(c["score"] for c in p62["candidates"]) + p62["no_id_score"] <= 1.001
    assert not (home / "bioid.sqlite").exists()


def test_the_organism_can_be_stated(bioid, tmp_path):
    (tmp_path / "plain.txt").write_text("Immunoblot of p62.")
    for organism, accession in (("rat", "O08623"), ("9606", "Q13501")):
        printed = bioid(f"annotate plain.txt --organism {organism}")
        assert spans(printed.out) == [(14, 17, [f"Uniprot:{accession}"])]
    assert "unicorn" in bioid("annotate plain.txt --organism unicorn", 2).err
    # A taxon without genes is taken at its word.
    printed = bioid("annotate plain.txt --organism 9999999")
    assert spans(printed.out) == [(14, 17, [])]
    assert "bioid kb update 9999999" in printed.err


def test_an_article_in_several_files_has_each_gene_in_one_row(bioid, tmp_path, monkeypatch):
    monkeypatch.setattr("bioid_core.batch.work._PORTION", 1)
    for file, article in zip("abc", "ABA", strict=True):
        record = {"article": article, "text": "Immunoblot of p62 in MEFs."}
        (tmp_path / f"{file}.jsonl").write_text(json.dumps(record))
    rows = bioid("annotate a.jsonl b.jsonl c.jsonl --to genes").out.splitlines()[1:]
    assert [(cells[0], cells[12]) for cells in (row.split("\t") for row in rows)] == [
        ("A", "2"),
        ("B", "1"),
    ]


def test_keep_spans_never_reads_the_identifiers(bioid, tmp_path):
    wrong = {"start": 10, "end": 13, "kind": "gene", "identifiers": ["NCBI gene:7157"]}
    (tmp_path / "wrong.jsonl").write_text(json.dumps(GOLD | {"mentions": [wrong]}))
    assert spans(bioid("annotate wrong.jsonl --keep-spans").out) == [(10, 13, ["NCBI gene:18412"])]


@pytest.mark.parametrize("command", ["annotate", "import", "evaluate", "simulate"])
@pytest.mark.parametrize("content", [b"", bytes(range(256)), b"<collection><document>", None])
def test_bad_input_exits_2_and_stores_nothing(bioid, home, tmp_path, command, content):
    if content is not None:
        (tmp_path / "bad.xml").write_bytes(content)
    printed = bioid(f"{command} bad.xml", 2)
    assert printed.out == ""
    assert "bad.xml" in printed.err
    assert not (home / "bioid.sqlite").exists()


def test_a_failed_file_gives_nothing_and_the_others_go_on(bioid, tmp_path):
    (tmp_path / "cut.jsonl").write_text(json.dumps(GOLD) + '\n{"text": ')
    printed = bioid("annotate cut.jsonl caption.txt", 2)
    assert [json.loads(line)["id"] for line in printed.out.splitlines()] == ["Figure 2B"]
    assert "line 2" in bioid("import cut.jsonl caption.txt", 2).err.lower()
    assert [json.loads(line)["id"] for line in bioid("export").out.splitlines()] == ["Figure 2B"]


def test_suggestions_are_exported_only_on_request_and_marked(bioid):
    bioid("import gold.jsonl")
    assert "Already there: 1 caption" in bioid("import gold.jsonl").err
    assert spans(bioid("export").out) == []
    marked = json.loads(bioid("export --suggestions").out)["mentions"]
    assert [each["status"] for each in marked] == ["suggestion"] * 2


@pytest.mark.parametrize("to", ["jsonl", "tsv", "csv", "xlsx", "bioc", "bioc-json", "pubtator"])
def test_decisions_survive_export_and_import(bioid, to):
    bioid("import gold.jsonl --as-decisions curator-a --project one --no-suggest")
    bioid(f"export --project one --to {to} -o out")
    bioid("import out --as-decisions curator-b --project two --no-suggest")
    assert spans(bioid("export --project two --complete").out) == spans(json.dumps(GOLD))


def test_evaluate_and_simulate(bioid, tmp_path):
    figures = json.loads(bioid("evaluate gold.jsonl --json").out)
    assert (figures["strict"]["f1"], figures["micro"]["f1"], figures["top1"]) == (1, 1, 1)
    assert (figures["genes"]["f1"], figures["studied_genes"]) == (1, None)  # The gold has no roles.
    figures = json.loads(
        bioid("simulate gold.jsonl --order reading --json --log log -o end.xml").out
    )
    assert figures["decisions_per_100_mentions"] == 150
    assert len((tmp_path / "log").read_text().splitlines()) == 3
    assert 'offset="11"' in (tmp_path / "end.xml").read_text("utf-8")


def test_an_unwritable_output_or_unknown_choice_is_explained(bioid):
    assert "Cannot write" in bioid(f"annotate caption.txt -o missing{os.sep}out", 2).err
    assert "The formats are" in bioid("annotate caption.txt --to doc", 2).err
    assert "no project" in bioid("export --project other", 2).err


def test_help_loads_nothing_heavy():
    script = "import sys, bioid_app.cli.main; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert {"torch", "numpy", "pandas", "sqlalchemy", "streamlit"}.isdisjoint(loaded)


def test_a_papers_identifiers_and_genes_go_from_import_to_each_database(bioid, tmp_path):
    paper = {"article": "PMC11", "pmid": "22", "doi": "10.1000/a"}
    (tmp_path / "gold.jsonl").write_text(json.dumps(GOLD | paper))
    bioid("import gold.jsonl --as-decisions curator-a --no-suggest")
    genes = bioid("export --to genes")
    assert genes.out.splitlines()[1].startswith("PMC11\t22\t10.1000/a\t18412\tQ64337\tMGI:107931\t")
    assert genes.err == ""
    tag = json.loads(bioid("export --to alliance --provider 7").out)
    assert (tag["reference_curie"], tag["tag_source_id"]) == ("PMID:22", 7)
    assert 'offset="10"' in bioid("export --to bioc --offsets characters").out
    line = json.loads(bioid("annotate gold.jsonl --to europepmc --provider ourlab").out)
    assert (line["id"], line["anns"][0]["status"]) == ("PMC11", "suggestion")
    assert "p62 - suggestion B-" in bioid("annotate gold.jsonl --to iob").out


def test_import_stores_a_folders_images(bioid, home, tmp_path):
    (folder := tmp_path / "paper").mkdir()
    (folder / "main.xml").write_text(
        '<article xmlns:xlink="http://www.w3.org/1999/xlink"><body><fig><label>Figure 1</label>'
        '<caption><p>Blot of p62.</p></caption><graphic xlink:href="one"/></fig></body></article>'
    )
    bioid("import paper --no-suggest")
    Image.new("RGB", (200, 100), "teal").save(folder / "one.png")
    assert "Already there: 1 caption." in bioid("import paper --no-suggest").err
    assert len(list((home / "figures").glob("*.jpg"))) == 1


def test_fetched_captions_are_all_stored_before_any_image_is_asked_for(bioid, store, monkeypatch):
    def fetch_published(name, report):
        caption = Caption(id="1", figure="1", article=name, text="p62")
        return Article(name=name, pmcid=name, document=name).holding([caption])

    def fetch_figures(article):
        stored.append(len(list(exported_captions(store, 1))))
        return (Figure("1", b"jpeg"),) * (article.pmcid == "PMC2")

    stored = []
    monkeypatch.setattr(formats, "fetch_published", fetch_published)
    monkeypatch.setattr(formats, "fetch_figures", fetch_figures)
    assert "PMC1 lacks 1 image. Europe PMC" in bioid("import PMC1 PMC2 --no-suggest").err
    assert stored == [2, 2]
    with store.reading() as db:
        assert read_article(db, 2).images


def test_a_partly_annotated_file_does_not_come_in_complete(bioid, tmp_path):
    text = "Immunoblot of p62, ATG5, ULK1 and BRCA1 in HeLa cells."
    marked = [{"start": 14, "end": 17, "kind": "protein", "identifiers": ["Uniprot:Q13501"]}]
    partial = {"id": "1", "article": "B", "text": text, "mentions": marked}
    (tmp_path / "partial.jsonl").write_text(json.dumps(partial))
    (tmp_path / "says.jsonl").write_text(json.dumps(partial | {"article": "C", "complete": True}))
    said = bioid("import partial.jsonl gold.jsonl says.jsonl --as-decisions a --no-suggest").err
    assert "Stored 4 decisions. Not fully annotated in the file, and left open: 1 caption" in said
    lines = map(json.loads, bioid("export --complete").out.splitlines())
    assert [line["article"] for line in lines] == ["A", "C"]


def test_a_gold_corpus_comes_in_complete(bioid, shared):
    said = bioid(f"import {shared}/bioid/dev.tar.gz --as-decisions a --no-suggest").err
    assert "Stored " in said
    assert "left open" not in said
    assert "apart" not in said


def test_a_supplement_joins_the_article_that_is_named(bioid, store, tmp_path):
    pdf = Canvas(str(tmp_path / "more.pdf"))
    for line in range(6):
        pdf.drawString(
            72, 700 - 14 * line, f"The p62 cDNA of batch {line} came from a human library and"
        )
    pdf.drawString(72, 616, "was sequenced.")
    pdf.save()
    (tmp_path / "gold.jsonl").write_text(json.dumps(GOLD | {"pmid": "22"}))
    bioid("import gold.jsonl --no-suggest")
    assert "no article" in bioid("import more.pdf --supplement-of B", 2).err
    assert "Added 1 passage" in bioid("import more.pdf --supplement-of 22 --no-suggest").err
    assert "passage" not in bioid("import more.pdf --supplement-of A --no-suggest").err
    with store.reading() as db:
        assert [each.label for each in read_article(db, 1).paper.passages] == ["Supplement"]


def test_the_first_page_does_not_wait_for_torch():
    script = "import sys, bioid_app.web.server; print(*sys.modules)"
    assert "torch" not in subprocess.check_output([sys.executable, "-c", script], text=True).split()
