"""A stored linker is built from the parts that it names."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bioid_core import Caption, InputError
from bioid_core.linker.evidence import Evidence
from bioid_core.linker.linker import FILE_NAME, Linker
from bioid_core.linker.panel_texts import MentionPosition, cut
from bioid_core.linker.settings import LinkerSettings
from bioid_core.linker.training.fitting import train_linker
from bioid_core.networks.fitting import TrainingMonitor
from bioid_core.networks.weights import read_weights, write_weights
from bioid_core.text.captions import Annotation, article_of


def stored(corpus, kb, folder, **changes):
    settings = LinkerSettings(word_width=16, hidden_width=16, epochs=1, **changes)
    linker = train_linker(corpus[:8], kb, settings, TrainingMonitor())
    linker.save(folder)
    return linker


def test_a_linker_with_fewer_features_is_built_again_with_just_those(corpus, kb, tmp_path):
    saved = stored(corpus, kb, tmp_path, features="matches,name,surroundings,kin")
    loaded = Linker.load(tmp_path, kb)
    assert loaded.settings == saved.settings
    assert loaded.network.shortlist.candidate.in_features == 38 + 16
    (link,) = loaded.link(article_of(corpus[:1]), [MentionPosition(0, 14, 17)], Evidence()).links
    assert len(link.candidates) == 5


@pytest.mark.parametrize(
    "change", [{"features": ["matches", "tea leaves"]}, {"reads": "minds"}, {"depth": 3}]
)
def test_a_part_of_a_later_release_asks_for_an_upgrade(corpus, kb, tmp_path, change):
    stored(corpus, kb, tmp_path)
    tensors, about = read_weights(tmp_path / FILE_NAME)
    about["settings"] |= json.loads(json.dumps(change))
    write_weights(tmp_path / FILE_NAME, tensors, about)
    with pytest.raises(InputError, match=r"(?i)upgrade BioID Curator"):
        Linker.load(tmp_path, kb)


def test_an_identifier_that_the_tables_lack_is_remembered(corpus, kb, tmp_path):
    details = {"symbol": "Qzx1", "tax_id": "7227"}
    known = Annotation(8, 12, "protein", ("Uniprot:A0A9Z9ZZZ9",), details)
    caption = Caption(id="1", article="Z", text="Blot of Qzx1 in flies.", annotations=(known,))
    stored([caption, *corpus], kb, tmp_path)
    (link,) = Linker.load(tmp_path, kb).link(
        article_of([caption]), [MentionPosition(0, 8, 12)], Evidence()
    )[0]
    found = {(c.entry.symbol, c.entry.tax_id, c.entry.accessions) for c in link.candidates}
    assert ("Qzx1", 7227, ("A0A9Z9ZZZ9",)) in found
    assert not kb.identified("Uniprot:A0A9Z9ZZZ9")


@given(
    st.lists(st.sampled_from(["(A) ", "(B) ", "(C) ", "Blot of p62. ", "😀 "]), min_size=1),
    st.data(),
)
def test_cutting_into_panels_keeps_all_text_and_every_mention(pieces, data):
    text = "".join(pieces)
    start = data.draw(st.integers(0, len(text) - 1))
    end = data.draw(st.integers(start + 1, len(text)))
    captions = [Caption(id=name, article="A", text=text) for name in "12"]
    panels, ((at, first, last),) = cut(captions, [MentionPosition(1, start, end)], by_panel=True)
    assert "".join(each.text for each in panels) == 2 * text
    assert panels[at].text[first:last] == text[start:end]
    assert (panels[at].caption, panels[at].offset + first) == (1, start)
