"""What the stored decisions can teach each model, and what is kept back to judge the result."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from bioid_app.articles.counting import Counts, article_counts
from bioid_app.learning.reviewed import is_held_out, reviewed_papers
from bioid_core.support.progress import Progress, silent
from bioid_core.support.wording import count
from bioid_core.text.article import Article
from bioid_core.text.captions import Caption, article_of
from db.queries.decisions import statistics
from db.store import Store

LEAST_CAPTIONS, LEAST_MENTIONS = 20, 50

# An "article" may be a file of a million captions; the linker sees this many at a time.
_PART_CAPTIONS = 100
# Repeats show only when the captions are read, and matter only near the least that is needed.
_READ_UP_TO = 2_000


@dataclass(frozen=True, slots=True)
class Amount:
    """Captions that were read to the end, and decided mentions: to learn from, and held out."""

    captions: int = 0
    mentions: int = 0
    held_out_captions: int = 0
    held_out_mentions: int = 0

    @property
    def linker_lacks(self) -> str:
        return _more(LEAST_MENTIONS - self.mentions, "decided mention")

    @property
    def recognizer_lacks(self) -> str:
        lacking = _more(LEAST_CAPTIONS - self.captions, "complete caption"), self.linker_lacks
        return " and ".join(filter(None, lacking))

    def shortfall(self) -> str:
        """Why no model can be retrained; empty if the linker can."""
        if not self.linker_lacks:
            return ""
        message = f"Retraining needs {self.linker_lacks}. Those accepted in bulk do not count."
        if self.held_out_mentions:
            held_out = count(self.held_out_mentions, "mention")
            message += f" Nor do {held_out} in the articles that are held out to judge the result."
        return message


@dataclass
class Side:
    """The articles that are learned from, or those that are held out."""

    complete: list[Caption] = field(default_factory=list)
    articles: list[Article] = field(default_factory=list)
    """Those with a decided mention, with their other captions and names as context."""

    @property
    def mentions(self) -> int:
        return sum(decided_mentions(article.captions) for article in self.articles)

    def add(self, captions: list[Caption]) -> None:
        self.complete += [caption for caption in captions if caption.complete]
        if decided_mentions(captions):
            self.articles.append(article_of(captions))


@dataclass
class TrainingSet:
    taught: Side = field(default_factory=Side)
    held_out: Side = field(default_factory=Side)
    disputed: int = 0
    in_bulk: int = 0

    def amount(self) -> Amount:
        taught, held_out = self.taught, self.held_out
        return Amount(
            len(taught.complete), taught.mentions, len(held_out.complete), held_out.mentions
        )


def gather(store: Store, progress: Progress = silent, *, context: bool = True) -> TrainingSet:
    found, parts = TrainingSet(), []
    # A paper that was added twice, under two names, must not be on both sides of the gate.
    judged: set[str] = set()
    for number, paper in enumerate(reviewed_papers(store, context=context, progress=progress)):
        found.disputed += sum(each.disputed for each in paper.captions)
        found.in_bulk += sum(d.how == "bulk" for each in paper.captions for d in each.decisions)
        for first in range(0, len(paper.captions), _PART_CAPTIONS):
            name = f"{paper.captions[0].caption.article} {number} {first}"
            part = [
                replace(each.annotated(), article=name, complete=each.complete)
                for each in paper.captions[first : first + _PART_CAPTIONS]
            ]
            if paper.held_out:
                found.held_out.add(part)
                judged |= {c.text for c in part if c.complete or decided_mentions([c])}
            else:
                parts.append(part)
    for part in parts:
        found.taught.add([caption for caption in part if caption.text not in judged])
    return found


def estimate(store: Store) -> Amount:
    """In a large store, a paper that two projects hold counts twice."""
    every = article_counts(store, None)
    if sum(each.captions for each in every.values() if each.standing) <= _READ_UP_TO:
        return gather(store, context=False).amount()
    with store.reading() as db:
        unread = statistics.completed_in_bulk(db)

    def side(held_out: bool) -> tuple[int, int]:
        own = {at: each for at, each in every.items() if is_held_out(each.key) == held_out}
        total = Counts.total(own.values())
        read = total.complete - total.blind_complete - sum(unread.get(at, 0) for at in own)
        return max(0, read), total.mentions - total.blind_mentions

    return Amount(*side(False), *side(True))


def decided_mentions(captions: Iterable[Caption]) -> int:
    return sum(bool(each.weight) for caption in captions for each in caption.annotations)


def _more(number: int, noun: str) -> str:
    return count(number, f"more {noun}") if number > 0 else ""
