"""Fits the recognizer to annotated captions."""

import random
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import torch

from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.kb.lookup.lexicon import OTHER_SYMBOL, OTHER_SYNONYM, Lexicon
from bioid_core.networks.fitting import Plan, TrainingMonitor, fingerprint, fit, half_precision
from bioid_core.networks.vocabulary import UNKNOWN, Vocabulary
from bioid_core.recognizer.entities import FOUND_TYPES, apart_from, remember_entities
from bioid_core.recognizer.features import Features, Featurizer
from bioid_core.recognizer.found import Found
from bioid_core.recognizer.knowledge import NO_NAMES, Classes, Phrases
from bioid_core.recognizer.network import Network, Scores
from bioid_core.recognizer.plain_words import naming_words, plain_words
from bioid_core.recognizer.recognizer import Recognizer
from bioid_core.recognizer.settings import RecognizerSettings
from bioid_core.recognizer.tokenizing import Tokens
from bioid_core.recognizer.training.loss import loss_of
from bioid_core.recognizer.training.name_swaps import NameSwapper
from bioid_core.recognizer.training.remembered_names import remembered_names
from bioid_core.text.captions import Caption, by_article

_GROUP_SIZES = (1, 2, 4, 8, 12, 16, 16)
_SENTENCE_END = re.compile(r"\. (?=[A-Z(])")
_LONGEST_SYMBOL = 6
_READ_TOGETHER = 100


class Batch(NamedTuple):
    groups: list[list[Caption]]
    """Each is from one article."""
    remembered: Lexicon


def train_recognizer(
    captions: Sequence[Caption],
    kb: KnowledgeBase,
    settings: RecognizerSettings,
    monitor: TrainingMonitor,
) -> Recognizer:
    featurizer, held_out = new_featurizer(captions, kb, settings)
    torch.manual_seed(settings.seed)
    plain = plain_words(teaching_articles(captions))
    recognizer = Recognizer(featurizer, Network(featurizer), remember_entities(captions), plain)
    fit_to(recognizer, captions, monitor, held_out=held_out)
    return recognizer


def new_featurizer(
    captions: Sequence[Caption], kb: KnowledgeBase, settings: RecognizerSettings
) -> tuple[Featurizer, list[Lexicon]]:
    """With, for each fold of the articles, the names remembered from the others."""
    articles = teaching_articles(captions)
    blueprint = settings.blueprint(_outputs(articles, settings))
    words, whole_words = _vocabularies(articles, blueprint.tokenizer, 1 if len(articles) < 5 else 2)
    remembered, held_out = NO_NAMES, list[Lexicon]()
    if "remembered_names" in blueprint.features and articles:
        remembered, held_out = remembered_names(articles, blueprint.tokenizer)
    featurizer = Featurizer(
        settings=settings,
        blueprint=blueprint,
        words=words,
        whole_words=whole_words,
        remembered=remembered,
        kb=kb,
    )
    return featurizer, held_out


def with_words_of(old: Recognizer, captions: Sequence[Caption]) -> Recognizer:
    """A copy to train further, with a vector for each new word that starts as the unknown's."""

    def grown(known: Vocabulary, found: Vocabulary) -> Vocabulary:
        counts = known.article_counts
        more = {word: count + counts.get(word, 0) for word, count in found.article_counts.items()}
        return Vocabulary(counts | more)

    known = old.featurizer
    words, whole_words = _vocabularies(by_article(captions), known.blueprint.tokenizer, 2)
    featurizer = replace(
        known, words=grown(known.words, words), whole_words=grown(known.whole_words, whole_words)
    )
    network, weights = type(old.network)(featurizer), old.network.state_dict()
    for name, fresh in network.state_dict().items():
        if fresh.shape != weights[name].shape:
            more = weights[name][UNKNOWN].expand(len(fresh) - len(weights[name]), -1)
            weights[name] = torch.cat([weights[name], more])
    network.load_state_dict(weights)
    plain = old.plain_words - naming_words(captions)
    return replace(old, featurizer=featurizer, network=network.eval(), plain_words=plain)


