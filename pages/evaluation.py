"""How right the model in use is, on an annotated file or on the project's complete captions."""

import io
import json
from typing import TYPE_CHECKING, Any

import pandas as pd
import streamlit as st

from bioid_app.articles.projects import article_keys
from bioid_app.learning import evaluating
from bioid_app.web import buttons, session
from bioid_app.web import evaluation_charts as charts
from bioid_app.web.session import plain
from bioid_app.web.tables import show as show_rows
from bioid_core import formats
from bioid_core.evaluation import tables
from bioid_core.evaluation.classes import Classes
from bioid_core.evaluation.tables import ERROR_CLASSES, Figures, Table
from bioid_core.support.wording import count

if TYPE_CHECKING:
    from bioid_core.evaluation.report import EvaluationReport
    from bioid_core.evaluation.scoring import Mistake

PROJECT, FILE = "This project's complete captions", "An annotated file"
ERROR_HEADERS = ("Error", "Article", "Caption", "Before", "Name", "After", "Gold", "Predicted")
SHOWN_ERRORS, SHOWN_NOTES = 2000, 20
NO_IDS = "No gold mention has an ID."

here = session.start("Evaluation")
RESULT = f"evaluation of project {here.project.id} by {here.user.id}"
# A click may come while the file is still on its way, so it holds until that has been scored.
wanted: set[str] = st.session_state.setdefault("evaluation wanted", set())


def choose_gold() -> None:
    source = st.radio("Score against", (PROJECT, FILE), horizontal=True, on_change=wanted.clear)
    upload = classes = None
    only_held_out = False
    if source == FILE:
        left, right = st.columns(2)
        upload = left.file_uploader("Gold: BioC, PubTator, an export of this app, or an archive")
        classes = right.file_uploader(
            "Identifiers that count as the same (optional)",
            help="A JSON list of lists. Without it, a gene and its protein count as the same.",
        )
    else:
        only_held_out = st.checkbox(
            "Only the held-out articles",
            help="A retrained model has learned from the other articles, and is flattered there.",
        )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        limit = st.number_input("Most captions", 1, value=3000, step=1000, width=160)
        pressed = st.button("Evaluate", type="primary", on_click=wanted.add, args=(FILE,))
        st.caption("Nothing is stored.")
    if not pressed and source not in wanted:
        return
    if source == FILE and not upload:
        st.info("Choose an annotated file. It is scored as soon as it is uploaded.")
        return
    notes: list[str] = []
    read = set() if upload else set(article_keys(here.store, here.project.id))
    if upload:
        given = formats.Source.of_bytes(upload.name, upload.getvalue())
        gold = formats.read_captions([given], report=notes.append)
    else:
        project_id = here.project.id
        gold = evaluating.project_gold(
            here.store, here.user, project_id, only_held_out=only_held_out
        )
    with session.explained():
        same = Classes.parse(classes.name, classes.getvalue()) if classes else None
        pipeline = session.models()
        with session.progress_bar() as progress:
            report = evaluating.evaluate_first(
                pipeline, gold, limit, classes=same, report=notes.append, progress=progress
            )
        origin = (
            f"from {upload.name}."
            if upload
            else "from this project. Its curators saw a model's suggestions, which flatters it."
        )
        heading = f"{tables.heading(report.figures)}, {origin}"
        st.session_state[RESULT] = read, (report, heading, notes)
    wanted.clear()
    if RESULT in st.session_state:
        st.rerun()


def show_table(table: Table) -> None:
    frame = pd.DataFrame(table.rows, columns=table.headers)
    decimals = st.column_config.NumberColumn(format="%.3f")
    config = dict.fromkeys(frame.select_dtypes("float").columns, decimals)
    st.dataframe(frame, hide_index=True, column_config=config, placeholder="–")


def show_chart(title: str, about: str, figure: Any) -> None:
    st.markdown(f"**{title}**", help=about)
    if figure is None:
        st.caption(NO_IDS)
    else:
        st.plotly_chart(figure, key=title, config={"displayModeBar": False})


def headline(figures: Figures) -> None:
    values = {
        "Gene table F1": figures["genes"]["f1"],
        "Rows right": figures["genes"]["p"],
        "Genes found": figures["genes"]["r"],
        "Strict F1": figures["strict"]["f1"],
        "ID micro F1": figures["micro"]["f1"],
        "Top-1": figures["top1"],
        "Top-5": figures["top5"],
        "Calibration error": figures["calibration_error"],
    }
    with st.container(horizontal=True, horizontal_alignment="distribute", border=True):
        for label, value in values.items():
            st.metric(label, "–" if value is None else f"{value:.3f}", width="content")


