"""Files in and out. Readers recognise a format by its content; offsets leave as code points."""

from bioid_core.formats.article_names import published_name
from bioid_core.formats.files.paths import open_sources
from bioid_core.formats.files.sources import Source
from bioid_core.formats.lists.table_columns import TableLayout
from bioid_core.formats.one_file import table_layout
from bioid_core.formats.papers.europe_pmc import fetch_figures, fetch_published
from bioid_core.formats.reading import (
    read_articles,
    read_captions,
    read_file,
    read_pasted,
    read_source,
)
from bioid_core.formats.supplements import as_supplement, is_supplement
from bioid_core.formats.writers.table import write_table
from bioid_core.formats.writers.writing import FORMATS, write_captions, write_suggestions

__all__ = [
    "FORMATS",
    "Source",
    "TableLayout",
    "as_supplement",
    "fetch_figures",
    "fetch_published",
    "is_supplement",
    "open_sources",
    "published_name",
    "read_articles",
    "read_captions",
    "read_file",
    "read_pasted",
    "read_source",
    "table_layout",
    "write_captions",
    "write_suggestions",
    "write_table",
]
