"""Which column, or which JSON key, holds what."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from bioid_core.formats.article_names import as_doi, as_pmcid
from bioid_core.formats.figure_labels import FIGURE

ROLES = ("caption", "figure", "article", "organism")
"""The roles that a user can assign."""

# For each role, its names in lower case without spaces or punctuation; earlier patterns win.
_NAMES = {
    "caption": (
        "(fig|figure|panel)?(caption|legend)s?(text)?",
        "(figure|panel)?text",
        "(figure)?description|sentence|content",
    ),
    "figure": ("fig(ure)?s?(label|id|no|nr|num|number|name|panel)?", "panel(id)?|label"),
    "article": ("article(id)?", "pmc(id)?", "doi", "pmid|pubmed(id)?", "(paper|publication)(id)?"),
    "organism": ("(organism|species)(name)?", "(ncbi)?tax(on|onomy)?(id)?"),
    "id": ("(caption|document|doc)?id",),
    "pmcid": ("pmc(id)?",),
    "pmid": ("pmid|pubmed(id)?",),
    "doi": ("doi",),
    "title": ("(article|paper)?title",),
    "abstract": ("abstract",),
    "complete": ("complete",),
    "markup": ("markup",),
}
_FIGURE_CELL = re.compile(rf"{FIGURE}[-\w .]{{0,8}}")


@dataclass(frozen=True, slots=True)
class TableLayout:
    headers: list[str]
    columns: dict[str, str]
    """The header guessed for each role. A role without a column, or in doubt, is absent."""


def plain_name(header: str) -> str:
    return re.sub(r"\(.*?\)|[\W_]", "", header[:100].lower())


@lru_cache(maxsize=64)
def named_columns(headers: tuple[str, ...]) -> Mapping[str, tuple[str, ...]]:
    """For each role, the headers that name it best; more than one where that is in doubt."""
    names = [plain_name(header) for header in headers]
    found = {}
    for role, patterns in _NAMES.items():
        for pattern in patterns:
            pairs = zip(headers, names, strict=True)
            if matches := tuple(header for header, name in pairs if re.fullmatch(pattern, name)):
                found[role] = matches
                break
    return found


def role_of_cell(cell: str) -> str | None:
    if as_pmcid(cell) or as_doi(cell):
        return "article"
    return "figure" if _FIGURE_CELL.fullmatch(cell.strip()) else None


def guess_columns(headers: Sequence[str], rows: Sequence[Sequence[str]]) -> dict[str, str]:
    """Go by the headers, and where these say nothing, by the cells below them."""
    named = named_columns(tuple(headers))
    columns = {role: found[0] for role, found in named.items()}
    cells = {
        header: filled
        for index, header in enumerate(headers)
        if (filled := [row[index] for row in rows if index < len(row) and row[index].strip()])
    }
    for header, column in cells.items():
        roles = set(map(role_of_cell, column))
        if header not in columns.values() and len(roles) == 1 and (role := roles.pop()):
            columns.setdefault(role, header)
    if len(named.get("caption", ())) > 1:
        del columns["caption"]
    elif "caption" not in named:
        left = {header: cells[header] for header in cells if header not in columns.values()}
        words = 2 if len(left) == 1 else 4
        prose = [
            header
            for header, column in left.items()
            if sum(len(cell.split()) for cell in column) >= words * len(column)
        ]
        if len(prose) == 1:
            columns["caption"] = prose[0]
    return columns
