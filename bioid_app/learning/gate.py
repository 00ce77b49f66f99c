"""Decides whether a new model may take the place of the one in use."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from bioid_core.models.versions import Gate
from bioid_core.support.progress import Progress, silent
from bioid_core.support.wording import count
from bioid_core.text.captions import Caption, by_article

if TYPE_CHECKING:
    from bioid_core.pipeline import Pipeline

TOLERANCE = 0.005
LEAST_MENTIONS = 200
MEASURES = {"strict": "strict F1", "micro": "micro F1", "top1": "top-1", "top5": "top-5"}
GUARDED = ("strict", "micro")


def measure(
    pipeline: "Pipeline", captions: Sequence[Caption], progress: Progress = silent
) -> dict[str, float]:
    """The model alone: no decision is handed to it as evidence."""
    from bioid_core.evaluation.classes import Classes
    from bioid_core.evaluation.report import evaluate

    if not any(caption.annotations for caption in captions):
        return {}
    same = Classes(kb=pipeline.kb)
    found = evaluate(pipeline, captions, same, thorough=False, progress=progress).figures
    scores = {name: found[name]["f1"] if name in GUARDED else found[name] for name in MEASURES}
    return {name: score for name, score in scores.items() if score is not None}


def judge(
    old: dict[str, float], new: dict[str, float], held_out: Sequence[Caption], *, against: str
) -> Gate:
    mentions = sum(len(caption.annotations) for caption in held_out)
    enough = mentions >= LEAST_MENTIONS
    return Gate(
        outcome="asked" if not enough else "refused" if _fallen(old, new) else "accepted",
        against=against,
        articles=len(by_article(held_out)),
        captions=len(held_out),
        mentions=mentions,
        old=old,
        new=new,
    )


def explain(gate: Gate) -> str:
    def changes(names: Sequence[str], verb: str) -> str:
        return " and ".join(
            f"{MEASURES[name]} {verb} from {gate.old[name]:.3f} to {gate.new[name]:.3f}"
            for name in names
        )

    mentions = count(gate.mentions, "held-out mention")
    if gate.outcome == "asked":
        return (
            f"Yours to decide: the gate needs {LEAST_MENTIONS} held-out mentions in complete "
            f"captions with nothing accepted in bulk, and has {gate.mentions}."
        )
    if gate.outcome == "refused":
        fell = changes(_fallen(gate.old, gate.new), "fell")
        return f"Refused: against {gate.against} on {mentions}, {fell}."
    return f"Accepted: against {gate.against} on {mentions}, {changes(GUARDED, 'went')}."


def _fallen(old: dict[str, float], new: dict[str, float]) -> list[str]:
    return [name for name in GUARDED if round(old[name] - new[name], 9) > TOLERANCE]
