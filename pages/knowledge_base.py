"""The knowledge base: what it holds, its updates, the lab's own names, and live search."""

from collections.abc import Callable
from textwrap import shorten

import streamlit as st

from bioid_app.articles.rolling_back import Rollback, roll_back
from bioid_app.suggesting.background import suggester
from bioid_app.web import buttons, session, tables
from bioid_app.web.session import plain
from bioid_core.kb import active_stamp, live, open_knowledge_base
from bioid_core.kb.entry import Entry
from bioid_core.kb.index import versions
from bioid_core.kb.links import cross_reference_url, curie
from bioid_core.kb.lookup import lab
from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.kb.lookup.identified import identified_by
from bioid_core.kb.lookup.search import search
from bioid_core.kb.organisms import UNIDENTIFIED
from bioid_core.kb.status import Coverage, coverage, describe, meaning, size
from bioid_core.kb.updating.background import updater
from bioid_core.support.home import home
from bioid_core.text.identifiers import identifier_url

here = session.start("Knowledge base")
locked = not here.user.is_admin
rollbacks: dict[str, Rollback] = st.session_state.setdefault("rollbacks by version", {})


@st.cache_data(max_entries=1, show_spinner=False)
def organism_rows(_kb: KnowledgeBase, folder: str, stamp: str) -> list[Coverage]:
    return coverage(_kb)


def change(action: Callable[[], object], news: str = "") -> None:
    def as_admin() -> None:
        here.user.require_admin("change the knowledge base")
        action()
        suggester.wake()

    buttons.change(as_admin, news)


def version_button(label: str, icon: str, version: versions.IndexVersion) -> None:
    key = buttons.fresh(f"{label} {version.name}")
    text = plain(f"{label} {version.name}")
    if here.toolbar.button(text, key, icon=icon, disabled=locked or running):
        change(
            lambda: rollbacks.update({version.name: roll_back(version.name)}),
            f"Version {version.name} is active again.",
        )


def show_entries(kb: KnowledgeBase, entries: list[Entry], *, brief: bool = False) -> None:
    for entry in entries:
        links = [f"[{plain(each)}]({identifier_url(each)})" for each in entry.identifiers[:3]]
        links += [f"[{plain(curie(r))}]({cross_reference_url(r)})" for r in entry.cross_references]
        about = " · ".join(filter(None, (kb.organisms.label(entry.tax_id), entry.name)))
        summary = "" if brief else shorten(kb.summary(entry), 300, placeholder=" …")
        more = (", ".join(entry.synonyms), summary)
        also = "".join(f"  \n:gray[{plain(each)}]" for each in more if each)
        st.markdown(f"**{plain(entry.symbol)}** · {plain(about)}  \n{' · '.join(links)}{also}")


def organism_choices(kb: KnowledgeBase) -> dict[str, int]:
    """Every organism by a label that can be found by its usual or its scientific name."""
    choices: dict[str, int] = {}
    for each in kb.organisms.all():
        species = f" ({each.scientific_name})" if each.common_name else ""
        choices.setdefault(each.label + species, each.tax_id)
    return choices


def search_tab(kb: KnowledgeBase) -> None:
    left, right = st.columns([3, 1])
    query = left.text_input("Name or identifier", placeholder="p62, 8878, Q13501 or YBL078C")
    tax_ids = [choices[each] for each in right.multiselect("Organisms", choices, placeholder="All")]
    allowed = live.live_search_enabled()
    if st.toggle("Also search UniProt and NCBI Gene live", allowed, disabled=locked) != allowed:
        change(lambda: live.set_live_search(not allowed))
    st.caption("For everyone, here and in Review. Only the searched name leaves this machine.")
    if not query.strip():
        return
    found = search(kb, query, organisms=tax_ids, limit=20)
    show_entries(kb, found)
    result = live.live_search(query)
    more = result.beyond(found, tax_ids)
    if result.notice:
        st.warning(plain(result.notice))
    if more:
        st.subheader("From UniProt and NCBI Gene", anchor=False)
        show_entries(kb, more)
    if not found and not more:
        st.info("Nothing matches. Try the start of the name, or add it under “The lab's names”.")


def update_tab() -> None:
    chosen = st.multiselect(
        "Organisms to update",
        [label for label, tax_id in choices.items() if tax_id != UNIDENTIFIED],
        accept_new_options=True,
        placeholder="Choose, or type any other organism's name or taxonomy id and press Enter",
    )
    st.caption(
        "Downloads current NCBI Gene and UniProt data. Decisions, other organisms and the lab's "
        "names stay. If a download breaks off, the next try goes on from there."
    )
    if st.button("Update", buttons.fresh("update"), type="primary", disabled=locked or running):
        if organisms := [choices.get(each, each) for each in chosen]:
            change(lambda: updater.start(organisms, then=suggester.wake))
        st.warning("Choose an organism first. After typing one, press Enter.")
    table = [
        {
            "Organism": row.organism,
            "Taxonomy id": str(row.tax_id),
            "Entries": row.entries,
            "Genes": "full" if row.full else "thin: an update brings more",
            "Data": row.data,
        }
        for row in rows
    ]
    st.dataframe(
        table, column_config={"Entries": st.column_config.NumberColumn(format="localized")}
    )
    st.caption(
        "Organisms that are not listed have little but their reviewed proteins until updated."
    )


