"""Joins one organism's entries with fresh genes and proteins, keeping what the files lack."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from bioid_core.kb.entry import Entry, union
from bioid_core.kb.updating.revising.retirement import Retirements
from bioid_core.text.identifiers import GENE, UNIPROT

# A file that lacks more of the known genes than this is an extract, not news of their withdrawal.
_MOST_WITHDRAWN = 0.1
_FEW = 3
_SHORTEST_TELLING_NAME = 3
_LIKE_A_SYMBOL = re.compile(r"(?=\S{2,12}$).+[A-Z0-9].*")


@dataclass(frozen=True, slots=True, kw_only=True)
class Protein:
    accession: str
    entry_name: str
    reviewed: bool | None
    """None where the file does not say."""
    names: tuple[str, ...]
    """The recommended one first."""
    genes: tuple[tuple[str, ...], ...]
    """The names of each gene that encodes it, the primary one first."""
    gene_ids: tuple[str, ...]
    tax_id: int | None
    organism: str


@dataclass(frozen=True)
class News:
    """What the providers' files say of one organism."""

    genes: Mapping[str, Entry] = field(default_factory=dict)
    proteins: Mapping[str, Protein] = field(default_factory=dict)
    stray_genes: Collection[str] = ()
    """Genes that the files list under other taxa."""
    has_history: bool = False


