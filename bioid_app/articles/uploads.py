"""Reads an upload for the preview, before anything is stored."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from bioid_core import formats
from bioid_core.formats import Source, TableLayout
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


def read_upload(name: str, data: bytes, columns: Mapping[str, str] | None = None) -> Upload:
    upload = Upload()

    def failed(error: InputError) -> None:
        upload.errors.append(str(error))

    for at, source in enumerate(formats.open_sources([Source.of_bytes(name, data)], failed=failed)):
        try:
            upload.layout = None if at else formats.table_layout(source)
            captions = formats.read_source(source, columns=columns, report=upload.warnings.append)
            upload.captions += list(captions)
        except InputError as error:
            failed(error)
    return upload
