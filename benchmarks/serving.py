"""The app as its users meet it: the first start, a PDF's way to a decision, and memory under load.

python -m benchmarks.serving start
python -m benchmarks.serving paper PAPER.pdf
python -m benchmarks.serving memory CAPTIONS [ROUNDS]
"""

import os
import statistics
import sys
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
import requests
from playwright.sync_api import Browser, Page, expect

from benchmarks.harness import AppServer, chromium
from benchmarks.lab import bioid, scratch_home
from benchmarks.speed import renumbered
from bioid_core.formats import read_captions
from bioid_core.text.captions import Caption, by_article

RUNS, CLIENTS, ARTICLES_A_ROUND = 3, 10, 5

_MENTION = "mark[aria-current]"


@contextmanager
def _page(browser: Browser) -> Iterator[Page]:
    with browser.new_context(viewport={"width": 1366, "height": 768}) as context:
        context.set_default_timeout(180_000)
        yield context.new_page()


def start() -> None:
    """From the command, with an empty data folder, to the examples' first suggestion."""
    times = []
    with chromium() as browser:
        for _ in range(RUNS):
            with TemporaryDirectory(ignore_cleanup_errors=True) as folder, _page(browser) as page:
                began = time.perf_counter()
                with AppServer(Path(folder)) as server:
                    page.goto(f"{server.url}/?curator=curator")
                    page.get_by_role("button", name="Try the examples").click()
                    shown = time.perf_counter() - began
                    page.locator(_MENTION).wait_for()
                    used = sum(psutil.Process(server.pid).cpu_times()[:4])
                    times.append((shown, time.perf_counter() - began, used))
    _report(("The first page", "The first suggestion", "The server's CPU time"), times)


def paper(path: str) -> None:
    """On a server that has its models loaded, and has not seen the paper or its names."""
    times = []
    with scratch_home() as home, chromium() as browser:
        for run in range(RUNS):
            os.environ["BIOID_DATABASE_URL"] = f"sqlite:///{home}/store{run}"
            with AppServer(home) as server, _page(browser) as page:
                _post(server, _token("curator"), "annotate", [{"text": "Blot."}])
                page.goto(f"{server.url}/?curator=curator")
                page.get_by_role("tab", name="Upload files").click()
                page.locator("input[type=file]").wait_for(state="attached")
                began = time.perf_counter()
                page.locator("input[type=file]").set_input_files(path)
                page.locator(".st-key-add-upload").get_by_role("button").click()
                read = time.perf_counter() - began
                page.locator(_MENTION).wait_for()
                suggested = time.perf_counter() - began
                page.keyboard.press("Enter")
                page.get_by_text("All saved").wait_for()
                times.append((read, suggested, time.perf_counter() - began))
    _report(("The preview", "The first suggestion", "The first decision, saved"), times)


def _report(steps: Sequence[str], times: Sequence[Sequence[float]]) -> None:
    print("| | Median, s | Slowest, s |\n|---|--:|--:|")
    for step, each in zip(steps, zip(*times, strict=True), strict=True):
        print(f"| {step} | {statistics.median(each):.1f} | {max(each):.1f} |", flush=True)


def memory(path: str, rounds: str = "12") -> None:
    """In each round, all clients have articles annotated at once, and add one and decide in it.

    The articles come round with other numbers in their names, so that no cache has seen them.
    """
    articles = list(by_article(list(read_captions([path]))))
    print("| Articles | Captions | Resident, MB | Highest so far, MB |\n|--:|--:|--:|--:|")
    with (
        scratch_home() as home,
        AppServer(home) as server,
        chromium() as browser,
        ThreadPoolExecutor(CLIENTS) as pool,
    ):
        tokens = [_token(f"curator{n}") for n in range(CLIENTS)]
        tabs = [browser.new_context().new_page() for _ in tokens]
        process, sent, captions, highest = psutil.Process(server.pid), 0, 0, 0
        for _ in range(int(rounds)):
            work = [_as_new(articles, sent + n) for n in range(CLIENTS * ARTICLES_A_ROUND)]
            sent, captions = sent + len(work), captions + sum(map(len, work))
            shares = [work[n::CLIENTS] for n in range(CLIENTS)]
            running = [pool.submit(_client, server, *c) for c in zip(tokens, shares, strict=True)]
            while not all(each.done() for each in running):
                highest = max(highest, process.memory_info().rss)
                time.sleep(0.02)
            for each in running:
                each.result()
            for n, tab in enumerate(tabs):
                _decide_in_next_article(tab, f"{server.url}/review?curator=curator{n}")
            now = process.memory_info().rss
            highest = max(highest, now)
            print(f"| {sent} | {captions:,} | {now >> 20} | {highest >> 20} |", flush=True)


def _as_new(articles: Sequence[Sequence[Caption]], number: int) -> list[dict[str, str]]:
    turn, at = divmod(number, len(articles))
    return [{"article": f"Paper {number}", "text": renumbered(c.text, turn)} for c in articles[at]]


def _client(server: AppServer, token: str, articles: Sequence[list[dict[str, str]]]) -> None:
    post = partial(_post, server, token)
    post("captions", articles[0])
    for article in articles[1:]:
        post("annotate", article)


def _decide_in_next_article(tab: Page, url: str) -> None:
    tab.set_default_timeout(180_000)
    title = tab.locator(".bd-title")
    if tab.url == "about:blank":
        tab.goto(url)
    else:
        before = title.text_content() or ""
        tab.keyboard.press("n")
        expect(title).not_to_have_text(before, timeout=180_000)
    title.wait_for()
    if tab.locator(_MENTION).count():
        tab.keyboard.press("Enter")
        tab.get_by_text("All saved").wait_for()


def _token(curator: str) -> str:
    return bioid("token", "create", curator).strip()


def _post(server: AppServer, token: str, route: str, captions: list[dict[str, str]]) -> None:
    requests.post(
        f"{server.url}/api/v1/{route}",
        json={"captions": captions},
        headers={"Authorization": f"Bearer {token}"},
        timeout=300,
    ).raise_for_status()


if __name__ == "__main__":
    if sys.argv[1:2] not in (["start"], ["paper"], ["memory"]):
        sys.exit(__doc__)
    globals()[sys.argv[1]](*sys.argv[2:])
