"""Type styles, kept as offsets beside a text."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from itertools import accumulate
from typing import Literal, NamedTuple, get_args

Style = Literal["italic", "bold", "sup", "sub"]
STYLES: tuple[Style, ...] = get_args(Style)
Run = tuple[str, Iterable[Style]]
"""A piece of text that is set in one way."""


class Markup(NamedTuple):
    start: int
    end: int
    style: Style


class Styled(NamedTuple):
    text: str = ""
    markup: tuple[Markup, ...] = ()

    @classmethod
    def of_runs(cls, runs: Iterable[Run]) -> "Styled":
        parts, markup, length = [], [], 0
        for text, styles in runs:
            markup += [Markup(length, length + len(text), style) for style in styles]
            parts.append(text)
            length += len(text)
        return cls("".join(parts), merged(markup))

    @classmethod
    def joined(cls, parts: Iterable["Styled"], between: str = "") -> "Styled":
        texts, markup, shift = [], [], 0
        for part in parts:
            markup += [Markup(m.start + shift, m.end + shift, m.style) for m in part.markup]
            texts.append(part.text)
            shift += len(part.text) + len(between)
        return cls(between.join(texts), merged(markup))

    def cut(self, start: int, end: int | None = None) -> "Styled":
        text = self.text[start:end]
        moved = (
            Markup(max(m.start - start, 0), min(m.end - start, len(text)), m.style)
            for m in self.markup
        )
        return Styled(text, merged(moved))

    def lines(self) -> list["Styled"]:
        """Split at each line feed."""
        texts = self.text.split("\n")
        starts = [0, *accumulate(len(text) + 1 for text in texts)]
        markup: list[list[Markup]] = [[] for _ in texts]
        for start, end, style in self.markup:
            for at in range(bisect_right(starts, start) - 1, bisect_left(starts, end)):
                shift = starts[at]
                markup[at].append(
                    Markup(max(start - shift, 0), min(end - shift, len(texts[at])), style)
                )
        return [Styled(text, merged(found)) for text, found in zip(texts, markup, strict=True)]

    def tidied(self, text: str) -> "Styled":
        """The markup on a copy of the text in which only white space was added or changed, and
        any character may have been dropped. No stretch begins or ends with white space."""
        if not self.markup:
            return Styled(text)
        kept = [index for index, character in enumerate(text) if not character.isspace()]
        origins, position = [], 0
        for index in kept:
            position = self.text.index(text[index], position) + 1
            origins.append(position - 1)
        markup = []
        for start, end, style in self.markup:
            first, last = bisect_left(origins, start), bisect_left(origins, end) - 1
            if first <= last:
                markup.append(Markup(kept[first], kept[last] + 1, style))
        return Styled(text, merged(markup))


def merged(markup: Iterable[Markup]) -> tuple[Markup, ...]:
    """In order, without empty stretches, and with those of one style that touch made one."""
    result: list[Markup] = []
    latest: dict[Style, int] = {}
    for each in sorted(m for m in markup if m.start < m.end):
        index = latest.get(each.style)
        if index is not None and result[index].end >= each.start:
            result[index] = result[index]._replace(end=max(each.end, result[index].end))
        else:
            latest[each.style] = len(result)
            result.append(each)
    return tuple(sorted(result))
