"""From the printed lines of a table to its rows and columns."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from bioid_core.formats.pdf.typeset.lines import Line, running_text

_MOST_COLUMNS = 60

Span = tuple[float, float]


@dataclass(slots=True)
class PrintedRow:
    """What stands on one baseline. A row whose cells wrap takes several."""

    lines: list[Line]
    cells: list[Line]
    baseline: float
    size: float


def printed_rows(lines: Iterable[Line]) -> list[PrintedRow]:
    """Of lines that come from the top down."""
    rows: list[PrintedRow] = []
    for line in lines:
        if len(line.text) > 9 and not line.text.strip(" ._"):
            continue  # A rule that is made of dots.
        if not rows or line.baseline - rows[-1].baseline > 0.4 * max(line.size, rows[-1].size):
            rows.append(PrintedRow([], [], line.baseline, line.size))
        rows[-1].lines.append(line)
        rows[-1].cells += line.cells()
    for row in rows:
        row.cells.sort(key=lambda cell: cell.left)
    return rows


def logical_rows(rows: list[PrintedRow]) -> list[list[str]]:
    columns = _columns(rows)
    placed = [[(_column_of(cell, columns), cell) for cell in row.cells] for row in rows]
    steps = [0.0, *(below.baseline - above.baseline for above, below in pairwise(rows))]
    counts = sorted(len(row.cells) for row in rows)
    usual = counts[len(counts) * 3 // 4]
    full = (step for step, row in zip(steps, rows, strict=True) if step and len(row.cells) >= usual)
    between_rows = median(list(full) or [0])
    # Where rows are spaced wider than the lines within a cell, that alone tells them apart.
    is_spaced = sum(0 < step < 0.88 * between_rows for step in steps) > 1
    found: list[list[list[Line]]] = []
    was_bold = False
    for cells, step in zip(placed, steps, strict=True):
        is_heading = len(cells) == 1 and cells[0][1].is_bold() and not was_bold
        is_close = step < 0.88 * between_rows and not is_heading
        was_bold = any(cell.is_bold() for _, cell in cells)
        is_short = len(cells) < usual and step < (0.97 if is_spaced else 1.12) * between_rows
        if not (found and (is_close or (is_short and _wraps(cells, found[-1], columns)))):
            found.append([[] for _ in columns])
        for column, cell in cells:
            found[-1][column].append(cell)
    return [list(map(running_text, row)) for row in found]


def _wraps(cells: list[tuple[int, Line]], above: list[list[Line]], columns: list[Span]) -> bool:
    """Whether each goes on from the cell above it, where the spacing does not show it."""

    def goes_on(column: int, cell: Line) -> bool:
        if not above[column]:
            return False
        last, word = above[column][-1], cell.text.partition(" ")[0]
        is_full = last.right + 0.5 * len(word) * cell.size > columns[column][1] and " " in last.text
        is_word = " " in last.text and word.islower() and word.rstrip(".,;)").isalpha()
        is_open = last.text[-1] in ",;-/" or is_word or word[0] in "(["
        return (is_full or is_open) and last.is_bold() == cell.is_bold()

    return all(goes_on(*each) for each in cells)


def _columns(rows: list[PrintedRow]) -> list[Span]:
    """The narrowest cells come first, so that a header over two columns does not join them."""
    columns: list[Span] = []
    divided = [row.cells for row in rows if len(row.cells) > 1]
    for cell in sorted((c for cells in divided for c in cells), key=lambda c: c.right - c.left):
        met = [at for at, span in enumerate(columns) if _overlap(cell, span) > 0]
        if len(met) == 1:
            left, right = columns[met[0]]
            columns[met[0]] = min(left, cell.left), max(right, cell.right)
        elif not met and len(columns) < _MOST_COLUMNS:
            columns.append((cell.left, cell.right))
    columns.sort()
    # A centred header may miss its column's cells. Then no row has something in both.
    used = [{_column_of(cell, columns) for cell in cells} for cells in divided]
    for at in reversed(range(1, len(columns))):
        if not any({at - 1, at} <= row for row in used):
            columns[at - 1 : at + 1] = [(columns[at - 1][0], columns[at][1])]
            used = [{at - 1 if column == at else column for column in row} for row in used]
    return columns


def _overlap(cell: Line, span: Span) -> float:
    return min(cell.right, span[1]) - max(cell.left, span[0])


def _column_of(cell: Line, columns: list[Span]) -> int:
    """The first that it reaches into, or else the nearest."""
    return max(range(len(columns)), key=lambda at: min(_overlap(cell, columns[at]), 1))
