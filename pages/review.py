"""The review desk. `?article=ID&caption=ID&start=N&end=N` opens it there.

With `&adjudicate=1`, an admin rules on that article.
"""

from dataclasses import replace

import streamlit as st

from bioid_app.articles.resources import current_pipeline
from bioid_app.review import queue
from bioid_app.review.queue import Filters
from bioid_app.review.session import ReviewSession
from bioid_app.web import desk, session

# "informative" is not offered: it did no better than random, in the pool or outside it.
USES = {
    "reading": "One after another, to curate a paper",
    "names": "One name at a time; the fewest decisions to a mostly right project",
    "random": "Single captions; the best for training data",
    "uncertain": "Where the models are least sure",
}

here = session.start("Review", resend=False)


def asked(name: str) -> int:
    value = st.query_params.get(name, "")
    return int(value) if value.isdecimal() and len(value) < 10 else 0


def current_session() -> ReviewSession:
    found: ReviewSession | None = st.session_state.get("review session")
    if found is None or (found.user, found.project_id) != (here.user, here.project.id):
        if found:
            found.close()
        found = ReviewSession(here.store, here.user, here.project.id)
        order = st.query_params.get("order", "")
        if order in USES and not asked("adjudicate"):
            found.use_queue(order, found.filters)
            st.query_params.pop("article", None)  # The queue serves its item again.
        st.session_state["review session"] = found
    return found


def queue_controls() -> None:
    organisms = session.models().kb.organisms
    strategy, old = (
        st.session_state.get("strategy", review_session.strategy),
        review_session.filters,
    )
    with here.toolbar.popover(f"Queue: {queue.STRATEGIES[strategy]}", icon=":material/sort:"):
        strategies, tax_ids = list(USES), [0, *(each.tax_id for each in organisms)]
        states = ("not complete", "skipped or flagged", "complete")
        strategy = st.radio(
            "Order",
            strategies,
            strategies.index(review_session.strategy),
            format_func=queue.STRATEGIES.__getitem__,
            captions=[USES[each] for each in strategies],
            key="strategy",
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
        if strategy != "names":
            filters = replace(
                filters,
                state=st.selectbox("Captions", states, states.index(old.state), key="f_state"),  # type: ignore[arg-type]
                below=st.slider("With a confidence under", 0.1, 1.0, old.below, key="f_below"),
                maybe_missed=st.checkbox(
                    "Where a mention may have been missed", old.maybe_missed, key="f_missed"
                ),
            )
    review_session.use_queue(strategy, filters)
    # In the address, the order outlives a reload.
    if strategy == "reading":
        st.query_params.pop("order", None)
    elif st.query_params.get("order") != strategy:
        st.query_params["order"] = strategy


# Running by itself brings colleagues' claims to an idle desk, and revives it after a restart.
@st.fragment(run_every=10)
def review_desk() -> None:
    with session.explained():
        data = review_session.view(current_pipeline())
        desk.mount("desk", data, lambda sent: review_session.receive(current_pipeline(), sent))
        # With these in the address, a reload or a restarted server stays on the article.
        place = {"article": review_session.article_id or 0, "adjudicate": review_session.is_ruling}
        for name, value in place.items():
            if value and asked(name) != value:
                st.query_params[name] = str(int(value))
            elif not value and name in st.query_params:
                del st.query_params[name]


review_session = current_session()
if not review_session.has_articles():
    session.nothing_here("This project has no captions yet. Add some, or try the examples.")
review_session.open_article(
    asked("article"),
    asked("caption"),
    (asked("start"), asked("end")),
    ruling=bool(asked("adjudicate")),
)
for name in {"caption", "start", "end"} & set(st.query_params):
    del st.query_params[name]
queue_controls()
review_desk()
