"""Fits the linker to annotated captions."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import nn

from bioid_core.kb.base import KnowledgeBase
from bioid_core.kb.entry import Entry
from bioid_core.models.embeddings.context import open_context
from bioid_core.models.embeddings.vocabulary import Vocabulary
from bioid_core.models.embeddings.word_vectors import start_from, widened
from bioid_core.models.evidence import Evidence
from bioid_core.models.fitting import Plan, TrainingMonitor, fingerprint, fit
from bioid_core.models.linker.cues import words_of
from bioid_core.models.linker.inputs import InputBuilder, LinkerInput, MentionPosition
from bioid_core.models.linker.linker import Linker
from bioid_core.models.linker.memory import Memory
from bioid_core.models.linker.network import Network
from bioid_core.models.linker.organism_classifier import Example, OrganismClassifier
from bioid_core.models.linker.organism_evidence import bag_of
from bioid_core.models.linker.retrieval import Hit
from bioid_core.models.linker.shortlist import IMPOSSIBLE
from bioid_core.models.settings import LinkerSettings
from bioid_core.text.captions import Annotation, Caption, by_article
from bioid_core.text.identifiers import GENE
from bioid_core.training.namesakes import with_namesake

_FOLDS = 5
_PART_SIZES = (1, 1, 4, 8)


@dataclass(frozen=True)
class Exercise:
    case: LinkerInput
    right: torch.Tensor
    """Mentions × hits and then "no ID"."""
    weights: torch.Tensor


def train_linker(
    captions: Sequence[Caption],
    kb: KnowledgeBase,
    settings: LinkerSettings,
    monitor: TrainingMonitor,
) -> Linker:
    linker, exercises = prepare_linker(captions, kb, settings, monitor)
    fit_linker(linker, exercises, monitor, identity=fingerprint(captions))
    return linker


def prepare_linker(
    captions: Sequence[Caption],
    kb: KnowledgeBase,
    settings: LinkerSettings,
    monitor: TrainingMonitor,
) -> tuple[Linker, list[Exercise]]:
    """An untrained linker and its exercises.

    No article's exercises use counts or a classifier that saw it, or the network would learn to
    trust those blindly.
    """
    articles = by_article(captions)
    examples = [[_organism_example(caption, kb) for caption in each] for each in articles]
    words = Vocabulary.of(
        ((word.text for c in each for word in words_of(c.text)) for each in articles), least=3
    )
    words = widened(words, settings.word_vectors)
    classifier = OrganismClassifier.train(examples, settings.seed)
    builder = InputBuilder(
        settings, kb, Memory(), classifier, words, open_context(settings.context)
    )
    remember(builder, articles)
    exercises: list[Exercise] = []
    for fold in range(_FOLDS):
        monitor.progress("Gathering candidates", fold / _FOLDS)
        others = [each for at, each in enumerate(examples) if at % _FOLDS != fold]
        builder.classifier = OrganismClassifier.train(others, settings.seed)
        exercises += make_exercises(builder, articles[fold::_FOLDS])
    builder.classifier = classifier
    return new_linker(builder, monitor), exercises


def new_linker(builder: InputBuilder, monitor: TrainingMonitor) -> Linker:
    """Random weights, but for the word vectors and the ID embeddings made from them."""
    settings = builder.settings
    torch.manual_seed(settings.seed)
    network = Network(builder)
    if settings.word_vectors:
        start_from(network.words, builder.words, settings.word_vectors)
    embeddings = network.id_embeddings
    embeddings.vectors[: len(builder.words)] = network.words.weight.detach() / 0.3
    names = sorted(builder.memory.names)
    embeddings.learn(names, steps=settings.embedding_steps, seed=settings.seed, monitor=monitor)
    return Linker(builder, network)


def remember(builder: InputBuilder, articles: Sequence[Sequence[Caption]]) -> None:
    for article in articles:
        builder.memory.add(Memory.of_article(article, builder.kb))
    builder.forget()


def make_exercises(builder: InputBuilder, articles: Sequence[Sequence[Caption]]) -> list[Exercise]:
    """The builder must remember the articles; each is left out while its exercises are made."""
    exercises = []
    for article in articles:
        own = Memory.of_article(article, builder.kb)
        builder.memory.add(own, -1)
        builder.forget()
        chance = random.Random(f"{builder.settings.seed} {article[0].article}")
        for captions, evidence, weight in _views(article, builder, chance):
            if any(each.weight for caption in captions for each in caption.annotations):
                exercises.append(_exercise(builder, captions, evidence, weight))
        builder.memory.add(own)
    builder.forget()
    return exercises


def fit_linker(
    linker: Linker,
    exercises: Sequence[Exercise],
    monitor: TrainingMonitor,
    *,
    identity: str = "",
    pull_back: float = 0.0,
) -> None:
    settings = linker.settings
    size = settings.batch_mentions

    def whole_cases(chance: random.Random) -> list[list[Exercise]]:
        found: list[list[Exercise]] = [[]]
        for exercise in chance.sample(exercises, len(exercises)):
            if sum(len(each.weights) for each in found[-1]) >= size:
                found.append([])
            found[-1].append(exercise)
        return found

    def single_mentions(chance: random.Random) -> list[list[tuple[Exercise, int]]]:
        mentions = [(each, at) for each in exercises for at in range(len(each.weights))]
        chance.shuffle(mentions)
        return [mentions[at : at + size] for at in range(0, len(mentions), size)]

    def loss_of(batch: list[Exercise], chance: random.Random) -> torch.Tensor:
        return torch.stack([_loss(linker.network, exercise) for exercise in batch]).sum() / size

    plan = Plan(
        part="linker",
        optimizer=settings.optimizer,
        learning_rate=settings.learning_rate,
        epochs=settings.epochs,
        seed=settings.seed,
        identity=fingerprint([identity, settings]),
        pull_back=pull_back,
    )
    linker.network.id_embeddings.requires_grad_(False)
    if exercises and settings.evidence:
        fit(linker.network, plan, batches=whole_cases, loss_of=loss_of, monitor=monitor)
    elif exercises:
        fit(
            linker.network,
            plan,
            batches=single_mentions,
            loss_of=lambda batch, chance: loss_of([_gathered(batch)], chance),
            monitor=monitor,
        )
    linker.network.eval()


def _gathered(mentions: Sequence[tuple[Exercise, int]]) -> Exercise:
    """Mentions of any articles as one exercise. Without evidence, no mention needs its article."""
    evidence = [e.case.evidence[int(e.case.tensors["name_of"][at])] for e, at in mentions]
    sizes = torch.tensor([len(each.hits) for each in evidence])
    width = max(1, int(sizes.max()))
    first = mentions[0][0].case
    tensors = {
        "present": torch.arange(width) < sizes[:, None],
        "name_of": torch.arange(len(mentions)),
    }
    for name in first.tensors.keys() & {"words", "context"}:
        tensors[name] = torch.stack([each.case.tensors[name][at] for each, at in mentions])
    right = np.zeros((len(mentions), width + 1), dtype=bool)
    for row, size, (each, at) in zip(right, sizes.tolist(), mentions, strict=True):
        own = each.right.numpy()[at]
        row[:size], row[-1] = own[:size], own[-1]
    weights = torch.tensor([each.weights.numpy()[at] for each, at in mentions])
    return Exercise(
        replace(first, evidence=evidence, tensors=tensors), torch.from_numpy(right), weights
    )


def _entries(annotation: Annotation, kb: KnowledgeBase) -> list[Entry]:
    return [entry for each in annotation.identifiers for entry in kb.identified(each)]


def _organism_example(caption: Caption, kb: KnowledgeBase) -> Example:
    found = Counter(e.tax_id for a in caption.annotations for e in _entries(a, kb)[:1])
    return bag_of(caption.text, words_of(caption.text)), found


def _views(
    article: Sequence[Caption], builder: InputBuilder, chance: random.Random
) -> Iterator[tuple[Sequence[Caption], Evidence, float]]:
    """The ways in which users bring an article: whole, in part, with its organism, half decided."""
    if not builder.settings.evidence:
        yield article, Evidence(), 1.0
        return
    linked = [
        (caption.text[each.start : each.end], entry)
        for caption in article
        for each in caption.annotations
        for entry in _entries(each, builder.kb)[:1]
    ]
    main = tuple(o for o, _ in Counter(entry.tax_id for _, entry in linked).most_common(1))
    yield article, Evidence(), 1.0
    if chance.random() < 0.5:
        yield article, Evidence(organisms=main), 0.7
    else:
        firsts = list(dict(reversed(linked)).items())[::-1]
        choices = tuple(firsts[: chance.randint(1, max(1, len(firsts) // 2))])
        decided = {name for name, _ in choices}
        rest = [
            replace(
                caption,
                annotations=tuple(
                    replace(a, weight=0) if caption.text[a.start : a.end] in decided else a
                    for a in caption.annotations
                ),
            )
            for caption in article
        ]
        yield rest, Evidence(choices=choices), 0.7
    if chance.random() < builder.settings.namesakes:
        yield with_namesake(article, builder.kb, chance), Evidence(), 1.0
    for size in _PART_SIZES:
        if size < len(article):
            first = chance.randrange(len(article) - size + 1)
            told = main if chance.random() < 0.2 else ()
            yield article[first : first + size], Evidence(organisms=told), 0.7


def _exercise(
    builder: InputBuilder, captions: Sequence[Caption], evidence: Evidence, weight: float
) -> Exercise:
    annotations = [(at, each) for at, c in enumerate(captions) for each in c.annotations]
    case = builder.build(
        captions, [MentionPosition(at, a.start, a.end) for at, a in annotations], evidence
    )
    name_of = case.tensors["name_of"]
    right = torch.zeros(len(annotations), case.tensors["present"].shape[1] + 1, dtype=torch.bool)
    for row, name, (_, annotation) in zip(right, name_of.tolist(), annotations, strict=True):
        keys = {entry.key for entry in _entries(annotation, builder.kb)}
        hits = case.evidence[name].hits
        row[: len(hits)] = torch.tensor(
            [hit.entry.key in keys if keys else _may_be(hit, annotation) for hit in hits]
        )
        row[-1] = not keys
    # Fifty mentions of one name are nearer to one example than to fifty.
    repeats = torch.bincount(name_of)[name_of]
    weights = torch.tensor([each.weight for _, each in annotations]) * weight * 2 / repeats.sqrt()
    return Exercise(case, right, weights)


def _may_be(hit: Hit, annotation: Annotation) -> bool:
    """An identifier that the knowledge base lacks may be that of an entry without its kind."""
    if not annotation.identifiers or "exact" not in hit.routes:
        return False
    is_gene = annotation.identifiers[0].startswith(GENE)
    return hit.entry.gene_id is None if is_gene else not hit.entry.accessions


def _loss(network: Network, exercise: Exercise) -> torch.Tensor:
    output = network(exercise.case)
    device = output.scores.device
    name_of = exercise.case.tensors["name_of"].to(device)
    right, weights = exercise.right.to(device), exercise.weights.to(device)
    listed = torch.cat([right.gather(1, output.listed[name_of]), right[:, -1:]], 1)
    if network.settings.objective == "sampled":
        if not network.settings.evidence:
            # As in the paper, wrong pairs are made from right ones. Blind to the name, the network
            # cannot tell which mentions have no ID, and those would only pull every score down.
            weights = weights * listed[:, :-1].any(1)
        return _sampled_loss(output.scores[:, :-1] - output.scores[:, -1:], listed[:, :-1], weights)
    loss = _list_loss(output.scores, listed, weights)
    for scores in output.rounds:
        loss = loss + _list_loss(scores[name_of], right, weights) / len(output.rounds)
    return loss


def _list_loss(scores: torch.Tensor, right: torch.Tensor, weights: torch.Tensor) -> torch.Tensor:
    """Any right answer will do; where none is listed, "no ID" is right."""
    right = torch.cat([right[:, :-1], right[:, -1:] | ~right.any(1, keepdim=True)], 1)
    losses = scores.logsumexp(1) - scores.masked_fill(~right, IMPOSSIBLE).logsumexp(1)
    return (losses * weights).sum()


def _sampled_loss(scores: torch.Tensor, right: torch.Tensor, weights: torch.Tensor) -> torch.Tensor:
    """One right candidate, and one wrong one drawn uniformly from the mention's others."""
    loss = scores.new_zeros(())
    for sign, pool in ((-1, right), (1, ~right & (scores > IMPOSSIBLE / 2))):
        drawn = (torch.rand_like(scores) + pool).argmax(1, keepdim=True)
        losses = nn.functional.softplus(sign * scores.gather(1, drawn))[:, 0]
        loss = loss + (losses * weights * pool.any(1)).sum()
    return loss
