"""First indexing, search latency, and how soon a lab's synonym takes effect; or coverage.

Run `python -m benchmarks.knowledge_base`. It works in a temporary data folder. With `--gold FILE`
it says instead how many of the file's mentions have their entry in the active knowledge base.
"""

import argparse
import os
import random
import statistics
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory

from bioid_core.formats import read_captions
from bioid_core.kb import open_knowledge_base
from bioid_core.kb.entry import Entry
from bioid_core.kb.lookup import lab
from bioid_core.kb.lookup.lexicon import WELL_STUDIED_PAPERS
from bioid_core.kb.lookup.search import search
from bioid_core.kb.organisms import HUMAN, MOUSE

GENES = 200
LAB_SYNONYMS = 200


@contextmanager
def timed(what: str) -> Iterator[None]:
    wall, cpu = time.perf_counter(), time.process_time()
    yield
    print(f"{what}: {time.perf_counter() - wall:.2f} s ({time.process_time() - cpu:.2f} s of CPU)")


def queries(entries: list[Entry]) -> dict[str, list[str]]:
    """What a curator sends; the desk searches at every key, so starts of names count too."""
    return {
        "symbol": [entry.symbol for entry in entries],
        "identifier": [entry.identifier("protein") for entry in entries],
        "start of a symbol": [e.symbol[:n] for e in entries for n in range(1, len(e.symbol))],
        "start of a full name": [e.name[:n] for e in entries for n in (4, 8, 12, 20)],
    }


def measure_search(kinds: dict[str, list[str]]) -> None:
    kb = open_knowledge_base()
    times: dict[str, list[float]] = {kind: [] for kind in kinds}
    for kind, texts in kinds.items():
        for text in texts:
            start = time.process_time()
            search(kb, text, prefer=[MOUSE])
            times[kind].append(1000 * (time.process_time() - start))
    times["all"] = [each for group in times.values() for each in group]
    print("| Query | Count | Median, ms of CPU | p95 |\n|---|--:|--:|--:|")
    for kind, group in times.items():
        p95 = statistics.quantiles(group, n=20)[-1]
        print(f"| {kind} | {len(group):,} | {statistics.median(group):.1f} | {p95:.1f} |")


def measure_coverage(gold: str) -> None:
    kb = open_knowledge_base()
    known: dict[str, list[bool]] = defaultdict(list)
    for caption in read_captions([gold]):
        for each in (each for each in caption.annotations if each.identifiers):
            common = {str(HUMAN), str(MOUSE)} & set(each.details.get("tax_id", "").split("|"))
            found = any(map(kb.identified, each.identifiers))
            known["human and mouse" if common else "the rest"].append(found)
    for group, answers in known.items():
        print(f"{group}: {statistics.mean(answers):.3f} of {len(answers):,} mentions")


def measure_speed() -> None:
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.environ["BIOID_HOME"] = folder
        with timed("First indexing"):
            kb = open_knowledge_base()
        studied = [
            entry
            for entry in kb.entries([HUMAN, MOUSE])
            if entry.name and entry.papers >= WELL_STUDIED_PAPERS
        ]
        sample = random.Random(0).sample(studied, GENES)
        measure_search(queries(sample))
        for number, entry in enumerate(sample[: LAB_SYNONYMS - 1]):
            lab.add_synonym(kb, f"ours{number}", entry.key)
        with timed(f"Adding the lab's {LAB_SYNONYMS}th synonym and reopening, with lexicons"):
            lab.add_synonym(kb, "newest", sample[-1].key)
            _ = open_knowledge_base().lexicons
        measure_search(queries(sample))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gold", help="An annotated file whose mentions state their taxonomy id.")
    if gold := parser.parse_args().gold:
        measure_coverage(gold)
    else:
        measure_speed()
