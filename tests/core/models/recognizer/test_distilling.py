"""The recipe of the shipped recognizer."""

from dataclasses import replace

import torch

from bioid_core.recognizer.network import Network
from tests.examples import example_captions
from tools.narrow_recognizer import narrow
from tools.recognizer_examples import generated_captions


def test_a_narrowed_network_finds_the_same_genes_without_training(pipeline):
    wide, captions = pipeline.recognizer, example_captions()
    settings = wide.settings.model_copy(update={"hidden_width": 40, "rank": 40})
    featurizer = replace(wide.featurizer, settings=settings)
    torch.manual_seed(0)
    thin = replace(wide, featurizer=featurizer, network=Network(featurizer))
    narrow(wide.network, thin.network, [featurizer([captions]).tensors])
    before, after = (
        {(at, *span[:2]) for at, found in enumerate(each.find(captions)) for span in found.spans}
        for each in (wide, thin)
    )
    assert len(before ^ after) < len(before) / 10


def test_generated_captions_have_whole_names_and_nothing_of_their_templates(
    kb, corpus, monkeypatch
):
    named = [match.entry for name in ("Atg5", "Cdc42", "recA") for match in kb.named(name)]
    monkeypatch.setattr(kb, "entries", lambda organisms: named)
    captions = list(generated_captions(kb, corpus, {"reca"}, 2_000, seed=1))
    assert not {*"".join(caption.text for caption in captions)} & {*"<{}|#^⟦"}
    names = {c.text[a.start : a.end].lower() for c in captions for a in c.annotations}
    assert {"atg5", "cdc42", "gal4", "h3"} <= names
    assert "reca" not in names
    assert all(name == name.strip() for name in names)
