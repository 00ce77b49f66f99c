import csv
import io
import json
import subprocess
import sys

import pytest
from bioc import biocjson, biocxml
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from bioid_core.formats import write_suggestions
from bioid_core.kb.entry import Entry
from bioid_core.support.errors import InputError
from bioid_core.text.article import Article
from bioid_core.text.captions import Annotation, Caption, Entity
from bioid_core.text.markup import STYLES, Markup
from bioid_core.text.mentions import AnnotatedCaption, Candidate, Mention

READABLE = ["jsonl", "tsv", "csv", "xlsx", "bioc", "bioc-json", "pubtator"]
DETAILS = {"curator": "ana", "time": "2025-05-01T10:00:00Z", "model": "v3", "status": "decision"}
DETAILS |= {"how": "bulk", "role": "assayed", "role_confirmed": "no", "family": "FamPlex:ERK"}
CAPTION = Caption(
    id="Figure 1",
    article="PMC11",
    figure="Figure 1",
    text="α GFP-p62 in mice",
    annotations=(
        Annotation(2, 5, "protein", (), {"status": "suggestion"}),
        Annotation(6, 9, "protein", ("NCBI gene:18412", "Uniprot:Q64337"), DETAILS),
    ),
    other_entities=(Entity(13, 17, "NCBI taxon:10090"),),
    markup=(Markup(6, 9, "italic"),),
    complete=False,
    paper=Article(pmcid="PMC11", pmid="22", doi="10.1000/a"),
)
# The content model of BioC.dtd.
DTD = """
<!ELEMENT collection (source, date, key, infon*, document+)>
<!ELEMENT document (id, infon*, passage+, relation*)>
<!ELEMENT passage (infon*, offset, ((text?, annotation*) | sentence*), relation*)>
<!ELEMENT annotation (infon*, location*, text)> <!ATTLIST annotation id CDATA #IMPLIED>
<!ELEMENT location EMPTY> <!ATTLIST location offset CDATA #REQUIRED length CDATA #REQUIRED>
<!ELEMENT infon (#PCDATA)> <!ATTLIST infon key CDATA #REQUIRED>
<!ELEMENT source (#PCDATA)> <!ELEMENT date (#PCDATA)> <!ELEMENT key (#PCDATA)>
<!ELEMENT id (#PCDATA)> <!ELEMENT offset (#PCDATA)> <!ELEMENT text (#PCDATA)>
"""
IDENTIFIERS = ["NCBI gene:8878", "Uniprot:P04637-2", "Uniprot:p1, old", "NCBI gene:0", "HGNC:5"]


@st.composite
def captions(draw):
    text = draw(st.text("pA2α𝛽 \t\n\r\x0b\u2028,;|\"'=-<&_", max_size=20).filter(str.strip))
    annotations = []
    for _ in range(draw(st.integers(0, 3))):
        start = draw(st.integers(0, len(text) - 1))
        end = draw(st.integers(start + 1, len(text)))
        identifiers = draw(st.lists(st.sampled_from(IDENTIFIERS), max_size=3))
        kind = draw(st.sampled_from(["gene", "protein"]))
        annotations.append(Annotation(start, end, kind, tuple(identifiers)))
    markup = [Markup(each.start, each.end, draw(st.sampled_from(STYLES))) for each in annotations]
    return {
        "text": text,
        "annotations": tuple(annotations),
        "markup": tuple(markup[:1]),
        "complete": draw(st.sampled_from([True, False, None])),
    }


def essence(caption):
    spans = [(a.start, a.end, a.kind, a.identifiers) for a in caption.annotations]
    text = [" " if c.isspace() else c for c in caption.text]
    return caption.id, caption.article, text, spans, caption.markup, caption.complete


@pytest.mark.parametrize("format", READABLE)
@settings(max_examples=25)
@given(drawn=st.lists(captions(), min_size=1, max_size=3))
def test_exports_read_back_with_the_same_spans_and_ids(read, written, format, drawn):
    original = [
        Caption(id="#F|1", article=f"PMC{number}", **fields)
        for number, fields in enumerate(drawn, 1)
    ]
    reports = []
    again = read(written(original, format), reports)
    assert list(map(essence, again)) == list(map(essence, original))
    assert reports == []


@pytest.mark.parametrize("format", READABLE)
def test_details_entities_and_identifiers_read_back(read, written, format):
    (caption,) = read(written([CAPTION], format))
    assert (caption, caption.paper) == (CAPTION, CAPTION.paper)


@pytest.mark.parametrize("format", ["tsv", "csv", "xlsx"])
def test_a_table_grows_in_step_with_a_long_caption(read, written, format):
    def table(times):
        genes = tuple(Annotation(at, at + 4, "gene") for at in range(0, 10 * times, 10))
        caption = Caption(id="1", article="A", text="ATG5 blot." * times, annotations=genes)
        data = written([caption], format)
        assert read(data) == [caption]
        return len(data)

    assert table(1500) < 6 * table(300)


