"""A Word manuscript: its figure legends and images, its title, abstract and body."""

import zipfile
from collections.abc import Iterator
from dataclasses import replace
from posixpath import normpath

from bioid_core.formats import limits
from bioid_core.formats.files.sources import Source
from bioid_core.formats.files.xml_parsing import Element, whole_tree
from bioid_core.formats.papers.figure_files import image_beside, read_figures
from bioid_core.formats.papers.legends import Legend, find_legends
from bioid_core.formats.papers.manuscript import described_paper
from bioid_core.formats.papers.word.numbering import Numbering
from bioid_core.formats.papers.word.paragraphs import ParagraphReader
from bioid_core.formats.papers.word.styles import Styles
from bioid_core.formats.spans import Notice
from bioid_core.text.article import Article, Figure


def read_word(source: Source, report: Notice, *, images: bool = False) -> Iterator[Article]:
    with source.open() as stream, zipfile.ZipFile(stream) as archive:
        styles, numbering = _part(archive, "styles.xml"), _part(archive, "numbering.xml")
        reader = ParagraphReader(Styles(styles), Numbering(numbering))
        legends, rest = find_legends(list(reader.blocks(_part(archive, "document.xml"))), report)
        paper = described_paper(rest)
        if images:
            paper = replace(paper, figures=_figures(source, archive, legends, report))
    yield replace(paper, captions=tuple(legend.caption() for legend in legends))


def _part(archive: zipfile.ZipFile, name: str) -> Element | None:
    try:
        member = archive.getinfo(f"word/{name}")
    except KeyError:
        return None
    with archive.open(member) as stream:
        return whole_tree(stream)


def _figures(
    source: Source, archive: zipfile.ZipFile, legends: list[Legend], report: Notice
) -> tuple[Figure, ...]:
    relations = _part(archive, "_rels/document.xml.rels")
    targets = {
        each.get("Id", ""): normpath(f"/word/{each.get('Target', '')}".replace("/word//", "/"))[1:]
        for each in (() if relations is None else relations)
    }
    names = set(archive.namelist())

    def load(name: str) -> bytes | None:
        if name not in targets:
            return image_beside(source, name)
        if targets[name] not in names:
            return None
        with archive.open(targets[name]) as stream:
            return stream.read(limits.MAX_IMAGE_SIZE + 1)

    # Journals ask for the figures as files of their own, which authors name after the labels.
    wanted = ((legend.figure, legend.images or [legend.figure]) for legend in legends)
    return read_figures(wanted, load, report)
