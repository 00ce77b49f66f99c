"""The project's articles with their progress: open one, or delete some."""

from textwrap import shorten

import pandas as pd
import streamlit as st

from bioid_app.articles import editing, projects
from bioid_app.articles.counting import complete_captions
from bioid_app.articles.projects import ArticleProgress
from bioid_app.articles.resources import current_knowledge_base
from bioid_app.suggesting.background import suggester
from bioid_app.web import session
from bioid_app.web.session import plain
from bioid_core.support.wording import count

LISTED = 300

here = session.start("Articles")


@st.dialog("Delete for good?")
def confirm_deletion(chosen: list[ArticleProgress]) -> None:
    names = ", ".join(each.key for each in chosen[:5]) + ", …" * (len(chosen) > 5)
    captions = count(sum(each.captions for each in chosen), "caption")
    st.markdown(
        f"This deletes **{plain(names)}**: {captions} and every curator's decisions on them. "
        "It cannot be undone. Backups and retrained models keep what they already hold."
    )
    if st.button(f"Delete {count(len(chosen), 'article')}", type="primary"):
        with session.explained():
            projects.delete_articles(here.store, here.user, [each.id for each in chosen])
            session.go_to("articles", news=f"Deleted {count(len(chosen), 'article')}.")


@st.dialog("Remove captions", width="medium")
def choose_captions(article: ArticleProgress) -> None:
    captions, taken = editing.captions_of(here.store, article.id)
    free = {at: caption for at, caption in captions.items() if at not in taken}
    decided = article.captions - len(free)
    st.markdown(
        f"Tick the captions that do not belong to **{plain(article.key)}**."
        + f" Not listed: {count(decided, 'caption')} with decisions." * (decided > 0)
    )
    listed = list(free.items())[:LISTED]
    with st.container(height=300 if len(listed) > 5 else "content", border=False):
        ticked = []
        for at, caption in listed:
            label, start = caption.figure or caption.id, shorten(caption.text, 220, placeholder="…")
            if st.checkbox(f"**{plain(label)}** {plain(start)}", key=f"remove {at}"):
                ticked.append(at)
    if len(free) > LISTED:
        st.caption(f"The first {LISTED} are shown.")
    if st.button(f"Remove {count(len(ticked), 'caption')}", type="primary", disabled=not ticked):
        with session.explained():
            editing.remove_captions(here.store, here.user, article.id, ticked)
            suggester.wake()
            session.go_to("articles", news=f"Removed {count(len(ticked), 'caption')}.")


everything = projects.article_progress(here.store, here.user, here.project.id)
if not everything:
    session.nothing_here("This project has no captions yet. Add some, or try the examples.")
with session.progress_bar() as progress:
    organisms = current_knowledge_base(progress).organisms
settled = complete_captions(here.store, here.project.id)
done = sum(each.complete == each.captions for each in everything)
st.markdown(
    f"You have completed {done:,} of {count(len(everything), 'article')}, and "
    f"{sum(each.complete for each in everything):,} of "
    f"{count(sum(each.captions for each in everything), 'caption')}."
)
controls = st.container(horizontal=True, vertical_alignment="center")
wanted = (
    controls.text_input(
        "Find", placeholder="Find an article or title", label_visibility="collapsed", width=320
    )
    .strip()
    .casefold()
)
articles = [each for each in everything if wanted in f"{each.key} {each.title}".casefold()]
table = pd.DataFrame(
    {
        "Article": [each.key for each in articles],
        "Title": [each.title for each in articles],
        "Organism": [organisms.label(each.tax_id) if each.tax_id else "" for each in articles],
        "Captions": [each.captions for each in articles],
        "Complete by you": [each.complete / each.captions for each in articles],
        "Complete in all": [settled.get(each.id, 0) / each.captions for each in articles],
        "Skipped or flagged": [each.set_aside for each in articles],
        "Curators": [", ".join(each.curators) for each in articles],
        "Added": [each.added_at.date() for each in articles],
    }
)
if all(each.complete == settled.get(each.id, 0) for each in everything):
    table = table.drop(columns="Complete in all")
share = st.column_config.ProgressColumn(format="percent", step=0.01, color="primary")
selection = st.dataframe(
    table,
    hide_index=True,
    on_select="rerun",
    # Rows are selected by position, so a selection must not outlive the list it was made in.
    key=f"articles {hash(tuple(each.id for each in articles))}",
    height=min(500, 38 + 35 * max(1, len(articles))),
    column_config={
        "Title": st.column_config.TextColumn(width="large"),
        "Complete by you": share,
        "Complete in all": share,
    },
)
chosen = [articles[at] for at in selection["selection"]["rows"]]
if len(articles) == 1:
    chosen = articles
if controls.button("Review", type="primary", disabled=len(chosen) != 1):
    session.go_to("review", article=chosen[0].id)
if controls.button("Remove captions…", disabled=len(chosen) != 1):
    choose_captions(chosen[0])
if controls.button("Delete…", disabled=not chosen or not here.user.is_admin):
    confirm_deletion(chosen)
if not chosen:
    controls.caption("Tick an article first.")
session.preparation()
