"""The text around the legends: tables, small print and supplements."""

import pytest

from bioid_core.formats import Source, is_supplement, read_articles, read_file

LEGEND = "Figure 1. Blot of p62."
ROWS = [
    ["Reagent", "Source", "Identifier"],
    ["Antibodies"],
    ["Rabbit anti-ATG5, raised against the<br/>amino terminus", "This paper", "N/A"],
    ["Mouse anti-p62", "Invented Ltd", "Cat# 610832;<br/>RRID: AB_398151"],
    ["daf-2(e1370)", "", "CB1370"],
    ["pEGFP-LC3", "Addgene", "24920"],
]
EXPECTED = ["\t".join(row).replace("<br/>", " ") for row in ROWS]


def table(press, top, rows=ROWS, lefts=(50, 250, 400), gap=4, **setting):
    for row in rows:
        cells = zip(row, lefts, strict=False)
        top = max(press.text(cell, top, left, 200, **setting) for cell, left in cells) + gap
    return top


def rows_of(caption):
    return [(p.label, p.text) for p in caption.paper.passages if p.kind == "row"]


@pytest.mark.parametrize("gap", [0, 5])
@pytest.mark.parametrize("title_first", [True, False])
@pytest.mark.parametrize("setting", [{}, {"size": 10, "font": "Times-Roman"}], ids=len)
def test_a_table_row_by_row(press, read, gap, title_first, setting):
    top = press.columns(60) + 20
    top = press.text("Table 1. Reagents.", top) + 6 if title_first else top
    top = table(press, top, gap=gap, **setting)
    top = top if title_first else press.text("Table 1. Reagents.", top + 6)
    press.text(LEGEND, press.columns(top + 20, 4) + 30)
    (caption,) = read(press.pdf())
    assert rows_of(caption) == [("Table 1", row) for row in EXPECTED]
    assert not any("Addgene" in p.text for p in caption.paper.passages if p.kind != "row")


@pytest.mark.parametrize("setting", [{}, {"size": 10, "font": "Times-Roman"}], ids=len)
def test_a_table_needs_no_label(press, read, setting):
    press.text(LEGEND, press.picture(press.body(60) + 20))
    press.turn_page()
    top = table(press, press.body(60, 6, after="We used these reagents:") + 12, **setting)
    steps = [["1.", "Wash twice"], ["2.", "Fix in methanol"], ["3.", "Stain"], ["4.", "Mount"]]
    table(press, press.body(top + 20, 6) + 12, steps, (50, 80), **setting)
    assert rows_of(read(press.pdf())[0]) == [("Table", row) for row in EXPECTED]


def test_a_table_in_one_column_beside_the_text(press, read):
    press.body(60, 14, left=50, width=243)
    top = table(press, press.text("Table 2. Strains.", 60, 307) + 6, ROWS[4:] * 2, (307, 400, 480))
    press.text(LEGEND, press.body(top + 20, 6, left=307, width=243) + 200)
    assert rows_of(read(press.pdf())[0]) == [("Table 2", row) for row in EXPECTED[4:] * 2]


@pytest.mark.parametrize("head", ["Continued", ""])
def test_a_key_resources_table_after_the_references_goes_on_overleaf(press, read, head):
    top = press.text("References", press.text(LEGEND, press.body(60) + 30) + 30, size=11)
    top = press.text("STAR+METHODS", press.text("1. Smith J (2000).", top + 5) + 200, size=11)
    table(press, press.text("KEY RESOURCES TABLE", top + 10) + 6, ROWS[:4])
    press.turn_page()
    top = table(press, press.text(head, 110) + 4, ROWS[4:])
    press.body(press.text("METHOD DETAILS", top + 20) + 6, 3, size=8, font="Helvetica")
    (caption,) = read(press.pdf())
    assert rows_of(caption) == [("KEY RESOURCES TABLE", row) for row in EXPECTED]
    assert caption.paper.passages[-1].section == "METHOD DETAILS"


def test_a_table_that_is_an_image_is_reported(press, read):
    press.picture(
        press.text("Table 1. Strains.", press.text(LEGEND, press.body(60) + 30) + 40) + 60
    )
    reports = []
    read(press.pdf(), reports)
    assert reports == ["input: found no rows for Table 1. A table that is an image is not read."]


def test_text_after_the_references_needs_no_heading(press, read):
    top = press.text("References", press.text(LEGEND, press.body(60, 3) + 30) + 30, size=11)
    top = press.text("1. Smith J, Jones K. On the liver of mice. Journal 3, 1-9 (2000).", top + 5)
    press.body(top + 30, 4, before="Worms were kept on plates.")
    texts = [passage.text for passage in read(press.pdf())[0].paper.passages]
    assert [text[:10] for text in texts] == ["Cultures w", "Worms were"]


def test_a_supplement_without_legends(press):
    top = press.text("<b>Supplementary Information for On the liver</b>", 60, size=14)
    top = press.body(press.text("<b>Supplementary Methods</b>", top + 20, size=10) + 6, 3)
    table(press, press.text("Table S1. Reagents.", top + 20) + 6)
    (article,) = read_file(Source.of_bytes("si.pdf", press.pdf()), supplements=True)
    assert is_supplement(article)
    assert [p.where for p in article.passages] == ["Supplementary Methods", *["Table S1"] * 7]


@pytest.mark.parametrize("name", ["elife-00790", "mdpi-metabolites-4-932", "plosone-0115884"])
def test_real_tables_have_the_rows_of_their_jats(shared, name):
    paths = [shared / f"samples/articles/{name}{suffix}" for suffix in (".pdf", ".xml")]
    printed, marked_up = (
        {
            tuple(filter(None, ("".join(filter(str.isalnum, cell)) for cell in p.text.split("\t"))))
            for p in article.passages
            if p.kind == "row"
        }
        for article in read_articles(paths)
    )
    assert len(printed & marked_up) > 0.9 * max(len(printed), len(marked_up))
