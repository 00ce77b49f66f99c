"""Asks both providers at once, remembers their answers, and never keeps the curator waiting."""

import threading
import time
from collections.abc import Callable, Collection, Iterable
from concurrent.futures import Future, wait
from dataclasses import dataclass, field, replace
from functools import partial

from bioid_core.kb.entry import Entry
from bioid_core.kb.live import ncbi, uniprot
from bioid_core.kb.live.client import Client, UnansweredError, UnreachableError
from bioid_core.kb.organisms import HUMAN, MOUSE
from bioid_core.support.errors import InputError
from bioid_core.text.folding import fold
from bioid_core.text.identifiers import parse_identifier

_DEADLINE = 5.0
_REST = 60.0
"""Seconds for which a provider that could not be reached is left alone."""
_CACHED_NAMES = 2_000
_CACHED_SECONDS = 24 * 3600
# Anything longer is a passage pasted by mistake, which must not leave the machine.
_LONGEST_NAME = 100

Find = Callable[[Client, str, str | None], list[Entry]]


@dataclass(frozen=True)
class LiveResult:
    entries: list[Entry] = field(default_factory=list)
    notice: str = ""
    """Empty unless there is something to tell. Each trouble is told once, until it has passed."""

    def beyond(self, found: Iterable[Entry], organisms: Collection[int]) -> list[Entry]:
        """The entries that a local search did not find, of these organisms or else of any."""
        known = {each for entry in found for each in entry.identifiers}
        new = (entry for entry in self.entries if entry.key not in known)
        return [entry for entry in new if not organisms or entry.tax_id in organisms]


class _Provider:
    def __init__(self, label: str, client: Client, find: Find) -> None:
        self.label, self._client, self._find = label, client, find
        self._lock = threading.Lock()
        self._cache: dict[str, tuple[float, Future[list[Entry]]]] = {}
        self._resting_until: float | None = None
        self._told = ""

    def start(self, name: str, identifier: str | None) -> Future[list[Entry]]:
        with self._lock:
            now, resting_until = time.monotonic(), self._resting_until
            expiry, future = self._cache.get(name, (0.0, Future()))
            if now >= expiry and (resting_until is None or now >= resting_until):
                future = Future()
                self._cache[name] = now + _CACHED_SECONDS, future
                if len(self._cache) > _CACHED_NAMES:
                    del self._cache[next(iter(self._cache))]
                if resting_until is not None:
                    self._resting_until = now + _REST
                # A daemon, because a name server that does not answer must not hold up the exit.
                run = partial(self._run, name, identifier, future)
                threading.Thread(target=run, name="live search", daemon=True).start()
            if resting_until is not None and not (now < expiry and future.done()):
                # The trouble has been told. Whether it has passed is found out in the background.
                future = Future()
                future.set_result([])
            return future

    def outcome(self, future: Future[list[Entry]]) -> tuple[list[Entry], str]:
        """The entries, and the trouble if it has not been told yet."""
        with self._lock:
            if future.done() and not future.exception():
                return future.result(), ""
            if not future.done():
                self._resting_until = time.monotonic() + _REST
            error = future.exception() if future.done() else None
            trouble = error.trouble if isinstance(error, UnansweredError) else "cannot be reached"
            told, self._told = self._told, trouble
            return [], "" if told == trouble else trouble

    def _run(self, name: str, identifier: str | None, future: Future[list[Entry]]) -> None:
        try:
            entries = self._find(self._client, name, identifier)
        except Exception as error:  # A reply of an unforeseen shape must not stop the review.
            with self._lock:
                self._cache.pop(name, None)
                if isinstance(error, UnreachableError):
                    self._resting_until = time.monotonic() + max(_REST, error.wait)
                    future.set_exception(error)
                else:
                    known = isinstance(error, UnansweredError)
                    future.set_exception(error if known else UnansweredError())
        else:
            with self._lock:
                self._resting_until, self._told = None, ""
                future.set_result(entries)


class Searcher:
    def __init__(self) -> None:
        self._providers = (
            _Provider("NCBI Gene", Client("NCBI", interval=ncbi.INTERVAL), ncbi.find),
            _Provider("UniProt", Client("UNIPROT", interval=uniprot.INTERVAL), uniprot.find),
        )

    def search(self, name: str) -> LiveResult:
        name = " ".join(name.split())
        if not fold(name) or len(name) > _LONGEST_NAME or not name.isprintable():
            return LiveResult()
        try:
            identifier = parse_identifier(name)
        except InputError:
            return LiveResult()
        futures = [provider.start(name, identifier) for provider in self._providers]
        wait(futures, _DEADLINE)
        entries: list[Entry] = []
        troubles: dict[str, list[str]] = {}
        for provider, future in zip(self._providers, futures, strict=True):
            found, trouble = provider.outcome(future)
            entries += found
            if trouble:
                troubles.setdefault(trouble, []).append(provider.label)
        told = "; ".join(f"{' and '.join(labels)} {each}" for each, labels in troubles.items())
        notice = f"{told}. Search goes on with the local knowledge base." if told else ""
        return LiveResult(_ranked(_joined(entries), name), notice)


def _joined(entries: Iterable[Entry]) -> list[Entry]:
    """One entry for a gene and its proteins, named as NCBI names it."""
    joined: dict[str, Entry] = {}
    for entry in entries:
        first = joined.setdefault(entry.key, entry)
        joined[entry.key] = replace(
            first,
            **{  # type: ignore[arg-type]
                column: tuple(dict.fromkeys(getattr(first, column) + getattr(entry, column)))
                for column in ("synonyms", "designations", "swissprot", "trembl", "entry_names")
            },
        )
    return list(joined.values())


def _ranked(entries: list[Entry], name: str) -> list[Entry]:
    """The providers' own order can put another species' unreviewed entry first."""
    folded = fold(name)
    return sorted(
        entries,
        key=lambda entry: (
            folded not in map(str.lower, entry.names()),
            not entry.swissprot,
            entry.tax_id not in (HUMAN, MOUSE),
            fold(entry.symbol) != folded,
        ),
    )
