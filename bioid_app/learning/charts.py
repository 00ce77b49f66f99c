"""The figures of the Dashboard and Models pages, and the style of all figures."""

import html
from collections.abc import Sequence
from datetime import datetime
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

TEAL, AMBER, GRAY = "#14a394", "#e08a1e", "#8a94a3"

_MOMENTS = (datetime, np.datetime64)
_ACCEPTANCE = (("top1", "Top-1", TEAL), ("top5", "Top-5", AMBER))
_SHARE_AXIS = {"tickformat": ".0%", "range": [0, 1.04]}


def progress(table: pd.DataFrame, captions: int) -> go.Figure:
    line = _line(table["period"], table["done"], "Complete", TEAL, fill="tozeroy")
    figure = styled([line], yaxis={"range": [0, 1.05 * captions]}, showlegend=False)
    figure.add_hline(captions, line={"color": GRAY, "dash": "dot", "width": 1})
    return figure


def pace(table: pd.DataFrame) -> go.Figure:
    lines = [
        _line(table["period"], (table[name] / table["hours"]).round(), label, colour)
        for name, label, colour in (
            ("decisions", "Decisions", TEAL),
            ("mentions", "Mentions they settle", AMBER),
        )
    ]
    return styled(lines, yaxis={"rangemode": "tozero"})


def acceptance_over_time(table: pd.DataFrame) -> go.Figure:
    lines = [
        _line(table["period"], table[name], label, colour, **_counted(table))
        for name, label, colour in _ACCEPTANCE
    ]
    # Where the two are equal, top-1 shows through.
    lines[1].update(line_dash="dot", marker={"symbol": "circle-open", "size": 12})
    return styled(lines, yaxis=_SHARE_AXIS)


def acceptance_by_model(table: pd.DataFrame) -> go.Figure:
    # Plotly reads HTML in labels, and a program can send any text as its model's name.
    names = [html.escape(name) for name in table["model"]]
    bars = [
        go.Bar(
            x=names,
            y=table[name],
            name=label,
            marker_color=colour,
            texttemplate="%{y:.0%}",
            **_counted(table),
        )
        for name, label, colour in _ACCEPTANCE
    ]
    gap = 0.6 if len(names) == 1 else 0.3
    return styled(bars, yaxis=_SHARE_AXIS, xaxis={"type": "category"}, bargap=gap)


def calibration(table: pd.DataFrame, outcome: str = "taken") -> go.Figure:
    """From bins with their mean `score`, their `count` and the share of the outcome."""
    dotted = {"color": GRAY, "dash": "dot", "width": 1}
    ideal = go.Scatter(x=[0, 1], y=[0, 1], mode="lines", line=dotted, name="Ideal")
    seen = _line(table["score"], table[outcome], outcome.capitalize(), TEAL, **_counted(table))
    seen.marker.size = 6 + 14 * (table["count"] / table["count"].max()) ** 0.5
    axis = _SHARE_AXIS | {"title": "Score"}
    return styled([ideal, seen], yaxis=_SHARE_AXIS, xaxis=axis, hovermode="closest")


def loss(points: Sequence[tuple[int, float]]) -> go.Figure:
    steps, losses = [step for step, _ in points], [loss for _, loss in points]
    line = go.Scatter(x=steps, y=losses, mode="lines", line={"color": TEAL}, name="Loss")
    return styled([line], xaxis={"title": "Step"}, yaxis={"rangemode": "tozero"}, height=190)


def _line(x: Any, y: Any, name: str, colour: str, **more: Any) -> go.Scatter:
    style = {"mode": "lines+markers", "line": {"color": colour}, "cliponaxis": False}
    return go.Scatter(x=x, y=y, name=name, **style, **more)


def _counted(table: pd.DataFrame) -> dict[str, Any]:
    return {"customdata": table["count"], "hovertemplate": "%{y:.0%} of %{customdata:,}"}


def styled(traces: Sequence[Any], **layout: Any) -> go.Figure:
    common = {
        "height": 220,
        "margin": {"l": 0, "r": 0, "t": 0, "b": 0},
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        "hovermode": "x unified",
        "dragmode": False,
    }
    figure = go.Figure(traces, common | layout)
    # Around a single moment, Plotly would draw an axis of microseconds.
    if len(xs := set(traces[0].x)) == 1 and isinstance(at := xs.pop(), _MOMENTS):
        margin = pd.Timedelta("30min")
        figure.update_xaxes(range=[pd.Timestamp(at) - margin, pd.Timestamp(at) + margin])
    return figure
