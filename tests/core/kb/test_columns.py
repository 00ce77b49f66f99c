"""What is worked out for a whole column must be what is worked out for one entry."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from bioid_core.kb.entry import SOURCES, Entry
from bioid_core.kb.index.columns import as_columns, as_entry
from bioid_core.kb.lookup.lexicon import Names, line_hashes, name_hash
from bioid_core.kb.lookup.postings import Postings

name = st.text("aAb1 -_(αΔßéİ中", max_size=4)
names = st.lists(name.filter(bool), max_size=3).map(tuple)
entries = st.builds(
    Entry,
    tax_id=st.just(9606),
    gene_id=st.sampled_from([None, "1"]),
    **dict.fromkeys(("symbol", "name"), name),
    **dict.fromkeys(("synonyms", "designations", "entry_names"), names),
)


@given(st.lists(entries, min_size=1, max_size=4))
def test_a_batchs_names_are_its_entries_names(batch):
    found = set()
    fields = (field.tolist() for field in Names.of(as_columns(batch)))
    for folded, row, source, position, *hashes in zip(*fields, strict=True):
        spelling = batch[row].spellings(SOURCES[source])[position]
        found.add((row, folded, SOURCES[source], spelling, *map(int, hashes)))
    assert found == {
        (row, key.lower(), *named, name_hash(key.lower())[0], name_hash(key)[0])
        for row, entry in enumerate(batch)
        for key, named in entry.names().items()
    }


@given(entries)
def test_an_entry_is_read_by_column_name(entry):
    cells = {name: column[0] for name, column in reversed(as_columns([entry]).items())}
    assert as_entry(cells | {"of_a_later_release": "x"}) == entry


@given(st.lists(st.lists(st.tuples(name, st.integers(0, 9)), min_size=1), min_size=1, max_size=3))
def test_postings_give_each_keys_numbers_in_order(batches):
    def postings(pairs):
        keys = "".join(f"{key}\n" for key, _ in pairs).encode()
        return Postings(line_hashes(keys), np.array([[number] for _, number in pairs]))

    stored = Postings.from_blobs(*Postings.joined([*map(postings, batches)]).as_blobs())
    pairs = {pair for batch in batches for pair in batch}
    for key in {"absent", *dict(pairs)}:
        assert stored.of(key) == sorted((number,) for each, number in pairs if each == key)