class Refresh:
    def __init__(self, tax_id: int, entries: Iterable[Entry], retirements: Retirements) -> None:
        self._tax_id, self._retirements = tax_id, retirements
        self._genes: dict[str, Entry] = {}
        self._loose: list[Entry] = []
        """Proteins that are tied to no gene."""
        for entry in entries:
            if entry.gene_id:
                self._genes[entry.key] = entry
            else:
                self._loose.append(entry)
        self.unlisted = 0
        """Known genes that the files lack, and that were kept all the same."""

    def run(self, news: News) -> list[Entry]:
        genes, proteins, gone = news.genes, news.proteins, self._gone(news)
        for key, gene in genes.items():
            if key in self._genes:
                self._genes[key] = gene.joined(self._genes[key])
            elif gene.gene_type != "biological-region":  # Enhancers and the like are no genes.
                self._genes[key] = gene
        for key in gone:
            self._retirements.note(key)
        for key in gone:
            self._retire_gene(self._genes.pop(key), genes)
        if genes:
            self._tie_loose()
        self._add_proteins(proteins.values(), genes_are_complete=bool(genes))
        if genes:
            self._tie_renamed()
        entries = [*self._genes.values(), *self._loose]
        held = {each for entry in entries for each in entry.identifiers}
        entries = [self._without_retired(entry, proteins, held) for entry in entries]
        return [entry for entry in entries if entry.identifiers]

    def _gone(self, news: News) -> list[str]:
        genes = news.genes
        absent = [key for key in self._genes if key not in genes and key not in news.stray_genes]
        listed = [key for key in absent if self._retirements.is_news(key)]
        if news.has_history:
            return listed
        # GeneIDs are given out in order, so a higher one is newer than the file.
        newest = max(map(_number, genes), default=0)
        missed = [k for k in absent if _number(k) < newest and not self._retirements.is_news(k)]
        unexplained = len(absent) - len(listed)
        if len(missed) > max(_FEW, _MOST_WITHDRAWN * len(self._genes)) or unexplained > len(genes):
            missed = []
        self.unlisted = unexplained - len(missed) if genes else 0
        return listed + missed

    def _retire_gene(self, gene: Entry, current: Collection[str]) -> None:
        successors = self._retirements.successors(gene.key, current)
        for key in successors:
            heir = self._genes.get(key) or replace(gene, gene_id=key.removeprefix(GENE))
            self._genes[key] = heir.joined(gene)
        if not successors and gene.accessions:
            self._loose.append(replace(gene, gene_id=None, cross_references=()))

    def _tie_loose(self) -> None:
        finder, still_loose = _GeneFinder(self._genes.values()), []
        for entry in self._loose:
            if (key := finder.find([entry.symbol])) and not self._genes[key].swissprot:
                self._genes[key] = self._genes[key].joined(entry)
            else:
                still_loose.append(entry)
        self._loose = still_loose

    def _tie_renamed(self) -> None:
        """One gene under two symbols: each side's only match, where one lists the other's."""
        by_symbol, by_name = defaultdict(set), defaultdict(set)
        for key, gene in self._genes.items():
            by_symbol[gene.symbol.lower()].add(key)
            for name in (gene.symbol, *gene.synonyms):
                by_name[name.lower()].add(key)
        claims = defaultdict(list)
        for at, entry in enumerate(self._loose):
            keys = by_name[entry.symbol.lower()].union(
                *(by_symbol[n.lower()] for n in entry.synonyms)
            )
            if len(keys) == 1 and len(entry.symbol) >= _SHORTEST_TELLING_NAME:
                claims[keys.pop()].append(at)
        tied = {
            at: key
            for key, (at, *rivals) in claims.items()
            if not (rivals or self._genes[key].swissprot)
        }
        for at, key in tied.items():
            self._genes[key] = self._genes[key].joined(self._loose[at])
        self._loose = [entry for at, entry in enumerate(self._loose) if at not in tied]

    def _add_proteins(self, proteins: Iterable[Protein], *, genes_are_complete: bool) -> None:
        finder = _GeneFinder(self._genes.values())
        ties: dict[str, list[str]] = defaultdict(list)
        for key, gene in self._genes.items():
            for accession in gene.swissprot + gene.trembl:
                ties[accession].append(key)
        loose = dict(enumerate(self._loose))
        places = {a: at for at, entry in loose.items() for a in entry.swissprot + entry.trembl}
        for protein in proteins:
            accession = protein.accession
            if accession not in ties and accession not in places and self._is_outdated(accession):
                continue
            before = ties.get(accession, [])
            unreviewed = any(accession in self._genes[key].trembl for key in before)
            reviewed = not unreviewed if protein.reviewed is None else protein.reviewed
            own = _as_entry(protein, self._tax_id, reviewed)
            named = self._named_genes(protein, own, create=not genes_are_complete)
            keys = named or before or list(filter(None, map(finder.find, protein.genes)))
            for key in before:
                self._genes[key] = _without(self._genes[key], protein, reviewed, key in keys)
            at = places.get(accession, len(self._loose) + len(places))
            if not keys:
                kept = _without(loose[at], protein, reviewed, True) if at in loose else own
                loose[at], places[accession] = kept.joined(own), at
                continue
            if at in loose and len(loose[at].identifiers) == 1:
                own = own.joined(_without(loose.pop(at), protein, reviewed, False))
            elif at in loose:
                loose[at] = _without(loose[at], protein, reviewed, False)
            for key in keys:
                self._genes[key] = _encoding(self._genes[key], own, protein, alone=len(keys) == 1)
        self._loose = list(loose.values())

    def _is_outdated(self, accession: str) -> bool:
        """An old export must not bring back an accession that has been merged since."""
        identifier = UNIPROT + accession
        retirements = self._retirements
        return not retirements.is_news(identifier) and bool(retirements.successors(identifier))

    def _named_genes(self, protein: Protein, own: Entry, *, create: bool) -> list[str]:
        keys = []
        for gene_id in protein.gene_ids:
            if (key := GENE + gene_id) not in self._genes and key in self._retirements:
                keys += self._retirements.successors(key, self._genes)
                continue
            if key not in self._genes and create:
                self._genes[key] = Entry(tax_id=self._tax_id, gene_id=gene_id, symbol=own.symbol)
            keys.append(key)
        return [key for key in dict.fromkeys(keys) if key in self._genes]

    def _without_retired(self, entry: Entry, current: Collection[str], held: set[str]) -> Entry:
        def renewed(accession: str) -> list[str]:
            identifier = UNIPROT + accession
            if accession in current or not self._retirements.is_news(identifier):
                return [accession]
            self._retirements.note(identifier)
            successors = self._retirements.successors(identifier)
            # Which part of a split entry is this gene's, only a fresh export can tell.
            if len(successors) != 1 or successors[0] in held:
                return []
            held.add(successors[0])
            return [successors[0].removeprefix(UNIPROT)]

        swissprot = union(*map(renewed, entry.swissprot))
        trembl = union(*map(renewed, entry.trembl), without=swissprot)
        if (swissprot, trembl) == (entry.swissprot, entry.trembl):
            return entry
        return replace(entry, swissprot=swissprot, trembl=trembl)


