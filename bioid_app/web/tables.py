"""Tables with every column in view on a laptop's screen."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import streamlit as st

from bioid_app.web.session import plain

Row = Mapping[Any, Any]

# In pixels. The room is what a window of 1280 leaves beside the ticks and a scroll bar.
_ROOM, _LETTER, _PADDING, _BAR = 1165, 6.6, 22, 100
_HEAD, _LINE = 38, 35


def show(
    rows: Sequence[Row],
    *,
    lines: int = 10,
    hidden: Collection[str] = (),
    shares: Collection[str] = (),
    room: float = 1,
    **options: Any,
) -> Any:
    """Without empty columns. `shares` are drawn as bars, and `room` is its part of the page."""
    names = dict.fromkeys(name for row in rows[:1] for name in row if name not in hidden)
    filled = [name for name in names if any(row[name] not in ("", None) for row in rows)]
    wanted = {name: _BAR if name in shares else _width(name, rows) for name in filled}
    widest = _widest(list(wanted.values()), room * _ROOM)
    config = {
        name: st.column_config.ProgressColumn(
            format="percent", step=0.01, color="primary", width=width
        )
        if name in shares
        else st.column_config.Column(width=min(width, widest))
        for name, width in wanted.items()
    }
    return st.dataframe(
        {name: [row[name] for row in rows] for name in filled},
        column_config=config,
        height=_HEAD + _LINE * max(1, min(lines, len(rows))),
        placeholder="",
        **options,
    )


def ticked(rows: Sequence[Row], key: str, *, several: bool = False, **look: Any) -> list[int]:
    """Shows them. Ticks go by position, so `key` must change with the rows."""
    mode = "multi-row" if several else "single-row"
    table = show(rows, key=key, on_select="rerun", selection_mode=mode, **look)
    positions: list[int] = table["selection"]["rows"]
    return positions


def in_full(row: Row) -> str:
    """As Markdown, since a long cell is cut short in the table."""
    return " · ".join(f"**{plain(name)}** {plain(cell)}" for name, cell in row.items() if cell)


def _width(name: str, rows: Sequence[Row]) -> int:
    return round(_PADDING + _LETTER * max(len(name), *(len(str(row[name])) for row in rows)))


def _widest(widths: list[int], room: float) -> int:
    """The narrow columns get what they need, and the others share the rest."""
    for done, width in enumerate(sorted(widths)):
        if width > (even := room / (len(widths) - done)):
            return int(even)
        room -= width
    return max(widths, default=0)
