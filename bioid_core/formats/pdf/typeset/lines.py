"""Characters gathered into printed lines, with their spaces and type styles."""

import re
import unicodedata
from array import array
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise
from operator import attrgetter
from typing import NamedTuple

from bioid_core.formats.cleaning import clean_lines, unmarked
from bioid_core.formats.pdf.typeset.glyphs import Glyph, Setting
from bioid_core.text.markup import STYLES, Styled

ITALIC, BOLD, SUP, SUB = (1 << STYLES.index(style) for style in ("italic", "bold", "sup", "sub"))

# Distances are in ems.
_WORD_GAP = 0.11
_WIDE_GAP = 0.8
_TAB = 4
_ACCENTS = dict(zip("´`¨˜ˆˇ˚¸", "\u0301\u0300\u0308\u0303\u0302\u030c\u030a\u0327", strict=True))
_WORD = re.compile(r"[^\W\d_]{2,}")


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def shared_width(self, other: "Box") -> float:
        return min(self.right, other.right) - max(self.left, other.left)

    def shared_height(self, other: "Box") -> float:
        return min(self.bottom, other.bottom) - max(self.top, other.top)

    @classmethod
    def around(cls, boxes: "list[Box]") -> "Box":
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        return cls(min(lefts), min(tops), max(rights), max(bottoms))


