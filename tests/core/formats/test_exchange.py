"""What databases and other tools take, read back with other people's readers."""

import csv
import io
import json
from dataclasses import replace
from types import SimpleNamespace

import bconv
import jsonschema
import pytest
from bioc import biocxml

from bioid_core.formats import write_captions, write_suggestions
from bioid_core.formats.writers.options import Options
from bioid_core.formats.writers.writing import write_articles
from bioid_core.kb.entry import Entry
from bioid_core.support.errors import InputError
from bioid_core.text.article import Article, Passage
from bioid_core.text.captions import Annotation, Caption, Entity
from bioid_core.text.mentions import AnnotatedCaption, Candidate, Mention, ProposedFamily


def entry(gene_id, symbol, accession, reference="", tax_id=10090):
    references = (reference,) if reference else ()
    return Entry(
        tax_id=tax_id,
        gene_id=gene_id,
        symbol=symbol,
        swissprot=(accession,),
        cross_references=references,
    )


P62 = entry("18412", "Sqstm1", "Q64337", "MGI:107931")
ERKS = entry("26413", "Mapk1", "P63085", "MGI:1346858"), entry("26417", "Mapk3", "Q63844")
YORKIE = entry("37851", "yki", "Q45VV3", "FlyBase:FBgn0034970", 7227)
HISTONES = entry("1", "H4c1", "P62806"), entry("2", "H4c2", "P62806")


class Genes:
    """A knowledge base of these few entries."""

    organisms = SimpleNamespace(label={10090: "mouse", 7227: "fly"}.get)

    def family(self, identifier):
        return None

    def identified(self, identifier):
        return [e for e in (P62, *ERKS, YORKIE, *HISTONES) if identifier in e.identifiers]


def caption(text, article="PMC11", figure="Figure 1", paper=None, complete=True, **names):
    annotations = []
    for name, (identifiers, details) in names.items():
        start = text.index(name)
        details = {"status": "decision"} | details
        annotations.append(Annotation(start, start + len(name), "protein", identifiers, details))
    return Caption(
        id=figure,
        figure=figure,
        article=article,
        text=text,
        annotations=tuple(annotations),
        complete=complete,
        paper=paper or Article(),
    )


SUGGESTED = {"status": "suggestion", "score": "0.876", "confidence": "0.99"}
CAPTIONS = [
    caption(
        "α-blot of GFP-p62 in E. coli. Then ERK was stained.",
        paper=Article(pmid="22", doi="10.1000/a"),
        GFP=((), {"no_id_reason": "tag or reporter"}),
        p62=(("Uniprot:Q64337",), {"role": "assayed", "role_confirmed": "yes"}),
        ERK=(("Uniprot:P63085", "Uniprot:Q63844"), {"family": "FamPlex:ERK", "how": "bulk"}),
    ),
    caption("Wings lacking Yorkie.", article="My draft", Yorkie=(("NCBI gene:37851",), {})),
    caption(
        "Mice lacking Sqstm1 or Yorkie.",
        figure="Figure 2",
        complete=False,
        Sqstm1=(("NCBI gene:18412",), SUGGESTED | {"role": "intervention"}),
        Yorkie=(("NCBI gene:37851",), SUGGESTED),
    ),
]


def write(format, captions=CAPTIONS, **options):
    notes, stream = [], io.BytesIO()
    write_captions(
        captions, format, stream, options=Options(kb=Genes(), report=notes.append, **options)
    )
    return stream.getvalue().decode(), notes


def table(text):
    return list(csv.DictReader(io.StringIO(text), delimiter="\t"))


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


def test_the_gene_table_gathers_an_articles_captions_wherever_they_lie():
    rows = table(write("genes")[0])
    assert [(r["article"], r["pmid"], r["symbol"], r["mentions"], r["status"]) for r in rows] == [
        ("PMC11", "22", "Sqstm1", "2", "decision|suggestion"),
        ("PMC11", "22", "ERK", "1", "accepted in bulk"),
        ("PMC11", "22", "yki", "1", "suggestion"),
        ("My draft", "", "yki", "1", "decision"),
    ]


