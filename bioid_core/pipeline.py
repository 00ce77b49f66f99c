"""Recognizer, linker and knowledge base together."""

import re
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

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
        for article in articles:
            evidence = Evidence(organisms=told or self.stated_organisms(article))
            yield self.annotate_article(article, evidence=evidence, keep_spans=keep_spans)

    def annotate_article(
        self, article: Article, *, evidence: Evidence, keep_spans: bool = False
    ) -> list[AnnotatedCaption]:
        found = self.find(article)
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

    def find(self, article: Article) -> list[Found]:
        """The spans in each of its captions."""
        captions = article.captions
        for caption in captions:
            if len(caption.text) > MAX_CAPTION_LENGTH:
                raise InputError(
                    f"A caption has {len(caption.text):,} characters, and the limit is "
                    f"{MAX_CAPTION_LENGTH:,}. Split it into its figures."
                )
        found = []
        for part in _parts(captions):
            with _RECOGNIZING:
                found += self.recognizer.find(captions[part])
        spans = with_overlooked(article, found, self.kb)
        return [
            each.with_spans(mend_spans(caption, own, self.kb))
            for caption, each, own in zip(captions, found, spans, strict=True)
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
    start = size = 0
    for at, caption in enumerate(captions):
        size += len(caption.text)
        if at > start and (at - start >= _PART_CAPTIONS or size > _PART_CHARACTERS):
            yield slice(start, at)
            start, size = at, len(caption.text)
    if captions:
        yield slice(start, len(captions))


def _organism_shares(mentions: Iterable[Mention]) -> tuple[tuple[int, float], ...]:
    totals: dict[int, float] = {}
    for candidate in (each for mention in mentions for each in mention.candidates):
        totals[candidate.entry.tax_id] = totals.get(candidate.entry.tax_id, 0) + candidate.score
    whole = sum(totals.values()) or 1
    return tuple(sorted(((o, n / whole) for o, n in totals.items()), key=lambda pair: -pair[1]))
