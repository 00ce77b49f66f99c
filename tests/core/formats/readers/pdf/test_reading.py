"""The paper around the legends, the warnings, and the files that cannot be read."""

import csv
import difflib
import json
import random
import re
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.pdfbase.pdfmetrics import stringWidth

from bioid_core.formats import limits
from bioid_core.formats.pdf.typeset import glyphs, pages
from bioid_core.support.errors import InputError

FAILING = Path(__file__).parents[2] / "failing"
with (FAILING / "EXPECTED.tsv").open(encoding="utf-8") as table:
    EXPECTED = {row["file"]: row["must_be"] for row in csv.DictReader(table, delimiter="\t")}
LEGENDS = [name for name, must_be in EXPECTED.items() if must_be.startswith("Fig")]
CITATION = "superscript-citation.pdf"
TITLE = "ULK1 is needed for the turnover of LC3B in the liver of starved mice"
ABSTRACT = " ".join(
    ["Starved cells eat parts of themselves, and we show which kinase lets them."] * 5
)
LEGEND = "Figure 1. Blot of p62."


@pytest.mark.parametrize("name", [n for n in LEGENDS if n.endswith(".pdf") and n != CITATION])
def test_small_files_that_were_once_misread(read, name):
    reports = []
    captions = read((FAILING / name).read_bytes(), reports)
    assert " || ".join(f"{c.id}: {c.text}" for c in captions) == EXPECTED[name]
    assert reports == []


def test_a_superscript_citation_does_not_change_the_gene(read, pipeline):
    (caption,) = read((FAILING / CITATION).read_bytes())
    assert caption.text == "Yeast cells lacking ATG13 were starved for four hours."
    assert caption.markup == ((24, 25, "sup"),)
    (mention,) = next(pipeline.annotate_all([caption])).mentions
    assert mention.text == "ATG1"
    assert mention.identifiers in (("NCBI gene:852695",), ("Uniprot:P53104",))


def paper(press, heading="Abstract", foot="https://doi.org/10.1234/invented.5", title=TITLE):
    press.text("Invented Journal", 30, size=24)
    top = press.text(f"<b>{title}</b>", 110, size=18)
    top = press.text("A. Author, B. Author and C. Author, of the Department of Invention", top + 10)
    top = press.text(ABSTRACT, press.text(f"<b>{heading}</b>", top + 15, size=11) + 4, size=9)
    top = press.text("<b>Introduction</b>", top + 20, size=11)
    cited = "The counts are at doi:10.1234/another.7 for all to see, and"
    press.body(top + 4, 6, after=cited, left=50, width=243)
    press.body(top + 4, 6, before="they are free.", left=307, width=243)
    press.text(foot, 770)
    press.turn_page()
    top = press.body(press.text("<b>2. Results</b>", 60, size=11) + 4, 3)
    top = press.text(f"{LEGEND}<br/>doi:10.1234/invented.5.g001", press.picture(top + 10))
    top = press.text("<b>References</b>", top + 20, size=11)
    press.body(top + 4, 2, after="doi:10.1234/another.8")
    return press.pdf()


@pytest.mark.parametrize("heading", ["Abstract", "SUMMARY", ""])
def test_the_title_abstract_doi_and_body(press, read, heading):
    (caption,) = read(paper(press, heading))
    assert (caption.title, caption.abstract) == (TITLE, ABSTRACT)
    assert caption.article == caption.doi == "10.1234/invented.5"
    introduction, results, _lettering = caption.paper.passages
    assert (introduction.section, results.section) == ("Introduction", "Results")
    assert "for all to see, and they are free." in introduction.text
    assert "p62" not in results.text


def test_the_open_access_badge_is_no_part_of_the_title(press, read):
    (caption,) = read(paper(press, title=f"OPEN {TITLE}"))
    assert caption.title == TITLE


@pytest.mark.parametrize("foot", ["", "Data: https://doi.org/10.5281/zenodo.1"])
def test_a_doi_that_is_only_cited_does_not_name_the_article(press, read, foot):
    (caption,) = read(paper(press, foot=foot))
    assert (caption.article, caption.doi) == ("input", "")


