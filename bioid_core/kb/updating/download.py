"""Fetches files with retries, and takes none that is not whole."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from time import sleep
from typing import TypeVar
from urllib.parse import urlsplit

import requests

from bioid_core.kb import web
from bioid_core.support.errors import BioidError, InputError
from bioid_core.support.progress import Progress

_PAUSES = (1.0, 4.0, 15.0)
_LONGEST_PAUSE = 120.0
_TIMEOUT = (10, 120)
_CHUNK = 1 << 16

T = TypeVar("T")


class DownloadError(BioidError):
    """A file could not be had, even after retries."""


class NotFoundError(DownloadError):
    """The server says that it has no such file."""


class PassingError(Exception):
    """Trouble that another attempt may not meet."""

    def __init__(self, cause: str, wait: float = 0.0) -> None:
        super().__init__(cause)
        self.wait = wait


def with_retries(what: str, attempt: Callable[[], T], progress: Progress) -> T:
    """An InputError from `attempt` means that what arrived was not whole, so it is retried too."""
    pauses = list(_PAUSES)
    while True:
        try:
            return attempt()
        except (PassingError, InputError) as error:
            cause = str(error) if isinstance(error, PassingError) else "it arrived incomplete"
            if not pauses:
                raise DownloadError(
                    f"Cannot download {what}: {cause} ({len(_PAUSES) + 1} attempts). The knowledge "
                    "base is unchanged. Try again later, or use `bioid kb build` on local files."
                ) from error
            progress(f"Trying {what} again: {cause}", 0.0)
            sleep(min(_LONGEST_PAUSE, max(pauses.pop(0), getattr(error, "wait", 0.0))))


@contextmanager
def reply(url: str, params: Mapping[str, str] | None = None) -> Iterator[requests.Response]:
    host, name = urlsplit(url).hostname, urlsplit(url).path.rpartition("/")[2]
    headers = web.HEADERS | {"Accept-Encoding": "identity"}
    try:
        with requests.get(url, params, headers=headers, timeout=_TIMEOUT, stream=True) as response:
            status = response.status_code
            if status in (408, 429) or status >= 500:
                raise PassingError(f"{host} answered {status}", web.retry_after(response))
            if status != 200:
                kind = NotFoundError if status == 404 else DownloadError
                raise kind(f"{host} answered {status} for {name}. The knowledge base is unchanged.")
            yield response
    except requests.exceptions.ChunkedEncodingError as error:
        raise PassingError("the download was cut off") from error
    except requests.RequestException as error:
        raise PassingError(f"{host} cannot be reached") from error


def save(
    url: str, path: Path, progress: Progress, *, params: Mapping[str, str] | None = None
) -> None:
    step = f"Downloading {path.name}"
    progress(step, 0.0)
    with reply(url, params) as response, path.open("wb") as file:
        length = response.headers.get("Content-Length", "")
        size = int(length) if length.isdecimal() else 0
        for count, chunk in enumerate(response.iter_content(_CHUNK)):
            file.write(chunk)
            if size and count % 16 == 0:
                progress(step, min(1.0, file.tell() / size))
        if file.tell() < size and "Content-Encoding" not in response.headers:
            raise PassingError("the download was cut off")