def test_a_proposed_family_is_one_row():
    family = ProposedFamily("FamPlex:ERK", "ERK", ERKS)
    candidates = (Candidate(ERKS[0], 0.5), Candidate(ERKS[1], 0.45))
    mention = Mention(
        start=0, end=3, text="ERK", kind="protein", family=family, candidates=candidates
    )
    annotated = AnnotatedCaption(caption=caption("ERK blot"), mentions=(mention,))
    write_suggestions([annotated], "genes", stream := io.BytesIO(), options=Options(kb=Genes()))
    (row,) = table(stream.getvalue().decode())
    assert (row["symbol"], row["gene_id"], row["status"]) == ("ERK", "26413|26417", "suggestion")


def test_europe_pmc_gets_a_line_for_each_article_that_it_knows():
    text, notes = write("europepmc", provider="ourlab")
    (line,) = lines(text)
    assert (line["src"], line["id"], line["provider"]) == ("PMC", "PMC11", "ourlab")
    assert line["anns"][0] == {
        "position": "1.1",
        "prefix": "α-blot of GFP-",
        "exact": "p62",
        "postfix": " in E. coli. Then ER",
        "section": "Figure",
        "type": "gene_proteins",
        "tags": [{"name": "p62", "uri": "https://www.uniprot.org/uniprotkb/Q64337/entry"}],
    }
    assert len(line["anns"]) == 1
    assert [note.partition(". ")[0] for note in notes] == [
        "Left out 1 mention accepted in bulk: ERK",
        "Left out 2 mentions only suggested: Sqstm1, Yorkie",
        "Left out 1 mention without a GeneID or accession: GFP.",
        "Left out 1 mention of articles without a PMCID: My draft",
    ]


def test_europe_pmc_gets_the_rest_when_asked_and_a_family_as_one_tag():
    (line,) = lines(write("europepmc", suggestions=True)[0])
    assert [(a["position"], a["status"]) for a in line["anns"][1:]] == [
        ("2.1", "accepted in bulk"),
        ("3.1", "suggestion"),
        ("3.2", "suggestion"),
    ]
    assert line["anns"][1]["tags"] == [{"name": "ERK", "uri": "https://identifiers.org/fplx:ERK"}]


@pytest.mark.parametrize(
    ("text", "article", "cause"),
    [("p62 blot", "PMID:7", "without a PMCID"), ("p62", "PMC7", "without neighbouring text")],
)
def test_europe_pmc_gets_nothing_that_it_cannot_anchor(text, article, cause):
    written, notes = write("europepmc", [caption(text, article, p62=(("Uniprot:Q64337",), {}))])
    assert (written, cause in notes[0], "To submit" in notes[1]) == ("", True, True)


def test_a_gene_in_a_passage_is_written_where_a_format_has_room_for_it():
    gene = (Annotation(0, 3, "gene", ("NCBI gene:18412",)),)
    passages = (
        Passage("Materials and methods", "p62 was cloned.", annotations=gene),
        Passage("", "p62 siRNA", "lettering", "Figure 1", gene),
    )
    article = Article(name="PMC11", captions=(caption("A blot."),), passages=passages)

    def written(format):
        notes, stream = [], io.BytesIO()
        write_articles([article], format, stream, Options(kb=Genes(), report=notes.append))
        return lines(stream.getvalue().decode())[0], notes[0]

    line, note = written("europepmc")
    assert [(a["section"], a["position"]) for a in line["anns"]] == [("Methods", "2.1")]
    assert "lettering" in note
    assert written("alliance")[0]["note"] == "Named p62 in Materials and methods, Figure 1."
    assert written("jsonl")[1].startswith("Left out 2 mentions outside the legends")


def test_europe_pmcs_schema_accepts_the_file(shared):
    schema = json.loads((shared / "facts" / "europepmc_ne_annotation_schema.json").read_bytes())
    (line,) = lines(write("europepmc")[0])
    jsonschema.validate(line, schema)


def test_the_alliance_gets_a_tag_for_each_decided_gene_that_it_knows():
    text, notes = write("alliance", provider="12")
    assert lines(text) == [
        {
            "reference_curie": "PMID:22",
            "topic": "ATP:0000005",
            "entity_type": "ATP:0000005",
            "entity": "MGI:107931",
            "entity_id_validation": "alliance",
            "species": "NCBITaxon:10090",
            "negated": False,
            "data_novelty": "ATP:0000334",
            "note": "Named p62 in Figure 1.",
            "tag_source_id": 12,
        }
    ]
    assert notes[2:] == [
        "Left out 1 gene of articles without a PMID, PMCID or DOI: My draft. "
        "Enter it on the Articles page."
    ]


