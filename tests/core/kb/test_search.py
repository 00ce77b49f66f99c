from concurrent.futures import ThreadPoolExecutor

import pytest

from bioid_core.kb.links import cross_reference_url, parse_cross_reference
from bioid_core.kb.lookup.search import search
from bioid_core.support.errors import InputError


def symbols(entries):
    return [entry.symbol for entry in entries]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("tnf‑α", ["TNF"]),
        ("p62", ["SQSTM1", "Sqstm1", "NUP62"]),
        ("8878", ["SQSTM1"]),
        ("GeneID: 18412", ["Sqstm1"]),
        ("p04637-2", ["TP53"]),
        ("https://www.uniprot.org/uniprotkb/Q13501/entry", ["SQSTM1"]),
        ("P2RY12", ["P2RY12"]),
        ("nup6", ["NUP62"]),
        ("necrosis fac", ["TNF"]),
        ("Q15086", ["TP53"]),
        ("999", []),
        ("", []),
        ("%", []),
        ('" OR names: NEAR(* ', []),
        ("'; DROP TABLE names; --", []),
    ],
)
def test_one_box_takes_names_identifiers_and_words(tiny, query, expected):
    assert symbols(search(tiny, query)) == expected


def test_organisms_filter_names_but_not_identifiers(tiny):
    assert symbols(search(tiny, "p62", organisms=[10090])) == ["Sqstm1"]
    assert symbols(search(tiny, "8878", organisms=[10090])) == ["SQSTM1"]


def test_the_preferred_organism_comes_first(tiny):
    assert symbols(search(tiny, "p62", prefer=[10090], limit=2)) == ["Sqstm1", "SQSTM1"]


def test_a_malformed_identifier_is_explained(tiny):
    with pytest.raises(InputError, match="not a UniProt accession"):
        search(tiny, "uniprot:Q1")


def test_a_split_accession_gives_every_successor(tiny):
    assert tiny.is_retired("Uniprot:Q0ZZZ9-2")
    assert tiny.successors("Uniprot:Q0ZZZ9") == ["Uniprot:P37198", "Uniprot:Q13501"]
    assert symbols(tiny.identified("Uniprot:Q0ZZZ9")) == ["NUP62", "SQSTM1"]


@pytest.mark.parametrize("identifier", ["Uniprot:P04637", "NCBI gene:8878", "NCBI gene:999"])
def test_current_and_unknown_identifiers_are_not_retired(tiny, identifier):
    assert not tiny.is_retired(identifier)
    assert tiny.successors(identifier) == []


def test_an_ortholog_takes_its_human_genes_papers(tiny):
    (mouse,) = tiny.identified("NCBI gene:18412")
    assert mouse.papers == 900
    assert symbols(tiny.orthologs(mouse)) == ["SQSTM1"]


@pytest.mark.parametrize("name", ["yeast", "S. cerevisiae", "4932", 559292])
def test_an_organism_has_many_names(tiny, name):
    assert tiny.organisms.find(name).tax_id == 559292


def test_threads_share_a_knowledge_base(tiny):
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda query: symbols(search(tiny, query)), ["p53", "tnf"] * 50))
    assert found == [["TP53", "Trp53"], ["TNF"]] * 50


@pytest.mark.parametrize(
    ("typed", "reference", "url_end"),
    [
        ("HGNC:HGNC:11280", "HGNC:11280", "/hgnc_id/HGNC:11280"),
        ("mgi: 107931", "MGI:107931", "jax.org/marker/MGI:107931"),
        ("RGD:69287", "RGD:69287", "main.html?id=69287"),
        ("FLYBASE:FBgn0003231", "FlyBase:FBgn0003231", "flybase.org/reports/FBgn0003231"),
        ("wbgene00002980", "WormBase:WBGene00002980", "/gene/WBGene00002980"),
        ("ZDB-GENE-990415-270", "ZFIN:ZDB-GENE-990415-270", "zfin.org/ZDB-GENE-990415-270"),
        ("SGD:S000000174", "SGD:S000000174", "yeastgenome.org/locus/S000000174"),
    ],
)
def test_cross_references_are_read_and_linked(typed, reference, url_end):
    assert parse_cross_reference(typed) == reference
    assert cross_reference_url(reference).endswith(url_end)


@pytest.mark.parametrize("text", ["Ensembl:ENSG00000161011", "MGI:1/../x", "HGNC:", "11280"])
def test_other_text_has_no_link(text):
    assert cross_reference_url(text) is None


def test_the_shipped_knowledge_base_is_searched(kb):
    assert symbols(search(kb, "p62", organisms=[10090], limit=1)) == ["Sqstm1"]
    assert symbols(search(kb, "Q15086")) == ["TP53"]
    assert "XK" in symbols(match.entry for match in kb.named("NA"))


def test_without_a_preference_human_and_mouse_lead_their_orthologs(kb):
    assert [entry.tax_id for entry in search(kb, "SQSTM1")[:2]] == [9606, 10090]
