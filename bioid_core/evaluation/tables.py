"""An evaluation's figures as tables, in the words that the command line and the page share."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from bioid_core.support.wording import count

MEASURES = {
    "genes": "Gene table",
    "studied_genes": "Gene table, studied genes",
    "strict": "Spans, strict",
    "overlap": "Spans, overlap",
    "micro": "IDs, micro",
    "macro": "IDs, macro",
    "linked": "Span and ID",
    "linked_known": "Span and known ID",
    "no_id": "“No ID”",
}
ERROR_CLASSES = {
    "spurious": "No gene, but recognized",
    "missed": "A gene, but not recognized",
    "boundary": "The span is too long or too short",
    "missed_id": "The right ID is no candidate",
    "incorrect_id": "The wrong answer was chosen",
}

Figures = Mapping[str, Any]


class Table(NamedTuple):
    headers: tuple[str, ...]
    rows: list[tuple[Any, ...]]


def heading(figures: Figures) -> str:
    mentions, captions, articles = (
        count(figures[f"{noun}s"], noun) for noun in ("mention", "caption", "article")
    )
    left = figures["incomplete_captions"]
    note = f" (spans are not scored in {count(left, 'incomplete caption')})" if left else ""
    return f"Model {figures['model']} on {mentions} in {captions} of {articles}{note}"


def interval(figures: Figures, name: str) -> str:
    return "–".join(f"{bound:.3f}" for bound in figures["intervals"].get(name, ()))


def scores(figures: Figures) -> Table:
    rows = [
        (label, *figures[name].values(), interval(figures, name))
        for name, label in MEASURES.items()
        if figures[name]
    ]
    return Table(("Measure", "Precision", "Recall", "F1", "95% interval"), rows)


def ranking(figures: Figures) -> Table:
    labels = {
        "top1": "Top-1",
        "top5": "Top-5",
        "top1_told_organism": "Top-1, told the organism",
        "calibration_error": "Calibration error",
    }
    rows = [(label, figures[name], interval(figures, name)) for name, label in labels.items()]
    return Table(("On gold spans", "Value", "95% interval"), rows)


def novelty(figures: Figures) -> Table:
    rows = [
        (name, group["with_id"], group["top1"], group["top5"], _f1(group))
        for name, group in (("Seen in training", figures["seen"]), ("Unseen", figures["unseen"]))
    ]
    return Table(("Names", "With an ID", "Top-1", "Top-5", "Strict F1"), rows)


def organisms(figures: Figures) -> Table:
    rows = [(name, *group.values()) for name, group in figures["by_organism"].items()]
    return Table(("Organism", "With an ID", "Top-1", "Top-5"), rows)


def sides(figures: Figures) -> Table:
    labels = {"human_and_mouse": "Human and mouse", "other_organisms": "All others"}
    rows = [(label, *figures[name].values()) for name, label in labels.items()]
    return Table(("Organisms", "With an ID", "Top-1", "Top-5"), rows)


def others(figures: Figures) -> Table:
    """No rows where the gold has neither roles nor entities."""
    rows: list[tuple[Any, ...]] = []
    if roles := figures["roles"]:
        rows.append(("Roles, accuracy", roles["mentions"], roles["accuracy"]))
        rows.append(("Roles, macro F1", roles["mentions"], roles["macro_f1"]))
    for kind, each in figures["entities"].items():
        rows += [
            (f"{kind.capitalize()}s, {label} F1", each["mentions"], each[name]["f1"])
            for name, label in (("strict", "strict"), ("linked", "span and known ID"))
        ]
    return Table(("Roles and entities", "Mentions", "Value"), rows)


def errors(figures: Figures) -> Table:
    total = sum(figures["errors"].values()) or 1
    rows = [(ERROR_CLASSES[kind], n, n / total) for kind, n in figures["errors"].items()]
    return Table(("Error", "Mentions", "Share"), rows)


def names(figures: Figures) -> Table:
    rows = [
        ("Names, by their IDs (ambiguity)", *figures["names"]["ambiguity"].values()),
        ("IDs, by their names (synonymy)", *figures["names"]["synonymy"].values()),
    ]
    return Table(("In the gold", "Distinct", "With one", "With several", "Mean of those"), rows)


def _f1(group: Figures) -> float | None:
    return group["strict"]["f1"] if group["mentions"] else None
