"""What the models propose."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal

from bioid_core.text.captions import Annotation, Caption, Entity, Kind, Role
from bioid_core.text.panels import find_panels

if TYPE_CHECKING:
    from bioid_core.kb.entry import Entry

NoIdReason = Literal[
    "",
    "tag or reporter",
    "family",
    "not in the knowledge base",
    "new gene",
    "ambiguous",
    "none in other articles",
]


@dataclass(frozen=True, slots=True)
class Candidate:
    entry: "Entry"
    score: float
    """The probability that the mention means this entry."""
    reasons: tuple[str, ...] = ()
    cue: tuple[int, int] | None = None
    """The words of this caption that a reason quotes, such as the cell line behind the organism."""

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


@dataclass(frozen=True, slots=True)
class ProposedFamily:
    """A family or complex that the name stands for, where no one gene is the honest answer."""

    identifier: str
    """As `FamPlex:ERK`."""
    name: str
    members: tuple["Entry", ...]
    """In the mention's likeliest organism."""

    def to_dict(self) -> dict[str, Any]:
        members = [entry.key for entry in self.members]
        return {"identifier": self.identifier, "name": self.name, "members": members}


def family_score(tax_id: int, candidates: Sequence[tuple[int, float]]) -> float:
    """From each candidate's organism and score. Of a family, only the organism is open."""
    own = sum(score for organism, score in candidates if organism == tax_id)
    return own / (sum(score for _, score in candidates) or 1)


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
    no_id_reason: NoIdReason = ""
    """Why there may be no identifier."""
    role: Role | None = None
    family: ProposedFamily | None = None
    variant: str | None = None
    """The allele, mutation, modification or deletion that is written with the name."""

    @property
    def entries(self) -> tuple["Entry", ...]:
        """The answer: a family's members, the first candidate, or none where "no ID" wins."""
        if self.family:
            return self.family.members
        if not self.candidates or self.no_id_score > self.candidates[0].score:
            return ()
        return (self.candidates[0].entry,)

    @property
    def identifiers(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(entry.identifier(self.kind) for entry in self.entries))

    @property
    def score(self) -> float:
        """The probability of the answer."""
        if not (entries := self.entries):
            return self.no_id_score
        if not self.family:
            return self.candidates[0].score
        return family_score(entries[0].tax_id, [(c.entry.tax_id, c.score) for c in self.candidates])

    def as_suggestion(self) -> Annotation:
        entries = self.entries
        details = {
            "status": "suggestion",
            "symbol": "|".join(entry.symbol for entry in entries),
            "tax_id": "|".join(dict.fromkeys(str(entry.tax_id) for entry in entries)),
            "score": f"{self.score:.4f}" if entries else "",
            "no_id_score": "" if entries else f"{self.no_id_score:.4f}",
            "confidence": f"{self.confidence:.4f}",
            "role": self.role or "",
            "family": self.family.identifier if self.family else "",
            "no_id_reason": "" if entries else self.no_id_reason,
            "variant": self.variant or "",
        }
        filled = {name: value for name, value in details.items() if value}
        return Annotation(self.start, self.end, self.kind, self.identifiers, filled)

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
            "no_id_reason": self.no_id_reason,
            "role": self.role,
            "family": self.family and self.family.to_dict(),
            "variant": self.variant,
        }


@dataclass(frozen=True, slots=True, kw_only=True)
class AnnotatedCaption:
    caption: Caption
    mentions: tuple[Mention, ...]
    """In reading order."""
    organisms: tuple[tuple[int, float], ...] = ()
    """Taxonomy id and expected share of the article's linked mentions, largest first."""
    named_organisms: tuple[int, ...] = ()
    """Those that the article's own words point to, whether or not their genes are known."""
    entities: tuple[Entity, ...] = ()
    """The cell lines and organisms that were found."""

    def suggested(self) -> Caption:
        """The caption with the answers as its annotations, marked as suggestions."""
        annotations = tuple(mention.as_suggestion() for mention in self.mentions)
        return replace(self.caption, annotations=annotations, other_entities=(), complete=False)

    def predicted(self) -> Caption:
        """The caption with the predictions as its only annotations."""
        annotations = tuple(
            Annotation(m.start, m.end, m.kind, m.identifiers, {"role": m.role} if m.role else {})
            for m in self.mentions
        )
        return replace(self.caption, annotations=annotations, other_entities=self.entities)

    def to_dict(self) -> dict[str, Any]:
        caption = self.caption
        identifiers = {name: getattr(caption.paper, name) for name in ("pmcid", "pmid", "doi")}
        return {
            "id": caption.id,
            "article": caption.article,
            **{name: value for name, value in identifiers.items() if value},
            "figure": caption.figure,
            "text": caption.text,
            "markup": [each._asdict() for each in caption.markup],
            "panels": [each._asdict() for each in find_panels(caption.text, caption.markup)],
            # No curator has read it, so a caption without a mention is not known to have none.
            "complete": False,
            "mentions": [mention.to_dict() for mention in self.mentions],
            "entities": [
                {
                    "start": each.start,
                    "end": each.end,
                    "text": caption.text[each.start : each.end],
                    "type": each.type,
                    "identifiers": list(each.identifiers),
                }
                for each in self.entities
            ],
        }
