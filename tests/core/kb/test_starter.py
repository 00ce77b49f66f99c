"""The shipped tables, through the look-ups that the models and the desk use."""

import numpy as np
import pytest

from bioid_core.kb.index import starter
from bioid_core.kb.links import model_organism_id
from bioid_core.kb.lookup import lexicon
from bioid_core.kb.lookup.identified import identified_by
from bioid_core.kb.lookup.search import search
from bioid_core.kb.organisms import HUMAN, MOUSE
from bioid_core.kb.updating.strains import reference_strains
from bioid_core.support.errors import InputError


def classes(kb, which, name):
    return kb.lexicons[which].look_up(np.array([lexicon.name_hash(name)[0]], np.uint64))[0]


def test_the_tables_are_whole_and_well_formed(kb):
    counts = kb.entry_counts()
    assert counts.total() == kb.index.query("SELECT count(*) FROM entries")[0][0]
    assert counts.total() == starter.ENTRY_COUNT
    assert (len(list(kb.organisms)), min(counts.values()) > 0) == (51, True)
    faulty = "gene_id GLOB '*[^0-9]*' OR symbol = '' OR gene_id || swissprot || trembl = ''"
    assert kb.index.query(f"SELECT symbol FROM entries WHERE {faulty}") == []


@pytest.mark.parametrize(
    ("name", "tax_id", "accession"),
    [("Cre", 2886926, "P06956"), ("GFP", 6100, "P42212"), ("spike", 2697049, "P0DTC2")],
)
def test_a_rare_organisms_entry_is_reached_only_by_asking(kb, name, tax_id, accession):
    assert tax_id not in {match.entry.tax_id for match in kb.named(name)}
    assert tax_id in kb.rare_bearers(name)
    assert kb.named(name, organisms=[MOUSE, tax_id])[-1].entry.swissprot == (accession,)
    assert search(kb, name, prefer=[tax_id])[0].swissprot == (accession,)


def test_search_reaches_rare_organisms_after_the_main_ones(kb):
    is_main = [kb.organisms.get(entry.tax_id).main for entry in search(kb, "rpoB", limit=40)]
    assert is_main == sorted(is_main, reverse=True)
    assert set(is_main) == {True, False}
    assert search(kb, "firefly lucif")[0].swissprot == ("P08659",)


def test_rare_organisms_names_do_not_reach_the_recognizer(kb):
    assert kb.rare_bearers("DsRed")
    assert (classes(kb, "folded", "dsred"), classes(kb, "folded", "sqstm1") > 0) == (0, True)
    assert classes(kb, "entities", "hela") & lexicon.CELL_LINE
    assert classes(kb, "entities", "sarscov2") == lexicon.ORGANISM
    assert classes(kb, "entities", "ampk") & lexicon.FAMILY


@pytest.mark.parametrize(
    ("name", "tax_id", "group"),
    [
        ("SARS-CoV-2", 2697049, "virus"),
        ("severe acute respiratory syndrome coronavirus 2", 2697049, "virus"),
        ("HIV-1", 11706, "virus"),
        ("hsv1", 10299, "virus"),
        ("E. coli", 511145, "bacterium"),
        ("562", 511145, "bacterium"),
        ("Bacteriophage P1", 2886926, "phage"),
        ("Mus musculus domesticus", MOUSE, "mammal"),
        ("Drosophila", 7227, "invertebrate"),
        ("P. berghei", 5821, "protist"),
    ],
)
def test_an_organism_is_found_by_synonym_short_form_strain_or_species(kb, name, tax_id, group):
    organism = kb.organisms.find(name)
    assert (organism.tax_id, organism.group) == (tax_id, group)


def test_a_word_of_a_viruss_name_is_no_name_and_a_refusal_is_short(kb):
    assert kb.organisms.named("Severe") is kb.organisms.named("Simian") is None
    with pytest.raises(InputError, match=r"such as: .*zebrafish") as refusal:
        kb.organisms.find("zebraf")
    assert len(str(refusal.value)) < 300
    with pytest.raises(InputError, match="bioid kb update 105023"):
        kb.organisms.find("turquoise killifish")


@pytest.mark.parametrize("typed", ["5499", 5499, "taxon 5499", "NCBITaxon:5499", "txid5499"])
def test_a_taxonomy_id_that_the_starter_lacks_is_taken_at_its_word(kb, typed):
    organism = kb.organisms.meant(typed)
    assert (organism.tax_id, organism.label, kb.coverage(5499)) == (5499, "taxon 5499", "absent")
    assert kb.organisms.matching(str(typed))[0] == organism
    with pytest.raises(InputError, match="bioid kb update 5499"):
        kb.organisms.find(typed)


