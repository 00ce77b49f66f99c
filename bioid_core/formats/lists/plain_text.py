"""Pasted or plain text, split into captions."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from bioid_core.formats.figure_labels import LEGENDS_HEADING
from bioid_core.formats.papers.legends import Legend, opened
from bioid_core.formats.spans import Notice
from bioid_core.text.captions import Caption
from bioid_core.text.markup import Styled

_PANEL = re.compile(r"\s*(\([A-Za-z]\b|[A-Za-z][).,]\s)")
_SAMPLE_LINES = 200
_LONGER_THAN_A_PRINTED_LINE = 200


def read_plain_text(lines: Iterable[str], report: Notice) -> Iterator[Caption]:
    """A label starts a caption. Where there is none, a paragraph or a whole line is one."""
    lines = iter(lines)
    sample = list(islice(lines, _SAMPLE_LINES))
    line_by_line = _has_a_caption_a_line(sample)
    legend, previous = None, ""
    for number, line in enumerate(chain(sample, lines), 1):
        if not line.strip():
            previous = ""
            continue
        if not previous and LEGENDS_HEADING.fullmatch(line[:100]):
            report(f'line {number}: left out the heading "{line.strip()}".')
            continue
        labelled = opened(f"line {number}", Styled(line), previous)
        apart = (line_by_line or not previous) and not _PANEL.match(line)
        if labelled or legend is None or (apart and not legend.figure):
            if legend:
                yield legend.caption()
            legend = labelled or Legend(f"line {number}", "")
        if not labelled:
            legend.add(Styled(line))
        previous = line
    if legend:
        yield legend.caption()


def _has_a_caption_a_line(sample: list[str]) -> bool:
    """Lines that were wrapped to fit a page seldom all end a sentence."""
    lines = "".join(sample).strip().splitlines()
    if not all(map(str.strip, lines)):
        return False
    whole = sum(
        line.rstrip().endswith((".", "!", "?")) or len(line) > _LONGER_THAN_A_PRINTED_LINE
        for line in lines
    )
    return whole >= 0.8 * len(lines)
