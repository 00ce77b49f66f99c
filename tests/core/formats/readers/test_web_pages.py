import base64
from email.message import EmailMessage

import pytest

from bioid_core.formats import read_captions

TEXT = "<p>(<b>A</b>) Blot of\n <i>Atg5</i><sup>&minus;/&minus;</sup> cells.</p>"
IMAGE = '<a href="big.tif"><img src="Page%201_files/f1.png"></a>'
FIGURES = [
    f"<figure>{IMAGE}<figcaption><b>Figure 1.</b> Loss of p62.{TEXT}</figcaption></figure>",
    f'<figure><h3>Figure 1. Loss of p62.</h3>{IMAGE}<div><a href="x">Open in a new tab</a></div>'
    f"<figcaption>{TEXT}</figcaption></figure>",
    f'<div class="c-article__figure"><figure><figcaption>Figure 1: Loss of p62.</figcaption>{IMAGE}'
    f'<div class="c-figure-description">{TEXT}</div><button>Zoom</button></figure></div>',
    f'<div class="figure">{IMAGE}<div class="inline-download">Download: <a>PPT</a> slide</div>'
    f'<div class="figcaption"><span>Figure 1. </span>Loss of p62.</div>{TEXT}'
    "<p>https://doi.org/10.1000/x1.g001</p></div>",
    f'<div id="fig1"><div><span>Figure 1</span> with 2 supplements</div><figure>{IMAGE}'
    f"<figcaption><h6>Loss of p62.</h6>{TEXT}</figcaption></figure></div>",
    f'<div class="fig">{IMAGE}<span class="fig-label">Figure 1</span><span>Loss of p62.</span>'
    f'{TEXT}<img src="icon-zoom.png"></div>',
]


def page(figure):
    return f"""<!-- saved from url=(0024)https://example.org/a/1 -->
<!DOCTYPE html><html><head><meta name="citation_title" content="On &lt;i&gt;Atg5&lt;/i&gt;">
<meta name="citation_doi" content="doi:10.1000/x1"><meta name="citation_pmid" content="123">
<script>document.write("<figure>Figure 9. None.</figure>")</script></head>
<body class="has-figures"><nav><p>Home</p></nav><main>
<div class="figure-strip"><figure><a>Figure 1</a></figure><figure><a>Figure 2</a></figure></div>
<h2>Abstract</h2><p>In 5 µM.</p><h2>Results</h2><h3>A detail</h3>
<p>Figure 1 Shows it in mice.</p>{figure}
<figure><figcaption>Table 1. Primers.</figcaption><table><tr><td>ACGT</table></figure>
<h2>References</h2><p>A paper.</p><h2>Comments</h2><p>Nice.</p></main></body></html>"""


@pytest.mark.parametrize("figure", FIGURES)
def test_figures_as_journals_set_them(read, legends, styles, figure):
    captions = read(page(figure))
    assert legends(captions) == [("Figure 1", "Loss of p62. (A) Blot of Atg5−/− cells.")]
    assert styles(captions[0])[-3:] == [("A", "bold"), ("Atg5", "italic"), ("−/−", "sup")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_the_paper(read, encoding):
    (caption,) = read(page(FIGURES[0]).encode(encoding))
    paper = caption.paper
    assert (caption.article, paper.pmid, paper.title) == ("10.1000/x1", "123", "On Atg5")
    assert paper.abstract == "In 5 µM."
    assert [(passage.where, passage.text) for passage in paper.passages] == [
        ("Results", "Figure 1 Shows it in mice."),
        ("Table 1", "Table 1. Primers."),
        ("Table 1", "ACGT"),
    ]


def test_a_page_saved_with_its_folder(tmp_path, picture, colours):
    (tmp_path / "Page 1_files").mkdir()
    (tmp_path / "Page 1_files/f1.png").write_bytes(picture("red"))
    (tmp_path / "Page 1_files/site.js").write_text("var caption = 1;")
    (tmp_path / "Page 1.html").write_text(page(FIGURES[0]), encoding="utf-8")
    assert list(map(colours, read_captions([tmp_path], images=True))) == [{"Figure 1": "red"}]


def test_a_page_saved_as_one_file(read, picture, colours):
    archive = EmailMessage()
    archive["From"] = "<Saved by Blink>"
    archive.make_related()
    located = "Content-Location: https://example.org/a/"
    archive.add_related(page(FIGURES[0]), subtype="html", headers=[f"{located}1"])
    archive.add_related(picture("red"), "image", "png", headers=[f"{located}Page%201_files/f1.png"])
    inline = f"data:image/png;base64,{base64.b64encode(picture('red')).decode()}"
    for content in (bytes(archive), page(FIGURES[0]).replace("Page%201_files/f1.png", inline)):
        assert list(map(colours, read(content, images=True))) == [{"Figure 1": "red"}]


def test_a_manuscript_saved_as_a_page(read, legends):
    content = "<html><h1>Figure legends</h1><p>Figure 1. Atg5.<p>Blots.<p>Figure 2. LC3.</html>"
    assert legends(read(content)) == [("Figure 1", "Atg5. Blots."), ("Figure 2", "LC3.")]


TEI = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc>
<titleStmt><title>On Atg5</title></titleStmt>
<sourceDesc><biblStruct><idno type="DOI">10.1000/x1</idno></biblStruct></sourceDesc></fileDesc>
<profileDesc><abstract><div><p><s>In mice.</s><s>And flies.</s></p></div></abstract></profileDesc>
</teiHeader><text><body>
<div><head>Results</head><p>ATG1<ref type="bibr">3</ref> rose.</p></div>
<div><head>A detail</head><p>It fell.</p></div>
<figure xml:id="fig_0"><head>Figure 2 .</head><label>2</label>
  <figDesc>Figure 2. Loss of <hi rend="italic">Atg5</hi>.</figDesc></figure>
<figure><head>Fig. 3 M</head><figDesc>-waves.</figDesc></figure>
<figure><label>4</label><figDesc>Blots.</figDesc></figure>
<figure><figDesc>Page 3 of 9</figDesc></figure>
<figure type="table"><head>Table 1</head><figDesc>Primers.</figDesc></figure>
</body><back><idno type="DOI">10.1000/other</idno></back></text></TEI>"""


def test_tei(read, legends, styles):
    reports = []
    captions = read(TEI, reports)
    expected = [("Figure 2", "Loss of Atg5."), ("Fig. 3", "M-waves."), ("Figure 4", "Blots.")]
    assert legends(captions) == expected
    assert styles(captions[0]) == [("Atg5", "italic")]
    paper = captions[0].paper
    assert (captions[0].article, paper.title) == ("10.1000/x1", "On Atg5")
    assert paper.abstract == "In mice. And flies."
    body = [(each.section, each.text) for each in paper.passages]
    assert body == [("Results", "ATG1 3 rose."), ("Results", "It fell.")]
    assert ['left out "Page 3 of 9"' in message for message in reports] == [True]
