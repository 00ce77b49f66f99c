import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest

from bioid_core.formats import fetch_figures, fetch_published
from bioid_core.formats.papers import europe_pmc
from bioid_core.support.errors import BioidError, InputError

ARTICLE = """<!DOCTYPE article SYSTEM "JATS-archivearticle1.dtd">
<article><front><article-meta>
  <article-id pub-id-type="doi">10.1000/x1</article-id>
  <title-group><article-title>Fly <italic>Atg8a</italic></article-title></title-group>
  <abstract abstract-type="summary"><p>A digest.</p></abstract>
  <abstract><p>In larvae.</p></abstract>
  <kwd-group kwd-group-type="author-keywords"><kwd>autophagy</kwd></kwd-group>
  <kwd-group kwd-group-type="research-organism"><kwd>Mouse</kwd><kwd>Other</kwd></kwd-group>
</article-meta></front>
<body><p>First.
<fig id="f1"><label>Figure 1.</label><caption><title>Blots.</title><p><italic>Atg5</italic
><sup>−/−</sup>
  cells.<supplementary-material><caption><p>Source data.</p></caption></supplementary-material></p>
  <p><bold>DOI:</bold> <ext-link>http://dx.doi.org/10.1000/x1.003</ext-link></p></caption>
  <graphic href="x1.g001"/></fig></p>
<sec><title>Results</title><sec><title>A detail</title>
  <p>ATG1<sup><xref ref-type="bibr">3</xref></sup> rose.<table-wrap><p>12</p></table-wrap></p>
</sec></sec><fig id="f2"/></body>
<sub-article><fig id="r1"><caption><p>For the reviewers.</p></caption></fig></sub-article>
</article>"""


def found(**record):
    return 200, json.dumps({"resultList": {"result": [record] if record else []}})


OPEN = found(pmcid="PMC11", isOpenAccess="Y")


def test_jats(read):
    reports = []
    (caption,) = read(ARTICLE, reports)
    assert (caption.figure, caption.text) == ("Figure 1", "Blots. Atg5−/− cells.")
    assert caption.article == caption.doi == "10.1000/x1"
    assert (caption.title, caption.abstract) == ("Fly Atg8a", "In larvae.")
    assert "has no caption" in reports[0]
    assert "peer review" in reports[1]


@pytest.mark.parametrize(
    "wrapping",
    [
        "{}",
        "<pmc-articleset>{}</pmc-articleset>",
        '<OAI-PMH xmlns="urn:oai"><GetRecord><record>{}</record></GetRecord></OAI-PMH>',
        '<oai:record xmlns:oai="urn:oai"><oai:metadata>{}</oai:metadata></oai:record>',
    ],
)
def test_the_whole_article_and_the_markup(read, styles, wrapping):
    (caption,) = read(wrapping.format(ARTICLE.partition("\n")[2]))
    assert styles(caption) == [("Atg5", "italic"), ("−/−", "sup")]
    assert caption.paper.organisms == ("Mouse",)
    body = [(paragraph.section, paragraph.text) for paragraph in caption.paper.passages]
    assert body == [("", "First."), ("Results", "ATG1 rose.")]


