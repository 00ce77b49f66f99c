"""Curators' disagreements side by side, for an admin to settle."""

from collections.abc import Callable, Sequence

import streamlit as st

from bioid_app.team import adjudicating
from bioid_app.team.adjudicating import Dispute, Docket
from bioid_app.team.agreement import Agreement
from bioid_app.web import disputes, session
from bioid_app.web.comparing import compared
from bioid_app.web.session import plain
from bioid_core.kb import open_knowledge_base
from bioid_core.kb.search import search
from bioid_core.support.errors import BioidError
from bioid_core.support.wording import count

SHOWN = 8

here = session.start("Adjudication")
here.user.require_admin("adjudicate")
with session.progress_bar() as progress:
    kb = open_knowledge_base(progress=progress)


# These run as callbacks, so a click settles what was on the screen, not what is there by now.
def rule(
    how: Callable[..., int], shown: Docket, group: Sequence[Dispute], choice: str | None
) -> None:
    try:
        seen = how(here.store, kb, here.user, shown, group, choice)
    except BioidError as error:
        st.session_state["ruling refused"] = str(error)
    else:
        st.session_state["ruling"] = shown.article_id, seen, group[0].text


def undo(article_id: int, seen: int) -> None:
    st.session_state.pop("ruling", None)
    try:
        adjudicating.undo(here.store, kb, here.user, article_id, seen)
    except BioidError as error:
        st.session_state["ruling refused"] = str(error)
    else:
        st.session_state["disputed article"] = article_id


def other_entries(shown: Docket, group: Sequence[Dispute], key: str) -> None:
    query = st.text_input("Name or identifier", group[0].text[:200], key=f"{key} query")
    named = [pick.tax_id for side in group[0].sides for gene in side.genes for pick in gene.picks]
    labels: dict[str | None, str] = {}
    with session.explained():
        for entry in search(kb, query, prefer=named, limit=6):
            about = " · ".join(filter(None, (kb.organisms.label(entry.tax_id), entry.name[:50])))
            labels[entry.key] = f"**{plain(entry.symbol)}** {plain(about)}"
    for choice, label in (labels | {None: "**No ID**"}).items():
        ruling = adjudicating.relink, shown, group, choice
        st.button(label, key=f"{key} as {choice}", type="tertiary", on_click=rule, args=ruling)


def card(shown: Docket, group: Sequence[Dispute]) -> None:
    first = group[0]
    key = f"{shown.seen} {tuple(first.place)} {len(group)}"
    context, more = st.columns([3 * len(first.sides), 2])
    context.html(disputes.in_context(first))
    if len(group) > 1:
        with more.popover(f"Also {len(group) - 1} more like it", width="stretch"):
            st.html("<br>".join(map(disputes.in_context, group[1:50])), width=640)
    *columns, rest = st.columns([*[3] * len(first.sides), 2])
    for column, side in zip(columns, first.sides, strict=True):
        with column.container(border=True, height="stretch", vertical_alignment="distribute"):
            st.html(disputes.side_by(kb, first, side))
            st.button(
                plain(f"Agree with {side.curator}"),
                key=f"{key} side {side.curator}",
                icon=":material/check:",
                on_click=rule,
                args=(adjudicating.settle, shown, group, side.curator),
            )
    with rest:
        if len(first.spans) == 1:
            chooser = st.popover(
                "Another entry", key=f"{key} other", on_change="rerun", width="stretch"
            )
            if chooser.open:
                with chooser:
                    other_entries(shown, group, key)
        if all(side.genes for side in first.sides):
            ruling = adjudicating.settle, shown, group, None
            st.button("Not a gene", key=f"{key} none", width="stretch", on_click=rule, args=ruling)
        if st.button("Edit in Review", key=key, width="stretch"):
            place = dict(zip(("caption", "start", "end"), first.place, strict=True))
            session.go_to("review", article=shown.article_id, adjudicate=1, news="", **place)


def open_disputes(found: Agreement) -> None:
    # A select box keeps showing its old label, so the counts stand beside it.
    labels = {each.article_id: each.key for each in found.articles if each.disputes}
    sizes = {each.article_id: each.disputes for each in found.articles}
    if not labels:
        if not found.articles:
            message = "No article has had two curators yet. Set a blind share, or assign two."
            session.nothing_here(message, "team", "Open Team")
        if not found.waiting:
            st.success("No disagreement is open.", icon=":material/check_circle:")
        return
    if st.session_state.get("disputed article") not in labels:
        st.session_state["disputed article"] = next(iter(labels))
    with st.container(horizontal=True, vertical_alignment="center"):
        article_id = st.selectbox(
            "Article",
            list(labels),
            format_func=labels.__getitem__,
            key="disputed article",
            label_visibility="collapsed",
            width=340,
        )
        grouped = st.toggle("Settle alike places together", True)
        st.space("stretch")
        st.caption(
            f"{count(sizes[article_id], 'span')} here; {found.disputes:,} in "
            f"{count(len(labels), 'article')}, left out of exports and retraining until settled",
            width="content",
        )
    shown = adjudicating.docket(here.store, here.user, article_id, grouped=grouped)
    if shown.hidden:
        st.info(
            f"You are one of this article's blind curators. {count(shown.hidden, 'disagreement')} "
            "will show here once you have completed the captions in Review.",
            icon=":material/visibility_off:",
        )
    for group in shown.groups[:SHOWN]:
        with st.container(border=True):
            card(shown, group)
    if len(shown.groups) > SHOWN:
        st.caption(f"{len(shown.groups) - SHOWN:,} more will appear as you settle these.")


st.html(disputes.STYLE)
if ruling := st.session_state.get("ruling"):
    here.toolbar.button(
        plain(f"Undo “{ruling[2][:30]}”"), icon=":material/undo:", on_click=undo, args=ruling[:2]
    )
if refusal := st.session_state.pop("ruling refused", ""):
    st.error(plain(refusal), icon=":material/error:")
with compared(here) as agreement:
    open_disputes(agreement)
