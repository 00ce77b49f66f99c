"""What is likely still wrong on a desk."""

from typing import TYPE_CHECKING

from bioid_app.review.serving.view import Json, place_key
from bioid_app.review.spreading import standing
from bioid_app.suggesting.answers import stored_answer
from bioid_app.suggesting.doubts.asking import WORTH_ASKING, doubts
from bioid_app.suggesting.doubts.estimating import estimate
from bioid_app.suggesting.doubts.situation import UNDECIDED, NearMiss, Situation, Use
from db.records import Place

if TYPE_CHECKING:
    from bioid_app.review.desk import Desk

# The first is the one that is put. The others serve while the server is away.
_SENT = 40


def doubts_json(desk: "Desk") -> Json:
    """For the desk's script."""
    situation = situation_of(desk)
    found = estimate(situation)
    questions = [
        {
            "kind": each.kind,
            "place": each.place,
            "errors": round(each.errors, 2),
            "worthwhile": each.worth >= WORTH_ASKING,
        }
        for each in doubts(situation, found)
        if not desk.is_complete(each.place.caption_id)
    ]
    return {
        "left": round(found.total, 2),
        "questions": questions[:_SENT],
        "chances": {place_key(at): round(sum(each), 4) for at, each in found.uses.items()},
    }


def situation_of(desk: "Desk") -> Situation:
    shown = desk.shown()
    captions = desk.article.captions
    unread = [at for at in captions if not desk.is_complete(at)]
    taken: dict[int, list[Place]] = {at: [] for at in unread}
    for place in (each for each in shown if each.caption_id in taken):
        taken[place.caption_id].append(place)
    near_misses = [
        NearMiss(each.place, each.text, each.confidence)
        for each in desk.doubtful
        if each.caption_id in taken and not any(map(each.place.overlaps, taken[each.caption_id]))
    ]
    return Situation(
        uses=[use for place in shown if (use := _use(desk, place))],
        near_misses=near_misses,
        unread=sum(len(captions[at].text) for at in unread),
        evidence=desk.evidence,
        named_organisms=desk.named_organisms,
        votes=desk.pipeline.curated_names,
    )


def _use(desk: "Desk", place: Place) -> Use | None:
    """None where the curator has put the answer off: that is open, not wrong."""
    held, mention, group = desk.states.get(place), desk.mentions[place], desk.group(place)
    if held is None or standing(held) == UNDECIDED:
        proposed = stored_answer(desk.pipeline.kb, mention, desk.given.get(place, ()))
        return Use(place, mention, group, proposed.outcome, proposed.picks)
    if held.outcome in ("skipped", "flagged"):
        return None
    return Use(place, mention, group, held.outcome, held.picks, held.how)
