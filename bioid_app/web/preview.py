"""Shows articles before they are added, and takes the curator's corrections and answers."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from html import escape
from itertools import groupby, pairwise
from typing import Any

import streamlit as st

from bioid_app.articles.images import image_name
from bioid_app.importing import planning
from bioid_app.importing.copies import APART, Copy, default_image, is_reworded
from bioid_app.importing.corrections import Corrections, keys_of
from bioid_app.importing.figure_labels import label_of
from bioid_app.importing.identity import joined_by
from bioid_app.importing.planning import Twin
from bioid_app.web.session import Session, explained, plain
from bioid_core.formats import Source
from bioid_core.formats.files.images import SUFFIXES, screen_copy, small_copy
from bioid_core.formats.limits import MAX_IMAGE_SIZE, MIB
from bioid_core.support.errors import InputError
from bioid_core.support.wording import count
from bioid_core.text.article import Article, Region
from bioid_core.text.captions import MAX_CAPTION_LENGTH, Caption

_CAPTIONS_A_PAGE = 20
_MOST_LOOKED_UP = 200
"""Of more articles, only those on the page are. The others are added as a command adds them."""
_MOST_OFFERED = 3
_TAGS = {"bold": "b", "italic": "i", "sup": "sup", "sub": "sub"}


class Preview:
    """`name` keeps one tab's corrections apart from another's. `how` has fields of each `Copy`.

    A field hands its value over in a callback, which runs even if the field has left the page.
    """

    def __init__(
        self, here: Session, name: str, given: Sequence[tuple[Article, Source | None]], **how: Any
    ) -> None:
        self._here, self._name, self._given = here, name, given
        self._keys = keys_of(article for article, _ in given)
        self._corrections: Corrections = st.session_state.setdefault(
            f"{name} corrections", Corrections()
        )
        applied = [self._corrections.applied(a, self._keys[n]) for n, (a, _) in enumerate(given)]
        self._positions = [{at: n for n, at in enumerate(kept)} for _, kept in applied]
        self._rows = [(n, at) for n, keys in enumerate(self._keys) for at in range(len(keys))]
        self._pages = range(0, len(self._rows), _CAPTIONS_A_PAGE)
        self._page_key = f"{name} page {len(self._pages)}"
        self._shown = self._rows[st.session_state.get(self._page_key, 0) :][:_CAPTIONS_A_PAGE]
        # A supplement may have text alone.
        self._wanted = [n for n, keys in enumerate(self._keys) if self._positions[n] or not keys]
        asked = set(self._wanted)
        if len(asked) > _MOST_LOOKED_UP:
            asked &= {n for n, _ in self._shown}
        copies = [replace(copy, **how) for copy, _ in applied]
        self._plans = planning.plans(here.store, here.project.id, copies, asked)
        for n, plan in enumerate(self._plans):
            if plan.matches:
                plan.answered(self._corrections.answers.get(self._question(n)))

    @property
    def is_in_doubt(self) -> bool:
        return any(plan.is_in_doubt for plan in self._plans)

    def copies(self) -> list[Copy]:
        """As they were corrected."""
        numbers = {-1 - old: -1 - new for new, old in enumerate(self._wanted)}
        copies = (self._plans[n].copy for n in self._wanted)
        return [replace(each, joins=numbers.get(each.joins or 0, each.joins)) for each in copies]

    def summary(self) -> str:
        plans = [self._plans[n] for n in self._wanted]
        captions = [caption for plan in plans for caption in plan.copy.article.captions]
        articles = len({p.target for p in plans if p.target > 0}) + sum(not p.target for p in plans)
        annotations = sum(len(caption.annotations) for caption in captions)
        passages = sum(len(plan.copy.article.passages) for plan in plans)
        return (
            f"**{count(len(captions), 'caption')} in {count(articles, 'article')}**"
            + f", with {count(annotations, 'annotation')}" * bool(annotations)
            + f", and {count(passages, 'passage')} of other text" * bool(passages)
        )

    def draw(self) -> None:
        with st.container():
            if missing := self._corrections.missing(key for keys in self._keys for key in keys):
                st.info(
                    f"You corrected {count(missing, 'caption')} whose text is no longer in the "
                    "input. The corrections come back if that text does."
                )
            for n, plan in enumerate(self._plans):
                if plan.matches and plan.matches[0].doubt:
                    name, first = plan.copy.article.name, plan.matches[0]
                    question = f"Is {name} the same paper as {first.key}? {first.doubt}"
                    self._ask(n, f":material/help: **{plain(question)}**")
            if len(self._pages) > 1:
                st.selectbox(
                    "Check", self._pages, format_func=self._page_name, key=self._page_key, width=420
                )
        for n, rows in groupby(self._shown, lambda row: row[0]):
            twins = planning.stored_twins(self._here.store, self._plans[n])
            self._tell_of_copy(n, len(twins))
            self._heading(n)
            for _, at in rows:
                self._card(n, at, twins.get(self._positions[n].get(at, -1)))

    def _page_name(self, first: int) -> str:
        last, article = min(first + _CAPTIONS_A_PAGE, len(self._rows)), self._rows[first][0]
        return f"Captions {first + 1:,} to {last:,}, from {self._given[article][0].name}"

    def _question(self, n: int) -> str:
        """An answer holds only for the articles that were offered."""
        offered = [(match.article_id, bool(match.doubt)) for match in self._plans[n].matches]
        return f"{self._name} joins {hash(tuple(self._keys[n][:1]))} {offered}"

    def _ask(self, n: int, question: str) -> None:
        plan, key = self._plans[n], self._question(n)
        options = {m.article_id: f"Add it to {m.key}" for m in plan.matches[:_MOST_OFFERED]}
        options[APART] = "Keep it apart, as a new article"
        answers = self._corrections.answers
        st.container(border=True).radio(
            question,
            options,
            None if plan.is_in_doubt else list(options).index(plan.target),
            format_func=lambda option: plain(options[option]),
            horizontal=True,
            **_handing_over(key, lambda joins: answers.update({key: joins})),
        )

    def _tell_of_copy(self, n: int, stored: int) -> None:
        plan = self._plans[n]
        with st.container():  # It keeps the fields below it in their places.
            if not plan.matches or (first := plan.matches[0]).doubt:
                return
            news = f"This paper is in the project as {first.key}, with {stored} of these captions."
            if first.article_id < 0:
                news = f"This is another copy of {first.key}, and only adds what that lacks."
            elif plan.copy.joins is None and (others := joined_by(plan.copy.article, plan.matches)):
                news += f" So is {' and '.join(m.key for m in others)}; adding it merges them."
            if plan.target != first.article_id:
                news = f"This paper looks like {first.key}."
            self._ask(n, f":material/library_books: **{plain(news)}**")

    def _heading(self, n: int) -> None:
        plan, key, names = self._plans[n], self._keys[n][0], self._corrections.names
        article = plan.copy.article
        with st.container(horizontal=True, vertical_alignment="bottom"):
            if self._name != "paste" and not plan.copy.is_supplement:
                st.text_input(
                    "Article",
                    article.name,
                    max_chars=500,
                    help="A PMCID, PMID or DOI, or any name.",
                    width=320,
                    **_handing_over(
                        f"{self._name} article {hash(key)}", lambda name: names.update({key: name})
                    ),
                )
            if article.title:
                st.markdown(f"**{plain(article.title)}**")

    def _card(self, n: int, at: int, twin: Twin | None) -> None:
        article, pdf = self._given[n]
        place = article.places[at] if pdf and article.places else None
        has_pictures = bool(article.document) and not self._plans[n].copy.is_fetched
        widths = [2] * bool(place) + [5] + [3] * has_pictures
        columns = st.container(border=True).columns(widths)
        with columns[bool(place)]:
            self._legend(n, at, twin, place.doubts if place else ())
        if has_pictures and at in self._positions[n]:
            with columns[-1]:
                self._picture(n, at, twin)
        if not (place and pdf):
            return
        for region in place.regions:
            columns[0].image(
                _page(pdf, self._keys[n][at], region),
                f"Page {region.page}",
                alt=f"The page with {label_of(article.captions[at])}, whose legend is outlined",
                width="stretch",
            )

    def _cell(self, n: int, at: int, name: str) -> dict[str, Any]:
        """Makes a field correct one cell of a caption's row."""
        key, caption = self._keys[n][at], self._given[n][0].captions[at]
        return _handing_over(
            f"{self._name} {hash((key, label_of(caption)))} {name}",
            lambda value: self._corrections.set(key, caption, **{name: value}),
        )

    def _legend(self, n: int, at: int, twin: Twin | None, doubts: Sequence[str]) -> None:
        key, caption = self._keys[n][at], self._given[n][0].captions[at]
        row = self._corrections.row(key, caption)
        corrected = self._corrections.corrected(key, caption)
        with st.container(horizontal=True, vertical_alignment="center"):
            st.checkbox(plain(f"Add {row.label}"), row.wanted, **self._cell(n, at, "wanted"))
            st.space("stretch")
            correcting = st.toggle("Correct", key=f"{self._name} {hash(key)} correcting")
        with st.container():
            if twin:
                held = twin.article.captions[twin.caption_id]
                where = plain(f"Stored already in {twin.article.key}, as {label_of(held)}.")
                reworded = " The stored words differ, and they stay."
                st.caption(f":material/check: {where}" + reworded * is_reworded(*twin, corrected))
            for doubt in doubts:
                st.warning(plain(doubt), icon=":material/warning:")
        if correcting:
            st.text_input(
                "Figure", row.label, max_chars=200, width=240, **self._cell(n, at, "label")
            )
            st.text_area(
                "Legend",
                row.text,
                height="content",
                max_chars=MAX_CAPTION_LENGTH,
                disabled=bool(caption.annotations),
                **self._cell(n, at, "text"),
            )
            st.caption("The text cannot change once it is annotated or added.")
        else:
            st.html(f"<p>{_html(corrected)}</p>")

    def _picture(self, n: int, at: int, twin: Twin | None) -> None:
        article, copy, position = self._given[n][0], self._plans[n].copy, self._positions[n][at]
        key, caption = self._keys[n][at], article.captions[at]
        default = default_image(
            copy, position, twin.article.images.get(twin.caption_id, "") if twin else ""
        )
        offered: dict[str, bytes] = {}
        for figure in (*article.figures, *article.unpaired_figures):
            name = f"The picture of {figure.label}" if figure.label else "Another picture"
            name += f", on page {figure.page}" * bool(figure.page)
            offered[name + f" ({len(offered) + 1})" * (name in offered)] = figure.image
        image = copy.chosen_images.get(position, default or b"")
        for name, other in (("The stored picture", default), ("Your picture", image)):
            if other and other not in offered.values():
                offered[name] = other
        offered["No picture"] = b""
        with st.container(), explained():
            if image:
                label = label_of(caption)
                st.image(_small(image, image_name(image)), alt=f"The picture that {label} will get")
        slot = f"{self._name} {hash(key)} picture {image_name(image)}"
        st.selectbox(
            f"Picture for {plain(label_of(caption))}",
            offered,
            list(offered.values()).index(image),
            label_visibility="collapsed",
            **_handing_over(
                slot, lambda name: self._corrections.set(key, caption, image=offered[name])
            ),
        )
        if not st.session_state.get(f"{self._name} {hash(key)} correcting"):
            return
        if file := st.file_uploader(
            "Or a picture of your own",
            SUFFIXES,
            key=f"{slot} file",
            max_upload_size=MAX_IMAGE_SIZE // MIB,
        ):
            try:
                self._corrections.set(key, caption, image=(own := screen_copy(file.getvalue())))
            except InputError as error:
                st.error(plain(f"{file.name}: {error}"))
            else:
                if own != image:
                    st.rerun()


def _handing_over(key: str, take: Callable[[Any], object]) -> dict[str, Any]:
    return {"key": key, "on_change": lambda: take(st.session_state[key])}


def _html(caption: Caption) -> str:
    edges = {0, len(caption.text), *(edge for each in caption.markup for edge in each[:2])}
    parts = []
    for start, end in pairwise(sorted(edges)):
        part = escape(caption.text[start:end])
        for tag in (_TAGS[each.style] for each in caption.markup if each.start <= start < each.end):
            part = f"<{tag}>{part}</{tag}>"
        parts.append(part)
    return "".join(parts)


@st.cache_resource(max_entries=100, ttl=1800, show_spinner=False, scope="session")
def _page(_pdf: Source, caption: object, region: Region) -> bytes:
    from bioid_core.formats.pdf import page_picture

    return page_picture(_pdf, region)


@st.cache_resource(max_entries=100, ttl=1800, show_spinner=False, scope="session")
def _small(_image: bytes, name: str) -> bytes:
    return small_copy(_image)
