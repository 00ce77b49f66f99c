"""Retraining, and the model versions: how each fared at the gate, and which is in use."""

import io
from collections.abc import Callable
from functools import partial

import streamlit as st

from bioid_app.learning import automatic, charts, gate, jobs, lineage, models, training_sets
from bioid_app.learning.training_data import write_training_data
from bioid_app.suggesting.background import suggester
from bioid_app.web import buttons, session, tables
from bioid_app.web.session import plain
from bioid_core.models import versions
from bioid_core.models.versions import ModelVersion
from bioid_core.support.wording import count

here = session.start("Models")
locked = not here.user.is_admin
VERDICTS = {"accepted": st.success, "refused": st.warning, "asked": st.info}
TITLES = {name: title[0].upper() + title[1:] for name, title in gate.MEASURES.items()}


def change(action: Callable[[], object], news: str = "") -> None:
    def act() -> None:
        action()
        suggester.wake()

    with st.spinner("Working"):
        buttons.change(act, news)


def standing() -> tuple[object, ...]:
    job = jobs.latest()
    return job and (job.id, job.state), versions.active_number(), versions.numbers()


def loss_charts(job: jobs.Job) -> None:
    losses = {part: points for part, points in job.losses.items() if points}
    for column, (part, points) in zip(st.columns(2), losses.items(), strict=False):
        column.caption(f"The {part}'s loss")
        column.plotly_chart(charts.loss(points), key=part, config={"displayModeBar": False})


def follow_job() -> None:
    """A retraining may also start by itself, from a command, or in another tab."""
    if standing() != drawn:
        st.rerun()
    if (job := jobs.latest()) is None or job.state != "running":
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.progress(min(1.0, job.share), plain(f"{job.step} · {job.seconds:.0f} s"))
        if st.button("Cancel", icon=":material/stop_circle:", disabled=locked):
            with session.explained():
                jobs.cancel(here.user)
    loss_charts(job)
    st.caption(plain(f"Started by {job.curator}. You can go on reviewing, or close this tab."))


def readiness(model: str, lacks: str) -> None:
    if lacks:
        st.markdown(f":material/hourglass_empty: The {model} needs {lacks}.")
    else:
        st.markdown(f":material/check_circle: The {model} has enough.")


def retraining(job: jobs.Job | None) -> None:
    amount = training_sets.estimate(here.store)
    linker, recognizer = st.columns(2)
    with linker:
        st.metric(
            "Decided mentions to learn from",
            f"{amount.mentions:,}",
            help="The linker chooses each name's gene. It learns from every gene that you answer, "
            "but not from those accepted in bulk.",
        )
        readiness("linker", amount.linker_lacks)
    with recognizer:
        st.metric(
            "Read captions to learn from",
            f"{amount.captions:,}",
            help="The recognizer finds the names. It must know that no gene is left unmarked.",
        )
        readiness("recognizer", amount.recognizer_lacks)
    too_few = " That is too few for the gate, so you will decide whether to use the result."
    st.caption(
        "A caption counts only if you read it and marked it complete, not if you accepted the "
        f"rest. Held out to judge the result: {count(amount.held_out_mentions, 'mention')} and "
        f"{count(amount.held_out_captions, 'caption')}."
        + too_few
        * (amount.held_out_mentions < gate.LEAST_MENTIONS),
        help="A fixed fifth of the articles is never trained on. A new version is put to use only "
        f"if it does no worse there. With fewer than {gate.LEAST_MENTIONS} decided mentions to "
        "judge by, you decide. Disputes and unfinished blind reviews count on neither side.",
    )
    if st.button(
        "Retrain the linker" if amount.recognizer_lacks and not amount.linker_lacks else "Retrain",
        key=buttons.fresh("retrain"),
        type="primary",
        icon=":material/model_training:",
        disabled=locked or bool(amount.linker_lacks),
    ):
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
            automatic.choose(here.store, here.user, state["after"], on=state["automatic"])
            automatic.watch()

    due = automatic.countdown(here.store)
    # What is stored is shown, as another admin or a command may have changed it.
    st.session_state["automatic"] = due is not None
    st.session_state["after"] = automatic.setting(here.store).number
    with st.container(horizontal=True, vertical_alignment="center"):
        st.toggle("Retrain by itself after", key="automatic", on_change=choose, disabled=locked)
        st.number_input(
            "New decisions between retrainings",
            automatic.LEAST,
            automatic.MOST,
            step=automatic.LEAST,
            key="after",
            on_change=choose,
            disabled=locked,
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
            "Review more articles and retrain: few held-out names make a noisy test. Your "
            "decisions already count as evidence in Review."
        )
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        for name in (name for name in TITLES if name in result.new):
            st.metric(
                TITLES[name],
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
            key=buttons.fresh(f"use {number}"),
            type="secondary" if refused else "primary",
            disabled=locked or number == active,
        ):
            change(lambda: models.activate(here.user, number), f"{version.name} is now in use.")
        buttons.download(
            "Export",
            lambda: written(lambda file: models.export_version(here.user, number, file)),
            f"bioid-model-{number}.zip",
            icon=":material/download:",
            disabled=locked,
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
            for name, title in TITLES.items()
        }
        for each in known.values()
    ]
    tables.show(rows)


drawn = standing()
known = {each.version: each for each in reversed(versions.versions())}
active, job = versions.active_number(), jobs.latest()

if (previous := versions.previous_number()) is not None:
    label, key = plain(f"Roll back to {known[previous].name}"), buttons.fresh(f"back {previous}")
    if here.toolbar.button(label, key=key, icon=":material/undo:", disabled=locked):
        change(lambda: models.roll_back(here.user), f"{known[previous].name} is in use again.")
with here.toolbar.popover("Import", icon=":material/upload:", disabled=locked):
    upload = st.file_uploader("A model that was exported elsewhere", key=buttons.fresh("model"))
    if upload and st.button("Add as a version", key=buttons.fresh("add"), type="primary"):
        change(partial(models.import_version, here.user, upload, upload.name), "Imported.")
with here.toolbar:
    buttons.download(
        "Training data",
        lambda: written(lambda file: write_training_data(here.store, here.user, file)),
        "training-data.jsonl",
        icon=":material/download:",
        help="All open projects' decisions, with the candidates that were passed over. Held-out "
        "captions are in it, and marked; those that wait for a second blind reader are not.",
        disabled=locked,
    )

if advice := lineage.upgrade_advice():
    st.info(plain(advice), icon=":material/upgrade:")

left, right = st.columns(2, border=True)
with left:
    st.subheader("Retraining", anchor=False)
    is_running = job is not None and job.state == "running"
    st.fragment(follow_job, run_every=1 if is_running else 3)()
    with st.container():
        if not is_running:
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
if suggester.state.step:
    st.caption("Undecided mentions are being refreshed. Decisions never change.")
history()
