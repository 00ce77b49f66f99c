"""The labelled stretches of a figure legend.

A letter alone proves little: "A" is also an article, "(B)" a reference back, "C." a genus. So each
is weighed by where and how it stands, and the run through the alphabet with most weight wins.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from bioid_core.text.markup import Markup


class Panel(NamedTuple):
    label: str
    """Its letters in the legend's own case: `A`, `b`, `B-D` or `A,C`."""
    start: int
    end: int


class _Label(NamedTuple):
    start: int
    end: int
    name: str
    first: int
    last: int
    """The places in the alphabet of its lowest and highest letter, from 0."""
    form: str
    """What sets it off: `(`, `)`, `.`, `,`, `:`, or a space for nothing."""
    weight: float


_LETTER = r"[A-Za-z](?:['′’″\"]{1,3}|[1-9]|i{1,3})?(?![^\W_])"
_JOINT = r"(?:\s?[-‐‑–—−~]\s?|\s?[,&+]\s?(?:and\s)?|\s(?:and|to|through)\s)"
_LETTERS = rf"{_LETTER}(?:{_JOINT}{_LETTER}){{0,25}}"
_LABEL = re.compile(
    rf"(?<![^\W_])(?:[(\[]\s?(?P<enclosed>{_LETTERS})(?:[,;] [^()]{{2,25}}|[.,])?\s?[)\]]"
    rf"(?:{_JOINT}\((?P<further>{_LETTER})\))?"
    rf"|(?<![^\s.;:)])(?P<bare>{_LETTERS})(?P<mark>\s?[):]|[.,](?=\s|[A-Z][a-z])|(?=\s)))"
)
_NAME_PART = re.compile(r"(?P<range>[-‐‑–—−~]|\bto\b|\bthrough\b)|\band\b|\b(?P<letter>[A-Za-z])")
_ABBREVIATION = r"(?<![Ff]ig)(?<![Ff]igs)(?<!\bvs)(?<!\bcf)(?<!e\.g)(?<!i\.e)(?<!\bal)(?<!\s[A-Z])"
_SENTENCE_BREAK = re.compile(rf"{_ABBREVIATION}[.!?][)\]\"”]?\s+(?![a-z]+\b)|\n\s*")
_AFTER_STOP = re.compile(
    r"(?:(?<![Ff]ig)(?<![Ff]igs)(?<!\bvs)(?<!\bcf)(?<!e\.g)(?<!i\.e)[.!?][)\]\"”]?[0-9,–]*|\n)\s*$"
)
_REFERRING = re.compile(
    r"\b(?:in|from|see|panels?|figs?\.?|figures?\s?\d*|as|to|than|like|vs\.?|versus|as\sfor)\s*$",
    re.IGNORECASE,
)
_LOOKING_BACK = re.compile(r"\b(?:as (?:\w+ )?(?:in|for)|see|panels?|figs?\.?|figures?)\s*$", re.I)
_LINKING = re.compile(
    r"(?:[,;:]|\b(?:and|or|of|for|with|by|on|showing|shows?|using|between|either|both))\s*$"
)
_PLAIN_WORD = re.compile(r"[a-z]+(?![\w-])")
_OPENING = re.compile(r"[\s.,:;–—-]*")
_WORTH_A_PANEL = 1.5
_LOOK_BACK = 30
_MAX_LABELS = 400


def find_panels(text: str, markup: Iterable[Markup] = ()) -> tuple[Panel, ...]:
    """In order and without overlap. What stands before the first, such as a title, is in none."""
    return _panels(text, tuple(markup))


# The linker and the desk ask again each time that an open article is ranked.
@lru_cache(maxsize=1_000)
def _panels(text: str, markup: tuple[Markup, ...]) -> tuple[Panel, ...]:
    labels = list(islice(_labels(text, markup), _MAX_LABELS))
    if not labels:
        return ()
    opening = max(
        (
            _best_run([x for x in labels if x.weight and x.name.isupper() == upper])
            for upper in (True, False)
        ),
        key=lambda run: run[0],
    )[1]
    starts = {label.start: label for label in opening}
    starts = _within_sentences(text, labels, opening) | starts
    if len(starts) == 1 and not any(x.start == 0 or x.last > x.first for x in opening):
        return ()
    places = sorted(starts)
    return tuple(
        Panel(starts[start].name, start, start + len(text[start:end].rstrip()))
        for start, end in zip(places, [*places[1:], len(text)], strict=False)
    )


def _labels(text: str, markup: tuple[Markup, ...]) -> Iterator[_Label]:
    bold = [(m.start, m.end) for m in markup if m.style == "bold" and m.end - m.start < 16]
    in_bold = {place for start, end in bold for place in range(start, end)}
    for match in _LABEL.finditer(text):
        group = "enclosed" if match["enclosed"] else "bare"
        name = _name(text[match.start(group) : match.end("further" if match["further"] else group)])
        places = [ord(letter) - ord("a") for letter in name.lower() if letter.isalpha()]
        if not (name.isupper() or name.islower()) or places != sorted(places):
            continue
        form = "(" if match["enclosed"] else match["mark"].strip() or " "
        weight = _weight(text, match, form, match.start(group) in in_bold)
        if weight or form == "(":
            yield _Label(match.start(), match.end(), name, places[0], places[-1], form, weight)


