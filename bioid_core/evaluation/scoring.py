"""Counts what was right and wrong, an article at a time."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from bioid_core.evaluation.classes import Classes
from bioid_core.evaluation.genes import GeneTally, GoldGenes
from bioid_core.evaluation.matching import (
    Placed,
    Tally,
    overlap,
    pair_up,
    tally_identifiers,
    tally_links,
)
from bioid_core.formats.spans import whole_number
from bioid_core.genes import gene_rows
from bioid_core.kb.organisms import HUMAN, MOUSE
from bioid_core.pipeline import Pipeline
from bioid_core.recognizer.entities import FOUND_TYPES
from bioid_core.text.captions import Annotation, Caption, Entity, article_of
from bioid_core.text.folding import fold
from bioid_core.text.mentions import Mention

BINS = 10

_AROUND = 60


class Mistake(NamedTuple):
    kind: str
    """One of ERROR_CLASSES."""
    article: str
    caption: str
    before: str
    text: str
    after: str
    gold: str
    predicted: str

    def has(self, text: str) -> bool:
        fields = self.article, self.caption, self.text, self.gold, self.predicted
        return any(text.casefold() in each.casefold() for each in fields)


@dataclass
class ArticleScore:
    tallies: dict[str, Tally] = field(default_factory=lambda: defaultdict(lambda: Tally(0, 0, 0)))
    """Accuracies are tallies too, with as many predicted as expected."""
    macro: list[dict[str, float]] = field(default_factory=list)
    bins: list[tuple[int, float, bool]] = field(default_factory=list)
    """For each gold span, the first candidate's bin, score and rightness."""
    mistakes: list[Mistake] = field(default_factory=list)
    genes: GeneTally = field(default_factory=GeneTally)
    studied_genes: GeneTally = field(default_factory=GeneTally)

    def add(self, name: str, *more: float) -> None:
        self.tallies[name] = Tally(*map(sum, zip(self.tallies[name], more, strict=True)))


def count_spans(
    score: ArticleScore, gold: Sequence[Placed], found: Sequence[Placed]
) -> tuple[dict[int, int], set[int]]:
    """Gives each gold mention's prediction, and the gold mentions that were met exactly."""
    pairs = pair_up(gold, found)
    exact = {
        at
        for at, to in pairs.items()
        if (gold[at].start, gold[at].end) == (found[to].start, found[to].end)
    }
    score.add("strict", len(exact), len(found), len(gold))
    score.add("overlap", len(pairs), len(found), len(gold))
    return pairs, exact


def count_entities(score: ArticleScore, gold: Sequence[Entity], found: Sequence[Entity]) -> None:
    for kind in FOUND_TYPES:
        wanted, given = ([each for each in side if each.type == kind] for side in (gold, found))
        pairs = pair_up(wanted, given)
        exact = sum(overlap(wanted[at], given[to]) == 1 for at, to in pairs.items())
        score.add(f"entity/{kind}/strict", exact, len(given), len(wanted))
        sides = ([frozenset(each.identifiers) for each in side] for side in (wanted, given))
        score.add(f"entity/{kind}/linked", *tally_links(pairs, *sides, only_known=True))


def _count_role(score: ArticleScore, wanted: str, given: str | None) -> None:
    score.add("roles", wanted == given, 1, 1)
    score.add(f"role/{wanted}", wanted == given, 0, 1)
    if given:
        score.add(f"role/{given}", 0, 1, 0)


