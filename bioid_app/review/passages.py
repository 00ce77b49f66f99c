"""The paper's text outside its legends, as places in which a curator can add a mention."""

from collections.abc import Iterable

from bioid_core.text.article import Article, Passage
from db.queries.papers.articles import draw
from db.records import Decision


def passages_of(article: Article, decisions: Iterable[Decision] = ()) -> dict[int, Passage]:
    """By what stands for a caption's id in their places, in reading order.

    That number is negative and follows from the passage's own words, so it holds when the article
    gains passages or is merged. A decision keeps a copy, in case the article loses that one.
    """
    front = Passage("Title", article.title), Passage("Abstract", article.abstract)
    found = {_number(each): each for each in (*front, *article.passages) if each.text}
    return found | {each.place.caption_id: each.passage for each in decisions if each.passage}


def _number(passage: Passage) -> int:
    return -1 - int(draw(passage.where, passage.text) * (2**31 - 2))
