"""Which captions of another copy of an article are stored already."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import lru_cache

from bioid_app.importing.figure_labels import UNLABELLED, figure_number, label_of
from bioid_core.formats.characters import on_one_line
from bioid_core.text.captions import Caption

_SHINGLE = 8
_ALIKE = 0.5
"""The share of the shorter text that a PDF, its JATS and a paste from either have in common."""
_RETYPED = 0.8
"""The share of the longer text that is left of a caption that was mended in its sheet."""
_LONG = 200
"""Shorter captions may differ in one word and still be two."""
_TELLING = 60
"""Shorter texts, such as "As in Figure 1", may well stand under two labels."""

_NOT_COMPARED = re.compile(r"</?[a-z]{1,9}>|&#?\w{2,8};|[^a-z0-9]")
_GREEK = re.compile("[α-ωΑ-Ω]")
_PANEL = re.compile(r"(?<=[0-9]) [a-z]( [a-z])?$")


def twins(
    stored: Mapping[int, Caption],
    copy: Sequence[Caption],
    *,
    as_read: Mapping[int, Caption] | None = None,
    of_a_paper: bool,
) -> dict[int, int]:
    """Stored ids by position in the copy. `as_read` has stored captions before their correction.

    Where either side is a whole paper, a figure has one legend, however its reader worded it.
    """
    by_id = {(each.id, each.text): at for at, each in stored.items()}
    found = {n: by_id[c.id, c.text] for n, c in enumerate(copy) if (c.id, c.text) in by_id}
    for form in (stored, as_read or {}):
        _pair(form, copy, found, lambda each: (each.id, on_one_line(each.text)))
        _pair(form, copy, found, lambda each: (figure_number(each.id), on_one_line(each.text)))
        _pair(form, copy, found, lambda each: (figure_number(label_of(each)), bare(each.text)))
    _pair_reworded(stored, copy, found, of_a_paper)
    if len(found) < len(copy):
        numbers = {figure_number(label_of(each)) for each in copy} - {UNLABELLED}
        rest = {at: c for at, c in stored.items() if figure_number(label_of(c)) not in numbers}
        _pair(rest, copy, found, lambda each: bare(each.text), _is_relabelled)
    return found


def has_same_offsets(one: Caption, other: Caption) -> bool:
    return on_one_line(one.text) == on_one_line(other.text)


def bare(text: str) -> str:
    """Copies differ most in spaces, hyphens, HTML tags and Greek letters, which may become "?"."""
    return _NOT_COMPARED.sub("", text.lower()) or text


@lru_cache(maxsize=256)
def shingles(text: str) -> frozenset[str]:
    letters = bare(text)
    starts = range(max(1, len(letters) - _SHINGLE + 1))
    return frozenset(letters[at : at + _SHINGLE] for at in starts)


def _pair(
    stored: Mapping[int, Caption],
    copy: Sequence[Caption],
    found: dict[int, int],
    likeness: Callable[[Caption], Hashable],
    fits: Callable[[Caption, Caption], bool] = lambda one, other: True,
) -> None:
    if len(found) == len(copy):
        return
    free = defaultdict(list)
    for at in sorted(stored.keys() - found.values()):
        free[likeness(stored[at])].append(at)
    for n, caption in enumerate(copy if free else ()):
        for at in (alike := [] if n in found else free[likeness(caption)]):
            if fits(stored[at], caption) and not _differ_in_greek(stored[at].text, caption.text):
                found[n] = at
                alike.remove(at)
                break


def _differ_in_greek(one: str, other: str) -> bool:
    """As α-tubulin and β-tubulin do. A copy that only lost its Greek letters does not."""
    own, others = set(_GREEK.findall(one)), set(_GREEK.findall(other))
    return bool(own - others and others - own)


def _is_relabelled(one: Caption, other: Caption) -> bool:
    """Two panels of a figure may share a text."""
    numbers = [figure_number(label_of(each)) for each in (one, other)]
    if UNLABELLED in numbers:
        return True
    is_one_figure = len({_PANEL.sub("", number) for number in numbers}) == 1
    return len(bare(one.text)) >= _TELLING and not is_one_figure


def _pair_reworded(
    stored: Mapping[int, Caption], copy: Sequence[Caption], found: dict[int, int], of_a_paper: bool
) -> None:
    taken, by_number = set(found.values()), defaultdict(list)
    for at in stored.keys() - taken:
        by_number[figure_number(label_of(stored[at]))].append(at)
    pairs = []
    for n, caption in enumerate(copy if by_number else ()):
        if n in found:
            continue
        number = figure_number(label_of(caption))
        if of_a_paper:
            numbers = set(by_number) if number == UNLABELLED else {number, UNLABELLED}
        else:
            numbers = {number} - {UNLABELLED}
        for at in (at for each in numbers for at in by_number.get(each, ())):
            own, other = shingles(caption.text), shingles(stored[at].text)
            shared, (shorter, longer) = len(own & other), sorted((len(own), len(other)))
            if shared >= (_ALIKE * shorter if of_a_paper else max(_LONG, _RETYPED * longer)):
                pairs.append((-shared, n, at))
    for _, n, at in sorted(pairs):
        if n not in found and at not in taken:
            found[n] = at
            taken.add(at)
