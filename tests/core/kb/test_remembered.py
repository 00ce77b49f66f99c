from bioid_core.kb import open_knowledge_base
from bioid_core.kb.entry import Entry
from bioid_core.kb.lookup import lab
from bioid_core.kb.lookup.identified import recorded_entry
from bioid_core.kb.lookup.overlay import with_remembered


def remembered(tax_id, symbol, gene_id=None, accession=None):
    return Entry(
        tax_id=tax_id, symbol=symbol, gene_id=gene_id, trembl=(accession,) if accession else ()
    )


def identifiers(kb, identifier):
    return [each for entry in kb.identified(identifier) for each in entry.identifiers]


def test_it_is_the_same_knowledge_base_with_the_labs_names(tiny):
    lab.add_synonym(tiny, "ours", "8878")
    kb = open_knowledge_base()
    laid = with_remembered(kb, [remembered(9606, "NEW1", "1"), remembered(9606, "X", "8878")])
    assert (laid.version, laid.lab_entries("ours")) == (kb.version, kb.lab_entries("ours"))
    assert laid.lexicons["folded"].hashes.tolist() == kb.lexicons["folded"].hashes.tolist()
    assert (len(laid.named("NEW1")), laid.named("X"), kb.named("NEW1")) == (1, [], [])


def test_an_accession_or_a_gene_id_joins_the_entry_of_that_name(tiny):
    kb = with_remembered(
        tiny,
        [
            remembered(7227, "dl", accession="Q0ZZZ7"),
            remembered(10090, "Osi", accession="Q3TL72"),
            remembered(10678, "Cre", "2777477"),
        ],
    )
    assert identifiers(kb, "Uniprot:Q0ZZZ7") == ["NCBI gene:35047", "Uniprot:Q0ZZZ7"]
    assert kb.named("Sqstm1", organisms=[10090])[0].entry.trembl == ("Q3TL72",)
    assert identifiers(kb, "NCBI gene:2777477") == ["NCBI gene:2777477", "Uniprot:P06956"]
    assert kb.identified("Uniprot:P06956") == kb.identified("NCBI gene:2777477")


def test_another_gene_or_an_ambiguous_synonym_is_an_entry_of_its_own(tiny):
    kb = with_remembered(
        tiny, [remembered(9606, "TNF", "1"), remembered(9606, "p62", None, "Q0ZZZ7")]
    )
    assert identifiers(kb, "NCBI gene:1") == ["NCBI gene:1"]
    assert identifiers(kb, "Uniprot:Q0ZZZ7") == ["Uniprot:Q0ZZZ7"]


def test_an_unknown_organisms_gene_and_protein_are_one_rare_entry(tiny):
    kb = with_remembered(
        tiny, [remembered(105023, "tert", "1"), remembered(105023, "TERT", None, "Q0ZZZ7")]
    )
    assert (kb.named("tert"), kb.rare_bearers("tert")) == ([], [105023])
    (match,) = kb.named("tert", organisms=[105023])
    assert match.entry.identifiers == ("NCBI gene:1", "Uniprot:Q0ZZZ7")
    assert kb.organisms.get(105023).label == "turquoise killifish"


def test_what_was_recorded_beside_an_unknown_identifier_finds_its_gene(tiny):
    becn1 = recorded_entry(tiny, "NCBI gene:56208", "Becn1", 10092)
    assert (becn1.tax_id, becn1.identifiers) == (10090, ("NCBI gene:56208", "Uniprot:O88597"))
    assert recorded_entry(tiny, "NCBI gene:1", "TNF", 9606) == remembered(9606, "TNF", "1")
    assert recorded_entry(tiny, "Uniprot:Q0ZZZ7-2", "new", 5499).key == "Uniprot:Q0ZZZ7"
    assert recorded_entry(tiny, "NCBI gene:1", "", 9606) is None
