"""Recognizer, linker and knowledge base together."""

import re
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import TypeVar

from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.linker.answers import Link
from bioid_core.linker.evidence import Evidence
from bioid_core.linker.linker import Linker
from bioid_core.linker.names.nomenclature import mend_spans, read_name
from bioid_core.linker.names.overlooked import with_overlooked
from bioid_core.linker.names.precedents import apply_precedents
from bioid_core.linker.panel_texts import MentionPosition
from bioid_core.recognizer.recognizer import Found, Recognizer
from bioid_core.recognizer.spans import FoundSpan
from bioid_core.support.errors import InputError
from bioid_core.text.article import Article
from bioid_core.text.captions import MAX_CAPTION_LENGTH, Caption, articles_of, windows
from bioid_core.text.mentions import AnnotatedCaption, Mention

# An "article" may be a file of a million captions; the models see this much of one at a time.
_PART_CAPTIONS, _PART_CHARACTERS = 200, 60_000
# The recognizer's tensors for one part can take 150 MB, so a server's other clients wait.
_RECOGNIZING = threading.BoundedSemaphore(2)

Item = TypeVar("Item")


@dataclass(frozen=True)
class Pipeline:
    recognizer: Recognizer
    linker: Linker
    kb: KnowledgeBase
    version: str = ""

    def annotate(self, text: str, *, organism: str | int | None = None) -> AnnotatedCaption:
        """One caption alone. `organism` is a name or a taxonomy id; without it, it is inferred."""
        caption = Caption(id="", article="", text=text)
        return next(self.annotate_all([caption], organism=organism))

    def annotate_all(
        self,
        captions: Iterable[Caption],
        *,
        organism: str | int | None = None,
        keep_spans: bool = False,
    ) -> Iterator[AnnotatedCaption]:
        """Any number of captions, streamed and in order. An article's captions help each other."""
        for window in windows(captions):
            articles = articles_of(window)
            results = self.annotate_articles(articles, organism=organism, keep_spans=keep_spans)
            done = {each.name: iter(own) for each, own in zip(articles, results, strict=True)}
            yield from (next(done[caption.article]) for caption in window)

    def annotate_articles(
        self,
        articles: Iterable[Article],
        *,
        organism: str | int | None = None,
        keep_spans: bool = False,
    ) -> Iterator[list[AnnotatedCaption]]:
        """`keep_spans` links the captions' own annotations; their identifiers are never read."""
        told = () if organism is None else (self.kb.organisms.required(organism).tax_id,)
        for group in _in_groups(articles, lambda article: article.captions):
            for article, found in zip(group, self._find_in(group), strict=True):
                evidence = Evidence(organisms=told or self.stated_organisms(article))
                yield self._annotated(article, found, evidence, keep_spans)

    def annotate_article(
        self, article: Article, *, evidence: Evidence, keep_spans: bool = False
    ) -> list[AnnotatedCaption]:
        return self._annotated(article, self.find(article), evidence, keep_spans)

    def find(self, article: Article) -> list[Found]:
        """The spans in each of its captions."""
        return next(self._find_in([article]))

    def _annotated(
        self, article: Article, found: Sequence[Found], evidence: Evidence, keep_spans: bool
    ) -> list[AnnotatedCaption]:
        spans = [
            each.with_roles(
                sorted(FoundSpan(a.start, a.end, a.kind) for a in caption.annotations)
                if keep_spans
                else apply_precedents(caption.text, each.spans, evidence.precedents)
            )
            for caption, each in zip(article.captions, found, strict=True)
        ]
        linked = zip(self.link(article, spans, evidence), found, strict=True)
        return [replace(annotated, entities=each.entities) for annotated, each in linked]

    def _find_in(self, articles: Sequence[Article]) -> Iterator[list[Found]]:
        parts = [each.captions[part] for each in articles for part in _parts(each.captions)]
        if (
            longest := max((len(c.text) for p in parts for c in p), default=0)
        ) > MAX_CAPTION_LENGTH:
            raise InputError(
                f"A caption has {longest:,} characters, and the limit is "
                f"{MAX_CAPTION_LENGTH:,}. Split it into its figures."
            )
        everything = []
        for group in _in_groups(parts, lambda part: part):
            with _RECOGNIZING:
                everything += self.recognizer.find_in(group)
        left = iter(everything)
        for article in articles:
            found = list(islice(left, len(article.captions)))
            spans = with_overlooked(article, found, self.kb)
            yield [
                each.with_spans(mend_spans(caption, own, self.kb))
                for caption, each, own in zip(article.captions, found, spans, strict=True)
            ]

    def link(
        self, article: Article, spans: Sequence[Sequence[FoundSpan]], evidence: Evidence
    ) -> list[AnnotatedCaption]:
        """Candidates for given spans in one article."""
        captions = article.captions
        mentions: list[tuple[Mention, ...]] = []
        named: tuple[int, ...] = ()
        for part in _parts(captions):
            linked = self.linker.link(
                replace(article, captions=captions[part]),
                _positions(spans[part]),
                evidence.within(part),
            )
            links, named = iter(linked.links), named or linked.named_organisms
            mentions += [
                tuple(_mention(caption, span, next(links)) for span in row)
                for caption, row in zip(captions[part], spans[part], strict=True)
            ]
        organisms = _organism_shares(mention for row in mentions for mention in row)
        return [
            AnnotatedCaption(
                caption=caption, mentions=row, organisms=organisms, named_organisms=named
            )
            for caption, row in zip(captions, mentions, strict=True)
        ]

    def stated_organisms(self, article: Article) -> tuple[int, ...]:
        """Those that the captions or their paper state, with or without genes."""
        names = {name for c in article.captions for name in re.split("[,;|]", c.organism)}
        names.update(article.organisms)
        found = (self.kb.organisms.stated(name) for name in names if name.strip())
        return tuple(sorted({organism.tax_id for organism in found if organism}))

    @property
    def curated_names(self) -> Mapping[str, Mapping[str, float]]:
        """For each folded name, the votes of the articles that the model was trained on."""
        return self.linker.curated_names

    def organism_cues(self, text: str) -> list[tuple[int, int]]:
        """Where the words stand that the linker reads as pointing to an organism."""
        return self.linker.organism_cues(text)


