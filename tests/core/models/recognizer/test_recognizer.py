"""A small recognizer, trained on model-written captions with roles, cells and organisms."""

import random
from dataclasses import replace

import numpy as np
import pytest

from bioid_core import InputError
from bioid_core.models.loading import read_recognizer
from bioid_core.networks.fitting import TrainingMonitor
from bioid_core.networks.weights import read_weights, write_weights
from bioid_core.recognizer.decoding import BEGIN, END, OUTSIDE
from bioid_core.recognizer.entities import entity_label, remember_entities
from bioid_core.recognizer.knowledge import Phrases
from bioid_core.recognizer.spans import FoundSpan
from bioid_core.recognizer.tokenizing import Tokens
from bioid_core.recognizer.training.fitting import fit_recognizer, train_recognizer, with_words_of
from bioid_core.recognizer.training.loss import labels_of
from bioid_core.recognizer.training.name_swaps import NameSwapper
from bioid_core.recognizer.training.remembered_names import remembered_names
from bioid_core.text.article import Article
from bioid_core.text.captions import Caption, Entity, by_article
from bioid_core.text.markup import Markup

ENTITIES = {"HeLa": "CVCL_0030", "mouse": "NCBI taxon:10090", "fibroblasts": "cell:fibroblasts"}


def place(text, name):
    return text.index(name), text.index(name) + len(name)


def enriched(caption):
    found = (Entity(*place(caption.text, n), to) for n, to in ENTITIES.items() if n in caption.text)
    annotations = (
        replace(each, details={"role": "assayed" if each.identifiers else "reporter"})
        for each in caption.annotations
    )
    return replace(caption, annotations=tuple(annotations), other_entities=tuple(found))


@pytest.fixture(scope="module")
def rich(corpus):
    return list(map(enriched, corpus))


@pytest.fixture(scope="module")
def recognizer(rich, kb, small):
    return train_recognizer(rich, kb, small.recognizer, TrainingMonitor())


@pytest.fixture
def file(recognizer, tmp_path):
    recognizer.save(tmp_path)
    return tmp_path / "recognizer.safetensors"


def test_a_stored_recognizer_gives_spans_roles_and_entities(rich, kb, file):
    stored = read_recognizer(file.parent, kb)
    for article in by_article(rich)[:2]:
        for gold, found in zip(article, stored.find(article), strict=True):
            assert [(s.start, s.end, s.role) for s in found.spans] == [
                (a.start, a.end, a.details["role"]) for a in gold.annotations
            ]
            assert found.entities == gold.other_entities


def test_a_span_from_outside_gets_a_role(recognizer, rich):
    found, text = recognizer.find(rich[:4])[2], rich[2].text
    spans = [FoundSpan(*place(text, name), "gene") for name in ("FP", "p6", " ")]
    assert [span.role for span in found.with_roles(spans)] == ["reporter", "assayed", None]


@pytest.mark.parametrize(
    ("part", "value"),
    [
        ("architecture", "novel"),
        ("tokenizer", "novel"),
        ("features", ["words", "novel"]),
        ("outputs", ["novel"]),
    ],
)
def test_an_unknown_part_asks_for_an_upgrade(kb, file, part, value):
    tensors, about = read_weights(file)
    write_weights(file, tensors, about | {"blueprint": about["blueprint"] | {part: value}})
    with pytest.raises(InputError, match=r'needs the \w+ "novel".*Upgrade'):
        read_recognizer(file.parent, kb)


def test_the_list_of_parts_decides_what_is_built(recognizer, kb, file):
    tensors, about = read_weights(file)
    settings = about["settings"] | {"markup": False, "characters": "none", "tokenizer": "flat"}
    write_weights(file, tensors, about | {"settings": settings})
    assert read_recognizer(file.parent, kb).featurizer.blueprint == recognizer.featurizer.blueprint


def test_a_model_claims_only_what_it_was_taught(corpus, kb, small):
    prose = Caption(id="", article="", text="Words here.", paper=Article(organisms=("rat",)))
    texts = [replace(prose, article=name) for name in "AB"]
    settings = small.changed(["recognizer.epochs=1"]).recognizer
    plain = train_recognizer([*corpus[:4], *texts], kb, settings, TrainingMonitor())
    [found] = plain.find(corpus[:1])
    assert (found.entities, found.role_of(14, 17)) == ((), None)
    assert "words" not in plain.featurizer.words.article_counts


