"""A lab with a new kind of text: what retraining gains there, and what it loses on captions.

Run `python -m benchmarks.adaptation NLM_GENE DEV`. The first 200 abstracts' gold becomes a
curator's decisions, and `bioid retrain` runs. The models are scored alone, without lessons.
"""

import json
from pathlib import Path

import plotly.graph_objects as go
import typer
from plotly.subplots import make_subplots

import bioid_core
from benchmarks.lab import bioid, import_as_decisions, save_plot, scratch_home
from bioid_app.cli.console import print_table
from bioid_app.learning import charts, gate
from bioid_core.formats import read_captions
from bioid_core.models import versions

Scores = dict[str, dict[str, dict[str, float]]]
"""By text, then before or after, then measure."""


def main(
    new_text: Path, dev: Path, decided: int = 200, seed: int = 1, plot: Path | None = None
) -> None:
    abstracts = list(read_captions([str(new_text)]))
    texts = {
        f"The other {len(abstracts) - decided} abstracts": abstracts[decided:],
        "Bio-ID dev": list(read_captions([str(dev)])),
    }
    with scratch_home() as folder:
        import_as_decisions(abstracts[:decided], folder)
        print(bioid("retrain", "--no-suggest", "--seed", seed), end="")
        print(json.dumps(versions.versions()[-1].data))
        models = {"before": bioid_core.load(versions.SHIPPED_FOLDER), "after": bioid_core.load()}
        scores = {
            name: {when: gate.measure(model, gold) for when, model in models.items()}
            for name, gold in texts.items()
        }
    print_table(
        ("text", "measure", "before", "after", "points"),
        (
            (name, label, old, new, f"{100 * (new - old):+.1f}")
            for name, both in scores.items()
            for measure, label in gate.MEASURES.items()
            for old, new in [(both["before"][measure], both["after"][measure])]
        ),
    )
    if plot:
        save_plot(_figure(scores), plot, height=340)


def _figure(scores: Scores) -> go.Figure:
    figure = make_subplots(1, 2, subplot_titles=list(scores), shared_yaxes=True)
    for column, both in enumerate(scores.values(), 1):
        for (when, found), colour in zip(both.items(), (charts.GRAY, charts.TEAL), strict=True):
            bar = go.Bar(
                x=[gate.MEASURES[name] for name in found],
                y=list(found.values()),
                name=f"{when} retraining",
                marker_color=colour,
                texttemplate="%{y:.3f}",
                textposition="outside",
                showlegend=column == 1,
            )
            figure.add_trace(bar, 1, column)
    figure.update_yaxes(range=[0, 1.05])
    return figure.update_layout(margin={"l": 40, "r": 10, "t": 40, "b": 30})


if __name__ == "__main__":
    typer.run(main)
