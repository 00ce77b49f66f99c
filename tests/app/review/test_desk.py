"""The desk's ranking and the simulated curator, without a browser."""

from dataclasses import replace

import pytest

from bioid_app.access.users import user_named
from bioid_app.importing.adding import add_captions
from bioid_app.review import events
from bioid_app.review.desk import Desk
from bioid_app.review.recording import record
from bioid_app.review.session import ReviewSession
from bioid_app.review.simulation import simulate
from bioid_core.evaluation.classes import Classes
from bioid_core.text.captions import Annotation, Caption
from db.records import ADJUDICATION


@pytest.fixture
def user(store):
    return user_named(store, "curator-a")


@pytest.fixture
def desk_for(store, pipeline, user):
    def open_desk(*texts):
        captions = [Caption(id=str(at), article="A", text=text) for at, text in enumerate(texts)]
        (article,) = add_captions(store, pipeline.kb, None, captions).article_ids
        return Desk(store, pipeline, article, user.id)

    return open_desk


def link(desk, user, name, gene_id):
    first, *others = [
        events.Span(caption=place.caption_id, start=place.start, end=place.end, text=name)
        for place, mention in desk.mentions.items()
        if mention.text == name
    ]
    verdict = events.Verdict(span=first, outcome="linked", chosen=[events.SentEntry(key=gene_id)])
    event = events.Decide(number=1, article=desk.article.id, verdict=verdict, also=others)
    assert record(desk.store, desk.pipeline.kb, user, name, [event]).refusals == {}
    desk.reload()
    desk.rank()


def test_after_two_entries_of_another_organism_that_one_comes_first(desk_for, user):
    desk = desk_for("Blots of ATG5, ULK1 and LAMP1.")
    lamp1 = list(desk.mentions)[-1]
    mouse, human = ("11793", "22241", "16783"), ("9474", "8408", "3916")
    other = {9606: mouse, 10090: human}[desk.mentions[lamp1].candidates[0].entry.tax_id]
    link(desk, user, "ATG5", other[0])
    link(desk, user, "ULK1", other[1])
    assert desk.mentions[lamp1].candidates[0].entry.gene_id == other[2]


def test_an_applied_mention_whose_context_disagrees_is_brought_up(desk_for, user):
    desk = desk_for(
        "Expression of Myc mRNA in livers of mice.",
        "Levels of Myc mRNA in MEFs.",
        "HEK293T cells were transfected with Myc-tagged ULK1, and precipitated with anti-Myc.",
    )
    link(desk, user, "Myc", "17869")
    assert {place.caption_id for place in desk.disagreeing()} == {max(desk.article.captions)}


def test_an_unreadable_event_is_refused_and_another_curators_message_is_ignored(
    desk_for, store, pipeline, user
):
    article = desk_for("Blots of p53.").article
    review_session = ReviewSession(store, user, article.project_id)
    done = {"type": "complete", "article": article.id, "captions": list(article.captions)}
    outboxes = {"tab": [{"number": 1, "type": "nonsense"}, {"number": 2, **done}]}
    review_session.receive(pipeline, {"id": 1, "scope": "someone else's", "outboxes": outboxes})
    view = review_session.view(pipeline)
    assert (view["reply"], view["states"]) == ({}, {})
    review_session.receive(pipeline, {"id": 2, "scope": view["scope"], "outboxes": outboxes})
    view = review_session.view(pipeline)
    assert (view["reply"]["saved"], list(view["refusals"])) == ({"tab": 2}, ["tab:1"])
    assert [state["outcome"] for state in view["states"].values()] == ["complete"]


def test_a_save_is_answered_first_and_the_errors_left_are_estimated_at_the_pause(
    desk_for, store, pipeline, user
):
    article = desk_for("Blots of p53 and p62.").article
    review_session = ReviewSession(store, user, article.project_id)
    first = review_session.view(pipeline)
    message = {"id": 1, "scope": first["scope"], "ranking": first["rankingId"]}
    done = {"number": 1, "type": "complete", "article": article.id, "captions": [*article.captions]}
    review_session.receive(pipeline, message | {"outboxes": {"tab": [done]}})
    saved = review_session.view(pipeline)
    assert (len(saved["states"]), saved["stale"], saved["doubts"]) == (1, True, None)
    review_session.receive(pipeline, message | {"id": 2, "idle": True})
    paused = review_session.view(pipeline)
    assert not paused["stale"]
    assert paused["doubts"]["left"] < first["doubts"]["left"]


def test_an_adjudicator_sees_what_is_agreed_as_decided(store, pipeline):
    for name, second in (("curator-a", "Uniprot:Q13501"), ("curator-b", "Uniprot:Q64337")):
        labels = (
            Annotation(0, 3, "protein", ("Uniprot:Q13501",)),
            Annotation(8, 11, "protein", (second,)),
        )
        caption = Caption(id="1", article="A", text="p62 and p62", annotations=labels)
        (article,) = add_captions(
            store, pipeline.kb, None, [caption], as_decisions=name
        ).article_ids
    states = Desk(store, pipeline, article, ADJUDICATION).states
    assert [states[place].outcome for place in sorted(states)] == ["linked", "open"]


def gold(name, text, **labels):
    annotations = [
        Annotation(at, at + len(word), "protein", identifiers)
        for word, identifiers in labels.items()
        for at in range(len(text))
        if text.startswith(word, at)
    ]
    ordered = tuple(sorted(annotations, key=lambda each: each.start))
    return Caption(id=name, article="A", text=text, annotations=ordered)


def test_the_simulation_counts_each_decision_and_ends_with_the_gold(pipeline):
    p62, p53 = ("Uniprot:Q64337",), ("Uniprot:P04637",)
    captions = [
        gold("1", "Blots of p62 and LAMP1 in MEFs with GFP, in a lane.", p62=p62, GFP=()),
        gold("2", "Levels of p62 in MEFs, by lane.", p62=p62, lane=p53),
        gold("3", "Livers stained for p62.", p62=p53),
    ]
    classes = Classes.read(None, pipeline.kb)
    result = simulate(pipeline, captions, classes, order="reading")
    assert [(entry.get("text"), entry["action"], entry["key"]) for entry in result.log] == [
        ("p62", "accept", "enter"),
        ("LAMP1", "reject", "other"),
        ("GFP", "accept", "enter"),
        ("lane", "add", "search"),
        ("lane", "correct", "other"),
        ("p62", "correct", "search"),
        (None, "complete", "other"),
    ]
    assert result.figures()["decisions_per_100_mentions"] == 140
    ended = [[replace(a, details={}) for a in caption.annotations] for caption in result.captions]
    assert ended == [list(caption.annotations) for caption in captions]
    alone = simulate(pipeline, captions, classes, grouping=False)
    assert [entry["action"] for entry in alone.log].count("correct") == 0
