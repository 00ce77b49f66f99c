"""What a Word document's styles, and its text's own formatting, come to."""

from collections.abc import Mapping

from bioid_core.formats.files.xml_parsing import Element, attribute, local_name

Properties = Mapping[str, str]
"""By the name of Word's element, such as `b`, `vertAlign` or `numId`, and `font`."""

_OFF = ("0", "false", "off")


def own_properties(element: Element | None) -> dict[str, str]:
    """Of a `pPr` or an `rPr`. One that is switched off is empty."""
    found: dict[str, str] = {}
    for child in () if element is None else element.iterchildren("{*}*"):
        name, value = local_name(child), attribute(child, "val")
        if name == "numPr":
            found |= {local_name(part): attribute(part, "val") for part in child}
        elif name == "rFonts":
            # Word takes letters from the font for ASCII, whatever the other scripts have.
            if font := attribute(child, "asciiTheme") or attribute(child, "ascii"):
                found["font"] = font
        elif name in ("b", "i", "vanish"):
            found[name] = "" if value in _OFF else "on"
        elif value:
            found[name] = value
    return found


class Styles:
    def __init__(self, root: Element | None) -> None:
        self._own: dict[str, dict[str, str]] = {}
        self._resolved: dict[str, Properties] = {}
        self._defaults: Properties = {}
        self._normal = ""
        if root is None:
            return
        self._defaults = own_properties(root.find("{*}docDefaults/{*}rPrDefault/{*}rPr"))
        for style in root.iterchildren("{*}style"):
            name = attribute(style, "styleId")
            parts = (style, style.find("{*}pPr"), style.find("{*}rPr"))
            self._own[name] = {k: v for part in parts for k, v in own_properties(part).items()}
            is_default = attribute(style, "default") not in ("", *_OFF)
            if is_default and attribute(style, "type") == "paragraph":
                self._normal = name

    def of_paragraph(self, paragraph: Element) -> Properties:
        own = own_properties(paragraph.find("{*}pPr"))
        style = own.get("pStyle", self._normal)
        return {**self._defaults, "name": style, **self._inherited(style), **own}

    def of_run(self, run: Element, paragraph: Properties) -> Properties:
        own = own_properties(run.find("{*}rPr"))
        return {**paragraph, **self._inherited(own.get("rStyle", "")), **own} if own else paragraph

    def _inherited(self, style: str) -> Properties:
        if style not in self._resolved:
            line: list[str] = []
            name = style
            while name in self._own and name not in line and len(line) < 50:
                line.append(name)
                name = self._own[name].get("basedOn", "")
            pairs = (pair for name in reversed(line) for pair in self._own[name].items())
            self._resolved[style] = dict(pairs)
        return self._resolved[style]
