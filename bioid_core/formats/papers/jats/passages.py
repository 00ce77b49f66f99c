"""A JATS article's text that is no legend: its body, its back matter and its tables."""

from collections.abc import Iterator

from bioid_core.formats.files.xml_parsing import Element, local_name
from bioid_core.formats.papers.jats.supplements import description, figure_legends
from bioid_core.formats.papers.jats.text import label_of, plain_text, prose
from bioid_core.formats.papers.sections import is_kept, item_label
from bioid_core.formats.papers.tables import ROWS, grid, row_passages
from bioid_core.formats.spans import Notice
from bioid_core.text.article import Passage

_SKIPPED = ("fig", "fig-group", "ref-list", "ack", "fn-group", "bio", "notes")
_SECTIONS = ("sec", "app", "glossary")
_FILES = ("supplementary-material", "media")


def read_passages(article: Element, report: Notice) -> Iterator[Passage]:
    for part in article.iterchildren("{*}body", "{*}back", "{*}floats-group"):
        yield from _within(part, "", report)


def _within(element: Element, section: str, report: Notice) -> Iterator[Passage]:
    """In a paragraph, only the tables and files are left to read."""
    in_text = local_name(element) == "p" or next(element.iterancestors("{*}p"), None) is not None
    for child in element.iterchildren("{*}*"):
        name = local_name(child)
        if name == "table-wrap":
            yield from _table(child, section, report)
        elif name in _FILES:
            yield from _file(child, section, report)
        elif name == "def-item" and not in_text:
            cells = [prose(cell) for cell in child.iterchildren("{*}term", "{*}def")]
            yield from row_passages([cells], section, section or "Abbreviations")
        elif name in _SECTIONS and not section:
            if is_kept(title := plain_text(child.find("{*}title")) or label_of(child)):
                yield from _within(child, title, report)
        elif name not in _SKIPPED:
            if name == "p" and not in_text and (text := prose(child)):
                yield Passage(section, text)
            yield from _within(child, section, report)


def _table(table: Element, section: str, report: Notice) -> Iterator[Passage]:
    title = plain_text(table.find("{*}caption"))
    heading = plain_text(next(table.iterancestors("{*}sec", "{*}app"), table).find("{*}title"))
    names = (name for name in (title, heading) if "table" in name.lower() and len(name) < 40)
    label = label_of(table) or item_label(title) or next(names, "Table").rstrip(".")
    rows = list(row_passages(grid(table.iter(*ROWS), prose), section, label))
    if not rows:
        report(f'line {table.sourceline}: left out "{label}", which is given only as an image.')
    if title:
        yield Passage(section, title, label=label)
    yield from rows
    for note in table.iterfind("{*}table-wrap-foot//{*}p"):
        if text := prose(note):
            yield Passage(section, text, label=label)


def _file(file: Element, section: str, report: Notice) -> Iterator[Passage]:
    """What is said of a table or a movie may tell of the paper's genes."""
    if (text := description(file).text) and not figure_legends(file):
        yield Passage(section, text, label=label_of(file) or item_label(text))
    for table in file.iterchildren("{*}table-wrap"):
        yield from _table(table, section, report)
