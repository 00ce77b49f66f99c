"""Gathers an article's mentions into rows."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from bioid_core.genes.confidence import estimate
from bioid_core.genes.mentions import GeneMention, mentions_of
from bioid_core.genes.rows import GeneRow
from bioid_core.kb.entry import Entry
from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.kb.lookup.identified import entry_of, recorded_entry, same_gene
from bioid_core.text.article import Article
from bioid_core.text.captions import USES
from bioid_core.text.folding import fold

_STRAY_TIMES, _STRAY_CONFIDENCE = 3, 0.6


def gene_rows(article: Article, kb: KnowledgeBase, *, tags: bool = False) -> list[GeneRow]:
    """Studied genes, tools and then controls, each in the order of first mention.

    Tags and reporters are no genes of the paper, and have rows only with `tags`.
    """
    rows: dict[str, GeneRow] = {}
    answers = cache(lambda *said: list(_answers(kb, *said)))
    for mention in mentions_of(article):
        said = map(mention.detail, ("symbol", "tax_id", "family"))
        own = answers(mention.annotation.identifiers, *said) or [_unlinked(mention)]
        for answer in own:
            _add(rows, answer, mention)
        for answer, member in _within_range(mention, own[0], kb):
            _add(rows, answer, member)
    estimate(list(rows.values()))
    kept = (row for row in _without_strays(list(rows.values())) if tags or not row.is_tag)
    return sorted(kept, key=lambda row: USES.index(row.use))


def _add(rows: dict[str, GeneRow], answer: GeneRow, mention: GeneMention) -> None:
    if answer.key not in rows:
        symbol = answer.symbol or mention.spelling
        rows[answer.key] = GeneRow(answer.key, symbol, answer.tax_id, answer.family)
    row = rows[answer.key]
    row.entries += (each for each in answer.entries if each not in row.entries)
    row.identifiers += (each for each in answer.identifiers if each not in row.identifiers)
    # A mention may name both a gene and its protein.
    if not row.mentions or row.mentions[-1].order != mention.order:
        row.mentions.append(mention)


def _within_range(
    mention: GeneMention, answer: GeneRow, kb: KnowledgeBase
) -> Iterator[tuple[GeneRow, GeneMention]]:
    """The dash of `Mcm2–7` stands for four genes, in the organism of its own answer."""
    written = mention.written
    if written.further_members and answer.tax_id:
        for name in (written.name, *written.further_members):
            if entry := same_gene(name, kb.named(name, organisms=[answer.tax_id])):
                member = replace(mention, written=written._replace(name=name))
                yield _row_of(entry, entry.identifier(mention.annotation.kind)), member


def _row_of(entry: Entry, identifier: str) -> GeneRow:
    return GeneRow(entry.key, entry.symbol, entry.tax_id, "", [entry], [identifier])


def _without_strays(rows: list[GeneRow]) -> list[GeneRow]:
    """A few unsure uses of a name join its main row, and do not add a second organism's gene."""
    main: dict[str, GeneRow] = {}
    for row in sorted(rows, key=lambda row: (not _lacks_id(row), len(row.mentions), row.key)):
        main |= dict.fromkeys(map(fold, row.spellings), row)
    strays = []
    for row in rows:
        owners = {main.get(fold(name)) for name in row.spellings}
        owner = owners.pop() if len(owners) == 1 else None
        if owner and owner is not row and _is_stray(row, owner):
            strays.append((row, owner))
    # A row that is itself a stray takes none, or their mentions would be lost with it.
    leaving = {row for row, _ in strays}
    joined = {row: owner for row, owner in strays if owner not in leaving}
    for row, owner in joined.items():
        owner.mentions = sorted((*owner.mentions, *row.mentions), key=lambda each: each.order)
    return [row for row in rows if row not in joined]


def _is_stray(row: GeneRow, main: GeneRow) -> bool:
    if not row.needs_check or (row.confidence or 1) >= _STRAY_CONFIDENCE:
        return False
    # Two rows without an ID for one name would read alike.
    are_alike = _lacks_id(row) and _lacks_id(main)
    return are_alike or _STRAY_TIMES * len(row.mentions) <= len(main.mentions)


def _lacks_id(row: GeneRow) -> bool:
    return row.is_doubtful or not row.identifiers


def _unlinked(mention: GeneMention) -> GeneRow:
    name = mention.detail("gene") or mention.written.name
    return GeneRow(f"name:{fold(name)}", name)


def _answers(
    kb: KnowledgeBase, identifiers: tuple[str, ...], symbol: str, tax_id: str, family: str
) -> Iterator[GeneRow]:
    """A row without mentions for each gene that the identifiers mean, or one for their family."""
    symbols = symbol.split("|")
    found = [(each, _entries(kb, each, symbols)) for each in identifiers]
    # What a decision stored speaks for an identifier that the knowledge base no longer has.
    stored_organism = int(tax_id) if tax_id.isdecimal() and len(tax_id) < 10 else 0
    if family and identifiers:
        members = [entry for _, entries in found for entry in entries]
        organism = members[0].tax_id if members else stored_organism
        name = known.name if (known := kb.family(family)) else family.partition(":")[2]
        yield GeneRow(f"{family}@{organism}", name, organism, family, members, list(identifiers))
        return
    for at, (identifier, entries) in enumerate(found):
        stored = symbols[at] if len(symbols) == len(identifiers) else ""
        if not entries and (recorded := recorded_entry(kb, identifier, stored, stored_organism)):
            entries = [recorded]
        yield from (_row_of(entry, identifier) for entry in entries)
        if not entries:
            yield GeneRow(identifier, stored, stored_organism, identifiers=[identifier])


def _entries(kb: KnowledgeBase, identifier: str, symbols: list[str]) -> list[Entry]:
    # Several genes may have been chosen that encode one protein, as histones do.
    named = {e.symbol: e for e in reversed(kb.identified(identifier)) if e.symbol in symbols}
    return list(named.values()) or list(filter(None, [entry_of(kb, identifier)]))
