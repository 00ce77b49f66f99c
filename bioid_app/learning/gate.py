"""Decides whether a new model may take the place of the one in use."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import TYPE_CHECKING

from bioid_app.learning.training_sets import Side, decided_mentions
from bioid_core.evaluation.classes import Classes
from bioid_core.linker.evidence import Evidence
from bioid_core.models.versions import Gate
from bioid_core.support.progress import Progress, silent
from bioid_core.support.wording import count
from bioid_core.text.article import Article
from bioid_core.text.captions import Caption

if TYPE_CHECKING:
    from bioid_core.pipeline import Pipeline

TOLERANCE = 0.005
LEAST_MENTIONS = 200
MEASURES = {
    "names": "names right",
    "genes": "gene table F1",
    "strict": "strict F1",
    "micro": "micro F1",
    "top1": "top-1",
}
GUARDED = ("names", "strict", "micro")


@dataclass(frozen=True)
class HeldOut:
    """What both versions are scored on."""

    articles: Sequence[Article]
    """With decided names, which judge the linker."""
    complete: Sequence[Caption]
    """These judge both models."""
    needs_complete: bool

    @classmethod
    def of(cls, side: Side, *, new_recognizer: bool) -> "HeldOut":
        # Mentions accepted in bulk would count as right for the model that proposed them.
        complete = [c for c in side.complete if all(each.weight for each in c.annotations)]
        is_used = new_recognizer or decided_mentions(complete) >= LEAST_MENTIONS
        return cls(side.articles, complete if is_used else [], new_recognizer)

    @property
    def captions(self) -> list[Caption]:
        """Those that must hold enough mentions."""
        named = (c for each in self.articles for c in each.captions if decided_mentions([c]))
        return list(self.complete if self.needs_complete else named)


def measure(
    pipeline: "Pipeline", held_out: HeldOut, progress: Progress = silent
) -> dict[str, float]:
    """The model alone: no decision is handed to it as evidence."""
    from bioid_core.evaluation.report import evaluate

    classes, names, scores = Classes(kb=pipeline.kb), [], {}
    for done, article in enumerate(held_out.articles):
        progress("Scoring", done / len(held_out.articles) / 2)
        names += _names_right(pipeline, article, classes)
    if names:
        scores["names"] = fmean(names)
    if decided_mentions(held_out.complete):
        found = evaluate(
            pipeline,
            held_out.complete,
            classes,
            thorough=False,
            progress=lambda step, share: progress(step, (1 + share) / 2),
        ).figures
        scores |= {name: found[name]["f1"] for name in ("genes", "strict", "micro")}
        scores |= {name: found[name] for name in ("top1", "top5") if found[name] is not None}
    return scores


def _names_right(pipeline: "Pipeline", article: Article, classes: Classes) -> list[float]:
    """For each decided name, the share of its uses that get the decided answer."""
    evidence = Evidence(organisms=pipeline.stated_organisms(article))
    rights = defaultdict(list)
    for each in pipeline.annotate_article(article, evidence=evidence, keep_spans=True):
        decided = {(a.start, a.end): a for a in each.caption.annotations if a.weight}
        for mention in each.mentions:
            if gold := decided.get((mention.start, mention.end)):
                wanted, given = classes.of(gold.identifiers), classes.of(mention.identifiers)
                rights[mention.text].append(bool(wanted & given) or wanted == given)
    return list(map(fmean, rights.values()))


def judge(old: dict[str, float], new: dict[str, float], held_out: HeldOut, *, against: str) -> Gate:
    captions = held_out.captions
    enough = (mentions := decided_mentions(captions)) >= LEAST_MENTIONS
    return Gate(
        outcome="asked" if not enough else "refused" if _fallen(old, new) else "accepted",
        against=against,
        articles=len({caption.article for caption in captions}),
        captions=len(captions),
        mentions=mentions,
        old=old,
        new=new,
    )


def explain(gate: Gate, held_out: HeldOut) -> str:
    def changes(names: Sequence[str], verb: str) -> str:
        return ", ".join(
            f"{MEASURES[name]} {verb} from {gate.old[name]:.3f} to {gate.new[name]:.3f}"
            for name in names
            if name in gate.new
        )

    mentions = count(gate.mentions, "held-out mention")
    if gate.outcome == "asked":
        where = " in complete captions with nothing accepted in bulk" * held_out.needs_complete
        return (
            f"Yours to decide: the gate needs {LEAST_MENTIONS} decided, held-out mentions{where}, "
            f"and has {gate.mentions}."
        )
    if gate.outcome == "refused":
        fell = changes(_fallen(gate.old, gate.new), "fell")
        return f"Refused: against {gate.against} on {mentions}, {fell}."
    return f"Accepted: against {gate.against} on {mentions}, {changes(GUARDED, 'went')}."


def _fallen(old: dict[str, float], new: dict[str, float]) -> list[str]:
    measured = (name for name in GUARDED if name in new)
    return [name for name in measured if round(old[name] - new[name], 9) > TOLERANCE]