@dataclass(frozen=True)
class Scorer:
    pipeline: Pipeline
    classes: Classes

    def main_organism(self, captions: Sequence[Caption]) -> tuple[int, ...]:
        """The commonest organism of the gold, if there is one."""
        organisms = (self._organism(a) for caption in captions for a in caption.annotations)
        return tuple(o for o, _ in Counter(o for o in organisms if o).most_common(1))

    def end_to_end(self, score: ArticleScore, caption: Caption, found: Sequence[Mention]) -> None:
        gold = caption.annotations
        pairs, exact = count_spans(score, gold, found)
        for at, each in enumerate(gold):
            score.add(f"{self._novelty(caption, each)}/strict", at in exact, 0, 1)
        for mention in found:
            score.add(f"{self._novelty(caption, mention)}/strict", 0, 1, 0)
        wanted = [self.classes.of(each.identifiers) for each in gold]
        given = [self.classes.of(mention.identifiers) for mention in found]
        single = (each for mention in found for each in likeliest_identifier(mention))
        identifiers = tally_identifiers(wanted, self.classes.of(single))
        score.add("micro", *identifiers)
        if any(identifiers):
            score.macro.append(identifiers.scores())
        score.add("linked", *tally_links(pairs, wanted, given))
        score.add("linked_known", *tally_links(pairs, wanted, given, only_known=True))
        for at, to in pairs.items():
            if role := gold[at].details.get("role"):
                _count_role(score, role, found[to].role)
        score.mistakes += self._mistakes(caption, found, pairs)

    def gene_table(
        self, score: ArticleScore, gold: Sequence[Caption], suggested: Sequence[Caption]
    ) -> None:
        rows, genes = (
            gene_rows(article_of(suggested), self.pipeline.kb),
            GoldGenes(gold, self.classes),
        )
        score.genes, score.studied_genes = genes.tally(rows), genes.tally(rows, studied=True)

    def on_gold_spans(
        self, score: ArticleScore, caption: Caption, linked: Sequence[Mention]
    ) -> None:
        for gold, mention in _with_gold(caption, linked):
            rights = self._rights(gold, mention)
            if rights:
                first = (
                    mention.score if _is_its_family(gold, mention) else mention.candidates[0].score
                )
                score.bins.append((min(BINS - 1, int(first * BINS)), first, rights[0]))
            else:
                score.bins.append((0, 0.0, False))
            none_given, none_wanted = not mention.identifiers, not gold.identifiers
            score.add("no_id", none_given and none_wanted, none_given, none_wanted)
            if gold.identifiers:
                tax_id = self._organism(gold)
                organism = (
                    self.pipeline.kb.organisms.label(tax_id)
                    if tax_id
                    else "not in the knowledge base"
                )
                for k in range(1, 6):
                    score.add(f"top{k}", any(rights[:k]), 1, 1)
                is_main = _stated_organism(gold, tax_id) in (HUMAN, MOUSE)
                side = "human_and_mouse" if is_main else "other_organisms"
                for group in (self._novelty(caption, gold), side, f"organism/{organism}"):
                    score.add(f"{group}/top1", any(rights[:1]), 1, 1)
                    score.add(f"{group}/top5", any(rights), 1, 1)

    def told_organism(
        self, score: ArticleScore, caption: Caption, linked: Sequence[Mention]
    ) -> None:
        for gold, mention in _with_gold(caption, linked):
            if gold.identifiers:
                score.add("top1_told_organism", any(self._rights(gold, mention)[:1]), 1, 1)

    def _rights(self, gold: Annotation, mention: Mention) -> list[bool]:
        wanted = self.classes.of(gold.identifiers)
        if _is_its_family(gold, mention) and wanted & self.classes.of(mention.identifiers):
            return [True]
        return [bool(wanted & self.classes.of(c.entry.identifiers)) for c in mention.candidates]

    def _organism(self, gold: Annotation) -> int | None:
        entries = (e for each in gold.identifiers for e in self.pipeline.kb.identified(each))
        return next((entry.tax_id for entry in entries), None)

    def _novelty(self, caption: Caption, span: Annotation | Mention) -> str:
        """Whether the model was trained on this name."""
        seen = self.pipeline.curated_names.get(fold(caption.text[span.start : span.end]))
        return "seen" if seen else "unseen"

    def _mistakes(
        self, caption: Caption, found: Sequence[Mention], pairs: dict[int, int]
    ) -> Iterator[Mistake]:
        """Whatever lowers an F1: the paper's four classes of error, and inexact spans."""

        def mistake(kind: str, span: Annotation | Mention, gold: str, predicted: str) -> Mistake:
            text, start, end = caption.text, span.start, span.end
            around = (
                text[max(0, start - _AROUND) : start],
                text[start:end],
                text[end : end + _AROUND],
            )
            return Mistake(kind, caption.article, caption.id, *around, gold, predicted)

        paired = set(pairs.values())
        for to, mention in enumerate(found):
            if to not in paired:
                yield mistake("spurious", mention, "", self._label(mention.as_suggestion()))
        for at, gold in enumerate(caption.annotations):
            wanted = self.classes.of(gold.identifiers)
            if at not in pairs:
                yield mistake("missed", gold, self._label(gold), "")
                continue
            mention = found[pairs[at]]
            if overlap(gold, mention) < 1:
                yield mistake("boundary", gold, caption.text[gold.start : gold.end], mention.text)
            given = self.classes.of(mention.identifiers)
            if (wanted or given) and wanted.isdisjoint(given):
                offered = not wanted or any(self._rights(gold, mention))
                labels = self._label(gold), self._label(mention.as_suggestion())
                yield mistake("incorrect_id" if offered else "missed_id", gold, *labels)

    def _label(self, answer: Annotation) -> str:
        kb, identifiers = self.pipeline.kb, answer.identifiers
        if (family := kb.family(answer.details.get("family", ""))) and identifiers:
            return f"{family.name} family ({kb.organisms.label(self._organism(answer) or 0)})"
        labels = (
            next(
                (f"{e.symbol} ({kb.organisms.label(e.tax_id)})" for e in kb.identified(each)), each
            )
            for each in identifiers
        )
        return " | ".join(labels) or "no ID"


def _is_its_family(gold: Annotation, mention: Mention) -> bool:
    return bool(mention.family and mention.family.identifier == gold.details.get("family"))


def likeliest_identifier(mention: Mention) -> tuple[str, ...]:
    """The shared task takes one identifier for a mention, so a family gives its likeliest."""
    entries = mention.entries
    listed = (each.entry for each in mention.candidates if each.entry in entries)
    return (next(listed, entries[0]).identifier(mention.kind),) if entries else ()


def _stated_organism(gold: Annotation, otherwise: int | None) -> int | None:
    """A file may state it for an entry that the knowledge base lacks."""
    return whole_number(gold.details.get("tax_id", "").partition("|")[0]) or otherwise


def _with_gold(caption: Caption, linked: Sequence[Mention]) -> Iterator[tuple[Annotation, Mention]]:
    by_span = {(mention.start, mention.end): mention for mention in linked}
    return ((gold, by_span[gold.start, gold.end]) for gold in caption.annotations)
