"""Part of speech and chunk tags, from the tagger and parser that TextBlob carries."""

import warnings
from bisect import bisect_right
from collections.abc import Iterable
from functools import lru_cache

from bioid_core.support.errors import BioidError
from bioid_core.text.tokens import WORD

PARTS_OF_SPEECH = (
    "? CC CD DT EX FW IN JJ JJR JJS LS MD NN NNS NNP NNPS PDT POS PRP PRP$ RB RBR RBS RP SYM TO UH "
    "VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB . , : ( )"
).split()
CHUNKS = ["O", *(f"{p}-{kind}" for kind in ("NP", "VP", "PP", "ADJP", "ADVP") for p in "BI")]

_NUMBERS = {tag: number for tags in (PARTS_OF_SPEECH, CHUNKS) for number, tag in enumerate(tags)}


def linguistic_tags(text: str, places: Iterable[int]) -> list[tuple[int, int]]:
    """Whole words are tagged, since the tagger knows no pieces; each place gets its word's tags."""
    starts, tags = _tag_words(text)
    return [tags[bisect_right(starts, place) - 1] for place in places]


@lru_cache(maxsize=20_000)
def _tag_words(text: str) -> tuple[list[int], list[tuple[int, int]]]:
    try:
        from textblob.en import parser
    except ImportError as error:
        raise BioidError(
            'Part of speech and chunks need an optional extra: pip install ".[paper]"'
        ) from error
    words = list(WORD.finditer(text))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ResourceWarning)  # TextBlob leaves its lexicon file open.
        rows = parser.find_chunks(parser.find_tags([word[0] for word in words]))
    tags = [(_NUMBERS.get(row[1], 0), _NUMBERS.get(row[2], 0)) for row in rows]
    return [word.start() for word in words], tags
