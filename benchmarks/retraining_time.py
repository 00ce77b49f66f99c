"""How long `bioid retrain` takes, from its start to the refreshed suggestions.

Run `python -m benchmarks.retraining_time GOLD`. Articles are imported as decisions until 1,000
captions can be trained on; the held-out ones come on top.
"""

import os
import time
from pathlib import Path

import typer

from benchmarks.lab import bioid, import_as_decisions, scratch_home
from bioid_app.learning.training_sets import is_held_out
from bioid_core.formats import read_captions


def main(gold: Path, captions: int = 1000) -> None:
    chosen, trained = [], 0
    for caption in read_captions([str(gold)]):
        if trained < captions:
            chosen.append(caption)
            trained += not is_held_out(caption.article)
    with scratch_home() as folder:
        import_as_decisions(chosen, folder)
        before, began = os.times(), time.perf_counter()
        print(bioid("retrain"), end="")
        wall, after = time.perf_counter() - began, os.times()
    cpu = sum(after[2:4]) - sum(before[2:4])
    print(f"{trained:,} captions trained on, {len(chosen) - trained:,} held out")
    print(f"{wall:.0f} s ({cpu:.0f} s of CPU), at a load of {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    typer.run(main)
