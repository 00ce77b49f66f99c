"""Annotation speed and memory, beside Gilda and a BERT-base-sized encoder's bare forward pass.

Run `python -m benchmarks.speed CAPTIONS [PART...]` with the `benchmarks` extra. The parts are
rates, encoder, latency and memory.
"""

import argparse
import gc
import json
import multiprocessing
import os
import re
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import bioid_core
from bioid_core.formats import read_captions
from bioid_core.kb import open_knowledge_base
from bioid_core.kb.index.reading import IndexFile
from bioid_core.text.captions import Caption, by_article

BIOID = [sys.executable, "-m", "bioid_app"]
ENCODED_CAPTIONS, TURNS = 48, 14
AVX2 = {
    "ATEN_CPU_CAPABILITY": "avx2",
    "ONEDNN_MAX_CPU_ISA": "AVX2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
}

Run = Callable[[list[Caption]], Iterable[object]]
"""Does the timed work, and gives something for each caption."""
System = Callable[[], Run]

_running: list[Run] = []


def ours(*, avx2: bool = False, tuned: bool = True) -> Run:
    os.environ.update(AVX2 if avx2 else {})
    if not tuned:
        os.environ.pop("OMP_NUM_THREADS", None)
    if tuned:
        bioid_core.tune_process()
    return bioid_core.load().annotate_all


def gilda(index: Path) -> Run:
    from gilda import Grounder, Term
    from gilda.ner import annotate
    from gilda.process import normalize

    gc.set_threshold(100_000)  # As `tune_process` does for ours.
    terms = [
        Term(
            normalize(name), name, "EGID", entry.key, entry.symbol, status, "kb", str(entry.tax_id)
        )
        for entry in IndexFile(index).each_entry("1")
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
    return lambda captions: (annotate(caption.text, grounder=grounder) for caption in captions)


def bert() -> Run:
    """Random weights cost what trained ones do. No caption is padded."""
    import torch
    from transformers import AutoTokenizer, BertConfig, BertModel

    torch.set_num_threads(1)
    tokenizer = AutoTokenizer.from_pretrained("google-bert/bert-base-cased")
    model = BertModel(BertConfig()).eval().requires_grad_(False)
    return lambda captions: (
        model(**tokenizer(c.text, truncation=True, return_tensors="pt")) for c in captions
    )


def _prepare(system: System) -> None:
    _running.append(system())
    _timed([Caption(id="", article="", text="p53")])


def _timed(captions: list[Caption]) -> tuple[float, float]:
    start = time.process_time()
    for _ in _running[0](captions):
        pass
    return time.process_time() - start, _megabytes(resource.getrusage(resource.RUSAGE_SELF))


def compare(systems: Mapping[str, System], captions: list[Caption]) -> None:
    """Each has a fresh process. They take turns, so that a busy moment slows all of them alike."""
    articles = by_article(captions)
    seconds, peaks = dict.fromkeys(systems, 0.0), {}
    with ExitStack() as stack:
        context = multiprocessing.get_context("spawn")
        pools = {name: stack.enter_context(context.Pool(1)) for name in systems}
        for each in [pools[name].apply_async(_prepare, [systems[name]]) for name in systems]:
            each.get()
        for turn in range(TURNS):
            some = [caption for article in articles[turn::TURNS] for caption in article]
            for name, pool in pools.items():
                taken, peaks[name] = pool.apply(_timed, [some])
                seconds[name] += taken
    print("| System | Captions a CPU-second | Peak memory, MB |\n|---|--:|--:|")
    for name, taken in seconds.items():
        print(f"| {name} | {len(captions) / taken:.1f} | {peaks[name]:.0f} |", flush=True)


def rates(path: str) -> None:
    systems: dict[str, System] = {
        "BioID Curator": ours,
        "Held to AVX2": partial(ours, avx2=True),
        "Without `tune_process`": partial(ours, tuned=False),
        "Gilda": partial(gilda, open_knowledge_base().path),
    }
    compare(systems, list(read_captions([path])))


def encoder(path: str) -> None:
    captions = list(read_captions([path]))
    compare({"The encoder": bert}, captions[:: max(1, len(captions) // ENCODED_CAPTIONS)])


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
    for size in (10_000, 40_000):
        with TemporaryDirectory() as folder:
            file = Path(folder, "captions.jsonl")
            with file.open("w") as lines:
                for at in range(size):
                    turn, caption = at // len(captions), captions[at % len(captions)]
                    text = renumbered(caption.text, turn)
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


def renumbered(text: str, by: int) -> str:
    return re.sub(r"(?<=[A-Za-z])[0-9]+", lambda match: str(int(match[0]) + by), text)


def _megabytes(usage: resource.struct_rusage) -> float:
    return usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("captions")
    parser.add_argument("parts", nargs="*", default=["rates", "encoder", "latency", "memory"])
    given = parser.parse_args()
    parts: dict[str, Callable[[str], None]] = {
        "rates": rates,
        "encoder": encoder,
        "latency": latency,
        "memory": memory,
    }
    for name in given.parts:
        parts[name](given.captions)
