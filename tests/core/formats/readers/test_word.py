import pytest

from bioid_core.formats import (
    Source,
    as_supplement,
    is_supplement,
    limits,
    read_captions,
    read_file,
)
from bioid_core.support.errors import InputError

BODY = "Cells were grown to mid-log phase, starved for four hours and then frozen at once. " * 4
SYMBOL = '<rFonts ascii="Symbol" hAnsi="Symbol"/>'
STYLES = f"""
<style type="character" styleId="Greek"><rPr>{SYMBOL}</rPr></style>
<style type="character" styleId="Child"><basedOn val="Greek"/></style>
<style type="character" styleId="Loop"><basedOn val="Loop"/></style>
<style type="character" styleId="Gene"><rPr><i/></rPr></style>
<style type="paragraph" styleId="Formula"><rPr>{SYMBOL}</rPr></style>
<style type="paragraph" styleId="Beschriftung"><name val="caption"/><rPr><b/></rPr></style>
<style type="paragraph" styleId="Kop1"><name val="heading 1"/></style>
<style type="paragraph" styleId="Panel"><pPr><numPr><numId val="1"/></numPr></pPr></style>
"""


def level(number, form, text):
    return (
        f'<lvl ilvl="{number}"><start val="1"/><numFmt val="{form}"/><lvlText val="{text}"/></lvl>'
    )


NUMBERING = f"""
<abstractNum abstractNumId="0">{level(0, "upperLetter", "(%1)")}</abstractNum>
<abstractNum abstractNumId="1">
  {level(0, "decimal", "Figure %1.")}
  {level(1, "lowerLetter", "%2,")}{level(2, "lowerRoman", "(%3)")}
</abstractNum>
<abstractNum abstractNumId="2">{level(0, "bullet", "o")}</abstractNum>
<abstractNum abstractNumId="3">{level(0, "decimal", "%1.")}</abstractNum>
<num numId="1"><abstractNumId val="0"/></num>
<num numId="2"><abstractNumId val="0"/>
  <lvlOverride ilvl="0"><startOverride val="1"/></lvlOverride></num>
<num numId="3"><abstractNumId val="1"/></num>
<num numId="4"><abstractNumId val="2"/></num>
<num numId="5"><abstractNumId val="3"/></num>
"""


def run(text, properties=""):
    return f"<r><rPr>{properties}</rPr><t>{text}</t></r>"


def styled(style, text):
    return f'<pPr><pStyle val="{style}"/></pPr>{text if text.startswith("<") else run(text)}'


def item(list_number, text, depth=0):
    numbered = f'<numPr><ilvl val="{depth}"/><numId val="{list_number}"/></numPr>'
    return f"<pPr>{numbered}</pPr>{run(text)}"


def field(instruction, result=""):
    shown = f'<r><fldChar fldCharType="separate"/></r>{run(result)}' if result else ""
    return (
        f'<r><fldChar fldCharType="begin"/></r><r><instrText>{instruction}</instrText></r>{shown}'
        '<r><fldChar fldCharType="end"/></r>'
    )


def image(colour, width=5_000_000):
    return (
        f'<r><drawing><inline><extent cx="{width}"/><blip embed="{colour}"/></inline></drawing></r>'
    )


@pytest.fixture
def word(zipped, picture):
    def word(*paragraphs):
        body = "".join(
            p if p.startswith("<tbl>") else f"<p>{p if p.startswith('<') else run(p)}</p>"
            for p in paragraphs
        )
        media = {colour: picture(colour) for colour in ("red", "green", "blue")} | {"emf": b"\1\0"}
        related = "".join(f'<Relationship Id="{name}" Target="media/{name}"/>' for name in media)
        return zipped(
            {
                "word/document.xml": f'<document xmlns="urn:word"><body>{body}</body></document>',
                "word/styles.xml": f"<styles>{STYLES}</styles>",
                "word/numbering.xml": f"<numbering>{NUMBERING}</numbering>",
                "word/_rels/document.xml.rels": f"<Relationships>{related}</Relationships>",
                **{f"word/media/{name}": content for name, content in media.items()},
            }
        )

    return word


def test_legends_under_their_heading(read, word, legends):
    content = word(
        "Figure 1 shows that p62 accumulates.",
        styled("TableofFigures", "Figure 1. Loss of Atg5. 12"),
        "Figure legends",
        "Figure 1. Loss of Atg5.",
        "Cells were starved.",
        "<tbl><tc><p><r><t>12.5</t></r></p></tc></tbl>",
        "Figure 2. LC3 puncta.",
        "References",
        "A paper.",
        "Figure 1",
    )
    assert legends(read(content)) == [
        ("Figure 1", "Loss of Atg5. Cells were starved."),
        ("Figure 2", "LC3 puncta."),
    ]


