"""Opening a PDF and its pages, from any thread."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager

import pypdfium2 as pdfium
from PIL.Image import Image

from bioid_core.formats import limits
from bioid_core.formats.files.sources import Source
from bioid_core.support.errors import InputError

# PDFium allows one call at a time in a process, even for different files. Everything is closed
# under this lock too, or the garbage collector would do it in whichever thread it runs.
_ONE_AT_A_TIME = threading.Lock()
_LOCKED = (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY)


class Document:
    def __init__(self, pdf: pdfium.PdfDocument) -> None:
        self._pdf = pdf
        self.length = len(pdf)

    @contextmanager
    def page(self, number: int) -> Iterator[pdfium.PdfPage]:
        """Counted from 1. Other threads wait for this page, not for the whole file."""
        try:
            with _ONE_AT_A_TIME, closing(self._pdf[number - 1]) as page:
                yield page
        except pdfium.PdfiumError as error:
            raise InputError(f"the PDF is damaged or cut off at page {number}.") from error

    def stated(self, key: str) -> str:
        """An entry of the file's properties, such as `Title`."""
        with _ONE_AT_A_TIME:
            try:
                return str(self._pdf.get_metadata_value(key))
            except UnicodeDecodeError:
                return ""

    def picture(
        self, number: int, turn: int, scale: float, crop: tuple[float, ...] = (0, 0, 0, 0)
    ) -> Image:
        """The page with its text upright, less `crop` at the left, bottom, right and top."""
        with self.page(number) as page:
            rotation = (turn - page.get_rotation()) % 360
            with closing(page.render(scale, rotation, crop, draw_annots=False)) as bitmap:
                picture: Image = bitmap.to_pil().convert("RGB")
                return picture


@contextmanager
def opened(source: Source) -> Iterator[Document]:
    limits.check_size(source.size(), limits.MAX_WHOLE_FILE_SIZE)
    with source.open() as stream:
        with _ONE_AT_A_TIME:
            try:
                pdf = pdfium.PdfDocument(stream)
            except pdfium.PdfiumError as error:
                if error.err_code in _LOCKED:
                    raise InputError(
                        "the PDF is encrypted and asks for a password. Save a copy without "
                        "protection."
                    ) from None
                raise InputError("the PDF is damaged or cut off. Download it again.") from error
            document = Document(pdf)
        try:
            if document.length > limits.MAX_PDF_PAGES:
                raise InputError(f"it has more than the limit of {limits.MAX_PDF_PAGES:,} pages.")
            yield document
        finally:
            with _ONE_AT_A_TIME:
                pdf.close()