class _GeneFinder:
    """Ties a protein to a gene by name, only where the name leaves no doubt."""

    def __init__(self, genes: Iterable[Entry]) -> None:
        self._exact, self._caseless, self._synonyms = (
            defaultdict[str, set[str]](set) for _ in range(3)
        )
        for gene in genes:
            self._exact[gene.symbol].add(gene.key)
            self._caseless[gene.symbol.lower()].add(gene.key)
            for synonym in gene.synonyms:
                self._synonyms[synonym.lower()].add(gene.key)

    def find(self, names: Sequence[str]) -> str | None:
        # Case comes first: in the fly, `Dl` is Delta and `dl` is dorsal.
        keys = self._exact.get(names[0]) or self._caseless.get(names[0].lower())
        if not keys:
            # One shared synonym may be chance; two, such as a name and a locus tag, are not.
            lowered = {name.lower() for name in names}
            tables = (self._caseless, self._synonyms)
            found = [k for name in lowered for k in {k for t in tables for k in t.get(name, ())}]
            keys = {key for key in found if found.count(key) > 1}
        return next(iter(keys)) if len(keys) == 1 else None


def _number(key: str) -> int:
    return int(key.removeprefix(GENE))


def _as_entry(protein: Protein, tax_id: int, reviewed: bool) -> Entry:
    symbols = [name for gene in protein.genes for name in gene]
    symbol = next(iter(symbols), protein.entry_name.partition("_")[0] or protein.accession)
    name, *others = protein.names or [""]
    short = [each for each in others if _LIKE_A_SYMBOL.fullmatch(each)]
    return Entry(
        tax_id=tax_id,
        gene_id=None,
        symbol=symbol,
        name=name,
        synonyms=union(symbols, short, without=[symbol]),
        designations=union(others, without=short),
        swissprot=(protein.accession,) if reviewed else (),
        trembl=() if reviewed else (protein.accession,),
        entry_names=union([protein.entry_name]) if reviewed else (),
    )


def _encoding(gene: Entry, own: Entry, protein: Protein, *, alone: bool) -> Entry:
    """The gene with the protein's accession and the names that are rightly the gene's too."""
    if not own.swissprot and gene.name:  # Unreviewed names are submitters' guesses.
        return gene.joined(replace(own, symbol="", name="", synonyms=(), designations=()))
    if alone and len(protein.genes) < 2:
        return gene.joined(replace(own, symbol=own.symbol if protein.genes else ""))
    # Many genes encode histone H4, and none of them is called by another's symbol.
    mine = [name for names in protein.genes if gene.symbol in names for name in names]
    synonyms = union(mine, (each for each in own.synonyms if each in protein.names))
    return gene.joined(replace(own, symbol="", synonyms=synonyms))


def _without(entry: Entry, protein: Protein, reviewed: bool, stays: bool) -> Entry:
    """Takes the accession out of the lists it is no longer in; where it stays, its place does."""
    gone = [protein.accession]
    return replace(
        entry,
        swissprot=union(entry.swissprot, without=() if stays and reviewed else gone),
        trembl=union(entry.trembl, without=() if stays and not reviewed else gone),
        entry_names=union(entry.entry_names, without=() if stays else [protein.entry_name]),
    )
