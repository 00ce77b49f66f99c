"""Why a candidate is offered, in words for a biologist."""

from bioid_core.kb.organisms import Organisms
from bioid_core.models.linker.name_evidence import NameEvidence
from bioid_core.models.linker.organism_evidence import OrganismEvidence
from bioid_core.models.linker.retrieval import Hit
from bioid_core.support.wording import count

_SOURCES = {
    "symbol": "symbol",
    "synonym": "synonym",
    "name": "full name",
    "designation": "other name",
    "entry name": "UniProt name",
}
_WORDING = {
    "exact": '{source} "{name}"',
    "respelled": '{source} "{name}", spelled another way',
    "bare": '{source} "{name}", without the affix',
    "defined": '{source} "{name}", as defined in the article',
    "longer": 'family member "{name}"',
    "shorter": 'begins with {source} "{name}"',
    "described": "words of its full name",
    "similar": 'close to {source} "{name}"',
}


def name_reasons(hit: Hit, evidence: NameEvidence, organisms: Organisms) -> list[str]:
    reasons = _matched(hit)
    if (other := hit.ortholog_of) and not reasons:
        ortholog = f"ortholog of {organisms.label(other.entry.tax_id)} {other.entry.symbol}"
        reasons = [", ".join([ortholog, *_matched(other)])]
    if articles := round(evidence.family_votes.get(hit.entry.family, 0)):
        reasons.append(f"this name meant this gene in {count(articles, 'curated article')}")
    return reasons or ["chosen for this or a similar name before"]


def organism_reasons(tax_id: int, about: OrganismEvidence, caption: int) -> list[str]:
    if tax_id in about.told:
        return ["the article's stated organism"]
    reasons = []
    if chosen := about.chosen[tax_id]:
        reasons.append(f"organism of {count(chosen, 'choice')} in this article")
    if cue := about.main_cue(tax_id, caption):
        reasons.append(f'organism from "{cue}"')
    return reasons


def _matched(hit: Hit) -> list[str]:
    return [
        _WORDING[route].format(source=_SOURCES[match.source], name=match.name)
        for route, match in hit.routes.items()
        if route in _WORDING
    ][:1]
