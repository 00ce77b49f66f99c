"""The linker's training examples: each article in the ways that users bring one."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import torch

from bioid_core.kb.entry import Entry
from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.linker.candidates.retrieval import Retrieved
from bioid_core.linker.inputs import InputBuilder, TrainingExample
from bioid_core.linker.panel_texts import MentionPosition
from bioid_core.linker.training.organisms import linked_in, stated_in
from bioid_core.linker.training.other_vertebrates import in_other_vertebrate
from bioid_core.linker.training.remembering import left_out
from bioid_core.linker.training.tag_like_genes import with_tag_like_gene
from bioid_core.text.article import Article
from bioid_core.text.captions import Annotation
from bioid_core.text.identifiers import GENE

_PARTS = ((1, 0.1), (2, 0.3), (6, 0.7))
"""So many captions in a row, and how often they come with prose."""

View = tuple[Article, float]
"""With the weight of its example."""


def make_examples(
    builder: InputBuilder,
    articles: Sequence[Article],
    *,
    papers: Sequence[Article] = (),
    only_remembered: frozenset[str] = frozenset(),
) -> list[TrainingExample]:
    """The builder must remember the articles; each is left out while its examples are made.

    `papers` state their organisms, and lend their prose to articles that have none.
    `only_remembered` are the keys of entries that the knowledge base itself lacks.
    """
    lenders = [(stated_in(paper, builder.kb), paper) for paper in papers]
    examples = []
    for article in articles:
        chance = random.Random(f"{builder.settings.seed} {article.name}")
        with left_out(article, builder, only_remembered):
            for view, weight in _views(article, builder, lenders, chance):
                if any(each.weight for caption in view.captions for each in caption.annotations):
                    examples.append(_example(builder, view, weight))
    return examples


def _entries(annotation: Annotation, kb: KnowledgeBase) -> list[Entry]:
    return [entry for each in annotation.identifiers for entry in kb.identified(each)]


def _views(
    article: Article,
    builder: InputBuilder,
    lenders: Sequence[tuple[set[int], Article]],
    chance: random.Random,
) -> Iterator[View]:
    """Whole, with prose, changed, and in part."""
    yield article, 1.0
    settings, captions = builder.settings, article.captions
    if not settings.varies_articles:
        return
    organisms = linked_in(captions, builder.kb)
    paper = _borrowed(organisms, lenders, chance) if not article.abstract else None
    with_prose = replace(paper, captions=captions) if paper else article
    if paper:
        yield with_prose, 0.7
    if chance.random() < settings.tag_like_genes:
        changed = with_tag_like_gene(captions, builder.kb, chance)
        yield replace(article, captions=tuple(changed)), 1.0
    if chance.random() < settings.other_vertebrates:
        changed = in_other_vertebrate(captions, builder, chance)
        yield replace(article, captions=tuple(changed)), 0.7
    annotated = [at for at, caption in enumerate(captions) if caption.annotations]
    for size, prose_share in _PARTS:
        if size < len(captions) and annotated:
            first = min(chance.choice(annotated), len(captions) - size)
            whole = with_prose if chance.random() < prose_share else article
            part = replace(whole, captions=captions[first : first + size])
            yield part, 0.7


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


def _example(builder: InputBuilder, article: Article, weight: float) -> TrainingExample:
    annotations = [(at, each) for at, c in enumerate(article.captions) for each in c.annotations]
    positions = [MentionPosition(at, each.start, each.end) for at, each in annotations]
    given = builder.build(builder.read(article, positions))
    name_of = given.tensors["name_of"]
    right = np.zeros((len(annotations), given.tensors["present"].shape[1] + 1), dtype=bool)
    known: dict[tuple[int, tuple[str, ...]], list[bool]] = {}
    for row, name, (_, each) in zip(right, name_of.tolist(), annotations, strict=True):
        if (name, each.identifiers) not in known:
            keys, retrieved = (
                {e.key for e in _entries(each, builder.kb)},
                given.names[name].retrieved,
            )
            marks = [
                found.entry.key in keys if keys else _may_be(found, each) for found in retrieved
            ]
            known[name, each.identifiers] = [*marks, not keys]
        *marks, row[-1] = known[name, each.identifiers]
        row[: len(marks)] = marks
    # Fifty mentions of one name are nearer to one example than to fifty.
    repeats = torch.bincount(name_of)[name_of]
    weights = torch.tensor([each.weight for _, each in annotations]) * weight * 2 / repeats.sqrt()
    return TrainingExample(given.tensors, given.entries, torch.from_numpy(right), weights)


def _may_be(found: Retrieved, annotation: Annotation) -> bool:
    """An identifier that the knowledge base lacks may be that of an entry without its kind."""
    if not annotation.identifiers or "exact" not in found.routes:
        return False
    is_gene = annotation.identifiers[0].startswith(GENE)
    return found.entry.gene_id is None if is_gene else not found.entry.accessions
