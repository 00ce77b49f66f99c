"""Long runs of plain words, such as a legend's statistics, hold no name and need no network."""

from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from bioid_core.recognizer.entities import FOUND_TYPES
from bioid_core.text.captions import Caption
from bioid_core.text.tokens import WORD

_CONTEXT_WORDS = 5
"""So many words on each side of any other word are read. Punctuation marks count as words."""

_LEAST_ARTICLES = 5
_MOST_IN_NAMES = 0.02
# These mark panels and P values. In a name, as in "cyclin B", they stand beside another word.
_LABELS = frozenset("ABCDEFGHIP")


def plain_words(articles: Sequence[Sequence[Caption]]) -> frozenset[str]:
    """Those that many articles use, in this letter case, and hardly ever in a name."""
    users = Counter(
        word for article in articles for word in {w for c in article for w in WORD.findall(c.text)}
    )
    common = frozenset(word for word, count in users.items() if count >= _LEAST_ARTICLES)
    return common - naming_words([c for each in articles for c in each]) | (common & _LABELS)


def naming_words(captions: Sequence[Caption]) -> set[str]:
    """Those that are a part of some name in more than a small share of their uses."""
    uses, in_names = Counter[str](), Counter[str]()
    for caption in captions:
        named = bytearray(len(caption.text))
        spans = [(each.start, each.end) for each in caption.annotations]
        spans += ((e.start, e.end) for e in caption.other_entities if e.type in FOUND_TYPES)
        for start, end in spans:
            named[start:end] = b"\1" * (end - start)
        for word in WORD.finditer(caption.text):
            uses[word[0]] += 1
            in_names[word[0]] += 1 in named[word.start() : word.end()]
    return {word for word, count in in_names.items() if count > _MOST_IN_NAMES * uses[word]}


def are_plain(words: Sequence[str], plain: Collection[str]) -> NDArray[np.bool_]:
    """Numbers and punctuation are plain too."""
    flags = (word in plain or word.isdigit() or not word.isalnum() for word in words)
    return np.fromiter(flags, np.bool_, len(words))


def worth_reading(
    captions: Sequence[Caption],
    marked: NDArray[np.bool_],
    caption_of: NDArray[np.int64],
    starts: NDArray[np.int64],
) -> NDArray[np.bool_]:
    """For each word, whether it is near a marked word or italics, or begins its caption."""
    places, marked = caption_of << 32 | starts, marked.copy()
    for at, caption in enumerate(captions):
        # A fly's gene may be any plain word. One letter in italics is the P or n of a test.
        for start, end, style in caption.markup:
            if style == "italic" and end - start > 1:
                marked[slice(*places.searchsorted([at << 32 | start, at << 32 | end]))] = True
    steps = np.arange(len(marked)) + caption_of * _CONTEXT_WORDS
    marks = steps[marked]
    before = marks.searchsorted(steps - _CONTEXT_WORDS)
    is_near = marks.searchsorted(steps + _CONTEXT_WORDS, "right") > before
    return is_near | (np.diff(caption_of, prepend=-1) > 0)
