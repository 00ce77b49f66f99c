"""Files that an earlier reader got wrong. The PDFs among them are tested with their reader."""

import csv
import io
from pathlib import Path

import openpyxl
import pytest

from bioid_core.formats import Source, read_articles, read_captions
from bioid_core.support.errors import InputError

FOLDER = Path(__file__).parents[1] / "failing"
with (FOLDER / "EXPECTED.tsv").open(encoding="utf-8") as table:
    EXPECTED = {row["file"]: row["must_be"] for row in csv.DictReader(table, delimiter="\t")}


@pytest.mark.parametrize("name", [name for name in EXPECTED if name.endswith((".docx", ".json"))])
def test_legends(name):
    captions = read_captions([FOLDER / name])
    assert " || ".join(f"{c.figure}: {c.text}" for c in captions) == EXPECTED[name]


def test_spans_from_doccano(links):
    captions = read_captions([FOLDER / "doccano-label.jsonl"])
    assert [[text for text, *_ in links(c)] for c in captions] == [["BECN1", "ULK1"], ["LAMP1"]]


def test_an_allele_is_a_superscript(styles):
    (caption,) = read_captions([FOLDER / "allele-zebrafish.xml"])
    assert styles(caption) == [("aplnmu267", "italic"), ("mu267", "sup")]


def outline(file, report=lambda message: None):
    source = Source.of_bytes("list", file) if isinstance(file, bytes) else FOLDER / file
    articles = read_articles([source], report=report)
    return {each.name: [(c.figure, c.organism) for c in each.captions] for each in articles}


def test_merged_cells():
    first, second = outline("merged.xlsx").values()
    assert (len(first), len(second)) == (2, 2)
    assert [organism for _, organism in first + second] == ["mouse", "mouse", "yeast", "yeast"]


def test_cells_merged_over_several_articles_or_panels():
    workbook = openpyxl.Workbook()
    sheet = workbook.active
    for row in [
        "article organism figure caption",
        "A fly 1 p62",
        "- - - LC3",
        "B - 1 Atg5",
        "- - - -",
    ]:
        sheet.append([cell.strip("-") or None for cell in row.split()])
    for cells in ("A2:A3", "B2:B5", "C2:C3", "D4:D5"):
        sheet.merge_cells(cells)
    workbook.save(stream := io.BytesIO())
    assert outline(stream.getvalue()) == {"A": [("1", "fly")] * 2, "B": [("1", "fly")]}


def test_an_id_only_in_its_first_row_holds_until_a_figure_comes_again():
    reports = []
    table = b"PMCID,organism,figure,caption\nPMC1,fly,1,p62\n,,2,LC3\n,,1,Atg5\n,,2,Atg7\n"
    assert outline(table, reports.append) == {
        "PMC1": [("1", "fly"), ("2", "fly")],
        "list": [("1", ""), ("2", "")],
    }
    assert reports == ["list: line 3: rows that name no article were taken for the one above."]


def test_numbers_saved_with_a_decimal_point():
    (article,) = read_articles([FOLDER / "float.csv"])
    assert (article.name, article.pmid) == ("22429397", "22429397")
    assert [caption.figure for caption in article.captions] == ["1", "2"]


@pytest.mark.parametrize(
    "pmid", ["22429397,0", "22,429,397", "22 429 397.00", "2.2429397E+07", "２２４２９３９７"]
)
def test_other_ways_to_save_a_number(pmid):
    table = f"PMID;figure;taxon;caption\n{pmid};1.10;10,090;p62\n"
    assert outline(table.encode()) == {"22429397": [("1.10", "10090")]}


def test_a_number_that_lost_its_digits_is_refused():
    with pytest.raises(InputError, match=r"line 2: the number 2.24E\+07 has lost"):
        outline(b"PMID,caption\n2.24E+07,p62\n")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("paper.pdf", (FOLDER / "failed-download.pdf").read_bytes(), "it is no PDF"),
        ("paper.pdf", b"<html><body><p>Sign in to read this article.</p>", "it is no PDF"),
        ("paper.pdf", b'{"code": 403, "description": "Not for you"}', "it is no PDF"),
        ("paper.PDF", b"<Error><Code>AccessDenied</Code></Error>", "it is no PDF"),
        ("paper.docx", b"Your link has expired.", "it is no Word file"),
        ("paper.xml", b"No such article.", "it is no XML file"),
        ("download", b"Error 404: Page not found\nTry the search.", "it is no paper"),
    ],
)
def test_a_failed_download_is_no_article(name, content, cause):
    with pytest.raises(InputError, match=cause):
        list(read_articles([Source.of_bytes(name, content)], supplements=True))


@pytest.mark.parametrize("is_packed", [False, True])
def test_notes_among_papers_are_no_articles(tmp_path, zipped, is_packed):
    files = {
        "README.md": b"Figure 1: its data are in the second folder.",
        "legends.txt": b"Figure 1. Blot of p62.",
        "paper.xml": (FOLDER / "allele-zebrafish.xml").read_bytes(),
        "to do.txt": b"Ask about the third paper.",
    }
    for name, content in ({"all.zip": zipped(files)} if is_packed else files).items():
        (tmp_path / name).write_bytes(content)
    reports = []
    articles = read_articles([tmp_path], report=reports.append)
    assert [article.file_name for article in articles] == ["legends.txt", "paper.xml"]
    assert ["left out, as" in report for report in reports] == [True, True]


@pytest.mark.parametrize("missing", ["", "NA", "n/a", "#N/A", "-"])
def test_a_missing_id_names_no_article(missing):
    rows = ["PMC1,1,1", "PMC1,1,2", f"{missing},{missing},3", f"{missing},22429397,1"]
    table = "PMCID,PMID,figure,caption\n" + "".join(f"{row},p62\n" for row in rows)
    assert list(outline(table.encode())) == ["PMC1", "list", "22429397"]