def fit_recognizer(
    recognizer: Recognizer,
    captions: Sequence[Caption],
    monitor: TrainingMonitor,
    *,
    pull_back: float = 0.0,
) -> None:
    """Change a trained recognizer's weights.

    Whatever a complete caption leaves unannotated is learned as no gene. Where the captions lack
    roles or entities, the recognizer's own answers stand in, or it would unlearn them.
    """
    fit_to(recognizer, _with_own_answers(recognizer, captions), monitor, pull_back=pull_back)


def _with_own_answers(recognizer: Recognizer, captions: Sequence[Caption]) -> Sequence[Caption]:
    if not recognizer.featurizer.blueprint.outputs:
        return captions
    answers: dict[str, Found] = {}
    for article in by_article({caption.text: caption for caption in captions}.values()):
        for at in range(0, len(article), _READ_TOGETHER):
            part = article[at : at + _READ_TOGETHER]
            answers.update(zip((c.text for c in part), recognizer.find(part), strict=True))

    def filled(caption: Caption) -> Caption:
        found = answers[caption.text]
        annotations = tuple(
            replace(each, details={"role": role, **each.details})
            if (role := found.role_of(each.start, each.end))
            else each
            for each in caption.annotations
        )
        entities = caption.other_entities or apart_from(annotations, found.entities)
        return replace(caption, annotations=annotations, other_entities=entities)

    return list(map(filled, captions))


def fit_to(
    recognizer: Recognizer,
    captions: Sequence[Caption],
    monitor: TrainingMonitor,
    *,
    pull_back: float = 0.0,
    held_out: Sequence[Lexicon] = (),
    more_loss: Callable[[Features, Scores], torch.Tensor | float] = lambda features, scores: 0.0,
) -> None:
    """`held_out` has, for each fold of the articles, the names remembered from the others."""
    settings = recognizer.settings
    articles = teaching_articles(captions)
    with_entities = {caption.article for caption in captions if caption.other_entities}
    swapper = NameSwapper(recognizer.featurizer.kb, captions) if settings.name_swaps else None
    lexicons = held_out or [recognizer.featurizer.remembered]

    def batches(chance: random.Random) -> list[Batch]:
        found = [
            Batch(groups, lexicon)
            for fold, lexicon in enumerate(lexicons)
            for groups in _batches(articles[fold :: len(lexicons)], settings, chance)
        ]
        return chance.sample(found, len(found))

    def loss(batch: Batch, chance: random.Random) -> torch.Tensor:
        groups = [_varied(group, settings, swapper, chance) for group in batch.groups]
        featurizer = replace(recognizer.featurizer, remembered=batch.remembered)
        noise = partial(_noisy, share=settings.name_noise, salt=chance.getrandbits(64) | 1)
        features = featurizer(groups, noise)
        _hide_words(features, featurizer)
        has_entities = np.array([group[0].article in with_entities for group in groups])
        device = recognizer.network.dense.weight.device
        inputs = {name: tensor.to(device) for name, tensor in features.tensors.items()}
        with half_precision(device):
            scores = recognizer.network(inputs)
        total = loss_of(recognizer, features, scores, has_entities) + more_loss(features, scores)
        return total / (10 * settings.batch_captions)

    plan = Plan(
        part="recognizer",
        optimizer=settings.optimizer,
        learning_rate=settings.learning_rate,
        epochs=settings.epochs,
        seed=settings.seed,
        identity=fingerprint(captions, [settings]),
        pull_back=pull_back,
    )
    fit(recognizer.network, plan, batches=batches, loss_of=loss, monitor=monitor)


