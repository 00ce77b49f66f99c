"""Which gene a name is, in whatever organism, or that it has no ID."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from bioid_core.linker.candidates.name_evidence import NameEvidence
from bioid_core.linker.candidates.retrieval import Retrieved
from bioid_core.linker.memory import NO_ID
from bioid_core.linker.names.claims import Claim
from bioid_core.linker.names.tags import may_be_tag
from bioid_core.linker.organisms.requirements import Requirement
from bioid_core.linker.ranking.options import FLOOR, Array, Options, is_guest
from bioid_core.linker.ranking.weights import Weights, weighted

# Some is left behind, so that the other genes keep their order among the five.
_MOVED_SHARE = 0.97
_SHORT_NAME = 3
_SUITED = 0.1
_MOST_IF_CURATED, _MOST_IF_SUITED = -2, -1
"""The network's log odds of no ID count up to these, for a curated name and for a gene of the
paper's own organism."""


def gene_chances(
    options: Options,
    claims: Sequence[Claim],
    requirements: Sequence[Requirement | None],
    weights: Weights,
) -> Array:
    """Mentions × genes and then "no ID"."""
    odds = np.exp(weighted(gene_columns(options), weights.gene))
    no_id = 1 / (1 + np.exp(-weighted(no_id_columns(options), weights.no_id)))[:, None]
    chances = np.hstack([(1 - no_id) * odds / odds.sum(1, keepdims=True), no_id])
    rows = defaultdict(list)
    for row, each in enumerate(requirements):
        if each:
            rows[each.organisms, each.is_strict].append(row)
    for (organisms, is_strict), alike in rows.items():
        chances[alike] = _within(chances[alike], options, organisms, is_strict=is_strict)
    for claim in claims:
        chances = _following(chances, options, claim, requirements)
    return chances


def gene_columns(options: Options) -> dict[str, Any]:
    """Mentions × genes, or a value for each gene."""
    chances, votes = options.chances @ options.members, options.name.votes.families
    curated = [votes.get(entry.family, 0) for entry in options.entries]
    return {
        "network": np.log(chances + FLOOR),
        "the name's mentions": np.log(chances.mean(0) + FLOOR),
        "symbol": options.best([each.is_symbol for each in options.retrieved]),
        "curated share": options.best(curated) / (sum(votes.values()) + 0.5),
        "entries": np.log(options.members.sum(0)),
    }


def no_id_columns(options: Options) -> dict[str, Any]:
    """A value for each mention.

    The network learned that the corpora's curators leave GAPDH and β-actin unlinked. So a known
    gene has weights of its own, fitted on linked mentions, where no ID means no right entry.
    """
    network = np.log((options.no_id + FLOOR) / (1 - options.no_id + FLOOR))
    name, best = options.name, int(options.chances.sum(0).argmax())
    if not _is_known_gene(name, options.retrieved[best]):
        return {"network": network}
    gene, votes = options.gene_of[best], name.votes
    suits = options.best(options.suits)[gene]
    is_curated = NO_ID in votes.keys or options.entries[best].family in votes.families
    most = _MOST_IF_CURATED if is_curated else _MOST_IF_SUITED if suits > _SUITED else np.inf
    return {
        "known": 1.0,
        "known, network": network.clip(max=most),
        "known, sure of the gene": np.log(options.chances @ options.members[:, gene] + 0.01),
        "known, organism suits": np.log(suits),
    }


def _is_known_gene(name: NameEvidence, best: Retrieved) -> bool:
    """Whether curators have tied the name to this gene, or it is plainly one of the gene's."""
    if may_be_tag(name.folded):
        return False
    if best.entry.family in name.votes.families:
        return True
    is_plain = len(name.folded) > _SHORT_NAME and NO_ID not in name.votes.keys
    matches = best.is_symbol or (is_plain and not {"exact", "respelled"}.isdisjoint(best.routes))
    return matches and best.entry.tax_id in name.organisms


def _within(
    chances: Array, options: Options, organisms: tuple[int, ...], *, is_strict: bool
) -> Array:
    """Genes that these organisms lack give way to one of theirs that is spelled like the name."""
    inside = options.inside(organisms)
    literal = inside & [each.is_literal(options.name.name) for each in options.retrieved]
    if not (is_strict or literal.any()):
        return chances
    # Cre stays the phage's in a paper about mice.
    has_guests = any(is_guest(tax_id, options.name.kb.organisms) for tax_id in organisms)
    stays = inside if has_guests else inside | options.is_guest
    leaving = np.r_[stays @ options.members == 0, False] * _MOVED_SHARE
    shares = (chances + 1e-12) * np.r_[literal @ options.members > 0, not literal.any()]
    amounts = chances @ leaving / shares.sum(1)
    return chances * (1 - leaving) + amounts[:, None] * shares


def _following(
    chances: Array, options: Options, claim: Claim, requirements: Sequence[Requirement | None]
) -> Array:
    shares, trust = np.zeros_like(chances), claim.trust
    if claim.is_by_organism:
        for entry in claim.entries:
            (gene,) = options.genes_of([entry])
            allowed = np.array(
                [not each or entry.tax_id in each.organisms for each in requirements]
            )
            there = allowed * (options.chances @ options.inside([entry.tax_id]) + 1e-3)
            shares[:, gene] += there * (1 + chances[:, gene]) + FLOOR
    elif genes := options.genes_of(claim.entries):
        suits = options.best(options.suits)
        shares[:, genes] = (chances[:, genes] + 1e-3) * suits[genes]
        trust *= suits[genes].max() / suits.max() if claim.is_foreign else 1
    else:
        shares[:, -1] = 1
    return (1 - trust) * chances + trust * shares / shares.sum(1, keepdims=True)
