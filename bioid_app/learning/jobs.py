"""Retraining as a job: one at a time in a data folder, visible to every process.

The job holds a file lock, which the system releases however the process ends. So a record that
says "running" beside a free lock is that of a job that was killed.
"""

import os
import subprocess
import sys
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from filelock import FileLock, Timeout
from pydantic import BaseModel, Field, ValidationError

from bioid_app.access.users import User
from bioid_app.learning.training_sets import estimate
from bioid_core.models.versions import ModelVersion, models_folder
from bioid_core.support.background import BackgroundJob
from bioid_core.support.errors import BioidError, InputError, explain
from bioid_core.support.files import write_file, writing
from bioid_core.support.progress import Progress, silent
from db.queries.decisions import new_decisions
from db.store import Store

_SAVE_SECONDS = 0.5
_START_SECONDS = 120
_LOSS_POINTS = 120
_BUSY = "A retraining is running already. Wait for it, or cancel it."
_KILLED = "The retraining was stopped from outside, or ran out of memory or disk space."


class Cancelled(BioidError):
    """Someone asked the job to stop."""


class Job(BaseModel):
    format: int = 1
    id: str = Field(default_factory=lambda: uuid.uuid4().hex)
    curator: str
    started: datetime = Field(default_factory=lambda: datetime.now(UTC))
    state: Literal["running", "done", "failed", "cancelled"] = "running"
    step: str = "Starting"
    share: float = 0.0
    seconds: float = 0.0
    losses: dict[str, list[tuple[int, float]]] = {}
    """For each model, training steps and the mean loss since the point before."""
    error: str = ""
    version: int | None = None


def latest() -> Job | None:
    """The running job, or else the last one."""
    with _turn():
        job = _read()
        if job and job.state == "running" and not _is_locked():
            job.state, job.error = "failed", _KILLED
    return job


def is_running() -> bool:
    return (job := latest()) is not None and job.state == "running"


def start(
    store: Store, user: User, *, then: Callable[[], None] = lambda: None, unattended: bool = False
) -> None:
    """Retrain in a process of its own, which outlives this one. `then` is called at its end.

    Nobody waits for an `unattended` one, so it keeps to one thread.
    """
    _check(store, user)
    if is_running():
        raise BioidError(_BUSY)
    job_id, log = uuid.uuid4().hex, _path("log")
    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join(sys.path),
        "BIOID_DATABASE_URL": store.engine.url.render_as_string(hide_password=False),
    }
    if unattended:
        environment["OMP_NUM_THREADS"] = "1"
    with writing(log), log.open("ab") as file:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", "bioid_app.learning.worker", job_id, user.name],
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=file,
            stderr=file,
            **_detached(),
        )
    BackgroundJob[int]("Retraining").start(lambda _: process.wait(), then=then)
    deadline = time.monotonic() + _START_SECONDS
    while True:
        gone = process.returncode is not None or time.monotonic() > deadline
        if (job := latest()) and job.id == job_id:
            return
        if gone:
            busy = job and job.state == "running"
            raise BioidError(_BUSY if busy else f"The retraining did not start. See {log}.")
        time.sleep(0.05)


def _detached() -> dict[str, Any]:
    """Out of reach of the terminal's Ctrl+C, and of its closing."""
    if sys.platform == "win32":
        own = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
        return {"creationflags": own | subprocess.BELOW_NORMAL_PRIORITY_CLASS}
    return {"start_new_session": True}


def cancel(user: User) -> None:
    """The job stops at its next step."""
    user.require_admin("cancel a retraining")
    if (job := latest()) is None or job.state != "running":
        raise InputError("No retraining is running.")
    write_file(_path("cancel"), job.id)


def leave_a_core() -> None:
    """Call this before torch is imported. Its threads wait for each other if one lacks a core."""
    os.environ.setdefault("OMP_NUM_THREADS", str(max(1, min(4, (os.cpu_count() or 1) - 1))))


def run(
    store: Store, user: User, *, job_id: str = "", seed: int = 1, progress: Progress = silent
) -> ModelVersion:
    """Retrain in this process."""
    _check(store, user)
    job = Job(curator=user.name)
    job.id = job_id or job.id
    with _running(job, progress) as reporter:
        with store.writing() as db:
            new_decisions.count_anew(db)
        from bioid_app.learning.retraining import make_version
        from bioid_core.models.finetuning import Recipe
        from bioid_core.networks.fitting import TrainingMonitor

        monitor = TrainingMonitor(progress=reporter.progress, loss=reporter.loss)
        version = make_version(store, Recipe(seed=seed), monitor)
        job.version = version.version
    return version


def _check(store: Store, user: User) -> None:
    user.require_admin("retrain the models")
    if shortfall := estimate(store).shortfall():
        raise InputError(shortfall)


class _Reporter:
    def __init__(self, job: Job, also: Progress) -> None:
        self._job, self._also = job, also
        self._losses: dict[str, list[float]] = {}
        self._began = self._saved = time.monotonic()

    def loss(self, part: str, loss: float) -> None:
        self._losses.setdefault(part, []).append(loss)

    def progress(self, step: str, share: float) -> None:
        self._also(step, share)
        is_new = step != self._job.step
        self._job.step, self._job.share = step, share
        if is_new or time.monotonic() - self._saved > _SAVE_SECONDS:
            if _path("cancel").exists() and _path("cancel").read_text("utf-8") == self._job.id:
                raise Cancelled("The retraining was cancelled. The model in use is unchanged.")
            with _turn():
                self.save()

    def save(self) -> None:
        self._saved = time.monotonic()
        self._job.seconds = self._saved - self._began
        self._job.losses = {part: _thinned(losses) for part, losses in self._losses.items()}
        write_file(_path("json"), self._job.model_dump_json())


@contextmanager
def _running(job: Job, progress: Progress) -> Iterator[_Reporter]:
    lock, reporter = FileLock(_path("lock")), _Reporter(job, progress)
    with _turn(), ExitStack() as unless_saved:
        try:
            unless_saved.enter_context(lock.acquire(blocking=False))
        except Timeout:
            raise BioidError(_BUSY) from None
        reporter.save()
        unless_saved.pop_all()
    try:
        yield reporter
        job.state = "done"
    except (Cancelled, KeyboardInterrupt):
        job.state = "cancelled"
        raise
    except BioidError as error:
        job.state, job.error = "failed", str(error)
        raise
    except Exception as error:
        job.state, job.error = "failed", explain("The retraining", error)
        raise BioidError(job.error) from error
    finally:
        with _turn():
            try:
                reporter.save()
            finally:
                lock.release()


def _thinned(losses: list[float]) -> list[tuple[int, float]]:
    size = max(3, len(losses) // _LOSS_POINTS)
    ends = range(size, len(losses) + 1, size)
    return [(end, round(sum(losses[end - size : end]) / size, 4)) for end in ends]


def _path(suffix: str) -> Path:
    return models_folder() / f"retraining.{suffix}"


def _turn() -> FileLock:
    """Held to touch the record or the job's lock, since a look at that lock briefly takes it."""
    return FileLock(_path("turn"))


def _is_locked() -> bool:
    try:
        with FileLock(_path("lock")).acquire(blocking=False):
            return False
    except Timeout:
        return True


def _read() -> Job | None:
    try:
        return Job.model_validate_json(_path("json").read_bytes())
    except (FileNotFoundError, ValidationError):
        return None
