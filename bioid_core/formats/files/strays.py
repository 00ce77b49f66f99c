"""Files that lie among papers and are none: failed downloads, and notes such as a README."""

import re
from collections.abc import Iterable
from pathlib import PurePosixPath

from bioid_core.support.errors import InputError

_PAPERS = {".pdf": "PDF", ".docx": "Word file", ".xml": "XML file", ".nxml": "XML file"}
_PROMISED = _PAPERS | {".xlsx": "Excel file", ".zip": "archive", ".html": "web page"}
_NOTES = re.compile(
    r"(?:.*[\W_])?(?:read[ _-]?me|licen[cs]e|copying|copyright|changelog|manifest|checksums?"
    r"|(?:md5|sha[0-9]*)sums?)(?:[\W_].*)?",
    re.IGNORECASE,
)
_REFUSAL = re.compile(
    r"\W*(?:(?:http\S*|error(?: code)?:?) ?)*(?:[45][0-9]{2}\b|1020\b)?\W*(?:forbidden|bad gateway"
    r"|(?:page |file )?not found|access denied|unauthori[sz]ed|too many requests"
    r"|internal server error|service (?:temporarily )?unavailable|gateway time-?out)\b.{0,200}",
    re.IGNORECASE | re.DOTALL,
)


def has_papers(names: Iterable[str]) -> bool:
    return any(PurePosixPath(name).suffix.lower() in _PAPERS for name in names)


def is_note(name: str) -> bool:
    """Whether a text file's name says that it is about the other files."""
    return bool(_NOTES.fullmatch(PurePosixPath(name).name))


def check_name(name: str, content: str) -> None:
    """Refuses a file that is called a PDF or a Word file, and is `content` instead."""
    if name.lower().endswith((".pdf", ".docx")):
        raise _failed(name, content)


def check_download(name: str, text: str) -> None:
    """For plain text without a figure's label."""
    if PurePosixPath(name).suffix.lower() in _PROMISED or _REFUSAL.fullmatch(text):
        raise _failed(name, f'a text that starts with "{text[:40]}"')


def _failed(name: str, content: str) -> InputError:
    kind = _PROMISED.get(PurePosixPath(name).suffix.lower(), "paper")
    return InputError(f"it is no {kind}, but {content}. If its download failed, download it again.")
