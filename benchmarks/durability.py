"""No decision is lost or doubled: with many curators at once, and when the server is killed.

Curators are threads that send one decision a request to a real server. Each decision carries a
serial number in its note, by which the store is compared with what was acknowledged.
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import requests
from sqlalchemy import select

from benchmarks.harness import AppServer
from benchmarks.postgres import Postgres
from bioid_app.access.tokens import create_token
from bioid_app.access.users import OPERATOR
from bioid_app.importing.adding import add_captions
from bioid_app.learning import jobs
from bioid_core.kb import open_knowledge_base
from bioid_core.kb.active import open_version
from bioid_core.kb.index.versions import STARTER
from bioid_core.support.home import home
from bioid_core.support.progress import silent
from bioid_core.text.captions import Annotation, Caption
from db.queries.decisions import log
from db.queries.papers import articles
from db.schema.decisions import DecisionRow
from db.schema.papers import ArticleRow, CaptionRow
from db.soundness import faults
from db.store import Store

GENES = {
    "p53": "7157",
    "p62": "8878",
    "ATG5": "9474",
    "Parkin": "5071",
    "PINK1": "65018",
    "mTOR": "2475",
    "ULK1": "8408",
    "EGFR": "1956",
    "KRAS": "3845",
    "BRCA1": "672",
    "MDM2": "4193",
    "STAT3": "6774",
}
_TEXT = "Blot of {}, {} and {} in HeLa cells that lack {} and express {}, after "
_CAPTIONS_AN_ARTICLE, _MENTIONS_A_CAPTION = 10, 5
_SENT_TWICE = 0.05
_IMPORTS = 5


def made_up_captions(series: str, number: int) -> list[Caption]:
    """Annotated, and the same on every run."""
    chance, captions = random.Random(series), []
    for at in range(number):
        names = chance.sample(list(GENES), _MENTIONS_A_CAPTION)
        text = f"{_TEXT.format(*names)}{chance.randrange(1, 9999)} min."
        spans = ((text.index(name), name) for name in names)
        captions.append(
            Caption(
                id=f"Figure {at}",
                article=f"{series} {at // _CAPTIONS_AN_ARTICLE}",
                text=text,
                annotations=tuple(
                    Annotation(start, start + len(name), "gene", (f"NCBI gene:{GENES[name]}",))
                    for start, name in spans
                ),
            )
        )
    return captions


class Curator:
    """Sends an event again and again until it is acknowledged, as the review desk does."""

    def __init__(self, store: Store, name: str, spans: Sequence[dict[str, Any]]) -> None:
        self.name, self.spans = name, spans
        self.token = create_token(store, OPERATOR, name, "benchmark")
        self.acknowledged = self.retries = 0
        self.times: list[tuple[float, float]] = []

    def serial(self, number: int) -> str:
        return f"{self.name}/{number}"

    def work(self, url: str, until: int, acknowledged: threading.Event | None = None) -> None:
        chance = random.Random(self.name)
        with requests.Session() as session:
            session.headers["Authorization"] = f"Bearer {self.token}"
            while self.acknowledged < until:
                began, number = time.monotonic(), self.acknowledged + 1
                self._send(session, url, number)
                self.acknowledged = number
                self.times.append((began, time.monotonic()))
                if acknowledged:
                    acknowledged.set()
                if chance.random() < _SENT_TWICE:
                    self._send(session, url, number)

    def event(self, number: int) -> dict[str, Any]:
        span = dict(self.spans[(number - 1) % len(self.spans)])
        article = span.pop("article")
        chosen = [{"key": GENES[span["text"]]}]
        verdict = {"span": span, "outcome": "linked", "chosen": chosen, "note": self.serial(number)}
        return {"type": "decide", "number": number, "article": article, "verdict": verdict}

    def _send(self, session: requests.Session, url: str, number: int) -> None:
        body = {"client": "benchmark", "events": [self.event(number)]}
        for _ in range(100):
            reply = session.post(f"{url}/api/v1/decisions", json=body, timeout=120)
            if reply.status_code != 503:
                break
            self.retries += 1
        if reply.status_code != 200 or reply.json()["last_number"] != number:
            raise RuntimeError(f"{self.serial(number)}: {reply.status_code} {reply.text}")


def make_curators(store: Store, number: int, captions_each: int) -> list[Curator]:
    """Two share each article, so that they also meet at the article's lock."""
    kb, curators = open_knowledge_base(), []
    for at in range(number):
        captions = made_up_captions(f"Pair {at // 2}", captions_each)
        added = add_captions(store, kb, "Review", captions)
        with store.reading() as db:
            ids = {
                digest: (article_id, caption_id)
                for article_id in added.article_ids
                for digest, caption_id in articles.caption_ids(db, article_id).items()
            }
        spans = [
            dict(zip(("article", "caption"), ids[articles.caption_digest(c)], strict=True))
            | {"start": a.start, "end": a.end, "text": c.text[a.start : a.end], "kind": "gene"}
            for c in captions
            for a in c.annotations
        ]
        curators.append(Curator(store, f"curator-{at + 1}", spans))
    return curators


