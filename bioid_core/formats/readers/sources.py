"""Files, folders, standard input and archives, opened down to single files."""

import gzip
import hashlib
import io
import lzma
import os
import sys
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import IO, BinaryIO

from bioid_core.formats import limits
from bioid_core.support.errors import InputError

Failed = Callable[[InputError], None]

# zipfile raises RuntimeError for a password or an unknown method, and ValueError for a bad offset.
UNPACKING_ERRORS = (
    OSError,
    EOFError,
    RuntimeError,
    ValueError,
    zlib.error,
    lzma.LZMAError,
    tarfile.TarError,
    zipfile.BadZipFile,
)

# What articles and corpora are shipped with, and never holds a caption.
_COMPANIONS = (".jpg", ".jpeg", ".png", ".gif", ".tif", ".tiff", ".eps", ".dtd", ".key")
_SYSTEM_NAMES = ("__MACOSX", "Thumbs.db", "desktop.ini")
_GZIP, _XZ = b"\x1f\x8b", b"\xfd7zXZ"
_IN_MEMORY = 4 * limits.MIB


@dataclass(frozen=True, slots=True)
class Source:
    """One file. It can be opened again and again, until `open_sources` yields the next."""

    name: str
    """For messages: the path, through any archives."""
    short_name: str
    """The name within its folder or archive; the article of captions that state none."""
    open: Callable[[], BinaryIO]

    @classmethod
    def of_bytes(cls, name: str, data: bytes) -> "Source":
        return cls(name, PurePosixPath(name).name, partial(io.BytesIO, data))

    def head(self, length: int) -> bytes:
        with self.open() as stream:
            return stream.read(length)

    def size(self) -> int:
        with self.open() as stream:
            return stream.seek(0, os.SEEK_END)


def paste_name(content: bytes) -> str:
    """A name for text that has none; the same text gets the same name."""
    return f"Pasted {hashlib.sha256(content).hexdigest()[:6]}"


def open_sources(
    inputs: Iterable[str | Path | Source], *, failed: Failed | None = None
) -> Iterator[Source]:
    """Every file in the inputs. What cannot be opened goes to `failed`, or else is raised."""
    for given in inputs:
        if isinstance(given, Source):
            yield from _Unpacker(failed).sources(given)
        elif given == "-":
            yield from _piped("standard input", sys.stdin.buffer, failed)
        else:
            yield from _from_path(Path(given), Path(given).name, failed)


class _Refused(InputError):
    """An error that already names its file."""


@contextmanager
def _opening(name: str, failed: Failed | None) -> Iterator[None]:
    try:
        yield
    except _Refused:
        raise
    except UNPACKING_ERRORS as error:
        refusal = _Refused(f"{name}: {_cause(error)}")
        if failed is None:
            raise refusal from error
        failed(refusal)


def _cause(error: Exception) -> str:
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, FileNotFoundError):
        return "there is no such file or folder."
    if isinstance(error, OSError) and error.strerror:
        return f"it cannot be read ({error.strerror})."
    if "encrypted" in str(error):
        return "it is protected by a password. Unpack it first."
    return f"the archive is damaged or cut off ({error})."


def _from_path(path: Path, short_name: str, failed: Failed | None) -> Iterator[Source]:
    with _opening(str(path), failed):
        if path.is_dir():
            files = _files_under(path, failed)
            if not files:
                raise InputError("the folder holds no files to read.")
            for file in files:
                yield from _from_path(file, file.relative_to(path).as_posix(), failed)
        elif path.is_fifo() or path.is_char_device():
            with path.open("rb") as stream:
                yield from _piped(str(path), stream, failed)
        else:
            source = Source(str(path), short_name, lambda: path.open("rb"))
            yield from _Unpacker(failed).sources(source)


def _files_under(folder: Path, failed: Failed | None) -> list[Path]:
    def unreadable(error: OSError) -> None:
        with _opening(error.filename, failed):
            raise error

    files: list[Path] = []
    for parent, folders, names in os.walk(folder, onerror=unreadable):
        folders[:] = [name for name in folders if not _is_clutter(name)]
        files += [Path(parent, name) for name in names if not _is_clutter(name)]
    # Opening a pipe that lies in a folder would wait for ever.
    return sorted(file for file in files if file.is_file() or not file.exists())


def _is_clutter(name: str) -> bool:
    return name.lower().endswith(_COMPANIONS) or any(
        (part.startswith((".", "~$")) and part != "..") or part in _SYSTEM_NAMES
        for part in PurePosixPath(name).parts
    )


def _piped(name: str, stream: IO[bytes], failed: Failed | None) -> Iterator[Source]:
    digest = hashlib.sha256()
    with _opening(name, failed), _copy(stream, digest.update) as copy:
        yield from _Unpacker(failed).sources(Source(name, paste_name(digest.digest()), copy))


