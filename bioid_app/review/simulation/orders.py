"""Which gene a simulated curator is asked next. An order sees the desk, never the gold."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from bioid_app.review.desk import Desk
from bioid_app.review.gene_list import Gene, ticked
from db.queries.papers.articles import draw
from db.records import Place


class Question(NamedTuple):
    gene: Gene
    place: Place
    uses: list[Place]
    """Those that are ticked."""
    urgency: float
    """Compares it with other articles' questions."""
    is_needed: bool = True
    """False once the desk says that nothing is left to check."""


Order = Callable[[Desk, Sequence[Gene]], Question]
"""Is given the genes that have an undecided use, in the order of the desk's list."""


def _doubtful(desk: Desk, genes: Sequence[Gene]) -> Question:
    gene = genes[0]
    worth = gene.row.worth if gene.row and gene.row.needs_check else 0
    return Question(gene, gene.best, ticked(desk, gene), worth, gene.section == "check")


def _reading(desk: Desk, genes: Sequence[Gene]) -> Question:
    """Every article is read equally far."""
    shown = desk.shown()
    waiting = {at: gene for gene in genes for at in gene.places if not desk.is_decided(at)}
    read, place = next((n, at) for n, at in enumerate(shown) if at in waiting)
    gene = waiting[place]
    return Question(gene, place, ticked(desk, gene, place), 1 - read / len(shown))


def _random(desk: Desk, genes: Sequence[Gene]) -> Question:
    lots = {draw("simulation", desk.article.key, gene.key): gene for gene in genes}
    return _doubtful(desk, [lots[max(lots)]])._replace(urgency=max(lots), is_needed=True)


ORDERS: dict[str, Order] = {"doubtful": _doubtful, "reading": _reading, "random": _random}
