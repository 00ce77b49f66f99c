"""A new index that differs from an old one in some organisms. The others are copied through."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, compress
from pathlib import Path

from bioid_core.kb.entry import Entry, union
from bioid_core.kb.index.columns import Columns, in_batches, split_values
from bioid_core.kb.index.writing import Contents, write_index
from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.kb.organisms import Organism
from bioid_core.kb.updating.revising.retirement import Retirements
from bioid_core.kb.updating.revising.spool import Spool
from bioid_core.support.progress import Progress
from bioid_core.text.identifiers import GENE, UNIPROT


class Revision:
    """`identifier in revision` tells whether an entry of the new index has it."""

    def __init__(self, kb: KnowledgeBase, retirements: Retirements, spool: Spool) -> None:
        self._kb, self._retirements, self._spool = kb, retirements, spool
        self.revised: list[int] = []
        self._gained: set[str] = set()
        self._lost: dict[str, set[int]] = {}
        """Identifiers, and the organisms that no longer have them."""

    def __contains__(self, identifier: object) -> bool:
        if not isinstance(identifier, str) or identifier in self._gained:
            return identifier in self._gained
        lost_by = self._lost.get(identifier, ())
        return any(entry.tax_id not in lost_by for entry in self._kb.holding(identifier))

    def revise(self, tax_id: int, before: list[Entry], after: list[Entry]) -> None:
        if before == after:
            return
        self.revised.append(tax_id)
        old, new = ({i for entry in each for i in entry.identifiers} for each in (before, after))
        self._gained |= new - old
        for identifier in old - new:
            self._lost.setdefault(identifier, set()).add(tax_id)
        for columns in in_batches(after):
            self._spool.add("revised", columns)

    def holding_retired(self) -> list[int]:
        """The organisms in which an entry has an identifier that is retired now."""
        holders = (entry for each in self._retirements.news for entry in self._kb.holding(each))
        return sorted({entry.tax_id for entry in holders})

    def write(
        self,
        version: str,
        path: Path,
        *,
        organisms: Iterable[Organism],
        retired: Sequence[tuple[str, str]],
        summaries: Iterable[tuple[str, str]] = (),
        progress: Progress,
    ) -> None:
        """`organisms` and `summaries` are those that are new or changed."""
        heirs = {
            identifier.removeprefix(GENE): [each.removeprefix(GENE) for each in successors]
            for identifier in self._retirements.news
            if identifier in self._lost and identifier not in self
            if (successors := self._retirements.successors(identifier, self))
        }
        kept = self._kb.index.entries(f"tax_id NOT IN ({', '.join(map(str, self.revised))})")
        entries = chain(self._spool.records("revised"), map(self._without_moved, kept))
        contents = Contents(
            version=version,
            organisms=self._kb.organisms.amended(organisms).all(),
            entries=(_with_current_orthologs(columns, heirs) for columns in entries),
            entry_count=self._kb.entry_counts().total(),
            retired=retired,
            summaries=chain(summaries, self._kb.index.summaries()),
            # The recognizer learnt from the starter's names, and more names only mislead it.
            lexicons=self._kb.lexicons,
        )
        write_index(contents, path, progress)

    def _without_moved(self, columns: Columns) -> Columns:
        """A protein that was listed alone under another taxon is now with its own organism."""
        pairs = zip(columns["gene_id"], columns["swissprot"], strict=True)
        stays = [bool(gene) or UNIPROT + accession not in self._gained for gene, accession in pairs]
        return {name: list(compress(cells, stays)) for name, cells in columns.items()}


def _with_current_orthologs(columns: Columns, heirs: Mapping[str, list[str]]) -> Columns:
    """Orthologs follow a merged human gene, or its family would fall apart."""
    renewed = [
        cell and "|".join(union(*(heirs.get(each, [each]) for each in split_values(cell))))
        for cell in columns["human_orthologs"]
    ]
    return {**columns, "human_orthologs": renewed}
