"""How soon the desk answers a key and acknowledges the save, with a whole paper loaded.

Run `python -m benchmarks.desk PAPER [CAPTIONS]`, where PAPER is a PDF, or a folder of JATS with its
images. Its captions are repeated until there are CAPTIONS of them, 100 unless that is given.
`python -m benchmarks.desk --names 2000` gives the server's work for an answer in one huge legend.
"""

import json
import os
import statistics
import sys
import time
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import AppServer, chromium
from bioid_app.access.users import user_named
from bioid_app.articles.resources import current_knowledge_base
from bioid_app.importing.adding import add_captions
from bioid_app.review.serving.desks import Caller
from bioid_app.review.serving.inbox import Unsent, save
from bioid_app.review.serving.view import Look, view
from bioid_core.formats import read_captions
from bioid_core.kb import open_knowledge_base
from bioid_core.kb.lookup.identified import entry_of
from bioid_core.kb.organisms import HUMAN
from bioid_core.text.captions import Caption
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
            print(f"{len(captions)} captions, {len(captions[0].paper.passages)} passages")
            page.wait_for_timeout(5 * PAUSE_MS)
            page.evaluate(_WATCH)
            for _ in range(KEYS):
                is_waiting = page.locator("[data-proposed]").count()
                page.keyboard.press("Enter" if is_waiting else "u")
                page.wait_for_timeout(PAUSE_MS)
                page.get_by_text("All saved").wait_for()
            times = page.evaluate("times")
    print("| From the key to | Keys | Median, ms | p95, ms |\n|---|--:|--:|--:|")
    for name, label in (("drawn", "the screen's answer"), ("saved", "the acknowledged save")):
        p95 = statistics.quantiles(times[name], n=20)[-1]
        print(
            f"| {label} | {len(times[name])} | {statistics.median(times[name]):.0f} | {p95:.0f} |"
        )


def enter_in_huge_legend(size: int) -> None:
    """What the server does for the key: it saves the decision, and sends the list anew."""
    kb, store = current_knowledge_base(), Store.in_memory()
    entries = (entry_of(kb, f"NCBI gene:{number}") for number in range(1, 10 * size))
    symbols = islice((each.symbol for each in entries if each and each.tax_id == HUMAN), size)
    text = f"HeLa cells were blotted for {', '.join(symbols)}."
    (article,) = add_captions(
        store, kb, None, [Caption(id="1", article="A", text=text)]
    ).article_ids
    caller, look = Caller(store, user_named(store, "curator")), Look(article=article, client="tab")
    shown = view(caller, look)
    mentions = shown["ranking"]["mentions"]
    linked = [each for each in mentions if each["proposal"]["picks"] and each["candidates"][1:]]
    seconds: dict[str, list[float]] = {"accept": [], "correct": []}
    for number, (mention, action) in enumerate(zip(linked[:30], cycle(seconds)), 1):
        span = {name: mention[name] for name in ("caption", "start", "end", "text", "kind")}
        proposed = [pick["key"] for pick in mention["proposal"]["picks"]]
        others = [key for key, *_ in mention["candidates"] if key not in proposed]
        chosen = [{"key": key} for key in (proposed if action == "accept" else others[:1])]
        verdict = {"span": span, "outcome": "linked" if chosen else "no_id", "chosen": chosen}
        event = {"type": "decide", "number": number, "article": article, "verdict": verdict}
        look = look.model_copy(update={"ranking": shown["rankingId"]})
        began = time.process_time()
        save(caller, Unsent(client="tab", events=[event]))
        json.dumps(shown := view(caller, look))
        seconds[action].append(time.process_time() - began)
    for action, times in seconds.items():
        median = statistics.median(times)
        print(f"{len(mentions)} names: a median of {median:.2f} CPU-seconds to {action} one")


if __name__ == "__main__":
    if sys.argv[1] == "--names":
        enter_in_huge_legend(int(sys.argv[2]))
    else:
        main(*sys.argv[1:])