def test_a_doi_at_the_end_and_a_column_headed_references(read):
    assert read((FAILING / "doi-at-end.pdf").read_bytes())[0].doi == "10.5555/liver.2031.0042"
    passages = read((FAILING / "table-column-references.pdf").read_bytes())[0].paper.passages
    assert any("closing result" in passage.text for passage in passages)
    rows = [passage.text for passage in passages if passage.kind == "row"]
    assert (rows[0], rows[2]) == (
        "\tActivity\tReferences",
        "Partner 1\tBinds in extracts\tSmith, 2010",
    )


DOI = "10.1234/JB.2031.00042-12"


@pytest.mark.parametrize("at", [3, 7, 8, 11, 16, 18, 22])
@pytest.mark.parametrize("lead", ["doi:", "Published by the Society, https://doi.org/"])
def test_a_doi_that_is_broken_over_a_line(press, read, lead, at):
    assert read(paper(press, foot=f"{lead}{DOI[:at]}<br/>{DOI[at:]}"))[0].doi == DOI


@pytest.mark.parametrize("after", ["received in May", "1Department of Invention", "14 May 2031"])
def test_a_whole_doi_takes_nothing_from_the_next_line(press, read, after):
    assert read(paper(press, foot=f"doi:{DOI}.<br/>{after}"))[0].doi == DOI


@pytest.mark.parametrize(
    ("opening", "ending", "doi"),
    [
        ("", f"3 March 2029; accepted 9 June 2029<br/>Published online 1 July 2029<br/>{DOI}", DOI),
        (
            "4 May 2028; accepted 8 June 2028<br/>10.1234/before.1",
            f"Accepted: May 2, 2029<br/>{DOI}",
            DOI,
        ),
        ("", f"DOI: {DOI}", DOI),
        ("", f"Supplemental data can be found with this article online at doi:{DOI}.", DOI),
        ("", f"7. Smith J. On mice. Journal 3, 1-9 (2000).<br/>doi:{DOI}", ""),
    ],
    ids=["after its dates", "after another paper's", "alone", "for the supplement", "cited"],
)
def test_a_doi_that_is_printed_only_at_the_end(press, read, opening, ending, doi):
    press.text(opening, 120)
    press.body(press.text(TITLE, 200, size=16) + 20)
    press.turn_page()
    top = press.text(LEGEND, press.picture(60))
    press.text(ending, press.body(press.text("References", top + 20, size=11) + 4, 2) + 30)
    assert read(press.pdf())[0].doi == doi


@pytest.mark.parametrize("depth", [1, 2, 3, 4])
@pytest.mark.parametrize("opening", ["Autophagy clears", "A signal clears", "The cell clears"])
def test_a_drop_capital_joins_its_word(press, read, opening, depth):
    top = press.text(f"<b>{TITLE}</b>", 60, size=14) + 30
    size = max(17 * depth - 5, 20)
    press.lines([opening[0]], top + 12 * depth - 1.4 * size, size=size, font="Times-Roman")
    indent = 52 + stringWidth(opening[0], "Times-Roman", size)
    lines = [
        f"{opening[1:].strip()} what the liver no longer needs, and so",
        *["it is that the signal falls again when the food returns to it and"] * 4,
        "then ends.",
    ]
    for row, line in enumerate(lines):
        press.lines(
            [line], top + 12 * row, indent if row < depth else 50, font="Times-Roman", pitch=1.2
        )
    press.text(LEGEND, 400)
    (caption,) = read(press.pdf())
    assert caption.title == TITLE
    text = caption.abstract or caption.paper.passages[0].text
    assert text == " ".join([opening + lines[0].partition("clears")[2], *lines[1:]])


def test_missing_figure_numbers_are_reported(press, legends):
    top = press.body(60, after="It rose (Fig. 4B), as others saw (Supplementary Fig. 5).")
    press.text("Figure 3. Blot of LC3B.", press.text(LEGEND, top + 60) + 60)
    reports = []
    assert list(legends(press, reports)) == ["Figure 1", "Figure 3"]
    assert reports == [
        "input: found no legend for Figure 2, Figure 4. If the paper has one, paste it."
    ]


def test_a_doubtful_end_and_a_page_without_text_are_reported(press, legends):
    press.lines(["Figure 1. Blot of p62 in cells that were", "starved.", "We next asked why."])
    press.turn_page()
    press.turn_page()
    reports = []
    assert legends(press, reports) == {"Figure 1": "Blot of p62 in cells that were starved."}
    assert reports == [
        "input: left out the pages without text, which may be scanned: 2.",
        'input: page 1: check "Figure 1". It may go on with "We next asked why. …".',
    ]


