"""What the stored decisions can teach, and what is kept back to judge the result."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from bioid_app.articles.counting import Counts, article_counts
from bioid_app.articles.resolving import is_unblinded, resolve
from bioid_core.support.progress import Progress, silent
from bioid_core.support.wording import count
from bioid_core.text.captions import Annotation, Caption
from db.queries.decisions import log, statistics
from db.queries.papers import articles
from db.queries.papers.articles import StoredArticle
from db.records import GENES, Decision, How, States
from db.store import Store

HELD_OUT_SHARE = 0.2
WEIGHTS: dict[How, float] = {
    "direct": 1.0,
    "imported": 1.0,
    "listed": 0.8,
    "applied": 0.6,
    "bulk": 0.0,
}
"""What was accepted in bulk is a model's own answer, so it is mere context."""
LEAST_CAPTIONS, LEAST_MENTIONS = 20, 50

# An "article" may be a file of a million captions; the linker sees this many at a time.
_PART_CAPTIONS = 100
# Repeats show only when the captions are read, and matter only near the least that is needed.
_READ_UP_TO = 2_000


def is_held_out(article: str) -> bool:
    """The same answer on every machine and in every project, for good."""
    return articles.draw("held out", article) < HELD_OUT_SHARE


@dataclass(frozen=True, slots=True)
class Reviewed:
    caption: Caption
    decisions: list[Decision]
    """The settled ones, in reading order: linked, without an ID, or rejected."""
    complete: bool
    disputed: int
    """Spans on which curators disagree. They teach nothing."""

    def annotated(self) -> Caption:
        annotations = (
            Annotation(
                *d.place[1:],
                d.kind,
                d.identifiers if WEIGHTS[d.how] else (),
                {"role": d.role} if d.role_confirmed else {},
                WEIGHTS[d.how],
            )
            for d in self.decisions
            if d.outcome in GENES
        )
        return replace(self.caption, annotations=tuple(annotations))


@dataclass(frozen=True, slots=True)
class Amount:
    """Complete captions and decided mentions, outside and inside the held-out articles."""

    captions: int = 0
    mentions: int = 0
    held_out_captions: int = 0
    held_out_mentions: int = 0

    def shortfall(self) -> str:
        """How much more retraining needs; empty if there is enough."""
        needs = [
            count(least - have, noun)
            for least, have, noun in (
                (LEAST_CAPTIONS, self.captions, "more complete caption"),
                (LEAST_MENTIONS, self.mentions, "more decided mention"),
            )
            if have < least
        ]
        if not needs:
            return ""
        message = f"Retraining needs {' and '.join(needs)}."
        if self.mentions < LEAST_MENTIONS:
            message += " Those accepted in bulk do not count."
        if self.held_out_captions or self.held_out_mentions:
            message += " A fifth of all articles is held out to judge the result, and their "
            message += f"{count(self.held_out_captions, 'complete caption')} and "
            message += f"{count(self.held_out_mentions, 'mention')} do not count."
        return message


@dataclass
class Material:
    complete: list[Caption] = field(default_factory=list)
    articles: list[list[Caption]] = field(default_factory=list)
    """Those with a decided mention, with their other captions as context."""
    held_out: list[Caption] = field(default_factory=list)
    """The complete captions of the held-out articles."""
    disputed: int = 0
    in_bulk: int = 0

    def judging(self) -> list[Caption]:
        """Mentions accepted in bulk would count as right for the model that proposed them."""
        return [c for c in self.held_out if all(each.weight for each in c.annotations)]

    def amount(self) -> Amount:
        return Amount(
            len(self.complete),
            sum(_teaching(caption) for article in self.articles for caption in article),
            len(self.held_out),
            sum(map(_teaching, self.held_out)),
        )


