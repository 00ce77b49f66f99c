"""The desk's list of genes: the gene table as it stands, and what is no part of it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, get_args

from bioid_app.exporting.captions import decision_annotation, suggestion_annotation
from bioid_app.review.desk import Desk
from bioid_app.suggesting.answers import StoredAnswer
from bioid_core.genes import GeneMention, GeneRow, gene_rows
from bioid_core.genes.evidence import best_mention
from bioid_core.genes.mentions import TAG
from bioid_core.text.article import Article
from bioid_core.text.captions import Annotation
from bioid_core.text.folding import fold
from db.queries.papers.queue import MAYBE_MISSED
from db.records import GENES, UNSETTLED, LinkedId, Place

Section = Literal["check", "studied", "tools", "aside", "out"]
"""`tools` has the controls too. `aside` is flagged or skipped; `out` are tags, and no genes."""


@dataclass(frozen=True, slots=True)
class Gene:
    key: str
    section: Section
    places: tuple[Place, ...]
    """Its uses, in reading order."""
    best: Place
    """The use that is shown first. It is undecided, if any is."""
    row: GeneRow | None = None
    """None for a name that has no row, since it was set aside or is no gene."""
    strays: tuple[Place, ...] = ()
    """Unsure uses that the table counts with this row, although their own proposal differs."""


class Offer(NamedTuple):
    """A name that may belong in the table, and is not in it."""

    section: Literal["offered", "missed"]
    """It stands only in the title or in a figure's lettering; or it was nearly suggested."""
    place: Place


def gene_list(desk: Desk) -> list[Gene]:
    """In the order of the screen, which begins with the gene that is most worth a decision."""
    article, ids = shown_article(desk), (*desk.article.captions, *desk.passages)

    def place_of(mention: GeneMention) -> Place:
        passage = mention.passage
        at = ids[(mention.caption or 0) if passage is None else len(article.captions) + passage]
        return Place(at, mention.annotation.start, mention.annotation.end)

    rows = gene_rows(article, desk.pipeline.kb, tags=True)
    rows.sort(key=lambda row: -row.worth if row.needs_check else 0)
    genes = [
        Gene(
            row.key,
            _section(row),
            tuple(map(place_of, row.mentions)),
            place_of(_best(row)),
            row,
            tuple(place_of(each) for each in row.mentions if _is_stray(each, row)),
        )
        for row in rows
    ]
    genes += _without_row(desk, {place for gene in genes for place in gene.places})
    return sorted(genes, key=lambda gene: get_args(Section).index(gene.section))


def ticked(desk: Desk, gene: Gene, reading_at: Place | None = None) -> list[Place]:
    """The uses that an answer goes to, unless the curator unticks them; as in `ticks.js`.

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


def offered_answer(desk: Desk, gene: Gene, place: Place) -> StoredAnswer:
    """What accepting stores: the row's answer, or a stray would come back as a row of its own."""
    own, row = desk.proposal(place), gene.row
    if row is None or place not in gene.strays:
        return own
    if not row.identifiers:
        return StoredAnswer((), reason=row.no_id_reason.partition("|")[0], role=own.role)
    kind = desk.mentions[place].kind
    picks = [LinkedId(e.identifier(kind), e.symbol, e.tax_id, e.key) for e in row.entries]
    return StoredAnswer(tuple(picks or map(LinkedId, row.identifiers)), row.family, role=own.role)


def offers(desk: Desk, genes: Sequence[Gene]) -> list[Offer]:
    """One for each name."""
    places = [place for gene in genes for place in gene.places]
    taken = {character for place in places for character in place.characters()}
    known = {fold(desk.text(place)) for place in places}
    known |= {fold(gene.row.symbol) for gene in genes if gene.row}
    found: dict[str, Offer] = {}
    for place, mention in desk.headlined.items():
        symbols = [mention.family.name] if mention.family else [e.symbol for e in mention.entries]
        # A title may name a new gene. A figure's words without an entry are mostly no genes.
        is_gene = symbols or desk.passages[place.caption_id].kind != "lettering"
        is_new = known.isdisjoint(map(fold, (mention.text, *symbols)))
        if is_gene and is_new and mention.no_id_reason != TAG:
            name = "".join(symbols) or mention.text
            found.setdefault(fold(name), Offer("offered", place))
    for each in sorted(desk.doubtful, key=lambda each: -each.confidence):
        is_wanted = each.confidence >= MAYBE_MISSED and not desk.is_complete(each.caption_id)
        if is_wanted and fold(each.text) not in known:
            found.setdefault(fold(each.text), Offer("missed", each.place))
    return [each for each in found.values() if taken.isdisjoint(each.place.characters())]


def shown_article(desk: Desk) -> Article:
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


def _annotation(desk: Desk, place: Place) -> Annotation | None:
    mention, held = desk.mentions[place], desk.states.get(place)
    if held and held.outcome in GENES:
        return decision_annotation(held, role=mention.role or "")
    if desk.is_decided(place):
        return None
    made = suggestion_annotation(place, (held or mention).kind, desk.proposal(place), held=held)
    if desk.given.get(place):
        return made
    score = "score" if made.identifiers else "no_id_score"
    chances = {score: f"{mention.score:.4f}", "confidence": f"{mention.confidence:.4f}"}
    return replace(made, details={**made.details, **chances})


def _is_stray(mention: GeneMention, row: GeneRow) -> bool:
    own = mention.annotation.identifiers
    is_other = mention.detail("family") != row.family or set(own).isdisjoint(row.identifiers)
    return is_other and bool(own or row.identifiers) and mention.status == "suggestion"


def _section(row: GeneRow) -> Section:
    if row.is_tag:
        return "out"
    # Uses are left out of an answer because they may mean another gene.
    if row.needs_check or 0 < len(_undecided(row)) < len(row.mentions):
        return "check"
    return "studied" if row.use == "studied" else "tools"


def _best(row: GeneRow) -> GeneMention:
    among = _undecided(row) or row.mentions
    return best_mention(replace(row, mentions=among)) if len(among) > 1 else among[0]


def _undecided(row: GeneRow) -> list[GeneMention]:
    return [each for each in row.mentions if each.status == "suggestion"]


def _without_row(desk: Desk, listed: set[Place]) -> Iterator[Gene]:
    names: dict[tuple[Section, str], list[Place]] = defaultdict(list)
    for place in (each for each in desk.shown() if each not in listed):
        is_aside = desk.is_decided(place) and desk.states[place].outcome in UNSETTLED
        names["aside" if is_aside else "out", fold(desk.text(place))].append(place)
    for (section, name), places in names.items():
        yield Gene(f"{section}:{name}", section, tuple(places), places[0])
