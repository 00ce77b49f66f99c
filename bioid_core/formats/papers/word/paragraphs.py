"""A Word document's paragraphs as it shows them, with tracked changes accepted."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from bioid_core.formats.figure_labels import split_label
from bioid_core.formats.files.xml_parsing import Element, attribute, local_name, text_of
from bioid_core.formats.papers.manuscript import Block
from bioid_core.formats.papers.symbol_font import shown_character, shown_text
from bioid_core.formats.papers.word.numbering import Numbering
from bioid_core.formats.papers.word.styles import Properties, Styles
from bioid_core.formats.spans import whole_number
from bioid_core.text.markup import Run, Style, Styled

_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Tracked deletions, formatting, and the second copy that Word keeps of each text box.
_NOT_TEXT = ("del", "moveFrom", "pPr", "rPr", "Fallback")
_RAISED: dict[str, Style] = {"superscript": "sup", "subscript": "sub"}
_FORMULA_PARTS = {"sup": "superscript", "sub": "subscript"}
_HEADING = re.compile(r"heading ?([1-9])")
_LISTINGS = re.compile(r"toc ?[1-9]|table ?of ?figures|(?:endnote ?)?bibliography")
_SYMBOL_FIELD = re.compile(r'\s*SYMBOL\s+([0-9]{1,5})\b(?:.*?\\f\s*"?([^"\\]*))?', re.IGNORECASE)
_SMALLEST_IMAGE = 720_000
"""Two centimetres; what is narrower is a symbol within the text."""


@dataclass(slots=True)
class _Field:
    instruction: str = ""
    result: str = ""
    is_at_result: bool = False

    def instruct(self, text: str) -> None:
        # A citation's instruction holds its whole record; only the opening matters here.
        self.instruction = (self.instruction + text)[:200]


@dataclass(slots=True)
class _Content:
    runs: list[Run] = field(default_factory=list)
    images: list[str] = field(default_factory=list)
    fields: list[_Field] = field(default_factory=list)
    """Those that are open, outermost first."""
    sizes: Counter[str] = field(default_factory=Counter)

    def add(self, text: str, properties: Properties) -> None:
        if self.fields and not self.fields[-1].is_at_result:
            self.fields[-1].instruct(text)
        elif not properties.get("vanish"):
            if self.fields:
                self.fields[-1].result = (self.fields[-1].result + text)[:100]
            self.runs.append((text, _styles(properties)))
            self.sizes[properties.get("sz", "")] += len(text)


class ParagraphReader:
    def __init__(self, styles: Styles, numbering: Numbering) -> None:
        self._styles = styles
        self._numbering = numbering

    def blocks(self, document: Element | None) -> Iterator[Block]:
        for number, paragraph in enumerate(() if document is None else document.iter("{*}p"), 1):
            above = set(map(local_name, paragraph.iterancestors()))
            properties = self._styles.of_paragraph(paragraph)
            if above.isdisjoint(_NOT_TEXT) and not _LISTINGS.fullmatch(properties["name"].lower()):
                yield self._block(paragraph, properties, f"paragraph {number}")

    def _block(self, paragraph: Element, properties: Properties, place: str) -> Block:
        content = _Content()
        for child in paragraph.iterchildren("{*}*"):
            self._walk(child, properties, content)
        styled = Styled.of_runs(content.runs)
        style, level = properties["name"].lower(), _level(properties)
        is_deleted = paragraph.find("{*}pPr/{*}rPr/{*}del") is not None and not styled.text
        marker = None if is_deleted else self._numbering.marker(properties)
        # A number before a heading or a typed label says nothing, and would hide it.
        is_item = styled.text.strip() and not level and not split_label(styled.text)
        if marker and (is_item or (split_label(marker) and not split_label(styled.text))):
            styled = Styled.joined([Styled(marker), styled], "\t")
        is_panel = marker is not None and not re.search("[0-9]", marker)
        role = style if style in ("title", "caption") else "item" if is_panel else ""
        return Block(
            place=place,
            styled=styled,
            level=level,
            role=role,
            cell=next(paragraph.iterancestors("{*}tc"), None),
            look=(style, max(content.sizes, key=content.sizes.__getitem__, default="")),
            images=tuple(content.images),
        )

    def _walk(self, element: Element, properties: Properties, content: _Content) -> None:
        name = local_name(element)
        if name in (*_NOT_TEXT, "p") or (name in ("inline", "anchor") and _is_small(element)):
            return
        if name == "r":
            properties = self._styles.of_run(element, properties)
        elif name in _FORMULA_PARTS:
            properties = {**properties, "vertAlign": _FORMULA_PARTS[name]}
        elif name == "t":
            text = text_of(element).replace("\n", " ")
            content.add(shown_text(text, properties.get("font", "")), properties)
        elif name in _CHARACTERS:
            content.add(_CHARACTERS[name], properties)
        elif name == "sym":
            code = re.fullmatch("[0-9A-Fa-f]{1,4}", attribute(element, "char"))
            font = attribute(element, "font")
            content.add(shown_character(int(code[0], 16) if code else 0, font), properties)
        elif name in ("blip", "imagedata"):
            content.images += filter(
                None, [attribute(element, "embed") or attribute(element, "id")]
            )
        elif name == "instrText" and content.fields:
            content.fields[-1].instruct(text_of(element))
        elif name == "fldChar":
            self._field(attribute(element, "fldCharType"), properties, content)
        elif name == "fldSimple":
            content.fields.append(_Field(attribute(element, "instr"), is_at_result=True))
        for child in element.iterchildren("{*}*"):
            self._walk(child, properties, content)
        if name == "fldSimple":
            self._field("end", properties, content)

    def _field(self, step: str, properties: Properties, content: _Content) -> None:
        if step == "begin":
            content.fields.append(_Field())
        elif step == "separate" and content.fields:
            content.fields[-1].is_at_result = True
        elif content.fields:
            ended = content.fields.pop()
            text = self._numbering.sequence(ended.instruction, ended.result)
            if (symbol := _SYMBOL_FIELD.match(ended.instruction)) and not ended.result:
                font = (symbol[2] or properties.get("font", "")).strip()
                text = shown_character(int(symbol[1]), font)
            content.add(text, properties)


def _styles(properties: Properties) -> list[Style]:
    styles: list[Style] = []
    if properties.get("b"):
        styles.append("bold")
    if properties.get("i"):
        styles.append("italic")
    if raised := _RAISED.get(properties.get("vertAlign", "")):
        styles.append(raised)
    return styles


def _level(properties: Properties) -> int:
    if named := _HEADING.fullmatch(properties["name"].lower()):
        return int(named[1])
    outline = whole_number(properties.get("outlineLvl"))
    return outline + 1 if outline is not None and 0 <= outline < 9 else 0


def _is_small(drawing: Element) -> bool:
    extent = drawing.find("{*}extent")
    width = None if extent is None else whole_number(extent.get("cx"))
    return width is not None and width < _SMALLEST_IMAGE
