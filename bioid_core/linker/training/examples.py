"""The linker's training examples: each article in the ways that users bring one."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch

from bioid_core.kb.entry import Entry
from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.linker.candidates.retrieval import Retrieved
from bioid_core.linker.evidence import Evidence
from bioid_core.linker.inputs import InputBuilder
from bioid_core.linker.memory import Memory
from bioid_core.linker.stretches import MentionPosition
from bioid_core.linker.training.organisms import linked_in, stated_in
from bioid_core.linker.training.other_vertebrates import transplanted
from bioid_core.linker.training.tag_like_genes import with_namesake
from bioid_core.text.article import Article
from bioid_core.text.captions import Annotation, Caption
from bioid_core.text.identifiers import GENE

_PARTS = ((1, 0.1), (2, 0.3), (6, 0.7))
"""So many captions in a row, and how often they come with prose."""

View = tuple[Sequence[Caption], Evidence, float]


@dataclass(frozen=True)
class Exercise:
    tensors: dict[str, torch.Tensor]
    entries: list[list[Entry]]
    """Each name's hits."""
    right: torch.Tensor
    """Mentions × hits and then "no ID"."""
    weights: torch.Tensor


def make_exercises(
    builder: InputBuilder,
    articles: Sequence[Sequence[Caption]],
    *,
    papers: Sequence[Article] = (),
    only_remembered: frozenset[str] = frozenset(),
) -> list[Exercise]:
    """The builder must remember the articles; each is left out while its exercises are made.

    `papers` state their organisms, and lend their prose to articles that have none.
    `only_remembered` are the keys of entries that the knowledge base itself lacks.
    """
    lenders = [(stated_in(paper, builder.kb), paper) for paper in papers]
    exercises = []
    for article in articles:
        own = Memory.of_article(article, builder.kb)
        builder.memory.add(own, -1)
        builder.hidden = (only_remembered & own.articles.keys()) - builder.memory.articles.keys()
        builder.forget()
        chance = random.Random(f"{builder.settings.seed} {article[0].article}")
        for captions, evidence, weight in _views(article, builder, lenders, chance):
            if any(each.weight for caption in captions for each in caption.annotations):
                exercises.append(_exercise(builder, captions, evidence, weight))
        builder.memory.add(own)
    builder.hidden = frozenset()
    builder.forget()
    return exercises


def _entries(annotation: Annotation, kb: KnowledgeBase) -> list[Entry]:
    return [entry for each in annotation.identifiers for entry in kb.identified(each)]


def _views(
    article: Sequence[Caption],
    builder: InputBuilder,
    lenders: Sequence[tuple[set[int], Article]],
    chance: random.Random,
) -> Iterator[View]:
    """Whole, in part, with its prose, with its organism, and half decided."""
    yield article, Evidence(), 1.0
    if not builder.settings.evidence:
        return
    organisms = linked_in(article, builder.kb)
    main = tuple(tax_id for tax_id, _ in organisms.most_common(1))
    paper = _borrowed(organisms, lenders, chance) if not article[0].abstract else None
    with_prose = (
        [replace(caption, paper=paper, title="", doi="") for caption in article]
        if paper
        else article
    )
    draw = chance.random()
    if draw < 0.2:
        yield chance.choice([article, with_prose]), Evidence(organisms=main), 0.7
    elif draw < 0.45 or not paper:
        yield _half_decided(chance.choice([article, with_prose]), builder.kb, chance)
    else:
        yield with_prose, Evidence(), 0.7
    if chance.random() < builder.settings.namesakes:
        yield with_namesake(article, builder.kb, chance), Evidence(), 1.0
    if chance.random() < builder.settings.transplants:
        yield transplanted(article, builder, chance), Evidence(), 0.7
    annotated = [at for at, caption in enumerate(article) if caption.annotations]
    for size, prose_share in _PARTS:
        if size < len(article) and annotated:
            first = min(chance.choice(annotated), len(article) - size)
            whole = with_prose if chance.random() < prose_share else article
            told = main if chance.random() < 0.15 else ()
            yield whole[first : first + size], Evidence(organisms=told), 0.7


def _borrowed(
    organisms: Counter[int], lenders: Sequence[tuple[set[int], Article]], chance: random.Random
) -> Article | None:
    """Another paper about the same organisms. No corpus has both gene labels and prose.

    Its prose misleads as often as the article's own would, so the network learns how far to trust.
    """
    least = chance.uniform(0.05, 0.35) * organisms.total()
    wanted = {tax_id for tax_id, count in organisms.items() if count >= least}
    main = {tax_id for tax_id, _ in organisms.most_common(1)}
    alike = [paper for stated, paper in lenders if stated == wanted]
    alike = alike or [paper for stated, paper in lenders if main and main <= stated]
    if not alike:
        return None
    paper = chance.choice(alike)
    return Article(
        title=paper.title,
        abstract=paper.abstract,
        passages=paper.passages if chance.random() < 0.8 else (),
    )


def _half_decided(article: Sequence[Caption], kb: KnowledgeBase, chance: random.Random) -> View:
    firsts: dict[str, Entry] = {}
    for caption in article:
        for each in caption.annotations:
            for entry in _entries(each, kb)[:1]:
                firsts.setdefault(caption.text[each.start : each.end], entry)
    decided = dict(list(firsts.items())[: chance.randint(1, max(1, len(firsts) // 2))])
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
    return rest, Evidence(choices=tuple(decided.items())), 0.7


def _exercise(
    builder: InputBuilder, captions: Sequence[Caption], evidence: Evidence, weight: float
) -> Exercise:
    annotations = [(at, each) for at, c in enumerate(captions) for each in c.annotations]
    positions = [MentionPosition(at, each.start, each.end) for at, each in annotations]
    given = builder.build(captions, positions, evidence)
    name_of = given.tensors["name_of"]
    right = np.zeros((len(annotations), given.tensors["present"].shape[1] + 1), dtype=bool)
    known: dict[tuple[int, tuple[str, ...]], list[bool]] = {}
    for row, name, (_, each) in zip(right, name_of.tolist(), annotations, strict=True):
        if (name, each.identifiers) not in known:
            keys, hits = {e.key for e in _entries(each, builder.kb)}, given.names[name].hits
            marks = [hit.entry.key in keys if keys else _may_be(hit, each) for hit in hits]
            known[name, each.identifiers] = [*marks, not keys]
        *marks, row[-1] = known[name, each.identifiers]
        row[: len(marks)] = marks
    # Fifty mentions of one name are nearer to one example than to fifty.
    repeats = torch.bincount(name_of)[name_of]
    weights = torch.tensor([each.weight for _, each in annotations]) * weight * 2 / repeats.sqrt()
    entries = [[hit.entry for hit in name.hits] for name in given.names]
    return Exercise(given.tensors, entries, torch.from_numpy(right), weights)


def _may_be(hit: Retrieved, annotation: Annotation) -> bool:
    """An identifier that the knowledge base lacks may be that of an entry without its kind."""
    if not annotation.identifiers or "exact" not in hit.routes:
        return False
    is_gene = annotation.identifiers[0].startswith(GENE)
    return hit.entry.gene_id is None if is_gene else not hit.entry.accessions
