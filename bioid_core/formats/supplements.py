"""A paper's supplement, as against the paper itself."""

import re
from dataclasses import replace

from bioid_core.text.article import Article, Passage

_SUPPLEMENTARY = re.compile(r"supp|appendix|extended|expanded|(?<![a-z])(?:S|EV?)[0-9]", re.I)


def is_supplementary(label: str) -> bool:
    return bool(_SUPPLEMENTARY.search(label))


def is_supplement(article: Article) -> bool:
    """Whether it is a document that has the legend of no main figure."""
    labels = (caption.figure for caption in article.captions)
    return bool(article.document) and all(map(is_supplementary, labels))


def as_supplement(article: Article) -> Article:
    """For adding to the paper: its text says where it stands, and it has no title of its own."""
    opening = [Passage("", article.abstract)] if article.abstract else []
    passages = tuple(
        replace(passage, label=passage.label or "Supplement")
        for passage in (*opening, *article.passages)
    )
    return replace(article, title="", abstract="", passages=passages).holding(article.captions)
