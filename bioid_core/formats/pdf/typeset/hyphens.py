"""Telling a compound's hyphen at a line's end from a typesetter's, by the paper's own words."""

import re
from collections.abc import Iterable, Iterator

from bioid_core.text.markup import Styled

_BROKEN = re.compile(r"\b([a-z]+)-\n([a-z]+)\b")
_WORD = re.compile(r"(?=\b([a-z]+)\b(-[a-z]+\b)?)")
_SHORTEST_PART = 4
_ENOUGH_TO_TELL = 3


class Vocabulary:
    def __init__(self, lines: Iterable[str]) -> None:
        text = "\n".join(lines).lower()
        found = set(_WORD.findall(" ".join(set(_BROKEN.sub(" ", text).split()))))
        self._words = {word for word, _ in found} | {word + rest for word, rest in found}
        broken = _BROKEN.findall(text)
        divided = sum(left + right in self._words for left, right in broken)
        # Word processors divide no words unless they are told to.
        self._divides = len(broken) < _ENOUGH_TO_TELL or divided > 0.2 * len(broken)

    def with_compounds_joined(self, lines: list[Styled]) -> Iterator[Styled]:
        """The hyphens that this cannot vouch for are left to the rules for any text."""
        start = 0
        for index, line in enumerate(lines, 1):
            if index == len(lines) or not self._is_compound(line.text, lines[index].text):
                yield Styled.joined(lines[start:index])
                start = index

    def _is_compound(self, line: str, following: str) -> bool:
        match = _BROKEN.search(f"{line[-40:]}\n{following[:40]}".lower())
        if not match or match[2] in ("and", "or", "to"):
            return False
        parts = match.groups()
        if "-".join(parts) in self._words or not self._divides:
            return True
        are_words = all(len(part) >= _SHORTEST_PART and part in self._words for part in parts)
        return are_words and "".join(parts) not in self._words
