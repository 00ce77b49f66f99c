"""What a curator corrects in the preview. It stays with its caption while the others change."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from itertools import accumulate
from typing import Any, NamedTuple

from bioid_app.importing.copies import Copy
from bioid_app.importing.figure_labels import label_of
from bioid_app.importing.identity import is_given_name
from bioid_core.formats import limits
from bioid_core.formats.article_names import article_name
from bioid_core.formats.caption_fields import named_paper
from bioid_core.formats.characters import storable
from bioid_core.text.article import Article
from bioid_core.text.captions import Caption
from bioid_core.text.markup import Styled

Key = tuple[str, int]
"""A caption's text as it was read, and how many equal ones came before it. Its id and its article's
name would not do, as both may follow from the rest of the input."""


class Row(NamedTuple):
    wanted: bool
    label: str
    text: str
    image: bytes | None = None
    """One that the curator chose, or an empty one for none."""

    @classmethod
    def of(cls, caption: Caption) -> "Row":
        return cls(True, label_of(caption), caption.text)


def keys_of(articles: Iterable[Article]) -> list[list[Key]]:
    seen: Counter[str] = Counter()

    def key(caption: Caption) -> Key:
        seen[caption.text] += 1
        return caption.text, seen[caption.text] - 1

    return [list(map(key, article.captions)) for article in articles]


@dataclass
class Corrections:
    names: dict[Key, str] = field(default_factory=dict)
    """Of articles, by their first caption."""
    answers: dict[str, int] = field(default_factory=dict)
    """`Copy.joins`, by the question that was asked."""
    _changes: dict[Key, dict[str, Any]] = field(default_factory=dict)

    def row(self, key: Key, caption: Caption) -> Row:
        return Row.of(caption)._replace(**self._changes.get(key, {}))

    def set(self, key: Key, caption: Caption, **cells: Any) -> None:
        """A text that was emptied goes back to what was read."""
        read, row = Row.of(caption)._asdict(), self.row(key, caption)._replace(**cells)._asdict()
        self._changes[key] = {
            name: value
            for name, value in row.items()
            if value != read[name] and not (isinstance(value, str) and not value.strip())
        }

    def missing(self, keys: Iterable[Key]) -> int:
        """How many corrected captions are not among these."""
        return sum(bool(self._changes[key]) for key in self._changes.keys() - keys)

    def corrected(self, key: Key, caption: Caption) -> Caption:
        changes = self._changes.get(key, {})
        if label := storable(changes.get("label", "")).strip():
            caption = replace(caption, id=label, figure=label)
        # A changed text would no longer fit its annotations' offsets.
        if "text" in changes and not caption.annotations:
            limits.check_caption_length(len(changes["text"]), f'"{caption.id}"')
            text, markup = _retyped(Styled(caption.text, caption.markup), storable(changes["text"]))
            caption = replace(caption, text=text, markup=markup, other_entities=())
        return caption

    def applied(self, article: Article, keys: Sequence[Key]) -> tuple[Copy, list[int]]:
        """The copy to add, and where each of its captions stands in the article."""
        rows = list(map(self.row, keys, article.captions))
        kept = [at for at, row in enumerate(rows) if row.wanted]
        read = [article.captions[at] for at in kept]
        captions = [self.corrected(keys[at], article.captions[at]) for at in kept]
        copy = Copy(
            replace(article, captions=tuple(captions)),
            as_read={n: own for n, own in enumerate(read) if own is not captions[n]},
            chosen_images={
                n: image for n, at in enumerate(kept) if (image := rows[at].image) is not None
            },
        )
        typed = storable(self.names.get(keys[0], "")) if keys else ""
        if (name := article_name(article=typed)) not in ("", article.name):
            # An identifier that is typed over was wrong. A mere name leaves the identifiers alone.
            stated = named_paper(name)
            identifiers = {
                k: getattr(stated, k) or getattr(article, k) for k in ("pmcid", "pmid", "doi")
            }
            renamed = replace(copy.article, name=name, file_name="", **identifiers)
            former = article.name if is_given_name(article) else ""
            copy = replace(copy, article=renamed, name_as_read=former)
        return copy, kept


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
