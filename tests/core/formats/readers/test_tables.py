import csv
import io

import openpyxl
import pytest

from bioid_core.formats import Source, TableLayout, table_layout, write_table
from bioid_core.support.errors import InputError

HEADERS = ["article", "figure", "caption", "organism"]
ROWS = [
    ["PMC11", "Figure 1", 'p62, LC3; and "Atg5" at 5 µM.', "mouse"],
    ["PMC11", "Figure 2", "nan", "NA"],
]


def delimited(rows, separator=","):
    stream = io.StringIO()
    csv.writer(stream, delimiter=separator).writerows(rows)
    return stream.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue()


def as_rows(captions):
    return [[c.article, c.figure, c.text, c.organism] for c in captions]


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_any_separator_and_encoding(read, separator, encoding):
    assert as_rows(read(delimited([HEADERS, *ROWS], separator).encode(encoding))) == ROWS


@pytest.mark.parametrize("save", [delimited, lambda rows: workbook(Legends=rows)])
@pytest.mark.parametrize(
    "rows",
    [
        [["Screen of 2024, second round"], [], HEADERS, ROWS[0], ["", ""], ROWS[1]],
        [["PMCID", "Fig.", " FIGURE LEGEND ", "Species"], *ROWS],
        [["Quelle", "Abbildung", "Legende", "organism"], *ROWS],
        [HEADERS, ROWS[0], HEADERS, ROWS[1]],
    ],
)
def test_untidy_tables_give_the_clean_result(read, save, rows):
    assert as_rows(read(save(rows))) == ROWS


def test_a_table_without_a_header(read):
    captions = read("PMC11,Figure 1,Blot of p62 in MEFs\nPMC12,Figure 2,Blot of LC3 in HeLa\n")
    assert as_rows(captions)[0] == ["PMC11", "Figure 1", "Blot of p62 in MEFs", ""]


def test_spaces_after_the_separator(read):
    assert read('figure, caption\n1, "p62, LC3"\n')[0].text == "p62, LC3"


def test_a_single_column_keeps_its_commas(read):
    assert [c.text for c in read('caption\np62, LC3\n"Atg5, Atg7"\n')] == ["p62, LC3", "Atg5, Atg7"]


def test_tsv_without_quoting_keeps_its_quotation_marks(read):
    assert read('figure\tcaption\n1\t"Empty" vector\n')[0].text == '"Empty" vector'


def test_an_ambiguous_table_offers_the_choice(read):
    content = b"figure,caption,legend\n1,p62 blot,LC3 blot\n"
    assert table_layout(Source.of_bytes("input", content)) == TableLayout(
        ["figure", "caption", "legend"], {"figure": "figure"}
    )
    with pytest.raises(InputError, match=r"line 1: several columns .*caption, legend"):
        read(content)
    (caption,) = read(content, columns={"caption": "legend", "figure": ""})
    assert (caption.text, caption.figure) == ("LC3 blot", "")
    with pytest.raises(InputError, match=r'no column "text".*figure, caption, legend'):
        read(content, columns={"caption": "text"})


@pytest.mark.parametrize("content", [b"Figure 1. p62, LC3.", b'{"text": "p62"}'])
def test_other_formats_have_no_layout(content):
    assert table_layout(Source.of_bytes("input", content)) is None


@pytest.mark.parametrize(
    ("row", "cause"), [("2,p62, LC3", "3 cells under 2 headers"), ('2,"p62\n3,LC3', "not closed")]
)
def test_a_broken_row_is_refused_with_its_line(read, row, cause):
    with pytest.raises(InputError, match=f"input: line 3: .*{cause}"):
        read(f"figure,caption\n1,Atg5\n{row}\n")


def test_what_is_left_out_of_a_workbook_is_reported(read):
    reports = []
    content = workbook(
        Notes=[["Made in May"]], A=[["fig", "caption"], [1, "p62"], [2]], B=[["legend"], ["LC3"]]
    )
    assert [(c.figure, c.text) for c in read(content, reports)] == [("1", "p62"), ("", "LC3")]
    assert reports == [
        'input: sheet "A", row 3: left out, as its caption cell is empty.',
        'input: left out the sheet "Notes", which has no caption column.',
    ]