@contextmanager
def _copy(stream: IO[bytes], seen: Callable[[bytes], None]) -> Iterator[Callable[[], BinaryIO]]:
    """Make a stream readable again and again. A member's own name never reaches the disk."""
    chunk = stream.read(_IN_MEMORY)
    seen(chunk)
    if len(chunk) < _IN_MEMORY:
        yield partial(io.BytesIO, chunk)
        return
    with TemporaryDirectory(prefix="bioid-", ignore_cleanup_errors=True) as folder:
        path = Path(folder, "unpacked")
        with path.open("wb") as file:
            while chunk:
                file.write(chunk)
                limits.check_size(file.tell(), limits.MAX_FILE_SIZE)
                chunk = stream.read(limits.MIB)
                seen(chunk)
        yield lambda: path.open("rb")


class _TooMuch(Exception):
    """Ends the whole input, where other errors end one member of it."""


class _Unpacker:
    """Unpacks one input, with one allowance for all its layers."""

    def __init__(self, failed: Failed | None) -> None:
        self._failed = failed
        self._allowance = self._unpacked = self._members = 0

    def sources(self, source: Source) -> Iterator[Source]:
        with _opening(source.name, self._failed):
            size = source.size()
            limits.check_size(size, limits.MAX_FILE_SIZE)
            plausible = max(limits.ANY_RATIO_BELOW, size * limits.MAX_COMPRESSION_RATIO)
            self._allowance = min(plausible, limits.MAX_UNPACKED_SIZE)
            try:
                yield from self._unpack(source, 0)
            except _TooMuch as error:
                raise InputError(f"{error} Unpack it yourself and give the files.") from None

    def _count(self, chunk: bytes) -> None:
        self._unpacked += len(chunk)
        if self._unpacked > self._allowance:
            raise _TooMuch(
                f"it unpacks to more than {self._allowance // limits.MIB:,} MB, the limit for an "
                "archive of its size."
            )

    def _unpack(self, source: Source, depth: int) -> Iterator[Source]:
        head = source.head(512)
        if head.startswith((_GZIP, _XZ)):
            unpack = self._compressed
        elif head[257:263] in (b"ustar\0", b"ustar "):
            unpack = self._tar
        elif head.startswith((b"PK\x03\x04", b"PK\x05\x06")) and not _is_document(source):
            unpack = self._zip
        else:
            yield source
            return
        if depth == limits.MAX_NESTING:
            raise _TooMuch(f"its archives are nested deeper than the limit of {depth} layers.")
        members = self._members
        yield from unpack(source, depth + 1)
        if unpack != self._compressed and members == self._members:
            raise InputError("the archive holds no files to read.")

    def _compressed(self, source: Source, depth: int) -> Iterator[Source]:
        module, suffix = (gzip, ".gz") if source.head(2) == _GZIP else (lzma, ".xz")
        with (
            source.open() as packed,
            module.open(packed) as stream,
            _copy(stream, self._count) as copy,
        ):
            inner = Source(source.name, source.short_name.removesuffix(suffix), copy)
            yield from self._unpack(inner, depth)

    def _tar(self, source: Source, depth: int) -> Iterator[Source]:
        with source.open() as packed, tarfile.open(fileobj=packed, mode="r:") as archive:
            for member in archive:
                if member.isfile() and not _is_clutter(member.name):
                    opener = partial(archive.extractfile, member)
                    yield from self._member(source, member.name, opener, depth)
            # tarfile takes a cut or a damaged header for the end, which is a block of zeros.
            packed.seek(archive.offset)
            if packed.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
                raise EOFError("its end is missing")

    def _zip(self, source: Source, depth: int) -> Iterator[Source]:
        with source.open() as packed, zipfile.ZipFile(packed) as archive:
            for member in archive.infolist():
                if not member.filename.endswith("/") and not _is_clutter(member.filename):
                    opener = partial(archive.open, member)
                    yield from self._member(source, member.filename, opener, depth)

    def _member(
        self, archive: Source, name: str, opener: Callable[[], IO[bytes] | None], depth: int
    ) -> Iterator[Source]:
        self._members += 1
        if self._members > limits.MAX_MEMBERS:
            raise _TooMuch(f"it holds more than the limit of {limits.MAX_MEMBERS:,} files.")
        name = name.removeprefix("./")
        path = f"{archive.name}/{name}"
        with (
            _opening(path, self._failed),
            opener() or io.BytesIO() as stream,
            _copy(stream, self._count) as copy,
        ):
            yield from self._unpack(Source(path, name, copy), depth)


def _is_document(source: Source) -> bool:
    """Word, Excel and OpenDocument files are zip archives too."""
    with source.open() as stream, zipfile.ZipFile(stream) as archive:
        return not {"[Content_Types].xml", "word/document.xml", "mimetype"}.isdisjoint(
            archive.namelist()
        )
