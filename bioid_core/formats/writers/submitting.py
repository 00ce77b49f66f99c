"""What goes to a database that cannot tell a curator's decision from a model's guess."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TypeVar

from bioid_core.formats.caption_fields import named_paper
from bioid_core.formats.writers.options import LeftOut, Options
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

    def decided(part: _Text) -> _Text:
        kept = []
        for each in part.annotations:
            if options.suggestions or (status := status_of(each)) == "decision":
                kept.append(each)
            elif each.identifiers:
                cause = "only suggested" if status == "suggestion" else status
                left_out.add("mention", cause, part.text[each.start : each.end], _REMEDY)
        return replace(part, annotations=tuple(kept))

    for article in articles:
        yield replace(
            article.filled_from(named_paper(article.name)),  # Its name may be its identifier.
            captions=tuple(map(decided, article.captions)),
            passages=tuple(map(decided, article.passages)),
        )
