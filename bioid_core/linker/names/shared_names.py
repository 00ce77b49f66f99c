"""Which of the genes that share a name is meant, by the field that the legends speak of."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path

GENES: dict[str, dict[str, str]] = tomllib.loads(
    Path(__file__).with_suffix(".toml").read_text("utf-8")
)
_SHORTEST_STEM = 6


def meant_by(folded: str, texts: Sequence[str]) -> tuple[str, str] | None:
    """The gene's symbol and a word of its field, if that has over twice the words of the others."""
    found = {symbol: _found(words, texts) for symbol, words in GENES.get(folded, {}).items()}
    for symbol, words in found.items():
        if len(words) > 2 * (sum(map(len, found.values())) - len(words)):
            return symbol, words[0]
    return None


def _found(words: str, texts: Sequence[str]) -> list[str]:
    text = "\n".join(texts)
    return [match[0] for word in words.split() if (match := _pattern(word).search(text))]


@cache
def _pattern(word: str) -> re.Pattern[str]:
    ending = "[a-z]*" if len(word) >= _SHORTEST_STEM else "(?![a-z])"
    return re.compile(f"(?<![a-z]){word}{ending}", re.IGNORECASE)
