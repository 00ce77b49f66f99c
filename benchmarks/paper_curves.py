"""Draws the learning curves in docs/paper-results.json, with their fits and the paper's."""

from pathlib import Path

import numpy as np
from plotly.subplots import make_subplots

from benchmarks.harness import chromium
from bioid_app.learning.charts import AMBER, TEAL
from bioid_core.zhou2020.reproduction.curves import MEASURES, Curve, fit_curve, learning_curve
from bioid_core.zhou2020.reproduction.experiments import PARTS
from bioid_core.zhou2020.reproduction.results import Results

DOCS = Path(__file__).parents[1] / "docs"
PUBLISHED = {
    "strict": Curve(0.82948, 0.17636, 0.750),
    "overlap": Curve(0.88179, 0.11142, 0.767),
    "micro": Curve(0.46260, 0.06155, 0.852),
    "macro": Curve(0.42573, 0.05011, 0.813),
}
"""The paper's eq. 2-5."""


def main() -> None:
    results = Results.read(DOCS / "paper-results.json")
    figure = make_subplots(1, 2, subplot_titles=("Recognition F1", "ID F1, end to end"))
    parts = np.linspace(1, PARTS, 50).tolist()
    for at, measure in enumerate(MEASURES):
        colour, column = (TEAL, AMBER)[at % 2], at // 2 + 1
        points = learning_curve(results, measure)
        shared = {"row": 1, "col": column, "legend": ("legend", "legend2")[column - 1]}
        dots = {"x": list(points), "y": list(points.values()), "marker": {"color": colour}}
        figure.add_scatter(mode="markers", name=measure, **dots, **shared)
        for curve, name, dash in (
            (fit_curve(points), "our fit", "solid"),
            (PUBLISHED[measure], "the paper's", "dot"),
        ):
            if curve:
                line = {"color": colour, "dash": dash, "width": 1.5}
                scores = list(map(curve.at, parts))
                figure.add_scatter(x=parts, y=scores, mode="lines", name=name, line=line, **shared)
    figure.update_xaxes(title="Eighths of each run's own training set", dtick=1)
    figure.update_layout(
        template="plotly_white",
        width=1000,
        height=440,
        margin={"l": 40, "r": 10, "t": 30, "b": 130},
        legend={"orientation": "h", "x": 0, "y": -0.2, "entrywidth": 90},
        legend2={"orientation": "h", "x": 0.55, "y": -0.2, "entrywidth": 90},
    )
    with chromium() as browser:
        page = browser.new_page()
        page.set_content(figure.to_html(config={"staticPlot": True}))
        page.locator(".js-plotly-plot").screenshot(path=DOCS / "images/paper-curves.png")


if __name__ == "__main__":
    main()
