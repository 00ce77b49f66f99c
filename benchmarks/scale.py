"""Every page and the queue, with 100,000 captions and 1,000,000 decisions stored.

Run `python -m benchmarks.scale GOLD [FOLDER]`. The gold's articles are imported and decided through
the app's functions, and then copied until the store is full; the last copies stay undecided. With
FOLDER the store is kept there, and used again.
"""

import logging
import math
import os
import sqlite3
import statistics
import sys
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from streamlit.testing.v1 import AppTest

import bioid_core
from bioid_app.access.users import User, local_user
from bioid_app.articles import resources
from bioid_app.importing.adding import add_captions
from bioid_app.review import events, queue
from bioid_app.review.recording import record
from bioid_app.review.serving.desks import Caller
from bioid_app.review.serving.moves import Move, move
from bioid_app.review.serving.view import Look, view
from bioid_app.suggesting.storing import suggest_stale
from bioid_core.formats import read_captions
from db.queries.decisions import log
from db.queries.papers.suggestions import read_suggestions
from db.records import GENES
from db.store import Store

CAPTIONS, DECISIONS, UNDECIDED_SHARE = 100_000, 1_000_000, 0.1
PAGES = Path(__file__).parents[1] / "pages"

# For each table, the columns that hold ids, and whose ids they are.
_SUGGESTED = {
    "articles": {"id": "articles"},
    "captions": {"id": "captions", "article_id": "articles"},
    "priorities": {"caption_id": "captions", "article_id": "articles"},
    "suggestions": {"caption_id": "captions"},
    "names": {"caption_id": "captions", "article_id": "articles"},
}
_DECIDED = {
    "actions": {"id": "actions", "article_id": "articles"},
    "decisions": {
        "id": "decisions",
        "replaces_id": "decisions",
        "action_id": "actions",
        "caption_id": "captions",
    },
    "states": {"article_id": "articles", "caption_id": "captions", "decision_id": "decisions"},
    "assignments": {"article_id": "articles"},
}


def decide_again(store: Store, user: User, article: int) -> None:
    """As the desk would: an action for each mention, here over the imported ones."""
    with store.reading() as db:
        states = log.read_states(db, article, user.id)
        suggested = {each.place: each for each in read_suggestions(db, article)}
    sent: list[events.Decide] = []
    for decision in (each for each in states.values() if each.outcome in GENES):
        caption, start, end = decision.place
        shown = suggested.get(decision.place)
        verdict = events.Verdict(
            span=events.Span(caption=caption, start=start, end=end, text=decision.text),
            outcome="linked" if decision.picks else "no_id",
            chosen=[events.SentEntry(key=pick.identifier) for pick in decision.picks],
            shown=list(shown.candidates) if shown else [],
            no_id_score=min(1.0, shown.no_id_score) if shown else None,
        )
        number = len(sent) + 1
        sent.append(events.Decide(number=number, article=article, verdict=verdict, seconds=2.0))
    record(store, resources.current_pipeline().kb, user, f"client {article}", sent)


def copy_articles(path: str) -> None:
    with closing(sqlite3.connect(path)) as db, db:
        sizes = {
            table: db.execute(f"SELECT max(id) FROM {table}").fetchone()[0]
            for table in ("articles", "captions", "actions", "decisions")
        }
        decided = math.ceil(DECISIONS / sizes["decisions"])
        copies = max(
            math.ceil(CAPTIONS / sizes["captions"]), round(decided / (1 - UNDECIDED_SHARE))
        )
        for copy in range(1, copies):
            for table, ids in (_SUGGESTED | (_DECIDED if copy < decided else {})).items():
                changed = {name: f"{name} + {copy * sizes[of]}" for name, of in ids.items()}
                changed |= {
                    "key": f"key || ' copy {copy}'",
                    "draw": "abs(random() % 1000000) / 1e6",
                }
                columns = [row[1] for row in db.execute(f"PRAGMA table_info({table})")]
                values = ", ".join(changed.get(name, f'"{name}"') for name in columns)
                first, of = next(iter(ids.items()))
                db.execute(
                    f"INSERT INTO {table} SELECT {values} FROM {table} WHERE {first} <= {sizes[of]}"
                )


def fill(store: Store, user: User, gold: str) -> None:
    pipeline = resources.current_pipeline()
    imported = add_captions(store, pipeline.kb, None, read_captions([gold]), as_decisions=user.name)
    suggest_stale(store, pipeline)
    for article in imported.article_ids:
        decide_again(store, user, article)
    copy_articles(str(store.engine.url.database))


def report(name: str, work: Callable[[], object], times: int) -> None:
    wall, cpu = [], []
    for _ in range(times):
        start = time.perf_counter(), time.process_time()
        work()
        wall.append(1000 * (time.perf_counter() - start[0]))
        cpu.append(1000 * (time.process_time() - start[1]))
    median = statistics.median
    print(f"| {name} | {median(wall):.0f} | {max(wall):.0f} | {median(cpu):.0f} |", flush=True)


def run_page(path: str) -> None:
    """As `app.py` does. Streamlit runs this function's source alone, so it has its own imports."""
    import contextlib
    import runpy

    from bioid_app.web.session import PageEnded

    with contextlib.suppress(PageEnded):
        runpy.run_path(path, run_name="__main__")


def draw_page(path: Path) -> None:
    page = AppTest.from_function(run_page, args=(str(path),), default_timeout=120).run()
    if page.exception or page.error:
        raise RuntimeError(f"{path.name} failed: {page.exception or page.error}")


def main(gold: str, folder: str) -> None:
    os.environ["BIOID_HOME"] = os.environ.get("BIOID_TEST_HOME", folder)
    os.environ["BIOID_DATABASE_URL"] = f"sqlite:///{folder}/store"
    logging.getLogger("streamlit.runtime.scriptrunner_utils.script_run_context").disabled = True
    bioid_core.tune_process()  # As the server does.
    is_new = not Path(folder, "store").exists()
    store = resources.current_store()
    user = local_user(store)
    if is_new:
        fill(store, user, gold)
    with store.reading() as db:
        for table in ("captions", "decisions"):
            print(f"{db.exec_driver_sql(f'SELECT count(*) FROM {table}').scalar():,} {table}")
    print("| | Median, ms | Slowest, ms | Median CPU, ms |\n|---|--:|--:|--:|")
    report("An empty page", lambda: AppTest.from_string("pass").run(), 3)
    for path in sorted(PAGES.glob("[a-z]*.py")):
        report(f"Page {path.stem}", partial(draw_page, path), 3)
    for strategy in queue.STRATEGIES:
        report(
            f"Next item, {strategy}", partial(queue.next_item, store, user, 1, strategy=strategy), 9
        )
    caller, passed = Caller(store, user), list[tuple[int, int, str]]()

    def next_on_the_desk() -> None:
        item = move(caller, Move(project=1, passed=passed))["item"]
        passed.append((item["article_id"], 0, ""))
        view(caller, Look(article=item["article_id"], client="benchmark"))

    report("Next article, ranked for the desk", next_on_the_desk, 15)


if __name__ == "__main__":
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        main(sys.argv[1], sys.argv[2] if sys.argv[2:] else scratch)
