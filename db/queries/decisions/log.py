"""The append-only log of decisions, and the present state that follows from it.

Writers hold the article's lock (`articles.lock_article`).
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, astuple, dataclass
from typing import Any, Literal

from sqlalchemy import Connection, Row, Select, delete, insert, select, update

from bioid_core.text.article import Passage
from db.dialects import add_new, put
from db.records import ADJUDICATION, GENES, Author, Decision, LinkedId, Place, States, Stretch
from db.schema.decisions import ActionRow, ClientRow, DecisionRow, StateRow
from db.schema.team import AssignmentRow, CuratorRow

Step = Literal["undo", "redo"]

_STORED = (
    "outcome text kind picks reason note how added shown rank score model knowledge_base "
    "role role_confirmed family stretches doubt audited as_proposed variant use gene"
).split()

DECISIONS = (
    select(DecisionRow, CuratorRow.name.label("curator"), ActionRow.at)
    .join(ActionRow, ActionRow.id == DecisionRow.action_id)
    .join(CuratorRow, CuratorRow.id == ActionRow.curator_id)
)
"""Rows that `to_decision` reads."""
PRESENT = DECISIONS.join(StateRow, StateRow.decision_id == DecisionRow.id)


@dataclass(frozen=True, slots=True)
class Stacks:
    """Action ids, the next to be undone or redone last."""

    undo: list[int]
    redo: list[int]
    latest: int


@dataclass(frozen=True, slots=True)
class Action:
    kind: str
    changes: list[tuple[Decision | None, Decision]]
    """What held each of its places before, and what it put there."""


def to_decision(row: Row[*tuple[Any, ...]]) -> Decision:
    values = {name: getattr(row, name) for name in (*_STORED, "id", "action_id", "curator", "at")}
    values["picks"] = tuple(LinkedId(*pick) for pick in row.picks)
    values["shown"] = tuple(map(tuple, row.shown))
    values["stretches"] = tuple(Stretch(a, b, tuple(tax_ids)) for a, b, tax_ids in row.stretches)
    values["passage"] = Passage(*row.passage) if row.passage else None
    return Decision(place=Place(row.caption_id, row.start, row.end), **values)


def read_states(
    db: Connection,
    article_id: int,
    layer: int,
    *,
    captions: Iterable[int] | None = None,
    known: States | None = None,
) -> States:
    """Decisions never change, so those among the `known` are not read again."""
    where = [StateRow.article_id == article_id, StateRow.layer == layer]
    if captions is not None:
        where.append(StateRow.caption_id.in_(captions))
    found = []
    if known:
        by_id = {decision.id: decision for decision in known.values()}
        holding = set(db.scalars(select(StateRow.decision_id).where(*where)))
        found = [by_id[each] for each in holding & by_id.keys()]
        where.append(StateRow.decision_id >= min(holding - by_id.keys(), default=2**31 - 1))
    return {decision.place: decision for decision in found + _decisions(db, PRESENT.where(*where))}


def read_layers(db: Connection, article_id: int) -> dict[int, States]:
    """Every curator's state, and the adjudication's."""
    layers: dict[int, States] = {}
    for row in db.execute(
        PRESENT.add_columns(StateRow.layer).where(StateRow.article_id == article_id)
    ):
        decision = to_decision(row)
        layers.setdefault(row.layer, {})[decision.place] = decision
    return layers


def append(db: Connection, author: Author, kind: str, decisions: Sequence[Decision]) -> int:
    """One action. Of several decisions for one place, the last counts."""
    by_place = {decision.place: decision for decision in decisions}
    held = db.execute(
        select(StateRow.caption_id, StateRow.start, StateRow.end, StateRow.decision_id)
        .filter_by(article_id=author.article_id, layer=author.layer)
        .where(StateRow.caption_id.in_({place.caption_id for place in by_place}))
    )
    before = {Place(*row[:3]): row.decision_id for row in held}
    action_id = _add_action(db, author, kind)
    if author.layer != ADJUDICATION:  # Working on an article claims it.
        claim = {"article_id": author.article_id, "curator_id": author.curator_id}
        add_new(db, AssignmentRow, [claim])
    rows = [
        {name: getattr(decision, name) for name in _STORED}
        | place._asdict()
        | {"passage": astuple(decision.passage)[:4] if decision.passage else ()}
        | {"action_id": action_id, "replaces_id": before.get(place)}
        for place, decision in by_place.items()
    ]
    if rows:
        db.execute(insert(DecisionRow), rows)
        _hold(db, author, DecisionRow.action_id == action_id)
    return action_id


def stacks(db: Connection, article_id: int, layer: int) -> Stacks:
    query = select(ActionRow.id, ActionRow.kind).filter_by(article_id=article_id, layer=layer)
    undo: list[int] = []
    redo: list[int] = []
    action_id = 0
    for action_id, kind in db.execute(query.order_by(ActionRow.id)):
        if kind == "undo":
            redo.append(undo.pop())
        elif kind == "redo":
            undo.append(redo.pop())
        else:
            undo.append(action_id)
            redo.clear()
    return Stacks(undo, redo, action_id)


def actions(db: Connection, article_id: int, layer: int) -> dict[int, Action]:
    """By id, for a desk that draws an undo before the server has it."""
    own = ActionRow.article_id == article_id, ActionRow.layer == layer
    rows = db.execute(DECISIONS.where(*own).order_by(DecisionRow.id)).all()
    decisions = {row.id: to_decision(row) for row in rows}
    changes = defaultdict(list)
    for row in rows:
        changes[row.action_id].append((decisions.get(row.replaces_id), decisions[row.id]))
    kinds = db.execute(select(ActionRow.id, ActionRow.kind).where(*own))
    return {at: Action(kind, changes[at]) for at, kind in kinds}


def next_places(db: Connection, author: Author, direction: Step) -> set[Place]:
    """Those that an undo or a redo would change."""
    stack = getattr(stacks(db, author.article_id, author.layer), direction)
    return _places(db, stack[-1:])


def step(db: Connection, author: Author, direction: Step) -> None:
    """Undo or redo with one more row, if anything is left to."""
    stack = getattr(stacks(db, author.article_id, author.layer), direction)
    if not stack:
        return
    _add_action(db, author, direction, stack[-1])
    of_target = DecisionRow.action_id == stack[-1]
    if direction == "undo":
        db.execute(
            delete(StateRow).where(
                StateRow.decision_id.in_(select(DecisionRow.id).where(of_target))
            )
        )
        replaced = select(DecisionRow.replaces_id).where(of_target).correlate(None)
        _hold(db, author, DecisionRow.id.in_(replaced))
    else:
        _hold(db, author, of_target)


def changed_elsewhere(db: Connection, author: Author, since: int) -> set[Place]:
    """The places that other clients changed in this layer after the action `since`."""
    newer = db.execute(
        select(ActionRow.id, ActionRow.target_id)
        .filter_by(article_id=author.article_id, layer=author.layer)
        .where(ActionRow.id > since, ActionRow.client != author.client)
    ).all()
    return _places(db, [target or action for action, target in newer]) if newer else set()


def history(
    db: Connection, article_id: int, layer: int, place: Place
) -> list[tuple[Decision, bool]]:
    """Each decision on a span that overlaps this one, oldest first, and whether it is undone."""
    query = DECISIONS.where(
        ActionRow.article_id == article_id,
        ActionRow.layer == layer,
        DecisionRow.caption_id == place.caption_id,
        DecisionRow.start < place.end,
        DecisionRow.end > place.start,
    )
    standing = set(stacks(db, article_id, layer).undo)
    found = _decisions(db, query.order_by(DecisionRow.id))
    return [(decision, decision.action_id not in standing) for decision in found]


def last_number(db: Connection, client: str, curator_id: int) -> int:
    """The last event applied from the client. Its row stays locked until the transaction ends."""
    row = {"id": client, "curator_id": curator_id}
    add_new(db, ClientRow, [row | {"last_number": 0}])
    return db.execute(select(ClientRow.last_number).filter_by(**row).with_for_update()).scalar_one()


def set_last_number(db: Connection, client: str, curator_id: int, number: int) -> None:
    db.execute(
        update(ClientRow).filter_by(id=client, curator_id=curator_id).values(last_number=number)
    )


def _decisions(db: Connection, query: Select[*tuple[Any, ...]]) -> list[Decision]:
    return [to_decision(row) for row in db.execute(query)]


def _places(db: Connection, action_ids: Sequence[int]) -> set[Place]:
    places = select(DecisionRow.caption_id, DecisionRow.start, DecisionRow.end)
    return {Place(*row) for row in db.execute(places.where(DecisionRow.action_id.in_(action_ids)))}


def _add_action(db: Connection, author: Author, kind: str, target_id: int | None = None) -> int:
    values = asdict(author) | {"kind": kind, "target_id": target_id}
    return db.execute(insert(ActionRow).returning(ActionRow.id), values).scalar_one()


def _teaches(caption_id: int, outcome: str, how: str) -> bool:
    """A name that was added in a passage would be marked in other articles' legends."""
    return caption_id > 0 and outcome in (*GENES, "rejected") and how in ("direct", "imported")


def _hold(db: Connection, author: Author, which: Any) -> None:
    """Make these decisions the state of their places."""
    row = DecisionRow
    found = select(row.id, row.caption_id, row.start, row.end, row.outcome, row.text, row.how)
    states = [
        {
            "article_id": author.article_id,
            "layer": author.layer,
            "caption_id": caption_id,
            "start": start,
            "end": end,
            "decision_id": decision_id,
            "outcome": outcome,
            "name": text if _teaches(caption_id, outcome, how) else None,
        }
        for decision_id, caption_id, start, end, outcome, text, how in db.execute(
            found.where(which)
        )
    ]
    put(db, StateRow, states)
