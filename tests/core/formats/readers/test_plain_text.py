import pytest

from bioid_core.formats import read_pasted
from bioid_core.support.errors import InputError


def pasted(text, **options):
    return [caption for article in read_pasted(text, **options) for caption in article.captions]


@pytest.mark.parametrize(
    ("opening", "figure"),
    [
        ("Figure 2. ", "Figure 2"),
        ("Fig. S1 | ", "Fig. S1"),
        ("FIGURE 3: ", "FIGURE 3"),
        ("Figure 2B\n", "Figure 2B"),
        ("Figure 4 ", "Figure 4"),
        ("Figure EV2 - ", "Figure EV2"),
        ("Extended Data Fig. 10 | ", "Extended Data Fig. 10"),
        ("Figure 1—figure supplement 2. ", "Figure 1—figure supplement 2"),
        ("S3 Fig. ", "S3 Fig"),
    ],
)
def test_a_label_starts_a_caption(opening, figure):
    captions = pasted(f"Figure 1. Atg5 levels.\n{opening}p62 in MEFs.")
    assert [(c.id, c.figure, c.text) for c in captions] == [
        ("Figure 1", "Figure 1", "Atg5 levels."),
        (figure, figure, "p62 in MEFs."),
    ]


@pytest.mark.parametrize(
    ("copied", "clean"),
    [
        ("GFP-\nLC3", "GFP-LC3"),
        ("GFP-\ntagged", "GFP-tagged"),
        ("phos-\nphorylation", "phosphorylation"),
        ("phospho-\nrylation", "phosphorylation"),
        ("anti-\ntubulin anti-\nbody", "anti-tubulin antibody"),
        ("wild-\ntype", "wild-type"),
        ("back-\nto-back or end-to-\nend", "back-to-back or end-to-end"),
        ("β-\nactin", "β-actin"),
        ("GFP-\nand RFP-LC3", "GFP- and RFP-LC3"),
        ("Atg5-/-\nMEFs", "Atg5-/- MEFs"),
        ("heat-\nshock or heat-shock", "heat-shock or heat-shock"),
        ("auto\u00ad\nphagy in lyso\u00adsomes", "autophagy in lysosomes"),
        ("Coﬁlin ﬂux at 5 µm²", "Cofilin flux at 5 µm²"),
        ("as in\nFigure 2. Bars", "as in Figure 2. Bars"),
        ("Blots.\r\nFigure 2 shows more", "Blots. Figure 2 shows more"),
    ],
)
def test_text_from_a_pdf_is_cleaned(copied, clean):
    assert [caption.text for caption in pasted(f"Figure 1. {copied}")] == [clean]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("p62 in\nMEFs.\n\nLC3 in HeLa.", ["p62 in MEFs.", "LC3 in HeLa."]),
        ("p62 in MEFs.\nLC3 in HeLa.", ["p62 in MEFs.", "LC3 in HeLa."]),
        ("(A) p62.\n(B) LC3.", ["(A) p62. (B) LC3."]),
        ("Figure 1. p62.\n\nBars, 5 µm.", ["p62. Bars, 5 µm."]),
        ("Atg5 blot.\nFigure 1. p62.", ["Atg5 blot.", "p62."]),
        ("Figure legend\nFigure 1. p62 in\nMEFs.", ["p62 in MEFs."]),
        ("[35S]-labelled Tom20.", ["[35S]-labelled Tom20."]),
        ("p62, LC3 blots.\nAtg5, Atg7 blots.", ["p62, LC3 blots.", "Atg5, Atg7 blots."]),
        (
            "PI(4,5)P2 binds the PH domain.\nPI(3,4)P2 binds Akt in cells.",
            ["PI(4,5)P2 binds the PH domain.", "PI(3,4)P2 binds Akt in cells."],
        ),
    ],
)
def test_where_captions_end(text, expected):
    assert [caption.text for caption in pasted(text)] == expected


def test_a_paste_is_named_after_its_content():
    name = pasted("p62 blot")[0].article
    assert name.startswith("Pasted ")
    assert name == pasted("p62 blot\n")[0].article != pasted("LC3 blot")[0].article
    assert pasted("p62 blot", article="Draft")[0].article == "Draft"


def test_a_repeated_label_gets_an_id_of_its_own(read):
    captions = read("Figure 1. p62.\nFigure 1. LC3.")
    assert [(c.id, c.article) for c in captions] == [
        ("Figure 1", "input"),
        ("Figure 1 (2)", "input"),
    ]


def test_a_label_without_text_is_reported(read):
    reports = []
    assert len(read("Figure 1.\nFigure 2. LC3.", reports)) == 1
    assert reports == ['input: left out "Figure 1", which has no text.']


def test_a_paste_is_storable():
    assert pasted("p62\0 \ud800")[0].text == "p62\ufffd \ufffd"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "it is empty"),
        (b" \n\n", "it is empty"),
        (bytes(range(256)), "binary"),
        (b"X-Scanned: yes\r\n%PDF-1.4\n", "PDF is damaged"),
        (b"\x89PNG\r\n", "image"),
        (b"\xd0\xcf\x11\xe0", "old or password-protected"),
        ("TNF-α\n".encode() + b"5 \xb5m", "line 2: the bytes are not valid UTF-8"),
        (b"p62 " * 30_000, "line 1: the caption is longer than the limit of 100,000"),
        (b"<html><p>p62</p></html>", "no figure legends were found"),
        (b"<svg><text>p62</text></svg>", "starts with <svg>"),
        (b"# id = 1\n# article = a\np62\t0\t3\t-\t-\tO\n", "a token a line"),
        (b'```json\n{"text": "p62"}\n```', "code fence"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_refused_with_its_cause(read, content, cause):
    with pytest.raises(InputError, match=f"^input: .*{cause}"):
        read(content)


@pytest.mark.parametrize("typed", [" pmc11", "https://pmc.ncbi.nlm.nih.gov/articles/PMC11/"])
def test_the_article_of_a_paste_is_named_as_in_any_file(typed):
    captions = pasted("article,figure,caption\na,1,p62\nb,1,LC3", article=typed)
    assert [(c.article, c.paper.pmcid, c.id) for c in captions] == [
        ("PMC11", "PMC11", "1"),
        ("PMC11", "PMC11", "1 (2)"),
    ]


@pytest.mark.parametrize("text", ["5 µm", "P≤0.05", "α+β", "“p62” ± 3°", "e\xa0isol", "图1 p62"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252"]
)
def test_any_encoding_gives_the_same_text(read, text, encoding):
    content = f"p62 {text}".encode(encoding, errors="ignore")
    assert [caption.text for caption in read(content)] == [
        " ".join(content.decode(encoding).split())
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_far_into_a_file_settles_its_encoding(read, encoding):
    content = ("p" * 32_766 + "\n\n") * 2
    for length in (-1, None):
        assert read(f"{content[:length]}µm".encode(encoding))[-1].text.endswith("µm")


def test_encodings_that_are_mixed_far_apart_are_refused(read):
    with pytest.raises(InputError, match="line 2: the bytes are not valid UTF-8"):
        read(b"p62\n5 \xb5m\n" + b"p62\n\n" * 20_000 + "TNF-α".encode())
