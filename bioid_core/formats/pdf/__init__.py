"""The legends, figures and text of a PDF, read from how its pages look.

`typeset` gives its blocks of text. Then come `openings` and `extents` for the legends, `tables`,
`rooms` and `pairing` for the figures, and last `front_matter`, `doi` and `body`.
"""

from bioid_core.formats.pdf.places import page_picture
from bioid_core.formats.pdf.reading import read_pdf

__all__ = ["page_picture", "read_pdf"]
