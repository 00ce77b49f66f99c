"""The project's gene table."""

import io
from dataclasses import replace

import streamlit as st

from bioid_app.articles.counting import article_counts
from bioid_app.articles.resources import current_knowledge_base
from bioid_app.exporting.captions import exported_articles
from bioid_app.exporting.files import Selection, write_export
from bioid_app.review.proposing import desk_suggestions
from bioid_app.web import buttons, session, tables
from bioid_app.web.session import Session, plain
from bioid_core.formats import FORMATS
from bioid_core.formats.writers.gene_table import gene_table
from bioid_core.formats.writers.options import Options
from bioid_core.support.errors import InputError
from bioid_core.support.wording import count

_SHOWN_ARTICLES = 30
_COLUMNS = {
    "article": "Article",
    "symbol": "Gene",
    "organism": "Organism",
    "use": "Use",
    "gene_id": "GeneID",
    "uniprot": "UniProt",
    "model_organism_id": "Organism's ID",
    "variants": "Variants",
    "panels": "Panels",
    "status": "Status",
    "confidence": "Confidence",
    "no_id_reason": "Why no ID",
    "curators": "Curators",
    "evidence": "Evidence",
}


def draw(here: Session) -> None:
    counts = article_counts(here.store, here.project.id)
    with st.container(horizontal=True, vertical_alignment="center"):
        article = st.selectbox(
            "Article",
            counts,
            None,
            lambda at: counts[at].key,
            placeholder="All articles",
            label_visibility="collapsed",
            width=340,
        )
        suggestions = st.toggle("With undecided genes")
        st.space("stretch")
        download = st.container(width="content")
    selection = Selection(
        project_id=here.project.id,
        article_ids=[article] if article else None,
        viewer=here.user,
        suggestions=suggestions,
        ranking=desk_suggestions,
        body=True,
    )
    begun = [at for at in counts if article in (None, at) and (suggestions or counts[at].standing)]
    latest, notes, kb = sorted(begun)[-_SHOWN_ARTICLES:], list[str](), current_knowledge_base()
    with st.spinner("Gathering the genes"):
        shown = replace(selection, article_ids=latest[::-1])
        found = exported_articles(here.store, shown, notes.append)
        rows = [cells for each in found for cells in gene_table(each, kb)]

    def write() -> bytes:
        notes.clear()
        options = Options(kb=kb, report=notes.append)
        if not write_export(here.store, selection, "genes-xlsx", file := io.BytesIO(), options):
            raise InputError(" ".join(notes))
        return file.getvalue()

    if not rows and len(begun) == len(latest):
        advice = "Decide some in Review, or switch on the undecided genes to see the suggestions."
        said = notes or ([] if suggestions else [advice])
        session.nothing_here(
            plain(" ".join(["There is no gene here yet.", *said])), "review", "Go to Review"
        )
    with download:
        name, format = counts[article].key if article else here.project.name, FORMATS["genes-xlsx"]
        buttons.download(
            "Download the gene table",
            write,
            name + format.suffix,
            format.media_type,
            type="primary",
            icon=":material/download:",
        )
    names = {row["article"] for row in rows}
    table = [{label: str(row[name]) for name, label in _COLUMNS.items()} for row in rows]
    key = f"genes {hash(tuple((row['article'], row['symbol']) for row in rows))}"
    hidden = "Curators", "Evidence", "Article" if len(names) == 1 else "Panels"
    chosen = tables.ticked(table, key, lines=9, hidden=hidden)
    left, right = st.columns([1, 5])
    with left:
        if buttons.for_ticked("Open in Review", chosen, width="stretch"):
            name = str(rows[chosen[0]]["article"])
            session.go_to("review", article=next(at for at in latest if counts[at].key == name))
    with right:
        said = [f"{count(len(rows), 'gene')} in {count(len(names), 'article')}."]
        if len(begun) > len(latest):
            said.append("Only the latest articles are shown; the download has all.")
        unfinished = sum(not counts[at].complete_articles for at in counts if article in (None, at))
        if unfinished and not suggestions:
            said.append(
                f"Not finished: {count(unfinished, 'article')}, with genes still to decide."
            )
        said.append("Tick a row to read all of it.")
        st.caption(tables.in_full(table[chosen[0]]) if chosen else " ".join(said))
    if notes:
        st.warning("  \n".join(map(plain, notes)))
