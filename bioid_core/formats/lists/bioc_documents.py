"""Captions from BioC documents, whether these came as XML or as JSON."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from bioid_core.formats import limits
from bioid_core.formats.article_names import as_doi, as_pmcid
from bioid_core.formats.caption_fields import described_caption
from bioid_core.formats.characters import storable
from bioid_core.formats.spans import (
    BYTES,
    CHARACTERS,
    UNITS,
    UTF16,
    Claim,
    Labelled,
    Notice,
    locate,
    place,
    whole_number,
    with_spans,
)
from bioid_core.text.article import Article, Passage
from bioid_core.text.captions import Caption

UNIT_INFON = "offset_unit"
_IDENTIFIER_INFONS = ("identifier", "Identifier", "NCBI Gene", "NCBI Gene identifier", "concept_id")


@dataclass(slots=True)
class BiocPassage:
    """A passage, or one of its sentences with the passage's infons."""

    offset: int
    text: str
    infons: dict[str, str]
    claims: list[Claim] = field(default_factory=list)
    """With offsets from the start of this passage."""

    @property
    def type(self) -> str:
        return self.infons.get("type", "").lower()

    @property
    def section(self) -> str:
        return self.infons.get("section_type", "").upper()


@dataclass(slots=True)
class Document:
    id: str
    infons: dict[str, str]
    passages: list[BiocPassage] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    def annotate(
        self,
        passages: list[BiocPassage],
        locations: list[tuple[object, object]],
        text: str,
        infons: dict[str, str],
    ) -> None:
        """Give an annotation to the one among `passages`, sorted by offset, in which it begins."""
        numbers = [whole_number(number) for location in locations for number in location]
        if len(locations) > 1:
            self.problems.append(f'"{text[:60]}", which is in several pieces')
        elif not numbers or numbers[0] is None or numbers[1] is None:
            self.problems.append(f'"{text[:60]}", whose offset or length is not a whole number')
        elif not passages:
            self.problems.append(f'"{text[:60]}", which has no passage')
        else:
            offset, length = numbers[0], numbers[1]
            home = passages[max(bisect_right(passages, offset, key=lambda p: p.offset) - 1, 0)]
            identifier = next((infons[key] for key in _IDENTIFIER_INFONS if key in infons), "")
            start = offset - home.offset
            fields = {**infons, "identifier": identifier}
            home.claims.append(Claim(start, start + length, text, fields))


class DocumentReader:
    """Reads one file's documents, learning from each which unit the file counts in."""

    def __init__(self, report: Notice) -> None:
        self._report = report
        self._unit = ""

    def captions(self, document: Document) -> Iterator[Caption]:
        where = f'document "{document.id}"'
        for problem in document.problems:
            self._report(f"{where}: left out the annotation {problem}.")
        is_full_text = _is_full_text(document)
        if not is_full_text:
            limits.check_caption_length(sum(len(p.text) for p in document.passages), where)
        unit = self._find_unit(document, where)
        if not is_full_text:
            text, spans = self._joined(document.passages, unit, where)
            yield with_spans(_described(document, text, where, self._report), spans)
            return
        figures = _figures(document)
        inside = sum(len(p.claims) for passages in figures.values() for p in passages)
        if not figures:
            self._report(f"{where}: left out, as it is a full text without figure captions.")
        elif outside := sum(len(p.claims) for p in document.passages) - inside:
            self._report(f"{where}: left out {outside} annotations outside the figure captions.")
        described = _described(document, "", where, self._report)
        paper = _full_text(document).filled_from(described.paper)
        article = replace(described, title="", abstract="", paper=paper)
        for figure, passages in figures.items():
            text, spans = self._joined(passages, unit, f"{where}, figure {figure}")
            name = f"{document.id} {figure}".strip()
            yield with_spans(replace(article, id=name, figure=storable(figure), text=text), spans)

    def _find_unit(self, document: Document, where: str) -> str:
        """The unit in which most annotations cover the text that they state."""
        stated = _stated_unit(document.infons.get(UNIT_INFON, ""))
        telling = [p for p in document.passages if p.claims and not p.text.isascii()]
        if not telling:
            return CHARACTERS
        spans = {u: [locate(p.text, p.claims, u) for p in telling] for u in UNITS}
        fits = {u: sum(len(found) - found.count(None) for found in spans[u]) for u in UNITS}
        best = [unit for unit in UNITS if fits[unit] == max(fits.values())]
        if known := next((unit for unit in (stated, self._unit) if unit in best), None):
            return known
        if BYTES not in best or CHARACTERS not in best:
            self._unit = best[0]
        elif spans[BYTES] != spans[CHARACTERS]:
            self._report(
                f"{where}: its offsets fit both as bytes and as characters, and were read as "
                f'bytes. If that is wrong, add the infon "{UNIT_INFON}" with "{CHARACTERS}".'
            )
        return best[0]

    def _joined(
        self, passages: list[BiocPassage], unit: str, where: str
    ) -> tuple[str, list[Labelled]]:
        spans: list[Labelled] = []
        shift = 0
        for passage in passages:
            here = f"{where}, passage at {passage.offset}" if passage.offset else where
            placed = place(passage.text, passage.claims, here, self._report, unit=unit)
            if shift:
                placed = [replace(s, start=s.start + shift, end=s.end + shift) for s in placed]
            spans += placed
            shift += len(passage.text) + bool(passage.text)
        return " ".join(passage.text for passage in passages if passage.text), spans