def test_training_in_half_precision_keeps_what_was_learned(recognizer, rich, monkeypatch):
    monkeypatch.setattr("torch.cpu._is_avx512_bf16_supported", lambda: True, raising=False)
    monkeypatch.setattr("torch.backends.mkldnn.enabled", False)
    learner = with_words_of(recognizer, [])
    changes = {"epochs": 1, "learning_rate": 0.001}
    learner = learner.with_settings(learner.settings.model_copy(update=changes))
    fit_recognizer(learner, rich[:4], TrainingMonitor())
    assert not learner.network.dense.weight.equal(recognizer.network.dense.weight)
    assert [span[:2] for span in learner.find(rich[:4])[0].spans] == [(14, 17), (22, 26)]


def test_further_training_without_roles_or_entities_keeps_them(recognizer, rich, corpus, marked):
    lab = [marked("Levels of [Zorp=1] in HeLa cells.", article=name) for name in "AB"]
    grown = with_words_of(recognizer, lab)
    assert "zorp" in grown.featurizer.words.article_counts
    assert grown.find(lab) == recognizer.find(lab)
    changes = {"epochs": 3, "learning_rate": 0.002}
    learner = grown.with_settings(grown.settings.model_copy(update=changes))
    fit_recognizer(learner, [*lab, *corpus[:8]], TrainingMonitor())
    found = grown.find(rich[:4])[2]
    assert [span.role for span in found.spans] == ["assayed", "reporter"]
    assert found.entities == rich[2].other_entities


def test_only_an_article_with_entities_says_what_is_none(marked):
    plain = marked("[p62=1] HeLa LC")
    labels = labels_of(Tokens([[enriched(plain)], [plain]], "marked"), np.array([True, False]))
    assert labels.genes.reshape(2, -1)[:, :3].tolist() == [[BEGIN, END, OUTSIDE]] * 2
    assert labels.entities.reshape(2, -1)[:, -1].tolist() == [OUTSIDE, -1]


def test_a_stored_bias_towards_recall_still_counts(rich, kb, file):
    tensors, about = read_weights(file)
    retired = {"recall_bias": 100.0, "incomplete_captions": False}
    write_weights(file, tensors, about | {"settings": about["settings"] | retired})
    [found] = read_recognizer(file.parent, kb).find(rich[3:4])
    assert not rich[3].annotations
    assert found.spans[0].start == 0


def test_an_article_is_never_shown_its_own_names(marked):
    articles = [[marked("[Zorp1=1] and [Blix=2]")], [marked("[Blix=2] alone")]]
    phrases = Phrases(Tokens(articles[:1], "marked"))
    everything, held_out = remembered_names(articles, "marked")
    known = [phrases.firsts[phrases.classes_in(each) > 0].tolist() for each in held_out[:2]]
    assert (known, len(everything.hashes)) == ([[3], [3, 0]], 2)


def test_spans_and_markup_move_with_swapped_names(kb, marked):
    caption = enriched(marked("[Atg5=1]fl/fl HeLa with [GFP] and [IP3R=2]."))
    markup = Markup(0, 4, "italic"), Markup(4, 9, "sup"), Markup(30, 31, "sub")
    swapper = NameSwapper(kb, [caption])
    for seed in range(10):
        [new] = swapper.swap([replace(caption, markup=markup)], 1, random.Random(seed))
        first, tag, last = (new.text[a.start : a.end] for a in new.annotations)
        cell = new.text[new.other_entities[0].start : new.other_entities[0].end]
        assert new.text == f"{first}fl/fl {cell} with GFP and {last}." != caption.text
        assert [new.text[slice(*each[:2])] for each in new.markup] == [first, "fl/fl"]
        assert tag == "GFP"


@pytest.mark.parametrize(
    ("kind", "name", "label"),
    [
        ("cell", "hela", "CVCL_0030"),
        ("cell", "HeLas", "CVCL_0030"),
        ("cell", "Ba/F3 cells", "CVCL_0161"),
        ("cell", "qzx cells", "cell:qzx cells"),
        ("organism", "Toxoplasma gondii", "NCBI taxon:5811"),
        ("organism", "HeLa", "organism:HeLa"),
    ],
)
def test_an_entity_is_linked_by_memory_and_then_by_the_knowledge_base(rich, kb, kind, name, label):
    assert entity_label(kind, name, remember_entities(rich), kb) == label


def test_articles_that_are_read_together_do_not_affect_each_other(pipeline, corpus):
    texts = ["", "p53", "Flies that lack the period gene.", "The Parkin period. " * 30]
    articles = [*by_article(corpus)[:3], *([Caption(id="", article=t, text=t)] for t in texts)]
    together = pipeline.recognizer.find_in(articles)
    alone = [each for article in articles for each in pipeline.recognizer.find(article)]
    assert any(each.spans for each in alone)
    for one, other in zip(together, alone, strict=True):
        assert one.entities == other.entities
        for span, same in zip(one.spans, other.spans, strict=True):
            assert span == same._replace(confidence=pytest.approx(same.confidence, abs=1e-5))
