"""Time and peak memory of reading files that grow tenfold.

Run `python -m benchmarks.reading [FORMAT...] [CAPTIONS...]` on Linux or macOS. Each file is read in
a process of its own, so that one reader's peak does not hide another's.
"""

import multiprocessing
import resource
import sys
import time
import zipfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from bioid_core.formats import read_articles, write_captions
from bioid_core.text.captions import Annotation, Caption

SIZES = (1_000, 10_000)
FORMATS = (
    "text",
    "tsv",
    "csv",
    "jsonl",
    "pubtator",
    "bioc",
    "bioc-json",
    "jats",
    "word",
    "html",
    "tei",
)
TEXT = (
    "Immunoblot of p62 in Atg5−/− MEFs that were starved for 2 h or treated with 5 µM rapamycin. "
    "Lysates were resolved on gradient gels, and the bands of three independent experiments were "
    "measured. Bars show the mean ± SEM; a two-tailed test was used for comparison {number}."
)
ANNOTATIONS = (
    Annotation(14, 17, "protein", ("Uniprot:Q64337",)),
    Annotation(21, 25, "gene", ("NCBI gene:11793",)),
)
# A whole paper: its frame, and a paragraph and a legend that is repeated, with an italic in each.
PAPERS = {
    "jats": (
        "<article><body>{}</body></article>",
        "<p>{text}</p><fig><label>{label}</label><caption><p>{text}</p></caption></fig>",
        "<italic>Atg5</italic>",
    ),
    "word": (
        "<document><body>{}</body></document>",
        "<p><r><t>{text}</t></r></p><p><r><t>{label}. {text}</t></r></p>",
        "</t></r><r><rPr><i/></rPr><t>Atg5</t></r><r><t>",
    ),
    "html": (
        "<html><body>{}</body></html>",
        "<p>{text}</p><figure><figcaption>{label}. {text}</figcaption></figure>",
        "<i>Atg5</i>",
    ),
    "tei": (
        "<TEI><text><body>{}</body></text></TEI>",
        "<div><p>{text}</p></div><figure><head>{label}</head><figDesc>{text}</figDesc></figure>",
        '<hi rend="italic">Atg5</hi>',
    ),
}


def captions(count: int) -> Iterator[Caption]:
    for number in range(1, count + 1):
        text, article = TEXT.format(number=number), f"PMC{number // 20 + 1}"
        yield Caption(id=f"Figure {number}", article=article, text=text, annotations=ANNOTATIONS)


def paper(format: str, count: int) -> bytes:
    frame, part, italic = PAPERS[format]
    parts = (part.format(label=c.id, text=c.text.replace("Atg5", italic)) for c in captions(count))
    return frame.format("".join(parts)).encode()


def write(path: Path, format: str, count: int) -> None:
    with path.open("wb") as stream:
        if format == "text":
            stream.writelines(f"{c.id}. {c.text}\n\n".encode() for c in captions(count))
        elif format == "word":
            with zipfile.ZipFile(stream, "w") as archive:
                archive.writestr("word/document.xml", paper(format, count))
        elif format in PAPERS:
            stream.write(paper(format, count))
        else:
            write_captions(captions(count), format, stream)


def read(path: Path) -> tuple[int, float, float]:
    """The number of captions, CPU seconds, and the process's peak memory in MB."""
    start = time.process_time()
    count = sum(len(article.captions) for article in read_articles([path]))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return count, time.process_time() - start, peak / 2 ** (20 if sys.platform == "darwin" else 10)


def main() -> None:
    print("| Format | Captions | File, MB | CPU seconds | Peak memory, MB |\n|---|--:|--:|--:|--:|")
    context = multiprocessing.get_context("spawn")
    with (
        TemporaryDirectory() as folder,
        ProcessPoolExecutor(1, context, max_tasks_per_child=1) as pool,
    ):
        path = Path(folder, "captions")
        sizes = [int(each) for each in sys.argv[1:] if each.isdecimal()]
        for format in [each for each in sys.argv[1:] if not each.isdecimal()] or FORMATS:
            for size in sizes or SIZES:
                pool.submit(write, path, format, size).result()
                count, seconds, peak = pool.submit(read, path).result()
                megabytes = path.stat().st_size / 2**20
                print(f"| {format} | {count:,} | {megabytes:.1f} | {seconds:.2f} | {peak:.0f} |")


if __name__ == "__main__":
    main()
