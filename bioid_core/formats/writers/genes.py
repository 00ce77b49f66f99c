"""A paper's genes: a row for each article and gene, with the mentions behind it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import BinaryIO, NamedTuple

from bioid_core.formats.caption_fields import published_as
from bioid_core.formats.writers.options import LeftOut, Options
from bioid_core.formats.writers.table import write_table
from bioid_core.kb.entry import Entry
from bioid_core.kb.links import curie, model_organism_id, parse_cross_reference
from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.kb.lookup.identified import entry_of
from bioid_core.text.article import Article
from bioid_core.text.captions import Annotation, Caption
from bioid_core.text.folding import fold
from bioid_core.text.gold import Status, status_of
from bioid_core.text.identifiers import GENE, UNIPROT

HEADERS = (
    "article pmid doi gene_id uniprot model_organism_id symbol organism tax_id spellings figures "
    "roles mentions status confirmed_roles family name pmcid"
).split()


class GeneMention(NamedTuple):
    caption: int
    """Its position among the captions that were given."""
    annotation: Annotation
    text: str
    figure: str

    @property
    def status(self) -> Status:
        return status_of(self.annotation)

    @property
    def role(self) -> str:
        return self.annotation.details.get("role", "")

    @property
    def role_confirmed(self) -> bool:
        return self.annotation.details.get("role_confirmed") == "yes"


@dataclass(slots=True)
class GeneRow:
    article: str
    paper: Article
    """Its identifiers alone."""
    key: str
    """The entry's key, or an identifier that has no entry. Empty for a name without an ID."""
    entry: Entry | None
    mentions: list[GeneMention] = field(default_factory=list)
    identifiers: list[str] = field(default_factory=list)
    """As its mentions have them."""

    @property
    def symbol(self) -> str:
        return self.entry.symbol if self.entry else self.mentions[0].text

    @property
    def model_organism_id(self) -> str:
        if self.entry:
            return model_organism_id(self.entry)
        return curie(reference) if (reference := parse_cross_reference(self.key)) else ""


def gene_rows(captions: Iterable[Caption], kb: KnowledgeBase) -> list[GeneRow]:
    """By article, in the order of first mention. A family counts for each of its members."""
    papers: dict[str, Article] = {}
    rows: dict[str, dict[tuple[str, str], GeneRow]] = {}
    for at, caption in enumerate(captions):
        name = caption.article
        paper = papers[name] = papers.get(name, Article()).filled_from(published_as(caption))
        own = rows.setdefault(name, {})
        for annotation in caption.annotations:
            text = caption.text[annotation.start : annotation.end]
            mention = GeneMention(at, annotation, text, caption.figure or caption.id)
            symbols = annotation.details.get("symbol", "").split("|")
            for identifier, entry in _genes(kb, annotation.identifiers, symbols):
                key = entry.key if entry else identifier
                row = own.setdefault(
                    (key, "" if key else fold(text)), GeneRow(name, paper, key, entry)
                )
                row.identifiers.append(identifier)
                # A mention may name both a gene and its protein.
                if not row.mentions or row.mentions[-1] is not mention:
                    row.mentions.append(mention)
    found = [row for own in rows.values() for row in own.values()]
    for row in found:
        row.paper = papers[row.article]
    return found


def _genes(
    kb: KnowledgeBase, identifiers: tuple[str, ...], symbols: list[str]
) -> Iterator[tuple[str, Entry | None]]:
    if not identifiers:
        yield "", None
    for identifier in identifiers:
        # Several genes may have been chosen that encode one protein, as histones do.
        named = [entry for entry in kb.identified(identifier) if entry.symbol in symbols]
        for entry in {e.symbol: e for e in reversed(named)}.values() or [entry_of(kb, identifier)]:
            yield identifier, entry


def with_identifier(rows: Iterable[GeneRow], left_out: LeftOut) -> Iterator[GeneRow]:
    for row in rows:
        if row.key:
            yield row
        else:
            for mention in row.mentions:
                left_out.add("mention", "without an ID", mention.text)


def write_genes(
    format: str, captions: Iterable[Caption], stream: BinaryIO, options: Options
) -> None:
    kb, left_out = options.knowledge_base(), LeftOut()
    rows = with_identifier(gene_rows(captions, kb), left_out)
    write_table(HEADERS, (_cells(row, kb) for row in rows), format, stream)
    left_out.tell(options)


def _cells(row: GeneRow, kb: KnowledgeBase) -> tuple[object, ...]:
    entry, mentions = row.entry, row.mentions
    chosen = [each.removeprefix(UNIPROT) for each in row.identifiers if each.startswith(UNIPROT)]
    is_foreign = not entry and not row.key.startswith((GENE, UNIPROT))
    return (
        row.article,
        row.paper.pmid,
        row.paper.doi,
        row.key.removeprefix(GENE) if row.key.startswith(GENE) else "",
        joined(chosen or (entry.accessions[:1] if entry else ())),
        row.model_organism_id or (row.key if is_foreign else ""),
        entry.symbol if entry else "",
        kb.organisms.label(entry.tax_id) if entry else "",
        entry.tax_id if entry else "",
        joined(each.text for each in mentions),
        joined(each.figure for each in mentions),
        joined(each.role for each in mentions),
        len(mentions),
        joined(sorted(each.status for each in mentions)),
        joined(each.role for each in mentions if each.role_confirmed),
        joined(each.annotation.details.get("family", "") for each in mentions),
        entry.name if entry else "",
        row.paper.pmcid,
    )


def joined(values: Iterable[str], between: str = "|") -> str:
    return between.join(dict.fromkeys(filter(None, values)))
