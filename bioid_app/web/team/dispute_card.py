"""One dispute or ruling on the Adjudication page, with its buttons."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import streamlit as st

from bioid_app.team import adjudicating
from bioid_app.team.disputes import Dispute, Docket
from bioid_app.web import session
from bioid_app.web.session import Session, plain
from bioid_app.web.team import dispute_html
from bioid_core.kb.lookup.base import KnowledgeBase
from bioid_core.kb.lookup.search import search
from bioid_core.support.errors import BioidError


@dataclass(frozen=True)
class Card:
    here: Session
    kb: KnowledgeBase
    shown: Docket
    group: Sequence[Dispute]

    def draw(self) -> None:
        first, others = self.group[0], self.group[1:]
        sides = [side for side in (first.ruling, *first.sides) if side]
        context, more = st.columns([3 * len(sides), 2])
        context.html(dispute_html.in_context(first))
        if others:
            with more.popover(f"Also {len(others)} more like it", width="stretch"):
                st.html("<br>".join(map(dispute_html.in_context, others[:49])), width=640)
        *columns, rest = st.columns([*[3] * len(sides), 2])
        for column, side in zip(columns, sides, strict=True):
            with column.container(border=True, height="stretch", vertical_alignment="distribute"):
                st.html(dispute_html.side_by(self.kb, first, side))
                if side is first.ruling:
                    take_back = partial(adjudicating.take_back, self.here.store)
                    st.button(
                        "Take back",
                        key=self._key("take back"),
                        icon=":material/undo:",
                        on_click=self._act,
                        args=(take_back,),
                    )
                else:
                    st.button(
                        plain(f"Agree with {side.curator}"),
                        key=self._key(f"side {side.curator}"),
                        icon=":material/check:",
                        on_click=self._ruling(adjudicating.settle, side.curator),
                    )
        with rest:
            self._other_rulings(first)

    def _other_rulings(self, first: Dispute) -> None:
        if first.agreed_span:
            chooser = st.popover(
                "Another entry", key=self._key("other"), on_change="rerun", width="stretch"
            )
            if chooser.open:
                with chooser:
                    self._entries(first)
        if all(side.genes for side in (*first.sides, first.ruling) if side):
            reject = self._ruling(adjudicating.settle, None)
            st.button("Not a gene", key=self._key("none"), width="stretch", on_click=reject)
        if st.button("Edit in Review", key=self._key("edit"), width="stretch"):
            span = first.agreed_span.place if first.agreed_span else first.place
            place = dict(zip(("caption", "start", "end"), span, strict=True))
            session.go_to("review", article=self.shown.article_id, adjudicate=1, news="", **place)

    def _entries(self, first: Dispute) -> None:
        query = st.text_input("Name or identifier", first.text[:200], key=self._key("query"))
        named = [pick.tax_id for side in first.sides for gene in side.genes for pick in gene.picks]
        labels: dict[str | None, str] = {}
        with session.explained():
            for entry in search(self.kb, query, prefer=named, limit=6):
                organism = self.kb.organisms.label(entry.tax_id)
                about = " · ".join(filter(None, (organism, entry.name[:50])))
                labels[entry.key] = f"**{plain(entry.symbol)}** {plain(about)}"
        for key, label in (labels | {None: "**No ID**"}).items():
            relink = self._ruling(adjudicating.relink, key)
            st.button(label, key=self._key(f"as {key}"), type="tertiary", on_click=relink)

    def _ruling(self, how: Callable[..., int], choice: str | None) -> Callable[[], None]:
        return lambda: self._act(lambda *on: how(self.here.store, self.kb, *on, choice))

    def _act(self, how: Callable[..., int]) -> None:
        """A callback, so a click settles what was on the screen, not what is there by now."""
        try:
            seen = how(self.here.user, self.shown, self.group)
        except BioidError as error:
            st.session_state["problem"] = str(error)
        else:
            st.session_state[_last(self.here)] = self.shown.article_id, seen, self.group[0].text

    def _key(self, part: str) -> str:
        return f"{self.shown.seen} {tuple(self.group[0].place)} {len(self.group)} {part}"


def undo_button(here: Session) -> None:
    def undo(article_id: int, seen: int) -> None:
        st.session_state.pop(_last(here), None)
        try:
            adjudicating.undo(here.store, here.user, article_id, seen)
        except BioidError as error:
            st.session_state["problem"] = str(error)
        else:
            st.session_state["disputed article"] = article_id

    if last := st.session_state.get(_last(here)):
        label = plain(f"Undo “{last[2][:30]}”")
        here.toolbar.button(label, icon=":material/undo:", on_click=undo, args=last[:2])


def _last(here: Session) -> str:
    return f"last ruling {here.user.id} {here.project.id}"
