"""One gene with its proteins in one organism."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

from bioid_core.kb.organisms import HUMAN
from bioid_core.text.captions import Kind
from bioid_core.text.folding import squeeze
from bioid_core.text.identifiers import GENE, UNIPROT

SOURCES = ("symbol", "synonym", "name", "designation", "entry name")


@dataclass(frozen=True, slots=True, kw_only=True)
class Entry:
    tax_id: int
    gene_id: str | None
    symbol: str
    name: str = ""
    synonyms: tuple[str, ...] = ()
    designations: tuple[str, ...] = ()
    """Full names other than the official one."""
    gene_type: str = ""
    swissprot: tuple[str, ...] = ()
    trembl: tuple[str, ...] = ()
    entry_names: tuple[str, ...] = ()
    """Swiss-Prot's mnemonics, such as `P53_HUMAN`."""
    homologene: str = ""
    human_orthologs: tuple[str, ...] = ()
    """GeneIDs, best supported first."""
    papers: int = 0
    """PubMed articles on a human gene. Others have their ortholog's count, or an estimate."""
    cross_references: tuple[str, ...] = ()
    """Other databases' identifiers, such as `HGNC:11280`."""

    @property
    def accessions(self) -> tuple[str, ...]:
        """The reviewed accessions, or else the unreviewed ones."""
        return self.swissprot or self.trembl

    @property
    def identifiers(self) -> tuple[str, ...]:
        """Every identifier that means this entry, the GeneID first."""
        genes = (GENE + self.gene_id,) if self.gene_id else ()
        return genes + tuple(UNIPROT + accession for accession in self.swissprot + self.trembl)

    @property
    def key(self) -> str:
        """The identifier that stands for the whole entry."""
        return GENE + self.gene_id if self.gene_id else self.identifier("gene")

    @property
    def families(self) -> tuple[str, ...]:
        """Its ortholog groups: its human genes', best first, then HomoloGene's."""
        human = (self.gene_id,) if self.tax_id == HUMAN and self.gene_id else self.human_orthologs
        return (*human, f"H{self.homologene}") if self.homologene else human

    @property
    def family(self) -> str:
        """What it shares with the same gene in other organisms."""
        if self.tax_id == HUMAN and self.gene_id:
            return self.gene_id
        return (self.human_orthologs or self.families or (self.key,))[0]

    @property
    def mnemonics(self) -> tuple[str, ...]:
        """Its entry names without the organism's code."""
        return tuple(name.partition("_")[0] for name in self.entry_names)

    def spellings(self, source: str) -> tuple[str, ...]:
        match source:
            case "symbol":
                return (self.symbol,)
            case "synonym":
                return self.synonyms
            case "name":
                return (self.name,)
            case "designation":
                return self.designations
        return self.mnemonics

    def names(self, sources: tuple[str, ...] = SOURCES) -> dict[str, tuple[str, str]]:
        """Each distinct squeezed name with its most official source and its spelling there."""
        found: dict[str, tuple[str, str]] = {}
        for source in SOURCES:
            for name in self.spellings(source) if source in sources else ():
                found.setdefault(squeeze(name), (source, name))
        found.pop("", None)
        return found

    def identifier(self, kind: Kind) -> str:
        """A gene gets the GeneID and a protein the accession; failing that one, the other."""
        if self.gene_id and (kind == "gene" or not self.accessions):
            return GENE + self.gene_id
        return UNIPROT + self.accessions[0]

    def joined(self, other: "Entry") -> "Entry":
        """With what only `other` knows. Former names stay, since captions go on using them."""
        name = self.name or other.name
        databases = {each.partition(":")[0] for each in self.cross_references}
        references = (r for r in other.cross_references if r.partition(":")[0] not in databases)
        swissprot = union(self.swissprot, other.swissprot)
        return replace(
            self,
            name=name,
            synonyms=union(self.synonyms, [other.symbol], other.synonyms, without=[self.symbol]),
            designations=union(self.designations, [other.name], other.designations, without=[name]),
            gene_type=self.gene_type or other.gene_type,
            swissprot=swissprot,
            trembl=union(self.trembl, other.trembl, without=swissprot),
            entry_names=union(self.entry_names, other.entry_names),
            homologene=self.homologene or other.homologene,
            human_orthologs=self.human_orthologs or other.human_orthologs,
            papers=max(self.papers, other.papers),
            cross_references=union(self.cross_references, references),
        )


def union(*groups: Iterable[str], without: Collection[str] = ()) -> tuple[str, ...]:
    """In their order, without repeats or empty strings."""
    values = dict.fromkeys(value for group in groups for value in group)
    return tuple(value for value in values if value and value not in without)