@pytest.mark.parametrize(
    ("paragraphs", "text"),
    [
        (["Figure 1. Atg5.", "(A) Blot of p62.", "We next asked why."], "Atg5. (A) Blot of p62."),
        (["Figure 1. Atg5.", BODY], "Atg5."),
        (["Figure 1. Atg5.", BODY, "References", run(BODY * 3, '<sz val="16"/>')], "Atg5."),
        (["Figure 1. Atg5.", item(5, "Loss of Atg7 is lethal")], "Atg5."),
        ([item(5, "Figure legends"), "Figure 1. Atg5.", "Blot of p62."], "Atg5. Blot of p62."),
        ([run("Figure 1. Atg5.", "<b/>"), "Blot of p62.", BODY], "Atg5. Blot of p62."),
        ([run("Figure 1. Atg5.", "<b/>"), "We next asked why."], "Atg5."),
        ([run("Figure 1. Atg5.", "<b/>"), "Levels of p62 rose (Fig. 1A)."], "Atg5."),
        ([styled("Kop1", "Figure 1. Atg5."), "Blot of p62.", BODY], "Atg5. Blot of p62."),
        (["Figure 1", run("Atg5.", "<b/>"), "Blot of p62.", BODY], "Atg5. Blot of p62."),
        ([styled("Beschriftung", "Figure 1. Atg5."), BODY], "Atg5."),
        ([run(t, '<sz val="16"/>') for t in ("Figure 1. Atg5.", "Blot.")] + [BODY], "Atg5. Blot."),
        (["Figure legends", "Figure 1. Atg5.", styled("Kop1", "Author notes"), "None."], "Atg5."),
        (["<r><t>Figure 1. Atg5.</t><br/><t>Blot of p62.</t></r>", BODY], "Atg5. Blot of p62."),
        (["<r><t>Figure 1. As in</t><br/><t>Figure 2. Bars.</t></r>"], "As in Figure 2. Bars."),
        (["<r><t>Figure 1. See</t><br/><t>Table 1. Bars.</t></r>"], "See Table 1. Bars."),
        (["<r><t>It rose.</t><br/><br/><t>Figure 1. Atg5.</t></r>"], "Atg5."),
    ],
)
def test_where_a_legend_in_the_body_ends(read, word, legends, paragraphs, text):
    assert legends(read(word(BODY, *paragraphs))) == [("Figure 1", text)]


def test_a_file_of_legends_needs_no_heading(read, word):
    content = word("Figure 1. Atg5.", "Blot of p62.", "Figure 2. Atg7.", "Blot of LC3.")
    assert [caption.text for caption in read(content)] == [
        "Atg5. Blot of p62.",
        "Atg7. Blot of LC3.",
    ]


@pytest.mark.parametrize(
    ("paragraphs", "texts"),
    [
        (
            ["Figure 1. Atg5.", item(1, "P."), item(1, "Q."), "Figure 2. Atg7.", item(2, "R.")],
            ["Atg5. (A) P. (B) Q.", "Atg7. (A) R."],
        ),
        (
            ["Figure 1. Atg5.", styled("Panel", "P."), "Figure 2. Atg7.", styled("Panel", "Q.")],
            ["Atg5. (A) P.", "Atg7. (B) Q."],
        ),
        (
            [
                item(3, "Atg5."),
                item(3, "P.", 1),
                item(3, "Q.", 2),
                item(3, "Atg7."),
                item(3, "R.", 1),
            ],
            ["Atg5. a, P. (i) Q.", "Atg7. a, R."],
        ),
        (
            [item(5, "Figure 1. Atg5."), item(4, "P."), item(5, "Figure 2. Atg7.")],
            ["Atg5. P.", "Atg7."],
        ),
    ],
)
def test_automatic_numbers_and_letters(read, word, legends, paragraphs, texts):
    assert legends(read(word(*paragraphs))) == list(
        zip(("Figure 1", "Figure 2"), texts, strict=True)
    )


@pytest.mark.parametrize(
    ("first", "second", "numbers"),
    [
        (field("SEQ Figure"), field(r"SEQ Figure \* ARABIC"), "1 2"),
        (field("SEQ Figure", "4"), '<fldSimple instr="SEQ Figure"/>', "4 5"),
        (field(r"SEQ Figure \r 7"), field("SEQ Figure"), "7 8"),
        (field("SEQ Figure"), run("S") + field("SEQ Figure_S"), "1 S1"),
        (field("REF a", "3"), f'<fldSimple instr="SEQ Figure">{run("9")}</fldSimple>', "3 9"),
    ],
)
def test_fields_give_the_numbers(read, word, first, second, numbers):
    content = word(*(run("Figure ") + number + run(". Atg5.") for number in (first, second)))
    assert [c.figure for c in read(content)] == [f"Figure {n}" for n in numbers.split()]


