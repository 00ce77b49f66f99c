"""What the server makes of events, without a browser."""

from itertools import count

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bioid_app.access.users import user_named
from bioid_app.importing.adding import add_captions
from bioid_app.review import audits
from bioid_app.review.events import EVENT
from bioid_app.review.passages import passages_of
from bioid_app.review.recording import record
from bioid_app.review.rulings import adjudicators_states
from bioid_core.text.article import Article, Passage
from bioid_core.text.captions import Annotation, Caption
from db.queries.decisions import log, precedents
from db.queries.papers import articles
from db.records import Place, Stretch, organisms_place

LINKED = {"outcome": "linked", "chosen": [{"key": "NCBI gene:8878"}]}

PAPER = Article(passages=(Passage("Methods", "Blots of ULK1."),))

_numbers = count(1)


class Recorded:
    """An article of its own, with three mentions of one name."""

    def __init__(self, store, kb, annotations=(), **options):
        self.store, self.kb, self.user = store, kb, user_named(store, "curator-a")
        name = f"A{next(_numbers)}"
        caption = Caption(
            id="1", article=name, text="p62 p62 p62", annotations=annotations, paper=PAPER
        )
        (self.id,) = add_captions(store, kb, None, [caption], **options).article_ids
        with store.reading() as db:
            (self.caption,) = articles.read_article(db, self.id).captions

    def span(self, at, **more):
        return {"caption": self.caption, "start": 4 * at, "end": 4 * at + 3, "text": "p62", **more}

    def send(self, type, client="tab", **fields):
        event = EVENT.validate_python(
            {"type": type, "number": next(_numbers), "article": self.id, **fields}
        )
        return list(record(self.store, self.kb, self.user, client, [event]).refusals.values())

    def decide(self, at, answer=LINKED, **fields):
        return self.send("decide", verdict={"span": self.span(at), **answer}, **fields)

    def accept_all(self):
        self.send("bulk", verdicts=[{"span": self.span(at), **LINKED} for at in range(3)])

    @property
    def states(self):
        with self.store.reading() as db:
            return log.read_states(db, self.id, self.user.id)

    @property
    def mentions(self):
        return [(d.how, d.outcome) for place, d in sorted(self.states.items()) if place.is_span]


@pytest.fixture
def article(store, kb):
    return Recorded(store, kb)


def test_only_a_tick_replaces_an_answer_that_the_curator_has_seen(article):
    article.decide(1, {"outcome": "rejected"})
    article.decide(0, also=[article.span(1)])
    assert article.mentions[1] == ("direct", "rejected")
    article.decide(0, also=[article.span(1)], listed=True)
    article.decide(2, {"outcome": "no_id"}, also=[article.span(1)], reopens=[article.span(0)])
    assert article.mentions == [("direct", "linked"), ("listed", "linked"), ("direct", "no_id")]


def test_a_tick_on_what_another_tab_changed_is_refused_aloud(article):
    article.decide(1, {"outcome": "rejected"}, client="other tab")
    (refusal,) = article.decide(0, also=[article.span(1)], listed=True, seen=0)
    assert "another tab" in refusal
    assert article.mentions == [("direct", "rejected")]


def test_a_role_changes_nothing_else_and_outlasts_a_new_answer(article):
    article.decide(0, also=[article.span(1, role="assayed")])
    article.send("role", span=article.span(1, role="reporter"))
    assert article.mentions == [("direct", "linked"), ("applied", "linked")]
    article.decide(0, {"outcome": "no_id"}, also=[article.span(1, role="assayed")])
    held = article.states[Place(article.caption, 4, 7)]
    assert (held.outcome, held.role, held.role_confirmed) == ("no_id", "reporter", True)


def test_an_adjudicators_role_keeps_the_curators_answer(store, kb):
    agreed = Annotation(0, 3, "gene", ("NCBI gene:8878",))
    article = Recorded(store, kb, (agreed,), as_decisions="curator-b")
    assert article.send("role", span=article.span(0, role="assayed"), adjudicating=True) == []
    with store.reading() as db:
        held = adjudicators_states(db, article.id)[Place(article.caption, 0, 3)]
    assert (held.identifiers, held.role) == (agreed.identifiers, "assayed")


