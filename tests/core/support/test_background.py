import errno
import queue
import threading

import pytest

from bioid_core.support.background import BackgroundJob, JobState
from bioid_core.support.errors import DISK_FULL, BioidError


def test_a_job_reports_runs_alone_and_keeps_its_result():
    job, began, go_on, ended = BackgroundJob("Counting"), *(threading.Event() for _ in range(3))

    def work(progress):
        progress("Half way", 0.5)
        began.set()
        go_on.wait(60)
        return 7

    job.start(work, then=ended.set)
    assert began.wait(60) and job.state == JobState("Half way", 0.5)
    with pytest.raises(BioidError, match="Counting is under way already"):
        job.start(work)
    go_on.set()
    assert ended.wait(60) and job.state == JobState(result=7)


def test_each_failure_is_one_line_and_the_job_can_start_again():
    job = BackgroundJob("Counting")
    for error, line in (
        (BioidError("Choose an organism."), "Choose an organism."),
        (OSError(errno.ENOSPC, "No space left on device"), DISK_FULL),
        (KeyError("x"), "Counting failed: KeyError('x')"),
    ):
        ended = threading.Event()

        def work(progress, error=error):
            raise error

        job.start(work, then=ended.set)
        assert ended.wait(60) and job.state == JobState(error=line)


def test_a_repeated_job_outlives_a_failure_and_runs_when_woken():
    job, runs = BackgroundJob("Counting"), queue.Queue()

    def work(progress):
        runs.put(threading.get_ident())
        raise BioidError("Not now.")

    job.repeat(work, seconds=3600)
    first = runs.get(timeout=60)
    job.repeat(work, seconds=3600)
    assert runs.get(timeout=60) == first
