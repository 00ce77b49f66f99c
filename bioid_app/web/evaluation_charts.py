"""The figures of the Evaluation page."""

import html
from collections.abc import Sequence
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from bioid_app.learning.charts import AMBER, TEAL, calibration, styled
from bioid_core.evaluation.tables import MEASURES, Figures, Table

_ORGANISMS = 8
_HEIGHT = 250
_SHARES = {"range": [0, 1.08], "tickvals": [0, 0.2, 0.4, 0.6, 0.8, 1]}


def f1_scores(figures: Figures) -> go.Figure:
    # Gold without roles does not say which genes are studied.
    names = [name for name in MEASURES if figures[name]]
    values = [figures[name]["f1"] for name in names]
    bounds = [
        figures["intervals"].get(name, (value, value))
        for name, value in zip(names, values, strict=True)
    ]
    whiskers = {
        "array": [high - value for value, (_, high) in zip(values, bounds, strict=True)],
        "arrayminus": [value - low for value, (low, _) in zip(values, bounds, strict=True)],
        "color": AMBER,
    }
    bars = _bars([MEASURES[name] for name in names], values, "F1", TEAL).update(error_x=whiskers)
    return _sideways([bars], showlegend=False)


def top_k(figures: Figures) -> go.Figure:
    ranks = range(1, 6)
    bars = _bars([f"Top-{k}" for k in ranks], [figures[f"top{k}"] for k in ranks], "Right", TEAL)
    return _sideways([bars], showlegend=False)


def groups(table: Table) -> go.Figure:
    """Top-1 and top-5 of a table's first rows, which start with a name and a count."""
    rows = [row for row in table.rows if row[1]][:_ORGANISMS]
    # Plotly reads HTML in labels, and a lab can give an organism any name.
    labels = [f"{html.escape(row[0])} ({row[1]:,})" for row in rows]
    bars = [
        _bars(labels, [row[column] for row in rows], table.headers[column], colour)
        for column, colour in ((2, TEAL), (3, AMBER))
    ]
    return _sideways(bars, height=70 + 46 * len(rows))


def reliability(figures: Figures) -> go.Figure:
    return calibration(pd.DataFrame(figures["reliability"]), "right").update_layout(height=_HEIGHT)


def _bars(labels: Sequence[str], values: Sequence[float], name: str, colour: str) -> go.Bar:
    return go.Bar(
        y=labels,
        x=values,
        name=name,
        orientation="h",
        marker_color=colour,
        texttemplate="%{x:.3f}",
        insidetextanchor="start",
        hoverinfo="skip",
    )


def _sideways(bars: Sequence[go.Bar], **layout: Any) -> go.Figure:
    axes = {"xaxis": _SHARES, "yaxis": {"autorange": "reversed"}}
    return styled(bars, **axes | {"height": _HEIGHT, "hovermode": "closest"} | layout)
