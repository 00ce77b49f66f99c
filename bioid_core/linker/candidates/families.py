"""Whether a name stands for a family or a complex, where no one gene is the honest answer."""

from collections.abc import Sequence

from bioid_core.kb.organisms import HUMAN
from bioid_core.linker.candidates.name_evidence import NameEvidence
from bioid_core.linker.candidates.retrieval import Retrieved
from bioid_core.linker.names.claims import Claim
from bioid_core.text.mentions import ProposedFamily


def proposed_family(
    name: NameEvidence, best: Retrieved, claims: Sequence[Claim]
) -> ProposedFamily | None:
    """Only where the likeliest gene is one of several members, and not the name's own."""
    if best.is_symbol or not (family := name.kb.family_named(name.name)):
        return None
    if claims and len({entry.family for entry in claims[-1].entries}) < 2:
        return None
    members = name.kb.members(family, best.entry.tax_id)
    # Members are known through their human orthologs, which the tables give for only some.
    members += (
        each.entry
        for each in name.retrieved
        if each.entry.tax_id == best.entry.tax_id and _has_only_the_name(each)
    )
    if len(members) < 2 or all(member.key != best.entry.key for member in members):
        return None
    return ProposedFamily(family.identifier, family.name, tuple(members))


def _has_only_the_name(found: Retrieved) -> bool:
    is_called_so = "exact" in found.routes or "remembered" in found.routes
    return is_called_so and not (
        found.is_symbol or found.entry.human_orthologs or found.entry.tax_id == HUMAN
    )
