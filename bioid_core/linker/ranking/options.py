"""One name's entries, grouped into genes: an entry's gene is what it shares with its orthologs."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bioid_core.kb.entry import Entry
from bioid_core.kb.organisms import Organisms
from bioid_core.linker.candidates.name_evidence import NameEvidence
from bioid_core.linker.candidates.retrieval import Retrieved
from bioid_core.linker.names.claims import Claim
from bioid_core.text.folding import fold

Array = NDArray[np.float64]

FLOOR = 1e-9
"""Added to a probability before its logarithm is taken."""

_GUESTS = ("virus", "phage", "bacterium", "archaeon")
_UNJUDGED = 1e-4
_LITERAL_MATCHES = 2


@dataclass(frozen=True)
class JudgedName:
    """The network's word on one name."""

    evidence: NameEvidence
    mentions: list[int]
    shortlist: list[Retrieved]
    chances: Array
    """Mentions × the shortlist and then "no ID"."""

    @property
    def is_known_bare(self) -> bool:
        """Whether the likeliest entry has the name only without its affixes."""
        routes = self.shortlist[0].routes if self.shortlist else ()
        return "bare" in routes and "exact" not in routes


class Options:
    """The network's shortlist, with what claims and required organisms add to it."""

    def __init__(
        self,
        name: JudgedName,
        claims: Sequence[Claim],
        required: Collection[int],
        suits: Mapping[int, float],
    ) -> None:
        """`suits` says how well each organism suits the article."""
        self.name, known = name.evidence, name.evidence.kb.organisms
        claimed = {entry.key: entry for claim in claims for entry in claim.entries}
        options = {each.entry.key: each for each in name.shortlist}
        for each in _additions(name, list(claimed.values()), required):
            options.setdefault(each.entry.key, each)
        self.retrieved = list(options.values())
        self.entries = [each.entry for each in self.retrieved]
        self.is_guest = [is_guest(entry.tax_id, known) for entry in self.entries]
        self.gene_of = self._genes(claimed)
        self.members = np.eye(len(set(self.gene_of)))[self.gene_of]
        """Entries × genes."""
        self.suits = np.array([suits.get(entry.tax_id, 0) + 1e-3 for entry in self.entries])

        self.no_id, judged = name.chances[:, -1], name.chances[:, :-1] + 1e-30
        self.chances = np.zeros((len(judged), len(options)))
        """Mentions × entries, given that there is an ID."""
        self.chances[:, : judged.shape[1]] = judged / judged.sum(1, keepdims=True)
        if claimed or len(options) > len(name.shortlist):
            # Where the network has not seen a gene, or thinks nothing of it, the article decides.
            self.chances += _UNJUDGED * self.suits

    def genes_of(self, entries: Sequence[Entry]) -> list[int]:
        keys = {entry.key for entry in entries}
        return sorted({g for g, e in zip(self.gene_of, self.entries, strict=True) if e.key in keys})

    def best(self, values: ArrayLike) -> Array:
        """For each gene, the largest of its entries' values."""
        return (self.members.T * np.asarray(values)).max(1)

    def inside(self, organisms: Collection[int]) -> NDArray[np.bool_]:
        return np.array([entry.tax_id in organisms for entry in self.entries], dtype=bool)

    def _genes(self, claimed: Collection[str]) -> list[int]:
        """HIV's Tat is not human TAT, though a fly's Rab5 is a human's whatever the tables say."""
        genes: dict[tuple[bool, str], int] = {}
        gene_of, count = [0] * len(self.entries), 0
        taken: set[tuple[int | None, int]] = set()
        for at in sorted(range(len(gene_of)), key=lambda at: self.entries[at].key not in claimed):
            entry = self.entries[at]
            marks = [(self.is_guest[at], each) for each in (*entry.families, fold(entry.symbol))]
            gene = next((genes[mark] for mark in marks if mark in genes), None)
            # A claimed entry is told apart from its paralogs in the same organism.
            if gene is None or (gene, entry.tax_id) in taken:
                gene, count = count, count + 1
            if entry.key in claimed:
                taken.add((gene, entry.tax_id))
            for mark in (marks[0], marks[-1]):
                genes.setdefault(mark, gene)
            gene_of[at] = gene
        return gene_of


def is_guest(tax_id: int, known: Organisms) -> bool:
    """Whether its genes come into other organisms' papers as tools or pathogens."""
    organism = known.get(tax_id)
    return organism is not None and organism.group in _GUESTS


def _additions(
    name: JudgedName, claimed: Sequence[Entry], required: Collection[int]
) -> Iterator[Retrieved]:
    evidence = name.evidence
    for entry in claimed:
        own = next((each for each in evidence.retrieved if each.entry == entry), Retrieved(entry))
        yield own
    for entry in claimed:
        orthologs = evidence.kb.orthologs(entry, organisms=evidence.organisms)
        best = {each.tax_id: each for each in reversed(orthologs)}
        yield from (Retrieved(each, ortholog_of=Retrieved(entry)) for each in best.values())
    for tax_id in sorted(required):
        inside = [each for each in evidence.retrieved if each.entry.tax_id == tax_id]
        yield from [each for each in inside if each.is_literal(evidence.name)][:_LITERAL_MATCHES]
        lacking = {each.entry.family for each in name.shortlist}
        lacking -= {each.entry.family for each in name.shortlist if each.entry.tax_id == tax_id}
        for each in inside:
            if not lacking.isdisjoint(each.entry.families):
                lacking.difference_update(each.entry.families)
                yield each
