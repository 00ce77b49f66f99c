"""Annotation speed and memory, beside Gilda and a BERT-base-sized encoder's bare forward pass.

Run `python -m benchmarks.speed CAPTIONS [PART...]` with the `benchmarks` extra. The parts are
rates, latency and memory. Each system runs once, in a fresh process, on one thread.
"""

import json
import multiprocessing
import os
import re
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import bioid_core
from bioid_core.formats import read_captions
from bioid_core.kb import open_knowledge_base
from bioid_core.text.captions import Caption

BIOID = [sys.executable, "-m", "bioid_app"]
ENCODED_CAPTIONS = 48

Run = Callable[[], int]
"""Does the timed work, and says how many captions that was."""


def ours(captions: list[Caption]) -> Run:
    bioid_core.tune_process()
    pipeline = bioid_core.load()
    return lambda: sum(1 for _ in pipeline.annotate_all(captions))


def gilda(captions: list[Caption]) -> Run:
    from gilda import Grounder, Term
    from gilda.ner import annotate
    from gilda.process import normalize

    terms = [
        Term(
            normalize(name), name, "EGID", entry.key, entry.symbol, status, "kb", str(entry.tax_id)
        )
        for entry in open_knowledge_base().entries()
        for status, names in (
            ("name", [entry.symbol]),
            ("synonym", [entry.name, *entry.synonyms, *entry.designations]),
        )
        for name in names
        if name.strip()
    ]
    grounder = Grounder(terms)
    # Its context models are for its own identifiers, and would have to be downloaded.
    grounder.adeft_disambiguators = grounder.gilda_disambiguators = {}
    annotate("p53", grounder=grounder)
    return lambda: len([annotate(caption.text, grounder=grounder) for caption in captions])


def encoder(captions: list[Caption]) -> Run:
    """Random weights cost what trained ones do. No caption is padded."""
    import torch
    from transformers import AutoTokenizer, BertConfig, BertModel

    torch.set_num_threads(1)
    tokenizer = AutoTokenizer.from_pretrained("google-bert/bert-base-cased")
    model = BertModel(BertConfig()).eval().requires_grad_(False)
    some = captions[:: max(1, len(captions) // ENCODED_CAPTIONS)]
    inputs = [tokenizer(c.text, truncation=True, return_tensors="pt") for c in some]
    return lambda: len([model(**each) for each in inputs])


def rate(system: Callable[[list[Caption]], Run], path: str) -> tuple[float, float]:
    run = system(list(read_captions([path])))
    start = time.process_time()
    return run() / (time.process_time() - start), _megabytes(
        resource.getrusage(resource.RUSAGE_SELF)
    )


def rates(path: str) -> None:
    print("| System | Captions a CPU-second | Peak memory, MB |\n|---|--:|--:|")
    for system in (ours, gilda, encoder):
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            speed, memory = pool.apply(rate, (system, path))
        print(f"| {system.__name__} | {speed:.1f} | {memory:.0f} |", flush=True)


def latency(path: str) -> None:
    texts = [caption.text for caption in read_captions([path])]
    bioid_core.tune_process()
    pipeline, times = bioid_core.load(), []
    pipeline.annotate(texts[0])
    for text in texts[:: max(1, len(texts) // 200)]:
        start = time.perf_counter()
        pipeline.annotate(text)
        times.append(1000 * (time.perf_counter() - start))
    p95 = statistics.quantiles(times, n=20)[-1]
    print(f"One caption, warm: median {statistics.median(times):.0f} ms, p95 {p95:.0f} ms")
    for arguments in (["annotate", "-"], ["--help"]):
        seconds = []
        for _ in range(5):
            start = time.perf_counter()
            subprocess.run(
                BIOID + arguments, input=texts[0].encode(), capture_output=True, check=True
            )
            seconds.append(time.perf_counter() - start)
        print(f"bioid {arguments[0]}, cold: median {statistics.median(seconds):.2f} s", flush=True)


def memory(path: str) -> None:
    """The captions are repeated as new articles, with other numbers in their names each time."""
    captions = list(read_captions([path]))
    for size in (10_000, 100_000):
        with TemporaryDirectory() as folder:
            file = Path(folder, "captions.jsonl")
            with file.open("w") as lines:
                for at in range(size):
                    turn, caption = at // len(captions), captions[at % len(captions)]
                    text = _renumbered(caption.text, turn)
                    row = {"id": str(at), "article": f"{caption.article} {turn}", "text": text}
                    print(json.dumps(row), file=lines)
            command = [*BIOID, "annotate", str(file), "-o", os.devnull]
            _, status, usage = os.wait4(os.posix_spawn(command[0], command, os.environ), 0)
        if status:
            raise RuntimeError("bioid annotate failed")
        speed = size / (usage.ru_utime + usage.ru_stime)
        print(
            f"{size:,} captions: {_megabytes(usage):.0f} MB, {speed:.0f} a CPU-second", flush=True
        )


def _renumbered(text: str, by: int) -> str:
    return re.sub(r"(?<=[A-Za-z])[0-9]+", lambda match: str(int(match[0]) + by), text)


def _megabytes(usage: resource.struct_rusage) -> float:
    return usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


if __name__ == "__main__":
    for part in (rates, latency, memory):
        if part.__name__ in sys.argv[2:] or not sys.argv[2:]:
            part(sys.argv[1])
