"""From the network's scores to each mention's candidates: a gene, in an organism, with reasons."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from bioid_core.linker.candidates.families import proposed_family
from bioid_core.linker.evidence import Evidence
from bioid_core.linker.names.claims import Claim, claims_on
from bioid_core.linker.names.glossary import Glossary
from bioid_core.linker.names.nomenclature import WrittenName
from bioid_core.linker.names.spellings import prefix_organism
from bioid_core.linker.organisms.choice import OrganismChoice, organism_chances
from bioid_core.linker.organisms.requirements import Requirement, stated_for
from bioid_core.linker.panel_texts import MentionPosition
from bioid_core.linker.ranking.genes import gene_chances
from bioid_core.linker.ranking.judged import JudgedArticle
from bioid_core.linker.ranking.options import JudgedName, Options
from bioid_core.linker.ranking.reasons import OrganismReasons, Reason, name_reasons, no_id_reason
from bioid_core.linker.ranking.weights import Weights
from bioid_core.text.mentions import Candidate, NoIdReason, ProposedFamily

SHOWN = 5

_STUDIED_SHARE = 0.2


@dataclass(frozen=True, slots=True)
class Link:
    candidates: tuple[Candidate, ...]
    no_id_score: float
    no_id_reason: NoIdReason = ""
    family: ProposedFamily | None = None


class LinkMaker:
    def __init__(
        self,
        article: JudgedArticle,
        mentions: Sequence[tuple[MentionPosition, WrittenName]],
        glossary: Glossary,
        evidence: Evidence,
    ) -> None:
        self.article, self._mentions = article, mentions
        self._glossary, self.evidence = glossary, evidence
        self.organisms = OrganismChoice(article, glossary, evidence)
        self._reasons = OrganismReasons(article, self.organisms.chosen)
        shares = article.organism_shares | dict.fromkeys(evidence.organisms, 1.0)
        self._suits = {tax_id: share**2 for tax_id, share in shares.items()}
        self._studied = [tax_id for tax_id, share in shares.items() if share >= _STUDIED_SHARE]

    def links(self, weights: Weights) -> list[Link]:
        links: dict[int, Link] = {}
        for name in self.article.names:
            links.update(zip(name.mentions, self._link_name(name, weights), strict=True))
        return [links[at] for at in range(len(links))]

    def options(self, name: JudgedName) -> tuple[Options, list[Claim], list[Requirement | None]]:
        """With what is said of the name's gene, and of each mention's organism."""
        is_systematic = self._mentions[name.mentions[0]][1].is_systematic
        claims = claims_on(
            name.evidence,
            self._glossary,
            self.evidence,
            self._studied,
            self.article.about.texts,
            is_systematic=is_systematic,
        )
        requirements = [self._requirement(name, mention) for mention in name.mentions]
        required = {tax_id for each in requirements if each for tax_id in each.organisms}
        return Options(name, claims, required, self._suits), claims, requirements

    def _requirement(self, name: JudgedName, mention: int) -> Requirement | None:
        """A mention's own words come before what is stated."""
        article, (position, written) = self.article, self._mentions[mention]
        if written.organism:
            strains = article.about.strains(int(written.organism))
            return Requirement(strains, "organism from the name's form", is_strict=True)
        if cue := article.own_cues[mention]:
            strains = article.about.strains(cue.tax_id)
            reason, quoted = self._reasons.quoting(mention, cue)
            return Requirement(strains, reason, quoted)
        glosses = self._glossary.of(written.name)
        stated = stated_for(position, article.origins[mention], glosses, self.evidence)
        # `mTOR` is a name of its own, but the `h` of `hMOF` speaks of its organism.
        if stated and (announced := prefix_organism(written.name)) and name.is_known_bare:
            return Requirement((announced,), "organism from its prefix")
        # Another organism's gene of that name would be a wrong answer, not a near one.
        if stated and all(name.evidence.kb.coverage(at) == "absent" for at in stated.organisms):
            return stated._replace(is_strict=True)
        return stated

    def _link_name(self, name: JudgedName, weights: Weights) -> Iterator[Link]:
        options, claims, requirements = self.options(name)
        why_none = no_id_reason(name.evidence, claims, self.evidence.organisms)
        if not options.entries:
            yield from [Link((), 1.0, why_none)] * len(name.mentions)
            return
        genes = gene_chances(options, claims, requirements, weights)
        columns = self.organisms.columns(options, name.mentions)
        chances = organism_chances(columns, options, requirements, weights)
        chances *= genes[:, options.gene_of]
        # In single precision, so that equal scores keep the order of retrieval.
        orders = np.argsort(-chances.astype(np.float32), 1, kind="stable")[:, :SHOWN].tolist()
        reasons = {at: name_reasons(options, at, claims) for at in set().union(*orders)}
        families = {
            first: proposed_family(options.name, options.retrieved[first], claims)
            for first in {order[0] for order in orders}
        }
        rows = zip(chances.tolist(), orders, genes[:, -1].tolist(), strict=True)
        for at, (row, order, no_id) in enumerate(rows):
            has_id = no_id <= row[order[0]]
            first = options.entries[order[0]].tax_id if has_id else 0
            by_organism = self._reasons.at(name.mentions[at], requirements[at], first)
            candidates = tuple(_candidates(options, row, order, reasons, by_organism))
            required, best = requirements[at], options.entries[order[0]]
            is_foreign = required and required.is_strict and best.tax_id not in required.organisms
            family = families[order[0]] if candidates and not is_foreign else None
            reason = "family" if family else why_none
            yield Link(candidates, no_id, "" if has_id else reason, family)


def _candidates(
    options: Options,
    chances: list[float],
    order: list[int],
    reasons: Mapping[int, tuple[str, ...]],
    by_organism: dict[int, Reason],
) -> Iterator[Candidate]:
    """A cue raises the best gene's entry in its organism, often at the cost of the others."""
    for at in (at for at in order if chances[at]):
        entry = options.entries[at]
        is_best_gene = options.gene_of[at] == options.gene_of[order[0]]
        if is_best_gene and (why := by_organism.pop(entry.tax_id, None)):
            yield Candidate(entry, chances[at], (*reasons[at], why[0]), why[1])
        else:
            yield Candidate(entry, chances[at], reasons[at])