@pytest.mark.skipif(sys.platform == "win32", reason="a file's size cannot be limited there")
@pytest.mark.parametrize("limit", [2_000, 3_000_000])
def test_a_full_disk_in_xlsx_is_one_error(limit):
    """The smaller limit stops the rows' temporary file, and the stream the workbook."""
    script = f"""
import resource
from bioid_core.formats import write_table
from bioid_core.support.errors import is_disk_full
resource.setrlimit(resource.RLIMIT_FSIZE, ({limit}, {limit}))
class Full:
    def write(self, data):
        raise OSError(28, "No space left on device")
try:
    write_table(["a"], ([str(n)] for n in range(2000)), "xlsx", Full())
except OSError as error:
    print(is_disk_full(error), error.errno == 28)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == (f"True {limit > 2_000}\n", "")


@pytest.mark.parametrize(
    "label", ["protein:eGFP", "gene:a|b", "Uniprot:P1|NCBI gene:x|Uniprot:P1", "NCBI gene:1|gene:x"]
)
def test_odd_bioid_labels_come_out_unchanged(read, written, label):
    infon = f'<infon key="type">{label}</infon>'
    gold = (
        "<collection><document><id>1</id><passage><offset>0</offset><text>GFP</text><annotation>"
        f'{infon}<location offset="0" length="3"/><text>GFP</text></annotation></passage>'
        "</document></collection>"
    )
    assert infon.encode() in written(read(gold), "bioc")


def test_bioc_xml_is_valid(written):
    dtd = etree.DTD(io.StringIO(DTD))
    assert dtd.validate(etree.fromstring(written([CAPTION], "bioc"))), dtd.error_log


@pytest.mark.parametrize(("format", "library"), [("bioc", biocxml), ("bioc-json", biocjson)])
def test_the_bioc_library_reads_labels_and_byte_offsets(written, format, library):
    (document,) = library.loads(written([CAPTION], format).decode()).documents
    found = [(a.infons["type"], a.locations[0].offset) for a in document.passages[0].annotations]
    assert found == [
        ("protein:GFP", 3),
        ("NCBI gene:18412|Uniprot:Q64337", 7),
        ("NCBI taxon:10090", 14),
    ]


def test_pubtator_lines(written):
    lines = written([CAPTION], "pubtator").decode().splitlines()
    assert "Figure 1\tinfo\tarticle\tPMC11" in lines
    assert [line for line in lines if "\tinfo\t" not in line] == [
        "Figure 1|t|α GFP-p62 in mice",
        "Figure 1|a|",
        "Figure 1\t2\t5\tGFP\tProtein\t-",
        "Figure 1\t6\t9\tp62\tProtein\t18412;Uniprot:Q64337",
        "Figure 1\t13\t17\tmice\tSpecies\t10090",
        "",
    ]


def test_conll_splits_words_at_mentions_and_notes_overlaps(written):
    annotations = (Annotation(2, 7, "gene", ("NCBI gene:9474",)), Annotation(6, 7, "gene"))
    caption = Caption(id="F1", article="A", text="siAtg-5.", annotations=annotations)
    assert written([caption], "conll").decode().splitlines()[2:] == [
        "si\t0\t2\t-\t-\tO",
        "Atg\t2\t5\tNCBI gene:9474\t-\tB-gene",
        "-\t5\t6\tNCBI gene:9474\t-\tI-gene",
        "5\t6\t7\tNCBI gene:9474\t-\tI-gene",
        "# overlapping = 6 7 gene - -",
        ".\t7\t8\t-\t-\tO",
        "",
    ]


def suggested(format):
    entry = Entry(tax_id=10090, gene_id="18412", symbol="Sqstm1", swissprot=("Q64337",))
    candidates = (Candidate(entry, 0.9),)
    mentions = (
        Mention(start=2, end=5, text="GFP", kind="protein"),
        Mention(start=6, end=9, text="p62", kind="protein", candidates=candidates, no_id_score=0.1),
    )
    stream = io.BytesIO()
    write_suggestions([AnnotatedCaption(caption=CAPTION, mentions=mentions)], format, stream)
    return stream.getvalue()


@pytest.mark.parametrize("format", READABLE)
def test_suggestions_read_back_marked(read, links, format):
    (caption,) = read(suggested(format))
    assert links(caption) == [("GFP", "protein", ()), ("p62", "protein", ("Uniprot:Q64337",))]
    assert {a.details["status"] for a in caption.annotations} == {"suggestion"}
    assert (caption.other_entities, caption.complete or False) == ((), False)


def test_suggestions_carry_their_candidates():
    row = list(csv.DictReader(io.StringIO(suggested("tsv").decode()), delimiter="\t"))[1]
    assert (row["symbol"], row["score"]) == ("Sqstm1", "0.9")
    assert row["candidate_1"] == "Sqstm1 (Uniprot:Q64337, taxon 10090) 0.9000"
    assert json.loads(suggested("jsonl"))["mentions"][1]["candidates"][0]["gene_id"] == "18412"


def test_an_unknown_format_lists_the_choices():
    with pytest.raises(InputError, match=r'"brat" is not .* jsonl, tsv, csv, xlsx, bioc'):
        suggested("brat")