@pytest.mark.parametrize(
    ("typed", "symbol"),
    [
        ("At4g39960", "AT4G39960"),
        ("TAIR:AT4G39960.1", "AT4G39960"),
        ("YBL078C", "ATG8"),
        ("C32D5.9", "lgg-1"),
        ("CELE_C32D5.9", "lgg-1"),
        ("c32d5.9a.1", "lgg-1"),
        ("CG1643-RA", "Atg5"),
        ("P53_HUMAN", "TP53"),
        ("gfp_aeqvi", "GFP"),
    ],
)
def test_search_takes_locus_codes_and_entry_names_whatever_the_organism(kb, typed, symbol):
    assert search(kb, typed, organisms=[MOUSE], prefer=[MOUSE])[0].symbol == symbol


def test_a_name_with_a_full_stop_is_no_locus_code(kb):
    assert {entry.tax_id for entry in search(kb, "Nkx2.5", organisms=[MOUSE])} == {MOUSE}
    assert identified_by(kb, "C32D.59") == []


def test_coverage(kb):
    found = [kb.coverage(tax_id) for tax_id in (HUMAN, 4932, 8355, 2697049, 105023, 999999999)]
    assert found == ["full", "thin", "thin", "thin", "absent", "absent"]
    assert [kb.organisms.find(strain).tax_id for strain in (352472, 198214)] == [44689, 623]


@pytest.mark.parametrize(
    ("name", "tax_id", "curie"),
    [
        ("SQSTM1", HUMAN, "HGNC:11280"),
        ("Sqstm1", MOUSE, "MGI:107931"),
        ("Sqstm1", 10116, "RGD:69287"),
        ("dAtg5", 7227, "FB:FBgn0029943"),
        ("lgg-1", 6239, "WB:WBGene00002980"),
        ("atg5", 7955, "ZFIN:ZDB-GENE-040801-149"),
    ],
)
def test_model_organism_identifiers(kb, name, tax_id, curie):
    entry = kb.named(name, organisms=[tax_id])[0].entry
    assert (model_organism_id(entry), search(kb, curie)) == (curie, [entry])


def test_one_gene_under_two_symbols_is_one_entry(kb):
    (old,), (new,) = (kb.named(name, organisms=[3702]) for name in ("APG8A", "ATG8A"))
    assert old.entry == new.entry
    assert new.entry.identifiers == ("NCBI gene:828287", "Uniprot:Q8LEM4")


def test_orthologs_reach_rat_chicken_frog_and_fish(kb):
    (human,) = kb.identified("NCBI gene:7157")
    assert {10116, 9031, 8355, 7955} <= {entry.tax_id for entry in kb.orthologs(human)}
    assert [entry.symbol for entry in kb.orthologs(human, organisms=[10036])] == ["TP53"]


def test_families_cell_lines_taxa_and_micrornas(kb):
    erk = kb.family_named("Erk")
    assert erk == kb.family("FamPlex:ERK")
    assert {entry.symbol for entry in kb.members(erk, MOUSE)} == {"Mapk1", "Mapk3"}
    assert [len(kb.family_named(name).members) for name in ("H4", "Ub")] == [15, 4]
    assert "5562" in kb.family_named("AMPK").members  # By way of the family AMPK_alpha.
    assert kb.cell_line("hek 293t") == kb.cell_line("293T") == ("CVCL_0063",)
    assert (kb.cell_line("ATG5"), kb.family_named("ATG5"), kb.taxon("ATG5")) == ((), None, None)
    assert (kb.taxon("E. coli"), kb.taxon("N. furzeri")) == (562, 105023)
    assert "MIR181A1" in {m.entry.symbol for m in kb.named("miR-181a", organisms=[HUMAN])}


def test_full_names_are_ranked_before_they_are_cut(kb):
    papers = "SELECT max(papers) FROM entries WHERE tax_id = 7955 AND name LIKE '% protein %'"
    (best,) = kb.described("protein", organisms=[7955], limit=1)
    assert best.papers >= kb.index.query(papers)[0][0]


def test_a_virus_with_a_name_of_its_own_is_no_strain_of_its_species(kb, tmp_path):
    rows = ["#tax_id\tGeneID\tSymbol", "2697049\t43740568\tS", "71421\t950899\trecA"]
    (path := tmp_path / "gene_info").write_text("\n".join(rows))
    species = [kb.organisms.find(name) for name in ("SARS-CoV", 727)]
    assert reference_strains(kb, species, [path]) == {727: 71421}
