"""What the providers do not say of a gene: its human ortholog, and how much it is studied."""

import re
from dataclasses import replace

from bioid_core.kb.entry import Entry, union
from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.kb.lookup.lexicon import WELL_STUDIED_PAPERS
from bioid_core.kb.organisms import HUMAN, Organism

VERTEBRATES = ("mammal", "vertebrate")
"""The groups whose genes are named after their human orthologs."""

_LOCUS_TAG = re.compile(
    r"(?i)(LOC|CG|CR|Gm|AT[1-5CM]G|SP[ABC]|Y[A-P][LR]|si:|zgc:).*[0-9]{3}.*|.*\..*"
)


def plain_symbol(entry: Entry) -> str:
    """Without the ending that tells Xenopus laevis's two copies of a gene apart."""
    return re.sub(r"(-[ab]|\.[LS])$", "", entry.symbol)


def estimated_papers(entry: Entry) -> int:
    """A gene that is studied gets a symbol, a reviewed protein, and ever more aliases."""
    aliases = sum(not (_LOCUS_TAG.fullmatch(n) or n.startswith("Dmel")) for n in entry.synonyms)
    has_symbol = not _LOCUS_TAG.fullmatch(entry.symbol)
    return min(WELL_STUDIED_PAPERS - 1, 2 * has_symbol + 4 * bool(entry.swissprot) + 2 * aliases)


def with_priors(entry: Entry, organism: Organism, kb: KnowledgeBase) -> Entry:
    """As the starter's entries have them, since the linker learnt from those."""
    if organism.tax_id == HUMAN:
        return entry
    if entry.symbol.endswith((".L", ".S")):
        entry = replace(entry, synonyms=union(entry.synonyms, [plain_symbol(entry)]))
    if organism.group in VERTEBRATES and not entry.human_orthologs:
        matches = kb.named(plain_symbol(entry), organisms=[HUMAN])
        humans = [match.entry for match in matches if match.source == "symbol"]
        if len(humans) == 1 and (gene_id := humans[0].gene_id):
            entry = replace(
                entry, human_orthologs=(gene_id,), papers=max(entry.papers, humans[0].papers)
            )
    papers = estimated_papers(entry)
    return replace(entry, papers=papers) if papers > entry.papers else entry
