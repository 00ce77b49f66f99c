"""`bioid annotate` with several processes, and on a real Dask cluster on loopback."""

import csv
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from importlib.resources import files

import pytest

from benchmarks.harness import free_port
from bioid_core.batch import running, work
from bioid_core.formats import read_articles
from bioid_core.support.errors import BioidError
from bioid_core.text.article import Article
from bioid_core.text.captions import Caption

PAPER = files("bioid_app.importing") / "example_paper" / "paper.xml"
# With this many paragraphs, each paper is a piece of work of its own, and still a quick one.
JATS = """<article><front><article-meta><article-id pub-id-type="doi">10.5555/{0}</article-id>
</article-meta></front><body><sec><title>Methods</title><p>Cells express {1} ({2}).</p>{3}</sec>
<fig><label>Figure 1</label><caption><p>Immunoblot of {1} and p62.</p></caption></fig>
</body></article>"""
GLOSSES = [("Zork1", "AT1G01010"), ("Blip2", "YBL078C"), ("Quux3", "FBgn0040373")]
LAST = b"Figure 1. Atg8 in yeast."


@pytest.fixture(scope="module")
def papers(kb, tmp_path_factory):
    """The command for a folder of whole papers and standard input, and one process's table."""
    folder = tmp_path_factory.mktemp("papers")
    (folder / "example.xml").write_bytes(PAPER.read_bytes())
    for n in range(9):
        (folder / f"{n}.xml").write_text(JATS.format(n, *GLOSSES[n % 3], "<p>So.</p>" * 500))
    command = [sys.executable, "-m", "bioid_app", "annotate", folder, "-", "--to", "genes"]
    return command, subprocess.check_output(command, input=LAST)


@contextmanager
def started(*command):
    """`annotate` cannot end before it has been given its standard input."""
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


def first_part(out, run):
    while not (found := list(out.parent.glob("*.parts/*.gz"))):
        assert run.poll() is None
        time.sleep(0.01)
    return found[0]


def test_the_table_that_workers_must_equal_needs_the_papers_text(papers):
    rows = csv.DictReader(papers[1].decode().splitlines(), delimiter="\t")
    found = {(row["article"], row["spellings"]): row for row in rows}
    assert len({article for article, _ in found}) == 11
    assert found["10.5555/1", "Blip2"]["symbol"] == "ATG8"
    assert "YBL078C" in found["10.5555/1", "Blip2"]["evidence"]


def test_a_killed_run_resumes_and_equals_one_process(papers, tmp_path):
    (command, alone), out = papers, tmp_path / "out.tsv"
    with started(*command, "-o", out, "--workers", "1") as run:
        part = first_part(out, run)
    assert not out.exists()
    # A link outlives the clean-up, and shows whether the part was written again.
    (tmp_path / "kept").hardlink_to(part)
    with started(*command, "-o", out, "--workers", "2") as run:
        run.stdin.write(LAST)
        run.stdin.close()
        while run.poll() is None:
            with suppress(FileNotFoundError):
                assert part.samefile(tmp_path / "kept")
            time.sleep(0.01)
    assert (run.returncode, out.read_bytes()) == (0, alone)
    assert not part.parent.exists()


@pytest.mark.parametrize("left", [[".lock"], [".lock", ".draft/half"], [".draft/half"]])
def test_the_parts_go_at_whatever_step_a_write_was_killed(tmp_path, left):
    parts = tmp_path / "out.tsv.parts"
    for path in (parts / f"{'a' * 32}.json.gz", *(parts / f".bioid-0a{end}" for end in left)):
        path.parent.mkdir(exist_ok=True)
        path.touch()
    running.discard(parts)
    assert not parts.exists()


def test_a_users_file_among_the_parts_stays(tmp_path):
    for name in ("notes.txt", f"{'a' * 32}.json.gz"):
        (tmp_path / name).touch()
    running.discard(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]


def test_a_cluster_that_loses_a_worker_equals_one_process(papers, tmp_path):
    distributed = pytest.importorskip("distributed")
    (command, alone), out = papers, tmp_path / "out.tsv"
    address = f"tcp://127.0.0.1:{free_port()}"
    dask = [sys.executable, "-m", "dask"]
    quiet = ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    worker = [*dask, "worker", address, "--host", "127.0.0.1", "--nthreads", "1", "--no-nanny"]
    with ExitStack() as stack:
        stack.enter_context(started(*dask, "scheduler", "--host", address, *quiet))
        workers = [stack.enter_context(started(*worker, *quiet)) for _ in range(2)]
        client = stack.enter_context(distributed.Client(address, timeout=120, set_as_default=False))
        client.wait_for_workers(2, timeout=120)
        run = stack.enter_context(started(*command, "-o", out, "--scheduler", address))
        # Loading the models takes seconds, so the worker is lost with its work in hand.
        while not all(client.processing().values()):
            assert run.poll() is None
            time.sleep(0.05)
        workers[0].kill()
        run.communicate(LAST, timeout=300)
    assert (run.returncode, out.read_bytes()) == (0, alone)


def test_a_worker_is_sent_the_whole_article(pipeline, monkeypatch):
    monkeypatch.setattr(work, "_load", lambda *_: pipeline)
    options = work.Options(model=None, made_with="", organism=None, keep_spans=False)
    (paper,) = read_articles([PAPER])

    def by_a_worker(paper):
        ((_, captions),) = work.unpack([paper], work.annotate_packed(work.pack([paper], options)))
        return captions

    alone = list(pipeline.annotate_all(paper.captions))
    assert by_a_worker(paper) == alone
    # The comparison would notice the loss of either.
    plain = paper.holding(replace(caption, markup=()) for caption in paper.captions)
    for poorer in (replace(paper, passages=()), plain):
        assert [each.mentions for each in by_a_worker(poorer)] != [each.mentions for each in alone]


def article(name, size):
    return Article(name=name).holding([Caption(id="", article="", text="p53")] * size)


def test_a_portion_is_cut_between_articles_unless_one_is_very_long():
    given = [article(*each) for each in zip("ABBCD", (499, 1, 7, 4100, 2), strict=True)]
    sizes = [[(a.name, len(a.captions)) for a in each] for each in work.portions(given)]
    assert sizes == [[("A", 499), ("B", 8)], [("C", 2000)], [("C", 2000)], [("C", 100), ("D", 2)]]


def test_the_input_is_read_no_further_than_the_portion_needs():
    given = (article(str(n), 100) for n in range(1000))
    assert len(next(work.portions(given))) == 5
    assert next(given).name == "6"


def test_a_worker_with_another_model_refuses(kb):
    options = work.Options(model=None, made_with="model 1234", organism=None, keep_spans=False)
    with pytest.raises(BioidError, match="this run uses model 1234"):
        work.annotate_packed(work.pack([article("A", 1)], options))