def test_the_alliance_gets_suggestions_when_asked_and_never_a_familys_members():
    text, notes = write("alliance", provider="tag_source_id=3", suggestions=True)
    _, suggested = lines(text)
    assert (suggested["entity"], suggested["tag_source_id"]) == ("FB:FBgn0034970", 3)
    assert suggested["note"].startswith("A model's suggestion")
    assert 0 < suggested["confidence_score"] < 1
    assert notes[0].startswith("Left out 1 name of whole families: ERK.")
    with pytest.raises(InputError, match='"ourlab" is no source'):
        write("alliance", provider="ourlab")


@pytest.mark.parametrize("format", ["alliance", "europepmc"])
def test_a_mere_guess_is_not_sent_even_with_the_suggestions(format):
    guess = (("NCBI gene:37851",), SUGGESTED | {"score": "0.02", "confidence": "0.3"})
    text, notes = write(format, [caption("Yorkie blot", Yorkie=guess)], suggestions=True)
    assert (text, notes[0]) == ("", "Left out 1 mention too doubtful to send: Yorkie.")


@pytest.mark.parametrize(
    ("paper", "reference"),
    [(Article(pmcid="PMC5", doi="10.1/a"), "PMCID:PMC5"), (Article(doi="10.1/a"), "DOI:10.1/a")],
)
def test_the_alliance_takes_a_pmcid_or_a_doi(paper, reference):
    given = caption("p62 blot", "paper.pdf", paper=paper, p62=(("Uniprot:Q64337",), {}))
    assert lines(write("alliance", [given])[0])[0]["reference_curie"] == reference


def test_spacy_converts_the_complete_captions():
    from spacy.training.converters import conll_ner_to_docs

    overlapping = Annotation(14, 18, "gene")
    given = [*CAPTIONS, replace(CAPTIONS[1], annotations=(*CAPTIONS[1].annotations, overlapping))]
    text, notes = write("iob", given)
    docs = list(conll_ner_to_docs(text, n_sents=0, no_print=True))
    assert [[(e.text, e.label_) for e in doc.ents] for doc in docs] == [
        [("GFP", "protein"), ("p62", "protein"), ("ERK", "protein")],
        [("Yorkie", "protein")],
        [("Yorkie", "protein")],
    ]
    assert [sentence[0].text for sentence in docs[0].sents] == ["α", "Then"]
    assert notes == [
        "Left out 1 caption not marked complete: PMC11. Finish them in Review, or add the "
        "suggestions to the export.",
        "Left out 1 mention overlapping another: York.",
    ]
    assert "Sqstm1 - suggestion B-protein" in write("iob", suggestions=True)[0]


def entities(collection):
    return [
        (e.text, e.start, e.metadata["type"]) for doc in collection for e in doc.iter_entities()
    ]


def test_bconv_reads_pubtator_with_its_suggestions_and_entities():
    given = [replace(CAPTIONS[2], other_entities=(Entity(0, 4, "NCBI taxon:10090"),))] * 2
    found = entities(bconv.loads(write("pubtator", given)[0], fmt="pubtator"))
    assert (
        found == [("Mice", 0, "Species"), ("Sqstm1", 13, "Protein"), ("Yorkie", 23, "Protein")] * 2
    )


@pytest.mark.parametrize(("format", "name"), [("bioc", "bioc_xml"), ("bioc-json", "bioc_json")])
@pytest.mark.parametrize("offsets", ["bytes", "characters"])
def test_bconv_reads_bioc_in_either_unit(read, format, name, offsets):
    text = write(format, CAPTIONS[:1], offsets=offsets)[0]
    source = text.encode() if format == "bioc" else text
    loaded = bconv.loads(source, fmt=name, byte_offsets=offsets == "bytes")
    assert entities(loaded)[1] == ("p62", 14, "Uniprot:Q64337")
    assert read(text)[0].annotations == CAPTIONS[0].annotations


def test_bioc_has_what_teamtat_needs():
    (passage,) = (
        biocxml.loads(write("bioc", CAPTIONS[:1], offsets="characters")[0]).documents[0].passages
    )
    found = [
        (passage.text[a.locations[0].offset : a.locations[0].end], a.infons.get("identifier"))
        for a in passage.annotations
    ]
    assert found == [
        ("GFP", None),
        ("p62", "Uniprot:Q64337"),
        ("ERK", "Uniprot:P63085|Uniprot:Q63844"),
    ]
