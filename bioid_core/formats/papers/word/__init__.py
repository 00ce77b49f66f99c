"""A Word manuscript: its figure legends and images, its title, abstract and body."""

import zipfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from posixpath import normpath

from bioid_core.formats.cleaning import unmarked
from bioid_core.formats.files.sources import Source
from bioid_core.formats.files.unpacking import read_capped
from bioid_core.formats.files.xml_parsing import Element, whole_tree
from bioid_core.formats.papers.figure_files import image_beside, read_figures, unpaired_figures
from bioid_core.formats.papers.legends import find_legends
from bioid_core.formats.papers.manuscript import described_paper
from bioid_core.formats.papers.word.numbering import Numbering
from bioid_core.formats.papers.word.paragraphs import ParagraphReader
from bioid_core.formats.papers.word.styles import Styles
from bioid_core.formats.spans import Notice
from bioid_core.text.article import Article, Passage


def read_word(source: Source, report: Notice, *, images: bool = False) -> Iterator[Article]:
    with source.open() as stream, zipfile.ZipFile(stream) as archive:
        styles, numbering = _part(archive, "styles.xml"), _part(archive, "numbering.xml")
        reader = ParagraphReader(Styles(styles), Numbering(numbering))
        blocks = list(reader.blocks(_part(archive, "document.xml")))
        legends, rest = find_legends(blocks, report)
        paper = described_paper(rest)
        notes = (unmarked(block.styled) for block in reader.blocks(_part(archive, "footnotes.xml")))
        passages = (*paper.passages, *(Passage("Footnotes", text) for text in notes if text))
        if any(
            name.startswith("word/embeddings/") and ".xls" in name for name in archive.namelist()
        ):
            report("left out the Excel sheets that are embedded in it. Paste them as Word tables.")
        if images:
            load = _loader(source, archive)
            # Journals ask for the figures as files of their own, named after the labels.
            wanted = ((legend.figure, legend.images or [legend.figure]) for legend in legends)
            others = unpaired_figures(blocks, legends, load)
            paper = replace(
                paper, figures=read_figures(wanted, load, report), unpaired_figures=others
            )
    yield replace(paper, captions=tuple(legend.caption() for legend in legends), passages=passages)


def _part(archive: zipfile.ZipFile, name: str) -> Element | None:
    try:
        member = archive.getinfo(f"word/{name}")
    except KeyError:
        return None
    with archive.open(member) as stream:
        return whole_tree(stream)


def _loader(source: Source, archive: zipfile.ZipFile) -> Callable[[str], bytes | None]:
    relations = _part(archive, "_rels/document.xml.rels")
    targets = {
        each.get("Id", ""): normpath(f"/word/{each.get('Target', '')}".replace("/word//", "/"))[1:]
        for each in (() if relations is None else relations)
    }
    names = set(archive.namelist())

    def load(name: str) -> bytes | None:
        if name not in targets:
            return image_beside(source, name)
        return read_capped(lambda: archive.open(targets[name])) if targets[name] in names else None

    return load
