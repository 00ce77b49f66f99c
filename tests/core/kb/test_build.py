from pathlib import Path

import numpy as np
import pytest

from bioid_core.kb import open_knowledge_base
from bioid_core.kb.lookup.search import search
from bioid_core.kb.updating import sources
from bioid_core.kb.updating.building import build
from bioid_core.support.errors import InputError

GENES = "#tax_id\tGeneID\tSymbol\n"
PROTEINS = "Entry\tReviewed\tProtein names\tGene Names\tOrganism (ID)\tGeneID\n"


@pytest.fixture
def built(tiny, data, tmp_path):
    """Builds from files in `data`, or from tables given as text, and opens the result."""

    def path_of(at, source) -> Path:
        if "\n" not in source:
            return data / source
        (path := tmp_path / f"table{at}").write_text(source)
        return path

    def run(*files, **options):
        run.report = build([path_of(*each) for each in enumerate(files)], **options)
        return open_knowledge_base()

    return run


def one(kb, query):
    (entry,) = search(kb, query)
    return entry


def test_a_refreshed_gene_keeps_what_the_file_lacks(built):
    entry = one(built("mouse.gene_info"), "MGI:107931")
    assert (entry.symbol, entry.synonyms) == ("Sqstm1", ("A170", "p62", "Osi"))
    assert (entry.swissprot, entry.entry_names) == (("Q64337",), ("SQSTM_MOUSE",))
    assert (entry.homologene, entry.human_orthologs, entry.papers) == ("31202", ("8878",), 900)


def test_other_organisms_are_untouched(built, tiny):
    after = built("mouse.gene_info", "mouse_uniprot.tsv", "gene_history", "sec_ac.txt")
    old, new = ([e for e in kb.entries() if e.tax_id != 10090] for kb in (tiny, after))
    assert new == old
    assert one(after, "Q15086").symbol == "TP53"


def test_a_renamed_gene_is_found_by_both_symbols(built):
    kb = built("mouse.gene_info")
    assert one(kb, "Apg5l").symbol == "Atg5"
    assert kb.named("NA")[0].entry.cross_references == ("MGI:1277186",)


def test_cross_references_outlive_a_file_without_them(built):
    built("mouse.gene_info")
    assert one(built(GENES + "10090\t18412\tSqstm2\n"), "MGI:107931").symbol == "Sqstm2"


def test_a_protein_without_a_gene_joins_the_new_gene(built):
    assert one(built("mouse.gene_info"), "Becn1").identifiers == (
        "NCBI gene:56208",
        "Uniprot:O88597",
    )


@pytest.mark.parametrize(
    ("rows", "gene_id"),
    [(["70001\tAtg6\tBecn1"], "70001"), (["70001\tAtg6\tBecn1", "70002\tVps30\tBecn1"], None)],
)
def test_a_protein_joins_the_only_gene_that_lists_its_symbol(built, rows, gene_id):
    kb = built(GENES[:-1] + "\tSynonyms\n" + "".join(f"10090\t{row}\n" for row in rows))
    assert one(kb, "O88597").gene_id == gene_id


def test_a_new_vertebrate_gene_is_tied_to_the_human_gene_of_its_symbol(built):
    kb = built(GENES + "105023\t70001\ttp53.L\n7227\t70002\tTNF\n")
    fish, fly = one(kb, "70001"), one(kb, "70002")
    assert (fish.human_orthologs, fish.papers, fish.synonyms) == (("7157",), 10_000, ("tp53",))
    assert (fly.human_orthologs, 0 < fly.papers < 10) == ((), True)


def test_placeholders_regions_and_subspecies_are_left_out(built):
    kb = built("mouse.gene_info")
    assert kb.named("NEWENTRY") + kb.named("Rr1") + kb.named("COX1") == []
    assert "left out 1 rows of other taxa (10092)" in built.report.notes[0]


def test_a_gene_missing_from_a_whole_file_is_withdrawn_and_its_protein_stays(built):
    kb = built("mouse.gene_info")
    assert kb.is_retired("NCBI gene:50001")
    assert kb.successors("NCBI gene:50001") == kb.identified("NCBI gene:50001") == []
    assert one(kb, "Merged1").identifiers == ("Uniprot:Q0ZZZ1",)


def test_a_gene_that_comes_back_is_no_longer_retired(built):
    built("mouse.gene_info")
    kb = built(GENES + "10090\t50001\tMerged1\n")
    assert not kb.is_retired("NCBI gene:50001")
    assert one(kb, "Merged1").identifiers == ("NCBI gene:50001", "Uniprot:Q0ZZZ1")


