"""Recognizer, linker and knowledge base together."""

import re
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from bioid_core.kb.base import KnowledgeBase
from bioid_core.models.evidence import Evidence, Lesson
from bioid_core.models.linker.answers import Link
from bioid_core.models.linker.cues import words_of
from bioid_core.models.linker.linker import Linker
from bioid_core.models.linker.passages import MentionPosition
from bioid_core.models.recognizer.recognizer import Found, Recognizer
from bioid_core.models.recognizer.spans import FoundSpan, add_free, occurrences
from bioid_core.models.versions import read_version
from bioid_core.models.weights import AFTER_DAMAGE
from bioid_core.support.errors import InputError
from bioid_core.support.files import damaged
from bioid_core.text.captions import MAX_CAPTION_LENGTH, Caption, by_article, windows
from bioid_core.text.mentions import AnnotatedCaption, Mention

# An "article" may be a file of a million captions; the models see this much of one at a time.
_PART_CAPTIONS, _PART_CHARACTERS = 200, 60_000
_TAUGHT_CONFIDENCE = 0.5
# The recognizer's tensors for one part can take 150 MB, so a server's other clients wait.
_RECOGNIZING = threading.BoundedSemaphore(2)


@dataclass(frozen=True)
class Pipeline:
    recognizer: Recognizer
    linker: Linker
    kb: KnowledgeBase
    version: str = ""

    @classmethod
    def load(cls, folder: Path, kb: KnowledgeBase) -> "Pipeline":
        name = read_version(folder).name
        try:
            linker = Linker.load(folder, kb)
            # The linker's knowledge base also has the entries that it remembers from training.
            return cls(Recognizer.load(folder, kb), linker, linker.builder.kb, name)
        except InputError:
            raise
        except (KeyError, TypeError, ValueError, RuntimeError) as error:
            raise damaged(f"The model in {folder}", error, AFTER_DAMAGE) from error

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
        """Any number of captions, streamed and in order. An article's captions help each other.

        `keep_spans` links the captions' own annotations; their identifiers are never read.
        """
        told = () if organism is None else (self.kb.organisms.find(organism).tax_id,)
        for window in windows(captions):
            done = {}
            for article in by_article(window):
                evidence = Evidence(organisms=told or self.stated_organisms(article))
                done[article[0].article] = iter(
                    self.annotate_article(article, evidence=evidence, keep_spans=keep_spans)
                )
            yield from (next(done[caption.article]) for caption in window)

    def annotate_article(
        self, captions: Sequence[Caption], *, evidence: Evidence, keep_spans: bool = False
    ) -> list[AnnotatedCaption]:
        found = self.find(captions)
        spans = [
            each.with_roles(
                sorted(FoundSpan(a.start, a.end, a.kind) for a in caption.annotations)
                if keep_spans
                else apply_lessons(caption.text, each.spans, evidence.lessons)
            )
            for caption, each in zip(captions, found, strict=True)
        ]
        linked = zip(self.link(captions, spans, evidence), found, strict=True)
        return [replace(annotated, entities=each.entities) for annotated, each in linked]

    def find(self, captions: Sequence[Caption]) -> list[Found]:
        """The spans in one article."""
        for caption in captions:
            if len(caption.text) > MAX_CAPTION_LENGTH:
                raise InputError(
                    f"A caption has {len(caption.text):,} characters, and the limit is "
                    f"{MAX_CAPTION_LENGTH:,}. Split it into its figures."
                )
        found = []
        for part in _parts(captions):
            with _RECOGNIZING:
                each = self.recognizer.find(captions[part])
            found += self._weigh_jointly(captions[part], each)
        return found

    def link(
        self, captions: Sequence[Caption], spans: Sequence[Sequence[FoundSpan]], evidence: Evidence
    ) -> list[AnnotatedCaption]:
        """Candidates for given spans in one article."""
        mentions: list[tuple[Mention, ...]] = []
        named: tuple[int, ...] = ()
        for part in _parts(captions):
            linked = self.linker.link(
                captions[part], _positions(spans[part]), evidence.within(part)
            )
            links, named = iter(linked.links), named or linked.named_organisms
            mentions += [
                tuple(_mention(caption.text, span, next(links)) for span in row)
                for caption, row in zip(captions[part], spans[part], strict=True)
            ]
        organisms = _organism_shares(mention for row in mentions for mention in row)
        return [
            AnnotatedCaption(
                caption=caption, mentions=row, organisms=organisms, named_organisms=named
            )
            for caption, row in zip(captions, mentions, strict=True)
        ]

    def stated_organisms(self, captions: Iterable[Caption]) -> tuple[int, ...]:
        """Those that the captions or their paper state, and that the knowledge base knows."""
        names = {
            name for c in captions for name in (*re.split("[,;|]", c.organism), *c.paper.organisms)
        }
        found = (self.kb.organisms.named(name) for name in names if name.strip())
        return tuple(sorted({organism.tax_id for organism in found if organism}))

    def organism_cues(self, text: str) -> list[tuple[int, int]]:
        """Where the words stand that the linker reads as pointing to an organism."""
        return [(cue.start, cue.end) for cue in self.linker.builder.cues.find(text, words_of(text))]

    def _weigh_jointly(self, captions: Sequence[Caption], found: list[Found]) -> list[Found]:
        """Rescue doubtful spans that link well, and veto weak ones that do not."""
        if not (weight := self.linker.settings.joint):
            return found
        options = [sorted(each.spans + each.doubtful) for each in found]
        links = iter(self.linker.link(captions, _positions(options), Evidence()).links)
        weighed = []
        for each, row in zip(found, options, strict=True):
            odds = {}
            for span, link in zip(row, links, strict=False):
                fit = max((candidate.score for candidate in link.candidates), default=0.0)
                lead = 1.5 if span in each.spans else 1.0
                odds[span] = (
                    lead * span.confidence / (1.001 - span.confidence) * (2 * fit + 0.4) ** weight
                )
            kept = add_free([], sorted((s for s in row if odds[s] > 1), key=lambda s: -odds[s]))
            weighed.append(replace(each, spans=kept, doubtful=[s for s in row if s not in kept]))
        return weighed


def apply_lessons(
    text: str, spans: Sequence[FoundSpan], lessons: Mapping[str, Lesson]
) -> list[FoundSpan]:
    """Drop the names that curators mostly rejected, and add those they mostly accepted."""
    if not lessons:
        return list(spans)
    kept = []
    for span in spans:
        lesson = lessons.get(text[span.start : span.end], Lesson())
        # The recognizer has a vote too, a little smaller than a curator's.
        if lesson.rejected <= lesson.accepted + 0.9 * span.confidence:
            kept.append(span)
    taught = (
        FoundSpan(start, end, "protein", _TAUGHT_CONFIDENCE)
        for name in sorted(lessons, key=len, reverse=True)
        if lessons[name].added > lessons[name].rejected and len(name) > 1
        for start, end in occurrences(name, text)
    )
    return add_free(kept, taught)


def _positions(spans: Sequence[Sequence[FoundSpan]]) -> list[MentionPosition]:
    return [MentionPosition(at, s.start, s.end) for at, row in enumerate(spans) for s in row]


def _mention(text: str, span: FoundSpan, link: Link) -> Mention:
    return Mention(
        **span._asdict(),
        text=text[span.start : span.end],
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
