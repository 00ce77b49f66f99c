"""Shows captions before they are added, and takes the curator's corrections."""

from collections.abc import Sequence
from html import escape
from itertools import pairwise
from typing import TYPE_CHECKING

import pandas as pd
import streamlit as st

from bioid_app.importing.corrections import Corrections, Row, keys_of
from bioid_app.web.session import plain
from bioid_core.formats import Source
from bioid_core.support.wording import count
from bioid_core.text.captions import Caption, by_article

if TYPE_CHECKING:
    from bioid_core.formats.pdf import LegendPlace

_ROWS, _LEGENDS_A_PAGE = 300, 20
_TAGS = {"bold": "b", "italic": "i", "sup": "sup", "sub": "sub"}


class Preview:
    """`name` keeps one tab's corrections apart from another's."""

    def __init__(self, name: str, captions: Sequence[Caption]) -> None:
        self._name, self._captions, self._keys = name, captions, keys_of(captions)
        self._corrections: Corrections = st.session_state.setdefault(
            f"{name} corrections", Corrections()
        )

    def draw(self, pdfs: Sequence[tuple[Source, range]] = ()) -> dict[int, Caption]:
        """The captions to add as they were corrected, by their position."""
        summary = st.container()
        in_pdfs = {at for _, positions in pdfs for at in positions}
        if others := [at for at in range(len(self._captions)) if at not in in_pdfs]:
            self._table(others)
        if pdfs:
            self._legends(pdfs)
        kept = {
            at: self._corrected(at) for at in range(len(self._captions)) if self._row(at).wanted
        }
        annotations = sum(len(caption.annotations) for caption in kept.values())
        articles = count(len(by_article(kept.values())), "article")
        summary.markdown(
            f"**{count(len(kept), 'caption')} in {articles}**"
            + f", with {count(annotations, 'annotation')}" * bool(annotations)
        )
        if missing := self._corrections.missing(self._keys):
            summary.info(
                f"You corrected {count(missing, 'caption')} whose text is no longer in the input. "
                "The corrections come back if that text does."
            )
        return kept

    def forget(self) -> None:
        del st.session_state[f"{self._name} corrections"]

    def _row(self, at: int) -> Row:
        return self._corrections.row(self._keys[at], self._captions[at])

    def _set(self, at: int, **cells: object) -> None:
        self._corrections.set(self._keys[at], self._captions[at], **cells)

    def _corrected(self, at: int) -> Caption:
        return self._corrections.applied(self._keys[at], self._captions[at])

    def _table(self, positions: list[int]) -> None:
        shown = positions[:_ROWS]
        is_annotated = any(self._captions[at].annotations for at in shown)
        st.caption(
            f"The first {_ROWS} are shown. " * (len(positions) > _ROWS)
            + "Untick any row that is not a caption."
            + " Double-click a cell to correct it: the text cannot change later."
            * (not is_annotated)
        )
        # The editor keeps its edits by row, so what it starts from must not change under it.
        key = f"{self._name} table {hash(tuple(Row.of(self._captions[at]) for at in shown))}"
        if key not in st.session_state:
            st.session_state[f"{self._name} rows"] = [self._row(at) for at in shown]
        edited = st.data_editor(
            pd.DataFrame(st.session_state[f"{self._name} rows"], columns=list(Row._fields)),
            hide_index=True,
            disabled=["text"] if is_annotated else False,
            column_config={
                "wanted": st.column_config.CheckboxColumn("Add", width=50),
                "article": st.column_config.TextColumn("Article", width=170, required=True),
                "label": st.column_config.TextColumn("Figure", width=110, required=True),
                "text": st.column_config.TextColumn("Caption", width=900, required=True),
            },
            row_height=84,
            key=key,
        )
        for at, cells in zip(shown, edited.values, strict=True):
            self._set(at, **Row(*cells)._asdict())

    def _legends(self, pdfs: Sequence[tuple[Source, range]]) -> None:
        views = {
            (source.name, first): (source, positions)
            for source, positions in pdfs
            for first in range(0, len(positions), _LEGENDS_A_PAGE)
        }
        with st.container(horizontal=True):
            view = next(iter(views))
            if len(views) > 1:
                view = st.selectbox(
                    "Check the legends of", views, format_func=_view_name, width=360
                )
            source, positions = views[view]
            identity = hash((source.name, *(self._keys[at] for at in positions)))
            article = st.text_input(
                "Article",
                self._row(positions[0]).article,
                key=f"{self._name} article {identity}",
                help="A PMCID, PMID or DOI joins it to a stored copy. Any name will do.",
                width=360,
            )
        places = _places(source, identity)
        for at in positions:
            self._set(at, article=article)
        for at in positions[view[1] :][:_LEGENDS_A_PAGE]:
            name = self._captions[at].id
            place = places.get(name)
            page, legend = st.container(border=True).columns([2, 3])
            with legend:
                self._legend(at, place.doubts if place else ())
            for number, region in enumerate(place.regions if place else ()):
                page.image(
                    _picture(source, identity, name, number),
                    f"Page {region.page}",
                    alt=f"The page with {name}, whose legend is outlined",
                    width="stretch",
                )

    def _legend(self, at: int, doubts: Sequence[str]) -> None:
        row, key = self._row(at), f"{self._name} {hash(self._keys[at])}"
        with st.container(horizontal=True, vertical_alignment="center"):
            wanted = st.checkbox(plain(f"Add {row.label}"), row.wanted, key=f"{key} wanted")
            self._set(at, wanted=wanted)
            st.space("stretch")
            correcting = st.toggle("Correct", key=f"{key} correcting")
        for doubt in doubts:
            st.warning(plain(doubt), icon=":material/warning:")
        if correcting:
            label = st.text_input("Figure", row.label, key=f"{key} label", width=240)
            text = st.text_area("Legend", row.text, key=f"{key} text", height=300)
            st.caption("The text cannot change once it is added.")
            self._set(at, label=label, text=text)
        else:
            st.html(f"<p>{_html(self._corrected(at))}</p>")


def _view_name(view: tuple[str, int]) -> str:
    name, first = view
    return name + f", from legend {first + 1}" * bool(first)


def _html(caption: Caption) -> str:
    edges = {0, len(caption.text), *(edge for each in caption.markup for edge in each[:2])}
    parts = []
    for start, end in pairwise(sorted(edges)):
        part = escape(caption.text[start:end])
        for tag in (_TAGS[each.style] for each in caption.markup if each.start <= start < each.end):
            part = f"<{tag}>{part}</{tag}>"
        parts.append(part)
    return "".join(parts)


@st.cache_resource(max_entries=16, ttl=1800, show_spinner="Finding the pages…", scope="session")
def _places(_source: Source, identity: int) -> dict[str, "LegendPlace"]:
    from bioid_core.formats.pdf import locate_legends

    return locate_legends(_source)


@st.cache_resource(max_entries=100, ttl=1800, show_spinner=False, scope="session")
def _picture(_source: Source, identity: int, caption: str, number: int) -> bytes:
    from bioid_core.formats.pdf import page_picture

    return page_picture(_source, _places(_source, identity)[caption].regions[number])
