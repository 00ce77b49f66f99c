"""`bioid annotate` with several processes, and on a real Dask cluster on loopback."""

import io
import json
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace

import pytest

from benchmarks.harness import free_port
from bioid_app.importing.examples import example_captions
from bioid_core.batch import work
from bioid_core.formats import write_suggestions
from bioid_core.support.errors import BioidError
from bioid_core.text.captions import Caption

ANNOTATE = [sys.executable, "-m", "bioid_app", "annotate"]
NAMES = ["p62 in MEFs", "Atg8 in yeast", "p53 and GFP", "nothing", "α-tubulin"]


@pytest.fixture(scope="module")
def corpus(kb, tmp_path_factory):
    """A file of six pieces of work, and what one process makes of it."""
    path = tmp_path_factory.mktemp("batch") / "captions.jsonl"
    rows = [
        {"id": str(n), "article": f"A{n // 100}", "text": NAMES[n % 7 % 5]} for n in range(3000)
    ]
    path.write_text("\n".join(map(json.dumps, rows)))
    return path, subprocess.check_output([*ANNOTATE, path])


@contextmanager
def started(*command):
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


def first_part(out, run):
    while not (found := list(out.parent.glob("*.parts/*.gz"))):
        assert run.poll() is None
        time.sleep(0.01)
    return found[0]


def test_a_killed_run_resumes_and_equals_one_process(corpus, tmp_path):
    (path, alone), out = corpus, tmp_path / "out.jsonl"
    command = [*ANNOTATE, path, "-o", out, "--workers", "2"]
    with started(*command) as run:
        part = first_part(out, run)
    assert not out.exists()
    # A link outlives the clean-up, and shows whether the part was written again.
    (tmp_path / "kept").hardlink_to(part)
    with started(*command) as run:
        while run.poll() is None:
            with suppress(FileNotFoundError):
                assert part.samefile(tmp_path / "kept")
            time.sleep(0.01)
    assert (run.returncode, out.read_bytes()) == (0, alone)
    assert not part.parent.exists()


def test_a_cluster_that_loses_a_worker_equals_one_process(corpus, tmp_path):
    distributed = pytest.importorskip("distributed")
    (path, alone), out = corpus, tmp_path / "out.jsonl"
    address = f"tcp://127.0.0.1:{free_port()}"
    dask = [sys.executable, "-m", "dask"]
    quiet = ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    worker = [*dask, "worker", address, "--host", "127.0.0.1", "--nthreads", "1", "--no-nanny"]
    with ExitStack() as stack:
        stack.enter_context(started(*dask, "scheduler", "--host", address, *quiet))
        workers = [stack.enter_context(started(*worker, *quiet)) for _ in range(2)]
        with distributed.Client(address, timeout=120, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        run = stack.enter_context(started(*ANNOTATE, path, "-o", out, "--scheduler", address))
        first_part(out, run)
        workers[0].kill()
        assert run.poll() is None
        assert run.wait(300) == 0
    assert out.read_bytes() == alone


def test_a_worker_is_sent_the_whole_article(pipeline, monkeypatch):
    monkeypatch.setattr(work, "_load", lambda *_: pipeline)
    options = work.Options(model=None, made_with="", organism=None, keep_spans=False)
    captions = example_captions()

    def by_a_worker(captions):
        return list(work.unpack(captions, work.annotate_packed(work.pack(captions, options))))

    def table(annotated):
        write_suggestions(annotated, "genes", file := io.BytesIO())
        return file.getvalue()

    def mentions(annotated):
        return [each.mentions for each in annotated]

    alone = list(pipeline.annotate_all(captions))
    assert by_a_worker(captions) == alone
    assert table(by_a_worker(captions)) == table(alone)
    # The comparison would notice the loss of either.
    without_body = [replace(c, paper=replace(c.paper, passages=())) for c in captions]
    for poorer in (without_body, [replace(c, markup=()) for c in captions]):
        assert mentions(by_a_worker(poorer)) != mentions(alone)


def test_a_worker_with_another_model_refuses(kb):
    options = work.Options(model=None, made_with="model 1234", organism=None, keep_spans=False)
    with pytest.raises(BioidError, match="this run uses model 1234"):
        work.annotate_packed(work.pack([Caption(id="", article="", text="p53")], options))