def teaching_articles(captions: Sequence[Caption]) -> list[list[Caption]]:
    """By article. One without any label that states its organisms is there for the linker."""
    labelled = {c.article for c in captions if c.annotations or c.other_entities or c.complete}
    return by_article(
        c
        for c in captions
        if c.text.strip() and (c.article in labelled or not c.paper.organisms)
        if c.complete is not False
    )


def _vocabularies(
    articles: Sequence[Sequence[Caption]], tokenizer: str, least: int
) -> tuple[Vocabulary, Vocabulary]:
    twins = [Tokens([article], tokenizer).twins for article in articles]
    return (
        Vocabulary.of(((text.lower() for text, _ in each) for each in twins), least=least),
        Vocabulary.of((word.lower() for _, word in each) for each in twins),
    )


def _outputs(
    articles: Sequence[Sequence[Caption]], settings: RecognizerSettings
) -> tuple[str, ...]:
    """A model gives only what its captions could teach it."""
    captions = [caption for article in articles for caption in article]
    taught = {
        "entities": settings.other_entities
        and any(e.type in FOUND_TYPES for c in captions for e in c.other_entities),
        "roles": settings.roles
        and any("role" in a.details for c in captions for a in c.annotations),
    }
    return tuple(name for name, is_taught in taught.items() if is_taught)


def _batches(
    articles: list[list[Caption]], settings: RecognizerSettings, chance: random.Random
) -> list[list[list[Caption]]]:
    groups = []
    for article in articles:
        left = chance.sample(article, len(article))
        while left:
            size = chance.choice(_GROUP_SIZES) if settings.article_pooling else 1
            groups.append(left[:size])
            left = left[size:]
    chance.shuffle(groups)
    batches: list[list[list[Caption]]] = []
    for group in groups:
        if not batches or sum(map(len, batches[-1])) + len(group) / 2 > settings.batch_captions:
            batches.append([])
        batches[-1].append(group)
    return batches


def _varied(
    group: list[Caption],
    settings: RecognizerSettings,
    swapper: NameSwapper | None,
    chance: random.Random,
) -> list[Caption]:
    if chance.random() < settings.markup_dropout:
        group = [replace(caption, markup=()) for caption in group]
    group = [_trimmed(each) if chance.random() < settings.trimming else each for each in group]
    return swapper.swap(group, settings.name_swaps, chance) if swapper else group


def _trimmed(caption: Caption) -> Caption:
    """Without the sentences after its last label, which are mostly statistics."""
    ends = [each.end for each in caption.annotations]
    ends += (each.end for each in caption.other_entities if each.type in FOUND_TYPES)
    stop = _SENTENCE_END.search(caption.text, max(ends, default=0))
    return replace(caption, text=caption.text[: stop.end()]) if stop else caption


def _noisy(phrases: Phrases, classes: Classes, *, share: float, salt: int) -> Classes:
    """As if from another knowledge base: it lacks some names, and has others in rare organisms."""
    draws = phrases.folded * np.uint64(salt)
    luck = (draws ^ draws >> np.uint64(29)) * np.uint64(salt) / 2.0**64
    short = phrases.whole & (phrases.lengths > 1) & (phrases.lengths <= _LONGEST_SYMBOL)
    short &= phrases.lasts - phrases.firsts < 2
    classes = np.where(luck < share, 0, classes).astype(np.uint8)
    classes[short & (luck > 1 - share / 2)] |= OTHER_SYMBOL
    classes[short & (abs(luck - 0.5) < share / 4)] |= OTHER_SYNONYM
    return classes


def _hide_words(features: Features, featurizer: Featurizer) -> None:
    """Hide a word throughout its article's captions, as an unseen word would be."""
    if strength := featurizer.settings.word_dropout:
        tensors = features.tensors
        draws = torch.rand(len(tensors["pool_of"]))[tensors["pool_of"]]
        for name in tensors.keys() & {"words", "whole_words"}:
            counts = torch.from_numpy(getattr(featurizer, name).counts)[tensors[name]]
            tensors[name][draws < strength / (strength + counts)] = UNKNOWN
