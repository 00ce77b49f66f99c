"""Gathers the entries that a name may stand for, noting how each was reached."""

import math
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from rapidfuzz import process
from rapidfuzz.distance import OSA

from bioid_core.kb.entry import Entry
from bioid_core.kb.lookup.base import KnowledgeBase, NameMatch
from bioid_core.kb.organisms import MODEL_ORGANISMS
from bioid_core.linker.names.spellings import bare_names, beginnings, parts, respellings
from bioid_core.linker.names.tags import TAG
from bioid_core.text.folding import fold, squeeze

# How far each route is trusted when the list must be cut. The network learns its own weights.
ROUTES = {
    "exact": 6.0,
    "remembered": 6.0,
    "respelled": 4.5,
    "bare": 4.5,
    "defined": 4.5,
    "member": 4.5,
    "part": 4.0,
    "rare": 3.0,
    "longer": 3.0,
    "shorter": 2.5,
    "described": 2.0,
    "similar": 1.5,
}

_ALWAYS = (*MODEL_ORGANISMS, 511145)
_ORTHOLOG_SEEDS, _SEED_MARGIN = 6, 2.5
_MEMBER = re.compile(r"[0-9]{1,2}[a-z]?|[a-z][0-9]{0,2}|alpha1?|beta1?|gamma")
_WELL_KNOWN_PAPERS = 30
_RARE_BEARERS = 6
_FAMILY_MEMBERS = 6


@dataclass(slots=True)
class Retrieved:
    entry: Entry
    routes: dict[str, NameMatch] = field(default_factory=dict)
    """The best match along each route."""
    ortholog_of: "Retrieved | None" = None

    @property
    def match(self) -> NameMatch | None:
        """The most literal match of one of its names; the routes were tried in that order."""
        for match in self.routes.values():
            if match.source:
                return match
        return None

    @property
    def is_symbol(self) -> bool:
        return "exact" in self.routes and self.routes["exact"].source == "symbol"

    @property
    def is_well_known(self) -> bool:
        return self.entry.papers >= _WELL_KNOWN_PAPERS

    def is_literal(self, name: str) -> bool:
        """Whether the name is its symbol, or another of its names in the same letter case."""
        match = self.routes.get("exact")
        return match is not None and (self.is_symbol or squeeze(match.name) == squeeze(name))

    @property
    def promise(self) -> float:
        own = 0.0
        for route, match in self.routes.items():
            own = max(own, ROUTES[route] + (match.source == "symbol"))
        own += 0.4 * math.log1p(self.entry.papers)
        return max(own, self.ortholog_of.promise - 1.5) if self.ortholog_of else own


