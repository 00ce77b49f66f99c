"""The tokens of many captions as arrays. Python sees each distinct word once."""

import re
from collections.abc import Callable, Collection, Sequence
from itertools import accumulate, chain, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bioid_core.recognizer.plain_words import are_plain, worth_reading
from bioid_core.support.numbering import number, ranges
from bioid_core.text.captions import Caption
from bioid_core.text.markup import Style
from bioid_core.text.tokens import WORD, Pieces, finer_pieces, pieces

Numbers = NDArray[np.int64]

_AROUND_WORDS = re.compile(f"({WORD.pattern})")


class Tokenizer(NamedTuple):
    pieces: Callable[[str], Pieces]
    cutting_styles: tuple[Style, ...] = ()
    """A word ends where one of these begins or ends."""

    def words(self, caption: Caption) -> tuple[list[str], list[int]]:
        """With where each starts. Splitting is twice as quick as making a match for each."""
        cuts = {0, len(caption.text)}
        cuts.update(at for m in caption.markup if m.style in self.cutting_styles for at in m[:2])
        words: list[str] = []
        starts: list[int] = []
        for start, end in pairwise(sorted(cuts)):
            parts = _AROUND_WORDS.split(caption.text[start:end])
            words += parts[1::2]
            starts += list(accumulate(map(len, parts), initial=start))[1:-1:2]
        return words, starts


TOKENIZERS = {
    "flat": Tokenizer(pieces),
    "marked": Tokenizer(finer_pieces, ("italic", "sup", "sub")),
}


class Tokens:
    """Tokens are counted through all captions, and each array has a row for each."""

    def __init__(
        self, articles: Sequence[Sequence[Caption]], tokenizer: str, plain: Collection[str] = ()
    ) -> None:
        """Long runs of `plain` words are left out."""
        self.captions = [caption for article in articles for caption in article]
        chosen = TOKENIZERS[tokenizer]
        found = list(map(chosen.words, self.captions))
        words, word_of = number(chain.from_iterable(each for each, _ in found))
        word_starts = np.fromiter(chain.from_iterable(each for _, each in found), np.int64)
        caption_of = np.repeat(np.arange(len(found)), [len(each) for each, _ in found])
        if plain:
            marked = ~are_plain(words, plain)[word_of]
            read = worth_reading(self.captions, marked, caption_of, word_starts)
            used, word_of = np.unique(word_of[read], return_inverse=True)
            words = [words[at] for at in used.tolist()]
            word_starts, caption_of = word_starts[read], caption_of[read]
        cut = list(map(chosen.pieces, words))
        sizes = np.fromiter(map(len, cut), np.int64, len(cut))
        piece_of = ranges((np.cumsum(sizes) - sizes)[word_of], sizes[word_of])
        match_of = np.repeat(np.arange(len(word_of)), sizes[word_of])
        word_starts, self.caption_of = word_starts[match_of], caption_of[match_of]
        flat = [piece for each in cut for piece in each]
        self.starts = word_starts + np.array([piece[0] for piece in flat], np.int64)[piece_of]
        self.ends = word_starts + np.array([piece[1] for piece in flat], np.int64)[piece_of]
        self.article_of = np.repeat(np.arange(len(articles)), list(map(len, articles)))[
            self.caption_of
        ]
        self.firsts: list[int] = self.caption_of.searchsorted(range(len(found) + 1)).tolist()
        """Each caption's first token, and last of all the number of tokens."""

        self.twins, twin_of = number(
            (text, word if len(each) > 1 else text)
            for word, each in zip(words, cut, strict=True)
            for _, _, text in each
        )
        """The distinct pairs of a token's text and the word it is cut from."""
        self.twin_of = twin_of[piece_of]
        self.spellings, spelling_of = number(text for text, _ in self.twins)
        """The distinct texts."""
        self.spelling_of = spelling_of[self.twin_of]

    def __len__(self) -> int:
        return len(self.starts)

    def place(self, first: int, last: int) -> tuple[int, int, int]:
        """The caption number, start and end of a run of tokens."""
        return self.caption_of.item(first), self.starts.item(first), self.ends.item(last)

    def covering(self, spans: Sequence[tuple[int, int, int]]) -> tuple[Numbers, Numbers]:
        """For each caption number, start and end: the first token it touches, and the one after."""
        captions, starts, ends = np.array(spans, np.int64).reshape(-1, 3).T
        owners, captions = self.caption_of << 32, captions << 32
        return (
            (owners + self.ends).searchsorted(captions + starts, "right"),
            (owners + self.starts).searchsorted(captions + ends, "left"),
        )

    def styled(self, style: Style) -> NDArray[np.bool_]:
        firsts, afters = self.covering(
            [
                (at, each.start, each.end)
                for at, caption in enumerate(self.captions)
                for each in caption.markup
                if each.style == style
            ]
        )
        flags = np.zeros(len(self), np.bool_)
        flags[ranges(firsts, np.maximum(afters - firsts, 0))] = True
        return flags
