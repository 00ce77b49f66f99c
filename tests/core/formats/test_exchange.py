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
from bioid_core.kb.entry import Entry
from bioid_core.support.errors import InputError
from bioid_core.text.article import Article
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


SUGGESTED = {"status": "suggestion", "score": "0.876"}
CAPTIONS = [
    caption(
        "α-blot of GFP-p62 in E. coli. Then ERK was stained.",
        paper=Article(pmid="22", doi="10.1000/a"),
        GFP=((), {}),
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


def test_the_gene_table_has_a_row_for_each_article_and_gene():
    text, notes = write("genes")
    rows = table(text)
    assert rows[0] == {
        "article": "PMC11",
        "pmid": "22",
        "doi": "10.1000/a",
        "gene_id": "18412",
        "uniprot": "Q64337",
        "model_organism_id": "MGI:107931",
        "symbol": "Sqstm1",
        "organism": "mouse",
        "tax_id": "10090",
        "spellings": "p62|Sqstm1",
        "figures": "Figure 1|Figure 2",
        "roles": "assayed|intervention",
        "mentions": "2",
        "status": "decision|suggestion",
        "confirmed_roles": "assayed",
        "family": "",
        "name": "",
        "pmcid": "PMC11",
    }
    assert [(r["article"], r["symbol"], r["status"], r["family"]) for r in rows[1:]] == [
        ("PMC11", "Mapk1", "accepted in bulk", "FamPlex:ERK"),
        ("PMC11", "Mapk3", "accepted in bulk", "FamPlex:ERK"),
        ("PMC11", "yki", "suggestion", ""),
        ("My draft", "yki", "decision", ""),
    ]
    assert notes == ["Left out 1 mention without an ID: GFP."]


def test_the_gene_table_keeps_unverified_ids_and_the_gene_that_was_chosen():
    given = caption(
        "H4 and =SUM and p62",
        H4=(("Uniprot:P62806",), {"symbol": "H4c2"}),
        p62=(("NCBI gene:18412", "Uniprot:Q64337"), {}),
        **{"=SUM": (("Uniprot:P99999",), {})},
    )
    rows = table(write("genes", [given])[0])
    assert [(r["gene_id"], r["uniprot"], r["spellings"], r["mentions"]) for r in rows] == [
        ("2", "P62806", "H4", "1"),
        ("18412", "Q64337", "p62", "1"),
        ("", "P99999", "'=SUM", "1"),
    ]


def test_a_proposed_family_is_listed_by_its_members():
    family = ProposedFamily("FamPlex:ERK", "ERK", ERKS)
    mention = Mention(
        start=0,
        end=3,
        text="ERK",
        kind="protein",
        family=family,
        candidates=(Candidate(ERKS[0], 0.5),),
        no_id_score=0.1,
    )
    annotated = AnnotatedCaption(caption=caption("ERK blot"), mentions=(mention,))
    write_suggestions([annotated], "genes", stream := io.BytesIO(), options=Options(kb=Genes()))
    rows = table(stream.getvalue().decode())
    assert [(r["symbol"], r["status"]) for r in rows] == [
        ("Mapk1", "suggestion"),
        ("Mapk3", "suggestion"),
    ]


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
    assert [(a["position"], a["status"], len(a["tags"])) for a in line["anns"][1:]] == [
        ("2.1", "accepted in bulk", 2),
        ("3.1", "suggestion", 1),
        ("3.2", "suggestion", 1),
    ]
    assert notes == [
        "Left out 1 mention without a GeneID or accession: GFP.",
        "Left out 1 mention of articles without a PMCID or PMID: My draft.",
    ]


def test_europe_pmc_falls_back_on_the_pmid_and_needs_neighbouring_text():
    p62 = (("Uniprot:Q64337",), {})
    text, notes = write("europepmc", [caption(t, "PMID:7", p62=p62) for t in ("p62", "p62 blot")])
    assert [(each["src"], each["id"], len(each["anns"])) for each in lines(text)] == [
        ("MED", "7", 1)
    ]
    assert "without neighbouring text: p62" in notes[0]
    assert "To submit" in notes[1]


def test_europe_pmcs_schema_accepts_the_file(shared):
    schema = json.loads((shared / "facts" / "europepmc_ne_annotation_schema.json").read_bytes())
    (line,) = lines(write("europepmc")[0])
    jsonschema.validate(line, schema)


def test_the_alliance_gets_a_tag_for_each_gene_that_it_knows():
    text, notes = write("alliance", provider="12")
    decided, accepted, suggested = lines(text)
    assert decided == {
        "reference_curie": "PMID:22",
        "topic": "ATP:0000005",
        "entity_type": "ATP:0000005",
        "entity": "MGI:107931",
        "entity_id_validation": "alliance",
        "species": "NCBITaxon:10090",
        "negated": False,
        "data_novelty": "ATP:0000334",
        "note": "Named p62 in Figure 1.",
        "topic_entity_tag_source_id": 12,
    }
    assert "accepted in bulk" in accepted["note"]
    assert "member of FamPlex:ERK" in accepted["note"]
    assert (suggested["entity"], suggested["confidence_score"]) == ("FB:FBgn0034970", 0.88)
    assert suggested["note"].startswith("A model's suggestion")
    assert notes[1:] == [
        "Left out 1 gene without a model-organism ID: Mapk3.",
        "Left out 1 gene of articles without a PMID: My draft.",
    ]


def test_the_alliances_source_key_can_be_chosen():
    tag = lines(write("alliance", provider="tag_source_id=3")[0])[0]
    assert (tag["tag_source_id"], "topic_entity_tag_source_id" in tag) == (3, False)
    with pytest.raises(InputError, match='"ourlab" is no source'):
        write("alliance", provider="ourlab")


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
        "Left out 1 caption not marked complete: PMC11.",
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
