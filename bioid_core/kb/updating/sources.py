"""Tells the providers' files apart by their content, and sorts what they hold by organism."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path

from bioid_core.kb.base import KnowledgeBase
from bioid_core.kb.entry import Entry
from bioid_core.kb.updating import ncbi, uniprot
from bioid_core.kb.updating.tables import HEAD_LINES, Table, lines
from bioid_core.kb.updating.uniprot import Protein
from bioid_core.support.errors import InputError
from bioid_core.support.progress import Progress
from bioid_core.text.identifiers import GENE, UNIPROT

# NCBI's file for one organism also holds a few genes of its subspecies and strains.
_SHARE_OF_A_NEW_ORGANISM = 0.1
_MOST_STRAY_GENES = 10_000
_AGREEMENT = 0.9


class Sources:
    """With no organisms `chosen`: those the knowledge base has, and each file's main ones."""

    def __init__(self, kb: KnowledgeBase, chosen: Sequence[int], progress: Progress) -> None:
        self._kb, self._chosen, self._progress = kb, chosen, progress
        self.genes: dict[int, dict[str, Entry]] = defaultdict(dict)
        self.proteins: dict[int, dict[str, Protein]] = defaultdict(dict)
        self.retired: dict[str, list[str]] = defaultdict(list)
        """Successors by identifier; an empty string among them stands for none."""
        self.stray_genes: set[str] = set()
        """Genes listed under other taxa, which the knowledge base may hold under their species."""
        self.with_history: set[int] = set()
        self.modified: dict[int, str] = defaultdict(str)
        self.notes: list[str] = []

    def read(self, path: Path) -> bool:
        """Whether the file held anything for the organisms wanted."""
        head = list(islice(lines(path), HEAD_LINES))
        if table := Table.find(path, head, ncbi.is_gene_info):
            return self._read_genes(table)
        if table := Table.find(path, head, ncbi.is_gene_history):
            return self._read_history(table)
        if table := Table.find(path, head, uniprot.is_export):
            return self._read_proteins(table)
        if uniprot.is_retired_list(head):
            return self._retire(uniprot.read_retired_list(lines(path, self._progress)))
        if not any(line.strip() for line in head):
            raise InputError(f"{path.name} is empty.")
        raise InputError(
            f"{path.name} has no header of a known kind. Give NCBI's gene_info (#tax_id, GeneID, "
            "Symbol, …) or gene_history, a UniProt TSV export (Entry, with Protein names or Gene "
            "Names), or UniProt's sec_ac.txt or delac_sp.txt."
        )

    def _read_genes(self, table: Table) -> bool:
        wanted = self._chosen or self._main(
            table, Counter(self._own(row.number("taxid", "taxonomy id")) for row in table.rows())
        )
        found, others = False, set[str]()
        for row in table.rows(self._progress, skip=others):
            if (tax_id := self._own(row.number("taxid", "taxonomy id"))) not in wanted:
                self.stray_genes.add(GENE + row["geneid"])
                if len(self.stray_genes) > _MOST_STRAY_GENES:
                    others.add(row["taxid"])
            elif gene := ncbi.read_gene(row, tax_id):
                self.genes[tax_id][gene.key] = gene
                self.modified[tax_id] = max(self.modified[tax_id], ncbi.modified(row))
                found = True
        return found

    def _read_history(self, table: Table) -> bool:
        wanted = self._chosen or {*self.genes, *(each.tax_id for each in self._kb.organisms)}
        found, others = False, set[str]()
        for row in table.rows(self._progress, skip=others):
            if (tax_id := self._own(row.number("taxid", "taxonomy id"))) in wanted:
                self.with_history.add(tax_id)
                found = self._retire([ncbi.read_retirement(row)])
            else:
                others.add(row["taxid"])
        return found

    def _read_proteins(self, table: Table) -> bool:
        found = False
        groups: dict[int | str, list[Protein]] = defaultdict(list)
        for row in table.rows(self._progress):
            if inactive := uniprot.read_inactive(row):
                found = self._retire(inactive)
            else:
                protein = uniprot.read_protein(row)
                groups[protein.tax_id or protein.organism].append(protein)
        proteins: dict[int, list[Protein]] = defaultdict(list)
        for key, group in groups.items():
            alone = len(groups) == 1
            tax_id = self._own(key) if isinstance(key, int) else self._infer(table, group, alone)
            proteins[tax_id] += group
        counts = Counter({tax_id: len(group) for tax_id, group in proteins.items()})
        for tax_id in counts.keys() & (self._chosen or self._main(table, counts)):
            self.proteins[tax_id] |= {each.accession: each for each in proteins[tax_id]}
            found = True
        return found

    def _retire(self, pairs: Iterable[tuple[str, str]]) -> bool:
        found = False
        for identifier, successor in pairs:
            self.retired[identifier].append(successor)
            found = True
        return found

    def _own(self, tax_id: str | int) -> int:
        """The one id that the knowledge base uses for a species and its strain."""
        organism = self._kb.organisms.get(int(tax_id))
        return organism.tax_id if organism else int(tax_id)

    def _main(self, table: Table, counts: Counter[int]) -> list[int]:
        least = _SHARE_OF_A_NEW_ORGANISM * counts.total()
        main = [each for each, n in counts.items() if n >= least or self._kb.organisms.get(each)]
        if left := [(each, n) for each, n in counts.most_common() if each not in main]:
            listed = ", ".join(str(each) for each, _ in left[:5]) + ", …" * (len(left) > 5)
            self.notes.append(
                f"{table.path.name}: left out {sum(n for _, n in left):,} rows of other taxa "
                f"({listed}). Name a taxonomy id as an organism to include it."
            )
        return main

    def _infer(self, table: Table, group: list[Protein], alone: bool) -> int:
        """The organism of rows with no taxonomy id: by name, by accessions, or as chosen."""
        if organism := self._kb.organisms.named(group[0].organism):
            return organism.tax_id
        known = (self._kb.identified(UNIPROT + each.accession)[:1] for each in group)
        votes = Counter(entry.tax_id for entries in known for entry in entries)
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
