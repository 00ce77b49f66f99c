import io

import pytest
from pypdf import PdfWriter
from pypdf.generic import DictionaryObject, NameObject, StreamObject

from bioid_core.formats import limits
from bioid_core.support.errors import InputError


@pytest.fixture
def word(zipped):
    def word(*paragraphs):
        runs = [p if p.startswith("<") else f"<r><t>{p}</t></r>" for p in paragraphs]
        body = "".join(f"<p>{run}</p>" for run in runs)
        document = f'<document xmlns="urn:word"><body>{body}</body></document>'
        return zipped({"[Content_Types].xml": "<Types/>", "word/document.xml": document})

    return word


def pdf(*pages, password=None):
    def dictionary(**entries):
        return DictionaryObject({NameObject(f"/{key}"): value for key, value in entries.items()})

    font = dictionary(Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
    writer = PdfWriter()
    for lines in pages:
        page = writer.add_blank_page(600, 800)
        page[NameObject("/Resources")] = dictionary(Font=dictionary(F=font))
        content = StreamObject()
        shown = " ".join(f"({line}) Tj 0 -14 Td" for line in lines)
        content.set_data(f"BT /F 10 Tf 50 750 Td {shown} ET".encode())
        page.replace_contents(content)
    if password:
        writer.encrypt(password)
    stream = io.BytesIO()
    writer.write(stream)
    return stream.getvalue()


def legends(captions):
    return [(caption.figure, caption.text) for caption in captions]


def test_word_legends_under_their_heading(read, word):
    content = word(
        "Figure 1 shows that p62 accumulates.",
        "Figure legends",
        "Figure 1. Loss of Atg5.",
        "Cells were starved.",
        "Figure 2. LC3 puncta.",
        "References",
        "A paper.",
        "Figure 1",
    )
    assert legends(read(content)) == [
        ("Figure 1", "Loss of Atg5. Cells were starved."),
        ("Figure 2", "LC3 puncta."),
    ]


def test_a_word_legend_in_the_body_ends_at_body_text(read, word):
    content = word("Figure 1. Loss of Atg5.", "(A) Blot of p62.", "We next asked why.")
    assert legends(read(content)) == [("Figure 1", "Loss of Atg5. (A) Blot of p62.")]


def test_word_tracked_changes_fields_and_symbols(read, word):
    content = word(
        "<r><t>Figure </t><instrText>SEQ Figure</instrText><t>1. TNF</t><noBreakHyphen/></r>"
        '<r><sym font="Symbol" char="F061"/></r><del><r><delText> old</delText></r></del>'
        '<ins><r><t> and IKK</t></r></ins><r><rPr><rFonts ascii="Symbol"/></rPr><t>b</t></r>'
    )
    assert legends(read(content)) == [("Figure 1", "TNF-α and IKKβ")]


def test_a_word_file_that_unpacks_too_far_is_refused(read, word, monkeypatch):
    monkeypatch.setattr(limits, "MAX_WHOLE_FILE_SIZE", 1000)
    with pytest.raises(InputError, match="the limit for this kind of file"):
        read(word("p" * 2000))


def test_pdf_legends_cross_pages_without_running_heads_and_line_numbers(read):
    content = pdf(
        ["Draft of May", "1 Results", "2 It rose, as in", "3 Figure 1. We went on.", "Page 1"],
        ["Draft of May", "4 Figure legends", "5 Figure 1. GFP-", "6 LC3 phos-", "Page 2"],
        ["Draft of May", "7 phorylation.", "8 Figure 2. Blot of p62.", "9 References", "Page 3"],
    )
    assert legends(read(content)) == [
        ("Figure 1", "GFP-LC3 phosphorylation."),
        ("Figure 2", "Blot of p62."),
    ]


def test_a_pdf_legend_in_the_body_ends_with_its_paragraph(read):
    lines = ["Figure 1. Blot of p62 in cells that were", "starved.", "We next asked why."]
    reports = []
    captions = read(pdf(lines, []), reports)
    assert legends(captions) == [("Figure 1", "Blot of p62 in cells that were starved.")]
    assert reports[0] == "input: left out the pages without text, which may be scanned: 2."
    assert "check where each legend ends" in reports[1]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: pdf([]), "it looks scanned"),
        (lambda: pdf(["Only results."]), "no figure legends were found"),
        (lambda: pdf(["Figure 1. p62."], password="secret"), "encrypted"),
        (lambda: pdf(["Figure 1. p62."])[:200], "damaged or cut off"),
    ],
)
def test_a_pdf_without_legends_says_why(read, make, cause):
    with pytest.raises(InputError, match=cause):
        read(make())
