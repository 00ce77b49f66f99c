"""The decisions as training data for other systems, with hard negatives."""

import json
from typing import Any, BinaryIO

from bioid_app.access.users import User
from bioid_app.learning.reviewed import WEIGHTS, Reviewed, reviewed_papers
from db.records import GENES, Decision
from db.store import Store

FORMAT_VERSION = 1
# To another system, what was accepted in bulk is not its own answer, and is a weak label.
_WEIGHTS = WEIGHTS | {"bulk": 0.3}


def write_training_data(
    store: Store, user: User, file: BinaryIO, *, project_id: int | None = None
) -> int:
    """A JSON line for each caption that is complete or has a decision; gives their number."""
    user.require_admin("export training data")
    written = 0
    for paper in reviewed_papers(store, project_id=project_id, reader=user):
        for each in (each for each in paper.captions if each.decisions or each.complete):
            file.write(f"{json.dumps(_line(each, paper.held_out))}\n".encode())
            written += 1
    return written


def _line(reviewed: Reviewed, held_out: bool) -> dict[str, Any]:
    caption, decisions = reviewed.caption, reviewed.decisions
    return {
        "format": FORMAT_VERSION,
        "id": caption.id,
        "article": caption.article,
        "text": caption.text,
        "complete": reviewed.complete,
        "held_out": held_out,
        "mentions": [_mention(each) for each in decisions if each.outcome in GENES],
        "rejected": [_span(each) for each in decisions if each.outcome == "rejected"],
    }


def _span(decision: Decision) -> dict[str, Any]:
    return {
        "start": decision.place.start,
        "end": decision.place.end,
        "text": decision.text,
        "how": decision.how,
        "weight": _WEIGHTS[decision.how],
    }


def _mention(decision: Decision) -> dict[str, Any]:
    chosen = {each.key for each in decision.picks}
    return _span(decision) | {
        "kind": decision.kind,
        "identifiers": list(decision.identifiers),
        "role": decision.role,
        "role_confirmed": decision.role_confirmed,
        "family": decision.family,
        "hard_negatives": [
            {"identifier": key, "rank": rank, "score": score}
            for rank, (key, score) in enumerate(decision.shown, 1)
            if key not in chosen
        ],
    }
