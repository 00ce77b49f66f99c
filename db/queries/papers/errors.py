"""What the store holds on the errors that a project's answers may have."""

from collections import defaultdict

from sqlalchemy import Connection, exists, func, select

from db.queries.decisions.log import PRESENT, to_decision
from db.queries.decisions.statistics import Reader, is_drawn, is_open_to
from db.records import Decision
from db.schema.decisions import AUDITED, StateRow
from db.schema.papers import ArticleRow, CaptionRow, SuggestionRow


def audited(db: Connection, project_id: int, reader: Reader) -> dict[int, list[Decision]]:
    """The standing decisions on audited mentions, by article."""
    query = PRESENT.add_columns(StateRow.article_id, ArticleRow.project_id).where(AUDITED)
    query = query.where(is_open_to(reader, StateRow))
    found = defaultdict(list)
    # Asking for the project in SQL would make the database pass over the small index.
    for row in db.execute(query.join(ArticleRow, ArticleRow.id == StateRow.article_id)):
        if row.project_id == project_id:
            found[row.article_id].append(to_decision(row))
    return dict(found)


def expected_in_undecided(db: Connection, project_id: int, share: float) -> float:
    """In suggestions and near misses that nobody has decided, from an even share of captions."""
    own = select(ArticleRow.id).filter_by(project_id=project_id)
    complete = select(StateRow.caption_id).filter_by(outcome="complete")
    drawn = select(CaptionRow.id).where(
        is_drawn(CaptionRow.id, share),
        (CaptionRow.article_id + 0).in_(own),
        CaptionRow.id.not_in(complete.where(is_drawn(StateRow.caption_id, share)).correlate(None)),
    )
    here = StateRow.article_id == CaptionRow.article_id, StateRow.caption_id == CaptionRow.id
    overlaps = StateRow.start < SuggestionRow.end, StateRow.end > SuggestionRow.start
    query = (
        select(func.sum(SuggestionRow.expected_errors))
        .join(CaptionRow)
        .where(CaptionRow.id.in_(drawn.correlate(None)), ~exists().where(*here, *overlaps))
    )
    return (db.scalar(query) or 0.0) / share
