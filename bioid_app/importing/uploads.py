"""Reads uploads for the preview, before anything is stored."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from bioid_core import formats
from bioid_core.formats import Source, TableLayout
from bioid_core.formats.files.images import SUFFIXES
from bioid_core.formats.files.recognition import recognise
from bioid_core.support.errors import InputError
from bioid_core.text.captions import Caption


@dataclass
class Upload:
    captions: list[Caption] = field(default_factory=list)
    """Of the files that could be read whole; an archive may hold others."""
    errors: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    layout: TableLayout | None = None
    """Where the upload is one table."""
    pdfs: list[tuple[Source, range]] = field(default_factory=list)
    """Each with the positions of its captions."""


def is_image(name: str) -> bool:
    return name.lower().endswith(SUFFIXES)


def read_upload(name: str, data: bytes, columns: Mapping[str, str] | None = None) -> Upload:
    upload = Upload()

    def failed(error: InputError) -> None:
        upload.errors.append(str(error))

    for at, source in enumerate(formats.open_sources([Source.of_bytes(name, data)], failed=failed)):
        try:
            upload.layout = None if at else formats.table_layout(source)
            captions = list(
                formats.read_source(source, columns=columns, report=upload.warnings.append)
            )
        except InputError as error:
            failed(error)
            continue
        if recognise(source) == "pdf":
            with source.open() as stream:  # An archive's member cannot be opened again later.
                kept = Source.of_bytes(source.name, stream.read())
            upload.pdfs.append(
                (kept, range(len(upload.captions), len(upload.captions) + len(captions)))
            )
        upload.captions += captions
    return upload


def with_images(files: Iterable[tuple[str, bytes]]) -> Iterator[Caption]:
    """The preview has reported the files that cannot be read."""
    return formats.read_whole_files(Source.together(files), failed=lambda error: None, images=True)
