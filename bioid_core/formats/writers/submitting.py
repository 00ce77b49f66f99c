"""What goes to a database that cannot tell a curator's decision from a model's guess."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TypeVar

from bioid_core.formats.caption_fields import named_paper
from bioid_core.formats.writers.options import LeftOut, Options
from bioid_core.genes import gene_rows
from bioid_core.text.article import Article, Passage
from bioid_core.text.captions import Caption
from bioid_core.text.gold import status_of

NAME_THE_ARTICLE = "Enter it on the Articles page."

_REMEDY = "Confirm them in Review, or add the suggestions to the export."
_Text = TypeVar("_Text", Caption, Passage)


def submitted(
    articles: Iterable[Article], options: Options, left_out: LeftOut
) -> Iterator[Article]:
    """With only what a curator decided, unless the suggestions were asked for."""

    def decided(part: _Text, doubtful: set[int]) -> _Text:
        kept = []
        for each in part.annotations:
            status = status_of(each)
            if status == "decision" or (options.suggestions and id(each) not in doubtful):
                kept.append(each)
            elif options.suggestions:
                left_out.add("mention", "too doubtful to send", part.text[each.start : each.end])
            elif each.identifiers:
                cause = "only suggested" if status == "suggestion" else status
                left_out.add("mention", cause, part.text[each.start : each.end], _REMEDY)
        return replace(part, annotations=tuple(kept))

    kb = options.knowledge_base()
    for article in articles:
        rows = gene_rows(article, kb) if options.suggestions else ()
        doubtful = {id(m.annotation) for row in rows if row.is_doubtful for m in row.mentions}
        yield replace(
            article.filled_from(named_paper(article.name)),  # Its name may be its identifier.
            captions=tuple(decided(each, doubtful) for each in article.captions),
            passages=tuple(decided(each, doubtful) for each in article.passages),
        )
