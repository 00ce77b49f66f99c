"""CoNLL: a token a line with its BIO tag, for training other taggers."""

import re
from collections.abc import Iterable, Iterator
from typing import BinaryIO

from bioid_core.formats.characters import on_one_line
from bioid_core.text.captions import Annotation, Caption

_TOKEN = re.compile(r"\w+|\S")


def write_conll(captions: Iterable[Caption], stream: BinaryIO) -> None:
    for caption in captions:
        lines = [f"# id = {on_one_line(caption.id)}", f"# article = {on_one_line(caption.article)}"]
        stream.write("\n".join([*lines, *_lines(caption), "", ""]).encode())


def _lines(caption: Caption) -> Iterator[str]:
    position = 0
    for annotation in sorted(caption.annotations, key=lambda a: (a.start, -a.end)):
        if annotation.start < position:
            # One tag a token leaves no room for a mention that overlaps another.
            yield f"# overlapping = {annotation.start} {annotation.end} {_describe(annotation)}"
            continue
        yield from _tokens(caption.text, position, annotation.start, None)
        yield from _tokens(caption.text, annotation.start, annotation.end, annotation)
        position = annotation.end
    yield from _tokens(caption.text, position, len(caption.text), None)


def _describe(annotation: Annotation) -> str:
    return " ".join([annotation.kind, *_link(annotation)])


def _link(annotation: Annotation | None) -> tuple[str, str]:
    if annotation is None:
        return "-", "-"
    identifiers = on_one_line("|".join(annotation.identifiers))
    return identifiers or "-", annotation.details.get("status") or "-"


def _tokens(text: str, start: int, end: int, annotation: Annotation | None) -> Iterator[str]:
    for number, token in enumerate(_TOKEN.finditer(text, start, end)):
        tag = f"{'I' if number else 'B'}-{annotation.kind}" if annotation else "O"
        yield "\t".join([token[0], *map(str, token.span()), *_link(annotation), tag])
