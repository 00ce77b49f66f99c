"""How far the work has come."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, func, select

from db.queries.team.assignments import caption_counts, readers
from db.records import LinkedId
from db.schema.decisions import ActionRow, DecisionRow, StateRow
from db.schema.papers import ArticleRow

_AS_STORED = "id key title pmcid pmid doi added_at blind".split()


@dataclass(frozen=True, slots=True, kw_only=True)
class ArticleProgress:
    id: int
    key: str
    title: str
    pmcid: str
    pmid: str
    doi: str
    added_at: datetime
    tax_id: int
    """The organism that this curator set, or else the inferred one."""
    blind: bool
    has_suggestions: bool
    """The REST API gives these fields as they are."""
    captions: int
    complete: int
    """Captions that this curator marked complete. What is complete, `counting` says."""
    set_aside: int
    """Mentions that this curator skipped or flagged."""
    curators: tuple[str, ...]
    """Who has claimed it, or was assigned to it."""


def article_progress(db: Connection, project_id: int, layer: int) -> list[ArticleProgress]:
    def states(*outcomes: str) -> dict[int, int]:
        query = select(StateRow.article_id, func.count()).where(
            StateRow.outcome.in_(outcomes), StateRow.layer == layer
        )
        return {at: n for at, n in db.execute(query.group_by(StateRow.article_id))}

    captions = caption_counts(db, project_id)
    complete, set_aside = states("complete"), states("skipped", "flagged")
    told = (
        select(StateRow.article_id, DecisionRow.picks)
        .join(DecisionRow, DecisionRow.id == StateRow.decision_id)
        .where(StateRow.outcome == "organisms", StateRow.layer == layer, StateRow.caption_id == 0)
    )
    organisms = {at: LinkedId(*picks[0]).tax_id for at, picks in db.execute(told) if picks}
    curators = readers(db, project_id)
    columns = (getattr(ArticleRow, name) for name in (*_AS_STORED, "tax_id", "suggested_with"))
    rows = db.execute(select(*columns).filter_by(project_id=project_id).order_by(ArticleRow.id))
    return [
        ArticleProgress(
            **{name: getattr(row, name) for name in _AS_STORED},
            tax_id=organisms.get(row.id, row.tax_id),
            has_suggestions=bool(row.suggested_with),
            captions=captions.get(row.id, 0),
            complete=complete.get(row.id, 0),
            set_aside=set_aside.get(row.id, 0),
            curators=tuple(sorted(curators[row.id])),
        )
        for row in rows
    ]


def last_project(db: Connection, curator_id: int) -> int | None:
    query = select(ArticleRow.project_id).join(ActionRow).where(ActionRow.curator_id == curator_id)
    return db.scalar(query.order_by(ActionRow.id.desc()).limit(1))


def last_article(db: Connection, project_id: int, curator_id: int) -> int | None:
    """Where the curator stopped."""
    query = (
        select(ActionRow.article_id)
        .join(ArticleRow)
        .where(ActionRow.curator_id == curator_id, ArticleRow.project_id + 0 == project_id)
        .where(ActionRow.layer == curator_id, ActionRow.kind != "import")
    )
    return db.scalar(query.order_by(ActionRow.id.desc()).limit(1))


def has_articles(db: Connection, project_id: int) -> bool:
    return db.scalar(select(ArticleRow.id).filter_by(project_id=project_id).limit(1)) is not None
