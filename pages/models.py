"""Retraining, and the model versions: how each fared at the gate, and which is in use."""

import io
from collections.abc import Callable
from functools import partial

import pandas as pd
import streamlit as st

from bioid_app.learning import automatic, charts, gate, jobs, lineage, models, training_sets
from bioid_app.learning.training_data import write_training_data
from bioid_app.suggesting.background import suggester
from bioid_app.web import session
from bioid_app.web.session import plain
from bioid_core.models import versions
from bioid_core.models.versions import ModelVersion
from bioid_core.support.wording import count

here = session.start("Models")
locked = not here.user.is_admin
VERDICTS = {"accepted": st.success, "refused": st.warning, "asked": st.info}


def change(action: Callable[[], object], done: str = "") -> None:
    with session.explained():
        with st.spinner("Working"):
            action()
        suggester.wake()
        st.session_state["models_done"] = done
        st.rerun()


def loss_charts(job: jobs.Job) -> None:
    for column, part in zip(st.columns(2), ("recognizer", "linker"), strict=True):
        column.caption(f"The {part}'s loss")
        if points := job.losses.get(part):
            column.plotly_chart(charts.loss(points), key=part, config={"displayModeBar": False})
        else:
            column.caption("Not reached yet.")


@st.fragment(run_every=1)
def running_job() -> None:
    job = jobs.latest()
    if job is None or job.state != "running":
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.progress(min(1.0, job.share), plain(f"{job.step} · {job.seconds:.0f} s"))
        if st.button("Cancel", icon=":material/stop_circle:", disabled=locked):
            with session.explained():
                jobs.cancel(here.user)
    loss_charts(job)
    st.caption(plain(f"Started by {job.curator}. You can go on reviewing, or close this tab."))


def retraining(job: jobs.Job | None) -> None:
    stock = training_sets.take_stock(here.store)
    amount = stock.amount
    with st.container(horizontal=True, gap="medium"):
        st.metric("Complete captions", f"{stock.counts.complete:,}", width="content")
        st.metric("To learn from", f"{amount.captions:,}", width="content")
        st.metric(
            "Held out",
            f"{amount.held_out_captions:,}",
            width="content",
            help="A fixed fifth of the articles is never trained on. A new version is put to use "
            f"only if it does no worse on their complete captions. Those with nothing accepted in "
            f"bulk must hold {gate.LEAST_MENTIONS} mentions; with fewer, you decide.",
        )
    if notes := f"{stock.difference()} {stock.counts.unsettled_note()}".strip():
        st.caption(notes)
    if shortfall := amount.shortfall():
        st.info(f"{shortfall} Review more captions, and mark them complete.")
    else:
        st.caption("Learns from all open projects. A thousand captions take a few minutes.")
    unable = locked or bool(shortfall)
    if st.button("Retrain", type="primary", icon=":material/model_training:", disabled=unable):
        change(lambda: jobs.start(here.store, here.user, then=suggester.wake))
    if job and job.state == "failed":
        st.error(plain(f"The last retraining failed. {job.error} The model in use is unchanged."))
    elif job and job.state == "cancelled":
        st.info("The last retraining was cancelled. The model in use is unchanged.")
    elif job:
        with st.expander(f"The last retraining took {job.seconds:.0f} s"):
            loss_charts(job)


def automatic_retraining() -> None:
    def choose() -> None:
        state = st.session_state
        with session.explained():
            automatic.choose(here.store, here.user, state["after"] if state["automatic"] else 0)
            automatic.watch()

    due = automatic.countdown(here.store)
    # What is stored is shown, as another admin or a command may have changed it.
    st.session_state["automatic"] = due is not None
    st.session_state["after"] = due.after if due else automatic.USUAL
    with st.container(horizontal=True, vertical_alignment="center"):
        st.toggle("Retrain by itself after", key="automatic", on_change=choose, disabled=locked)
        st.number_input(
            "New decisions between retrainings",
            automatic.LEAST,
            automatic.MOST,
            step=automatic.LEAST,
            key="after",
            on_change=choose,
            disabled=locked or due is None,
            label_visibility="collapsed",
            width=130,
        )
        st.markdown("decisions", width="content")
    if due:
        st.caption(f"{due} The gate decides whether the result is used.")
        if error := automatic.watcher.state.error:
            st.warning(plain(error))