@pytest.mark.parametrize(
    ("letter", "shown"),
    [
        (run("a", SYMBOL), "α"),
        (run("\uf061", SYMBOL), "α"),
        (run("\uf044"), "Δ"),
        (run("b", '<rFonts ascii="Symbol MT"/>'), "β"),
        (run("g", '<rStyle val="Child"/>'), "γ"),
        (run("a", '<rStyle val="Greek"/><rFonts ascii="Arial"/>'), "a"),
        (run("a", '<rFonts cs="Symbol"/><rStyle val="Loop"/>'), "a"),
        ('<r><sym font="Symbol" char="F064"/></r>', "δ"),
        ('<r><sym font="Symbol" char="7A"/></r>', "ζ"),
        ('<r><sym font="Wingdings" char="F06E"/></r>', "\ufffd"),
        (field(r'SYMBOL 113 \f "Symbol" \s 10'), "θ"),
    ],
)
def test_the_symbol_font_however_it_is_set(read, word, letter, shown):
    assert read(word(run("Figure 1. PKC") + letter))[0].text == f"PKC{shown}"


def test_the_symbol_font_of_a_paragraph(read, word):
    content = word(styled("Formula", run("Figure 1. PKC", '<rFonts ascii="Arial"/>') + run("a")))
    assert read(content)[0].text == "PKCα"
    mark_alone = f"<pPr><rPr>{SYMBOL}</rPr></pPr>{run('Figure 1. PKCa')}"
    assert read(word(mark_alone))[0].text == "PKCa"


def test_only_what_word_shows_is_read(read, word, legends):
    content = word(
        "<r><t>Figure </t><instrText>SEQ Figure</instrText><t>1. TNF</t><noBreakHyphen/></r>"
        '<r><sym font="Symbol" char="F061"/></r><del><r><delText> old</delText></r></del>'
        f"<ins>{run(' and IKK')}</ins>{run('b', SYMBOL)}{run(' hidden', '<vanish/>')}"
        + field("ADDIN EN.CITE", " (Lee, 2020)")
    )
    assert legends(read(content)) == [("Figure 1", "TNF-α and IKKβ (Lee, 2020)")]


def test_markup(read, word, styles):
    content = word(
        run("Figure 1.  Coﬁlin in ", "<b/>")
        + run("Atg", '<rStyle val="Gene"/>')
        + run("5", "<i/>")
        + run("−/−", '<vertAlign val="superscript"/>')
        + run(" cells, CO", '<rStyle val="Gene"/><i val="0"/>')
        + run("2", '<vertAlign val="subscript"/>')
    )
    expected = [("Cofilin in", "bold"), ("Atg5", "italic"), ("−/−", "sup"), ("2", "sub")]
    assert styles(read(content)[0]) == expected


def test_the_paper(read, word):
    content = word(
        "Research Article",
        "Autophagy in starved yeast cells",
        "The Institute of Yeast, 12 Main Street",
        "Abstract",
        "Yeast starves.",
        "1. Introduction",
        run("Yeast has ATG1") + run("3,4", '<vertAlign val="superscript"/>') + run(" too."),
        styled("Kop1", "What we found"),
        styled("Heading2", "A detail"),
        "It rose.",
        "Figure 1. Atg5.",
        "References",
        "A paper on mice.",
        "Methods",
        "We grew it.",
    )
    paper = read(content)[0].paper
    assert (paper.title, paper.abstract) == ("Autophagy in starved yeast cells", "Yeast starves.")
    assert [(each.section, each.text) for each in paper.passages] == [
        ("1. Introduction", "Yeast has ATG1 3,4 too."),
        ("What we found", "It rose."),
        ("Methods", "We grew it."),
    ]


ONE, TWO, THREE = (f"Figure {number}. Blot of p62." for number in (1, 2, 3))
RED, GREEN, BLUE = map(image, ("red", "green", "blue"))


@pytest.mark.parametrize(
    "paragraphs",
    [
        [RED, ONE, BLUE, TWO],
        [ONE, RED, TWO, BLUE],
        [GREEN, BODY, RED, ONE, BODY, BLUE, "", TWO],
        [RED + run(ONE) + image("green", 100_000), BLUE + run(TWO)],
        [ONE, TWO, RED, BLUE],
        [ONE, TWO, "Fig. 1", RED, "Fig. 2", BLUE],
        [ONE, TWO, RED, "Figure 1", BLUE, "Figure 2"],
        [BODY, RED, ONE, BODY, THREE, BLUE, TWO],
    ],
)
def test_each_image_goes_with_its_legend(read, word, colours, paragraphs):
    caption = read(word(*paragraphs), images=True)[0]
    assert colours(caption) == {"Figure 1": "red", "Figure 2": "blue"}


