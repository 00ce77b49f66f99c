"""Model versions as files that go from one installation to another."""

import shutil
import zipfile
import zlib
from pathlib import Path
from typing import BinaryIO

import bioid_core
from bioid_core.models.versions import (
    CARD,
    ModelVersion,
    add,
    draft,
    folder_of,
    read_version,
)
from bioid_core.networks.weights import AFTER_DAMAGE, CONTEXT_FILE
from bioid_core.support.errors import InputError
from bioid_core.support.files import damaged

_FILES = (CARD, "recognizer.safetensors", "linker.safetensors", CONTEXT_FILE)
_LARGEST_FILE = 2**30


def export_version(number: int, file: BinaryIO) -> None:
    folder = folder_of(number)
    with zipfile.ZipFile(file, "w", strict_timestamps=False) as archive:
        for name in _FILES:
            if (folder / name).exists():
                archive.write(folder / name, name)


def import_version(source: Path | BinaryIO, name: str) -> ModelVersion:
    """Add a file made by `export_version`, or a folder made by training, once it proves to work."""
    with draft() as folder:
        try:
            if isinstance(source, Path) and source.is_dir():
                for each in (each for each in _FILES if (source / each).exists()):
                    shutil.copyfile(source / each, folder / each)
            else:
                _unpack(source, folder)
        except OSError as error:
            raise InputError(f"Cannot read {name}: {error.strerror or error}.") from error
        except (EOFError, zipfile.BadZipFile, zlib.error, RuntimeError, ValueError) as error:
            raise InputError(f"{name} is damaged or is no exported model: {error}.") from error
        try:
            version = read_version(folder)
            try_out(folder)
        except InputError as error:
            raise InputError(str(error).replace(str(folder), name)) from error
        # Its gate compared it with another installation's model, on that one's articles.
        verdict = f"Imported from {name}, where it is {version.name}."
        return add(
            folder, version.model_copy(update={"base": None, "gate": None, "verdict": verdict})
        )


def try_out(folder: Path) -> None:
    """Raises InputError unless the model loads and annotates a caption."""
    pipeline = bioid_core.load(folder)
    try:
        pipeline.annotate("Immunoblot of p53 in HeLa cells.")
    except (LookupError, TypeError, ValueError, RuntimeError, AttributeError) as error:
        raise damaged(f"The model in {folder}", error, AFTER_DAMAGE) from error


def _unpack(source: Path | BinaryIO, folder: Path) -> None:
    with zipfile.ZipFile(source) as archive:
        for member in archive.infolist():
            if member.filename in _FILES and member.file_size <= _LARGEST_FILE:
                archive.extract(member, folder)
