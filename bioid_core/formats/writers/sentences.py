"""Where a caption's sentences start, for the formats that count them."""

import re
from bisect import bisect_left
from itertools import accumulate

from bioid_core.text.captions import Caption

# Two characters before the stop, so that "E. coli" and "S. Typhimurium" stay whole.
_END = re.compile(r"(?<=\w\w[.!?]|\w\)[.!?])(?<!Fig\.)(?<!vs\.)\s+(?=[A-Z(])")


def sentence_starts(caption: Caption) -> list[int]:
    """The first is 0, and none lies inside a mention."""
    spans = sorted((each.start, each.end) for each in caption.annotations)
    reach = [0, *accumulate((end for _, end in spans), max)]
    found = (match.end() for match in _END.finditer(caption.text))
    return [0, *(at for at in found if reach[bisect_left(spans, (at, 0))] <= at)]
