"""What the training captions' curators took each name for, as a lexicon for the recognizer."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from bioid_core.kb.lookup.lexicon import Lexicon
from bioid_core.recognizer.knowledge import Phrases
from bioid_core.recognizer.tokenizing import Numbers, Tokens
from bioid_core.text.captions import Caption

FOLDS = 10

_GENE, _OCCURS = 0, 5
_COLUMNS = {"cell": 1, "organism": 2, "molecule": 3, "tissue": 4, "subcellular": 4}

Hashes = NDArray[np.uint64]


def remembered_names(
    articles: Sequence[Sequence[Caption]], tokenizer: str
) -> tuple[Lexicon, list[Lexicon]]:
    """The lexicon of all articles, and one without each fold: every FOLDS-th article.

    A network that learned from an article's own names would trust them blindly.
    """
    uses = [_uses(each, tokenizer) for each in articles]
    names = np.unique(np.concatenate([hashes for each in uses for hashes in each[:_OCCURS]]))
    counts = np.zeros((FOLDS, _OCCURS + 1, len(names)), np.int64)
    for at, each in enumerate(uses):
        for column, hashes in enumerate(each):
            places = np.minimum(names.searchsorted(hashes), len(names) - 1)
            if len(names):
                counts[at % FOLDS, column, places[names[places] == hashes]] += 1
    total = counts.sum(0)
    return _lexicon(names, total), [_lexicon(names, total - own) for own in counts]


def _uses(article: Sequence[Caption], tokenizer: str) -> list[Hashes]:
    """The names in each column."""
    tokens = Tokens([article], tokenizer)
    phrases = Phrases(tokens)
    spans: list[list[tuple[int, int, int]]] = [[] for _ in range(_OCCURS)]
    for at, caption in enumerate(article):
        spans[_GENE] += ((at, each.start, each.end) for each in caption.annotations)
        for each in caption.other_entities:
            if column := _COLUMNS.get(each.type):
                spans[column].append((at, each.start, each.end))
    places = phrases.firsts << 32 | phrases.lasts + 1
    labelled = (firsts << 32 | afters for firsts, afters in map(tokens.covering, spans))
    return [*(phrases.folded[np.isin(places, each)] for each in labelled), phrases.distinct]


def _lexicon(names: Hashes, articles: Numbers) -> Lexicon:
    """`articles` counts, for each column and name, the articles that use it so."""
    genes, shares = articles[_GENE], articles[:_OCCURS] / np.maximum(articles[_OCCURS], 1)
    bits = [
        (genes > 0) & (shares[_GENE] < 0.15),
        shares[_GENE] >= 0.15,
        shares[_GENE] >= 0.5,
        (genes >= 3) & (shares[_GENE] >= 0.8),
        *(shares[_GENE + 1 :] >= 0.3),
    ]
    classes = np.packbits(bits, axis=0, bitorder="little")[0]
    return Lexicon(names[classes > 0], classes[classes > 0])
