"""The review desk. Its script opens `?article=ID&caption=ID&start=N&end=N` there.

With `&adjudicate=1`, an admin rules on that article.
"""

from dataclasses import asdict, replace

import streamlit as st

from bioid_app.review import queue
from bioid_app.review.queue import Filters
from bioid_app.review.serving import moves
from bioid_app.review.serving.desks import Caller
from bioid_app.web import desk, session

ORDERS = {
    "reading": "One after another, to curate a paper",
    "names": "One name at a time; the fewest decisions to a mostly right project",
    "random": "Single captions; the best for training data",
    "uncertain": "Where the models are least sure",
}
STATES = ("not complete", "skipped or flagged", "complete")

here = session.start("Review")


def queue_controls(order: str, old: Filters) -> tuple[str, Filters]:
    organisms = session.models().kb.organisms
    label = f"Queue: {queue.STRATEGIES[st.session_state.get('order', order)]}"
    with here.toolbar.popover(label, key="queue menu"):
        tax_ids = [0, *(each.tax_id for each in organisms)]
        order = st.radio(
            "Order",
            list(ORDERS),
            list(ORDERS).index(order),
            format_func=queue.STRATEGIES.__getitem__,
            captions=list(ORDERS.values()),
            key="order",
        )
        filters = Filters(
            article=st.text_input("Article or title contains", old.article, key="f_article"),
            tax_id=st.selectbox(
                "Organism",
                tax_ids,
                tax_ids.index(old.tax_id) if old.tax_id in tax_ids else 0,
                format_func=lambda tax_id: organisms.label(tax_id) if tax_id else "Any",
                key="f_organism",
            ),
        )
        if order != "names":
            filters = replace(
                filters,
                state=st.selectbox("Captions", STATES, STATES.index(old.state), key="f_state"),  # type: ignore[arg-type]
                below=st.slider("With a confidence under", 0.1, 1.0, old.below, key="f_below"),
                maybe_missed=st.checkbox(
                    "Where a mention may have been missed", old.maybe_missed, key="f_missed"
                ),
            )
    return order, filters


if not moves.has_articles(here.store, here.project.id):
    session.nothing_here("This project has no papers yet. Add one, or try the examples.")
# The script keeps the order in the address, where it outlives a reload.
addressed = st.query_params.get("order", "")
first = addressed if addressed in ORDERS else "reading", Filters()
order, filters = st.session_state["queue"] = queue_controls(*st.session_state.get("queue", first))
desk.show(
    "desk",
    scope=Caller(here.store, here.user).scope,
    queue={"project": here.project.id, "order": order, "filters": asdict(filters)},
)