def _stated_unit(infon: str) -> str:
    words = {"byte": BYTES, "16": UTF16, "char": CHARACTERS, "point": CHARACTERS}
    return next((unit for word, unit in words.items() if word in infon.lower()), "")


def _is_full_text(document: Document) -> bool:
    """PMC's full texts open with front matter, or file their passages under sections."""
    passages = document.passages
    sections = {passage.section for passage in passages} - {""}
    if any(passage.type == "front" for passage in passages):
        return any(not p.type.startswith(("front", "abstract")) for p in passages)
    figures = {passage.infons.get("id") for passage in passages if passage.section == "FIG"}
    return bool(figures) and (len(sections) > 1 or len(figures) > 1)


def _figures(document: Document) -> dict[str, list[BiocPassage]]:
    figures: dict[str, list[BiocPassage]] = {}
    name, previous = "", None
    for passage in document.passages:
        if passage.type.startswith("fig") or passage.section == "FIG":
            continues = previous and (previous.infons is passage.infons or "title" in previous.type)
            name = passage.infons.get("id") or (name if continues else f"F{len(figures) + 1}")
            figures.setdefault(name, []).append(passage)
            previous = passage
    return figures


def _described(document: Document, text: str, where: str, report: Notice) -> Caption:
    infons = document.infons
    for passage in document.passages[:1]:
        infons = {**passage.infons, **infons}
    pmcid = infons.get("pmc_id") or infons.get("pmcid") or infons.get("article-id_pmc", "")
    doi = infons.get("doi") or infons.get("article-id_doi", "")
    pmid = infons.get("pmid") or infons.get("article-id_pmid", "")
    name = infons.get("article") or as_pmcid(document.id) or as_doi(doi) or document.id
    fields = infons | {"article": name, "pmcid": pmcid, "pmid": pmid, "doi": doi}
    # A document's id is unique in its file, and so may differ from the caption's.
    own_id = document.infons.get("id") or document.id
    return replace(described_caption(text, fields, where, report), id=own_id)


def _full_text(document: Document) -> Article:
    passages = document.passages
    titles = (p.text for p in passages if p.type == "front" or p.section == "TITLE")
    body, heading = [], ""
    for passage in passages:
        if passage.type == "title_1":
            heading = passage.text
        elif passage.type == "paragraph" and passage.text:
            body.append(Passage(storable(heading), storable(passage.text)))
    return Article(
        title=storable(next(titles, "")),
        abstract=storable(" ".join(p.text for p in passages if p.type == "abstract")),
        passages=tuple(body),
    )
