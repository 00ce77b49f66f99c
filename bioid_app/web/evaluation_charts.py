"""The figures of the Evaluation page."""

import html
from collections.abc import Sequence
from typing import Any

import plotly.graph_objects as go

from bioid_app.learning.charts import AMBER, GRAY, TEAL
from bioid_core.evaluation.tables import MEASURES, Figures, Table

_ORGANISMS = 8
_SHARES = {"range": [0, 1.08], "tickvals": [0, 0.2, 0.4, 0.6, 0.8, 1]}


def f1_scores(figures: Figures) -> go.Figure:
    # Gold without roles does not say which genes are studied.
    names = [name for name in MEASURES if name != "studied_genes" or figures["roles"]]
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
    bins = figures["reliability"]
    counts = [each["count"] for each in bins]
    seen = go.Scatter(
        x=[each["score"] for each in bins],
        y=[each["right"] for each in bins],
        customdata=counts,
        mode="lines+markers",
        marker={"color": TEAL, "size": [6 + 14 * (n / max(counts)) ** 0.5 for n in counts]},
        hovertemplate="Scored %{x:.0%}, right %{y:.0%} of %{customdata:,}<extra></extra>",
    )
    figure = _figure(
        [seen],
        xaxis={"range": [-0.04, 1.04], "title": "Score of the first candidate"},
        yaxis={"range": [-0.04, 1.08], "title": "Right"},
    )
    return figure.add_shape(type="line", x0=0, y0=0, x1=1, y1=1, line={"color": GRAY, "width": 1})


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
    return _figure(bars, xaxis=_SHARES, yaxis={"autorange": "reversed"}, **layout)


def _figure(traces: Sequence[Any], **layout: Any) -> go.Figure:
    figure = go.Figure(traces, {"height": 250, "dragmode": False} | layout)
    figure.update_legends(orientation="h", y=1, yanchor="bottom")
    return figure.update_layout(margin=dict.fromkeys("lrtb", 4))
