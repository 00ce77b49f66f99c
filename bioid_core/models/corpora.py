"""Joins annotated corpora, so that an article which several of them hold counts once."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from bioid_core.formats import read_captions
from bioid_core.text.captions import Caption, by_article
from bioid_core.text.gold import decided_only


def read_corpora(inputs: Sequence[str | Path], report: Callable[[str], None]) -> list[Caption]:
    """Joined, and without suggestions. An input that has no annotations stays as it is."""
    captions = []
    for each in inputs:
        read = list(read_captions([each], report=report))
        captions += decided_only(read) if any(caption.annotations for caption in read) else read
    return join_corpora(captions)


def join_corpora(captions: Iterable[Caption]) -> list[Caption]:
    """The captions, article by article. Copies of an article are known by their DOI.

    The copy with the most roles and markup leads. Another adds the captions that it lacks, and
    the annotations of those that it has left incomplete. Captions that stay incomplete are kept,
    since their text and the spans they do have still teach.
    """
    copies: dict[str, list[list[Caption]]] = {}
    for article in by_article(captions):
        copies.setdefault(article[0].doi.lower() or article[0].article, []).append(article)
    joined = []
    for each in copies.values():
        article, *others = sorted(each, key=_richness, reverse=True)
        for other in others:
            article = _merged(article, other)
        joined += article
    return joined


def _richness(article: list[Caption]) -> int:
    return sum(len(c.markup) + sum("role" in a.details for a in c.annotations) for c in article)


def _merged(leading: list[Caption], other: list[Caption]) -> list[Caption]:
    known = set(map(_wording, leading))
    complete = {_wording(caption): caption for caption in other if caption.complete is not False}
    merged = [
        _enriched(twin, caption)
        if caption.complete is False and (twin := complete.get(_wording(caption)))
        else caption
        for caption in leading
    ]
    merged += (caption for caption in other if _wording(caption) not in known)
    name, paper = leading[0].article, leading[0].paper.filled_from(other[0].paper)
    return [replace(caption, article=name, paper=paper, doi=paper.doi) for caption in merged]


def _wording(caption: Caption) -> str:
    """Corpora differ in the spaces they kept."""
    return "".join(caption.text.split())


def _enriched(caption: Caption, twin: Caption) -> Caption:
    """With the markup and roles of a caption of the same wording."""
    own, twins = (
        [at for at, letter in enumerate(each.text) if not letter.isspace()]
        for each in (caption, twin)
    )

    def moved(start: int, end: int) -> tuple[int, int] | None:
        first, after = bisect_left(twins, start), bisect_left(twins, end)
        return (own[first], own[after - 1] + 1) if first < after else None

    roles = {moved(a.start, a.end): a.details.get("role") for a in twin.annotations}
    annotations = (
        replace(a, details={**a.details, "role": role})
        if (role := roles.get((a.start, a.end)))
        else a
        for a in caption.annotations
    )
    markup = (
        each._replace(start=span[0], end=span[1])
        for each in twin.markup
        if (span := moved(each.start, each.end))
    )
    return replace(caption, annotations=tuple(annotations), markup=caption.markup or tuple(markup))
