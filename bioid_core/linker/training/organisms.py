"""Fits the classifiers that guess an organism from words."""

import random
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np
import torch
from scipy.sparse import csr_array

from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.linker.organisms.classifier import Bag, OrganismClassifier, bag_of
from bioid_core.linker.organisms.cues import CueFinder, words_of
from bioid_core.linker.organisms.prose import Prose, body_of, prose_bag
from bioid_core.linker.training.regression import Choice, choice_weights, fitted
from bioid_core.networks.vocabulary import Vocabulary
from bioid_core.text.article import Article
from bioid_core.text.captions import Caption

LabelledBag = tuple[Bag, Mapping[int, float]]
"""Some words, and how much of what they speak of belongs to each organism."""

_LEAST_ARTICLES = 3
_BAG_SIZES = (1, 1, 1, 1, 3, 3, 8, 1000)
_STEPS, _PENALTY = 60, 1e-5
_NEXT_TO_NOTHING = 1e-3


def stated_in(paper: Article, kb: KnowledgeBase) -> set[int]:
    return {organism.tax_id for name in paper.organisms if (organism := kb.organisms.named(name))}


def linked_in(captions: Sequence[Caption], kb: KnowledgeBase) -> Counter[int]:
    annotations = (each for caption in captions for each in caption.annotations)
    found = ([e for one in each.identifiers for e in kb.identified(one)] for each in annotations)
    return Counter(entries[0].tax_id for entries in found if entries)


def caption_bags(article: Article, kb: KnowledgeBase, chance: random.Random) -> list[LabelledBag]:
    """From one caption up to the whole article; without annotations, its stated organisms count."""
    examples: list[LabelledBag] = [
        (bag_of(c.text, words_of(c.text)), linked_in([c], kb)) for c in article.captions
    ]
    if not any(found for _, found in examples):
        stated = dict.fromkeys(stated_in(article, kb), 1.0)
        sizes = (1, 1, len(examples)) if stated else ()
        return [(_joined(chance.sample(examples, size))[0], stated) for size in sizes]
    linked = [example for example in examples if example[1]]
    pools = ((examples if size > len(linked) else linked, size) for size in _BAG_SIZES)
    drawn = (_joined(chance.sample(pool, min(size, len(pool)))) for pool, size in pools)
    return [example for example in drawn if example[1]]


def prose_bags(paper: Article, kb: KnowledgeBase) -> list[LabelledBag]:
    """With the body and without, as a table or PubTator brings only the abstract."""
    if not (paper.abstract or paper.passages) or not (stated := stated_in(paper, kb)):
        return []
    front, words = f"{paper.title} {paper.abstract}", [w.text for w in words_of(body_of(paper))]
    return [(prose_bag(front, each), dict.fromkeys(stated, 1.0)) for each in (words, ())]


def _joined(examples: Sequence[LabelledBag]) -> LabelledBag:
    found: Counter[int] = Counter()
    for _, each in examples:
        found.update(each)
    return set().union(*(bag for bag, _ in examples)), found


@dataclass(frozen=True)
class Folds:
    whole: OrganismClassifier
    without: list[OrganismClassifier]
    """Each has not seen the articles whose number leaves its own as the remainder."""


def train_classifiers(articles: Sequence[Sequence[LabelledBag]], folds: int) -> Folds:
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
    counted = [fold_of != fold for fold in range(-1, folds)]
    whole, *without = (_fit(start, list(compress(examples, each))) for each in counted)
    return Folds(whole, without)


def weigh_clues(
    papers: Sequence[Article], folds: Folds, finder: CueFinder, kb: KnowledgeBase
) -> torch.Tensor:
    """The weights that best pick the papers' stated organisms; `folds` were made from them."""
    choices = []
    for at, paper in enumerate(papers):
        if (paper.abstract or paper.passages) and (stated := stated_in(paper, kb)):
            for each in (paper, replace(paper, passages=())):
                unseen = folds.without[at % len(folds.without)]
                organisms, rows = Prose(each, finder, None).clues(unseen)
                choices.append(Choice(rows, np.isin(organisms, list(stated))))
    return torch.from_numpy(choice_weights(choices)).float()


def _fit(start: OrganismClassifier, examples: Sequence[LabelledBag]) -> OrganismClassifier:
    """A bag is one row for each of its organisms, which weighs that organism's share."""
    if not (examples and start.organisms):
        return start
    # An empty bag for each class keeps the classes that these examples lack.
    classes = len(start.organisms) + 1
    labelled = [(len(examples), column, _NEXT_TO_NOTHING) for column in range(classes)]
    for at, (_, found) in enumerate(examples):
        total = sum(found.values())
        labelled += ((at, start.column(o) % classes, n / total) for o, n in found.items())
    bag_of_row, labels, shares = map(list, zip(*labelled, strict=True))
    bags = [*(bag for bag, _ in examples), ()]
    numbers, starts, scales = (each.numpy() for each in start.encode(bags))
    bounds = np.r_[starts, len(numbers)]
    values = scales[:, 0].repeat(np.diff(bounds))
    rows = csr_array((values, numbers, bounds), (len(bags), len(start.words)))[bag_of_row]
    model = fitted(rows, labels, shares, C=1 / (_PENALTY * len(examples)), max_iter=_STEPS)
    # Of two classes, scikit-learn weighs only the second.
    weights = torch.zeros_like(start.weights)
    weights[:, -len(model.coef_) :] = torch.from_numpy(model.coef_.T)
    weights[0, -len(model.coef_) :] = torch.from_numpy(model.intercept_)
    return OrganismClassifier(start.words, start.organisms, weights)
