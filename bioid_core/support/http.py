"""The manners that every request to an outside service shares."""

import io
import math
import time
from http.client import HTTPResponse
from socket import socket
from typing import Any, Self

import requests
from requests.adapters import HTTPAdapter
from urllib3 import BaseHTTPResponse, Retry
from urllib3.exceptions import InvalidHeader, MaxRetryError

from bioid_core.support.errors import BioidError

REPLY_SECONDS = 60.0

_PASSING = (408, 429, *range(500, 600))


class TooSlowError(BioidError):
    """A reply trickles in. It is not asked for again, which would only take as long."""


def session(
    *,
    retries: int,
    pause: float,
    longest_pause: float,
    seconds: float | None = None,
    least_rate: float = math.inf,
) -> requests.Session:
    """Asks again after a failed connection or a passing error, and then gives the last reply.

    Pauses start at `pause` and double, or follow `Retry-After`. A reply that asks for more than
    `longest_pause` is given at once. A body that breaks off is the caller's to ask for again.

    A whole reply may take `seconds`. A large file earns more time while it keeps coming at
    `least_rate` bytes a second.
    """
    retry = _Retry(
        retries,
        status_forcelist=_PASSING,
        backoff_factor=pause,
        backoff_max=longest_pause,
        raise_on_status=False,
    )
    made = requests.Session()
    made.headers["User-Agent"] = "bioid-curator"
    for scheme in ("http://", "https://"):
        made.mount(scheme, _TimedAdapter(retry, seconds or REPLY_SECONDS, least_rate))
    return made


def retry_after(response: requests.Response | BaseHTTPResponse) -> float:
    """The seconds that the server asks us to wait; 0 if it does not say."""
    try:
        return Retry().parse_retry_after(response.headers.get("Retry-After", "0"))
    except (InvalidHeader, ValueError, OverflowError):
        return 0.0


def body(response: requests.Response, limit: int) -> bytes | None:
    """Of a streamed reply; None as soon as it passes `limit` bytes."""
    content = bytearray()
    for chunk in response.iter_content(1 << 16):
        content += chunk
        if len(content) > limit:
            return None
    return bytes(content)


class _TimedAdapter(HTTPAdapter):
    """A timeout bounds only the wait for the next byte, of the headers as of the body."""

    def __init__(self, retry: Retry, seconds: float, least_rate: float) -> None:
        super().__init__(max_retries=retry)
        self._pace = seconds, least_rate

    def get_connection_with_tls_context(self, *arguments: Any, **named: Any) -> Any:
        pool: Any = super().get_connection_with_tls_context(*arguments, **named)
        pace = self._pace

        class TimedResponse(HTTPResponse):
            def __init__(self, source: socket, *arguments: Any, **named: Any) -> None:
                super().__init__(source, *arguments, **named)
                self.fp = io.BufferedReader(_TimedReader(self.fp.detach(), pool.host, *pace))

        usual = type(pool).ConnectionCls
        pool.ConnectionCls = type(usual.__name__, (usual,), {"response_class": TimedResponse})
        return pool


class _TimedReader(io.RawIOBase):
    def __init__(self, source: Any, host: str, seconds: float, least_rate: float) -> None:
        self._source, self._host = source, host
        self._seconds, self._least_rate = seconds, least_rate
        self._deadline = time.monotonic() + seconds

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count: int = self._source.readinto(buffer)
        now = time.monotonic()
        self._deadline = min(self._deadline + count / self._least_rate, now + self._seconds)
        if count and now > self._deadline:
            raise TooSlowError(
                f"{self._host} is answering too slowly, so nothing was taken from it. "
                "Check the connection, or try again later."
            )
        return count

    def close(self) -> None:
        self._source.close()
        super().close()


class _Retry(Retry):
    def get_retry_after(self, response: BaseHTTPResponse) -> float:
        return retry_after(response)

    def get_backoff_time(self) -> float:
        """urllib3 would make its first retry at once."""
        return float(min(self.backoff_max, self.backoff_factor * 2 ** (len(self.history) - 1)))

    def increment(self, *arguments: Any, **named: Any) -> Self:
        if (response := named.get("response")) and retry_after(response) > self.backoff_max:
            raise MaxRetryError(named["_pool"], "")
        return super().increment(*arguments, **named)
