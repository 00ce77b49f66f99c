"""How much the readers take. Each limit lies far above real use; docs/formats.md lists them."""

from bioid_core.support.errors import InputError
from bioid_core.text.captions import MAX_CAPTION_LENGTH

MIB = 2**20

MAX_FILE_SIZE = 1024 * MIB
MAX_WHOLE_FILE_SIZE = 256 * MIB
"""For what cannot be read piece by piece: JSON, JATS, PDF, and Word or Excel once unpacked."""
MAX_UNPACKED_SIZE = 2048 * MIB
MAX_COMPRESSION_RATIO = 500
"""Text packs about 5 to 1 and repetitive XML 50 to 1; a bomb reaches gzip's 1,000 to 1."""
ANY_RATIO_BELOW = 64 * MIB
MAX_NESTING = 4
MAX_MEMBERS = 200_000
MAX_LINE_LENGTH = 16 * MIB
MAX_PDF_PAGES = 1000
MAX_IMAGE_SIZE = 100 * MIB
MAX_IMAGE_PIXELS = 80_000_000
MAX_IMAGES = 200
MAX_UNPAIRED_FIGURES = 20
MAX_FIGURE_PARTS = 12
MAX_PAGE_DEPTH = 200
MAX_SHEET_ROWS = 1_048_576
MAX_CELL_LENGTH = 32_767
"""This and the number of rows are Excel's own limits."""


def check_size(size: int, limit: int, kind: str = "this kind of file") -> None:
    if size > limit:
        advice = (
            "Save a smaller copy." if limit == MAX_IMAGE_SIZE else "Split it into smaller files."
        )
        raise InputError(f"it holds more than {limit // MIB:,} MB, the limit for {kind}. {advice}")


def check_caption_length(length: int, place: str) -> None:
    if length > MAX_CAPTION_LENGTH:
        raise InputError(
            f"{place}: the caption is longer than the limit of {MAX_CAPTION_LENGTH:,} characters. "
            "Split it into figures or panels."
        )
