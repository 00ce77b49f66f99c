"""Checks a store: the file, the references, and the present state against the log."""

from collections import defaultdict
from collections.abc import Iterator

from sqlalchemy import Connection, select

from db.queries.decisions import log
from db.schema.decisions import ActionRow, DecisionRow, StateRow
from db.schema.papers import ArticleRow, CaptionRow


def file_faults(db: Connection) -> Iterator[str]:
    """PostgreSQL has no such check of its own, and enforces references at all times."""
    if db.dialect.name == "sqlite":
        found = db.exec_driver_sql("PRAGMA integrity_check(10)").scalars().all()
        yield from (f"SQLite reports: {line}." for line in found if line != "ok")
        orphans = {row[0] for row in db.exec_driver_sql("PRAGMA foreign_key_check")}
        yield from (f"The table {name} refers to rows that are missing." for name in orphans)


def faults(db: Connection) -> Iterator[str]:
    yield from file_faults(db)
    for article_id, key in db.execute(select(ArticleRow.id, ArticleRow.key)).all():
        place = StateRow.caption_id, StateRow.start, StateRow.end
        query = select(StateRow.layer, *place, StateRow.decision_id)
        held = {row[:4]: row[4] for row in db.execute(query.filter_by(article_id=article_id))}
        if held != _replayed(db, article_id):
            yield f"The present state of {key} does not follow from its log."
        captions = set(db.scalars(select(CaptionRow.id).filter_by(article_id=article_id)))
        # 0 stands for the article, and a number below it for one of its passages.
        if {caption_id for _, caption_id, _, _ in held if caption_id > 0} - captions:
            yield f"{key} has decisions on captions that are missing."


def _replayed(db: Connection, article_id: int) -> dict[tuple[int, ...], int]:
    """The id of the decision that should hold, by layer and place."""
    by_action = defaultdict(list)
    row = DecisionRow
    query = select(row.action_id, row.id, row.caption_id, row.start, row.end).join(ActionRow)
    for action_id, *decision in db.execute(query.where(ActionRow.article_id == article_id)):
        by_action[action_id].append(decision)
    layers = select(ActionRow.layer).filter_by(article_id=article_id).distinct()
    return {
        (layer, *place): decision_id
        for layer in db.scalars(layers).all()
        for action_id in log.stacks(db, article_id, layer).undo
        for decision_id, *place in by_action[action_id]
    }
