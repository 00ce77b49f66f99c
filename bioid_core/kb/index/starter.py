"""Reads the starter knowledge base, which `tools/build_starter.py` makes and the package ships."""

import lzma
from collections.abc import Iterator
from itertools import chain

from bioid_core.kb.index.columns import Columns
from bioid_core.kb.organisms import Organism, as_organism
from bioid_core.support.home import PACKAGE_DATA
from bioid_core.text.identifiers import UNIPROT

VERSION = "starter-3"
"""Change this with the files, so that users' indexes are built again."""
DATED = "2013 to 2026"
ENTRY_COUNT = 762_850
INDEX_BYTES = 190_000_000
"""Roughly, for showing progress."""

_BYTES_A_BATCH = 2_000_000
_RETIRED = "secondary", "primary"


def table(name: str) -> Iterator[Columns]:
    path = PACKAGE_DATA / "kb" / name
    with (lzma.open if path.suffix == ".xz" else open)(path, "rb") as file:
        header = file.readline().decode().split()
        while lines := file.read(_BYTES_A_BATCH) + file.readline():
            cells = lines.decode().replace("\r", "").replace("\n", "\t").split("\t")[:-1]
            yield {column: cells[at :: len(header)] for at, column in enumerate(header)}


def organisms() -> list[Organism]:
    return [
        as_organism(dict(zip(columns, row, strict=True)))
        for columns in table("organisms.tsv")
        for row in zip(*columns.values(), strict=True)
    ]


def entries() -> Iterator[Columns]:
    yield from table("genes.tsv.xz")
    yield from table("proteins.tsv.xz")


def retired() -> Iterator[tuple[str, str]]:
    """Each retired identifier with a successor."""
    return chain.from_iterable(
        zip(*([UNIPROT + each for each in columns[name]] for name in _RETIRED), strict=True)
        for columns in table("secondary_accessions.tsv.xz")
    )
