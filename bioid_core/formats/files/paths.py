"""Files, folders and standard input, opened down to single files."""

import hashlib
import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO

from bioid_core.formats.files.packages import without_parts
from bioid_core.formats.files.sources import Source, is_clutter, paste_name
from bioid_core.formats.files.strays import has_papers
from bioid_core.formats.files.unpacking import Failed, Unpacker, opening, read_capped, rereadable
from bioid_core.support.errors import InputError


def open_sources(
    inputs: Iterable[str | Path | Source], *, failed: Failed | None = None
) -> Iterator[Source]:
    """Every file in the inputs. What cannot be opened goes to `failed`, or else is raised."""
    for given in inputs:
        if isinstance(given, Source):
            yield from Unpacker(failed).sources(given)
        elif given == "-":
            yield from _piped("standard input", sys.stdin.buffer, failed)
        else:
            yield from _from_path(Path(given), Path(given).name, failed)


def _from_path(
    path: Path, short_name: str, failed: Failed | None, among_papers: bool = False
) -> Iterator[Source]:
    with opening(str(path), failed):
        if path.is_dir():
            files = _files_under(path, failed)
            if not files:
                raise InputError("the folder holds no files to read.")
            names = [file.relative_to(path).as_posix() for file in files]
            among_papers = has_papers(names)
            for name in without_parts(names, lambda name: _read_file(path / name) or b""):
                yield from _from_path(path / name, name, failed, among_papers)
        elif path.is_fifo() or path.is_char_device():
            with path.open("rb") as stream:
                yield from _piped(str(path), stream, failed)
        else:
            source = Source(
                str(path),
                short_name,
                lambda: path.open("rb"),
                lambda image: _read_file(path.parent / image),
                among_papers,
            )
            yield from Unpacker(failed).sources(source)


def _read_file(path: Path) -> bytes | None:
    return read_capped(lambda: path.open("rb")) if path.is_file() else None


def _files_under(folder: Path, failed: Failed | None) -> list[Path]:
    def unreadable(error: OSError) -> None:
        with opening(error.filename, failed):
            raise error

    files: list[Path] = []
    for parent, folders, names in os.walk(folder, onerror=unreadable):
        folders[:] = [name for name in folders if not is_clutter(name)]
        files += [Path(parent, name) for name in names if not is_clutter(name)]
    # Opening a pipe that lies in a folder would wait for ever.
    return sorted(file for file in files if file.is_file() or not file.exists())


def _piped(name: str, stream: IO[bytes], failed: Failed | None) -> Iterator[Source]:
    digest = hashlib.sha256()
    with opening(name, failed), rereadable(stream, digest.update) as copy:
        yield from Unpacker(failed).sources(Source(name, paste_name(digest.digest()), copy))
