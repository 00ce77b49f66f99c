"""Brings an index that an earlier release updated into today's format."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from bioid_core.kb.entry import Entry
from bioid_core.kb.index.reading import IndexFile
from bioid_core.kb.index.versions import IndexVersion
from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.kb.organisms import Organism, unnamed
from bioid_core.kb.updating.revising.fullness import has_identifiers
from bioid_core.kb.updating.revising.refresh import News, Refresh
from bioid_core.kb.updating.revising.retirement import Retirements
from bioid_core.kb.updating.revising.revision import Revision
from bioid_core.kb.updating.revising.spool import Spool
from bioid_core.support.files import scratch
from bioid_core.support.progress import Progress


def migrate(
    version: IndexVersion, old_path: Path, starter: KnowledgeBase, progress: Progress
) -> None:
    """Updated organisms and retirements stay as they were. The rest is today's starter's."""
    progress("Bringing the updated knowledge base to this release", 0.0)
    with (
        closing(IndexFile(old_path)) as old,
        scratch(old_path.parent) as folder,
        closing(Spool(folder / "spool")) as spool,
    ):
        known, news = starter.retirements(), defaultdict(list)
        for identifier, successor in sorted(set(old.retirements()).difference(known)):
            news[identifier].append(successor)
        retirements = Retirements(known, news)
        revision = Revision(starter, retirements, spool)
        organisms = []
        for was in (each for each in old.organisms() if str(each.tax_id) in version.as_of):
            now = _as_main(was, starter)
            before, after = list(starter.entries([now.tax_id])), list(_entries(old, was, now))
            if now.tax_id not in (each.tax_id for each in starter.organisms):
                # The user added it, and today's starter knows proteins that the files lacked.
                known_since = {i for entry in after for i in entry.identifiers}.union(news)
                after += [entry for entry in before if known_since.isdisjoint(entry.identifiers)]
            revision.revise(now.tax_id, before, after)
            full = (was.full or now.full) and has_identifiers(now.tax_id, after)
            organisms.append(replace(now, full=full))
        for tax_id in set(revision.holding_retired()).difference(o.tax_id for o in organisms):
            before = list(starter.entries([tax_id]))
            revision.revise(tax_id, before, Refresh(tax_id, before, retirements).run(News()))
        retired = list(
            {*retirements.rows(revision), *(r for r in old.retirements() if r[0] in news)}
        )
        revision.write(
            version.name,
            version.path,
            organisms=organisms,
            retired=retired,
            summaries=old.summaries(),
            progress=progress,
        )


def _as_main(organism: Organism, starter: KnowledgeBase) -> Organism:
    """With today's names for it, and the one that it had."""
    today = starter.organisms.described(organism.tax_id) or organism
    name = organism.scientific_name
    is_lost = name not in today.names() and name != unnamed(organism.tax_id).label
    return replace(today, synonyms=today.synonyms + (name,) * is_lost, main=True)


def _entries(old: IndexFile, was: Organism, now: Organism) -> Iterator[Entry]:
    for entry in old.each_entry(f"tax_id = {was.tax_id}"):
        # The first starter had a few zebrafish rows with a symbol, `LOC…`, for a GeneID.
        gene_id = entry.gene_id if entry.gene_id and entry.gene_id.isdecimal() else None
        if gene_id or entry.accessions:
            yield replace(entry, tax_id=now.tax_id, gene_id=gene_id)
