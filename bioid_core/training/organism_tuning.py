"""Moves a trained organism classifier towards a lab's articles."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import torch
from torch import nn

from bioid_core.kb.base import KnowledgeBase
from bioid_core.models.embeddings.vocabulary import Vocabulary
from bioid_core.models.linker.cues import words_of
from bioid_core.models.linker.organism_classifier import Example, OrganismClassifier
from bioid_core.models.linker.organism_evidence import bag_of
from bioid_core.text.captions import Caption

_LEAST_ARTICLES = 3
_STEPS = 60


def organism_example(article: Sequence[Caption], kb: KnowledgeBase) -> Example:
    """The article's words, and how much of what was linked in it belongs to each organism."""
    found: Counter[int] = Counter()
    for each in (each for caption in article for each in caption.annotations):
        found.update(e.tax_id for one in each.identifiers for e in kb.identified(one)[:1])
    return set().union(*(bag_of(c.text, words_of(c.text)) for c in article)), found


def tune_classifier(
    old: OrganismClassifier, examples: Sequence[Example], penalty: float
) -> OrganismClassifier:
    """`penalty` holds the weights near the old ones; it counts for less with more articles."""
    examples = [(bag, found) for bag, found in examples if found]
    if not examples:
        return old
    words = Vocabulary(
        old.words.article_counts | Vocabulary.of(bag for bag, _ in examples).article_counts
    )
    used = Counter(tax_id for _, found in examples for tax_id in found)
    more = sorted(o for o, n in used.items() if n >= _LEAST_ARTICLES and o not in old.organisms)
    organisms = [*old.organisms, *more]
    # A new organism starts as a copy of the last column, which stands for all others.
    start = torch.cat([old.weights, old.weights[:, -1:].expand(-1, len(more))], 1)
    start = torch.cat([start, start.new_zeros(len(words) - len(start), start.shape[1])])
    targets = np.zeros((len(examples), len(organisms) + 1), dtype=np.float32)
    for row, (_, found) in zip(targets, examples, strict=True):
        for tax_id, number in found.items():
            row[organisms.index(tax_id) if tax_id in organisms else -1] += number
    shares = torch.from_numpy(targets / targets.sum(1, keepdims=True))

    tuned = OrganismClassifier(words, organisms, start)
    encoded = tuned._encode([bag for bag, _ in examples])
    change = torch.zeros_like(start, requires_grad=True)
    optimizer = torch.optim.Adam([change], 0.1)
    for _ in range(_STEPS):
        tuned.weights = start + change
        loss = nn.functional.cross_entropy(tuned._scores(*encoded), shares, reduction="sum")
        optimizer.zero_grad()
        (loss + penalty * (change[1:].square().sum() + 100 * change[0].square().sum())).backward()
        optimizer.step()
    tuned.weights = (start + change).detach()
    return tuned