def comparison(version: ModelVersion) -> None:
    if version.gate is None:
        st.markdown(plain(version.verdict or "It came with BioID Curator."))
        return
    result = version.gate
    VERDICTS[result.outcome](plain(version.verdict))
    if result.outcome == "refused":
        st.caption(
            "Complete more articles and retrain: few held-out captions make a noisy test. Your "
            "decisions already count as evidence in Review."
        )
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        for name in (name for name in gate.MEASURES if name in result.new):
            st.metric(
                gate.MEASURES[name].capitalize().replace("f1", "F1"),
                f"{result.new[name]:.3f}",
                f"{result.new[name] - result.old[name]:+.3f}",
                delta_description=plain(f"from {result.old[name]:.3f}"),
                width="content",
            )


def details(version: ModelVersion) -> None:
    comparison(version)
    number = version.version
    with st.container(horizontal=True):
        label = "In use" if number == active else plain(f"Use {version.name}")
        refused = number != active and version.gate and version.gate.outcome == "refused"
        if st.button(
            f"{label} anyway" if refused else label,
            type="secondary" if refused else "primary",
            disabled=locked or number == active,
        ):
            change(lambda: models.activate(here.user, number), f"{version.name} is now in use.")
        st.download_button(
            "Export",
            lambda: written(lambda file: models.export_version(here.user, number, file)),
            f"bioid-model-{number}.zip",
            icon=":material/download:",
            disabled=locked,
            on_click="ignore",
        )
        with st.popover("Data and settings"):
            st.json({"parent": version.parent, "data": version.data, "settings": version.settings})


def written(write: Callable[[io.BytesIO], object]) -> bytes:
    write(file := io.BytesIO())
    return file.getvalue()


def history() -> None:
    rows = [
        {
            "Version": each.name,
            "In use": each.version == active,
            "Made (UTC)": f"{each.created:%Y-%m-%d %H:%M}",
            "Parent": each.parent,
            "Captions": str(each.data.get("captions", "")),
            "Mentions": str(each.data.get("mentions", "")),
            "Gate": f"{each.gate.outcome} against {each.gate.against}" if each.gate else "",
        }
        | {
            title: f"{each.gate.old[name]:.3f} → {each.gate.new[name]:.3f}"
            if each.gate and name in each.gate.new
            else ""
            for name, title in (("strict", "Strict F1"), ("micro", "Micro F1"), ("top1", "Top-1"))
        }
        for each in known.values()
    ]
    st.dataframe(pd.DataFrame(rows), hide_index=True)


known = {each.version: each for each in reversed(versions.versions())}
active, job = versions.active_number(), jobs.latest()

if (previous := versions.previous_number()) is not None:
    label = plain(f"Roll back to {known[previous].name}")
    if here.toolbar.button(label, icon=":material/undo:", disabled=locked):
        change(lambda: models.roll_back(here.user), f"{known[previous].name} is in use again.")
with here.toolbar.popover("Import", icon=":material/upload:", disabled=locked):
    upload = st.file_uploader("A model that another installation exported", key=f"up {len(known)}")
    if upload and st.button("Add as a version", type="primary"):
        change(partial(models.import_version, here.user, upload, upload.name), "Imported.")
here.toolbar.download_button(
    "Training data",
    lambda: written(lambda file: write_training_data(here.store, here.user, file)),
    "training-data.jsonl",
    icon=":material/download:",
    help="All open projects' decisions, with the candidates that were passed over. Held-out "
    "captions are in it, and marked; those that wait for a second blind reader are not.",
    disabled=locked,
    on_click="ignore",
)
if done := st.session_state.pop("models_done", ""):
    st.toast(plain(done))

if advice := lineage.upgrade_advice():
    st.info(plain(advice), icon=":material/upgrade:")

left, right = st.columns(2, border=True)
with left:
    st.subheader("Retraining", anchor=False)
    if job and job.state == "running":
        running_job()
    else:
        retraining(job)
    automatic_retraining()
with right:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("Version", anchor=False)
        # The key makes a new version the one that is shown.
        chosen = st.selectbox(
            "Version",
            list(known),
            format_func=lambda number: known[number].name,
            key=f"version {max(known)}",
            label_visibility="collapsed",
            width=200,
        )
    details(known[chosen])

in_use = known[active].name if active in known else f"v{active}, which is missing,"
st.markdown(plain(f"{count(len(known), 'version')}; {in_use} is in use."))
if suggester.activity.step:
    st.caption("Undecided mentions are being refreshed. Decisions never change.")
history()
