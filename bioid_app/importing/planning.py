"""What adding would do, for the preview to show and to ask about. Nothing is stored."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from bioid_app.importing import identity
from bioid_app.importing.adding import turn
from bioid_app.importing.copies import Copy, twins_in
from bioid_app.importing.identity import Match
from db.queries.papers import articles, identities
from db.queries.papers.articles import StoredArticle
from db.store import Store

_MOST_COMPARED = 20
"""Copies that are added together are compared each with each, up to so many."""


class Twin(NamedTuple):
    """The stored caption that one of the copy's is."""

    article: StoredArticle
    caption_id: int


@dataclass
class Plan:
    copy: Copy
    matches: list[Match] = field(default_factory=list)
    """The articles that it is or may be, the surest first."""

    @property
    def is_in_doubt(self) -> bool:
        return bool(self.matches and self.matches[0].doubt and self.copy.joins is None)

    @property
    def target(self) -> int:
        """As in `Copy.joins`; 0 for a new article."""
        if self.copy.joins is None and self.matches and not self.is_in_doubt:
            return self.matches[0].article_id
        return self.copy.joins or 0

    def answered(self, joins: int | None) -> None:
        self.copy = replace(self.copy, joins=joins)


def plans(
    store: Store, project_id: int, copies: Sequence[Copy], asked: Collection[int]
) -> list[Plan]:
    """One for each copy. Only those at the positions `asked` are looked up."""
    if asked:
        identities.ensure_indexed(store)
    found = [Plan(copy) for copy in copies]
    order = sorted(asked, key=lambda at: turn(copies[at].article))
    with store.reading() as db:
        for done, at in enumerate(order):
            if (copy := copies[at]).joins is not None:
                continue
            matches = identity.find_matches(db, project_id, copy.article)
            if len(copies) <= _MOST_COMPARED and not any(not each.doubt for each in matches):
                earlier = (n for n in order[:done] if found[n].target == 0)
                others = (
                    identity.match_unstored(copy.article, copies[n].article, -1 - n)
                    for n in earlier
                )
                matches = sorted([*matches, *filter(None, others)], key=lambda m: bool(m.doubt))
            found[at].matches = matches
    return found


def stored_twins(store: Store, plan: Plan) -> dict[int, Twin]:
    """By position in the copy."""
    with store.reading() as db:
        stored = articles.read_article(db, plan.target) if plan.target > 0 else None
    if stored is None:
        return {}
    return {n: Twin(stored, at) for n, at in twins_in(stored, plan.copy.article).items()}
