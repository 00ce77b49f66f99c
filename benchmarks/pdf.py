"""Processor time and memory for reading PDFs, as they are and with their pages ten times over.

python benchmarks/pdf.py PAPER.pdf ...
"""

import io
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pypdfium2 as pdfium

from bioid_core.formats import Source
from bioid_core.formats.pdf import read_pdf


def repeated(path: Path, times: int) -> tuple[bytes, int]:
    paper, result = pdfium.PdfDocument(path), pdfium.PdfDocument.new()
    for _ in range(times):
        result.import_pages(paper)
    result.save(stream := io.BytesIO())
    return stream.getvalue(), len(result)


def measure(content: bytes, images: bool) -> str:
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    began = time.process_time()
    list(read_pdf(Source.of_bytes("paper", content), lambda message: None, images=images))
    grown = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before
    return f"{time.process_time() - began:.1f} s, {grown / 1024:.0f} MB more memory"


if __name__ == "__main__":
    for path in map(Path, sys.argv[1:]):
        for times, images in ((1, False), (1, True), (10, False)):
            content, pages = repeated(path, times)
            with ProcessPoolExecutor(1) as fresh:
                result = fresh.submit(measure, content, images).result()
            print(f"{path.name}, {pages} pages{' with images' * images}: {result}")
