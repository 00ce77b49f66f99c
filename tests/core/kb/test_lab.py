from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from bioid_core.kb import active_stamp, open_knowledge_base
from bioid_core.kb.index.columns import in_batches
from bioid_core.kb.index.versions import roll_back
from bioid_core.kb.index.writing import Contents, write_index
from bioid_core.kb.lookup import lab
from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.kb.lookup.search import search
from bioid_core.kb.status import meaning
from bioid_core.kb.updating.building import build
from bioid_core.support.errors import InputError
from bioid_core.support.progress import silent


def found(query, **options):
    return [entry.symbol for entry in search(open_knowledge_base(), query, **options)]


def add_gfp(kb):
    names = {"name": "green fluorescent protein", "organism_name": "Aequorea victoria"}
    return lab.add_entry(kb, "GFP", ["p42212"], organism=6100, **names)


def test_a_synonym_counts_at_once_without_a_new_index(tiny):
    stamp = active_stamp()
    lab.add_synonym(tiny, "Ref-β", "18412")
    kb = open_knowledge_base()
    assert (kb.path, kb.version != tiny.version, active_stamp() != stamp) == (tiny.path, True, True)
    assert found("ref beta") == found("refb") == ["Sqstm1"]
    assert found("ref beta", organisms=[9606]) == []
    assert kb.named("Ref-β")[0].entry == kb.identified("Uniprot:Q64337")[0]
    lab.remove_synonym("REF-beta")
    assert (found("ref beta"), open_knowledge_base().version) == ([], tiny.version)


def test_an_entry_of_a_new_organism(tiny):
    add_gfp(tiny)
    lab.add_synonym(open_knowledge_base(), "EGFP", "P42212")
    assert found("gfp") == found("egfp") == found("P42212") == found("fluorescent pro") == ["GFP"]
    assert open_knowledge_base().organisms.label(6100) == "Aequorea victoria"
    lab.remove_entry("P42212")
    assert found("egfp") == []
    assert meaning(open_knowledge_base(), "Uniprot:P42212").startswith("not in use")


def test_the_lab_can_make_a_rare_organisms_entry_its_own(tiny):
    assert (tiny.named("Cre"), tiny.lab_entries("Cre")) == ([], [])
    lab.add_entry(tiny, "Cre", ["P06956"], organism="phage P1")
    lab.add_synonym(tiny, "p62", "18412")
    kb = open_knowledge_base()
    assert kb.lab_entries("CRE") == kb.identified("Uniprot:P06956") == [kb.named("cre")[0].entry]
    assert (kb.rare_bearers("Cre"), kb.organisms.find("phage P1") in list(kb.organisms)) == (
        [],
        True,
    )
    assert [entry.symbol for entry in kb.lab_entries("p62")] == ["Sqstm1"]


def test_look_ups_equal_those_of_an_index_built_with_the_labs_names(tiny, tmp_path):
    add_gfp(tiny)
    for name, identifier in (("p62", "7157"), ("P-62", "8878"), ("p620", "852200"), ("Z", "7124")):
        lab.add_synonym(tiny, name, identifier)
    kb = open_knowledge_base()
    contents = Contents(
        version="x",
        organisms=kb.organisms.all(),
        entries=in_batches(kb.entries()),
        entry_count=1,
        retired=[],
    )
    write_index(contents, tmp_path / "whole.sqlite", silent)
    whole = KnowledgeBase(tmp_path / "whole.sqlite")
    for name in ("p62", "p620", "gfp", "z", "p6"):
        assert set(kb.named(name)) == set(whole.named(name))
        assert kb.bearers(name) == whole.bearers(name)
        assert set(kb.completing(name, limit=9)) == set(whole.completing(name, limit=9))
        starting = (sorted(each.names_starting(name, lengths=(3, 4))) for each in (kb, whole))
        assert next(starting) == next(starting)
    for name, lexicon in whole.lexicons.items():
        assert np.array_equal(kb.lexicons[name].hashes, lexicon.hashes)
        assert np.array_equal(kb.lexicons[name].classes, lexicon.classes)


def test_the_labs_names_survive_an_update_and_follow_a_merge(tiny, data):
    add_gfp(tiny)
    lab.add_synonym(tiny, "ours", "50001")
    lab.add_entry(tiny, "MyKinase", ["60005"], organism="mouse")
    build([data / "mouse.gene_info", data / "gene_history"])
    assert found("gfp") + found("ours") + found("mykinase") == ["GFP", "Trp53", "Pink1"]
    assert found("60005") == ["Pink1"]
    lab.add_synonym(open_knowledge_base(), "stone", "MGI:107931")
    roll_back()
    assert found("ours") + found("60005") + found("stone") == ["Merged1", "MyKinase", "Sqstm1"]


def test_an_update_does_not_copy_the_labs_names_into_the_index(tiny, data):
    lab.add_synonym(tiny, "ours", "18412")
    build([data / "mouse.gene_info"])
    lab.remove_synonym("ours", "18412")
    assert found("ours") == []


def test_concurrent_additions_are_all_kept_once(tiny):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: lab.add_synonym(tiny, f"name{n % 6}", "8878"), range(8)))
    assert sorted(each.name for each in lab.read_lab().synonyms) == [f"name{n}" for n in range(6)]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda kb: lab.add_synonym(kb, "x", "999"), "no entry with NCBI gene:999"),
        (lambda kb: lab.add_synonym(kb, "x", "SQSTM1"), "not an identifier"),
        (lambda kb: lab.add_synonym(kb, " - ", "8878"), "needs a letter or a digit"),
        (lambda kb: lab.add_synonym(kb, "x" * 201, "8878"), "at most 200 characters"),
        (lambda kb: lab.add_synonym(kb, "x\0", "8878"), "invisible character"),
        (lambda kb: lab.add_entry(kb, "x", ["8878"], organism="human"), "belongs to SQSTM1"),
        (lambda kb: lab.add_entry(kb, "x", ["P42212"], organism="human"), "belongs to GFP"),
        (lambda kb: lab.add_entry(kb, "x", [], organism="human"), "needs a GeneID"),
        (lambda kb: lab.add_entry(kb, "x", ["1", "2"], organism="human"), "one GeneID"),
        (lambda kb: lab.add_entry(kb, "x", ["1"], organism="newt"), 'no organism "newt"'),
        (lambda kb: lab.remove_synonym("p62"), 'no synonym "p62"'),
        (lambda kb: lab.remove_entry("8878"), "no entry of its own"),
    ],
)
def test_a_bad_change_is_explained_and_stores_nothing(tiny, change, message):
    add_gfp(tiny)
    stamp = active_stamp()
    with pytest.raises(InputError, match=message):
        change(tiny)
    assert active_stamp() == stamp
