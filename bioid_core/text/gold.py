"""Which captions of an annotated file say where all their genes are."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import filterfalse
from typing import Literal

from bioid_core.support.errors import InputError
from bioid_core.support.wording import count
from bioid_core.text.captions import Annotation, Caption

Status = Literal["decision", "accepted in bulk", "suggestion"]


def is_suggestion(annotation: Annotation) -> bool:
    return annotation.details.get("status") == "suggestion"


def status_of(annotation: Annotation) -> Status:
    if is_suggestion(annotation):
        return "suggestion"
    return "accepted in bulk" if annotation.details.get("how") == "bulk" else "decision"


def with_completeness(captions: Sequence[Caption]) -> list[Caption]:
    """Each with `complete` set. A file that does not say is taken to be annotated throughout.

    Our own earlier exports do not say either. They give a status, and hold unread captions too.
    """
    ours = any(
        c.complete is None and "status" in a.details for c in captions for a in c.annotations
    )

    def is_complete(caption: Caption) -> bool:
        if any(map(is_suggestion, caption.annotations)):
            return False
        if caption.complete is None:
            return bool(caption.annotations) or not ours
        return caption.complete

    return [replace(caption, complete=is_complete(caption)) for caption in captions]


def decided_only(captions: Sequence[Caption]) -> list[Caption]:
    """Each with `complete` set, and without its suggestions."""
    return [
        replace(caption, annotations=tuple(filterfalse(is_suggestion, caption.annotations)))
        for caption in with_completeness(captions)
    ]


def gold_only(captions: Iterable[Caption], report: Callable[[str], None]) -> list[Caption]:
    """Elsewhere an unmarked word may well be a gene, and a marked one a model's guess."""
    every = with_completeness(list(captions))
    gold = [caption for caption in every if caption.complete]
    if every and not gold:
        raise InputError(
            "No caption in the file is complete: they are unread, or hold suggestions. "
            "Mark captions complete in Review, and export again."
        )
    if left := len(every) - len(gold):
        report(f"Left out {count(left, 'caption')} with suggestions or not marked complete.")
    return gold
