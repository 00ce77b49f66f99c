"""The project's articles with their progress: open, edit, merge or delete them."""

from typing import Any

import streamlit as st

from bioid_app.articles import projects
from bioid_app.articles.counting import complete_captions
from bioid_app.articles.resources import current_knowledge_base
from bioid_app.web import articles_dialogs as dialogs
from bioid_app.web import session, tables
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
rows = [
    {
        "Article": each.key,
        "Title": each.title,
        "Organism": organisms.label(each.tax_id) if each.tax_id else "",
        "Captions": each.captions,
        "Complete": complete.get(each.id, 0) / each.captions,
        "Read by you": each.complete / each.captions,
        "Flagged": each.set_aside or None,
        "Curators": ", ".join(each.curators),
        "Added": f"{each.added_at:%Y-%m-%d}",
    }
    for each in articles
]
is_all_own = all(each.complete == complete.get(each.id, 0) for each in everything)
hint = st.container()
ticks = tables.ticked(
    rows,
    f"articles {hash(tuple(each.id for each in articles))}",
    several=True,
    lines=11,
    hidden=["Read by you"] * is_all_own,
    shares=("Complete", "Read by you"),
)
chosen = articles if len(articles) == 1 else [articles[at] for at in ticks]
if len(chosen) == 1:
    _, *known = headings[chosen[0].id]
    st.caption(tables.in_full(dict(zip(("Title", "PMID", "PMCID", "DOI"), known, strict=True))))
elif not articles:
    st.info("No article matches.")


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
