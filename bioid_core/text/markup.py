"""Type styles, kept as offsets beside a text."""

from typing import Literal, NamedTuple, get_args

Style = Literal["italic", "bold", "sup", "sub"]
STYLES: tuple[Style, ...] = get_args(Style)


class Markup(NamedTuple):
    start: int
    end: int
    style: Style
