"""The large capital that opens some papers' text, put back into its word."""

import re
from collections import Counter
from dataclasses import replace

from bioid_core.formats.pdf.typeset.lines import Line
from bioid_core.formats.pdf.typeset.pages import Page

_MOST_ON_A_PAGE = 10


def join_drop_capitals(pages: list[Page]) -> None:
    words: Counter[str] = Counter()
    for page in pages:
        capitals = [line for line in page.lines if len(line.text) == 1 and line.text.isupper()]
        for capital in sorted(capitals, key=lambda line: -line.size)[:_MOST_ON_A_PAGE]:
            beside = [line for line in page.lines if _is_beside(line, capital)]
            if not beside or not (beside[1:] or beside[0].text[0].islower()):
                continue
            first = beside[0]
            if not words:
                text = " ".join(line.text for each in pages for line in each.lines)
                words.update(re.findall(r"\w+", text.lower()))
            letter = replace(first, text=capital.text, styles=first.styles[:1], right=first.left)
            joined = replace(letter, spaces=capital.spaces).joined(first)
            if not _is_a_word(capital.text, first.text, words):
                spaces, styles = joined.spaces[2:], joined.styles[1:]
                joined = replace(
                    joined, text=capital.text + first.text, styles=styles, spaces=spaces
                )
            page.lines[page.lines.index(first)] = joined
            page.lines.remove(capital)
            for line in (joined, *beside):
                line.left = capital.left


def _is_beside(line: Line, capital: Line) -> bool:
    is_level = -0.3 * line.size < capital.baseline - line.baseline < 0.7 * capital.size
    is_near = -0.3 * capital.size < line.left - capital.right < 1.5 * line.size
    return is_level and is_near and line.size < 0.55 * capital.size and line.words > 3


def _is_a_word(capital: str, line: str, words: Counter[str]) -> bool:
    """As in "A key step" against "A utophagy", by which of the two words the paper uses again."""
    rest = re.split(r"\W", line.lower())[0]
    return capital == "A" and not words[f"a{rest}"] and words[rest] > 1
