"""How soon the desk answers a key and acknowledges the save, with a whole paper loaded.

Run `python -m benchmarks.desk PAPER [CAPTIONS]`, where PAPER is a PDF, or a folder of JATS with its
images. Its captions are repeated until there are CAPTIONS of them, 100 unless that is given.
"""

import os
import statistics
import sys
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import AppServer, chromium
from bioid_app.importing.adding import add_captions
from bioid_core.formats import read_captions
from bioid_core.kb import open_knowledge_base
from db.store import Store

KEYS, PAUSE_MS = 100, 800

# The screen has answered when the frame after the key is done, and a task after it runs.
_WATCH = """() => {
  window.times = { drawn: [], saved: [] };
  const status = document.querySelector(".bd-saved");
  let pressed = 0;
  addEventListener("keydown", (event) => {
    const at = (pressed = event.timeStamp);
    requestAnimationFrame(() => setTimeout(() => times.drawn.push(performance.now() - at)));
  }, true);
  new MutationObserver(() => {
    if (status.textContent === "All saved") times.saved.push(performance.now() - pressed);
  }).observe(status, { childList: true });
}"""


def main(paper: str, size: str = "100") -> None:
    captions = [
        replace(caption, id=str(at), article="One article", annotations=())
        for at, caption in enumerate(islice(cycle(read_captions([paper], images=True)), int(size)))
    ]
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.environ["BIOID_HOME"] = os.environ.get("BIOID_TEST_HOME", folder)
        url = os.environ["BIOID_DATABASE_URL"] = f"sqlite:///{folder}/store"
        with Store(url) as store:
            add_captions(store, open_knowledge_base(), None, captions)
        with AppServer(Path(os.environ["BIOID_HOME"])) as server, chromium() as browser:
            page = browser.new_page(viewport={"width": 1366, "height": 768})
            page.goto(f"{server.url}/review")
            page.locator("mark[aria-current]").wait_for(timeout=120_000)
            print(page.locator(".bd-progress").inner_text())
            images = page.locator(".bd-figure").count()
            print(f"{images} images, {len(captions[0].paper.passages)} paragraphs")
            page.evaluate(_WATCH)
            for _ in range(KEYS):
                if not page.locator("mark[aria-current]").count():
                    page.keyboard.press("u")
                else:
                    page.keyboard.press("Enter")
                page.wait_for_timeout(PAUSE_MS)
                page.get_by_text("All saved").wait_for()
            times = page.evaluate("times")
    print("| From the key to | Keys | Median, ms | p95, ms |\n|---|--:|--:|--:|")
    for name, label in (("drawn", "the screen's answer"), ("saved", "the acknowledged save")):
        p95 = statistics.quantiles(times[name], n=20)[-1]
        print(
            f"| {label} | {len(times[name])} | {statistics.median(times[name]):.0f} | {p95:.0f} |"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
