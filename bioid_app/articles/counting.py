"""How much is complete and decided. Every page counts here, by what `resolve` settles."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, replace
from functools import lru_cache
from typing import Any

from bioid_app.articles.resolving import is_unblinded, resolve
from bioid_core.kb import active_stamp
from bioid_core.support.wording import count
from db import comparisons, log, statistics
from db.records import GENES, UNSETTLED, States
from db.statistics import Marks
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
    """By article, in one project or in all that are not archived."""
    with store.reading() as db:
        found = statistics.marks(db, project_id)
        latest = {m.id: comparisons.latest_action(db, m.id) for m in found if not _is_plain(m)}
    stamp, counted = active_stamp(), {}
    for each in found:
        outcomes = sum(each.layers.values(), Counter())
        if each.id in latest:
            counts = _resolved(store, each.id, each.blind, latest[each.id], stamp)
        else:
            counts = Counts(complete=outcomes["complete"], mentions=sum(outcomes[g] for g in GENES))
        counted[each.id] = replace(
            counts,
            key=each.key,
            blind=each.blind,
            articles=1,
            complete_articles=int(counts.complete == each.captions),
            captions=each.captions,
            standing=outcomes.total(),
        )
    return counted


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


def _is_plain(article: Marks) -> bool:
    """With one reader who set nothing aside there is nothing to resolve, and the index suffices."""
    if len(article.layers) != 1:
        return not article.layers
    (outcomes,) = article.layers.values()
    return not article.blind and not (outcomes["complete"] and outcomes.keys() & UNSETTLED)


@lru_cache(maxsize=100_000)
def _resolved(store: Store, article_id: int, blind: bool, action_id: int, kb: str) -> Counts:
    """It holds until the article's next action, or the next knowledge base."""
    with store.reading() as db:
        layers = log.read_layers(db, article_id)
    return counts_in(layers, blind=blind)