def _positions(spans: Sequence[Sequence[FoundSpan]]) -> list[MentionPosition]:
    return [MentionPosition(at, s.start, s.end) for at, row in enumerate(spans) for s in row]


def _mention(caption: Caption, span: FoundSpan, link: Link) -> Mention:
    return Mention(
        **span._asdict(),
        text=caption.text[span.start : span.end],
        variant=read_name(caption, span.start, span.end).variant or None,
        candidates=link.candidates,
        no_id_score=link.no_id_score,
        no_id_reason=link.no_id_reason,
        family=link.family,
    )


def _parts(captions: Sequence[Caption]) -> Iterator[slice]:
    start = 0
    for group in _in_groups(captions, lambda caption: [caption]):
        yield slice(start, start := start + len(group))


def _in_groups(
    items: Iterable[Item], captions_of: Callable[[Item], Sequence[Caption]]
) -> Iterator[list[Item]]:
    """In order, and as many at a time as the models may see."""
    group: list[Item] = []
    count = size = 0
    for item in items:
        own = captions_of(item)
        length = sum(len(caption.text) for caption in own)
        if group and (count + len(own) > _PART_CAPTIONS or size + length > _PART_CHARACTERS):
            yield group
            group, count, size = [], 0, 0
        group.append(item)
        count, size = count + len(own), size + length
    if group:
        yield group


def _organism_shares(mentions: Iterable[Mention]) -> tuple[tuple[int, float], ...]:
    totals: dict[int, float] = {}
    for candidate in (each for mention in mentions for each in mention.candidates):
        totals[candidate.entry.tax_id] = totals.get(candidate.entry.tax_id, 0) + candidate.score
    whole = sum(totals.values()) or 1
    return tuple(sorted(((o, n / whole) for o, n in totals.items()), key=lambda pair: -pair[1]))
