"""Takes captions and their part of the log to another article. The caller holds both locks.

The log's rows cannot be changed, so they are deleted and written again. A decision keeps its id,
its curator and its time. Its action gets a new id, which puts it on top of the other article's
actions, so that undo and redo still walk one stack.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, RowMapping, bindparam, delete, insert, select, update

from db.dialects import put
from db.queries.papers.articles import change_article, digest
from db.schema.decisions import ActionRow, DecisionRow, StateRow
from db.schema.papers import ArticleRow, CaptionRow, NameRow, PriorityRow
from db.schema.team import ComparisonRow

_PLACE = ("layer", "caption_id", "start", "end")


def move_captions(db: Connection, source: int, target: int, ids: Collection[int]) -> None:
    """With their suggestions and images, but not yet their decisions."""
    taken = set(db.scalars(select(CaptionRow.digest).filter_by(article_id=target)))
    query = select(CaptionRow.id, CaptionRow.name, CaptionRow.text).where(CaptionRow.id.in_(ids))
    for at, name, text in db.execute(query).all():
        while digest(name, text) in taken:
            name += " (2)"
        taken.add(own := digest(name, text))
        moved = {"article_id": target, "name": name, "digest": own}
        db.execute(update(CaptionRow).filter_by(id=at).values(moved))
    db.execute(update(PriorityRow).where(PriorityRow.caption_id.in_(ids)).values(article_id=target))
    db.execute(delete(NameRow).where(NameRow.caption_id.in_(ids)))
    db.execute(delete(ComparisonRow).where(ComparisonRow.article_id.in_((source, target))))
    change_article(db, source)
    change_article(db, target)


def logged_captions(db: Connection, article_id: int) -> set[int]:
    """The `caption_id` of every decision, standing or not: also 0, and those of passages."""
    query = select(DecisionRow.caption_id).join(ActionRow).filter_by(article_id=article_id)
    return set(db.scalars(query.distinct()))


def move_decisions(db: Connection, source: int, target: int, captions: Mapping[int, int]) -> None:
    """`captions` gives the new `caption_id` for each old one whose decisions are to go.

    Where a curator has decided one place in both articles, the moved decision replaces the other.
    """
    actions = _rows(db, select(ActionRow).filter_by(article_id=source).order_by(ActionRow.id))
    decisions = _rows(db, select(DecisionRow).join(ActionRow).filter_by(article_id=source))
    going = [each for each in decisions if each["caption_id"] in captions]
    if not going:
        return
    staying = {each["action_id"] for each in decisions if each["caption_id"] not in captions}
    copies = _copy_actions(db, target, actions, {each["action_id"] for each in going}, staying)
    layers = {each["id"]: each["layer"] for each in actions}
    states = _rows(db, select(StateRow).filter_by(article_id=target))
    held = {tuple(each[name] for name in _PLACE): each["decision_id"] for each in states}
    rows = []
    for each in going:
        at = captions[each["caption_id"]]
        before = held.get((layers[each["action_id"]], at, each["start"], each["end"]))
        new = {"action_id": copies[each["action_id"]], "replaces_id": each["replaces_id"] or before}
        rows.append({**each, **new, "caption_id": at})
    _delete(db, DecisionRow, [each["id"] for each in going])
    emptied = [a["id"] for a in actions if a["id"] in copies and _is_only_there(a, staying)]
    _delete(db, ActionRow, emptied)
    db.execute(insert(DecisionRow), rows)
    _move_states(db, source, target, captions)


def pass_on_blindness(db: Connection, source: int, target: int) -> None:
    """Otherwise its readers would see each other's answers there."""
    row = db.execute(select(ArticleRow).filter_by(id=source)).one()
    if flags := {name: True for name in ("blind", "assigned_blind") if getattr(row, name)}:
        db.execute(update(ArticleRow).filter_by(id=target).values(flags))


def _copy_actions(
    db: Connection, target: int, actions: Sequence[RowMapping], going: set[int], staying: set[int]
) -> dict[int, int]:
    """Those with a decision that goes, and those that undo or redo one. New ids by old ones."""
    copies: dict[int, int] = {}
    for action in actions:
        if action["id"] in going or action["target_id"] in copies:
            row = {name: value for name, value in action.items() if name != "id"}
            row |= {"article_id": target, "target_id": copies.get(action["target_id"])}
            if not _is_only_there(action, staying):
                row["seconds"] = 0.0  # The part that stays has the time.
            added = db.execute(insert(ActionRow).returning(ActionRow.id), row)
            copies[action["id"]] = added.scalar_one()
    return copies


def _is_only_there(action: RowMapping, staying: set[int]) -> bool:
    return staying.isdisjoint((action["id"], action["target_id"]))


def _move_states(db: Connection, source: int, target: int, captions: Mapping[int, int]) -> None:
    own = StateRow.article_id == source, StateRow.caption_id.in_(captions)
    rows = [
        {**each, "article_id": target, "caption_id": captions[each["caption_id"]]}
        for each in _rows(db, select(StateRow).where(*own))
    ]
    db.execute(delete(StateRow).where(*own))
    put(db, StateRow, rows)


def _rows(db: Connection, query: Any) -> Sequence[RowMapping]:
    return db.execute(query).mappings().all()


def _delete(db: Connection, table: type[ActionRow] | type[DecisionRow], ids: list[int]) -> None:
    if ids:
        db.execute(delete(table).where(table.id == bindparam("at")), [{"at": at} for at in ids])
