"""Why a candidate is offered, in words for a biologist.

A reason is given only to a candidate that the evidence favours over its rivals.
"""

from collections import Counter
from functools import cached_property
from typing import NamedTuple

from bioid_core.kb.organisms import Organisms
from bioid_core.linker.candidates.name_evidence import NameEvidence
from bioid_core.linker.candidates.retrieval import Retrieved
from bioid_core.linker.organisms.cues import Cue
from bioid_core.linker.organisms.evidence import OrganismEvidence
from bioid_core.linker.panel_texts import MentionPosition
from bioid_core.support.wording import count

_SOURCES = {
    "": "",
    "symbol": "symbol",
    "synonym": "synonym",
    "name": "full name",
    "designation": "other name",
    "entry name": "UniProt name",
}
_WORDING = {
    "exact": '{source} "{name}"',
    "rare": '{source} "{name}"',
    "respelled": '{source} "{name}", spelled another way',
    "bare": '{source} "{name}", without the affix',
    "defined": '{source} "{name}", as defined in the article',
    "member": "member of {name}",
    "part": '{source} "{name}", a part of the name',
    "longer": 'family member "{name}"',
    "shorter": 'begins with {source} "{name}"',
    "described": "words of its full name",
    "similar": 'close to {source} "{name}"',
}


def name_reasons(found: Retrieved, evidence: NameEvidence, organisms: Organisms) -> list[str]:
    reasons = _matched(found)
    if (other := found.ortholog_of) and not reasons:
        ortholog = f"ortholog of {organisms.label(other.entry.tax_id)} {other.entry.symbol}"
        reasons = [", ".join([ortholog, *_matched(other)])]
    votes = evidence.votes.families
    own = votes.get(found.entry.family, 0)
    if (articles := round(own)) and 2 * own >= max(votes.values()):
        reasons.append(f"this name meant this gene in {count(articles, 'curated article')}")
    return reasons or ["chosen for this or a similar name before"]


def _matched(found: Retrieved) -> list[str]:
    return [
        _WORDING[route].format(source=_SOURCES[match.source], name=match.name)
        for route, match in found.routes.items()
        if route in _WORDING
    ][:1]


class OrganismReason(NamedTuple):
    words: str
    cue: tuple[int, int] | None = None
    """What it quotes, where that stands in the mention's caption."""


class OrganismReasons:
    def __init__(self, about: OrganismEvidence) -> None:
        self._about = about
        self._quoted: dict[tuple[int, Cue], OrganismReason] = {}

    def at(self, position: MentionPosition, own: Cue | None) -> dict[int, OrganismReason]:
        """A new table by organism, for one mention: the closest evidence, and no other."""
        about = self._about
        if own:
            return {own.tax_id: self._quoting(position.text, own)}
        if stated := about.stated(position):
            whose = (
                "the article's stated organism"
                if stated == about.told
                else "the organism stated here"
            )
            return dict.fromkeys(stated, OrganismReason(whose))
        cues = about.cues[position.text]
        if len(cues) > 1:
            cues = sorted(cues, key=lambda cue: -abs(cue.start - position.start))
        found = {cue.tax_id: self._quoting(position.text, cue) for cue in cues}
        return (found or self._article_wide) | self._chosen

    def _quoting(self, at: int, cue: Cue) -> OrganismReason:
        if (at, cue) not in self._quoted:
            panel = self._about.panels[at]
            place = panel.offset + cue.start, panel.offset + cue.end
            words = f'organism from "{panel.text[cue.start : cue.end]}"'
            self._quoted[at, cue] = OrganismReason(words, place)
        return self._quoted[at, cue]

    @cached_property
    def _chosen(self) -> dict[int, OrganismReason]:
        chosen = self._about.chosen
        return {
            tax_id: OrganismReason(f"organism of {count(number, 'choice')} in this article")
            for tax_id, number in chosen.items()
            if 2 * number > chosen.total()
        }

    @cached_property
    def _article_wide(self) -> dict[int, OrganismReason]:
        """The commonest word for the most cued organism: in the captions, or else in the paper."""
        about, prose = self._about, self._about.prose
        sources = [(list(zip(about.texts, about.cues, strict=True)), "")]
        if prose:
            sources.append(([(prose.text, prose.cues)], " in the paper"))
        for texts, where in sources:
            found = [
                (cue.tax_id, text[cue.start : cue.end]) for text, cues in texts for cue in cues
            ]
            for tax_id, _ in Counter(tax_id for tax_id, _ in found).most_common(1):
                word = Counter(word for each, word in found if each == tax_id).most_common(1)[0][0]
                return {tax_id: OrganismReason(f'organism from "{word}"{where}')}
        return {}