def scores_tab(figures: Figures) -> None:
    left, middle, right = st.columns(3, border=True)
    with left:
        about = "Whiskers hold 95% of resamples of the articles. “No ID” is scored on gold spans."
        show_chart("F1", about, charts.f1_scores(figures))
    with middle:
        about = "On the gold spans that have an ID: is it among the first candidates?"
        has_ids = figures["top1"] is not None
        show_chart("Candidates", about, charts.top_k(figures) if has_ids else None)
    with right:
        about = "On the dotted line, a first candidate scored 80% is right 80% of the time."
        show_chart("Calibration", about, charts.reliability(figures))
    left, right = st.columns([3, 2])
    with left:
        show_table(tables.scores(figures))
    with right:
        show_table(tables.ranking(figures))
        if (others := tables.others(figures)).rows:
            show_table(others)


def groups_tab(figures: Figures) -> None:
    panels = (
        ("By organism", "The gold entry's; the chart has the commonest.", tables.organisms),
        ("Seen and unseen names", "Whether training showed the model this name.", tables.novelty),
    )
    for column, (title, about, make) in zip(st.columns(2, border=True), panels, strict=True):
        with column:
            table = make(figures)
            show_chart(title, about, charts.groups(table) if figures["by_organism"] else None)
            if make is tables.organisms:
                show_table(tables.sides(figures))
            show_table(table)


def errors_tab(report: "EvaluationReport") -> None:
    if not report.mistakes:
        st.success("The model made no error here.")
        return
    counts = report.figures["errors"]
    kinds = st.pills(
        "Kinds of error",
        ERROR_CLASSES,
        format_func=lambda kind: f"{ERROR_CLASSES[kind]} · {counts[kind]:,}",
        selection_mode="multi",
        label_visibility="collapsed",
    )
    bar = st.container(horizontal=True, vertical_alignment="center")
    text = bar.text_input(
        "Find", placeholder="Find a name, a symbol or an article", label_visibility="collapsed"
    ).strip()
    found = [e for e in report.mistakes if e.kind in (kinds or counts) and e.has(text)]

    def write() -> bytes:
        cells = ((ERROR_CLASSES[each.kind], *each[1:]) for each in found)
        formats.write_table(ERROR_HEADERS, cells, "xlsx", file := io.BytesIO())
        return file.getvalue()

    with bar:
        buttons.download("Download these errors", write, "errors.xlsx")
    if not found:
        st.info("No error matches these filters.")
        return
    # An article makes one mistake many times, which would bury all the others.
    alike: dict[tuple[str, ...], list[Mistake]] = {}
    for e in found:
        alike.setdefault((e.kind, e.article, e.text, e.gold, e.predicted), []).append(e)
    commonest = sorted(alike.values(), key=len, reverse=True)[:SHOWN_ERRORS]
    rows = [error_row(same[0], len(same)) for same in commonest]
    show_rows(rows, lines=6)
    cut = f" The commonest {SHOWN_ERRORS:,} are shown." if len(alike) > SHOWN_ERRORS else ""
    st.caption(f"{count(len(found), 'error')}.{cut} Some may be gaps in the gold.")


def error_row(mistake: "Mistake", times: int) -> dict[str, object]:
    return {
        "Name": mistake.text,
        "Times": times,
        "Gold": mistake.gold,
        "Predicted": mistake.predicted,
        "First place": f"…{mistake.before[-25:]}[{mistake.text}]{mistake.after}…",
        "Error": ERROR_CLASSES[mistake.kind],
        "Article": mistake.article,
        "Caption": mistake.caption,
    }


def show_report(report: "EvaluationReport", origin: str, notes: list[str]) -> None:
    figures = report.figures
    with here.toolbar:
        write = json.dumps(figures, indent=1).encode
        buttons.download("Figures", write, "evaluation.json", icon=":material/download:")
    if here.toolbar.button("New evaluation", icon=":material/refresh:"):
        del st.session_state[RESULT]
        st.rerun()
    st.caption(plain(origin))
    if notes:
        with st.expander(f"Something was left out: {count(len(notes), 'note')}"):
            st.text("\n".join(notes[-SHOWN_NOTES:]))
    headline(figures)
    scores, groups, errors, names = st.tabs(
        ["Scores", "Organisms and names", "Errors", "Ambiguity and synonymy"]
    )
    with scores:
        scores_tab(figures)
    with groups:
        groups_tab(figures)
    with errors:
        errors_tab(report)
    with names:
        show_table(tables.names(figures))
        st.caption(
            "Over the gold mentions that have an ID. Names are taken as written, and several "
            "identifiers on one mention count as one label."
        )


evaluated, result = st.session_state.get(RESULT, (set(), None))
if evaluated and evaluated - article_keys(here.store, here.project.id).keys():
    del st.session_state[RESULT]
    st.info("An article was deleted, and with it the last evaluation, which may have quoted it.")
if RESULT in st.session_state:
    show_report(*result)
else:
    st.markdown("Runs the model in use over annotated captions, and shows where it goes wrong.")
    with st.container(border=True):
        choose_gold()