CELLS = ["SEPT2", "MARCH1", "=1+1", "-/- MEFs", "@x", "#N/A", -2]


def test_xlsx_cells_stay_text():
    stream = io.BytesIO()
    write_table(["name"], [[cell] for cell in CELLS], "xlsx", stream)
    cells = [row[0] for row in openpyxl.load_workbook(stream).active.iter_rows(min_row=2)]
    assert [cell.value for cell in cells] == CELLS
    assert {(cell.data_type, cell.number_format) for cell in cells[:-1]} == {("s", "@")}


@pytest.mark.parametrize("format", ["csv", "tsv"])
def test_no_text_cell_becomes_a_formula(format):
    stream = io.BytesIO()
    write_table(["name"], [[cell] for cell in CELLS], format, stream)
    lines = stream.getvalue().decode("utf-8-sig").splitlines()
    assert lines == ["name", "SEPT2", "MARCH1", "'=1+1", "'-/- MEFs", "'@x", "#N/A", "-2"]


def test_a_cell_too_long_for_excel_is_refused():
    with pytest.raises(InputError, match=r"Row 2 does not fit.*Choose tsv or csv"):
        write_table(["caption"], [["p" * 40_000]], "xlsx", io.BytesIO())


def test_ids_are_numbered_within_each_article(read):
    rows = [["PMC1", "Figure 1"], ["PMC2", "Figure 1"], ["PMC2", "Figure 1"], ["PMC3", ""]]
    content = delimited([HEADERS[:3], *([*row, "p62"] for row in rows)])
    assert [c.id for c in read(content)] == ["Figure 1", "Figure 1", "Figure 1 (2)", "Caption 1"]


def test_a_table_gives_the_identifiers_and_markup(read, styles):
    content = "doi,PMID,caption,markup\nhttps://doi.org/10.1000/x1,123, Atg5  KO,italic:1-5 red:1-2"
    reports = []
    (caption,) = read(content, reports)
    assert (caption.article, caption.doi, caption.paper.pmid) == ("10.1000/x1", "10.1000/x1", "123")
    assert (caption.text, styles(caption)) == ("Atg5 KO", [("Atg5", "italic")])
    assert "markup of an unknown style" in reports[0]


MENTIONS = [
    ["F1", "PMC1", 0, 3, "p62", "yes", "p62 and LC3"],
    ["F1", "PMC1", 8, 11, "LC3", "", ""],
    ["F1", "PMC2", 0, 4, "Atg5", "no", "Atg5 or Atg7"],
    ["F1", "PMC2", 8, 12, "Atg7", "", ""],
]


@pytest.mark.parametrize("order", [(0, 1, 2, 3), (3, 1, 2, 0), (0, 2, 1, 3)])
def test_a_caption_needs_its_text_in_only_one_of_its_rows(read, links, order):
    headers = ["id", "article", "start", "end", "mention", "complete", "caption"]
    reports = []
    captions = read(delimited([headers, *(MENTIONS[at] for at in order), ["F9", "PMC1"]]), reports)
    found = {(c.id, c.article): (c.complete, sorted(m[0] for m in links(c))) for c in captions}
    assert found == {
        ("F1", "PMC1"): (True, ["LC3", "p62"]),
        ("F1", "PMC2"): (False, ["Atg5", "Atg7"]),
    }
    assert reports == ["input: line 6: left out, as its caption cell is empty."]


def test_merged_cells_belong_to_the_row_above(read, links):
    rows = [["figure", "caption", "start", "end", "mention"], [1, "p62 and LC3", 0, 3, "p62"]]
    (caption,) = read(workbook(A=[*rows, [None, None, 8, 11, "LC3"]]))
    assert [text for text, *_ in links(caption)] == ["p62", "LC3"]
