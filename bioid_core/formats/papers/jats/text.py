"""The text of a JATS element, with its markup."""

import re

from bioid_core.formats.files.xml_parsing import Element, children, local_name
from bioid_core.text.markup import Run, Style, Styled

_NOT_TEXT = frozenset(("supplementary-material", "object-id", "fig", "media", "annotation"))
_NOT_PROSE = _NOT_TEXT | {"fig-group", "table-wrap", "table-wrap-group", "ref-list"}
_BLOCKS = ("p", "title", "list-item", "break", "label", "td", "th", "term", "def", "disp-formula")
_STYLES: dict[str, Style] = {
    "italic": "italic",
    "bold": "bold",
    "sup": "sup",
    "sub": "sub",
}
_SCRIPTS: dict[str, tuple[Style, ...]] = {
    "msup": ("sup",),
    "msub": ("sub",),
    "msubsup": ("sub", "sup"),
}
_CAPTIONED = ("{*}caption", "{*}abstract")
_NOTES = ("bibr", "table-fn")
_ABOUT_THE_FILE = re.compile(
    r"\s*(?:(?:DOI:?\s*|https?://(?:dx\.)?doi\.org/)+10\.\S+|click here for .{0,30}"
    r"|\((?:[0-9.]+ ?[KMG]B )?(?-i:[A-Z][A-Z0-9]{1,3})\))\s*",
    re.IGNORECASE,
)


def _collapsed(text: str) -> str:
    return re.sub(r"[ \t\r\n]{2,}|[\t\r\n]", " ", text).strip()


def plain_text(element: Element | None) -> str:
    return styled_text(element).text


def prose(element: Element) -> str:
    """Without raised citations, and without the figures and tables that stand in it."""
    return _collapsed("".join(text for text, _ in _runs(element, (), _NOT_PROSE)))


def label_of(element: Element) -> str:
    return plain_text(element.find("{*}label")).rstrip(".:| ")


def styled_text(element: Element | None) -> Styled:
    raw = Styled() if element is None else Styled.of_runs(_runs(element, (), _NOT_TEXT))
    return raw.tidied(_collapsed(raw.text))


def _runs(element: Element, styles: tuple[Style, ...], skipped: frozenset[str]) -> list[Run]:
    runs: list[Run] = []
    # In MathML the scripts follow their base.
    scripts = iter(((), *((style,) for style in _SCRIPTS.get(local_name(element), ()))))
    for child in children(element):
        if isinstance(child, str):
            runs.append((child, styles))
        else:
            runs += _inner_runs(child, styles + next(scripts, ()), skipped)
    return runs


def _inner_runs(element: Element, styles: tuple[Style, ...], skipped: frozenset[str]) -> list[Run]:
    name = local_name(element)
    if name in skipped or (skipped is _NOT_PROSE and _is_raised_citation(element, name)):
        return []
    if name == "alternatives":
        # The same formula as MathML, TeX and an image; TeX comes with a whole preamble.
        forms = sorted(element.iterchildren("{*}*"), key=lambda e: local_name(e) == "tex-math")
        return [(next(filter(None, map(plain_text, forms)), ""), styles)]
    runs = _runs(element, (*styles, _STYLES[name]) if name in _STYLES else styles, skipped)
    is_in_caption = name == "p" and next(element.iterancestors(*_CAPTIONED), None) is not None
    if is_in_caption and _ABOUT_THE_FILE.fullmatch("".join(text for text, _ in runs)):
        return []
    return [(" ", styles), *runs, (" ", styles)] if name in _BLOCKS else runs


def _is_raised_citation(element: Element, name: str) -> bool:
    """The body has no markup, so there ATG1 with reference 3 would read as ATG13."""
    if name == "sup":
        return any(link.get("ref-type") in _NOTES for link in element.iterchildren("{*}xref"))
    is_note = element.get("ref-type") == "table-fn"
    return name == "xref" and (is_note or element.find("{*}sup") is not None)