def test_a_panels_organisms_are_checked_and_leave_its_caption_complete(article):
    article.send("complete", captions=[article.caption])
    for stretch, cause in (([0, 12, [9606]], "not inside"), ([0, 3, [0]], "No organism")):
        (refusal,) = article.send("local organisms", caption=article.caption, stretches=[stretch])
        assert cause in refusal
    article.send("local organisms", caption=article.caption, stretches=[[0, 3, [9606]]])
    assert article.states[organisms_place(article.caption)].stretches == (Stretch(0, 3, (9606,)),)
    assert article.states[Place(article.caption)].outcome == "complete"


def test_a_variant_and_a_use_outlast_a_new_answer_and_a_kind_changes_the_identifier(article):
    article.send("edit", changes=[{"span": article.span(0), "variant": " K7A ", "use": "tool"}])
    assert article.mentions == [("direct", "open")]
    article.decide(0)
    article.send("edit", changes=[{"span": article.span(0, kind="gene")}])
    (held,) = article.states.values()
    assert (held.variant, held.use, held.identifiers) == ("K7A", "tool", ("NCBI gene:8878",))


def test_a_mention_in_a_passage_keeps_it_and_is_no_evidence_for_other_articles(article, store, kb):
    (number,) = passages_of(PAPER)
    span = {"caption": number, "start": 9, "end": 13, "text": "ULK1", "added": True}
    assert article.send("decide", verdict={"span": span, **LINKED}) == []
    article.decide(0)
    assert article.states[Place(number, 9, 13)].passage == PAPER.passages[0]
    assert passages_of(Article(), article.states.values()) == {number: PAPER.passages[0]}
    other = Recorded(store, kb)
    with store.reading() as db:
        stored = articles.read_article(db, other.id)
        votes = precedents.votes(db, stored, other.user.id, ["ULK1", "p62"])
        assert [vote.name for vote in votes] == ["p62"]


def test_taking_the_bulk_step_back_leaves_the_audits_answers(article):
    article.accept_all()
    article.decide(0, {"outcome": "rejected"}, also=[article.span(1)], strategy="audit")
    assert article.mentions[1] == ("bulk", "linked")
    article.send("complete", captions=[article.caption])
    article.send("take back", spans=[article.span(at) for at in range(3)])
    assert article.mentions == [("direct", "rejected"), ("direct", "open"), ("direct", "open")]
    assert article.states[Place(article.caption)].outcome == "reopened"


def test_a_span_that_an_audit_mends_is_an_error_even_with_the_same_gene(article):
    article.accept_all()
    shorter = article.span(0, end=2, text="p6")
    verdict = {"span": shorter, **LINKED}
    article.send("decide", verdict=verdict, replaces=article.span(0), strategy="audit")
    article.decide(1, strategy="audit")
    assert sorted(audits.outcomes(article.states.values())) == [False, True]


def test_what_builds_on_a_step_that_was_not_stored_is_refused(article):
    article.decide(0)
    lost = [article.caption, 4, 7]
    assert "not the last one" in article.send("undo", at=lost)[0]
    assert (
        "shown as decided"
        in article.send("complete", captions=[article.caption], decided=[lost])[0]
    )
    assert article.states.keys() == {Place(article.caption, 0, 3)}


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.sampled_from("stoprcebk"), st.integers(0, 2)), max_size=8))
def test_every_kind_of_step_is_undone_exactly(store, kb, steps):
    article, before = Recorded(store, kb), []
    for kind, at in steps:
        before.append(article.states)
        one, other = (article.span((at + n) % 3) for n in (1, 2))
        if kind == "s":
            article.decide(at, also=[one, other])
        elif kind == "t":
            article.decide(at, also=[one], reopens=[other], listed=True)
        elif kind == "o":
            article.decide(at, {"outcome": "open"})
            assert all(each.outcome != "complete" for each in article.states.values())
        elif kind == "p":
            article.send("local organisms", caption=article.caption, stretches=[[at, 9, [9606]]])
        elif kind == "e":
            article.send("edit", changes=[{"span": article.span(at, kind="gene"), "use": "tool"}])
        elif kind == "b":
            article.accept_all()
        elif kind == "k":
            article.send("take back", spans=[one, other])
        elif kind == "r":
            article.send("role", span=article.span(at, role="component"))
        else:
            article.send("complete", captions=[article.caption])
    for states in reversed(before):
        article.send("undo")
        assert article.states == states
