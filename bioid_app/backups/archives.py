"""A backup as a file: a zip archive, and a list of its files with their checksums."""

import hashlib
import json
import re
import shutil
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from io import BytesIO
from pathlib import Path

from pydantic import BaseModel

from bioid_core.formats.files.sources import Source
from bioid_core.formats.files.unpacking import stated_entries
from bioid_core.support import files
from bioid_core.support.errors import BioidError, InputError, is_disk_full
from bioid_core.support.progress import Progress
from db.store import FILE_NAME

FORMAT = 2
"""Format 1 held the store, the models and `kb/lab.json`."""
ACCESS = "access.restored.toml"
MAX_FILES = 500_000
MAX_LIST_SIZE = 100_000_000

# No other name is read from an archive, so none can lead out of the data folder.
MEMBER = re.compile(
    rf"bioid\.sqlite|{re.escape(ACCESS)}|figures/[0-9a-f]{{64}}\.jpg"
    r"|kb/((lab|active|live)\.json|[0-9][\w-]*\.v[0-9]+\.sqlite)"
    r"|models/(active\.json|[0-9]+(/\w[\w.-]*)+)"
)
_MANIFEST = "backup.json"
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, LookupError, RuntimeError, TypeError)


class Manifest(BaseModel):
    format: int = FORMAT
    created: datetime
    store: str = ""
    """The store's own id; format 1 has none."""
    files: dict[str, str]
    """The SHA-256 of each."""


def pack(path: Path, members: Mapping[str, Path | bytes], store: str, progress: Progress) -> None:
    """Leaves out a file that has been deleted since it was listed."""
    if len(members) >= MAX_FILES:
        raise InputError(f"A backup holds at most {MAX_FILES:,} files, and there are more.")
    digests = {}
    with zipfile.ZipFile(path, "w", compresslevel=1) as packed:
        for done, (name, source) in enumerate(members.items()):
            progress("Packing", done / len(members))
            packed.compression = zipfile.ZIP_STORED if ".jpg" in name else zipfile.ZIP_DEFLATED
            try:
                file = BytesIO(source) if isinstance(source, bytes) else source.open("rb")
            except FileNotFoundError:
                continue
            digest = hashlib.sha256()
            with file, packed.open(name, "w", force_zip64=True) as member:
                while chunk := file.read(2**20):
                    digest.update(chunk)
                    member.write(chunk)
            digests[name] = digest.hexdigest()
        manifest = Manifest(created=datetime.now(UTC), store=store, files=digests)
        packed.writestr(_MANIFEST, manifest.model_dump_json(indent=1))


def read_manifest(path: Path) -> Manifest:
    with _opened(path) as packed:
        return _manifest(packed, path)


def unpack(path: Path, folder: Path, progress: Progress) -> Manifest:
    with _opened(path) as packed:
        manifest = _manifest(packed, path)
        size = sum(packed.getinfo(name).file_size for name in manifest.files)
        if size > (free := shutil.disk_usage(folder).free):
            raise InputError(
                f"{path} unpacks to {size / 1e6:,.0f} MB, and the data folder's disk has "
                f"{free / 1e6:,.0f} MB free. Nothing was changed."
            )
        for done, (name, digest) in enumerate(manifest.files.items()):
            progress("Checking the backup", done / len(manifest.files))
            with Path(packed.extract(name, folder)).open("rb") as file:
                if hashlib.file_digest(file, "sha256").hexdigest() != digest:
                    raise ValueError(f"{name} does not match its checksum")
    return manifest


def _past_the_limits(path: Path) -> InputError:
    return InputError(
        f"{path} is past the limits of a backup: {MAX_FILES:,} files, and "
        f"{MAX_LIST_SIZE // 10**6} MB for their list. Nothing was changed."
    )


@contextmanager
def _opened(path: Path) -> Iterator[zipfile.ZipFile]:
    if not path.is_file():
        raise InputError(f"There is no file {path}.")
    try:
        if stated_entries(Source(str(path), path.name, lambda: path.open("rb"))) > MAX_FILES:
            raise _past_the_limits(path)
        with zipfile.ZipFile(path) as packed:
            yield packed
    except (*_DAMAGE, ValueError, OSError) as error:
        if isinstance(error, BioidError) or is_disk_full(error):
            raise
        if isinstance(error, PermissionError):
            raise InputError(f"Cannot read {path}: {error.strerror}.") from error
        raise files.damaged(path, error, "Nothing was changed. Use another backup.") from error


def _manifest(packed: zipfile.ZipFile, path: Path) -> Manifest:
    if _MANIFEST not in packed.namelist():
        raise InputError(f"{path} is no backup: it holds no {_MANIFEST}.")
    if len(packed.infolist()) > MAX_FILES or packed.getinfo(_MANIFEST).file_size > MAX_LIST_SIZE:
        raise _past_the_limits(path)
    fields = json.loads(packed.read(_MANIFEST))
    files.check_format(path, fields["format"], FORMAT)
    manifest = Manifest.model_validate(fields)
    if FILE_NAME not in manifest.files or not all(map(MEMBER.fullmatch, manifest.files)):
        raise ValueError("it lists the wrong files")
    return manifest