def chosen_entry(kb: KnowledgeBase, query: str) -> Entry | None:
    """An identifier says which entry is meant. Among the bearers of a name, the user must."""
    identified = identified_by(kb, query)
    found = {each.key: each for each in identified or search(kb, query, limit=20)}
    if not found:
        st.caption("No entry matches." if query.strip() else "")
        return None
    key = st.selectbox(
        "Entry",
        list(found),
        index=0 if len(identified) == 1 else None,
        format_func=lambda k: f"{found[k].symbol} ({kb.organisms.label(found[k].tax_id)}) · {k}",
        key=f"entry for {query}",
    )
    if key is None:
        return None
    show_entries(kb, [found[key]], brief=True)
    return found[key]


def synonyms_column(kb: KnowledgeBase) -> None:
    with st.container(border=True):
        st.markdown("**Another name for a known gene**")
        name = st.text_input(
            "Synonym", placeholder="The lab's name for a gene or protein", key=buttons.fresh("name")
        )
        query = st.text_input(
            "Its symbol or identifier", placeholder="SQSTM1 or 8878", key=buttons.fresh("means")
        )
        pressed = st.button("Add synonym", buttons.fresh("synonym"), disabled=locked)
        with session.explained():
            entry = chosen_entry(kb, query)
            if pressed and entry:
                news = f"{name} now finds {entry.symbol} ({kb.organisms.label(entry.tax_id)})."
                change(lambda: lab.add_synonym(kb, name, entry.key), news)
            elif pressed:
                st.warning("Nothing was added yet. Give an identifier, or choose the entry.")
    labels = {
        f"{each.name} → {meaning(kb, each.identifier)} · {each.identifier}": each
        for each in lab.read_lab().synonyms
    }
    if gone := labels.get(listed("Synonyms", list(labels))):
        change(lambda: lab.remove_synonym(gone.name, gone.identifier), f"Removed {gone.name}.")


def entries_column(kb: KnowledgeBase) -> None:
    with st.form(buttons.fresh("entry")):
        st.markdown("**A gene that the knowledge base lacks**")
        left, right = st.columns(2)
        symbol = left.text_input("Symbol", placeholder="GFP")
        name = right.text_input("Full name (optional)")
        organism = left.text_input("Organism or taxonomy id", placeholder="6100")
        species = right.text_input("A new organism's name (optional)")
        typed = st.text_input("GeneID and accessions, with commas between", placeholder="P42212")
        identifiers = [each for each in typed.split(",") if each.strip()]
        if st.form_submit_button("Add entry", disabled=locked):
            details = {"organism": organism, "name": name, "organism_name": species}
            change(lambda: lab.add_entry(kb, symbol, identifiers, **details), f"Added {symbol}.")
    labels = {
        f"{each.symbol} ({kb.organisms.label(each.tax_id)}) · {', '.join(each.identifiers)}": each
        for each in lab.read_lab().entries
    }
    if gone := labels.get(listed("Entries", list(labels))):
        change(lambda: lab.remove_entry(gone.identifiers[0]), f"Removed {gone.symbol}.")


def listed(what: str, labels: list[str]) -> str:
    """Shows the labels, and gives the one whose removal was just asked for."""
    if not labels:
        st.caption(f"No {what.lower()} of the lab's own yet.")
        return ""
    ticks = tables.ticked([{what: each} for each in labels], what + active_stamp(), room=0.48)
    pressed = buttons.for_ticked("Remove selected", ticks, key=f"remove {what}", disabled=locked)
    return labels[ticks[0]] if pressed else ""


@st.fragment(run_every=0.5)
def update_progress() -> None:
    if not (now := updater.state).step:
        st.rerun()
    st.progress(min(1.0, now.share), plain(now.step))


state, active = updater.state, versions.active_version()
running = bool(state.step)
# Drawn before the knowledge base is opened, since a rollback is the way out of a damaged one.
if previous := versions.previous_version():
    version_button("Roll back to", ":material/undo:", previous)
if later := versions.next_version():
    version_button("Return to", ":material/redo:", later)
with st.container():
    with session.progress_bar() as progress:
        stamp, opened = active_stamp(), open_knowledge_base(progress=progress)
    rows, choices = organism_rows(opened, str(home()), stamp), organism_choices(opened)
    st.markdown(plain(f"{size(opened)}. Version {active.name}: {describe(active)}."))
    if later and (rollback := rollbacks.get(active.name)):
        st.info(plain(rollback.consequence), icon=":material/undo:")
    if running:
        update_progress()
    elif state.error:
        st.error(plain(state.error), icon=":material/error:")
    elif state.result and state.result.version == active.name:
        st.success("  \n".join(map(plain, state.result.lines())))
    elif active == versions.STARTER:
        st.caption("Newer genes and names are missing from it. The Update tab fetches them.")

searching, updating, own = st.tabs(["Search", "Update", "The lab's names"])
with searching, session.explained():
    search_tab(opened)
with updating:
    update_tab()
with own:
    for column, draw in zip(st.columns(2), (synonyms_column, entries_column), strict=True):
        with column:
            draw(opened)
