"""Archives and compressed files, unpacked within their limits."""

import gzip
import io
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, BinaryIO

from bioid_core.formats import limits
from bioid_core.formats.files.packages import without_parts
from bioid_core.formats.files.sources import Beside, Source, is_clutter
from bioid_core.formats.files.strays import has_papers
from bioid_core.support.errors import InputError

Failed = Callable[[InputError], None]
Opener = Callable[[], IO[bytes] | None]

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

_GZIP, _XZ = b"\x1f\x8b", b"\xfd7zXZ"
_ZIP_END = 66_000
_IN_MEMORY = 4 * limits.MIB


class _Refused(InputError):
    """An error that already names its file."""


@contextmanager
def opening(name: str, failed: Failed | None) -> Iterator[None]:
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


def read_capped(opener: Opener) -> bytes:
    """No more than shows that an image is past its limit."""
    with opener() or io.BytesIO() as stream:
        return stream.read(limits.MAX_IMAGE_SIZE + 1)


@contextmanager
def rereadable(
    stream: IO[bytes], seen: Callable[[bytes], None]
) -> Iterator[Callable[[], BinaryIO]]:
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
                limits.check_size(file.tell(), limits.MAX_FILE_SIZE, "an unpacked file")
                chunk = stream.read(limits.MIB)
                seen(chunk)
        yield lambda: path.open("rb")


class _TooMuch(Exception):
    """Ends the whole input, where other errors end one member of it."""


class Unpacker:
    """Unpacks one input, with one allowance for all its layers."""

    def __init__(self, failed: Failed | None) -> None:
        self._failed = failed
        self._allowance = self._unpacked = self._members = 0

    def sources(self, source: Source) -> Iterator[Source]:
        with opening(source.name, self._failed):
            size = source.size()
            limits.check_size(size, limits.MAX_FILE_SIZE, "a file")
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
            rereadable(stream, self._count) as copy,
        ):
            inner = replace(source, short_name=source.short_name.removesuffix(suffix), open=copy)
            yield from self._unpack(inner, depth)

    def _tar(self, source: Source, depth: int) -> Iterator[Source]:
        with source.open() as packed, tarfile.open(fileobj=packed, mode="r:") as archive:
            yield from self._members_of(source, _tar_members(archive), depth)
            # tarfile takes a cut or a damaged header for the end, which is a block of zeros.
            packed.seek(archive.offset)
            if packed.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
                raise EOFError("its end is missing")

    def _zip(self, source: Source, depth: int) -> Iterator[Source]:
        with source.open() as packed, zipfile.ZipFile(packed) as archive:
            yield from self._members_of(source, _zip_members(archive), depth)

    def _members_of(
        self, archive: Source, members: Iterable[tuple[str, Opener]], depth: int
    ) -> Iterator[Source]:
        files: list[tuple[str, Opener]] = []
        others: list[tuple[str, Opener]] = []
        for name, opener in members:
            (others if is_clutter(name) else files).append((name.removeprefix("./"), opener))
            if self._members + len(files) > limits.MAX_MEMBERS:
                raise _too_many()
        self._members += len(files)
        images, openers = _Images(others, self._allowance), dict(files)
        kept = set(without_parts(list(openers), lambda name: read_capped(openers[name])))
        among_papers = has_papers(kept)
        for name, opener in files:
            if name in kept:
                path = f"{archive.name}/{name}"
                with (
                    opening(path, self._failed),
                    opener() or io.BytesIO() as stream,
                    rereadable(stream, self._count) as copy,
                ):
                    beside = partial(images.read, name.rpartition("/")[0])
                    yield from self._unpack(Source(path, name, copy, beside, among_papers), depth)


class _Images:
    """An archive's images. They have an allowance of their own, so that they cost no caption."""

    def __init__(self, members: Iterable[tuple[str, Opener]], allowance: int) -> None:
        self._openers = {name.lower(): opener for name, opener in members}
        self._left = allowance

    def read(self, folder: str, path: str) -> bytes | None:
        name = f"{folder}/{path}" if folder else path
        if not (opener := self._openers.get(name.lower())):
            return None
        if self._left < 0:
            raise InputError("the archive's images unpack to more than the limit for its size.")
        content = read_capped(opener)
        self._left -= len(content)
        return content


def images_in_zip(archive: zipfile.ZipFile) -> Beside:
    """By their names alone, for an article that came apart from them."""
    members = ((name.rpartition("/")[2], opener) for name, opener in _zip_members(archive))
    return partial(_Images(members, limits.MAX_UNPACKED_SIZE).read, "")


def _tar_members(archive: tarfile.TarFile) -> Iterator[tuple[str, Opener]]:
    # What lies before a cut is still read; the cut is found afterwards.
    with suppress(tarfile.ReadError):
        yield from ((m.name, partial(archive.extractfile, m)) for m in archive if m.isfile())


def _zip_members(archive: zipfile.ZipFile) -> Iterator[tuple[str, Opener]]:
    for member in archive.infolist():
        if not member.filename.endswith("/"):
            yield member.filename, partial(archive.open, member)


def _too_many() -> _TooMuch:
    return _TooMuch(f"it holds more than the limit of {limits.MAX_MEMBERS:,} files.")


def _is_document(source: Source) -> bool:
    """Word, Excel and OpenDocument files are zip archives too."""
    count = stated_entries(source)
    # The count includes folders, so near the limit only the directory itself can tell.
    if count > 2 * limits.MAX_MEMBERS:
        raise _too_many()
    if count > limits.MAX_MEMBERS:
        return False
    with source.open() as stream, zipfile.ZipFile(stream) as archive:
        names = set(archive.namelist())
    # MECA has a mimetype file, as OpenDocument has.
    is_open_document = "mimetype" in names and "manifest.xml" not in names
    return is_open_document or not names.isdisjoint(("[Content_Types].xml", "word/document.xml"))


def stated_entries(source: Source) -> int:
    """From the record that ends a zip, since zipfile would first load the whole directory."""
    with source.open() as stream:
        stream.seek(max(source.size() - _ZIP_END, 0))
        end = stream.read()
    start = end.rfind(b"PK\x06\x07") - 56
    is_large = start >= 0 and end.startswith(b"PK\x06\x06", start)
    return int.from_bytes(end[start + 32 : start + 40], "little") if is_large else 0
