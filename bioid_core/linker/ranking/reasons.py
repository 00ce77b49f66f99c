"""Why a candidate is offered, in words for a biologist.

A reason is given only to a candidate that the evidence favours over its rivals.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from bioid_core.kb.entry import Entry
from bioid_core.linker.candidates.name_evidence import NameEvidence
from bioid_core.linker.candidates.retrieval import Retrieved
from bioid_core.linker.names.claims import Claim
from bioid_core.linker.names.tags import may_be_tag
from bioid_core.linker.organisms.cues import Cue
from bioid_core.linker.organisms.requirements import Requirement
from bioid_core.linker.ranking.judged import JudgedArticle
from bioid_core.linker.ranking.options import Options
from bioid_core.support.wording import count
from bioid_core.text.mentions import NoIdReason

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


def name_reasons(options: Options, at: int, claims: Sequence[Claim]) -> tuple[str, ...]:
    """For the option at this place; what was claimed comes first."""
    found, name = options.retrieved[at], options.name
    reasons = [each for claim in reversed(claims) for each in _claimed(claim, options, at)]
    reasons += _matched(found)
    if (other := found.ortholog_of) and not reasons:
        reasons = [", ".join([_ortholog_of(other.entry, name), *_matched(other)])]
    votes = name.votes.families
    is_usual = 2 * votes.get(found.entry.family, 0) >= max(votes.values(), default=0)
    if is_usual and (articles := round(name.votes.keys.get(found.entry.key, 0))):
        reasons.append(f"this name meant this entry in {count(articles, 'curated article')}")
    return tuple(reasons or ["chosen for this or a similar name before"])


def _claimed(claim: Claim, options: Options, at: int) -> list[str]:
    """The claim's reason, if it is about this entry or an ortholog."""
    alike = [each for each in claim.entries if options.gene_of[at] in options.genes_of([each])]
    if not alike:
        return []
    if claim.is_foreign or any(each.key == options.entries[at].key for each in alike):
        return [claim.reason]
    return [f"{_ortholog_of(alike[0], options.name)}: {claim.reason}"]


def _ortholog_of(entry: Entry, name: NameEvidence) -> str:
    return f"ortholog of {name.kb.organisms.label(entry.tax_id)} {entry.symbol}"


def no_id_reason(
    name: NameEvidence, claims: Sequence[Claim], stated: tuple[int, ...]
) -> NoIdReason:
    if may_be_tag(name.folded):
        return "tag or reporter"
    if claims and not claims[-1].entries:
        return claims[-1].no_id_reason
    return (
        "ambiguous" if name.is_borne_in(stated or name.organisms) else "not in the knowledge base"
    )


def _matched(found: Retrieved) -> list[str]:
    return [
        _WORDING[route].format(source=_SOURCES[match.source], name=match.name)
        for route, match in found.routes.items()
        if route in _WORDING
    ][:1]


Reason = tuple[str, tuple[int, int] | None]
"""Its words, and where what they quote stands in the mention's caption."""


class OrganismReasons:
    def __init__(self, article: JudgedArticle, chosen: Counter[int]) -> None:
        self._article, self._about = article, article.about
        self._chosen = {
            tax_id: (f"organism of {count(number, 'choice')} in this article", None)
            for tax_id, number in chosen.items()
            if 2 * number > chosen.total()
        }

    def at(self, mention: int, required: Requirement | None, first: int) -> dict[int, Reason]:
        """A new table by organism: the closest evidence, and no other.

        A word is quoted only for the first candidate, whose organism is `first`.
        """
        if required:
            said = required.organisms if required.reason else ()
            return dict.fromkeys(said, (required.reason, required.cue))
        nearest = self._article.nearest_cues[mention]
        if not nearest:
            cued = self._article_wide
        elif self._article.origins[mention] == "construct":  # Its host says little about it.
            cued = {}
        else:
            cued = {nearest.tax_id: self.quoting(mention, nearest)}
        return ({first: cued[first]} if first in cued else {}) | self._chosen

    def quoting(self, mention: int, cue: Cue) -> Reason:
        panel = self._about.panels[self._article.positions[mention].text]
        place = panel.offset + cue.start, panel.offset + cue.end
        return f'organism from "{panel.text[cue.start : cue.end]}"', place

    @cached_property
    def _article_wide(self) -> dict[int, Reason]:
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
                return {tax_id: (f'organism from "{word}"{where}', None)}
        return {}
