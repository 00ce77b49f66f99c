"""What is said about a caption as named texts: table cells, BioC infons and PubTator's lines."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from unicodedata import normalize

from bioid_core.formats.article_names import article_name, as_doi, as_pmcid, as_pmid
from bioid_core.formats.characters import storable
from bioid_core.formats.labels import yes_or_no
from bioid_core.formats.spans import Notice
from bioid_core.support.errors import InputError
from bioid_core.text.article import Article
from bioid_core.text.captions import Caption
from bioid_core.text.markup import STYLES, Markup

ARTICLE_NAMES = ("article", "pmcid", "pmid", "doi")
"""The fields that can name a caption's article."""

_STRETCH = re.compile(r"(\w+):([0-9]{1,9})-([0-9]{1,9})")
_MAY_BE_NUMBERS = ("article", "pmcid", "pmid", "figure", "organism")
_WHOLE = re.compile(r"(\d+)(?:[.,]00?)?")
_IN_THOUSANDS = re.compile(r"(\d{1,3}(?:[,. ’']\d{3}){1,2})(?:[.,]00?)?")
_SCIENTIFIC = re.compile(r"([1-9])[.,]([0-9]+)[Ee]\+?(0?[3-9])")
# Taken for a name, such a cell would make one article of all the papers that lack an ID.
_MISSING = re.compile(r"(?i)n/?a|nan|none|null|unknown|[-–—?]+|<NA>|#[A-Z/0]+[!?]?")


def written_fields(caption: Caption) -> dict[str, str]:
    """Each is empty where there is nothing to say. `described_caption` reads them back."""
    return {
        "id": caption.id,
        "article": caption.article,
        "figure": caption.figure,
        "organism": caption.organism,
        "pmcid": caption.paper.pmcid,
        "pmid": caption.paper.pmid,
        "doi": caption.doi,
        "title": caption.title,
        "abstract": caption.abstract,
        "complete": {True: "yes", False: "no", None: ""}[caption.complete],
        "markup": " ".join(f"{m.style}:{m.start}-{m.end}" for m in caption.markup),
    }


def described_caption(text: str, fields: Mapping[str, str], where: str, report: Notice) -> Caption:
    def value(name: str) -> str:
        stated = storable(" ".join(fields.get(name, "").split()))
        if name in ARTICLE_NAMES and _MISSING.fullmatch(stated):
            return ""
        return _whole(stated, name, where) if name in _MAY_BE_NUMBERS else stated

    names = {name: value(name) for name in ARTICLE_NAMES}
    stretches = map(_STRETCH.fullmatch, value("markup").split())
    stated = ((int(m[2]), int(m[3]), m[1]) if m else (None, None, None) for m in stretches)
    return Caption(
        id=value("id") or value("figure"),
        article=article_name(**names),
        text=text,
        figure=value("figure"),
        organism=value("organism"),
        markup=checked_markup(stated, text, where, report),
        complete=yes_or_no(value("complete")),
        paper=named_paper(*names.values(), value("title"), value("abstract")),
    )


def _whole(value: str, field: str, where: str) -> str:
    """A spreadsheet or pandas saves 22429397 as 22429397.0, 22,429,397 or 2.2429397E+07."""
    if match := _SCIENTIFIC.fullmatch(value):
        if len(match[2]) < int(match[3]):
            raise InputError(
                f"{where}: the number {value} has lost its last digits. Format its column as text "
                "and save the file again."
            )
        return (match[1] + match[2].ljust(int(match[3]), "0"))[: 1 + int(match[3])]
    whole = _WHOLE.fullmatch(value) or (field != "figure" and _IN_THOUSANDS.fullmatch(value))
    return normalize("NFKC", re.sub(r"\D", "", whole[1])) if whole else value


@lru_cache(maxsize=64)
def named_paper(
    name: str, pmcid: str = "", pmid: str = "", doi: str = "", title: str = "", abstract: str = ""
) -> Article:
    """One object for the rows of an article, with the identifier that its name is."""
    return Article(
        pmcid=as_pmcid(pmcid, bare=True) or as_pmcid(name),
        pmid=as_pmid(pmid, bare=True) or as_pmid(name),
        doi=as_doi(doi) or as_doi(name),
        title=title,
        abstract=abstract,
    )


def published_as(caption: Caption) -> Article:
    """The article's identifiers. One of them may be no more than its name."""
    paper = caption.paper
    stated = Article(pmcid=paper.pmcid, pmid=paper.pmid, doi=paper.doi)
    return stated.filled_from(named_paper(caption.article))


def checked_markup(
    stated: Iterable[tuple[int | None, int | None, object]], text: str, where: str, report: Notice
) -> tuple[Markup, ...]:
    markup = []
    for start, end, name in stated:
        style = next((style for style in STYLES if style == name), None)
        if style and start is not None and end and 0 <= start < end <= len(text):
            markup.append(Markup(start, end, style))
        else:
            report(f"{where}: left out markup of an unknown style or outside the text.")
    return tuple(markup)
