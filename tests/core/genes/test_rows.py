"""The captions here are model-written."""

import csv
import io
import random
import re

import pytest

from bioid_core.formats.writers.gene_table import HEADERS, gene_table, write_gene_table
from bioid_core.genes import gene_rows
from bioid_core.text.article import Article, Passage
from bioid_core.text.captions import Annotation, Caption

HUMAN_P62, MOUSE_P62, GAPDH = "NCBI gene:8878", "NCBI gene:18412", "NCBI gene:2597"
ERKS = ("NCBI gene:5594", "NCBI gene:5595")


def said(*identifiers, **details):
    return identifiers, details


def suggested(*identifiers, score="0.99", **details):
    return said(*identifiers, status="suggestion", score=score, confidence="0.99", **details)


def marked(text, answers):
    """Each [name] takes the next answer."""
    spans = [(m.start() - 2 * at, m[1]) for at, m in enumerate(re.finditer(r"\[(.+?)\]", text))]
    annotations = tuple(
        Annotation(start, start + len(name), "gene", *answer)
        for (start, name), answer in zip(spans, answers, strict=True)
    )
    return re.sub(r"[][]", "", text), annotations


def article(text, *answers, **more):
    text, annotations = marked(text, answers)
    caption = Caption(id="f2", figure="Figure 2", article="A", text=text, annotations=annotations)
    return Article(name="A", captions=(caption,), **more)


def test_a_family_is_one_row_and_members_that_are_named_have_their_own(kb):
    paper = article("[ERK] and [ERK2].", said(*ERKS, family="FamPlex:ERK"), said(ERKS[0]))
    family, member = gene_table(paper, kb)
    assert (family["symbol"], family["gene_id"]) == ("ERK", "5594|5595")
    assert family["model_organism_id"] == "HGNC:6871|HGNC:6877"
    assert (member["symbol"], member["gene_id"], member["family"]) == ("MAPK1", "5594", "")


def test_genes_that_a_curator_chose_together_have_a_row_each(kb):
    assert [row.symbol for row in gene_rows(article("[ERK].", said(*ERKS)), kb)] == [
        "MAPK1",
        "MAPK3",
    ]


def test_a_range_gives_a_row_for_each_of_its_genes(kb):
    answers = (said(f"NCBI gene:{gene_id}") for gene_id in (4171, 4172, 4176))
    rows = gene_rows(article("Loading of [Mcm2][–][7] in HeLa cells.", *answers), kb)
    assert [(row.symbol, *row.spellings) for row in rows] == [
        (f"MCM{n}", f"Mcm{n}") for n in range(2, 8)
    ]


def test_a_gene_without_an_id_has_a_row_and_a_tag_has_none(kb):
    new, tag = said(no_id_reason="new gene", note="On 3L."), said(no_id_reason="tag or reporter")
    (row,) = gene_table(article("[Wisk1]-[Spot] or -[GFP].", new, tag, said()), kb)
    assert [row[name] for name in ("symbol", "gene_id", "no_id_reason", "note")] == [
        *("Wisk1", "", "new gene", "On 3L.")
    ]


def test_names_without_an_id_can_be_joined(kb):
    (row,) = gene_rows(article("[Wisk1] or [WK].", said(), said(gene="Wisk1")), kb)
    assert row.spellings == ["Wisk1", "WK"]


def test_studied_genes_come_first_and_a_curator_has_the_last_word(kb):
    control, studied = said(GAPDH, role="normalizing"), said(HUMAN_P62, role="assayed")
    rows = gene_rows(article("[GAPDH] and [p62].", control, studied), kb)
    assert [(row.symbol, row.use) for row in rows] == [("SQSTM1", "studied"), ("GAPDH", "control")]
    (row,) = gene_rows(article("[p62] and [p62].", studied, said(HUMAN_P62, use="tool")), kb)
    assert row.use == "tool"


def test_a_row_has_its_panels_variants_and_a_sentence(kb):
    text = "Autophagy. (A) Blot of [p62]. (B-D) Cells were fixed. They had [p62] in dots."
    second = said(HUMAN_P62, variant="K7A", role="intervention", curator="curator-a")
    (row,) = gene_table(article(text, said(HUMAN_P62), second), kb)
    assert (row["panels"], row["variants"], row["curators"]) == ("2A|2B-D", "K7A", "curator-a")
    assert row["evidence"] == "Figure 2B-D: They had p62 in dots."


