"""Hands work to an executor, keeps what is finished, and gives the results in order."""

import hashlib
import multiprocessing
import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from bioid_core.batch.work import Annotated, Options, annotate_packed, pack, unpack
from bioid_core.support.errors import BioidError, InputError
from bioid_core.support.files import clear_drafts, write_file, writing
from bioid_core.text.article import Article

_CONNECT_SECONDS = 10


@dataclass(frozen=True)
class Workers:
    executor: Executor
    count: Callable[[], int]
    failures: tuple[type[BaseException], ...]
    """What the executor raises when it lost its workers."""


@contextmanager
def local_workers(count: int) -> Iterator[Workers]:
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _end_with_parent)
    try:
        yield Workers(pool, lambda: count, (BrokenExecutor,))
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def cluster_workers(address: str) -> Iterator[Workers]:
    """Dask gives a lost worker's tasks to the others."""
    try:
        import distributed
    except ImportError as error:
        raise InputError('A cluster needs an optional extra: pip install ".[cluster]"') from error
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot reach a Dask scheduler at {address}: {error}.") from error
    with client:
        yield Workers(
            client.get_executor(pure=False),
            lambda: sum(client.nthreads().values()),
            (CancelledError, distributed.KilledWorker, OSError),
        )


def annotate_with(
    workers: Workers, portions: Iterable[list[Article]], options: Options, *, parts: Path | None
) -> Iterator[Annotated]:
    """Finished work is kept in the folder `parts`, where a second run finds it."""
    waiting: deque[tuple[list[Article], Path | None, Future[bytes] | None]] = deque()

    def finish() -> Iterator[Annotated]:
        portion, path, future = waiting.popleft()
        result = future.result() if future else path.read_bytes() if path else b""
        if path and future:
            _keep(path, result)
        return unpack(portion, result)

    try:
        for portion in portions:
            packed = pack(portion, options)
            path = parts and parts / f"{hashlib.sha256(packed).hexdigest()[:32]}.json.gz"
            is_done = path is not None and path.exists()
            future = None if is_done else workers.executor.submit(annotate_packed, packed)
            waiting.append((portion, path, future))
            # Enough to keep every worker busy, and no more, so that the input is streamed.
            while len(waiting) > 2 * max(1, workers.count()):
                yield from finish()
        while waiting:
            yield from finish()
    except workers.failures as error:
        advice = " Run the same command again to go on from here." * bool(parts)
        raise BioidError(f"The workers were lost: {error!r:.200}.{advice}") from error


def discard(parts: Path) -> None:
    """Once the output is whole. Whatever else the folder holds is not ours, and stays."""
    clear_drafts(parts, lock_age=0)
    with suppress(OSError):
        for path in parts.glob("[0-9a-f]" * 32 + ".json.*"):
            path.unlink()
        parts.rmdir()


def _keep(path: Path, result: bytes) -> None:
    with writing(path.parent):
        path.parent.mkdir(exist_ok=True)
    write_file(path, result)


def _end_with_parent() -> None:
    """A pool's workers would otherwise wait for ever after their parent was killed."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
