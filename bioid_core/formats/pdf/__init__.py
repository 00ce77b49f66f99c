"""The legends, figures and text of a PDF, read from how its pages look.

Each step has a module: `glyphs` and `fonts`, `lines`, `furniture`, `blocks`, then `legends` for
where one opens and `extents` for where it ends, and last `front_matter` and `figures`.
"""

from bioid_core.formats.pdf.places import page_picture
from bioid_core.formats.pdf.reading import locate_legends, read_pdf
from bioid_core.text.article import LegendPlace

__all__ = ["LegendPlace", "locate_legends", "page_picture", "read_pdf"]