@pytest.mark.parametrize(
    ("ending", "doubt"),
    [("fed.<br/>(legend continued on next page)", "the rest was not found"), ("", "full stop")],
)
def test_a_legend_that_breaks_off_is_reported(press, legends, ending, doubt):
    press.text(
        f"{LEGEND} Cells were starved for two hours, washed and then {ending}", 300, width=120
    )
    reports = []
    assert "continued" not in legends(press, reports)["Figure 1"]
    assert [doubt in report for report in reports] == [True]


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ([], "it looks scanned"),
        (["1"], "it looks scanned"),
        (["Only results."], "no figure legends"),
    ],
)
def test_a_pdf_without_legends_says_why(press, read, lines, cause):
    press.lines(lines)
    press.turn_page()
    with pytest.raises(InputError, match=cause):
        read(press.pdf())


def test_a_locked_pdf_says_so(new_press, read):
    press = new_press(encrypt="secret")
    press.lines([LEGEND])
    with pytest.raises(InputError, match="encrypted and asks for a password"):
        read(press.pdf())


def test_a_pdf_that_opens_without_a_password_is_read(new_press, legends):
    press = new_press(encrypt=StandardEncryption("", "owner", canModify=0))
    press.lines([LEGEND])
    assert legends(press) == {"Figure 1": "Blot of p62."}


def test_a_pdf_that_is_cut_off_says_so(press, read):
    with pytest.raises(InputError, match="damaged or cut off"):
        read(paper(press)[:200])


@pytest.mark.parametrize(
    ("module", "limit"),
    [
        (limits, "MAX_PDF_PAGES"),
        (pages, "MAX_CHARACTERS"),
        (glyphs, "MAX_PAGE_CHARACTERS"),
    ],
)
def test_a_pdf_past_a_limit_is_refused(press, read, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 1)
    with pytest.raises(InputError, match="limit of 1 "):
        read(paper(press))


def test_lines_before_the_header_change_nothing(press, read):
    content = paper(press)
    assert read(b"Content-Type: application/pdf\r\n\r\n" + content) == read(content)


def test_figure_supplements_that_are_only_listed_are_reported(press, legends):
    press.lines([LEGEND, "Figure supplement 1. A second clone."])
    reports = []
    assert legends(press, reports) == {"Figure 1": "Blot of p62."}
    assert ["left out the figure supplements" in report for report in reports] == [True]


def test_damage_anywhere_gives_captions_or_a_message(new_press, read):
    content, chance = paper(new_press(pageCompression=0)), random.Random(1)
    outcomes = set()
    for _ in range(60):
        damaged = bytearray(content)
        for _ in range(chance.choice([5, 50, 400])):
            damaged[chance.randrange(9, len(damaged))] = chance.choice(b"0123456789-. (/\xff")
        try:
            captions = read(bytes(damaged))
        except InputError:
            outcomes.add("message")
        else:
            outcomes.add("captions")
            assert all(0 <= m.start < m.end <= len(c.text) for c in captions for m in c.markup)
    assert outcomes == {"message", "captions"}


def test_threads_may_read_at_once(press, read):
    content = paper(press)

    def everything(_):
        return [(caption, caption.paper) for caption in read(content, images=True)]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(everything, range(8))) == [everything(0)] * 8


def words(text):
    return re.findall(r"\w+", unicodedata.normalize("NFKC", text))


def test_publishers_and_authors_pdfs(read, shared):
    clean = []
    for path in sorted((shared / "samples" / "articles").glob("*.pdf")):
        captions = read(path.read_bytes())
        for wanted in json.loads(path.with_suffix(".legends.json").read_text(encoding="utf-8")):
            (text,) = [c.text for c in captions if c.figure.split()[-1] == wanted["figure"]]
            match = difflib.SequenceMatcher(
                None, words(wanted["text"]), words(text), autojunk=False
            )
            assert match.ratio() > 0.95, (path.name, wanted["figure"])
            clean.append(match.ratio() >= 0.97)
        if path.stem == "plosbio-1000441":
            # Its fonts have no names or flags, and call α an "a" and the prime a "9".
            first, fifth = captions[0], captions[4]
            assert "5′ and 3′" in first.text
            assert "αPS4" in fifth.text
            assert ("Drosophila", "italic") in {
                (c.text[m.start : m.end], m.style) for c in captions for m in c.markup
            }
    assert sum(clean) >= 75
