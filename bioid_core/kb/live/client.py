"""Asks one provider for JSON, within its rate limit."""

import json
import threading
import time
from collections.abc import Mapping
from typing import Any

from bioid_core.kb import web
from bioid_core.support import http

_TIMEOUT = (2.0, 3.0)
_LONGEST_QUEUE = 1.5
_LARGEST_REPLY = 5_000_000


class UnreachableError(Exception):
    """No answer, or one that asks us to stay away. Never holds the URL, which may hold a key."""

    def __init__(self, wait: float = 0.0) -> None:
        super().__init__()
        self.wait = wait


class UnansweredError(Exception):
    """This search failed, and the next may work."""

    def __init__(self, trouble: str = "gave no usable answer") -> None:
        super().__init__()
        self.trouble = trouble


class Client:
    def __init__(self, service: str, *, interval: float) -> None:
        self._service, self._interval = service, interval
        self._lock = threading.Lock()
        self._next_turn = 0.0

    def get(self, path: str, params: Mapping[str, str]) -> dict[str, Any]:
        """The reply's object; an empty one for "not found"."""
        status, body, wait = self._ask(path, params)
        # NCBI also sends 429 for no reason. The session's own retry would jump the queue.
        if status == 429 and wait <= _LONGEST_QUEUE:
            time.sleep(wait)
            status, body, wait = self._ask(path, params)
        if status == 429 or status >= 500:
            raise UnreachableError(wait)
        if status in (404, 410):
            return {}
        if isinstance(body, dict) and "api key" in str(body.get("error")).lower():
            raise UnansweredError("refuses the key in BIOID_NCBI_API_KEY; correct or unset it")
        if status not in (200, 303) or not isinstance(body, dict):
            raise UnansweredError
        return body

    def _ask(self, path: str, params: Mapping[str, str]) -> tuple[int, object, float]:
        self._wait_for_turn()
        try:
            # A merged entry's 303 names the successor in its body; following it loses `fields`.
            with (
                http.session(retries=0, pause=0, longest_pause=0, seconds=sum(_TIMEOUT)) as session,
                session.get(
                    web.url(self._service, path),
                    params=params,
                    timeout=_TIMEOUT,
                    allow_redirects=False,
                    stream=True,
                ) as response,
            ):
                if (data := http.body(response, _LARGEST_REPLY)) is None:
                    raise UnansweredError
        except (OSError, http.TooSlowError):
            raise UnreachableError from None
        try:
            body = json.loads(data)
        except (ValueError, RecursionError):
            body = None
        limited = isinstance(body, dict) and "rate limit" in str(body.get("error"))
        return 429 if limited else response.status_code, body, http.retry_after(response)

    def _wait_for_turn(self) -> None:
        with self._lock:
            now = time.monotonic()
            turn = max(now, self._next_turn)
            if turn - now > _LONGEST_QUEUE:
                raise UnansweredError
            self._next_turn = turn + self._interval
        time.sleep(turn - now)
