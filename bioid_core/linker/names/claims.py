"""What curators, the paper and the nomenclature say a name is, whatever the network thinks."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from operator import itemgetter
from typing import NamedTuple

from bioid_core.kb.entry import Entry
from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.kb.lookup.identified import identified_by, same_gene
from bioid_core.kb.organisms import HUMAN, MOUSE, RAT
from bioid_core.linker.candidates.name_evidence import NameEvidence
from bioid_core.linker.evidence import Evidence, Precedent
from bioid_core.linker.names.glossary import Gloss, Glossary
from bioid_core.linker.names.shared_names import meant_by
from bioid_core.support.wording import count
from bioid_core.text.mentions import NoIdReason

# The network's opinion weighs as much as this many articles' decisions.
_NETWORK_VOTES = 0.8
_SURE = 0.97
_MAMMALS = (HUMAN, MOUSE, RAT)
_GLOSS_TRUST = {"identifier": _SURE, "abbreviation": 0.9, "synonym": 0.85, "coined": 0.9}
_MITOCHONDRIAL = "mitochondrially encoded"
_MITOCHONDRIA = re.compile(
    r"[Mm]ito(?!sis|tic|gen)|mt[DR]NA|\b(?:MT|mt)-|espirat|OXPHOS|ytochrome|[Cc]omplex [IV]"
)


class Claim(NamedTuple):
    entries: tuple[Entry, ...]
    """The name is one of these genes, in whichever organism suits. Without any, it has no ID."""
    trust: float
    """The share of the probability that it takes."""
    reason: str = ""
    no_id_reason: NoIdReason = ""
    is_foreign: bool = False
    """It was not made about this paper, and holds only as far as the gene's organisms suit."""
    is_by_organism: bool = False
    """Each entry is meant where a mention is in its organism."""


def claims_on(
    name: NameEvidence,
    glossary: Glossary,
    evidence: Evidence,
    studied: Collection[int],
    texts: Sequence[str],
    *,
    is_systematic: bool,
) -> list[Claim]:
    """The weakest first, so that each can overrule those before it.

    `studied` are the organisms that the paper is mostly about, and `texts` its legends.
    """
    claims = [*_of_misleading_symbol(name, texts), *_of_shared_name(name, studied, texts)]
    claims += _of_precedent(evidence.precedents.get(name.name, Precedent()), name)
    glosses = glossary.of(name.name)
    if is_systematic:
        entries = _bearers(name.name, name.kb)
        claims.append(Claim(entries, 1.0, "its systematic name", "not in the knowledge base"))
    elif len(identified := [e for e in glosses if e.kind == "identifier" and e.entries]) > 1:
        entries = tuple(entry for each in identified for entry in each.entries)
        claims.append(Claim(entries, _SURE, "the paper gives its identifier", is_by_organism=True))
    elif gloss := next((each for each in glosses if each.kind != "species"), None):
        claims += _of_gloss(gloss, name, studied)
    if own := name.kb.lab_entries(name.name):
        claims.append(Claim(tuple(own), _SURE, "the lab's own name for this gene"))
    if chosen := tuple(entry for written, entry in evidence.choices if written == name.name):
        # A paper that gives one name two genes keeps the other, in the other's organism.
        organisms = {entry.tax_id for entry in chosen}
        stated = (entry for claim in claims if claim.is_by_organism for entry in claim.entries)
        others = tuple(entry for entry in stated if entry.tax_id not in organisms)
        reason = "chosen for this name in this article"
        if others:
            claims.append(Claim((*chosen, *others), _SURE, is_by_organism=True))
        # Beside that one, it only gives its reason.
        claims.append(Claim(chosen, 0.0 if others else _SURE, reason))
    return claims


