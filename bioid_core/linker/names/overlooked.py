"""Names that the recognizer nearly found again and again, and that the paper shows to be genes.

A paper's main gene may look like a plain word, as `rye` does, and be missed in every legend.
"""

import re
from collections import defaultdict
from collections.abc import Sequence

from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.linker.names.glossary import glossary_of
from bioid_core.recognizer.found import Found
from bioid_core.recognizer.spans import FoundSpan, add_free
from bioid_core.text.article import Article
from bioid_core.text.captions import Caption
from bioid_core.text.folding import fold

_SHORTEST = 3


def with_overlooked(
    article: Article, found: Sequence[Found], kb: KnowledgeBase
) -> list[list[FoundSpan]]:
    """Each caption's spans, with the near misses of such names."""
    near: dict[str, list[tuple[int, FoundSpan]]] = defaultdict(list)
    known = set(map(fold, re.findall(r"[\w‐-]+", article.title)))
    for at, (caption, each) in enumerate(zip(article.captions, found, strict=True)):
        known.update(fold(caption.text[span.start : span.end]) for span in each.spans)
        for span in set(add_free(each.spans, each.doubtful)).difference(each.spans):
            near[fold(caption.text[span.start : span.end])].append((at, span))
    spans = [list(each.spans) for each in found]
    for name, uses in near.items():
        # The chances add up to the number of its uses that are expected to be a gene.
        if len(name) < _SHORTEST or sum(span.confidence for _, span in uses) <= 1:
            continue
        is_shown = name in known or any(_is_italic(article.captions[at], s) for at, s in uses)
        glosses = glossary_of(article, kb).of(name)
        if (is_shown and (glosses or kb.named(name))) or any(each.entries for each in glosses):
            for at, span in uses:
                spans[at].append(span)
    return [sorted(each, key=lambda span: span.start) for each in spans]


def _is_italic(caption: Caption, span: FoundSpan) -> bool:
    styles = (each for each in caption.markup if each.style == "italic")
    return any(each.start <= span.start and span.end <= each.end for each in styles)