def retrieve(
    kb: KnowledgeBase,
    name: str,
    *,
    organisms: Sequence[int],
    remembered: Iterable[Entry] = (),
    definitions: Iterable[str] = (),
    routes: Collection[str] = ROUTES,
) -> list[Retrieved]:
    """The most promising first. Only exact names are looked for outside `organisms`."""
    retrieved: dict[str, Retrieved] = {}

    def add(route: str, matches: Iterable[NameMatch]) -> None:
        for match in matches if route in routes else ():
            key = match.entry.key
            best = (retrieved.get(key) or retrieved.setdefault(key, Retrieved(match.entry))).routes
            if route not in best or _quality(match, name) > _quality(best[route], name):
                best[route] = match

    def look_up(route: str, names: Iterable[str]) -> None:
        add(route, (match for each in names for match in kb.named(each, organisms=organisms)))

    if not (folded := fold(name)):
        return []
    add("exact", kb.named(name, organisms=sorted({*organisms, *_ALWAYS})))
    # The symbol of a much studied gene means that gene, so only its organism is in question.
    symbols = [e for e in retrieved.values() if e.is_symbol and e.entry.tax_id in organisms]
    is_plain = any(each.is_well_known for each in symbols)
    if not is_plain:
        add("exact", kb.named(name))
        rare = kb.rare_bearers(name) if len(retrieved) < _RARE_BEARERS else ()
        if 0 < len(rare) <= _RARE_BEARERS and set(rare).isdisjoint(organisms):
            add("rare", kb.named(name, organisms=rare))
    add("remembered", (NameMatch(entry, "", name) for entry in remembered))
    if TAG.fullmatch(folded):  # No other spelling of one is a gene's.
        return _most_promising(retrieved.values(), organisms)
    look_up("respelled", respelled := respellings(name))
    look_up("bare", bare := bare_names(name))
    look_up("defined", definitions)
    add("member", _family_members(kb, name, organisms))
    if not retrieved:
        look_up("part", parts(name))
    known = any(each.is_well_known for each in retrieved.values())
    stems = (folded, *respelled[:1], *([] if known else bare[:1]))
    for stem in stems if kb.family_named(name) or not is_plain else ():
        look_up("longer", _members(kb, stem, organisms))
    is_spelled = known or symbols
    if not is_spelled:
        look_up("shorter", [cut for cut in beginnings(name) if kb.bearers(cut)][:2])
    if re.search("[a-z]{5}", name) or (not known and " " in name):
        spelled = " ".join(map(squeeze, re.findall(r"[A-Za-z]+|[0-9]+|[^\W_]", name)))
        described = kb.described(spelled, organisms=organisms, limit=12)
        add("described", (NameMatch(entry, "name", entry.name) for entry in described))
    if not is_spelled and len(folded) > 3:
        look_up("similar", _similar(kb, folded, organisms))

    seeds: dict[str, Retrieved] = {}
    promising = sorted(((each.promise, each) for each in retrieved.values()), key=lambda p: -p[0])
    for promise, found in promising:
        is_rival = promise >= promising[0][0] - _SEED_MARGIN
        if found.entry.families and is_rival and len(seeds) < _ORTHOLOG_SEEDS:
            seeds.setdefault(found.entry.family, found)
    for seed in seeds.values():
        for entry in kb.orthologs(seed.entry, organisms=organisms)[:12]:
            found = retrieved.setdefault(entry.key, Retrieved(entry))
            found.ortholog_of = found.ortholog_of or Retrieved(seed.entry, seed.routes)
    return _most_promising(retrieved.values(), organisms)


def _most_promising(retrieved: Iterable[Retrieved], organisms: Sequence[int]) -> list[Retrieved]:
    return sorted(retrieved, key=lambda each: -each.promise - 3 * (each.entry.tax_id in organisms))


def _quality(match: NameMatch, name: str) -> tuple[bool, bool]:
    return match.source == "symbol", squeeze(match.name) == squeeze(name)


def _family_members(kb: KnowledgeBase, name: str, organisms: Sequence[int]) -> Iterator[NameMatch]:
    if not (family := kb.family_named(name)):
        return
    for tax_id in organisms:
        members = sorted(kb.members(family, tax_id), key=lambda entry: -entry.papers)
        yield from (NameMatch(entry, "", family.name) for entry in members[:_FAMILY_MEMBERS])


def _members(kb: KnowledgeBase, stem: str, organisms: Sequence[int]) -> list[str]:
    """Names of a family's members: `Akt1` for `Akt`, but not `Atg10` for `Atg1`."""
    if len(stem) < 2:
        return []
    lengths = len(stem) + 1, len(stem) + 6
    members = [
        name
        for name in kb.names_starting(stem, lengths=lengths, organisms=organisms)
        if _MEMBER.fullmatch(end := name[len(stem) :]) and not (stem[-1] + end[0]).isdigit()
    ]
    return sorted(members, key=lambda name: (len(name), name))[: 4 if len(stem) == 2 else 8]


def _similar(kb: KnowledgeBase, folded: str, organisms: Sequence[int]) -> list[str]:
    slack = 1 + len(folded) // 7
    lengths = len(folded) - slack, len(folded) + slack
    names = kb.names_starting(folded[: 1 + slack], lengths=lengths, organisms=organisms)
    close = process.extract(folded, names, scorer=OSA.distance, score_cutoff=slack, limit=12)
    # Another number is another gene, not a slip of the pen.
    digits = re.sub(r"\D", "", folded)
    return [name for name, _, _ in close if re.sub(r"\D", "", name) in (digits, "")][:5]
