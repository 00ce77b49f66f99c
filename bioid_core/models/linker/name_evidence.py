"""What a name alone says for each of its candidates, and for "no ID"."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz

from bioid_core.kb.base import KnowledgeBase
from bioid_core.kb.entry import SOURCES, Entry
from bioid_core.models.linker.memory import ELSEWHERE, NO_ID, Memory
from bioid_core.models.linker.retrieval import ROUTES, Hit, retrieve
from bioid_core.models.linker.spellings import bare_names, prefix_organism
from bioid_core.text.folding import fold, squeeze

_MATCH_FEATURES = len(ROUTES) + len(SOURCES) + 5
CANDIDATE_FEATURES = 2 * _MATCH_FEATURES + 24
NAME_FEATURES = 18
EXACT, CASED = 0, _MATCH_FEATURES - 5
"""Columns of the candidate features."""

TAG = re.compile(
    r"(?:[0-9]x|e|m|td|sf|pa|mt|mito)?(?:[gyrcb]fp|cherry|tomato|venus|dsred|cerulean|citrine|flag"
    r"|ha|gst|mbp|his[0-9]*|v5|tap|strep|halo|snap|cre(?:ert?2?)?|lacz|[fr]?luc(?:iferase)?"
    r"|renilla|betagal(?:actosidase)?|gcamp[0-9a-z]*|igg|dendra2?|eos2?|keima|kate2?)"
)
"""Tags and reporters, folded. Myc is not here, since it is a gene as often."""

_ROUTE_COLUMNS = {route: at for at, route in enumerate(ROUTES)}
_SOURCE_COLUMNS = {source: at for at, source in enumerate(SOURCES, len(ROUTES))}


@dataclass(frozen=True, slots=True)
class NameEvidence:
    hits: list[Hit]
    candidates: NDArray[np.float32]
    """Hits × CANDIDATE_FEATURES."""
    name: NDArray[np.float32]
    family_votes: dict[str, float]
    """In how many curated articles the name meant each family."""


def weigh_name(
    name: str,
    *,
    kb: KnowledgeBase,
    memory: Memory,
    organisms: Sequence[int],
    definitions: Iterable[str],
    also: Iterable[Entry],
    limit: int,
) -> NameEvidence:
    """`also` are entries that curators chose for the name; they are always among the hits."""
    folded = fold(name)
    votes = memory.votes(folded)
    related = memory.votes(*bare_names(name))
    family_votes: list[dict[str, float]] = [defaultdict(float), defaultdict(float)]
    remembered = []
    for each, by_family in zip((votes, related), family_votes, strict=True):
        for key in sorted(each.keys() - {NO_ID, ELSEWHERE}, key=lambda k: (-each[k], k))[:16]:
            for entry in kb.identified(key)[:1]:
                by_family[entry.family] += each[key]
                remembered.append(entry)
    also = list(also)
    hits = retrieve(
        kb, name, organisms=organisms, remembered=remembered + also, definitions=definitions
    )
    hits = hits[:limit] + [hit for hit in hits[limit:] if hit.entry in also]

    total, linked = sum(votes.values()), sum(family_votes[0].values())
    own = np.array([_match_features(hit, name) for hit in hits]).reshape(-1, _MATCH_FEATURES)
    families = [hit.entry.family for hit in hits]
    best: dict[str, NDArray[np.float64]] = {}
    for family, row in zip(families, own, strict=True):
        best[family] = np.maximum(best.get(family, row), row)
    most_papers: dict[int, int] = defaultdict(int)
    for hit in hits:
        most_papers[hit.entry.tax_id] = max(most_papers[hit.entry.tax_id], hit.entry.papers)
    announced, seen = prefix_organism(name), defaultdict[int, int](int)
    rows = []
    for hit, family in zip(hits, families, strict=True):
        entry, key = hit.entry, hit.entry.key
        symbol = fold(entry.symbol)
        papers = math.log1p(entry.papers)
        seen[entry.tax_id] += 1
        rows.append(
            [
                hit.ortholog_of is not None,
                hit.ortholog_of is not None and hit.ortholog_of.entry.family == family,
                fuzz.ratio(folded, symbol) / 100,
                symbol.startswith(folded),
                re.sub(r"\D", "", folded) == re.sub(r"\D", "", symbol),
                papers / 5,
                (papers - math.log1p(most_papers[entry.tax_id])) / 5,
                1 / seen[entry.tax_id],
                bool(entry.swissprot),
                entry.gene_id is not None,
                entry.gene_type in ("pseudo", "biological-region", "unknown"),
                bool(entry.families),
                announced == entry.tax_id,
                announced not in (None, entry.tax_id),
                math.log1p(votes.get(key, 0)),
                votes.get(key, 0) / (linked + 0.5),
                math.log1p(family_votes[0].get(family, 0)),
                family_votes[0].get(family, 0) / (linked + 0.5),
                family_votes[1].get(family, 0) / (sum(family_votes[1].values()) + 0.5),
                math.log1p(memory.articles.get(key, 0)) / 2,
                math.log1p(memory.articles.get(f"~{family}", 0)) / 2,
                math.log1p(memory.articles.get(f"@{entry.tax_id}", 0)) / 5,
                entry.symbol.isupper() == name.isupper(),
                entry.symbol[:1].isupper() == name[:1].isupper(),
            ]
        )
    columns = own, np.array([best[family] for family in families]), np.array(rows)
    candidates = np.hstack(columns) if hits else np.zeros((0, CANDIDATE_FEATURES))
    letters = re.sub("[^A-Za-z]", "", name)
    about_name = [
        math.log1p(total) / 2,
        math.log1p(linked) / 2,
        math.log1p(votes.get(NO_ID, 0)) / 2,
        votes.get(NO_ID, 0) / (total + 0.5),
        votes.get(ELSEWHERE, 0) / (total + 0.5),
        related.get(NO_ID, 0) / (sum(related.values()) + 0.5),
        bool(TAG.fullmatch(folded)),
        bool(re.search("[gyrc]fp|cherry|luc|flag", folded)),
        letters.isupper(),
        letters.islower(),
        letters.istitle(),
        any(character.isdigit() for character in name),
        bool(re.fullmatch(r"[A-Za-z]{3,4}[‐-][0-9]+", name)),
        bool(re.search(r"[0-9]p$", name)),
        " " in name,
        math.log1p(len(folded)) - 1.5,
        math.log1p(own[:, EXACT].sum()) / 2,
        not hits,
    ]
    return NameEvidence(
        hits, candidates.astype(np.float32), np.array(about_name, np.float32), family_votes[0]
    )


def _match_features(hit: Hit, name: str) -> list[float]:
    row = [0.0] * _MATCH_FEATURES
    for route in hit.routes:
        row[_ROUTE_COLUMNS[route]] = 1
    # Routes were tried from the most literal to the least.
    if match := next((match for match in hit.routes.values() if match.source), None):
        written, listed = squeeze(name), squeeze(match.name)
        row[_SOURCE_COLUMNS[match.source]] = 1
        row[CASED:] = (
            written == listed,
            written in listed or listed in written,
            name == match.name,
            fuzz.ratio(written.lower(), listed.lower()) / 100,
            listed.lower().removeprefix(written.lower()) in ("1", "a", "alpha", "a1", "l1"),
        )
    return row