@dataclass(frozen=True, slots=True)
class Stock:
    """What all open projects hold, and how much of it retraining can use."""

    counts: Counts
    amount: Amount

    def difference(self) -> str:
        """Why not every complete caption is learned from; empty if all are."""
        counts, amount = self.counts, self.amount
        repeats = (
            counts.complete - counts.blind_complete - amount.held_out_captions - amount.captions
        )
        causes = {
            "held out": amount.held_out_captions,
            "waiting for a second blind reader": counts.blind_complete,
            "the same as another": repeats,
        }
        named = [f"{n:,} {'is' if n == 1 else 'are'} {why}" for why, n in causes.items() if n > 0]
        return f"Of {count(counts.complete, 'complete caption')}, {', '.join(named)}." * bool(named)


def take_stock(store: Store) -> Stock:
    every = article_counts(store, None)
    counts = Counts.total(every.values())
    if sum(each.captions for each in every.values() if each.standing) <= _READ_UP_TO:
        return Stock(counts, gather(store, body=False).amount())
    held_out = Counts.total(each for each in every.values() if is_held_out(each.key))
    judged = (
        held_out.complete - held_out.blind_complete,
        held_out.mentions - held_out.blind_mentions,
    )
    captions, mentions = (
        counts.complete - counts.blind_complete,
        counts.mentions - counts.blind_mentions,
    )
    return Stock(counts, Amount(captions - judged[0], mentions - judged[1], *judged))


def estimate(store: Store) -> Amount:
    return take_stock(store).amount


def reviewed_articles(
    store: Store, *, project_id: int | None = None, body: bool = False, progress: Progress = silent
) -> Iterator[list[Reviewed]]:
    """Each article that has decisions, in one project or in all that are not archived."""
    with store.reading() as db:
        ids = statistics.decided_articles(db, project_id)
    for done, article_id in enumerate(ids):
        progress("Reading the decisions", done / len(ids))
        with store.reading() as db:
            article = articles.read_article(db, article_id, body=body)
            layers = log.read_layers(db, article_id)
        if article:
            yield _reviewed(article, layers)


def gather(store: Store, progress: Progress = silent, *, body: bool = True) -> Material:
    material, training = Material(), []
    seen: set[tuple[str, str, str]] = set()
    for number, article in enumerate(reviewed_articles(store, body=body, progress=progress)):
        key = article[0].caption.article
        material.disputed += sum(each.disputed for each in article)
        material.in_bulk += sum(d.how == "bulk" for each in article for d in each.decisions)
        for first in range(0, len(article), _PART_CAPTIONS):
            part = []
            for each in article[first : first + _PART_CAPTIONS]:
                # Two projects may hold the same article, or two articles of the same name.
                identity = key, each.caption.id, each.caption.text
                if identity not in seen:
                    caption = replace(each.annotated(), article=f"{key} {number} {first}")
                    part.append((caption, each.complete))
                if each.complete:
                    seen.add(identity)
            if is_held_out(key):
                material.held_out += [caption for caption, complete in part if complete]
            else:
                training.append(part)
    # A paper that was added twice, under two names, must not be on both sides of the gate.
    judged = {caption.text for caption in material.held_out}
    for part in training:
        kept = [(caption, complete) for caption, complete in part if caption.text not in judged]
        material.complete += [caption for caption, complete in kept if complete]
        if any(_teaching(caption) for caption, _ in kept):
            material.articles.append([caption for caption, _ in kept])
    return material


def _teaching(caption: Caption) -> int:
    return sum(bool(each.weight) for each in caption.annotations)


def _reviewed(article: StoredArticle, layers: Mapping[int, States]) -> list[Reviewed]:
    resolved = resolve(layers)
    decisions = defaultdict(list)
    for place, decision in sorted(resolved.decisions.items()):
        decisions[place.caption_id].append(decision)
    disputed = Counter(place.caption_id for place in resolved.disputed)
    return [
        Reviewed(caption, [], False, disputed[at])
        if article.blind and not is_unblinded(at, layers)
        else Reviewed(caption, decisions[at], at in resolved.complete, disputed[at])
        for at, caption in article.captions.items()
    ]