@dataclass(slots=True, eq=False)
class Line:
    text: str
    styles: bytes
    """For each character, the sum of ITALIC, BOLD, SUP and SUB."""
    left: float
    right: float
    baseline: float
    size: float
    font: str
    """The size and font are those of most of its characters."""
    fonts: frozenset[str]
    spaces: "array[float]"
    """For each space in the text, where it begins and where it ends."""
    words: int = field(init=False)

    def __post_init__(self) -> None:
        self.words = len(_WORD.findall(self.text))

    @property
    def box(self) -> Box:
        top, bottom = self.baseline - 0.85 * self.size, self.baseline + 0.25 * self.size
        return Box(self.left, top, self.right, bottom)

    def is_bold(self, start: int = 0, end: int | None = None) -> bool:
        styles = self.styles[start:end]
        return sum(bool(style & BOLD) for style in styles) > 0.8 * len(styles)

    def styled(self) -> Styled:
        runs = groupby(zip(self.text, self.styles, strict=True), key=lambda pair: pair[1])
        return Styled.of_runs(
            ("".join(pair[0] for pair in run), [s for n, s in enumerate(STYLES) if bits >> n & 1])
            for bits, run in runs
        )

    def joined(self, other: "Line") -> "Line":
        longer = max(self, other, key=lambda line: len(line.text))
        return replace(
            longer,
            text=f"{self.text} {other.text}",
            styles=self.styles + bytes([self.styles[-1] & other.styles[0]]) + other.styles,
            left=self.left,
            right=other.right,
            fonts=self.fonts | other.fonts,
            spaces=self.spaces + array("f", (self.right, other.left)) + other.spaces,
        )

    def part(self, first: int, end: int) -> "Line":
        """From the word numbered `first` up to the one numbered `end`."""
        words = self.text.split(" ")
        start = len(" ".join(words[:first])) + bool(first)
        text = " ".join(words[first:end])
        edges = (self.left, *self.spaces, self.right)[2 * first : 2 * end]
        styles, spaces = self.styles[start : start + len(text)], array("f", edges[1:-1])
        return replace(
            self, text=text, styles=styles, left=edges[0], right=edges[-1], spaces=spaces
        )

    def without_word(self, *, first: bool) -> "Line | None":
        count = len(self.spaces) // 2
        return self.part(first, count + first) if count else None

    def cells(self) -> "list[Line]":
        """Its parts between the gaps that a table's columns leave."""
        gaps = enumerate(zip(self.spaces[::2], self.spaces[1::2], strict=True), 1)
        cuts = [word for word, (start, end) in gaps if end - start > _WIDE_GAP * self.size]
        bounds = pairwise([0, *cuts, len(self.spaces) // 2 + 1])
        return [self.part(*words) for words in bounds] if cuts else [self]


def running_text(lines: Iterable[Line]) -> str:
    """Without markup, and so with a space before each raised citation."""
    return clean_lines(unmarked(x.styled()) if max(x.styles) >= SUP else x.text for x in lines)


def find_lines(glyphs: list[Glyph]) -> list[Line]:
    """From the top down. Lines of two columns stay apart, in whatever order they are drawn."""
    pieces = list(_pieces(glyphs))
    edges = sorted(piece[0].left for piece in pieces if len(piece) >= 20)
    rows: list[list[Glyph]] = []
    at_height: dict[int, list[int]] = defaultdict(list)
    latest: dict[int, int] = {}
    for order, piece in sorted(enumerate(pieces), key=lambda each: each[1][0].left):
        left, main = piece[0].left, _main_setting(piece)
        starts_column = bisect_right(edges, left + 1) - bisect_left(edges, left - 1) >= 3
        height = round(main.baseline / 4)
        near = (index for step in (0, 1, -1, 2, -2) for index in at_height[height + step][-3:])
        for index in near:
            in_order = abs(latest[index] - order) == 1
            if _goes_on(rows[index], piece, in_order, starts_column) and _add(rows[index], piece):
                break
        else:
            index = len(rows)
            rows.append(piece)
            at_height[height].append(index)
        latest[index] = order

    return sorted(map(_line, rows), key=lambda line: (line.baseline, line.left))


def _pieces(glyphs: list[Glyph]) -> Iterator[list[Glyph]]:
    """What is drawn in one go along a line, without a wide gap."""
    start = 0
    for index, (before, glyph) in enumerate(pairwise(glyphs), 1):
        size, drop = glyph.setting.size, 0.0
        if glyph.setting is not before.setting:
            size = max(size, before.setting.size)
            drop = abs(glyph.setting.baseline - before.setting.baseline)
            is_initial = index == start + 1 and glyph.setting.size < 0.55 * before.setting.size
            if is_initial or min(glyph.setting.size, before.setting.size) < 0.35 * size:
                drop = size
        if drop > 0.7 * size or not -1.5 * size < glyph.left - before.right < _WIDE_GAP * size:
            yield glyphs[start:index]
            start = index
    if glyphs:
        yield glyphs[start:]


def _main_setting(glyphs: list[Glyph]) -> Setting:
    """That of the largest type with a fair share of the characters, so never a superscript's."""
    if glyphs[0].setting is glyphs[-1].setting:
        return glyphs[0].setting
    counts: Counter[Setting] = Counter()
    for setting, run in groupby(glyphs, attrgetter("setting")):
        counts[setting] += len(list(run))
    sizes: Counter[float] = Counter()
    for setting, count in counts.items():
        sizes[setting.size] += count
    most = max(sizes.values())
    size = max(size for size, count in sizes.items() if count >= 0.5 * most)
    fonts: Counter[str] = Counter()
    for setting, count in counts.items():
        fonts[setting.font] += count * (setting.size == size)
    font = max(fonts, key=fonts.__getitem__)
    return max((s for s in counts if (s.size, s.font) == (size, font)), key=counts.__getitem__)


def _goes_on(row: list[Glyph], piece: list[Glyph], in_order: bool, starts_column: bool) -> bool:
    ours, theirs = _main_setting(row[-30:]), _main_setting(piece[:30])
    size, smaller = max(ours.size, theirs.size), min(ours.size, theirs.size)
    drop = abs(ours.baseline - theirs.baseline) / size
    gap = (piece[0].left - row[-1].right) / size
    if gap < 0.6:
        return drop < (0.55 if min(len(row), len(piece)) < 12 else 0.2) and smaller > 0.5 * size
    if drop > 0.2 or gap > _TAB:
        return False
    if len(row) < 4 or (len(row) < 16 and not "".join(glyph.text for glyph in row).isalpha()):
        # A label that hangs before its text.
        return in_order
    return in_order and not starts_column and smaller > 0.85 * size


def _add(row: list[Glyph], piece: list[Glyph]) -> bool:
    """Italics and symbols may be drawn later, into holes left for them. False if it is no part."""
    start = len(row)
    while start and row[start - 1].right > piece[0].left + 0.2 * piece[0].setting.size:
        start -= 1
    overlaid = row[start:]
    merged = sorted(overlaid + piece, key=lambda glyph: glyph.left) if overlaid else piece
    clashes = sum(a.right - b.left > 0.5 * (a.right - a.left) for a, b in pairwise(merged))
    if not overlaid or clashes < max(2, 0.4 * min(len(overlaid), len(piece))):
        row[start:] = merged
        return True
    if overlaid[0].setting.unseen:
        row[start:] = piece
        return True
    # A shadow is the same text drawn twice.
    twice = all(ours.text == theirs.text for ours, theirs in zip(overlaid, piece, strict=False))
    return twice or piece[0].setting.unseen


def _line(glyphs: list[Glyph]) -> Line:
    main = _main_setting(glyphs)
    glyphs = _with_accents(_with_single_hyphens(glyphs))
    gaps = [after.left - before.right for before, after in pairwise(glyphs)]
    # Letters that are all spaced out are still words.
    tracking = max(sorted(gaps)[len(gaps) // 3], 0) if len(gaps) > 5 else 0
    word_gap = min(tracking, 0.25 * main.size) + _WORD_GAP * main.size
    text: list[str] = []
    styles, spaces, fonts = bytearray(), array("f"), set()
    right, setting, style = glyphs[0].left, None, b""
    for character, start, end, spaced, own in glyphs:
        if own is not setting:
            setting, style = own, bytes([_styles(own, main)])
            fonts.add(own.font)
        if text and start - right > (-0.1 * main.size if spaced else word_gap):
            text.append(" ")
            styles.append(style[0] & styles[-1])
            spaces.extend((right, start))
        text.append(character)
        styles += style * len(character)
        if end > right:
            right = end
    left = glyphs[0].left
    return Line(
        "".join(text),
        bytes(styles),
        left,
        right,
        main.baseline,
        main.size,
        main.font,
        frozenset(fonts),
        spaces,
    )


def _styles(setting: Setting, main: Setting) -> int:
    rise = (main.baseline - setting.baseline) / main.size
    smaller = setting.size < 0.9 * main.size
    raised = SUP if rise > (0.15 if smaller else 0.25) else 0
    lowered = SUB if -rise > (0.06 if smaller else 0.2) else 0
    return setting.bold * BOLD + setting.italic * ITALIC + raised + lowered


def _with_single_hyphens(glyphs: list[Glyph]) -> list[Glyph]:
    """Some fonts name their hyphen as the soft one, or as all three kinds at once."""
    for index in reversed([n for n, glyph in enumerate(glyphs) if glyph.text in "-\xad"]):
        before, hyphen = glyphs[index - 1], glyphs[index]
        is_twin = index and before.text in "-\xad" and abs(before.left - hyphen.left) < 0.5
        glyphs[index : index + 1] = [] if is_twin else [hyphen._replace(text="-")]
    return glyphs


def _with_accents(glyphs: list[Glyph]) -> list[Glyph]:
    """TeX and its kin draw é as an accent and an e in one place."""
    for index in reversed([n for n, glyph in enumerate(glyphs) if glyph.text in _ACCENTS]):
        accent = glyphs[index]
        middle = (accent.left + accent.right) / 2
        for other in (index + 1, index - 1):
            letter = glyphs[other] if 0 <= other < len(glyphs) else accent
            if (
                letter.text.isalpha()
                and letter is not accent
                and letter.left < middle < letter.right
            ):
                text = letter.text.replace("ı", "i") + _ACCENTS[accent.text]
                glyphs[other] = letter._replace(
                    text=unicodedata.normalize("NFC", text), spaced=glyphs[min(index, other)].spaced
                )
                del glyphs[index]
                break
    return glyphs
