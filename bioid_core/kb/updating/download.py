"""Fetches files, resumes those that break off, and takes none that is not whole."""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar
from urllib.parse import urlsplit

import requests

from bioid_core.support import http
from bioid_core.support.errors import BioidError, InputError
from bioid_core.support.progress import Progress

_ATTEMPTS = 4
_MOST_BREAKS = 200
_TIMEOUT = (10, 90)
_LEAST_BYTES_A_SECOND = 2_000
_CHUNK = 1 << 16
_KEPT_SECONDS = 2 * 24 * 3600
_NEXT_STEP = (
    "The knowledge base is unchanged. Try again later, which goes on from here, or use "
    "`bioid kb build` on local files."
)

T = TypeVar("T")


class DownloadError(BioidError):
    """A file could not be had, even after retries."""


class RefusedError(DownloadError):
    """The server has no such file, or does not understand the query."""


class BrokenError(Exception):
    """What arrived is not whole, and another attempt may bring it."""

    def __init__(self, cause: str, *, advanced: bool = False) -> None:
        super().__init__(cause)
        self.advanced = advanced
        """Whether a part arrived that the next attempt goes on from."""


def until_whole(what: str, attempt: Callable[[], T]) -> T:
    """The session retries connections and statuses, but cannot know that a body is broken."""
    failures = 0
    for _ in range(_MOST_BREAKS):
        try:
            return attempt()
        except BrokenError as error:
            cause, failures = str(error), failures + (not error.advanced)
        if failures == _ATTEMPTS:
            break
    raise DownloadError(f"Cannot download {what}: {cause}. {_NEXT_STEP}")


@contextmanager
def reply(
    url: str, params: Mapping[str, str] | None = None, headers: Mapping[str, str] | None = None
) -> Iterator[requests.Response]:
    host, name = urlsplit(url).hostname, urlsplit(url).path.rpartition("/")[2]
    asked = {"Accept-Encoding": "identity", **(headers or {})}
    with http.session(
        retries=_ATTEMPTS - 1,
        pause=2,
        longest_pause=120,
        seconds=_TIMEOUT[1],
        least_rate=_LEAST_BYTES_A_SECOND,
    ) as session:
        try:
            response = session.get(url, params=params, headers=asked, timeout=_TIMEOUT, stream=True)
        except requests.RequestException as error:
            raise DownloadError(
                f"Cannot download {name}: {host} cannot be reached. {_NEXT_STEP}"
            ) from error
        with response:
            if (status := response.status_code) not in ((200, 206, 416) if headers else (200,)):
                kind = RefusedError if status in (400, 404) else DownloadError
                raise kind(f"Cannot download {name}: {host} answered {status}. {_NEXT_STEP}")
            try:
                yield response
            except requests.RequestException as error:
                raise BrokenError("the download was cut off") from error


class Folder:
    """Downloads stay here until an update has used them, so that a second try goes on."""

    def __init__(self, path: Path, progress: Progress) -> None:
        self._path, self._progress = path, progress
        path.mkdir(exist_ok=True)
        for file in path.iterdir():
            if file.stat().st_mtime < time.time() - _KEPT_SECONDS:  # NCBI's files change daily.
                file.unlink()

    def file(self, name: str, fill: Callable[[Path], None], check: Callable[[Path], None]) -> Path:
        """`fill` writes it, and `check` raises BrokenError or InputError unless it is whole."""
        path, part = self._path / name, self._path / f"{name}.part"

        def attempt() -> None:
            fill(part)
            try:
                check(part)
            except (BrokenError, InputError) as error:
                part.unlink()
                cause = str(error) if isinstance(error, BrokenError) else "it arrived incomplete"
                raise BrokenError(cause) from error
            part.replace(path)

        if not path.exists():
            until_whole(name, attempt)
        return path

    def save(self, url: str, part: Path, params: Mapping[str, str] | None = None) -> None:
        """Goes on from what `part` holds, if the server's file is still the same one."""
        step, mark = f"Downloading {part.stem}", part.with_suffix(".validator")
        had = part.stat().st_size if part.exists() and mark.exists() else 0
        validator = mark.read_text("latin-1") if had else ""
        headers = {"Range": f"bytes={had}-", "If-Range": validator} if validator else None
        self._progress(step, 0.0)
        try:
            with reply(url, params, headers) as response:
                if response.status_code == 200:
                    had = 0
                    part.write_bytes(b"")
                    mark.write_text(_validator(response), "latin-1")
                elif not response.headers.get("Content-Range", "").startswith(f"bytes {had}-"):
                    part.unlink()
                    raise BrokenError("the server cannot go on where it stopped")
                self._append(response, part, step)
        except BrokenError as error:
            # Only a server that has shown that it resumes earns further attempts.
            error.advanced = had > 0 and part.exists() and part.stat().st_size > had
            raise

    def _append(self, response: requests.Response, part: Path, step: str) -> None:
        length = response.headers.get("Content-Length", "")
        with part.open("ab") as file:
            size = file.tell() + int(length) if length.isdecimal() else 0
            for count, chunk in enumerate(response.iter_content(_CHUNK)):
                file.write(chunk)
                if size and count % 16 == 0:
                    self._progress(step, min(1.0, file.tell() / size))


def _validator(response: requests.Response) -> str:
    """What `If-Range` may name the file by. Empty where its bytes are not those that are saved."""
    if "Content-Encoding" in response.headers:
        return ""
    tag = response.headers.get("ETag", "")
    return tag if tag.startswith('"') else response.headers.get("Last-Modified", "")
