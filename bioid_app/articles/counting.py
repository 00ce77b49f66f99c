"""How much is complete and decided. Every page counts here, by what `resolve` settles."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, fields, replace
from functools import lru_cache
from typing import Any

from bioid_app.articles.resolving import is_unblinded, resolve
from bioid_core.kb import active_stamp
from bioid_core.support.wording import count
from db.queries.decisions import log, statistics
from db.queries.decisions.statistics import Marks
from db.queries.team import comparisons
from db.records import GENES, UNSETTLED, States
from db.store import Store


@dataclass(frozen=True, slots=True, kw_only=True)
class Counts:
    key: str = ""
    blind: bool = False
    """These two are an article's, and a total has neither."""
    articles: int = 0
    complete_articles: int = 0
    captions: int = 0
    complete: int = 0
    """Captions that someone marked complete, and in which nothing is disputed or set aside."""
    unsettled: int = 0
    """The other captions that someone marked complete."""
    mentions: int = 0
    """Genes and proteins that are settled, each once however many curators decided it."""
    disputed: int = 0
    blind_complete: int = 0
    blind_mentions: int = 0
    """Those of `complete` and of `mentions` that wait for their second blind reader."""
    standing: int = 0
    """Decisions of every kind and curator."""

    @classmethod
    def total(cls, parts: Iterable["Counts"]) -> "Counts":
        listed, names = list(parts), [each.name for each in fields(cls)[2:]]
        sums: dict[str, Any] = {n: sum(getattr(each, n) for each in listed) for n in names}
        return cls(**sums)

    def unsettled_note(self) -> str:
        more = count(self.unsettled, "more caption")
        return (
            f"Not counted: {more} marked complete, with disputed, skipped or flagged mentions."
            * bool(self.unsettled)
        )


def article_counts(store: Store, project_id: int | None) -> dict[int, Counts]:
    """By article, in one project or in all that models learn from."""
    counted = {}
    for each, resolved in _articles(store, project_id):
        complete = resolved.complete if resolved else each.outcomes.get("complete", 0)
        known: dict[str, Any] = {
            "key": each.key,
            "blind": each.blind,
            "articles": 1,
            "complete_articles": int(complete == each.captions),
            "captions": each.captions,
            "complete": complete,
            "standing": sum(each.outcomes.values()),
        }
        genes = sum(each.outcomes.get(outcome, 0) for outcome in GENES)
        counted[each.id] = (
            replace(resolved, **known) if resolved else Counts(**known, mentions=genes)
        )
    return counted


def complete_captions(store: Store, project_id: int) -> dict[int, int]:
    """`Counts.complete` by article, without the time that counting every mention takes."""
    return {
        each.id: resolved.complete if resolved else each.outcomes.get("complete", 0)
        for each, resolved in _articles(store, project_id, ("complete", *UNSETTLED))
    }


def counts_in(layers: Mapping[int, States], *, blind: bool) -> Counts:
    resolved = resolve(layers)
    marked = {
        p.caption_id for s in layers.values() for p, d in s.items() if d.outcome == "complete"
    }
    genes = [p.caption_id for p, d in resolved.decisions.items() if d.outcome in GENES]
    waiting = {at for at in {*genes, *marked} if blind and not is_unblinded(at, layers)}
    return Counts(
        complete=len(resolved.complete),
        unsettled=len(marked - resolved.complete),
        mentions=len(genes),
        disputed=len(resolved.disputed),
        blind_complete=len(resolved.complete & waiting),
        blind_mentions=sum(at in waiting for at in genes),
    )


def _articles(
    store: Store, project_id: int | None, only: Collection[str] = ()
) -> Iterator[tuple[Marks, Counts | None]]:
    """Each with its resolved counts, unless the index suffices."""
    with store.reading() as db:
        found = statistics.marks(db, project_id, only)
        latest = {m.id: comparisons.latest_action(db, m.id) for m in found if not _is_plain(m)}
    stamp = active_stamp()
    for each in found:
        if each.id in latest:
            state = latest[each.id], each.captions, sum(each.outcomes.values()), stamp
            yield each, _resolved(store, each.id, each.blind, state)
        else:
            yield each, None


def _is_plain(article: Marks) -> bool:
    """With one reader who set nothing aside there is nothing to resolve."""
    outcomes = article.outcomes.keys()
    if article.shared or article.blind:
        return not outcomes
    return "complete" not in outcomes or outcomes.isdisjoint(UNSETTLED)


@lru_cache(maxsize=100_000)
def _resolved(store: Store, article_id: int, blind: bool, state: object) -> Counts:
    """It holds until the article's next action, a move of captions, or the next knowledge base."""
    with store.reading() as db:
        layers = log.read_layers(db, article_id)
    return counts_in(layers, blind=blind)
