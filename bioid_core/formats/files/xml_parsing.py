"""XML parsing that never loads a DTD or expands an entity."""

from collections import deque
from collections.abc import Iterator
from html.entities import html5
from typing import IO, Any

from lxml import etree

from bioid_core.support.errors import InputError

Element = etree._Element

_SAFE: dict[str, Any] = {
    "load_dtd": False,
    "no_network": True,
    "resolve_entities": False,
    "remove_comments": True,
    "remove_pis": True,
}


def _events(stream: IO[bytes], **options: Any) -> Iterator[Element]:
    try:
        for _, element in etree.iterparse(stream, **_SAFE, **options):
            yield element
    except etree.XMLSyntaxError as error:
        raise InputError(f"the XML is malformed or cut off: {error.msg}.") from None


def root_name(stream: IO[bytes]) -> str:
    return local_name(next(_events(stream, events=("start",))))


def stream_elements(stream: IO[bytes], *names: str) -> Iterator[Element]:
    """Each element with one of the names, which is freed once the next is asked for."""
    for element in _events(stream, tag=[f"{{*}}{name}" for name in names]):
        yield element
        element.clear()
        parent = element.getparent()
        while parent is not None and element.getprevious() is not None:
            del parent[0]


def whole_tree(stream: IO[bytes]) -> Element:
    return deque(_events(stream), maxlen=1)[0]


def attribute(element: Element, name: str) -> str:
    """In whichever namespace."""
    values = (value for key, value in element.items() if str(key).rpartition("}")[2] == name)
    return str(next(values, ""))


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def text_of(element: Element) -> str:
    return "".join(part if isinstance(part, str) else text_of(part) for part in children(element))


def children(element: Element) -> Iterator[Element | str]:
    """An element's texts and child elements, in order."""
    if element.text:
        yield element.text
    for child in element:
        yield child if isinstance(child.tag, str) else _entity(child)
        if child.tail:
            yield child.tail


def _entity(reference: Element) -> str:
    # The DTDs that are not loaded define the same character names as HTML.
    if character := html5.get((reference.text or "")[1:]):
        return character
    raise InputError(
        f"line {reference.sourceline}: the entity {reference.text} is not expanded, for safety. "
        "Write its text into the file."
    )