def _name(letters: str) -> str:
    name, joint = "", ""
    for part in _NAME_PART.finditer(letters):
        if part["range"]:
            joint = "-"
        elif part["letter"]:
            name += "" if name.endswith(part["letter"]) else joint + part["letter"]
            joint = ","
    return name


def _weight(text: str, match: re.Match[str], form: str, bold: bool) -> float:
    """How much the letters look like the opening of a panel; 0 where they cannot be one."""
    before = text[max(0, match.start() - _LOOK_BACK) : match.start()]
    after = text[match.end() : match.end() + _LOOK_BACK].lstrip()
    if not after:
        return 0
    capital = after[0].isupper()
    wordy = bool(_PLAIN_WORD.match(after))
    if not before.strip() or _AFTER_STOP.search(before):
        if form in "()" or bold:
            return 2 if wordy else 3
        if match["bare"].islower():
            return 1 if wordy else 2.5
        return 0.1 if wordy else 2.5 if form != " " or len(match["bare"]) > 1 else 1.4
    if _REFERRING.search(before) or wordy or after[0] in ".,;:)":
        return 0
    # The full stop before a panel is often missing.
    if before.rstrip()[-1] in ";:":
        return 1 if form in "()" or bold else 0.1 * capital
    if _LINKING.search(before) or not (capital or bold):
        return 0
    return 1 if bold else 0.5 if form in "()" else 0.1


def _best_run(labels: list[_Label]) -> tuple[float, list[_Label]]:
    """The labels that go through the alphabet with most weight and fewest gaps."""
    runs: list[tuple[float, int, list[_Label]]] = []
    for label in labels:
        late = 0 if label.start == 0 else min(label.first, 3) * 0.6
        best = (label.weight - late, label.last, [label])
        for weight, reached, run in runs[-40:]:
            cost = _step_cost(run[-1], label, reached)
            if cost is not None and weight + label.weight - cost > best[0]:
                best = (weight + label.weight - cost, max(reached, label.last), [*run, label])
        runs.append(best)
    weight, _, run = max(runs, key=lambda each: each[0], default=(0, 0, []))
    return (weight, run) if weight >= _WORTH_A_PANEL else (0, [])


def _step_cost(previous: _Label, label: _Label, reached: int) -> float | None:
    other_form = 0 if label.form == previous.form else 1.2
    if label.first > reached:
        skipped = label.first - reached - 1
        return other_form + (min(skipped, 3) * 0.6 if skipped < 6 else 2.9)
    # "(A-C) Cells were starved. (A) Images. (B) Counts."
    inside = label.first > previous.first or (
        label.first == previous.first and label.last < previous.last
    )
    return other_form + 1.1 if inside else None


def _within_sentences(text: str, labels: list[_Label], opening: list[_Label]) -> dict[int, _Label]:
    """Where the panels start whose letters stand in a sentence: "ATG5 (A) and p62 (B) in ..."."""
    found: list[_Label] = []
    upper, reached = None, -1
    later = list(opening)
    for label in labels:
        if later and label is later[0]:
            upper, reached = label.name.isupper(), max(reached, later.pop(0).last)
            continue
        upper = opening[0].name.isupper() if opening else upper
        fits = label.form == "(" and upper in (None, label.name.isupper())
        fits = fits and not _refers(text, label)
        if fits and label.first == reached + 1 and not (later and label.first >= later[0].first):
            upper, reached = label.name.isupper(), label.last
            found.append(label)
    if not found or (not opening and len(found) < 2):
        return {}
    sentences = [0, *(match.end() for match in _SENTENCE_BREAK.finditer(text))]
    starts: dict[int, _Label] = {}
    taken, leading = 0, False
    for label in sorted([*found, *opening]):
        sentence = sentences[bisect_right(sentences, label.start) - 1]
        before = text[max(0, label.start - _LOOK_BACK) : label.start]
        closes = text[label.end : label.end + 1] in ".,;"
        goes_on = leading and taken > sentence and not closes
        leading = (
            label in opening
            or goes_on
            or bool(_LINKING.search(before) or _REFERRING.search(before))
        )
        start = label.start
        if not leading:
            gap = _OPENING.match(text, max(sentence, taken), label.start)
            start = gap.end() if gap else start
        if label not in opening:
            starts[start] = label
        taken = label.end
    return starts


def _refers(text: str, label: _Label) -> bool:
    """As in "treated as in (B)" and "is shown in (B).", but not "cells in (A) young mice"."""
    before = text[max(0, label.start - _LOOK_BACK) : label.start]
    closes = text[label.end : label.end + 1] in ".,;)"
    return bool((_REFERRING if closes else _LOOKING_BACK).search(before))
