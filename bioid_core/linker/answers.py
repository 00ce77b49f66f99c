"""From the network's scores to each mention's candidates, with their reasons."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from bioid_core.kb.entry import Entry
from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.linker.candidates.better_studied import better_sense, move_sense
from bioid_core.linker.candidates.name_evidence import NameEvidence
from bioid_core.linker.candidates.retrieval import Retrieved
from bioid_core.linker.evidence import Evidence
from bioid_core.linker.inputs import LinkerInput
from bioid_core.linker.names.spellings import prefix_organism
from bioid_core.linker.ranking import curator_evidence as rules
from bioid_core.linker.ranking.features.name_shapes import REPORTER, TAG
from bioid_core.linker.ranking.network import Output
from bioid_core.linker.ranking.reasons import OrganismReasons, name_reasons
from bioid_core.support.wording import count
from bioid_core.text.mentions import Candidate, NoIdReason, ProposedFamily

SHOWN = 5

Array = NDArray[np.float64]

# Genes too, which need their context to be tags.
_SOMETIMES_TAGS = ("myc", "cmyc", "fc", "gal4", "t7", "ty", "gus", "hrp")


@dataclass(frozen=True, slots=True)
class Link:
    candidates: tuple[Candidate, ...]
    no_id_score: float
    no_id_reason: NoIdReason = ""
    family: ProposedFamily | None = None


class LinkMaker:
    def __init__(
        self,
        given: LinkerInput,
        output: Output,
        chances: Array,
        evidence: Evidence,
        kb: KnowledgeBase,
    ) -> None:
        self._given, self._output, self._chances = given, output, chances
        self._evidence, self._kb = evidence, kb
        self._own_cues = [given.about.own_cue(position) for position in given.positions]
        self._reasons = OrganismReasons(given.about)

    def links(self) -> list[Link]:
        name_of = self._given.tensors["name_of"].numpy()
        links: dict[int, Link] = {}
        for at, listed in enumerate(self._output.listed.tolist()):
            name, mentions = self._given.names[at], np.flatnonzero(name_of == at).tolist()
            retrieved = [name.retrieved[place] for place in listed if place < len(name.retrieved)]
            links.update(zip(mentions, self._link_name(name, retrieved, mentions), strict=True))
        return [links[at] for at in range(len(links))]

    def _link_name(
        self, name: NameEvidence, retrieved: list[Retrieved], mentions: list[int]
    ) -> list[Link]:
        entries = [found.entry for found in retrieved]
        reasons = [name_reasons(found, name, self._kb.organisms) for found in retrieved]
        chances = self._chances[mentions][:, [*range(len(retrieved)), -1]]
        if retrieved:
            chances = self._with_sense(chances, name, retrieved, reasons)
            chances = self._with_others_words(chances, name.name, entries, reasons)
            self._follow_organisms(chances, name.name, retrieved, mentions)
        orders = np.argsort(-chances[:, :-1], 1, kind="stable")[:, :SHOWN].tolist()
        families: dict[int, ProposedFamily | None] = {}
        links = []
        for mention, row, order in zip(mentions, chances.tolist(), orders, strict=True):
            position = self._given.positions[mention]
            by_organism = self._reasons.at(position, self._own_cues[mention])
            candidates = []
            for at in order:
                # A cue raises its organism's best gene, often at the cost of its others.
                why = by_organism.pop(entries[at].tax_id, None)
                candidates.append(
                    Candidate(
                        entries[at],
                        row[at],
                        (*reasons[at], why.words) if why else tuple(reasons[at]),
                        cue=why.cue if why else None,
                    )
                )
            if order and order[0] not in families:
                families[order[0]] = self._family(name.name, retrieved[order[0]])
            family = families[order[0]] if order else None
            wins = not order or row[-1] > row[order[0]]
            reason = _why_no_id(name, family) if wins else ""
            links.append(Link(tuple(candidates), row[-1], reason, family))
        return links

    def _with_sense(
        self,
        chances: Array,
        name: NameEvidence,
        retrieved: list[Retrieved],
        reasons: list[list[str]],
    ) -> Array:
        leader = retrieved[int(chances[:, :-1].sum(0).argmax())]
        if not (sense := better_sense(name, leader, self._given.about.bag)):
            return chances
        moved = move_sense(chances, retrieved, leader.entry.family, sense)
        for at in np.flatnonzero((moved > chances).any(0)):
            reasons[at].append(
                f"far better studied than {leader.entry.symbol}, whose topic is absent"
            )
        return moved

    def _with_others_words(
        self, chances: Array, name: str, entries: list[Entry], reasons: list[list[str]]
    ) -> Array:
        """What the paper, the lab and other articles say; each adds its reason where it applies."""
        prose = self._given.about.prose
        if prose and prose.identifiers:
            chances = rules.favour_named(chances, entries, prose.identifiers)
            for entry, listed in zip(entries, reasons, strict=True):
                if rules.is_named(entry, prose.identifiers):
                    listed.append("the paper gives its identifier")
        own, precedent = self._kb.lab_entries(name), self._evidence.precedents.get(name)
        if not (own or precedent):
            return chances
        suits = np.array([self._organism_fit[entry.tax_id] + 1e-3 for entry in entries])
        if own:
            chances = rules.apply_lab(chances, entries, own, suits)
            for entry, listed in zip(entries, reasons, strict=True):
                if any(each.family == entry.family for each in own):
                    listed.append("the lab's own name for this gene")
        if precedent:
            chances = rules.apply_precedent(chances, entries, precedent, suits)
            for entry, listed in zip(entries, reasons, strict=True):
                if votes := sum(n for each, n in precedent.entries if each.family == entry.family):
                    listed.append(f"chosen in {count(max(1, round(votes)), 'other article')}")
        return chances

    def _follow_organisms(
        self, chances: Array, name: str, retrieved: list[Retrieved], mentions: list[int]
    ) -> None:
        """A stated organism wins, except over a mention's own words."""
        about = self._given.about
        if not (about.told or about.told_locally or about.chosen):
            return
        # `mTOR` is a symbol, but the `h` of `hMOF` speaks of its organism.
        announced = None if any(found.is_symbol for found in retrieved) else prefix_organism(name)
        rows = defaultdict(list)
        for row, mention in enumerate(mentions):
            cue, stated = self._own_cues[mention], about.stated(self._given.positions[mention])
            own = cue.tax_id if cue else announced
            if stated or not own:
                rows[(own,) if own else stated].append(row)
        for stated, each in rows.items():
            if stated:
                chances[each] = rules.follow_organisms(
                    chances[each], name, retrieved, stated, self._kb.organisms
                )
            else:
                entries = [found.entry for found in retrieved]
                chances[each] = rules.favour_chosen(chances[each], entries, about.chosen)

    def _family(self, name: str, best: Retrieved) -> ProposedFamily | None:
        """Only where the likeliest gene is one of several members, and not the name's own."""
        if best.is_symbol or not (family := self._kb.family_named(name)):
            return None
        members = tuple(self._kb.members(family, best.entry.tax_id))
        if len(members) < 2 or all(member.key != best.entry.key for member in members):
            return None
        return ProposedFamily(family.identifier, family.name, members)

    @cached_property
    def _organism_fit(self) -> Counter[int]:
        """How well each organism suits the article, from its words and all its likely entries."""
        tensors, organisms = self._given.tensors, self._given.organisms
        organism_of = tensors["organism_of"].gather(1, self._output.listed)[tensors["name_of"]]
        votes = np.bincount(organism_of.flatten(), self._chances[:, :-1].flatten(), len(organisms))
        fit = votes / (votes.sum() + 1) + self._given.about.suitability(organisms)
        return Counter(dict(zip(organisms, fit**2, strict=True)))


def _why_no_id(name: NameEvidence, family: ProposedFamily | None) -> NoIdReason:
    """None of the reasons holds for a known gene that curators mostly leave unlinked, as GAPDH."""
    folded = name.folded
    if TAG.fullmatch(folded) or REPORTER.search(folded) or folded in _SOMETIMES_TAGS:
        return "tag or reporter"
    if family:
        return "family"
    plausible = (found for found in name.retrieved if found.entry.tax_id in name.organisms)
    return (
        "" if any("exact" in found.routes for found in plausible) else "not in the knowledge base"
    )