def test_an_extract_withdraws_nothing(built):
    kb = built(GENES + "10090\t70000\tNew1\n")
    assert kb.entry_counts()[10090] == 8
    assert "kept 5 genes that the files lack" in built.report.notes[0]


def test_genes_newer_than_the_file_or_listed_under_a_subspecies_stay(built, data):
    built(GENES + "10090\t3338892\tCOX1\n10090\t200000000\tNew1\n")
    later = (data / "mouse.gene_info").read_text().replace("60006", "5000000")
    kb = built(later)
    assert [one(kb, each).symbol for each in ("3338892", "200000000")] == ["COX1", "New1"]


def test_history_is_followed_to_its_end(built):
    kb = built("mouse.gene_info", "gene_history")
    assert kb.successors("NCBI gene:50001") == ["NCBI gene:22059"]
    assert one(kb, "Merged1") == one(kb, "50001") == one(kb, "Trp53")
    assert kb.is_retired("NCBI gene:50004")
    assert kb.successors("NCBI gene:50004") == []


def test_orthologs_follow_a_merged_human_gene_and_a_loop_ends(built):
    header = "#tax_id\tGeneID\tDiscontinued_GeneID\n"
    kb = built(header + "9606\t99\t8878\n9606\t5\t6\n9606\t6\t5\n")
    assert (one(kb, "8878").gene_id, one(kb, "18412").human_orthologs) == ("99", ("99",))
    assert (kb.is_retired("NCBI gene:5"), kb.successors("NCBI gene:5")) == (True, [])


def test_merged_and_deleted_accessions(built):
    kb = built("mouse.gene_info", "gene_history", "mouse_uniprot.tsv", "sec_ac.txt", "delac_sp.txt")
    assert one(kb, "Trp53").swissprot == ("P02340",)
    assert kb.successors("Uniprot:Q0ZZZ1") == kb.successors("Uniprot:Q0ZZZ8") == ["Uniprot:P02340"]
    assert kb.is_retired("Uniprot:Q0ZZZ2")
    assert kb.named("Gone2") == []
    assert not kb.is_retired("Uniprot:Q0ZZZ5")  # Of a species that is not here.


def test_an_inactive_row_retires_its_accession(built):
    kb = built(PROTEINS + "Q0ZZZ2\t\tdeleted\t\t\t\nQ0ZZZ1\t\tMerged into P02340.\t\t\t\n")
    assert kb.is_retired("Uniprot:Q0ZZZ2")
    assert one(kb, "Q0ZZZ1").symbol == "Trp53"


def test_an_old_export_does_not_revive_a_merged_accession(built):
    kb = built(PROTEINS + "Q15086\treviewed\tp53\tTP53\t9606\t7157;\n")
    assert kb.is_retired("Uniprot:Q15086")


def test_proteins_are_tied_by_gene_id_then_by_symbol_or_stand_alone(built):
    kb = built("mouse_uniprot.tsv", "mouse.gene_info")
    assert one(kb, "STAP").gene_id == "18412"
    assert one(kb, "BRPK").identifiers == ("NCBI gene:60005", "Uniprot:Q99MQ3")
    assert one(kb, "kappa constant").identifiers == ("Uniprot:P01837",)
    histones = kb.identified("Uniprot:P62806")
    assert [each.synonyms for each in histones] == [("Hist1h4a",), ("Hist1h4b",)]


def test_an_explicit_gene_id_corrects_a_known_tie(built):
    kb = built(PROTEINS + "Q99J83\treviewed\tSome protein\tOther\t10090\t50002;\n")
    assert (one(kb, "Q99J83").gene_id, one(kb, "11793").swissprot) == ("50002", ())


def test_fly_symbols_are_tied_with_their_case(built):
    kb = built(PROTEINS + "P15330\treviewed\tDorsal\tdl\t7227\t\nP10041\treviewed\tD\tDl\t7227\t\n")
    assert (one(kb, "P15330").name, one(kb, "P10041").name) == ("dorsal", "Delta")


def test_an_unreviewed_protein_adds_only_its_accession(built):
    entry = one(built(PROTEINS + "Q3TL72\tunreviewed\tGuess\tX1\t10090\t18412;\n"), "Q3TL72")
    assert (entry.accessions, entry.trembl) == (("Q64337",), ("Q3TL72",))
    assert (entry.synonyms, entry.designations) == (("p62", "Osi"), ())


