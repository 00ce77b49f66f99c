"""Lines gathered into paragraphs, and those put in reading order."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, pairwise

from bioid_core.formats.papers.sections import item_label
from bioid_core.formats.pdf.typeset import phrases
from bioid_core.formats.pdf.typeset.lines import Box, Line
from bioid_core.formats.pdf.typeset.pages import Page

_WIDEST_PITCH = 2.9
"""In ems: double spacing, in a font with tall lines."""
_STRIP = 8
_MAX_CUTS = 8


@dataclass(slots=True, eq=False)
class Block:
    """A paragraph, or as much of one as stands in one column; or words in a figure or table."""

    page: Page
    lines: list[Line]
    tight: bool
    """Whether it follows the block above with no more space than between lines."""
    margin: float
    """How far to the right its lines may run."""
    above: "Block | None" = field(default=None, repr=False)
    below: "Block | None" = field(default=None, repr=False)
    box: Box = field(init=False)
    size: float = field(init=False)
    font: str = field(init=False)
    text: str = field(init=False)
    label: phrases.Label | None = field(init=False)
    is_prose: bool = field(init=False)

    def __post_init__(self) -> None:
        self.box = Box.around([line.box for line in self.lines])
        self.size, self.font = commonest_type(self.lines)
        self.text = " ".join(line.text for line in self.lines)
        self.label = phrases.read_label(self.lines[0].text)
        words = [line.words for line in self.lines]
        self.is_prose = max(words) >= 7 or sum(words) >= max(9, 3 * len(words))

    @property
    def pitch(self) -> float | None:
        """From one baseline to the next."""
        steps = sorted(b.baseline - a.baseline for a, b in pairwise(self.lines))
        return steps[len(steps) // 2] if steps else None

    @property
    def fonts(self) -> frozenset[str]:
        return frozenset().union(*(line.fonts for line in self.lines))

    @property
    def is_finished(self) -> bool:
        return phrases.ends_sentence(self.lines[-1].text)

    @property
    def is_bold(self) -> bool:
        return all(line.is_bold() for line in self.lines)

    def leaves_room_for(self, other: "Block") -> bool:
        """Whether the other's first word would have fitted on its last line."""
        return _has_room(self.lines[-1], other.lines[0], self.margin)


def commonest_type(lines: Iterable[Line]) -> tuple[float, str]:
    counts: Counter[tuple[float, str]] = Counter()
    for line in lines:
        counts[line.size, line.font] += len(line.text)
    return max(counts, key=counts.__getitem__, default=(0, ""))


def same_size(one: float, other: float) -> bool:
    return abs(one - other) <= 0.04 * max(one, other)


def find_blocks(pages: list[Page]) -> list[Block]:
    """In reading order."""
    neighbours = {page: _neighbours(page.lines) for page in pages}
    for page in pages:
        mended = _mended(page.lines, *neighbours[page])
        if len(mended) < len(page.lines):
            page.lines, neighbours[page] = mended, _neighbours(mended)
    steps: dict[int, Counter[int]] = defaultdict(Counter)
    for above, _ in neighbours.values():
        for line, upper in above.items():
            if _may_follow(upper, line) and upper.words > 4:
                steps[round(line.size)][round(line.baseline - upper.baseline)] += 1
    usual = {size: counts.most_common(1)[0][0] for size, counts in steps.items()}
    return [
        block for page in pages for block in _in_order(_page_blocks(page, *neighbours[page], usual))
    ]


def _neighbours(lines: list[Line]) -> tuple[dict[Line, Line], dict[Line, Line]]:
    """For each line the nearest above it, and the nearest below it."""
    return _last_met(lines, 1), _last_met(lines[::-1], -1)


