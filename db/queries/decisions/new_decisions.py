"""The decisions made since a retraining was last begun."""

from sqlalchemy import Connection, func, select

from db.queries.team.projects import read_about, write_about
from db.records import GENES
from db.schema.decisions import DecisionRow, StateRow
from db.schema.papers import ArticleRow
from db.schema.team import TEACHES, ProjectRow

_LAST_SEEN = "last decision before retraining"


def count_up_to(db: Connection, most: int) -> int:
    """Those that stand in open projects. What spread, or was accepted unseen, does not count."""
    new = (
        select(StateRow.decision_id)
        .join(DecisionRow, DecisionRow.id == StateRow.decision_id)
        .join(ArticleRow, ArticleRow.id == StateRow.article_id)
        .join(ProjectRow)
        .where(
            StateRow.decision_id > int(read_about(db, _LAST_SEEN) or 0),
            DecisionRow.outcome.in_((*GENES, "rejected")),
            DecisionRow.how.in_(("direct", "imported")),
            TEACHES,
        )
    )
    return db.execute(select(func.count()).select_from(new.limit(most).subquery())).scalar_one()


def count_anew(db: Connection) -> None:
    write_about(db, _LAST_SEEN, str(db.scalar(select(func.max(DecisionRow.id))) or 0))
