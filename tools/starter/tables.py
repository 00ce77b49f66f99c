"""Reads the source tables and writes the starter's."""

import csv
import lzma
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

K = TypeVar("K")
V = TypeVar("V")


class Sources:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def rows(self, name: str) -> Iterator[dict[str, str]]:
        return _rows(self._folder / name)

    def famplex(self, name: str) -> list[list[str]]:
        path = self._folder / "more" / "famplex" / f"{name}.csv"
        return list(csv.reader(path.read_text(encoding="utf-8").splitlines()))


def model_written(name: str) -> Iterator[dict[str, str]]:
    """A small table of names that the sources lack, written by a language model."""
    return _rows(Path(__file__).parent / f"{name}.tsv")


def write_table(path: Path, header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    data = "".join("\t".join(map(str, row)) + "\n" for row in (header, *rows)).encode()
    path.write_bytes(lzma.compress(data) if path.suffix == ".xz" else data)


def unambiguous(pairs: Iterable[tuple[K, V]]) -> dict[K, V]:
    """The keys that have one value."""
    values: dict[K, set[V]] = defaultdict(set)
    for key, value in pairs:
        values[key].add(value)
    return {key: each.pop() for key, each in values.items() if len(each) == 1}


def _rows(path: Path) -> Iterator[dict[str, str]]:
    opener = lzma.open if path.suffix == ".xz" else open
    with opener(path, "rt", encoding="utf-8") as lines:
        yield from csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE, restval="")