def _last_met(lines: list[Line], direction: int) -> dict[Line, Line]:
    latest: dict[int, deque[Line]] = defaultdict(lambda: deque(maxlen=2))
    found = {}
    for line in lines:
        # A paragraph's last word may end before the next one's indent does.
        reach = max(line.right, line.left + (4 * line.size if line.words else 0))
        strips = range(int(line.left // _STRIP), int(min(reach, line.left + 5000) // _STRIP) + 1)
        distances = {
            other: distance
            for other in set(chain.from_iterable(map(latest.__getitem__, strips)))
            if (distance := direction * (line.baseline - other.baseline)) > 0.5 * line.size
        }
        if distances:
            nearest = min(distances.values()) + 0.4 * line.size
            found[line] = min(
                (x for x in distances if distances[x] <= nearest),
                key=lambda x: (x.left, x.baseline),
            )
        for strip in strips:
            latest[strip].append(line)
    return found


def _may_follow(upper: Line, lower: Line) -> bool:
    near = lower.baseline - upper.baseline < _WIDEST_PITCH * upper.size
    return near and same_size(upper.size, lower.size)


def _mended(lines: list[Line], above: dict[Line, Line], below: dict[Line, Line]) -> list[Line]:
    """Join the parts of a line that a tab or a drawn symbol divides."""

    def one_line(left: Line, right: Line) -> bool:
        if abs(left.baseline - right.baseline) > 1 or not same_size(left.size, right.size):
            return False
        uppers = [above[x] for x in (left, right) if x in above and _may_follow(above[x], x)]
        lowers = [below[x] for x in (left, right) if x in below and _may_follow(x, below[x])]
        pairs = [pair for pair in (uppers, lowers) if len(pair) == 2]
        return bool(pairs) and all(a is b and a.words > 4 for a, b in pairs)

    mended: list[Line] = []
    previous = None
    for line in sorted(lines, key=lambda line: (round(line.baseline), line.left)):
        if previous and previous.right <= line.left and one_line(previous, line):
            mended[-1] = mended[-1].joined(line)
        else:
            mended.append(line)
        previous = line
    return sorted(mended, key=lambda line: line.baseline)


def _page_blocks(
    page: Page, above: dict[Line, Line], below: dict[Line, Line], usual: dict[int, int]
) -> list[Block]:
    following = {a: b for a, b in below.items() if above.get(b) is a and _may_follow(a, b)}
    followers = set(following.values())
    blocks: list[Block] = []
    for line in page.lines:
        if line not in followers:
            stack = [line]
            while stack[-1] in following:
                stack.append(following[stack[-1]])
            blocks += _paragraphs(page, stack, usual.get(round(line.size), 1.3 * line.size))
    block_of = {line: block for block in blocks for line in block.lines}
    for block in blocks:
        first, last = block.lines[0], block.lines[-1]
        block.above = block_of[above[first]] if first in above else None
        block.below = block_of[below[last]] if last in below else None
    return blocks


def _paragraphs(page: Page, stack: list[Line], usual_pitch: float) -> Iterator[Block]:
    """Divide lines of one size that stand one under another."""
    steps = [b.baseline - a.baseline for a, b in pairwise(stack)]
    start, tight = 0, False
    for index, line in enumerate(stack):
        margin = max(other.right for other in stack[max(0, index - 2) : index + 3])
        close = False
        if index < len(steps):
            around = steps[max(0, index - 1) : index] + steps[index + 1 : index + 2]
            close = steps[index] <= 1.18 * min(around or [usual_pitch]) + 0.5
            if close and not _parts(line, stack[index + 1], margin):
                continue
        if len(stack) == 1:
            margin = max(margin, page.width - line.left)
        yield Block(page, stack[start : index + 1], tight, margin)
        start, tight = index + 1, close


def _parts(upper: Line, lower: Line, margin: float) -> bool:
    if phrases.is_note(upper.text) or phrases.read_label(lower.text):
        return True
    if phrases.is_note(lower.text) and not phrases.leads_to_reference(upper.text):
        return not upper.text.endswith(("—", "–", "-"))
    short = _has_room(upper, lower, margin)
    if phrases.ends_sentence(upper.text):
        indented = lower.left > upper.left + 0.7 * lower.size
        return short or indented or phrases.is_heading(lower.text) or not upper.fonts & lower.fonts
    if short and (upper.is_bold() != lower.is_bold() or phrases.is_heading(upper.text)):
        return True
    if not phrases.is_heading(lower.text) or phrases.leads_to_reference(upper.text):
        return False
    return short or not (item_label(lower.text) or lower.text.endswith("."))


def _has_room(line: Line, following: Line, margin: float) -> bool:
    word = following.text.partition(" ")[0]
    return line.right + (0.6 * len(word) + 1) * line.size < margin


def _in_order(blocks: list[Block], depth: int = 0) -> list[Block]:
    """Columns from left to right; where something spans them, what is above it first."""
    if len(blocks) < 2 or depth == _MAX_CUTS:
        return sorted(blocks, key=lambda block: (block.box.top, block.box.left))
    parts = _apart(blocks, columns=True)
    if len(parts) == 1:
        parts = []
        for band in _apart(blocks, columns=False):
            if parts and _has_columns(parts[-1][-40:]) and _has_columns(parts[-1][-40:] + band):
                parts[-1] += band
            else:
                parts.append(band)
    return [block for part in parts for block in _in_order(part, depth + 1)]


def _has_columns(blocks: list[Block]) -> bool:
    return len(_apart(blocks, columns=True)) > 1


def _apart(blocks: list[Block], *, columns: bool) -> list[list[Block]]:
    """The groups between which a straight cut runs, downwards or else across."""
    start, end = (0, 2) if columns else (1, 3)
    groups: list[list[Block]] = []
    reached = float("-inf")
    for block in sorted(blocks, key=lambda block: block.box[start]):
        if block.box[start] > reached - 1:
            groups.append([])
        groups[-1].append(block)
        reached = max(reached, block.box[end])
    return groups
