"""The project's articles with their progress: open, edit, merge or delete them."""

from typing import Any

import pandas as pd
import streamlit as st

from bioid_app.articles import projects
from bioid_app.articles.counting import complete_captions
from bioid_app.articles.resources import current_knowledge_base
from bioid_app.web import articles_dialogs as dialogs
from bioid_app.web import session
from bioid_app.web.articles_notices import missing_images
from bioid_core.formats import published_name
from bioid_core.support.wording import count

here = session.start("Articles")

everything = projects.article_progress(here.store, here.user, here.project.id)
if not everything:
    session.nothing_here("This project has no articles yet. Add a paper, or try the examples.")
with session.progress_bar() as progress:
    organisms = current_knowledge_base(progress).organisms
missing_images(here)
complete = complete_captions(here.store, here.project.id)
done = sum(complete.get(each.id) == each.captions for each in everything)
st.markdown(
    f"Complete: {done:,} of {count(len(everything), 'article')}, and {sum(complete.values()):,} of "
    f"{count(sum(each.captions for each in everything), 'caption')}.",
    help="A caption is complete once it is marked so, and nothing in it is skipped, flagged or "
    "disputed. An article is complete once all its captions are.",
)
controls = st.container(horizontal=True, vertical_alignment="center")
typed = controls.text_input(
    "Find", placeholder="Find a title, PMID, PMCID or DOI", label_visibility="collapsed", width=280
)
words = (published_name(typed) or typed).casefold().split()
headings = {each.id: dialogs.heading_of(each) for each in everything}
articles = [
    each
    for each in everything
    if all(word in " ".join(headings[each.id]).casefold() for word in words)
]
table = pd.DataFrame(
    {
        "Article": [each.key for each in articles],
        "Title": [each.title for each in articles],
        "Organism": [organisms.label(each.tax_id) if each.tax_id else "" for each in articles],
        "Captions": [each.captions for each in articles],
        "Complete": [complete.get(each.id, 0) / each.captions for each in articles],
        "Read by you": [each.complete / each.captions for each in articles],
        "Skipped or flagged": [each.set_aside for each in articles],
        "Curators": [", ".join(each.curators) for each in articles],
        **{
            kind.upper(): [getattr(headings[each.id], kind) for each in articles]
            for kind in ("pmid", "pmcid", "doi")
        },
        "Added": [each.added_at.date() for each in articles],
    }
)
if all(each.complete == complete.get(each.id, 0) for each in everything):
    table = table.drop(columns="Read by you")
share = st.column_config.ProgressColumn(format="percent", step=0.01, color="primary", width=110)
hint = st.container()
selection = st.dataframe(
    table,
    hide_index=True,
    on_select="rerun",
    # Rows are selected by position, so a selection must not outlive the list it was made in.
    key=f"articles {hash(tuple(each.id for each in articles))}",
    height=min(460, 38 + 35 * max(1, len(articles))),
    column_config={
        "Title": st.column_config.TextColumn(width=300),
        "Complete": share,
        "Read by you": share,
    },
)
chosen = articles if len(articles) == 1 else [articles[at] for at in selection["selection"]["rows"]]


def pressed(label: str, number: int | None = 1, **look: Any) -> bool:
    """A button that waited for the ticks to arrive would miss a quick click."""
    is_pressed = controls.button(label, **look)
    fits = len(chosen) == number if number else bool(chosen)
    if is_pressed and not fits:
        hint.info(f"Tick {'two articles' if number == 2 else 'one article'} in the list first.")
    return is_pressed and fits


if pressed("Review", type="primary"):
    session.go_to("review", article=chosen[0].id)
if pressed("Edit…"):
    dialogs.edit(here, chosen[0])
if pressed("Add a supplement"):
    session.go_to("add_captions", supplement_of=chosen[0].id)
if pressed("Move or remove captions…"):
    dialogs.choose_captions(here, chosen[0])
if pressed("Merge…", 2):
    dialogs.merge(here, chosen)
if pressed("Delete…", None, disabled=not here.user.is_admin):
    dialogs.delete(here, chosen)
session.preparation()
