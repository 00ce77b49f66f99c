"""A mention as the gene table reads it, whether a model, a curator or a file made it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from bioid_core.linker.names.nomenclature import WrittenName, read_name
from bioid_core.linker.names.tags import may_be_tag
from bioid_core.text.article import Article
from bioid_core.text.captions import USES, Annotation, Caption, Use
from bioid_core.text.folding import fold
from bioid_core.text.gold import Status, status_of
from bioid_core.text.panels import find_panels

TAG = "tag or reporter"
NO_VARIANT = "-"
"""A curator's word that a name has none, where the nomenclature finds one."""

_FIGURE_WORD = re.compile(r"^fig(?:ure)?\b\.?\s*", re.IGNORECASE)
_USE_OF_ROLE: dict[str, Use] = {"reporter": "tool", "component": "tool", "normalizing": "control"}


@dataclass(frozen=True, slots=True)
class GeneMention:
    caption: int | None
    """Its caption's position in the article, or else its passage's."""
    passage: int | None
    source: Caption
    """That caption, or the passage as one."""
    annotation: Annotation
    written: WrittenName

    @property
    def order(self) -> tuple[bool, int, int, int]:
        at = self.caption or self.passage or 0
        return self.caption is None, at, self.annotation.start, self.annotation.end

    @property
    def text(self) -> str:
        return self.source.text[self.annotation.start : self.annotation.end]

    @property
    def spelling(self) -> str:
        return self.written.name if self.written.is_member else self.text

    @property
    def figure(self) -> str:
        """Or the place of its passage."""
        return self.source.figure or self.source.id

    @property
    def panel(self) -> str:
        """As `2A`; outside any panel, `2`. Empty in a passage."""
        if self.caption is None:
            return ""
        panels, start = find_panels(self.source.text, self.source.markup), self.annotation.start
        letters = next((each.label for each in panels if each.start <= start < each.end), "")
        figure = _FIGURE_WORD.sub("", self.figure)
        # A file's caption may be one panel, and have the letter in its label already.
        return figure if figure.endswith(letters) else figure + letters

    @property
    def status(self) -> Status:
        return status_of(self.annotation)

    @property
    def role(self) -> str:
        return self.detail("role")

    @property
    def role_confirmed(self) -> bool:
        return self.detail("role_confirmed") == "yes"

    @property
    def is_tag(self) -> bool:
        """A corpus gives no reason for leaving GFP without an ID."""
        reason = self.detail("no_id_reason")
        return reason == TAG if reason else may_be_tag(fold(self.text))

    @property
    def variant(self) -> str:
        variant = self.detail("variant") or self.written.variant
        return "" if variant == NO_VARIANT else variant

    @property
    def stated_use(self) -> Use | None:
        use = self.detail("use")
        return use if use in USES else None

    @property
    def use(self) -> Use:
        written = None if self.role_confirmed else self.written.use
        # The corpora call a mutant strain a component of the experiment.
        is_mutant = self.role == "component" and self.variant and not self.role_confirmed
        is_mutant = is_mutant and not may_be_tag(fold(self.written.name))
        by_role = "studied" if is_mutant else _USE_OF_ROLE.get(self.role, "studied")
        return self.stated_use or written or by_role

    def detail(self, name: str) -> str:
        return self.annotation.details.get(name, "")

    def chance(self, name: str) -> float:
        """The answer's `score` or the span's `confidence`; 1 where no model gave one."""
        try:
            chance = float(self.detail(name))
        except ValueError:
            return 1.0
        return chance if 0 <= chance <= 1 else 1.0


def mentions_of(article: Article) -> Iterator[GeneMention]:
    for at, caption in enumerate(article.captions):
        for each in caption.annotations:
            yield GeneMention(at, None, caption, each, read_name(caption, each.start, each.end))
    for at, passage in enumerate(article.passages):
        for each in passage.annotations:
            source = Caption(id=passage.where, article=article.name, text=passage.text)
            yield GeneMention(None, at, source, each, read_name(source, each.start, each.end))