def audit(store: Store, curators: Sequence[Curator]) -> dict[str, int]:
    """`unacknowledged` were stored just before a kill; sending them again must not double them."""
    with store.reading() as db:
        rows = db.execute(log.DECISIONS.where(DecisionRow.note != "")).all()
        unsound = len(list(faults(db)))
    stored = Counter(row.note for row in rows)
    promised = {c.serial(number + 1) for c in curators for number in range(c.acknowledged)}
    return {
        "acknowledged": len(promised),
        "lost": len(promised - stored.keys()),
        "doubled": stored.total() - len(stored),
        "unacknowledged": len(stored.keys() - promised),
        "misfiled": sum(
            not row.note.startswith(f"{row.curator}/")
            or row.picks[0][0] != f"NCBI gene:{GENES[row.text]}"
            for row in rows
        ),
        "faults": unsound,
    }


def crowd(store: Store, *, curators: int, decisions: int, taught: int) -> dict[str, Any]:
    """Curators decide while one import follows another, and a retraining on `taught` captions."""
    each = decisions // curators
    people = make_curators(store, curators, -(-each // _MENTIONS_A_CAPTION))
    precedents = made_up_captions("Taught", taught)
    add_captions(store, open_knowledge_base(), "Taught", precedents, as_decisions="teacher")
    done = threading.Event()
    with AppServer(home()) as server, ThreadPoolExecutor(curators + 2) as pool:
        retraining = pool.submit(_command, "retrain", "--no-suggest")
        while not retraining.done() and not ((job := jobs.latest()) and job.share > 0.03):
            time.sleep(0.1)
        imports = pool.submit(_keep_importing, taught, done)
        began = time.monotonic()
        try:
            for working in [pool.submit(person.work, server.url, each) for person in people]:
                working.result()
        finally:
            done.set()
        seconds = time.monotonic() - began
        importing, trained = imports.result(), retraining.result()
    times = [each for person in people for each in person.times]
    waits = [1000 * (end - start) for start, end in times]
    with store.reading() as db:
        names = db.scalars(select(ArticleRow.key).join(CaptionRow))
        imported = sum(name.startswith("Imported") for name in names)
    return audit(store, people) | {
        "imports": len(importing),
        "captions_lost": taught * len(importing) - imported,
        "during_import": sum(any(a < end < b for a, b in importing) for _, end in times),
        "during_retraining": sum(trained[0] < end < trained[1] for _, end in times),
        "retries": sum(person.retries for person in people),
        "decisions_a_second": round(len(times) / seconds),
        "median_ms": round(statistics.median(waits)),
        "p95_ms": round(statistics.quantiles(waits, n=20)[-1]),
    }


def kills(store: Store, *, times: int, postgres: Postgres | None = None) -> dict[str, Any]:
    """Each kill comes at a random moment while four curators send decisions.

    Every fifth is followed by one more while the server starts, and by a crash of PostgreSQL.
    """
    people, chance = make_curators(store, 4, 10), random.Random(1)
    server, found = AppServer(home()), Counter[str]()
    for number in range(1, times + 1):
        store.close()  # So that it is the server that finds what the kill left behind.
        with ThreadPoolExecutor(len(people)) as pool, server:
            found.update(audit(store, people))
            store.close()
            going = threading.Event()
            working = [pool.submit(each.work, server.url, 2**30, going) for each in people]
            if not going.wait(120):
                raise RuntimeError(f"No decision was acknowledged:\n{server.log.read_text()}")
            time.sleep(chance.uniform(0, 2))
        for each in working:
            if not isinstance(error := each.exception(), requests.RequestException):
                raise RuntimeError("A curator stopped before the kill.") from error
        if number % 5 == 0:
            with subprocess.Popen(server.command, stderr=subprocess.DEVNULL) as starting:
                time.sleep(chance.uniform(0, 2))
                starting.kill()
            if postgres:
                postgres.stop()
                postgres.start()
    with server:
        found.update(audit(store, people))
        for person in people:
            person.work(server.url, person.acknowledged + 1)
    found.update(last := audit(store, people))
    return dict(found) | {"kills": times, "acknowledged": last["acknowledged"]}


def is_clean(result: dict[str, Any]) -> bool:
    bad = "lost", "doubled", "misfiled", "faults", "captions_lost"
    return result["acknowledged"] > 0 and not any(result.get(name) for name in bad)


def _command(*arguments: str) -> tuple[float, float]:
    """When it began and ended."""
    began = time.monotonic()
    command = [sys.executable, "-m", "bioid_app", *arguments]
    if (done := subprocess.run(command, capture_output=True, text=True)).returncode:
        raise RuntimeError(f"bioid {arguments[0]} failed:\n{done.stderr}")
    return began, time.monotonic()


def _keep_importing(size: int, done: threading.Event) -> list[tuple[float, float]]:
    periods: list[tuple[float, float]] = []
    while not periods or (len(periods) < _IMPORTS and not done.wait(2)):
        file = home() / f"import-{len(periods)}.jsonl"
        captions = made_up_captions(f"Imported {len(periods)}", size)
        records = ({"id": c.id, "article": c.article, "text": c.text} for c in captions)
        file.write_text("\n".join(map(json.dumps, records)))
        periods.append(_command("import", str(file), "--project", "Review", "--no-suggest"))
    return periods


@contextmanager
def _fresh_store(index: Path, postgres: Postgres | None) -> Iterator[Store]:
    with tempfile.TemporaryDirectory(prefix="bioid-durability-") as folder:
        (Path(folder) / "kb").mkdir()
        (Path(folder) / "kb" / index.name).symlink_to(index)
        os.environ["BIOID_HOME"] = folder
        os.environ["BIOID_DATABASE_URL"] = postgres.new_database() if postgres else ""
        with Store() as store:
            yield store


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--database", choices=("sqlite", "postgresql"), action="append")
    parser.add_argument("--curators", type=int, default=20)
    parser.add_argument("--decisions", type=int, default=10_000, help="0 leaves that part out")
    parser.add_argument("--kills", type=int, default=50, help="0 leaves that part out")
    options = parser.parse_args()
    index, clean = open_version(STARTER, silent).path, True
    for kind in options.database or ("sqlite", "postgresql"):
        with ExitStack() as stack:
            postgres = stack.enter_context(Postgres()) if kind == "postgresql" else None
            for part in filter(vars(options).get, ("decisions", "kills")):
                with _fresh_store(index, postgres) as store:
                    result = (
                        kills(store, times=options.kills, postgres=postgres)
                        if part == "kills"
                        else crowd(
                            store,
                            curators=options.curators,
                            decisions=options.decisions,
                            taught=300,
                        )
                    )
                clean &= is_clean(result)
                load = round(os.getloadavg()[0], 1)
                print(json.dumps({"database": kind, **result, "load": load}), flush=True)
    sys.exit(0 if clean else 1)


if __name__ == "__main__":
    main()
