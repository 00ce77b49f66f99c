"""What the nomenclature, the paper and curators say outweighs the network. Model-written text."""

import pytest

from bioid_core.linker.evidence import Precedent

HUMAN, MOUSE, RAT, E_COLI = 9606, 10090, 10116, 511145


def answers(mentions):
    return [[(entry.symbol, entry.tax_id) for entry in each.entries] for each in mentions]


@pytest.fixture
def entry(pipeline):
    return lambda gene_id: pipeline.kb.identified(f"NCBI gene:{gene_id}")[0]


def test_a_member_of_a_list_is_looked_up_by_its_whole_name(link):
    mentions = link("Blot of [Smad2]/[3] in HeLa cells.")
    assert answers(mentions) == [[("SMAD2", HUMAN)], [("SMAD3", HUMAN)]]


def test_a_systematic_name_means_its_entry_or_none(link):
    known, unknown = link("Levels of [YBL078C] and [AT5G99999] in HeLa cells.")
    assert answers([known]) == [[("ATG8", 559292)]]
    assert (unknown.candidates, unknown.no_id_reason) == ((), "not in the knowledge base")


def test_a_species_prefix_never_gives_another_species_gene(link):
    (mention,) = link("Brood size of C. elegans after RNAi of [Cbr-unc-116].")
    assert {entry.tax_id for entry in mention.entries} <= {6238}


def test_an_identifier_in_the_paper_brings_its_entry(link):
    (mention,) = link("Blot of [Qzx1] in HeLa cells.", "We cloned Qzx1 (UniProt Q9H1Y0).")
    assert answers([mention]) == [[("ATG5", HUMAN)]]
    assert mention.candidates[0].reasons == ("the paper gives Q9H1Y0 for it",)


def test_a_curator_overrules_the_paper_and_the_paper_other_articles(link, entry):
    legend, methods = "Blot of [p62] in HeLa cells.", "We cloned p62 (UniProt P37198)."
    elsewhere = {"p62": Precedent(entries=((entry(8878), 5.0),))}
    assert answers(link(legend, methods, precedents=elsewhere)) == [[("NUP62", HUMAN)]]
    assert answers(link(legend, methods, choices=(("p62", entry(8878)),))) == [[("SQSTM1", HUMAN)]]


def test_a_precedent_gives_the_gene_and_the_article_its_organism(link, entry):
    elsewhere = {"Qzx1": Precedent(entries=((entry(9474), 2.0),))}
    (mention,) = link("Blot of [Qzx1] in livers of mice.", precedents=elsewhere)
    assert answers([mention]) == [[("Atg5", MOUSE)]]
    assert "chosen in 2 other articles" in mention.candidates[0].reasons


def test_a_construct_is_its_sources_and_an_sirna_the_hosts(link):
    legend = "Mouse N2a cells expressing [Lamp1]-GFP, or treated with [Lamp1] siRNA."
    mentions = link(legend, "Human Lamp1 cDNA was cloned into pcDNA3.")
    assert answers(mentions) == [[("LAMP1", HUMAN)], [("Lamp1", MOUSE)]]


def test_a_name_that_the_paper_coins_has_no_id(link):
    legend = "Arabidopsis seedlings that overexpress [KEAP1]."
    (mention,) = link(legend, "We found a new transcript in Arabidopsis, and named it KEAP1.")
    assert (mention.entries, mention.no_id_reason) == ((), "new gene")


def test_a_stated_organism_changes_the_gene_where_it_has_one_of_that_name(link):
    assert answers(link("Activity of [RelA].", organisms=(E_COLI,))) == [[("relA", E_COLI)]]


def test_a_stated_organism_leaves_the_odds_among_the_others(link):
    def odds(mention):
        scores = {each.entry.tax_id: each.score for each in reversed(mention.candidates)}
        return scores[HUMAN] / scores[RAT]

    (free,), (told,) = link("Blot of [Keap1]."), link("Blot of [Keap1].", organisms=(MOUSE,))
    assert answers([told]) == [[("Keap1", MOUSE)]]
    assert odds(told) == pytest.approx(odds(free), rel=0.01)


def test_choices_lean_the_other_names_to_their_organism(link, entry):
    def mouse_score(**evidence):
        (mention,) = link("Blot of [Keap1].", **evidence)
        return sum(each.score for each in mention.candidates if each.entry.tax_id == MOUSE)

    assert mouse_score(choices=(("Atg5", entry(11793)), ("p53", entry(22059)))) > mouse_score()


@pytest.mark.parametrize(("name", "symbol"), [("GAPDH", "GAPDH"), ("β-actin", "ACTB")])
def test_a_loading_control_has_its_id(link, name, symbol):
    mentions = link(f"Blot of HeLa cells. [{name}] served as a loading control.")
    assert answers(mentions) == [[(symbol, HUMAN)]]


@pytest.mark.parametrize("name", ["H3", "histone H3", "H4", "H2B", "H2A"])
@pytest.mark.parametrize("cells", ["HeLa cells", "MEFs", "Drosophila embryos", "zebrafish embryos"])
def test_a_histone_is_a_family(link, name, cells):
    (mention,) = link(f"Chromatin of {cells} was probed for [{name}].")
    assert mention.family.identifier == f"FamPlex:Histone_{name.split()[-1]}"


def test_a_family_stays_one_where_other_articles_chose_its_members(link, entry):
    members = {"ERK": Precedent(entries=((entry(5594), 1.0), (entry(5595), 1.0)))}
    one = {"ERK": Precedent(entries=((entry(5594), 2.0),))}
    assert link("[ERK] in HeLa cells.", precedents=members)[0].family.name == "ERK"
    assert answers(link("[ERK] in HeLa cells.", precedents=one)) == [[("MAPK1", HUMAN)]]


def test_curated_articles_are_counted_for_each_entry(link, pipeline):
    (mention,) = link("Blot of [p62].")
    for each in mention.candidates[:2]:
        articles = round(pipeline.linker.curated_names["p62"][each.entry.key])
        assert f"this name meant this entry in {articles} curated articles" in each.reasons


def test_a_decision_does_not_run_the_network_again(link, entry, pipeline, monkeypatch):
    legend = "Blot of [Keap1] and [Atg5] in fed cells."
    link(legend)
    monkeypatch.setattr(pipeline.linker.network, "rank", None)
    assert answers(link(legend, choices=(("Atg5", entry(11793)),)))[1][0][0].upper() == "ATG5"


def test_a_gloss_from_another_organism_yields_to_the_papers_own_gene(link):
    methods = "APP is cleaved by β-secretase (BACE1) in the neurons of mice."
    assert answers(link("Brains of mice stained for [BACE1].", methods)) == [[("Bace1", MOUSE)]]


def test_a_coined_name_is_no_gene_that_is_spelled_another_way(link):
    methods = "In budding yeast extracts we used a new DNA substrate, and named it TP-S1."
    (mention,) = link("Cleavage of [TP-S1] in budding yeast.", methods)
    assert (mention.entries, mention.no_id_reason) == ((), "new gene")


@pytest.mark.parametrize("chosen", [[], [23636]])
def test_each_of_two_identifiers_for_a_name_wins_in_its_organism(link, entry, chosen):
    methods = "We cloned mouse p62 (UniProt Q64337) and human p62 (UniProt P37198)."
    legend = "(A) Levels of [p62] in mice. (B) Levels of [p62] in HeLa cells."
    mentions = link(legend, methods, choices=tuple(("p62", entry(each)) for each in chosen))
    assert answers(mentions) == [[("Sqstm1", MOUSE)], [("NUP62", HUMAN)]]