@pytest.fixture
def service(monkeypatch):
    """A stand-in for Europe PMC that gives its `replies` in turn."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(urlsplit(self.path))
            status, body = server.replies.pop(0) if server.replies else (None, "")
            if status:
                self.send_response(status)
                self.end_headers()
                self.wfile.write(body.encode() if isinstance(body, str) else body)

        def log_message(self, *arguments):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked = []
        monkeypatch.setenv("BIOID_EUROPE_PMC_URL", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(europe_pmc, "PAUSE", 0)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize(
    ("identifier", "query"),
    [
        (" pmc11 ", "PMCID:PMC11"),
        ("PMID: 123", "EXT_ID:123 AND SRC:MED"),
        ("https://doi.org/10.1000/x1", 'DOI:"10.1000/x1"'),
    ],
)
def test_an_article_is_fetched_despite_a_passing_error(service, identifier, query):
    service.replies = [OPEN, (500, ""), (200, ARTICLE)]
    assert [(c.article, c.figure) for c in fetch_published(identifier).captions] == [
        ("PMC11", "Figure 1")
    ]
    assert parse_qs(service.asked[0].query)["query"] == [query]
    assert service.asked[-1].path == "/PMC11/fullTextXML"


@pytest.mark.parametrize(
    ("replies", "cause"),
    [
        ([found(pmcid="PMC11", isOpenAccess="N", inEPMC="Y")], "is not open access"),
        ([found(pmid="123")], "is not open access"),
        ([found(id="PPR7", source="PPR", isOpenAccess="N")], "is not open access"),
        ([found()], "knows no article"),
        ([(200, "<html>Busy</html>")], "no usable reply"),
        ([OPEN, (404, "")], "did not give its full text"),
        ([OPEN, (200, "<errorBean/>")], "did not give its full text"),
        ([(None, "")], "cannot be reached"),
    ],
)
def test_a_failed_fetch_says_why(service, replies, cause):
    service.replies = list(replies)
    with pytest.raises(BioidError, match=cause):
        fetch_published("PMC11")


def test_what_is_no_identifier_is_not_sent(service):
    with pytest.raises(InputError, match="not a PMCID, PMID or DOI"):
        fetch_published("p62 in MEFs")
    assert service.asked == []


@pytest.mark.parametrize(
    ("identifier", "query"),
    [
        ("ppr7", "EXT_ID:PPR7 AND SRC:PPR"),
        ("https://www.biorxiv.org/content/10.1101/571462v2.full", 'DOI:"10.1101/571462"'),
    ],
)
def test_a_preprint_is_fetched(service, identifier, query):
    listed = {"fullTextId": ["PPR7"]}
    record = found(source="PPR", isOpenAccess="Y", inEPMC="N", fullTextIdList=listed)
    service.replies = [record, (200, ARTICLE)]
    article = fetch_published(identifier)
    captions = article.captions
    assert [caption.article for caption in captions] == ["10.1000/x1"]
    assert parse_qs(service.asked[0].query)["query"] == [query]
    assert fetch_figures(article) == ()
    assert service.asked[-1].path == "/PPR7/fullTextXML"


def test_images_are_fetched_apart_from_the_captions(service, zipped, picture):
    images = zipped({"PMC11/x1.g001.jpg": picture("red", "JPEG"), "data.xlsx": b""})
    service.replies = [OPEN, (200, ARTICLE), (200, images), (200, ARTICLE)]
    article, reports = fetch_published("PMC11"), []
    assert len(service.asked) == 2
    assert [each.label for each in fetch_figures(article, report=reports.append)] == ["Figure 1"]
    assert service.asked[2][2:4] == ("/PMC11/supplementaryFiles", "includeInlineImage=true")
    assert reports == []


@pytest.mark.parametrize(
    "replies",
    [[(500, "")] * 3, [(404, "")], [(200, "<errorBean/>")], [(200, "PK cut"), (200, ARTICLE)], []],
)
def test_missing_images_are_no_error(service, replies):
    service.replies = [OPEN, (200, ARTICLE), *replies]
    reports = []
    assert fetch_figures(fetch_published("PMC11"), report=reports.append) == ()
    assert ["gave no images" in message for message in reports] == [True]


def test_a_placeholder_is_no_doi_and_names_no_article(read):
    front = '<front><article-meta><article-id pub-id-type="doi">TBD</article-id></article-meta>'
    figure = "<fig><label>Figure 1</label><caption><p>p62</p></caption></fig>"
    (caption,) = read(f"<article>{front}</front><body>{figure}</body></article>")
    assert (caption.article, caption.doi) == ("input", "")
