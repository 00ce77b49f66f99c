"""What a name alone says for each entry that it reaches: entries × columns."""

import math
import re
from collections import Counter, defaultdict
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike
from rapidfuzz import fuzz

from bioid_core.linker.candidates.name_evidence import NameEvidence
from bioid_core.linker.candidates.retrieval import Retrieved
from bioid_core.linker.names.spellings import prefix, prefix_organism
from bioid_core.linker.ranking.features.part import Part
from bioid_core.text.folding import fold, squeeze

_ROUTES = "exact remembered respelled bare defined longer shorter described similar".split()
_SOURCES = ("symbol", "synonym", "name", "designation", "entry name")
_COLUMNS = {name: at for at, name in enumerate((*_ROUTES, *_SOURCES))}
_MATCH_WIDTH = len(_COLUMNS) + 5
_NOT_DIGITS = re.compile(r"\D")
_WORD = re.compile("[a-z]{3,}")
# A full name with one of these is that of a partner or a relative of what stands before it.
_RELATIVES = frozenset(
    "like related associated binding interacting activated induced inducible inhibitor regulator "
    "substrate antisense pseudogene ligand".split()
)


def _matches(evidence: NameEvidence) -> ArrayLike:
    """How the name matches the entry, and how at best it matches one of the entry's family."""
    written = squeeze(evidence.name)
    own = np.array(
        [_match(found, evidence.name, written) for found in evidence.retrieved], np.float32
    )
    numbers: dict[str, int] = {}
    family_of = np.array(
        [numbers.setdefault(h.entry.family, len(numbers)) for h in evidence.retrieved]
    )
    best = np.zeros((len(numbers), _MATCH_WIDTH), np.float32)
    rows, columns = own.nonzero()  # Few are set, and `at` is quick only on a flat array.
    np.maximum.at(best.ravel(), family_of[rows] * _MATCH_WIDTH + columns, own[rows, columns])
    return np.concatenate([own, best[family_of]], 1)


def _match(found: Retrieved, name: str, written: str) -> list[float]:
    row = [0.0] * _MATCH_WIDTH
    for route in found.routes:
        if route in _COLUMNS:
            row[_COLUMNS[route]] = 1
    if match := found.match:
        listed = squeeze(match.name)
        row[_COLUMNS[match.source]] = 1
        row[len(_COLUMNS) :] = (
            written == listed,
            written in listed or listed in written,
            name == match.name,
            fuzz.ratio(written.lower(), listed.lower()) / 100,
            listed.lower().removeprefix(written.lower()) in ("1", "a", "alpha", "a1", "l1"),
        )
    return row


def _standing(evidence: NameEvidence) -> ArrayLike:
    """How well known the entry is, and how often curators chose it."""
    name, folded, votes = evidence.name, evidence.folded, evidence.votes
    articles, related = evidence.memory.articles, evidence.related.families
    linked, linked_related = sum(votes.families.values()) + 0.5, sum(related.values()) + 0.5
    most_papers: dict[int, int] = defaultdict(int)
    for found in evidence.retrieved:
        most_papers[found.entry.tax_id] = max(most_papers[found.entry.tax_id], found.entry.papers)
    announced, digits = prefix_organism(name), _NOT_DIGITS.sub("", folded)
    seen: dict[int, int] = defaultdict(int)
    rows = []
    for found in evidence.retrieved:
        entry = found.entry
        key, family, tax_id = entry.key, entry.family, entry.tax_id
        symbol, symbol_digits = _symbol(entry.symbol)
        papers = math.log1p(entry.papers)
        own_votes, family_votes = votes.keys.get(key, 0), votes.families.get(family, 0)
        seen[tax_id] += 1
        rows.append(
            [
                found.ortholog_of is not None,
                found.ortholog_of is not None and found.ortholog_of.entry.family == family,
                fuzz.ratio(folded, symbol) / 100,
                symbol.startswith(folded),
                digits == symbol_digits,
                papers / 5,
                (papers - math.log1p(most_papers[tax_id])) / 5,
                1 / seen[tax_id],
                bool(entry.swissprot),
                entry.gene_id is not None,
                entry.gene_type in ("pseudo", "biological-region", "unknown"),
                bool(entry.families),
                announced == tax_id,
                announced not in (None, tax_id),
                math.log1p(own_votes),
                own_votes / linked,
                math.log1p(family_votes),
                family_votes / linked,
                related.get(family, 0) / linked_related,
                math.log1p(articles.get(key, 0)) / 2,
                math.log1p(articles.get(f"~{family}", 0)) / 2,
                math.log1p(articles.get(f"@{tax_id}", 0)) / 5,
                entry.symbol.isupper() == name.isupper(),
                entry.symbol[:1].isupper() == name[:1].isupper(),
            ]
        )
    return rows


def _name_kinds(evidence: NameEvidence) -> ArrayLike:
    """Families, compound names, organisms' initials, rivals, and a hormone against its receptor."""
    votes, initials, words = evidence.votes, prefix(evidence.name), _words(evidence.name)
    linked = sum(votes.organisms.values()) + 0.5
    exact = Counter(found.entry.tax_id for found in evidence.retrieved if "exact" in found.routes)
    official = {found.entry.tax_id for found in evidence.retrieved if found.is_symbol}
    rows = []
    for found in evidence.retrieved:
        tax_id, full = found.entry.tax_id, _words(found.entry.name)
        organism = evidence.kb.organisms.get(tax_id) if initials else None
        extra = full - words if full & words else frozenset()
        rows.append(
            [
                "member" in found.routes,
                "part" in found.routes,
                "rare" in found.routes,
                organism is not None and _initials(organism.scientific_name) == initials,
                math.log1p(exact.get(tax_id, 0) - ("exact" in found.routes)),
                found.is_symbol,
                tax_id in official and not found.is_symbol,
                votes.organisms.get(tax_id, 0) / linked,
                "receptor" in extra,
                not extra.isdisjoint(_RELATIVES),
                len(full & words) / (len(full) or 1),
                not full,
            ]
        )
    return rows


@lru_cache(maxsize=15_000)
def _symbol(symbol: str) -> tuple[str, str]:
    return fold(symbol), _NOT_DIGITS.sub("", fold(symbol))


@lru_cache(maxsize=15_000)
def _words(name: str) -> frozenset[str]:
    return frozenset(_WORD.findall(name.lower()))


def _initials(scientific_name: str) -> str:
    return "".join(word[0] for word in scientific_name.lower().split()[:2])


PARTS = {
    "matches": Part(2 * _MATCH_WIDTH, _matches),
    "standing": Part(24, _standing),
    "name kinds": Part(12, _name_kinds),
}
