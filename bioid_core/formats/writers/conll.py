"""A token a line with its BIO tag, for training other taggers: CoNLL, and IOB for spaCy."""

import re
from collections.abc import Iterable, Iterator
from typing import BinaryIO, NamedTuple

from bioid_core.formats.caption_fields import written_fields
from bioid_core.formats.characters import on_one_line
from bioid_core.formats.writers.options import LeftOut, Options
from bioid_core.text.captions import Annotation, Caption
from bioid_core.text.gold import status_of
from bioid_core.text.sentences import sentence_starts

_TOKEN = re.compile(r"\w+|\S")
_COMMENTS = ("id", "article", "pmcid", "pmid", "doi", "complete")
_FINISH = "Finish them in Review, or add the suggestions to the export."


class _Token(NamedTuple):
    text: str
    start: int
    tag: str
    annotation: Annotation | None


def write_conll(captions: Iterable[Caption], stream: BinaryIO, options: Options) -> None:
    for caption in captions:
        fields = written_fields(caption)
        lines = [f"# {name} = {on_one_line(fields[name])}" for name in _COMMENTS if fields[name]]
        for each in _tagged(caption):
            if isinstance(each, Annotation):
                described = " ".join([each.kind, *_link(each)])
                lines.append(f"# overlapping = {each.start} {each.end} {described}")
            else:
                span = str(each.start), str(each.start + len(each.text))
                lines.append("\t".join([each.text, *span, *_link(each.annotation), each.tag]))
        stream.write("\n".join([*lines, "", ""]).encode())


def write_iob(captions: Iterable[Caption], stream: BinaryIO, options: Options) -> None:
    """spaCy reads a comment as tokens, and the second column as the part of speech."""
    left_out = LeftOut()
    for caption in captions:
        if caption.complete is False and not options.suggestions:
            # Its undecided genes would be tagged as ordinary words.
            left_out.add("caption", "not marked complete", caption.article, _FINISH)
            continue
        lines, starts = ["-DOCSTART- -X- O O", ""], set(sentence_starts(caption.text))
        for each in _tagged(caption):
            if isinstance(each, Annotation):
                left_out.add("mention", "overlapping another", caption.text[each.start : each.end])
                continue
            if each.start in starts and lines[-1] and not each.tag.startswith("I"):
                lines.append("")
            lines.append(f"{each.text} - {_status(each.annotation)} {each.tag}")
        stream.write("\n".join([*lines, "", ""]).encode())
    left_out.tell(options)


def _tagged(caption: Caption) -> Iterator[_Token | Annotation]:
    """One tag a token leaves no room for a mention that overlaps another, which comes whole."""
    position = 0
    for annotation in sorted(caption.annotations, key=lambda a: (a.start, -a.end)):
        if annotation.start < position:
            yield annotation
            continue
        yield from _tokens(caption.text, position, annotation.start, None)
        yield from _tokens(caption.text, annotation.start, annotation.end, annotation)
        position = annotation.end
    yield from _tokens(caption.text, position, len(caption.text), None)


def _tokens(text: str, start: int, end: int, annotation: Annotation | None) -> Iterator[_Token]:
    for number, token in enumerate(_TOKEN.finditer(text, start, end)):
        tag = f"{'I' if number else 'B'}-{annotation.kind}" if annotation else "O"
        yield _Token(token[0], token.start(), tag, annotation)


def _link(annotation: Annotation | None) -> tuple[str, str]:
    identifiers = on_one_line("|".join(annotation.identifiers)) if annotation else ""
    return identifiers or "-", _status(annotation)


def _status(annotation: Annotation | None) -> str:
    if annotation is None or "status" not in annotation.details:
        return "-"
    return status_of(annotation).replace(" ", "-")
