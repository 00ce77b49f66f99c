"""Tells the providers' files apart by their content, and sorts what they hold by organism."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from bioid_core.kb.entry import Entry
from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.kb.organisms import UNIDENTIFIED
from bioid_core.kb.updating import ncbi, uniprot
from bioid_core.kb.updating.revising.refresh import News, Protein
from bioid_core.kb.updating.revising.spool import Spool
from bioid_core.kb.updating.tables import Row, Table, head, lines
from bioid_core.support.errors import InputError
from bioid_core.support.progress import Progress
from bioid_core.text.identifiers import GENE, UNIPROT

MOST_OF_AN_ORGANISM = 300_000
"""Genes, and proteins: an organism's are joined in memory. NCBI lists 200,000 for human."""
MOST_ROWS = 2_000_000
"""Of those that one build takes in; rows of other organisms are passed over uncounted."""

# NCBI's file for one organism also holds a few genes of its subspecies and strains.
_SHARE_OF_A_NEW_ORGANISM = 0.1
_MOST_STRAY_GENES = 10_000
_AGREEMENT = 0.9
_SAMPLE = 2_000


class Sources:
    """With no organisms `chosen`: the knowledge base's main ones, and each file's main ones."""

    def __init__(
        self, kb: KnowledgeBase, chosen: Sequence[int], spool: Spool, progress: Progress
    ) -> None:
        self._kb, self._chosen, self._spool, self._progress = kb, chosen, spool, progress
        self.with_genes: dict[int, str] = {}
        """For each organism that has genes here, the last day on which one was changed."""
        self.with_proteins: dict[int, list[str]] = {}
        """For each organism that has proteins here, their keys in the spool."""
        self.with_history: set[int] = set()
        self.retired: dict[str, list[str]] = defaultdict(list)
        """Successors by identifier; an empty string among them stands for none."""
        self.stray_genes: set[str] = set()
        """Genes listed under other taxa, which the knowledge base may hold under their species."""
        self.notes: list[str] = []
        self._taken = 0
        self._species: dict[int, int] = {}

    @property
    def fresh(self) -> list[int]:
        return list({**self.with_genes, **self.with_proteins})

    def read(self, paths: Sequence[Path], strains: Mapping[int, int]) -> list[Path]:
        """Gives the files that held nothing for the organisms wanted.

        `strains` has, for some organisms, a further taxon whose rows count as theirs.
        """
        self._species = {strain: tax_id for tax_id, strain in strains.items()}
        # Genes come first, as they tell which organisms the other files are read for.
        readers = sorted(((*self._reader(path), path) for path in paths), key=lambda each: each[0])
        return [path for _, read, path in readers if not read()]

    def news(self, tax_id: int) -> News:
        history = tax_id in self.with_history
        return News(self._genes(tax_id), self._proteins_of(tax_id), self.stray_genes, history)

    def organism_name(self, tax_id: int) -> str:
        """As UniProt's export gives it, if it does."""
        proteins = (
            each for key in self.with_proteins.get(tax_id, ()) for each in self._proteins(key)
        )
        return next(filter(None, (each.organism for each in proteins)), "")

    def summaries(self) -> Iterator[tuple[str, str]]:
        return map(tuple, self._spool.records("summaries"))

    def _reader(self, path: Path) -> tuple[int, Callable[[], bool]]:
        kinds = (
            (ncbi.is_gene_info, self._read_genes),
            (uniprot.is_export, self._read_proteins),
            (ncbi.is_gene_history, self._read_history),
            (ncbi.is_gene_summary, self._read_summaries),
        )
        for turn, (fits, read) in enumerate(kinds):
            if table := Table.find(path, fits):
                return turn, partial(read, table)
        if uniprot.is_retired_list(head(path)):
            return len(kinds), partial(self._read_retired_accessions, path)
        if not any(line.strip() for line in head(path)):
            raise InputError(f"{path.name} is empty.")
        raise InputError(
            f"{path.name} has no header of a known kind. Give NCBI's gene_info (#tax_id, GeneID, "
            "Symbol, …), gene_history or gene_summary, a UniProt TSV export (Entry, with Protein "
            "names or Gene Names), or UniProt's sec_ac.txt or delac_sp.txt."
        )

    def _read_genes(self, table: Table) -> bool:
        wanted = self._chosen or self._main(table, self._sizes(table))
        found, others = False, set[str]()
        for row in table.rows(self._progress, skip=others):
            if (tax_id := self._own(row.number("taxid", "taxonomy id"))) not in wanted:
                if len(self.stray_genes) < _MOST_STRAY_GENES:
                    self.stray_genes.add(GENE + row["geneid"])
                else:
                    others.add(row["taxid"])
            elif gene := ncbi.read_gene(row, tax_id):
                self._keep(f"genes {tax_id}", gene, table)
                self.with_genes[tax_id] = max(self.with_genes.get(tax_id, ""), ncbi.modified(row))
                found = True
        return found

    def _sizes(self, table: Table) -> Counter[int]:
        return Counter(self._own(row.number("taxid", "taxonomy id")) for row in table.rows())

    def _read_history(self, table: Table) -> bool:
        found = False
        for tax_id, row in self._wanted_rows(table, "taxid"):
            self.with_history.add(tax_id)
            found = self._retire([ncbi.read_retirement(row)])
        return found

    def _read_summaries(self, table: Table) -> bool:
        found = False
        for _, row in self._wanted_rows(table, "taxid" if "taxid" in table.columns else "taxonid"):
            if summary := ncbi.read_summary(row):
                self._count_row()
                self._spool.add("summaries", summary)
                found = True
        return found

    def _wanted_rows(self, table: Table, column: str) -> Iterator[tuple[int, Row]]:
        wanted = self._chosen or {*self.fresh, *(each.tax_id for each in self._kb.organisms)}
        others = set[str]()
        for row in table.rows(self._progress, skip=others):
            if (tax_id := self._own(row.number(column, "taxonomy id"))) in wanted:
                yield tax_id, row
            else:
                others.add(row[column])

    def _read_proteins(self, table: Table) -> bool:
        found = False
        keys: dict[int | str, str] = {}
        for row in table.rows(self._progress):
            if inactive := uniprot.read_inactive(row):
                found = self._retire(inactive)
                continue
            protein = uniprot.read_protein(row)
            group = self._own(protein.tax_id) if protein.tax_id else protein.organism
            if group not in keys:
                keys[group] = f"proteins {len(self._spool.counts)} {group!r}"
            if isinstance(group, str) or not self._chosen or group in self._chosen:
                self._keep(keys[group], protein, table)
        organisms: dict[int, list[str]] = defaultdict(list)
        for group, key in keys.items():
            tax_id = group if isinstance(group, int) else self._infer(table, key, len(keys) == 1)
            organisms[tax_id].append(key)
        counts = Counter({t: sum(self._spool.counts[k] for k in ks) for t, ks in organisms.items()})
        for tax_id in self._chosen or self._main(table, counts):
            if counts[tax_id]:
                self.with_proteins.setdefault(tax_id, []).extend(organisms[tax_id])
                found = True
        return found

    def _read_retired_accessions(self, path: Path) -> bool:
        """The list of merged accessions is of all species, and far too long to keep."""
        fresh = {UNIPROT + a for tax_id in self.with_proteins for a in self._proteins_of(tax_id)}
        found = False
        for pair in uniprot.read_retired_list(lines(path, self._progress)):
            found = True
            if not pair[1] or any(each in fresh or self._kb.knows(each) for each in pair):
                self._retire([pair])
        return found

    def _retire(self, pairs: Iterable[tuple[str, str]]) -> bool:
        found = False
        for identifier, successor in pairs:
            self._count_row()
            self.retired[identifier].append(successor)
            found = True
        return found

    def _keep(self, key: str, record: Entry | Protein, table: Table) -> None:
        if self._spool.counts[key] >= MOST_OF_AN_ORGANISM:
            raise InputError(
                f"{table.path.name} passes the limit of {MOST_OF_AN_ORGANISM:,} rows for one "
                "organism. From UniProt, export the entries that are reviewed or have a GeneID."
            )
        self._count_row()
        self._spool.add(key, [getattr(record, name) for name in record.__slots__])

    def _count_row(self) -> None:
        self._taken += 1
        if self._taken > MOST_ROWS:
            raise InputError(
                f"These files pass the limit of {MOST_ROWS:,} rows for one build. Build a few "
                "organisms at a time, naming each with --organism."
            )

    def _genes(self, tax_id: int) -> dict[str, Entry]:
        genes = (_restored(Entry, record) for record in self._spool.records(f"genes {tax_id}"))
        return {gene.key: gene for gene in genes}

    def _proteins_of(self, tax_id: int) -> dict[str, Protein]:
        keys = self.with_proteins.get(tax_id, ())
        return {protein.accession: protein for key in keys for protein in self._proteins(key)}

    def _proteins(self, key: str) -> Iterator[Protein]:
        return (_restored(Protein, record) for record in self._spool.records(key))

    def _own(self, tax_id: str | int) -> int:
        """The one id that the knowledge base uses for a species and its strain."""
        number = self._species.get(int(tax_id), int(tax_id))
        organism = self._kb.organisms.exactly(number)
        return organism.tax_id if organism else number

    def _main(self, table: Table, counts: Counter[int]) -> list[int]:
        least = _SHARE_OF_A_NEW_ORGANISM * counts.total()
        known = {*self.with_genes, *(each.tax_id for each in self._kb.organisms)}
        main = [each for each, n in counts.items() if n >= least or each in known]
        if left := [(each, n) for each, n in counts.most_common() if each not in main]:
            listed = ", ".join(str(each) for each, _ in left[:5]) + ", …" * (len(left) > 5)
            self.notes.append(
                f"{table.path.name}: left out {sum(n for _, n in left):,} rows of other taxa "
                f"({listed}). Name a taxonomy id as an organism to include it."
            )
        return main

    def _infer(self, table: Table, key: str, alone: bool) -> int:
        """The organism of rows with no taxonomy id: by name, by accessions, or as chosen."""
        group = list(islice(self._proteins(key), _SAMPLE))
        if organism := self._kb.organisms.named(group[0].organism.partition(" (")[0]):
            return organism.tax_id
        known = (self._kb.identified(UNIPROT + each.accession)[:1] for each in group)
        votes = Counter(e.tax_id for found in known for e in found if e.tax_id != UNIDENTIFIED)
        for tax_id, count in votes.most_common(1):
            if count >= _AGREEMENT * votes.total():
                return tax_id
        if not votes and alone and len(self._chosen) == 1:
            return self._chosen[0]
        raise InputError(
            f"{table.path.name} does not say which organism {group[0].accession} belongs to. "
            'Export it with the column "Organism (ID)", or, if the file is of one organism, '
            "name that with --organism."
        )


def _restored(kind: Any, record: list[Any]) -> Any:
    return kind(**dict(zip(kind.__slots__, map(_frozen, record), strict=True)))


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
