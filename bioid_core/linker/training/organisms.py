"""Fits the classifiers that guess an organism from words."""

import random
import warnings
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch.nn.utils.rnn import pad_sequence

from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.linker.names.prose import CLUE_COUNT, Prose, body_of, prose_bag
from bioid_core.linker.organisms.classifier import Bag, OrganismClassifier, bag_of
from bioid_core.linker.organisms.cues import CueFinder, words_of
from bioid_core.networks.vocabulary import Vocabulary
from bioid_core.text.article import Article
from bioid_core.text.captions import Caption

Example = tuple[Bag, Mapping[int, float]]
"""Some words, and how much of what they speak of belongs to each organism."""

_LEAST_ARTICLES = 3
_BAG_SIZES = (1, 1, 1, 1, 3, 3, 8, 1000)
_STEPS, _CLUE_STEPS = 80, 250
_RATE, _PENALTY = 0.25, 5e-6


def stated_in(paper: Article, kb: KnowledgeBase) -> set[int]:
    return {organism.tax_id for name in paper.organisms if (organism := kb.organisms.named(name))}


def linked_in(captions: Sequence[Caption], kb: KnowledgeBase) -> Counter[int]:
    annotations = (each for caption in captions for each in caption.annotations)
    found = ([e for one in each.identifiers for e in kb.identified(one)] for each in annotations)
    return Counter(entries[0].tax_id for entries in found if entries)


def caption_examples(
    article: Sequence[Caption], kb: KnowledgeBase, chance: random.Random
) -> list[Example]:
    """From one caption up to the whole article; without annotations, its stated organisms count."""
    examples: list[Example] = [
        (bag_of(c.text, words_of(c.text)), linked_in([c], kb)) for c in article
    ]
    if not any(found for _, found in examples):
        stated = dict.fromkeys(stated_in(article[0].paper, kb), 1.0)
        sizes = (1, 1, len(article)) if stated else ()
        return [(_joined(chance.sample(examples, size))[0], stated) for size in sizes]
    linked = [example for example in examples if example[1]]
    pools = ((examples if size > len(linked) else linked, size) for size in _BAG_SIZES)
    drawn = (_joined(chance.sample(pool, min(size, len(pool)))) for pool, size in pools)
    return [example for example in drawn if example[1]]


def prose_examples(paper: Article, kb: KnowledgeBase) -> list[Example]:
    """With the body and without, as a table or PubTator brings only the abstract."""
    if not (paper.abstract or paper.passages) or not (stated := stated_in(paper, kb)):
        return []
    front, words = f"{paper.title} {paper.abstract}", [w.text for w in words_of(body_of(paper))]
    return [(prose_bag(front, each), dict.fromkeys(stated, 1.0)) for each in (words, ())]


def _joined(examples: Sequence[Example]) -> Example:
    found: Counter[int] = Counter()
    for _, each in examples:
        found.update(each)
    return set().union(*(bag for bag, _ in examples)), found


@dataclass(frozen=True)
class Folds:
    whole: OrganismClassifier
    without: list[OrganismClassifier]
    """Each has not seen the articles whose number leaves its own as the remainder."""


def train_classifiers(articles: Sequence[Sequence[Example]], folds: int) -> Folds:
    least = 2 if len(articles) < 1000 else 3
    words = Vocabulary.of(
        ((word for bag, _ in each for word in bag) for each in articles), least=least
    )
    used = Counter(o for each in articles for o in {o for _, found in each for o in found})
    enough = max(_LEAST_ARTICLES, len(articles) // 400)
    organisms = sorted(tax_id for tax_id, count in used.items() if count >= enough)
    start = OrganismClassifier(words, organisms, torch.zeros(len(words), len(organisms) + 1))
    examples = [example for each in articles for example in each]
    fold_of = np.repeat(np.arange(len(articles)) % folds, [len(each) for each in articles])
    fit = _fitter(start, examples)

    def without(fold: int) -> OrganismClassifier:
        counted = torch.from_numpy(fold_of != fold).float()
        return fit(counted / counted.sum().clamp(min=1))

    return Folds(without(-1), [without(fold) for fold in range(folds)])


def weigh_clues(
    papers: Sequence[Article], folds: Folds, finder: CueFinder, kb: KnowledgeBase
) -> torch.Tensor:
    """The weights that best pick the papers' stated organisms; `folds` were made from them."""
    clues, right = [], []
    for at, paper in enumerate(papers):
        if (paper.abstract or paper.passages) and (stated := stated_in(paper, kb)):
            for each in (paper, replace(paper, passages=())):
                unseen = folds.without[at % len(folds.without)]
                organisms, rows = Prose(each, finder, None).clues(unseen)
                clues.append(torch.from_numpy(rows))
                right.append(torch.tensor([tax_id in stated for tax_id in organisms]).float())
    padded, targets = (pad_sequence(each, batch_first=True) for each in (clues, right))
    absent = pad_sequence([torch.zeros(len(each)) for each in right], True, -1e4)
    targets /= targets.sum(1, keepdim=True).clamp(min=1)
    weights = torch.zeros(CLUE_COUNT, requires_grad=True)
    optimizer = torch.optim.Adam([weights], 0.05)
    for _ in range(_CLUE_STEPS):
        optimizer.zero_grad()
        torch.nn.functional.cross_entropy(padded @ weights + absent, targets).backward()
        optimizer.step()
    return weights.detach()


def _fitter(
    start: OrganismClassifier, examples: Sequence[Example]
) -> Callable[[torch.Tensor], OrganismClassifier]:
    """Logistic regression on sparse rows, with the gradient by hand: autograd is far slower."""
    if not examples:
        return lambda *_: start
    targets = torch.zeros(len(examples), len(start.organisms) + 1)
    for row, (_, found) in zip(targets.numpy(), examples, strict=True):
        for tax_id, number in found.items():
            row[start.column(tax_id)] += number / sum(found.values())
    numbers, starts, scales = start.encode([bag for bag, _ in examples])
    bounds = torch.cat([starts, torch.tensor([len(numbers)])])
    values = scales[:, 0].repeat_interleave(bounds.diff())
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # That sparse tensors are in beta.
        rows = torch.sparse_csr_tensor(bounds, numbers, values, (len(examples), len(start.words)))
        columns = rows.t().to_sparse_csr()

    def fit(counts: torch.Tensor) -> OrganismClassifier:
        weights = start.weights.clone()
        optimizer = torch.optim.Adam([weights], _RATE, fused=True)
        for _ in range(_STEPS):
            errors = ((rows @ weights + weights[0]).softmax(1) - targets) * counts[:, None]
            weights.grad = columns @ errors + 2 * _PENALTY * weights
            weights.grad[0] = errors.sum(0)
            optimizer.step()
        return OrganismClassifier(start.words, start.organisms, weights)

    return fit
