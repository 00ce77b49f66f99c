"""What the stored decisions can teach, and what is kept back to judge the result."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from bioid_app.articles.resolving import resolve
from bioid_core.support.progress import Progress, silent
from bioid_core.support.wording import count
from bioid_core.text.captions import Annotation, Caption
from db import articles, log, statistics
from db.articles import Article
from db.records import ADJUDICATION, GENES, Decision, How, Place, States
from db.store import Store

HELD_OUT_SHARE = 0.2
WEIGHTS: dict[How, float] = {"direct": 1.0, "imported": 1.0, "applied": 0.6, "bulk": 0.3}
LEAST_CAPTIONS, LEAST_MENTIONS = 20, 50

# An "article" may be a file of a million captions; the linker sees this many at a time.
_PART_CAPTIONS = 100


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
            Annotation(d.place.start, d.place.end, d.kind, d.identifiers, weight=WEIGHTS[d.how])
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

    def amount(self) -> Amount:
        return Amount(
            len(self.complete),
            sum(len(caption.annotations) for article in self.articles for caption in article),
            len(self.held_out),
            sum(len(caption.annotations) for caption in self.held_out),
        )


def estimate(store: Store) -> Amount:
    """Quick, for a page: disputed spans and unfinished blind reviews are counted too."""
    with store.reading() as db:
        settled = statistics.settled(db)
    totals = {False: [0, 0], True: [0, 0]}
    for key, captions, mentions in settled:
        side = totals[is_held_out(key)]
        side[:] = side[0] + captions, side[1] + mentions
    return Amount(*totals[False], *totals[True])


def reviewed_articles(
    store: Store, *, project_id: int | None = None, progress: Progress = silent
) -> Iterator[list[Reviewed]]:
    """Each article that has decisions, in one project or in all that are not archived."""
    with store.reading() as db:
        ids = statistics.decided_articles(db, project_id)
    for done, article_id in enumerate(ids):
        progress("Reading the decisions", done / len(ids))
        with store.reading() as db:
            article, layers = articles.read_article(db, article_id), log.read_layers(db, article_id)
        if article:
            yield _reviewed(article, layers)


def gather(store: Store, progress: Progress = silent) -> Material:
    material, training = Material(), []
    seen: set[tuple[str, str, str]] = set()
    for number, article in enumerate(reviewed_articles(store, progress=progress)):
        key = article[0].caption.article
        material.disputed += sum(each.disputed for each in article)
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
        if any(caption.annotations for caption, _ in kept):
            material.articles.append([caption for caption, _ in kept])
    return material


def _reviewed(article: Article, layers: Mapping[int, States]) -> list[Reviewed]:
    resolved = resolve(layers)
    decisions = defaultdict(list)
    for place, decision in sorted(resolved.decisions.items()):
        decisions[place.caption_id].append(decision)
    disputed = Counter(place.caption_id for place in resolved.disputed)
    return [
        Reviewed(caption, [], False, disputed[at])
        if article.blind and not _is_unblinded(at, layers)
        else Reviewed(caption, decisions[at], at in resolved.complete, disputed[at])
        for at, caption in article.captions.items()
    ]


def _is_unblinded(caption_id: int, layers: Mapping[int, States]) -> bool:
    """Until both have read a caption, a model would carry one reader's answers to the other."""
    marks = {layer: states.get(Place(caption_id)) for layer, states in layers.items()}
    done = {layer for layer, mark in marks.items() if mark and mark.outcome == "complete"}
    return len(done) > 1 or ADJUDICATION in done
