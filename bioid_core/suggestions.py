"""What the models propose."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from bioid_core.captions import Annotation, Caption, Kind
from bioid_core.kb.entry import Entry

Attention = tuple[tuple[int, int, float], ...]


@dataclass(frozen=True, slots=True)
class Candidate:
    entry: Entry
    score: float
    """The probability that the mention means this entry."""
    reasons: tuple[str, ...] = ()
    read_attention: Callable[[], Attention] = field(default=tuple, compare=False, repr=False)

    @property
    def attention(self) -> Attention:
        """Start, end and weight of the context words that the linker weighed for this entry."""
        # Few are ever looked at, and making them all took a tenth of the time.
        return self.read_attention()

    def to_dict(self) -> dict[str, Any]:
        return {
            "gene_id": self.entry.gene_id,
            "uniprot": list(self.entry.accessions),
            "symbol": self.entry.symbol,
            "name": self.entry.name,
            "tax_id": self.entry.tax_id,
            "score": round(self.score, 4),
            "reasons": list(self.reasons),
        }


@dataclass(frozen=True, slots=True, kw_only=True)
class Mention:
    start: int
    end: int
    text: str
    kind: Kind
    confidence: float = 1.0
    """The probability that this exact span names a gene or protein; 1 where it was given."""
    candidates: tuple[Candidate, ...] = ()
    """Up to five, best first."""
    no_id_score: float = 1.0

    @property
    def identifiers(self) -> tuple[str, ...]:
        """The prediction: the first candidate's identifier, or nothing where "no ID" wins."""
        if not self.candidates or self.no_id_score > self.candidates[0].score:
            return ()
        return (self.candidates[0].entry.identifier(self.kind),)

    def to_dict(self) -> dict[str, Any]:
        return {
            "start": self.start,
            "end": self.end,
            "text": self.text,
            "kind": self.kind,
            "confidence": round(self.confidence, 4),
            "identifiers": list(self.identifiers),
            "no_id_score": round(self.no_id_score, 4),
            "candidates": [candidate.to_dict() for candidate in self.candidates],
        }


@dataclass(frozen=True, slots=True, kw_only=True)
class AnnotatedCaption:
    caption: Caption
    mentions: tuple[Mention, ...]
    """In reading order."""
    organisms: tuple[tuple[int, float], ...] = ()
    """Taxonomy id and expected share of the article's linked mentions, largest first."""

    def predicted(self) -> Caption:
        """The caption with the predictions as its only annotations."""
        annotations = tuple(
            Annotation(mention.start, mention.end, mention.kind, mention.identifiers)
            for mention in self.mentions
        )
        return replace(self.caption, annotations=annotations, other_entities=())

    def to_dict(self) -> dict[str, Any]:
        return {
            "id": self.caption.id,
            "article": self.caption.article,
            "text": self.caption.text,
            "mentions": [mention.to_dict() for mention in self.mentions],
        }
