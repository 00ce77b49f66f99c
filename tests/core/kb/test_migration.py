"""An index of format 1, as the first release left it after the user's updates."""

import json
import sqlite3
from contextlib import closing

import pytest

from bioid_core.kb import open_knowledge_base
from bioid_core.kb.index.versions import roll_back
from bioid_core.kb.updating.building import build

NAME = "2026-11-01-0a1b2c3d"
FORMAT_1 = f"""
PRAGMA user_version = 1;
CREATE TABLE about (key TEXT PRIMARY KEY, value TEXT);
CREATE TABLE organisms (tax_id INTEGER, scientific_name, common_name, same_as);
CREATE TABLE entries (id INTEGER PRIMARY KEY, tax_id, gene_id, symbol, name, synonyms, designations,
    gene_type, swissprot, trembl, entry_names, homologene, human_orthologs, papers,
    cross_references);
CREATE TABLE retired (identifier TEXT, successor TEXT);
INSERT INTO about VALUES ('version', '{NAME}');
INSERT INTO organisms VALUES (9606, 'Homo sapiens', 'human', ''),
    (10090, 'Mus musculus', 'mouse', ''), (2697049, 'taxon 2697049', '', ''),
    (3000001, 'Triturus novus', '', '');
INSERT INTO entries VALUES
    (1, 9606, '8878', 'SQSTM1', '', '', '', '', 'Q13501', '', '', '', '', 900, ''),
    (2, 10090, '18412', 'Sqstm1', 'sequestosome 1', 'Mine|p62', '', '', 'Q64337', 'Q3TL72', '', '',
        '8878', 900, 'MGI:107931'),
    (3, 10090, 'LOC100', 'bad', '', '', '', '', '', '', '', '', '', 0, ''),
    (4, 2697049, '43740570', 'E', '', '', '', '', '', '', '', '', '', 0, ''),
    (5, 3000001, NULL, 'Prod1', '', '', '', '', 'Q0ZZZ6', '', '', '', '', 0, '');
INSERT INTO retired VALUES ('NCBI gene:50001', 'NCBI gene:18412'), ('Uniprot:P37198', '');
"""


@pytest.fixture
def old_index(tiny_home):
    (folder := tiny_home / "kb").mkdir(parents=True)
    with closing(sqlite3.connect(path := folder / f"{NAME}.v1.sqlite")) as connection:
        connection.executescript(FORMAT_1)
    (folder / "starter-1.v1.sqlite").touch()
    as_of = {tax_id: {"NCBI Gene": "2026-10-30"} for tax_id in ("10090", "2697049", "3000001")}
    version = {"name": NAME, "built": "2026-11-01", "parent": "starter-1", "as_of": as_of}
    active = {"format": 1, "active": NAME, "versions": [version]}
    (folder / "active.json").write_text(json.dumps(active))
    return path


def test_updated_organisms_are_kept_and_the_others_are_todays(old_index):
    before = old_index.read_bytes()
    kb = open_knowledge_base()
    (mouse,) = kb.entries([10090])
    assert (kb.version, mouse.synonyms, mouse.trembl) == (NAME, ("Mine", "p62"), ("Q3TL72",))
    assert kb.identified("MGI:107931") == kb.identified("NCBI gene:50001") == [mouse]
    assert kb.organisms.label(kb.named("Prod1")[0].entry.tax_id) == "Triturus novus"
    assert [entry.symbol for entry in kb.entries([kb.organisms.find("SARS-CoV-2").tax_id])] == [
        "E",
        "S",
    ]
    assert (kb.named("A170")[0].entry.symbol, kb.rare_bearers("Cre")) == ("SQSTM1", [2886926])
    assert old_index.read_bytes() == before
    assert not old_index.with_name("starter-1.v1.sqlite").exists()


def test_a_retirement_holds_in_an_organism_that_was_not_updated(old_index):
    kb = open_knowledge_base()
    assert kb.is_retired("Uniprot:P37198")
    assert kb.named("NUP62")[0].entry.identifiers == ("NCBI gene:23636",)


def test_an_organism_that_was_called_full_without_genes_no_longer_is(old_index):
    with closing(sqlite3.connect(old_index)) as connection:
        connection.executescript("ALTER TABLE organisms ADD COLUMN full DEFAULT 1")
    kb = open_knowledge_base()
    assert (kb.coverage(10090), kb.coverage(3000001)) == ("full", "thin")


def test_it_can_be_rolled_back_to_and_built_on(old_index, data):
    assert roll_back("starter-1").name == open_knowledge_base().version == "starter-3"
    roll_back(NAME)
    build([data / "mouse.gene_info"])
    kb = open_knowledge_base()
    assert [match.entry.symbol for name in ("Mine", "Pink1") for match in kb.named(name)] == [
        "Sqstm1",
        "Pink1",
    ]
