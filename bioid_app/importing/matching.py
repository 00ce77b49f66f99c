"""Which captions of another copy of an article are stored already."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import replace

from bioid_core.formats.characters import on_one_line
from bioid_core.formats.papers.html_text import rendered
from bioid_core.text.captions import Caption

_SHINGLE = 8
_ALIKE = 0.5

_NUMBERING = re.compile(r"( \([0-9]+\))+$|(?<=^Caption) [0-9]+$")
_SUPPLEMENTARY = re.compile(r"^(?:supp[a-z]*\W*fig\W*s?|s(?=[0-9]+\W*fig\W*$))")


def same_captions(stored: Mapping[int, Caption], copy: Sequence[Caption]) -> dict[int, int]:
    """Stored ids by position in the copy, where offsets into the one hold for the other.

    Numbers that only keep a file's ids apart, as in "Figure 1 (2)", change when a row is added.
    """
    by_id = {(each.id, each.text): at for at, each in stored.items()}
    found = {n: by_id[c.id, c.text] for n, c in enumerate(copy) if (c.id, c.text) in by_id}
    _pair(stored, copy, found, lambda each: (each.id, on_one_line(each.text)))
    _pair(stored, copy, found, lambda each: (figure_number(each.id), on_one_line(each.text)))
    return found


def alike_captions(
    stored: Mapping[int, Caption], copy: Sequence[Caption], same: Mapping[int, int]
) -> dict[int, int]:
    """The other legends of a whole document that are stored in other words.

    A PDF, its JATS and an earlier release's reader each give a slightly different text.
    """
    taken, by_number = set(same.values()), defaultdict(list)
    for at in stored.keys() - taken:
        by_number[figure_number(stored[at].figure or stored[at].id)].append(at)
    pairs = []
    for n, caption in enumerate(copy):
        numbers = {figure_number(caption.figure or caption.id), "caption"} if n not in same else ()
        own = _shingles(caption.text)
        for at in (at for number in numbers for at in by_number[number]):
            other = _shingles(stored[at].text)
            if len(shared := own & other) >= _ALIKE * min(len(own), len(other)):
                pairs.append((-len(shared), n, at))
    found: dict[int, int] = {}
    for _, n, at in sorted(pairs):
        if n not in found and at not in taken:
            found[n] = at
            taken.add(at)
    return found


def captions_with_tags(
    stored: Mapping[int, Caption], copy: Sequence[Caption], same: Mapping[int, int]
) -> dict[int, int]:
    """The others that an earlier release stored with their HTML tags as text."""
    shown = {
        at: replace(stored[at], text=html.styled.text)
        for at in stored.keys() - same.values()
        if (html := rendered(stored[at].text))
    }
    return {n: at for n, at in same_captions(shown, copy).items() if n not in same}


def figure_number(label: str) -> str:
    """The same for "Fig. 2", "FIGURE 2" and "Figure 2 (2)"; likewise "S1 Fig" and "Figure S1"."""
    label = re.sub(r"\bfig(ure)?(?![a-z])", "fig", _NUMBERING.sub("", label).lower())
    if _SUPPLEMENTARY.match(label):
        label = "fig s" + _SUPPLEMENTARY.sub("", label).replace("fig", "")
    return " ".join(re.findall(r"[0-9]+|[^\W0-9]+", label)) or label


def _pair(
    stored: Mapping[int, Caption],
    copy: Sequence[Caption],
    found: dict[int, int],
    likeness: Callable[[Caption], Hashable],
) -> None:
    if len(found) == len(copy):
        return
    free = defaultdict(list)
    for at in sorted(stored.keys() - found.values(), reverse=True):
        free[likeness(stored[at])].append(at)
    for n, caption in enumerate(copy if free else ()):
        if n not in found and (twins := free.get(likeness(caption))):
            found[n] = twins.pop()


def _shingles(text: str) -> set[str]:
    """Readers differ most in spaces, hyphens and Greek letters."""
    bare = re.sub("[^a-z0-9]", "", text.lower()) or text
    return {bare[at : at + _SHINGLE] for at in range(max(1, len(bare) - _SHINGLE + 1))}
