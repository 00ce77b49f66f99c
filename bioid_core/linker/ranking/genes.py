"""Which gene a name is, in whatever organism, or that it has no ID."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from bioid_core.linker.memory import NO_ID
from bioid_core.linker.names.claims import Claim
from bioid_core.linker.names.tags import may_be_tag
from bioid_core.linker.organisms.requirements import Requirement
from bioid_core.linker.ranking.options import Array, Options, is_guest
from bioid_core.linker.ranking.weights import Weights, weighted

# Some is left behind, so that the other genes keep their order among the five.
_MOVED_SHARE = 0.97
_SURE_ROUTES = {"exact", "respelled", "bare", "remembered"}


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
    for (organisms, is_strict), each in rows.items():
        chances[each] = _within(chances[each], options, organisms, is_strict=is_strict)
    for claim in claims:
        chances = _following(chances, options, claim)
    return chances


def gene_columns(options: Options) -> dict[str, Any]:
    """Mentions × genes."""
    return {"network": np.log(options.chances @ options.members)}


def no_id_columns(options: Options) -> dict[str, Any]:
    """A value for each mention.

    The network learned that curators leave GAPDH and β-actin unlinked. So the weights for a known
    gene are fitted on linked mentions alone, where "no ID" means that the right entry is missing.
    """
    network = np.log((options.no_id + 1e-9) / (1 - options.no_id + 1e-9))
    known = is_known_gene(options)
    return {"network": network, "known": known, "known: network": known * network}


def is_known_gene(options: Options) -> bool:
    """Whether the name is one of its likeliest entry's, and not used only for other things."""
    name, best = options.name, options.retrieved[options.chances.sum(0).argmax()]
    if may_be_tag(name.folded) or _SURE_ROUTES.isdisjoint(best.routes):
        return False
    is_plain = best.is_symbol or NO_ID not in name.votes.keys
    is_here = best.entry.tax_id in name.organisms
    return best.entry.family in name.votes.families or (is_plain and is_here)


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
    stays = inside if is_strict or has_guests else inside | options.is_guest
    leaving = np.r_[stays @ options.members == 0, False] * _MOVED_SHARE
    shares = (chances + 1e-12) * np.r_[literal @ options.members > 0, not literal.any()]
    amounts = chances @ leaving / shares.sum(1)
    return chances * (1 - leaving) + amounts[:, None] * shares


def _following(chances: Array, options: Options, claim: Claim) -> Array:
    shares, trust = np.zeros_like(chances), claim.trust
    if genes := options.genes_of(claim.entries):
        suits = (options.members * options.suits[:, None]).max(0)
        shares[:, genes] = (chances[:, genes] + 1e-3) * suits[genes]
        trust *= suits[genes].max() / suits.max() if claim.is_foreign else 1
    else:
        shares[:, -1] = 1
    return (1 - trust) * chances + trust * shares / shares.sum(1, keepdims=True)
