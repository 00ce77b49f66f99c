"""All sentences here are model-written. The identifiers are those of the starter."""

import pytest

from bioid_core.linker.names.glossary import glossary_of
from bioid_core.text.article import Article, Passage
from bioid_core.text.captions import Caption

YKI, SQSTM1 = "NCBI gene:37851", "NCBI gene:8878"


def glossary(kb, prose="", *, legend="Wings.", row=()):
    passages = Passage("Methods", prose), Passage("Methods", "\t".join(row), "row", "Table 1")
    captions = (Caption(id="Figure 1", article="A", text=legend),)
    return glossary_of(Article(captions=captions, passages=passages), kb)


def keys(glosses):
    return [entry.key for gloss in glosses for entry in gloss.entries]


@pytest.mark.parametrize(
    "prose",
    [
        "Lines against Wisk1 (CG4005) were kept warm.",
        "The Wisk1 gene (FlyBase: FBgn0034970) is small.",
        "We cloned Wisk1/CG4005 first.",
        "We cloned CG4005/Wisk1 first.",
        "We cloned CG4005 (Wisk1) first.",
        "One hit was CG4005, hereafter called WING SIZE KEEPER 1 (Wisk1).",
        "One hit was CG4005, a gene of no known function, which we named Wisk1.",
        "One hit was CG4005 (hereafter Wisk1).",
        "One hit was CG4005, a small one (hereafter called WING SIZE KEEPER 1, Wisk1; Fig. 3A).",
        "One hit was CG4005 (Fig. 3A), which we call Wisk1.",
        "We cloned Wisk1 (WING SIZE KEEPER 1; CG4005).",
        "We cloned the Wisk1 gene CG4005.",
        "Wisk1 corresponds to CG4005.",
        "It is wing size keeper 1 (Wisk1, CG4005).",
        "It is wing size keeper 1 (Wisk1) (CG4005).",
        "Wisk1 is encoded by CG4005.",
        "Accessions: Other1 (CG1643), Wisk1 (CG4005), Other2 (CG5489).",
        "Accessions: CG1643 (Other1), CG4005 (Wisk1), CG5489 (Other2).",
        "Accessions: Other1, CG1643; Wisk1, CG4005; Other2, CG5489.",
        "Accessions: CG1643, Other1; CG4005, Wisk1; CG5489, Other2.",
        "Accessions: CG1643 for Other1, CG4005 for Wisk1, and CG5489 for Other2.",
        "Other1 and Wisk1 (CG1643 and CG4005, respectively) bind.",
        "Wisk1 (Gene ID: 37851) was cloned.",
        "Wisk1 (UniProt Q45VV3) was purified.",
    ],
)
def test_a_name_beside_an_identifier_is_that_entry(kb, prose):
    found = glossary(kb, prose).of("WISK-1")
    assert keys(found) == [YKI]
    assert (found[0].where, found[0].quote) == ("Methods", prose)


@pytest.mark.parametrize(
    "prose",
    [
        "The fly ortholog of human Wisk1 (CG4005) is small.",
        "Antibodies against Wisk1 (Q13501) came from a supplier.",
        "Wisk1 binds a kinase. CG4005 does not.",
        "Hits were CG1643, Wisk1, CG4005 and others.",
        "We knocked down Atg5, Wisk1, CG4005.",
    ],
)
def test_a_name_merely_near_an_identifier_is_not(kb, prose):
    assert keys(glossary(kb, prose).of("Wisk1")) == []


def test_the_name_may_be_given_in_the_next_sentence(kb):
    assert keys(glossary(kb, "One hit was CG4005. We named this gene Wisk1.").of("Wisk1")) == [YKI]
    assert keys(glossary(kb, "One hit was CG4005. We named a mutant Wisk1.").of("Wisk1")) == []


def test_a_list_of_two_genes_does_not_rename_the_first(kb):
    assert glossary(kb, "Two were found late (ImpL2, CG4005).").of("ImpL2") == []
    assert keys(glossary(kb, "We use ImpL2 (CG4005).").of("ImpL2")) == [YKI]


def test_a_row_of_a_table_gives_the_entry_and_the_species(kb):
    row = ("Gene (D. melanogaster)", "Wisk1", "FlyBase", "FLYB:FBgn0034970")
    entry, species = glossary(kb, row=row).of("Wisk1")
    assert (keys([entry]), entry.where, species.tax_id) == ([YKI], "Table 1", 7227)


def test_a_locus_that_the_knowledge_base_lacks_is_still_quoted(kb):
    (gloss,) = glossary(kb, "Wisk1 (At5g99990) is new.").of("Wisk1")
    assert (gloss.entries, gloss.value) == ((), "At5g99990")


def test_a_gloss_narrows_a_name_to_the_gene_that_has_both(kb):
    (gloss,) = glossary(kb, legend="Blot of p62 (SQSTM1) and LAMP1 (green).").of("p62")
    assert SQSTM1 in keys([gloss])
    assert not any(entry.symbol == "NUP62" for entry in gloss.entries)
    assert glossary(kb, legend="Stained for LAMP1 (red) and TOM20 (PINK1).").of("TOM20") == []


def test_a_legends_key_explains_its_abbreviations_but_a_list_does_not(kb):
    key = glossary(kb, legend="Embryos. Rb, cxcr4b; La, cxcl12a. Loss of Rb stops it.")
    assert "NCBI gene:114447" in keys(key.of("Rb"))
    assert glossary(kb, legend="Pairs: Ulk1, Atg13; Atg5, Atg12.").of("Ulk1") == []


@pytest.mark.parametrize(
    ("prose", "tax_id"),
    [
        ("Human IP3R3 cDNA was cloned into a vector.", 9606),
        ("Plasmids for full-length rat Lamp1, Rab7 and FLAG-IP3R3 were gifts.", 10116),
        ("The IP3R3 gene from Danio rerio was cloned.", 7955),
        ("Purified mouse anti-IP3R3 antibodies were used.", None),
        ("A plasmid with shRNA against human IP3R3 was used.", None),
        ("Human IP3R3 is a channel.", None),
    ],
)
def test_methods_give_the_species_of_a_construct(kb, prose, tax_id):
    assert [gloss.tax_id for gloss in glossary(kb, prose).of("IP3R3")] == [tax_id] * bool(tax_id)


def test_a_name_that_the_paper_gives_is_known_as_new(kb):
    (gloss,) = glossary(kb, "We found an unlisted RNA, and named it LNCW7.").of("LNCW7")
    assert gloss.kind == "coined"
    assert glossary(kb, "We asked whether long-term HIF1 activity matters.").of("HIF1") == []