def test_an_image_that_could_belong_to_either_legend_is_not_guessed(read, word):
    assert read(word(ONE, RED, TWO), images=True)[0].paper.figures == ()


def test_an_image_of_an_unknown_kind_costs_no_caption(read, word):
    reports = []
    assert read(word(image("emf"), ONE), reports)[0].text == "Blot of p62."
    assert reports == []
    assert read(word(image("emf"), ONE), reports, images=True)[0].paper.figures == ()
    assert 'left out the image of "Figure 1": it is no JPEG' in reports[0]


def test_figures_uploaded_as_files_of_their_own(word, picture, colours):
    images = [("fig_1.TIF", picture("red", "TIFF")), ("Figure2.png", picture("blue"))]
    sources = Source.together([*images, ("paper.docx", word(ONE, TWO))])
    caption, _ = read_captions(sources, images=True)
    assert colours(caption) == {"Figure 1": "red", "Figure 2": "blue"}
    assert caption.article == caption.paper.document == "paper.docx"


def test_a_file_that_unpacks_too_far_is_refused(read, word, monkeypatch):
    monkeypatch.setattr(limits, "MAX_WHOLE_FILE_SIZE", 1000)
    with pytest.raises(
        InputError, match=r"unpacks to more than .* the limit for this kind of file"
    ):
        read(word("p" * 2000))


def table(*rows):
    def cell(text):
        properties, _, text = text.rpartition("|")
        return f"<tc><tcPr>{properties}</tcPr><p>{run(text)}</p></tc>"

    return "<tbl>" + "".join(f"<tr>{''.join(map(cell, row))}</tr>" for row in rows) + "</tbl>"


STRAINS = table(
    ["Kind", "Name", "Source"],
    ['<vMerge val="restart"/>|Strain', "daf-2(e1370)", "CGC"],
    ["<vMerge/>|", "", "This paper"],
    ['<gridSpan val="2"/>|Plasmids', "Addgene"],
)
ROWS = ["Kind\tName\tSource", "Strain\tdaf-2(e1370)\tCGC", "Strain\t\tThis paper"]


@pytest.mark.parametrize(
    ("parts", "label"),
    [
        (["Table S1. Strains.", STRAINS], "Table S1"),
        ([STRAINS, "Table 2: Strains."], "Table 2"),
        (["KEY RESOURCES TABLE", STRAINS], "KEY RESOURCES TABLE"),
        ([STRAINS], "Table"),
    ],
)
def test_tables_and_methods_after_the_references(read, word, parts, label):
    end = ["References", "Smith 2001.", *parts, "STAR★METHODS", "Worms were fed."]
    (caption,) = read(word("Figure 1. Blot.", "Acknowledgements", "We thank.", *end))
    passages = caption.paper.passages
    rows = [(p.label, p.text) for p in passages if p.kind == "row"]
    assert rows == [(label, row) for row in (*ROWS, "Plasmids\t\tAddgene")]
    assert [(p.where, p.text) for p in passages if not p.label] == [
        ("STAR★METHODS", "Worms were fed.")
    ]


@pytest.mark.parametrize("legends", [[], ["Figure S1. Blot of DAF-16."]])
def test_a_supplement_with_or_without_legends(word, legends):
    opening = ["Supplementary Information for On ageing", "Supplementary Methods", BODY]
    source = Source.of_bytes("si.docx", word(*opening, "Table S1. Strains.", STRAINS, *legends))
    (article,) = read_file(source, supplements=True)
    assert is_supplement(article)
    added = as_supplement(article)
    assert [passage.where for passage in added.passages] == ["Supplement", *["Table S1"] * 5]
    assert (added.title, [caption.title for caption in added.captions]) == ("", [""] * len(legends))


def test_a_list_of_contents_gives_no_second_legend(read, word, legends):
    contents = ["Figure S1 – S2", "Figure S1. Growth of mutants.\t3", "Supplementary Methods", BODY]
    captions = read(word(*contents, "Figure S1. Growth of mutants. (A) At 20 degrees."))
    assert legends(captions) == [("Figure S1", "Growth of mutants. (A) At 20 degrees.")]


def test_a_picture_that_no_legend_gets_is_offered(word):
    content = word(image("blue"), BODY, image("red"), "Figure 1. Blot.")
    (article,) = read_file(Source.of_bytes("paper.docx", content), images=True)
    assert [each.label for each in (*article.figures, *article.unpaired_figures)] == [
        "Figure 1",
        "",
    ]
    assert article.figures[0].image != article.unpaired_figures[0].image
