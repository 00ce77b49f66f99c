"""What the shipped linker makes of organisms, papers and hard names. All text is model-written."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

import bioid_core
from bioid_core import Caption
from bioid_core.formats import read_captions
from bioid_core.kb.lookup import lab
from bioid_core.linker.evidence import Evidence, LocalOrganisms
from bioid_core.text.article import Article, Passage
from bioid_core.text.captions import Annotation, article_of

HUMAN, MOUSE, RAT, FLY, YEAST, CRESS = 9606, 10090, 10116, 7227, 559292, 3702


def caption_of(marked, **fields):
    """The names stand in square brackets."""
    text, spans = "", []
    for at, part in enumerate(re.split(r"[\[\]]", marked)):
        if at % 2:
            spans.append(Annotation(len(text), len(text + part), "protein"))
        text += part
    return Caption(id="1", article="A", text=text, annotations=tuple(spans), **fields)


def linked(pipeline, marked, organism=None, **fields):
    captions = [caption_of(marked, **fields)]
    return next(pipeline.annotate_all(captions, organism=organism, keep_spans=True)).mentions


def firsts(mentions):
    return [(m.candidates[0].entry.symbol.upper(), m.candidates[0].entry.tax_id) for m in mentions]


def paper(abstract, methods=""):
    body = (Passage("Methods", methods),) if methods else ()
    return Article(title="A study of protein turnover", abstract=abstract, passages=body)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Rat hippocampal neurons were stained for [Shank3].", ("SHANK3", RAT)),
        ("Wing discs of third instar larvae stained for [Wg].", ("WG", FLY)),
        ("Hypocotyl length of Col-0 and [hy5] seedlings.", ("HY5", CRESS)),
        ("Zebrafish embryos at 48 hpf probed for [sox10].", ("SOX10", 7955)),
        ("Lifespan of [daf-2] mutant worms.", ("DAF-2", 6239)),
        ("Chicken DT40 cells lacking [RAD51].", ("RAD51", 9031)),
        ("Caulobacter crescentus cells depleted of [CtrA].", ("CTRA", None)),
    ],
)
def test_each_organism_gets_its_own_gene(pipeline, text, expected):
    ((symbol, tax_id),) = firsts(linked(pipeline, text))
    label = pipeline.kb.organisms.label(tax_id)
    assert (symbol, None if "Caulobacter" in label else tax_id) == expected


def test_a_virus_and_its_host_share_a_panel(pipeline):
    mentions = linked(pipeline, "Binding of SARS-CoV-2 [Spike] to [ACE2] on A549 cells.")
    assert [tax_id for _, tax_id in firsts(mentions)] == [2697049, HUMAN]


def test_cre_is_the_phages_recombinase(pipeline):
    (mention,) = linked(pipeline, "Liver sections of Atg7fl/fl mice with or without [Cre].")
    assert mention.identifiers == ("Uniprot:P06956",)


def test_each_panel_has_its_own_organism(pipeline):
    text = (
        "Loss of autophagy. (A) Immunoblot of [p62] in livers of fasted mice. "
        "(B) Immunoblot of [p62] in HeLa cells after knockdown."
    )
    mentions = linked(pipeline, text)
    assert firsts(mentions) == [("SQSTM1", MOUSE), ("SQSTM1", HUMAN)]
    plain = caption_of(text).text
    assert [plain[slice(*each.candidates[0].cue)] for each in mentions] == ["mice", "HeLa"]


def test_a_stated_organism_wins_over_the_cells(pipeline):
    mentions = linked(pipeline, "[STING], [TBK1] and [TRAF6] expressed in HEK293T cells.", "mouse")
    assert [tax_id for _, tax_id in firsts(mentions)] == [MOUSE] * 3
    assert all(each.candidates[0].score > 0.7 for each in mentions)


def test_a_stated_organism_yields_to_own_words_and_to_what_it_lacks(pipeline):
    text = "Human [LRRK2], h[PINK1], [Rab10], [Cre] and [Cas9] in cortical neurons."
    found = [tax_id for _, tax_id in firsts(linked(pipeline, text, "mouse"))]
    assert found[:3] == [HUMAN, HUMAN, MOUSE]
    assert [pipeline.kb.organisms.get(each).group for each in found[3:]] == ["phage", "bacterium"]


def test_an_organism_stated_for_a_panel_comes_before_the_articles(pipeline):
    caption = caption_of("(A) Immunoblot of [p62]. (B) Staining of [p62].")
    panel = LocalOrganisms(0, caption.text.index("(B)"), len(caption.text), (RAT,))
    evidence = Evidence(organisms=(HUMAN,), local_organisms=(panel,))
    (annotated,) = pipeline.annotate_article(
        article_of([caption]), evidence=evidence, keep_spans=True
    )
    assert firsts(annotated.mentions) == [("SQSTM1", HUMAN), ("SQSTM1", RAT)]


def test_the_organisms_that_a_paper_states_count_as_stated(pipeline):
    mentions = linked(pipeline, "Immunoblot of [p62].", paper=Article(organisms=("Rat", "Other")))
    assert firsts(mentions) == [("SQSTM1", RAT)]


@pytest.mark.parametrize(
    ("animals", "methods", "tax_id"),
    [
        ("rats", "Male Sprague-Dawley rats were housed in pairs. Each rat was perfused. ", RAT),
        ("mice", "Male C57BL/6 mice were housed in pairs. Each mouse was perfused. ", MOUSE),
    ],
)
def test_the_prose_gives_the_organism_that_a_caption_leaves_out(pipeline, animals, methods, tax_id):
    about = paper(f"We fasted {animals}, and found that their livers degrade protein.", methods * 8)
    mentions = linked(pipeline, "Immunoblot of [p62] and [Keap1].", paper=about)
    assert firsts(mentions) == [("SQSTM1", tax_id), ("KEAP1", tax_id)]


def test_the_prose_defines_abbreviations_and_names_accessions(pipeline):
    about = paper("We study HeLa cells.", "We cloned lysyl oxidase like 2 (LYOL2) as before.")
    assert firsts(linked(pipeline, "Blot of [LYOL2].", paper=about)) == [("LOXL2", HUMAN)]
    about = paper("We study HeLa cells.", "We cloned p62 (UniProt P37198) into pcDNA3.")
    (mention,) = linked(pipeline, "Staining of [p62] in HeLa cells.", paper=about)
    assert firsts([mention]) == [("NUP62", HUMAN)]
    assert mention.candidates[0].reasons[0] == "the paper gives P37198 for it"


@pytest.mark.parametrize(
    ("text", "symbol"),
    [
        ("[COX2] and IL-6 in LPS-treated THP-1 macrophages.", "PTGS2"),
        ("[COX-1] in human platelets.", "PTGS1"),
        ("[COX2] in mitochondria of HeLa cells.", "COX2"),
        ("Immunoblot of [p27(Kip1)] in HeLa cells.", "CDKN1B"),
        ("[Insulin] secretion by human islets.", "INS"),
        ("Serum [erythropoietin] in patients.", "EPO"),
        ("[Signal transducer and activator of transcription 3] in HeLa cells.", "STAT3"),
        ("[ß-actin] in HeLa cells.", "ACTB"),
    ],
)
def test_a_hard_kind_of_name_is_linked(pipeline, text, symbol):
    assert firsts(linked(pipeline, text)) == [(symbol, HUMAN)]


def test_a_mapped_trait_gives_way_to_the_protein_of_the_same_name(pipeline):
    assert firsts(linked(pipeline, "Staining of [Iba1] in mouse brain.")) == [("AIF1", MOUSE)]


def test_a_family_comes_with_its_members_in_the_organism(pipeline):
    erk, ampk, erk2 = linked(pipeline, "Phosphorylated [ERK], [AMPK] and [ERK2] in mouse liver.")
    assert erk.family.identifier == "FamPlex:ERK"
    assert {each.symbol for each in erk.family.members} == {"Mapk1", "Mapk3"}
    assert {"Prkaa1", "Prkab1", "Prkag1"} <= {each.symbol for each in ampk.family.members}
    assert erk2.family is None


def test_no_id_says_why(pipeline):
    mentions = linked(pipeline, "HeLa cells expressing [GFP]-[Qzxqzxq] and [ATG5].")
    reasons = [each.no_id_reason for each in mentions]
    assert reasons == ["tag or reporter", "not in the knowledge base", ""]


def test_a_known_gene_is_never_said_to_be_missing(pipeline):
    (mention,) = linked(pipeline, "Lysates of MEFs. [Gapdh] is the loading control.")
    assert firsts([mention]) == [("GAPDH", MOUSE)]
    assert mention.no_id_reason == ""


@pytest.mark.parametrize("organism", ["5499", "NCBITaxon:5499"])
def test_an_organism_without_genes_can_be_stated_and_borrows_none(pipeline, organism):
    text = "Blots of [Atg5] and mouse [Atg7] after [Cre] was induced."
    as_option = linked(pipeline, text, organism)
    (in_file,) = pipeline.annotate_all(
        [replace(caption_of(text), organism=organism)], keep_spans=True
    )
    for own, mouse, cre in (as_option, in_file.mentions):
        assert (own.identifiers, own.no_id_reason) == ((), "not in the knowledge base")
        assert firsts([mouse]) == [("ATG7", MOUSE)]
        assert mouse.identifiers and cre.identifiers
    (family,) = linked(pipeline, "Blots of [LC3].", organism)
    assert (family.identifiers, family.family) == ((), None)


def test_the_labs_own_entry_is_proposed(kb, home):
    lab.add_entry(kb, "GFP", ["P42212"], organism=6100)
    gfp, _ = linked(bioid_core.load(), "HeLa cells expressing [GFP]-[Parkin].")
    assert gfp.identifiers == ("Uniprot:P42212",)


@pytest.mark.parametrize(
    "text",
    [
        "Immunoblot of [p62] in MEFs.",
        "Staining of [Rab5] in Drosophila.",
        "Levels of [Atg8] in yeast.",
        "Immunoblot of [Keap1] in HeLa.",
    ],
)
def test_a_word_quoted_as_a_reason_raised_its_candidate(pipeline, text):
    (mention,) = linked(pipeline, text)
    best, caption = mention.candidates[0], caption_of(text)
    start, end = best.cue
    assert f'organism from "{caption.text[start:end]}"' in best.reasons
    without = replace(caption, text=f"{caption.text[:start]}samples{caption.text[end:]}")
    (after,) = next(pipeline.annotate_all([without], keep_spans=True)).mentions
    assert best.score > sum(each.score for each in after.candidates if each.entry == best.entry)
    assert all(each.cue is None for each in mention.candidates[1:])


def test_an_oligonucleotide_is_no_cell_line(pipeline):
    text = "Binding to (dT)40 in DT40 cells."
    assert [text[slice(*each)] for each in pipeline.organism_cues(text)] == ["DT40"]


def test_an_organism_without_genes_is_still_named(pipeline):
    caption = caption_of("Toxoplasma gondii stained for [Qzx1]. Growth of T. gondii.")
    annotated = next(pipeline.annotate_all([caption], keep_spans=True))
    assert "Toxoplasma" in pipeline.kb.organisms.label(annotated.named_organisms[0])


def test_a_raised_allele_is_no_part_of_the_gene(pipeline):
    path = Path(__file__).parents[2] / "formats/failing/allele-zebrafish.xml"
    (annotated,) = pipeline.annotate_all(read_captions([path]))
    assert [each.text for each in annotated.mentions] == ["apln"]
    assert firsts(annotated.mentions) == [("APLN", 7955)]
