"""A lab with a new kind of text: what retraining gains there, and what it loses on other text.

Run `python -m benchmarks.adaptation NLM_GENE OTHER...`. The first 200 abstracts' gold becomes a
curator's decisions, and `bioid retrain` runs. The models are scored alone, without precedents, and
timed on the first other corpus.
"""

import os
import time
from pathlib import Path

import typer

import bioid_core
from benchmarks.lab import bioid, import_as_decisions, scratch_home
from bioid_app.cli.console import print_table
from bioid_app.learning import gate
from bioid_core.formats import read_captions
from bioid_core.models import versions
from bioid_core.pipeline import Pipeline
from bioid_core.text.captions import Caption, by_article


def main(new_text: Path, others: list[Path], decided: int = 200, seed: int = 1) -> None:
    bioid_core.tune_process()
    abstracts = list(read_captions([str(new_text)]))
    texts = {f"The other {len(abstracts) - decided} abstracts": abstracts[decided:]}
    texts |= {path.name: list(read_captions([str(path)])) for path in others}
    with scratch_home() as folder:
        import_as_decisions(abstracts[:decided], folder)
        began = os.times()
        print(bioid("retrain", "--no-suggest", "--seed", seed), end="")
        print(f"It took {sum(os.times()[2:4]) - sum(began[2:4]):.0f} s of CPU.")
        models = [bioid_core.load(versions.folder_of(number)) for number in (0, 1)]
        rates = _rates(models, texts[others[0].name])
        print("Captions a CPU-second: {:.0f} before, {:.0f} after.".format(*rates))
        for name, gold in texts.items():
            old, new = (gate.measure(model, gold) for model in models)
            rows = (
                (label, old[each], new[each], f"{100 * (new[each] - old[each]):+.1f}")
                for each, label in gate.MEASURES.items()
            )
            print_table((name, "before", "after", "points"), rows)


def _rates(models: list[Pipeline], captions: list[Caption]) -> list[float]:
    """They take turns at going first, since look-ups by one are cached for the other."""
    seconds = [0.0, 0.0]
    for at, article in enumerate(by_article(captions)):
        for which in (at % 2, 1 - at % 2):
            began = time.process_time()
            list(models[which].annotate_all(article))
            seconds[which] += time.process_time() - began
    return [len(captions) / each for each in seconds]


if __name__ == "__main__":
    typer.run(main)
