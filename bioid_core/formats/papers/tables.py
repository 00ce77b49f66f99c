"""A paper's tables row by row, from the elements of JATS, TEI, Word or a web page."""

from collections.abc import Callable, Iterable, Iterator

from bioid_core.formats.files.xml_parsing import Element, attribute
from bioid_core.formats.spans import whole_number
from bioid_core.text.article import CELL_BREAK, Passage

ROWS = ("{*}tr", "{*}row")
CELLS = ("{*}td", "{*}th", "{*}tc", "{*}entry", "{*}cell")
_MOST_COLUMNS = 200
_LONGEST_REPEAT = 300


def row_passages(rows: Iterable[list[str]], section: str, label: str) -> Iterator[Passage]:
    for cells in rows:
        text = CELL_BREAK.join(" ".join(cell.split()) for cell in cells).rstrip()
        if text:
            yield Passage(section, text, "row", label or "Table")


def grid(rows: Iterable[Element], text_of: Callable[[Element], str]) -> Iterator[list[str]]:
    """Each cell stays in its column. One that is merged downwards is repeated in each row."""
    above: list[str] = []
    reach: dict[int, int] = {}
    for number, row in enumerate(rows):
        texts: list[str] = []
        own = (cell for cell in row.iter(*CELLS) if next(cell.iterancestors(*ROWS)) is row)
        for cell in (*own, None):
            while reach.get(len(texts), 0) > number:
                texts.append(_repeated(above, len(texts)))
            if cell is None or len(texts) > _MOST_COLUMNS:
                break
            across, down = _extent(cell)
            reach |= dict.fromkeys(range(len(texts), len(texts) + across), number + down)
            texts.append(text_of(cell) if down else _repeated(above, len(texts)))
            texts += [""] * (across - 1)
        yield (above := texts)


def _repeated(above: list[str], column: int) -> str:
    return above[column][:_LONGEST_REPEAT] if column < len(above) else ""


def _extent(cell: Element) -> tuple[int, int]:
    """Its columns and rows. Word has a cell in each row of a merge; the later ones get no rows."""
    span, merge = cell.find("{*}tcPr/{*}gridSpan"), cell.find("{*}tcPr/{*}vMerge")
    across = cell.get("colspan") or cell.get("cols") if span is None else attribute(span, "val")
    down = whole_number(cell.get("rowspan")) or 1 + (whole_number(cell.get("morerows")) or 0)
    goes_on = merge is not None and attribute(merge, "val") != "restart"
    return min(max(whole_number(across) or 1, 1), _MOST_COLUMNS), 0 if goes_on else max(down, 1)
