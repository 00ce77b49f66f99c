"""The manners that every request to an outside service shares."""

from typing import Any, Self

import requests
from requests.adapters import HTTPAdapter
from urllib3 import BaseHTTPResponse, Retry
from urllib3.exceptions import InvalidHeader, MaxRetryError

_PASSING = (408, 429, *range(500, 600))


def session(*, retries: int, pause: float, longest_pause: float) -> requests.Session:
    """Asks again after a failed connection or a passing error, and then gives the last reply.

    Pauses start at `pause` and double, or follow `Retry-After`. A reply that asks for more than
    `longest_pause` is given at once. A body that breaks off is the caller's to ask for again.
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
        made.mount(scheme, HTTPAdapter(max_retries=retry))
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
