"""The dialogs of the Articles page."""

from textwrap import shorten

import streamlit as st

from bioid_app.articles import editing, projects
from bioid_app.articles.editing import Heading
from bioid_app.articles.projects import ArticleProgress
from bioid_app.importing import merging
from bioid_app.importing.figure_labels import label_of
from bioid_app.suggesting.background import suggester
from bioid_app.web import session
from bioid_app.web.session import Session, plain
from bioid_core.formats.caption_fields import named_paper
from bioid_core.support.errors import InputError
from bioid_core.support.wording import count

_LISTED = 300


def heading_of(article: ArticleProgress) -> Heading:
    """An identifier may be no more than the article's name."""
    named = named_paper(article.key, article.pmcid, article.pmid, article.doi)
    return Heading(article.key, article.title, named.pmid, named.pmcid, named.doi)


@st.dialog("Edit the article", width="medium")
def edit(here: Session, article: ArticleProgress) -> None:
    old = heading_of(article)
    with st.form(f"edit {article.id} {hash(old)}", border=False):
        title = st.text_input("Title", old.title)
        pmid, pmcid, doi = st.columns([1, 1, 2])
        typed = Heading(
            name=st.text_input("Name in lists and exports", old.name),
            title=title,
            pmid=pmid.text_input("PMID", old.pmid),
            pmcid=pmcid.text_input("PMCID", old.pmcid),
            doi=doi.text_input("DOI", old.doi),
        )
        if st.form_submit_button("Save", type="primary"):
            with session.explained():
                editing.change_heading(here.store, here.user, article.id, old, typed)
                _done("Saved.")


@st.dialog("Merge two articles", width="medium")
def merge(here: Session, two: list[ArticleProgress]) -> None:
    st.markdown(
        "They become one article, with all their captions, text and decisions. A legend that both "
        "have is kept once. This cannot be undone, but captions can be moved out again."
    )
    two = sorted(two, key=lambda each: -sum(map(bool, heading_of(each))))
    kept = st.radio(
        "Keep the name and title of",
        (0, 1),
        format_func=lambda at: plain(two[at].key),
        captions=[plain(f"{each.title} ({count(each.captions, 'caption')})") for each in two],
    )
    if st.button("Merge", type="primary"):
        with session.explained():
            _done(merging.merge(here.store, here.user, two[1 - kept].id, two[kept].id).summary())


@st.dialog("Move or remove captions", width="medium")
def choose_captions(here: Session, article: ArticleProgress) -> None:
    captions, decided = editing.captions_of(here.store, article.id)
    others = projects.article_keys(here.store, here.project.id)
    others.pop(article.id, None)
    st.markdown(f"Tick the captions that do not belong to **{plain(article.key)}**.")
    with st.form(f"captions {article.id}", border=False, enter_to_submit=False):
        with st.container(height=240 if len(captions) > 4 else "content", border=False):
            ticked = []
            for at, caption in list(captions.items())[:_LISTED]:
                start = shorten(caption.text, 160, placeholder="…")
                note = " *Has decisions.*" * (at in decided)
                label = f"**{plain(label_of(caption))}** {plain(start)}{note}"
                if st.checkbox(label, key=f"caption {at}"):
                    ticked.append(at)
            if len(captions) > _LISTED:
                st.caption(f"The first {_LISTED} are shown.")
        left, right = st.columns(2)
        stored = left.selectbox("Move them to", others, None, format_func=others.__getitem__)
        new = right.text_input("Or to a new article", placeholder="Its PMCID, PMID, DOI or name")
        with st.container(horizontal=True):
            moving = st.form_submit_button("Move, with their decisions", type="primary")
            removing = st.form_submit_button("Remove for good")
    these = count(len(ticked), "caption")
    with session.explained():
        if (moving or removing) and not ticked:
            raise InputError("Tick a caption first.")
        if moving and bool(stored) == bool(new.strip()):
            raise InputError("Either choose an article, or name a new one.")
        if moving:
            moved = merging.move(here.store, here.user, article.id, ticked, stored or new)
            _done(f"Moved {these}.{moved.warning()}")
        if removing:
            editing.remove_captions(here.store, here.user, article.id, ticked)
            _done(f"Removed {these}.")


@st.dialog("Delete for good?")
def delete(here: Session, chosen: list[ArticleProgress]) -> None:
    names = ", ".join(each.key for each in chosen[:5]) + ", …" * (len(chosen) > 5)
    captions = count(sum(each.captions for each in chosen), "caption")
    st.markdown(
        f"This deletes **{plain(names)}**: {captions} and every curator's decisions on them. "
        "It cannot be undone. Backups and retrained models keep what they already hold."
    )
    if st.button(f"Delete {count(len(chosen), 'article')}", type="primary"):
        with session.explained():
            projects.delete_articles(here.store, here.user, [each.id for each in chosen])
            _done(f"Deleted {count(len(chosen), 'article')}.")


def _done(news: str) -> None:
    suggester.wake()
    session.go_to("articles", news=news)
