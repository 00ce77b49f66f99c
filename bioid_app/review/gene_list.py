"""The desk's list of genes: the gene table as it stands, and what is no part of it."""

import io
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal, get_args

from bioid_app.exporting.captions import decision_annotation, suggestion_annotation
from bioid_app.review.serving.view import Json, place_key
from bioid_app.suggesting.answers import StoredAnswer
from bioid_core.formats.writers.gene_table import write_gene_table
from bioid_core.genes import GeneMention, GeneRow, gene_rows
from bioid_core.genes.evidence import best_mention
from bioid_core.text.article import Article
from bioid_core.text.captions import Annotation
from bioid_core.text.folding import fold
from db.records import GENES, UNSETTLED, LinkedId, Place

if TYPE_CHECKING:
    from bioid_app.review.desk import Desk

Section = Literal["check", "studied", "tools", "aside", "out"]
"""`tools` has the controls too. `aside` is flagged or skipped; `out` are tags, and no genes."""


@dataclass(frozen=True, slots=True)
class Gene:
    key: str
    section: Section
    places: tuple[Place, ...]
    """Its uses, in reading order."""
    best: Place
    """The use that is shown first."""
    row: GeneRow | None = None
    """None for a name that has no row, since it was set aside or is no gene."""


def gene_list(desk: "Desk") -> list[Gene]:
    """In the order of the screen, which begins with the gene that is most worth a decision."""
    article, sources = shown_article(desk), (list(desk.article.captions), list(desk.passages))

    def place_of(mention: GeneMention) -> Place:
        at = sources[0][mention.caption] if mention.passage is None else sources[1][mention.passage]
        return Place(at, mention.annotation.start, mention.annotation.end)

    rows = gene_rows(article, desk.pipeline.kb, tags=True)
    rows.sort(key=lambda row: -row.worth if row.needs_check else 0)
    genes = [
        Gene(r.key, _section(r), (*map(place_of, r.mentions),), place_of(best_mention(r)), r)
        for r in rows
    ]
    genes += _without_row(desk, {place for gene in genes for place in gene.places})
    return sorted(genes, key=lambda gene: get_args(Section).index(gene.section))


def ticked(desk: "Desk", gene: Gene, reading_at: Place | None = None) -> list[Place]:
    """The uses that an answer goes to, unless the curator unticks them; see `ticks.js`.

    An undecided use brings the undecided ones, and a decided use all. One that the curator came
    upon in the text brings only those of its own name.
    """
    at = reading_at or gene.best
    return [
        place
        for place in gene.places
        if desk.is_decided(at) or not desk.is_decided(place)
        if not reading_at or fold(desk.text(place)) == fold(desk.text(at))
    ]


def offered_answer(desk: "Desk", gene: Gene, place: Place) -> StoredAnswer:
    """What accepting stores. A stray use that the table counts with its row gets the row's."""
    own, row = desk.proposal(place), gene.row
    if row is None or not row.entries or own.family or row.family:
        return own
    if any(pick.key == entry.key for pick in own.picks for entry in row.entries):
        return own
    entry, kind = row.entries[0], desk.mentions[place].kind
    pick = LinkedId(entry.identifier(kind), entry.symbol, entry.tax_id, entry.key)
    return StoredAnswer((pick,), role=own.role)


def shown_article(desk: "Desk") -> Article:
    """With what is on the screen: the curator's decisions, and the rest marked as suggestions."""
    desk.rank()
    found: dict[int, list[Annotation]] = defaultdict(list)
    for place in desk.shown():
        if annotation := _annotation(desk, place):
            found[place.caption_id].append(annotation)
    captions = (replace(c, annotations=(*found[at],)) for at, c in desk.article.captions.items())
    passages = (
        replace(each, annotations=(*found[at],)) if at in found else each
        for at, each in desk.passages.items()
    )
    return replace(desk.article.paper, captions=tuple(captions), passages=tuple(passages))


def _annotation(desk: "Desk", place: Place) -> Annotation | None:
    mention, held = desk.mentions[place], desk.states.get(place)
    if held and held.outcome in GENES:
        return decision_annotation(held, role=mention.role or "")
    if desk.is_decided(place):
        return None
    made = suggestion_annotation(place, (held or mention).kind, desk.proposal(place), held=held)
    chances = {"score": f"{mention.score:.4f}", "confidence": f"{mention.confidence:.4f}"}
    return made if desk.given.get(place) else replace(made, details={**made.details, **chances})


def _section(row: GeneRow) -> Section:
    if row.is_tag:
        return "out"
    return "check" if row.needs_check else "studied" if row.use == "studied" else "tools"


def _without_row(desk: "Desk", listed: set[Place]) -> Iterator[Gene]:
    names: dict[tuple[Section, str], list[Place]] = defaultdict(list)
    for place in (each for each in desk.shown() if each not in listed):
        is_aside = desk.is_decided(place) and desk.states[place].outcome in UNSETTLED
        names["aside" if is_aside else "out", fold(desk.text(place))].append(place)
    for (section, name), places in names.items():
        yield Gene(f"{section}:{name}", section, tuple(places), places[0])


def gene_table(desk: "Desk") -> str:
    """As CSV."""
    file = io.BytesIO()
    write_gene_table([shown_article(desk)], "csv", file, desk.pipeline.kb)
    return file.getvalue().decode("utf-8")


def grid_rows(desk: "Desk") -> list[Json]:
    label = desk.pipeline.kb.organisms.label
    return [
        {
            "symbol": row.symbol,
            "organism": label(row.tax_id) if row.tax_id else "no ID",
            "places": list(map(place_key, gene.places)),
        }
        for gene in gene_list(desk)
        if (row := gene.row)
    ]
