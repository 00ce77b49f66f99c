"""What a curator corrects in the preview. It stays with its caption while the others change."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from itertools import accumulate
from typing import Any, NamedTuple

from bioid_core.formats import limits
from bioid_core.formats.article_names import article_name
from bioid_core.formats.caption_fields import named_paper
from bioid_core.formats.characters import storable
from bioid_core.text.captions import Caption
from bioid_core.text.markup import Styled

Key = tuple[str, int]
"""A caption's text as it was read, and how many equal ones came before it. Its id and its article's
name would not do, as both may follow from the rest of the input."""


class Row(NamedTuple):
    wanted: bool
    article: str
    label: str
    text: str

    @classmethod
    def of(cls, caption: Caption) -> "Row":
        return cls(True, caption.article, caption.figure or caption.id, caption.text)


def keys_of(captions: Iterable[Caption]) -> list[Key]:
    seen: Counter[str] = Counter()
    keys = []
    for caption in captions:
        keys.append((caption.text, seen[caption.text]))
        seen[caption.text] += 1
    return keys


@dataclass
class Corrections:
    _changes: dict[Key, dict[str, Any]] = field(default_factory=dict)

    def row(self, key: Key, caption: Caption) -> Row:
        return Row.of(caption)._replace(**self._changes.get(key, {}))

    def set(self, key: Key, caption: Caption, **cells: Any) -> None:
        """A cell that was emptied goes back to what was read."""
        read, row = Row.of(caption)._asdict(), self.row(key, caption)._replace(**cells)._asdict()
        self._changes[key] = {
            name: value
            for name, value in row.items()
            if value != read[name]
            and (name == "wanted" or (isinstance(value, str) and value.strip()))
        }

    def missing(self, keys: Iterable[Key]) -> int:
        """How many corrected captions are not among these."""
        return sum(bool(self._changes[key]) for key in self._changes.keys() - keys)

    def applied(self, key: Key, caption: Caption) -> Caption:
        changes = self._changes.get(key, {})
        if label := storable(changes.get("label", "")).strip():
            caption = replace(caption, id=label, figure=label)
        if typed := storable(changes.get("article", "")):
            paper = named_paper(typed).filled_from(caption.paper)
            caption = replace(
                caption, article=article_name(article=typed), paper=paper, doi=paper.doi
            )
        # A changed text would no longer fit its annotations' offsets.
        if "text" in changes and not caption.annotations:
            limits.check_caption_length(len(changes["text"]), f'"{caption.id}"')
            text, markup = _retyped(Styled(caption.text, caption.markup), storable(changes["text"]))
            caption = replace(caption, text=text, markup=markup, other_entities=())
        return caption


def _retyped(old: Styled, text: str) -> Styled:
    """The words that were left alone keep their markup."""
    if not old.markup:
        return Styled(text)
    before, after = old.text.split(" "), text.split(" ")
    starts = [0, *accumulate(len(word) + 1 for word in before)]
    parts = (
        old.cut(starts[a], starts[b] - 1) if how == "equal" else Styled(" ".join(after[c:d]))
        for how, a, b, c, d in SequenceMatcher(None, before, after).get_opcodes()
        if how != "delete"
    )
    return Styled.joined(parts, " ")