def _of_misleading_symbol(name: NameEvidence, texts: Sequence[str]) -> Iterator[Claim]:
    """Two kinds of symbol are seldom meant where a better studied gene has the same name.

    NCBI's COX2 is mitochondrial, and not PTGS2. Its mouse Iba1 is a mapped trait, and not Aif1.
    """
    exact = [e for e in name.retrieved if "exact" in e.routes and e.entry.tax_id in (HUMAN, MOUSE)]
    for entry in (each.entry for each in exact if each.is_symbol):
        rivals = (each for each in exact if each.entry.tax_id == entry.tax_id)
        rival = max(rivals, key=lambda each: each.entry.papers)
        if not rival.is_well_known or rival.entry.papers <= 2 * entry.papers:
            continue
        if entry.gene_type == "unknown" and not entry.swissprot:
            reason = f"{entry.symbol} itself is a locus without a known product"
        elif entry.name.startswith(_MITOCHONDRIAL) and not any(map(_MITOCHONDRIA.search, texts)):
            reason = "nothing here speaks of mitochondria"
        else:
            continue
        yield Claim((rival.entry,), 0.7, reason, is_foreign=True)
        return


def _of_shared_name(
    name: NameEvidence, studied: Collection[int], texts: Sequence[str]
) -> Iterator[Claim]:
    """The corpora are no guide here: they mostly give the TAZ beside YAP to tafazzin."""
    if set(studied).issubset(_MAMMALS) and (meant := meant_by(name.folded, texts)):
        symbol, word = meant
        organisms = [each for each in _MAMMALS if each in name.organisms]
        found = (same_gene(symbol, name.kb.named(symbol, organisms=[each])) for each in organisms)
        if entries := tuple(filter(None, found)):
            yield Claim(entries, 0.75, f'the legends speak of "{word}"', is_foreign=True)


def _of_precedent(precedent: Precedent, name: NameEvidence) -> Iterator[Claim]:
    """Each takes its share of the votes so far, so that in the end all have their share of all."""
    # A family's members were chosen together.
    is_family = precedent.entries and name.kb.family_named(name.name)
    genes: dict[str, dict[Entry, float]] = defaultdict(dict)
    for entry, votes in precedent.entries:
        genes["" if is_family else entry.family][entry] = votes
    answers = [(sum(each.values()), tuple(each)) for each in genes.values()]
    total = _NETWORK_VOTES
    for votes, entries in sorted([(precedent.no_id, ()), *answers], key=itemgetter(0)):
        if votes:
            total += votes
            reason = f"chosen in {count(max(1, round(votes)), 'other article')}"
            yield Claim(entries, votes / total, reason, "none in other articles", is_foreign=True)


def _of_gloss(gloss: Gloss, name: NameEvidence, studied: Collection[int]) -> Iterator[Claim]:
    """Where the paper's organisms have a gene of this name, the gloss must be as specific."""
    trust = _GLOSS_TRUST[gloss.kind]
    is_taken = name.is_borne_in(studied) or not name.votes.organisms.keys().isdisjoint(studied)
    if gloss.kind == "coined":  # The construct TP-S1 is not the gene TPS1.
        bearers = name.kb.named(name.name, organisms=list(studied)) if studied else []
        is_taken = any(match.name.lower() == name.name.lower() for match in bearers)
    if gloss.entries:
        is_here = any(entry.tax_id in studied for entry in gloss.entries)
        if gloss.kind == "identifier" or is_here or not is_taken:
            yield Claim(gloss.entries, trust, gloss.reason)
    # An identifier may be of an entry that the knowledge base holds under another, and a name that
    # was new when the paper was written may have been taken up since.
    elif not is_taken:
        is_new = gloss.kind == "coined"
        yield Claim((), trust, no_id_reason="new gene" if is_new else "not in the knowledge base")


def _bearers(systematic: str, kb: KnowledgeBase) -> tuple[Entry, ...]:
    """Punctuation counts here: ZK177.6 is not ZK1776."""
    named = [*kb.named(systematic), *kb.named(systematic, organisms=kb.rare_bearers(systematic))]
    same = (match.entry for match in named if match.name.lower() == systematic.lower())
    return tuple(identified_by(kb, systematic) or dict.fromkeys(same))
