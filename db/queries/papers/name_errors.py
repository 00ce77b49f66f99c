"""The doubtful names of a project, and where they are used."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

from sqlalchemy import (
    ColumnElement,
    Connection,
    and_,
    case,
    delete,
    exists,
    func,
    insert,
    or_,
    select,
    tuple_,
)
from sqlalchemy.orm import aliased

from db.queries.decisions.precedents import is_answered
from db.queries.papers.queue import Filters, open_articles
from db.records import Place
from db.schema.base import LONGEST_NAME
from db.schema.decisions import StateRow
from db.schema.papers import ArticleRow, CaptionRow, NameRow, SuggestionRow

MODELS = -1
"""The layer of what is in doubt before any decision."""

# The share of a name's errors in other articles that its first answer is taken to correct.
_CARRIED = 0.5
_LISTED_USES = 200


class Name(NamedTuple):
    """A name in one article, at the use where it is best asked."""

    name: str
    place: Place
    errors: float
    worth: float


class Asked(NamedTuple):
    name: str
    article_id: int
    place: Place
    errors: float
    """That the answer is expected to correct in this article."""
    errors_elsewhere: float


class Use(NamedTuple):
    article: str
    tax_id: int
    caption: str
    start: int
    end: int


def replace_names(db: Connection, article_id: int, names: Iterable[Name]) -> None:
    """New suggestions also end what was estimated at curators' desks. Hold the article's lock."""
    db.execute(delete(NameRow).filter_by(article_id=article_id))
    _insert(db, article_id, MODELS, names)


def replace_own_names(db: Connection, article_id: int, layer: int, names: Sequence[Name]) -> None:
    """What one curator's desk doubts takes the place of what the models did, for them alone."""
    row = NameRow
    db.execute(delete(row).filter_by(article_id=article_id, layer=layer))
    # A decided name keeps the models' row, so that it comes back when the decision is undone.
    undecided = select(row.name, row.caption_id, row.start, row.end).where(
        row.article_id == article_id, row.layer == MODELS, ~_is_decided(layer, article_id, row)
    )
    cleared = [Name(name, Place(*place), 0.0, 0.0) for name, *place in db.execute(undecided)]
    _insert(db, article_id, layer, [*cleared, *names])


def _insert(db: Connection, article_id: int, layer: int, names: Iterable[Name]) -> None:
    """A name may be in doubt twice, as in two organisms; the greater doubt is kept."""
    kept = {each.name: each for each in sorted(names, key=lambda each: each.worth)}
    rows = [
        {"article_id": article_id, "layer": layer, "name": name, "errors": errors, "worth": worth}
        | place._asdict()
        for name, place, errors, worth in kept.values()
        if len(name) <= LONGEST_NAME
    ]
    if rows:
        db.execute(insert(NameRow), rows)


def most_worthwhile(
    db: Connection,
    project_id: int,
    curator_id: int,
    filters: Filters,
    *,
    passed: Collection[tuple[int, str]] = (),
    among: Collection[int] = (),
) -> Asked | None:
    """The name whose answer would correct most, in the article where it is most in doubt.

    `passed` are pairs of an article and a name. `among` are the only articles to look in.
    """
    row, own = NameRow, aliased(NameRow)
    is_overridden = exists().where(
        own.name == row.name, own.article_id == row.article_id, own.layer == curator_id
    )
    waits = [
        row.worth > 0,
        ~_is_decided(curator_id, row.article_id, row),
        or_(row.layer == curator_id, and_(row.layer == MODELS, ~is_overridden)),
        (row.article_id + 0).in_(open_articles(project_id, curator_id, filters)),
    ]
    if passed:
        waits.append(tuple_(row.article_id, row.name).not_in(passed))
    if among:
        waits.append(row.article_id.in_(among))
    # Sifted first, the rows are read in their articles' order, which is several times quicker.
    waiting = select(row.name, row.worth, row.errors).where(*waits).cte()
    left = waiting.prefix_with("MATERIALIZED").c
    answered, most = is_answered(left.name, project_id, curator_id), func.max(left.worth)
    worth = case(
        (answered, (1 - _CARRIED) * most), else_=most + _CARRIED * (func.sum(left.worth) - most)
    )
    query = select(left.name, answered, func.sum(left.errors)).group_by(left.name)
    if (best := db.execute(query.order_by(worth.desc(), left.name).limit(1)).first()) is None:
        return None
    name, was_answered, total = best
    uses = select(row).filter_by(name=name).where(*waits)
    if (at := db.execute(uses.order_by(row.worth.desc(), row.article_id)).first()) is None:
        return None
    elsewhere = 0.0 if was_answered else _CARRIED * (total - at.errors)
    return Asked(name, at.article_id, Place(at.caption_id, at.start, at.end), at.errors, elsewhere)


def uses_elsewhere(
    db: Connection, project_id: int, curator_id: int, name: str, *, besides: int
) -> list[Use]:
    """An undecided one from each article that the queue might serve, among the first uses."""
    row, article = SuggestionRow, CaptionRow.article_id
    query = (
        select(ArticleRow.key, ArticleRow.tax_id, CaptionRow.text, row.start, row.end)
        .select_from(row)
        .join(CaptionRow)
        .join(ArticleRow)
        .where(
            row.text == name,
            (article + 0).in_(open_articles(project_id, curator_id, Filters(), [besides])),
            ~_is_decided(curator_id, article, row),
        )
    )
    found = sorted(Use(*each) for each in db.execute(query.limit(_LISTED_USES)))
    return list({use.article: use for use in found}.values())


def _is_decided(
    curator_id: int, article: Any, span: type[NameRow | SuggestionRow]
) -> ColumnElement[bool]:
    """The curator has a decision on or over the span, or has completed its caption."""
    state = StateRow
    over = and_(state.start < span.end, span.start < state.end, state.outcome != "open")
    return exists().where(
        state.article_id == article,
        state.layer == curator_id,
        state.caption_id == span.caption_id,
        or_(over, state.outcome == "complete"),
    )