def test_old_headers_without_an_organism_column(built):
    kb = built("yeast_old_headers.tab")
    assert one(kb, "AUT7").name == "Autophagy-related protein 8"
    assert one(kb, "P38862").symbol == "ATG7"


def test_an_export_that_names_no_organism_needs_one(built):
    table = "Entry\tProtein names\tGene names\nP42212\tGreen fluorescent protein\tGFP\n"
    with pytest.raises(InputError, match="does not say which organism P42212"):
        built(table)
    assert one(built(table, organisms=[6100]), "GFP").tax_id == 6100


def test_a_new_organism_takes_its_name_from_uniprot(built):
    header = "Entry\tProtein names\tGene names\tOrganism ID\tOrganism\tCross-reference (GeneID)\n"
    kb = built(header + "P42212\tGreen protein\tGFP\t6100\tAequorea victoria (Jellyfish)\t77;\n")
    assert kb.organisms.find("A. victoria").tax_id == one(kb, "77").tax_id == 6100


def test_a_species_id_means_its_strain(built):
    assert one(built(GENES + "4932\t852695\tATG1\n"), "ATG1").tax_id == 559292


def test_a_file_without_the_chosen_organism_changes_nothing(built):
    with pytest.raises(InputError, match="has no rows for fruit fly"):
        built("mouse.gene_info", organisms=["fly"])
    assert open_knowledge_base().version == "starter-3"


def test_the_same_files_twice_make_one_version(built):
    files = "mouse.gene_info", "mouse_uniprot.tsv", "gene_history", "sec_ac.txt", "delac_sp.txt"
    assert built(*files).version == built(*files).version
    assert not built.report.is_new


def test_a_rare_organism_with_genes_here_gets_its_few_proteins_too(built):
    mouse = "".join(f"Q3TL{n}\tunreviewed\t\t\t10090\t18412;\n" for n in range(10, 30))
    spike = "P0DTC2\treviewed\tSpike glycoprotein\tS\t2697049\t\n"
    kb = built(PROTEINS + mouse + spike, GENES + "2697049\t43740568\tS\n")
    (match,) = kb.named("spike glycoprotein")
    assert match.entry.identifiers == ("NCBI gene:43740568", "Uniprot:P0DTC2")
    assert (kb.organisms.label(2697049), built.report.notes[1:]) == ("SARS-CoV-2", [])


def test_an_organism_outside_the_taxonomy_answers_to_its_short_forms(built):
    header = "Entry\tGene names\tOrganism (ID)\tOrganism\n"
    kb = built(header + "P0ZZZ4\tN\t3000001\tSevere newt virus 1 (strain A) (SNV-1)\n")
    assert kb.organisms.find("snv1").names() == {"Severe newt virus 1", "SNV-1", "3000001"}
    assert [entry.tax_id for entry in kb.identified("Uniprot:P0ZZZ4")] == [3000001]


def test_an_update_leaves_the_recognizers_names_as_they_were(built, tiny):
    kb = built("mouse.gene_info", "mouse_uniprot.tsv", "gene_history")
    assert kb.named("Pink1")
    assert kb.lexicons.keys() == tiny.lexicons.keys()
    for name, lexicon in tiny.lexicons.items():
        assert np.array_equal(kb.lexicons[name].hashes, lexicon.hashes)
        assert np.array_equal(kb.lexicons[name].classes, lexicon.classes)


def test_summaries_outlive_a_build_without_them(built):
    built("#tax_id\tGeneID\tSource\tSummary\n9606\t8878\tRefSeq\tBinds ubiquitin.\n")
    kb = built("mouse.gene_info")
    assert kb.summary(one(kb, "8878")) == "Binds ubiquitin."


@pytest.mark.parametrize("limit", ["MOST_OF_AN_ORGANISM", "MOST_ROWS"])
def test_files_past_a_limit_are_refused(built, monkeypatch, limit):
    monkeypatch.setattr(sources, limit, 2)
    rows = [f"10090\t{70000 + n}\tNew{n}\n" for n in range(3)]
    with pytest.raises(InputError, match="limit of 2 rows"):
        built(GENES + "".join(rows))
    assert built(GENES + "".join(rows[:2])).named("New1")


def test_real_provider_files(built, shared):
    folder = shared / "samples/kb-sources"
    kb = built(folder.joinpath("yeast_uniprot_2018.tab.gz").as_posix())
    assert one(kb, "YBL0732").identifiers == ("NCBI gene:852200", "Uniprot:P38182")
    assert kb.entry_counts()[559292] > 6_700