def test_what_the_paper_says_a_name_is_comes_before_a_use_of_it(kb):
    passages = (Passage("Methods", "Flies were fed. We used Wisk1 (CG4005) lines."),)
    (row,) = gene_table(article("[Wisk1].", said("NCBI gene:37851"), passages=passages), kb)
    assert row["evidence"] == "Methods: We used Wisk1 (CG4005) lines."


def test_a_gene_added_in_a_passage_has_its_source(kb):
    text, added = marked("We also lost [GAPDH].", [said(GAPDH)])
    passages = (Passage("Results", text, annotations=added),)
    (row,) = gene_table(article("Cells.", passages=passages), kb)
    assert (row["figures"], row["evidence"]) == ("Results", "Results: We also lost GAPDH.")


def test_an_id_that_the_knowledge_base_lacks_keeps_its_stored_symbol(kb):
    lost = said("NCBI gene:999999999", symbol="Wisk1", tax_id="7227")
    (row,) = gene_table(article("[wk].", lost), kb)
    assert (row["gene_id"], row["symbol"], row["tax_id"]) == ("999999999", "Wisk1", 7227)


@pytest.mark.parametrize(
    ("last", "symbols"),
    [
        (suggested(HUMAN_P62, score="0.3"), ["Sqstm1"]),
        (suggested(HUMAN_P62), ["Sqstm1", "SQSTM1"]),
        (said(HUMAN_P62), ["Sqstm1", "SQSTM1"]),
    ],
)
def test_only_an_unsure_stray_joins_the_row_of_its_name(kb, last, symbols):
    rows = gene_rows(article("[p62] " * 4, *[suggested(MOUSE_P62)] * 3, last), kb)
    assert [row.symbol for row in rows] == symbols
    assert sum(len(row.mentions) for row in rows) == 4


def test_a_guess_gets_no_id_until_someone_accepts_it(kb):
    (guess,) = gene_table(article("[GP].", suggested(HUMAN_P62, score="0.05")), kb)
    assert (guess["gene_id"], guess["symbol"]) == ("", "GP")
    assert guess["no_id_reason"] == "too doubtful; perhaps SQSTM1 (human)"
    accepted = said(HUMAN_P62, how="bulk", score="0.05", confidence="0.99")
    (row,) = gene_table(article("[GP].", accepted), kb)
    assert (row["gene_id"], row["status"]) == ("8878", "accepted in bulk")


def test_a_name_has_one_row_without_an_id_and_a_lone_unsure_span_none(kb):
    guess, unsure = suggested(HUMAN_P62, score="0.05"), said(status="suggestion", confidence="0.5")
    paper = article("[GP], [GP], [GP] and [JU1580].", guess, suggested(), suggested(), unsure)
    assert [(row["symbol"], row["mentions"]) for row in gene_table(paper, kb)] == [("GP", 3)]
    assert [row.symbol for row in gene_rows(paper, kb)] == ["GP", "JU1580"]


def test_confidence_follows_the_models_and_ends_with_a_decision(kb):
    answers = suggested(HUMAN_P62), suggested(GAPDH, score="0.5"), said(MOUSE_P62)
    sure, unsure, decided = gene_rows(article("[SQSTM1] [GAPDH] [p62]", *answers), kb)
    assert 1 > sure.confidence > 0.85 > unsure.confidence > 0.3
    assert decided.confidence is None
    assert [row.needs_check for row in (sure, unsure, decided)] == [False, True, False]


def test_every_mention_is_in_a_row_and_no_id_is_nameless(kb):
    chance = random.Random(0)
    choices = [
        (),
        (HUMAN_P62,),
        (MOUSE_P62,),
        (GAPDH,),
        ("Uniprot:Q13501",),
        ("NCBI gene:99999999",),
    ]
    for _ in range(50):
        names = chance.choices(["[p62]", "[=GAPDH]", "[x]"], k=chance.randrange(1, 12))
        answers = [suggested(*chance.choice(choices), score=str(chance.random())) for _ in names]
        write_gene_table([article(" ".join(names), *answers)], "tsv", file := io.BytesIO(), kb)
        rows = list(csv.DictReader(io.StringIO(file.getvalue().decode()), delimiter="\t"))
        assert list(rows[0]) == HEADERS
        assert sum(int(row["mentions"]) for row in rows) == len(names)
        assert all(row["symbol"] and (row["gene_id"] or row["no_id_reason"]) for row in rows)


def test_a_mutant_strain_is_studied_but_a_drivers_line_is_a_tool(kb):
    paper = article(
        "[p62]-/- and [Gal4]-/- animals.",
        suggested(MOUSE_P62, role="component"),
        suggested("NCBI gene:855828", role="component"),
    )
    assert [row.use for row in gene_rows(paper, kb)] == ["studied", "tool"]
