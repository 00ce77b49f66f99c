"""Who has claimed which article, or was assigned to it. Writers hold the article's lock."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any, NamedTuple

from sqlalchemy import (
    ColumnElement,
    Connection,
    and_,
    bindparam,
    delete,
    exists,
    func,
    or_,
    select,
    update,
)
from sqlalchemy.orm import aliased

from db.dialects import add_new
from db.queries.papers.articles import draw
from db.records import ADJUDICATION
from db.schema.decisions import ActionRow, StateRow
from db.schema.papers import ArticleRow, CaptionRow
from db.schema.team import AssignmentRow, CuratorRow, ProjectRow


class Standing(NamedTuple):
    key: str
    blind: bool
    captions: int
    finished: int
    """Captions that as many curators have completed as the article takes."""

    @property
    def seats(self) -> int:
        return seats(self.blind)

    @property
    def is_finished(self) -> bool:
        return self.finished == self.captions


def seats(blind: bool) -> int:
    """How many curators an article takes."""
    return 2 if blind else 1


def holders(db: Connection, article_id: int) -> dict[int, str]:
    """Curators' names by id."""
    query = select(CuratorRow.id, CuratorRow.name).join(AssignmentRow)
    return {at: name for at, name in db.execute(query.filter_by(article_id=article_id))}


def readers(db: Connection, project_id: int) -> defaultdict[int, set[str]]:
    """The curators of each article."""
    query = select(AssignmentRow.article_id, CuratorRow.name).join(CuratorRow).join(ArticleRow)
    found = defaultdict(set)
    for article_id, name in db.execute(query.where(ArticleRow.project_id == project_id)):
        found[article_id].add(name)
    return found


def heading(db: Connection, article_id: int) -> tuple[str, bool]:
    """The article's key, and whether it is blind."""
    key, blind = db.execute(select(ArticleRow.key, ArticleRow.blind).filter_by(id=article_id)).one()
    return key, blind


def add_holders(db: Connection, places: Collection[tuple[int, int]]) -> None:
    """Pairs of article and curator."""
    add_new(db, AssignmentRow, ({"article_id": at, "curator_id": who} for at, who in places))


def lock_seats(db: Connection, project_id: int) -> dict[int, int]:
    """How many curators each article takes. All stay locked until the transaction ends."""
    query = select(ArticleRow.id, ArticleRow.blind).filter_by(project_id=project_id)
    locked = db.execute(query.order_by(ArticleRow.id).with_for_update())
    return {article_id: seats(blind) for article_id, blind in locked}


def remove_holders(db: Connection, article_id: int, curator_ids: Collection[int]) -> None:
    statement = delete(AssignmentRow).filter_by(article_id=article_id)
    db.execute(statement.where(AssignmentRow.curator_id.in_(curator_ids)))


def blind_to(curator_id: int) -> ColumnElement[bool]:
    """The article is blind, and this curator has still to read it, or may yet be given it."""
    colleague = aliased(CuratorRow)
    seated = select(func.count(colleague.id)).where(
        or_(_is_assigned(colleague.id), ~_has_unread(colleague.id))
    )
    may_read = or_(_is_assigned(curator_id), seated.scalar_subquery() < seats(blind=True))
    return and_(ArticleRow.blind, _has_unread(curator_id), may_read)


def is_blind_to(db: Connection, article_id: int, curator_id: int) -> bool:
    return bool(
        db.scalar(select(ArticleRow.id).filter_by(id=article_id).where(blind_to(curator_id)))
    )


def _is_assigned(curator_id: Any) -> ColumnElement[bool]:
    claim = aliased(AssignmentRow)
    found = exists().where(claim.article_id == ArticleRow.id, claim.curator_id == curator_id)
    return found.correlate_except(claim)


def _has_unread(curator_id: Any) -> ColumnElement[bool]:
    caption, mark = aliased(CaptionRow), aliased(StateRow)
    read = exists().where(
        mark.article_id == caption.article_id,
        mark.layer == curator_id,
        mark.caption_id == caption.id,
        mark.outcome == "complete",
    )
    unread = exists().where(caption.article_id == ArticleRow.id, ~read.correlate_except(mark))
    return unread.correlate_except(caption)


def was_assigned_blind(db: Connection, article_id: int) -> bool:
    return bool(db.scalar(select(ArticleRow.assigned_blind).filter_by(id=article_id)))


def set_blind(db: Connection, article_id: int, *, blind: bool) -> None:
    statement = update(ArticleRow).filter_by(id=article_id)
    db.execute(statement.values(blind=blind, assigned_blind=blind))


def redraw_blind(db: Connection, project_id: int, share: float) -> None:
    """Call this before the project takes the new share. The draw is that of `add_article`.

    A higher share adds only what the old one did not draw, so what an admin gave to one stays so.
    A lower share frees only what the old one drew, and no article that two were given or worked in.
    """
    old = db.execute(select(ProjectRow.blind_share).filter_by(id=project_id).with_for_update())
    old_share = old.scalar() or 0.0
    readers = select(func.count()).where(AssignmentRow.article_id == ArticleRow.id)
    workers = select(func.count(ActionRow.layer.distinct())).where(
        ActionRow.article_id == ArticleRow.id, ActionRow.layer != ADJUDICATION
    )
    stays = or_(
        ArticleRow.assigned_blind, readers.scalar_subquery() > 1, workers.scalar_subquery() > 1
    )
    query = select(ArticleRow.id, ArticleRow.key, ArticleRow.blind, and_(ArticleRow.blind, stays))
    changes = []
    for article_id, key, blind, kept in db.execute(
        query.filter_by(project_id=project_id).order_by(ArticleRow.id)
    ):
        drawn = draw("blind", key)
        if (share <= drawn < old_share and not kept) if blind else old_share <= drawn < share:
            changes.append({"article": article_id, "blind": not blind})
    if changes:
        db.execute(update(ArticleRow).where(ArticleRow.id == bindparam("article")), changes)


def caption_counts(db: Connection, project_id: int) -> dict[int, int]:
    query = select(CaptionRow.article_id, func.count()).join(ArticleRow)
    query = query.where(ArticleRow.project_id == project_id).group_by(CaptionRow.article_id)
    return {article_id: size for article_id, size in db.execute(query)}


def completed_counts(db: Connection) -> dict[tuple[int, int], int]:
    """Complete captions, by layer and article."""
    columns = StateRow.layer, StateRow.article_id
    query = select(*columns, func.count()).filter_by(outcome="complete").group_by(*columns)
    return {(layer, article_id): done for layer, article_id, done in db.execute(query)}


def standing(db: Connection, project_id: int) -> dict[int, Standing]:
    """Of each article, in the order of adding."""
    columns = StateRow.article_id, StateRow.caption_id
    complete = select(StateRow.article_id, func.count()).filter_by(outcome="complete")
    readings = defaultdict(list)
    for at, times in db.execute(complete.where(StateRow.layer != ADJUDICATION).group_by(*columns)):
        readings[at].append(times)
    sizes = caption_counts(db, project_id)
    query = select(ArticleRow.id, ArticleRow.key, ArticleRow.blind).filter_by(project_id=project_id)
    return {
        at: Standing(key, blind, sizes.get(at, 0), sum(n >= seats(blind) for n in readings[at]))
        for at, key, blind in db.execute(query.order_by(ArticleRow.id))
    }


def worked_in(db: Connection, project_id: int) -> set[tuple[int, int]]:
    """Pairs of article and layer."""
    query = select(ActionRow.article_id, ActionRow.layer).join(ArticleRow).distinct()
    return {(at, layer) for at, layer in db.execute(query.filter_by(project_id=project_id))}
