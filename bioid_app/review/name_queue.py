"""The queue of names across a project: which to ask next, and how other articles use it."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from bioid_app.review.desk import Desk
from bioid_app.suggesting.errors import error_chances
from bioid_app.suggesting.names_to_ask import doubtful_names
from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.support.errors import InputError
from bioid_core.support.wording import count
from db.queries.papers import articles, name_errors
from db.queries.papers.name_errors import Asked
from db.queries.papers.queue import Filters
from db.store import Store, StoreError

if TYPE_CHECKING:
    from bioid_core.pipeline import Pipeline

# Each costs a ranking, while the curator waits.
_MOST_CHECKED = 4
_WAIT_SECONDS = 1.0
_AROUND = 45


class Line(NamedTuple):
    """A use in another article."""

    article: str
    organism: str
    before: str
    name: str
    after: str


@dataclass
class Desks:
    """One curator's. The last that was opened is used again, which spares a ranking."""

    store: Store
    pipeline: "Pipeline"
    curator_id: int
    last: Desk | None = None

    def at(self, article_id: int) -> Desk:
        desk = self.last
        if desk and (desk.article.id, desk.layer) == (article_id, self.curator_id):
            desk.reload()
            desk.rank()
        else:
            self.last = desk = Desk(self.store, self.pipeline, article_id, self.curator_id)
        return desk


def next_name(
    store: Store,
    desks: Desks | None,
    project_id: int,
    curator_id: int,
    filters: Filters,
    passed: Collection[tuple[int, str]],
) -> Asked | None:
    """Answers elsewhere may have settled a doubt, so its article is first estimated again."""

    def best(among: Collection[int] = ()) -> Asked | None:
        with store.reading() as db:
            return name_errors.most_worthwhile(
                db, project_id, curator_id, filters, passed=passed, among=among
            )

    checked: set[int] = set()
    while (asked := best()) and desks and asked.article_id not in checked:
        if len(checked) >= _MOST_CHECKED and (good_enough := best(checked)):
            return good_enough
        estimate_again(desks, asked.article_id)
        checked.add(asked.article_id)
    return asked


def estimate_again(desks: Desks, article_id: int) -> None:
    """Only the order depends on this, so a deleted article or a busy store is no error."""
    with suppress(InputError, StoreError):
        desk = desks.at(article_id)
        chances = error_chances(desk.pipeline, list(desk.mentions.values()), desk.evidence)
        errors = dict(zip(desk.mentions, chances, strict=True))
        in_captions = (at for at in desk.shown() if not at.in_passage)
        undecided = {at: desk.mentions[at] for at in in_captions if not desk.is_decided(at)}
        found = doubtful_names(undecided, errors)
        with desks.store.writing(wait=_WAIT_SECONDS) as db:
            if articles.lock_article(db, article_id):
                name_errors.replace_own_names(db, article_id, desks.curator_id, found)


def why(asked: Asked) -> str:
    here, elsewhere = round(asked.errors), round(asked.errors_elsewhere)
    gain = f"about {count(here, 'error')}" if here else "an error, perhaps,"
    more = f", and about {elsewhere} in other articles" if elsewhere else ""
    return f"An answer on {asked.name} should correct {gain} in this article{more}"


def lines(
    store: Store, kb: KnowledgeBase, project_id: int, curator_id: int, asked: Asked
) -> list[Line]:
    with store.reading() as db:
        uses = name_errors.uses_elsewhere(
            db, project_id, curator_id, asked.name, besides=asked.article_id
        )
    return [
        Line(
            article,
            kb.organisms.label(tax_id) if tax_id else "organism unknown",
            "…" * (start > _AROUND) + text[max(0, start - _AROUND) : start],
            text[start:end],
            text[end : end + _AROUND] + "…" * (end + _AROUND < len(text)),
        )
        for article, tax_id, text, start, end in uses
    ]
