"""How many decisions name which identifiers, in all projects."""

import json
from collections.abc import Callable

from sqlalchemy import Connection, Text, cast, func, select

from db.records import LinkedId
from db.schema.decisions import DecisionRow, StateRow


def count_naming(db: Connection, test: Callable[[str], bool]) -> int:
    """The decisions that hold, and have an identifier that passes the test."""
    picks = cast(DecisionRow.picks, Text)
    query = select(picks, func.count()).join(StateRow, StateRow.decision_id == DecisionRow.id)
    return sum(
        count
        for stored, count in db.execute(query.group_by(picks))
        if any(test(LinkedId(*each).identifier) for each in json.loads(stored))
    )
