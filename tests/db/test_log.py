"""The decision log, on both databases."""

import random

import pytest
from sqlalchemy import exc, func, select, update

from bioid_app.access.users import user_named
from bioid_app.articles.projects import delete_articles
from bioid_app.importing.adding import add_captions
from bioid_app.review import events
from bioid_app.review.recording import record
from bioid_core.text.captions import Caption
from db.queries.decisions import log
from db.queries.papers import articles
from db.records import Place
from db.schema.decisions import ActionRow, DecisionRow

TEXT = "🧬 p62 p62 p62 p62 confidential"
SQSTM1 = events.SentEntry(key="NCBI gene:8878")


class Curator:
    def __init__(self, store, kb, name="curator-a", client="tab"):
        self.store, self.kb, self.client, self.number = store, kb, client, 0
        self.user = user_named(store, name)
        imported = add_captions(store, kb, None, [Caption(id="1", article="A", text=TEXT)])
        (self.article,) = imported.article_ids
        with store.reading() as db:
            (self.caption,) = articles.read_article(db, self.article).captions

    def span(self, at, length=3, **fields):
        start = 2 + 4 * at
        fields = {"text": TEXT[start : start + length], **fields}
        return events.Span(caption=self.caption, start=start, end=start + length, **fields)

    def event(self, kind, **fields):
        self.number += 1
        return kind(number=self.number, article=self.article, **fields)

    def decide(self, span, outcome="linked", chosen=SQSTM1, **fields):
        chosen = [chosen] if outcome == "linked" else []
        verdict = events.Verdict(span=span, outcome=outcome, chosen=chosen)
        return self.event(events.Decide, verdict=verdict, **fields)

    def send(self, *sent):
        return record(self.store, self.kb, self.user, self.client, sent)

    def states(self):
        with self.store.reading() as db:
            return log.read_states(db, self.article, self.user.id)

    def rows(self, table):
        with self.store.reading() as db:
            return db.scalar(select(func.count()).select_from(table))


@pytest.fixture
def curator(any_store, kb):
    return Curator(any_store, kb)


@pytest.mark.parametrize("seed", range(3))
def test_the_state_follows_from_any_events_sent_any_number_of_times(curator, seed):
    chance = random.Random(seed)
    past, future, outbox = [{}], [], []
    for _ in range(80):
        roll = chance.random()
        if roll < 0.25:
            outbox.append(curator.event(events.Step, type="undo"))
            future += [past.pop()] if len(past) > 1 else []
        elif roll < 0.4:
            outbox.append(curator.event(events.Step, type="redo"))
            past += [future.pop()] if future else []
        else:
            first, *others = map(curator.span, chance.sample(range(4), chance.randint(1, 4)))
            outcome = chance.choice(["linked", "no_id", "rejected", "skipped"])
            outbox.append(curator.decide(first, outcome, also=others))
            free = [s for s in others if past[-1].get(s.place, ("", "applied"))[1] == "applied"]
            applied = {span.place: (outcome, "applied") for span in free}
            past.append(past[-1] | applied | {first.place: (outcome, "direct")})
            future = []
        if chance.random() < 0.4:
            receipt = curator.send(*chance.sample(outbox, len(outbox)))
            assert (receipt.last_number, receipt.refusals) == (curator.number, {})
            assert {p: (d.outcome, d.how) for p, d in curator.states().items()} == past[-1]
            if chance.random() < 0.5:  # Otherwise the acknowledgement was lost.
                outbox = []


def test_undo_adds_a_row_and_rows_cannot_be_changed(curator):
    curator.send(curator.decide(curator.span(0)), curator.event(events.Step, type="undo"))
    assert (curator.rows(ActionRow), curator.rows(DecisionRow), curator.states()) == (2, 1, {})
    for statement in (update(DecisionRow).values(note="x"), update(ActionRow).values(kind="x")):
        with pytest.raises(exc.DBAPIError), curator.store.engine.begin() as db:
            db.execute(statement)


def test_a_gene_gets_the_gene_id_and_a_protein_the_accession(curator):
    curator.send(curator.decide(curator.span(0), also=[curator.span(1, kind="gene")]))
    found = [d.identifiers for _, d in sorted(curator.states().items())]
    assert found == [("Uniprot:Q13501",), ("NCBI gene:8878",)]


def test_a_refused_event_names_its_cause_and_blocks_no_later_one(curator):
    receipt = curator.send(
        curator.decide(curator.span(0).model_copy(update={"start": 3, "end": 6})),
        curator.decide(curator.span(0), chosen=events.SentEntry(key="Uniprot:Q1")),
        curator.decide(curator.span(0)),
        curator.decide(curator.span(0, 7)),
    )
    assert list(receipt.refusals) == [1, 2, 4]
    assert 'does not have "p62" from 3 to 6' in receipt.refusals[1]
    assert "not a UniProt accession" in receipt.refusals[2]
    assert 'overlaps "p62"' in receipt.refusals[4]
    assert list(curator.states()) == [curator.span(0).place]


def test_a_resize_is_one_step(curator):
    small, large = curator.span(0), curator.span(0, 7)
    curator.send(curator.decide(small), curator.decide(large, replaces=small))
    outcomes = {place: each.outcome for place, each in curator.states().items()}
    assert outcomes == {small.place: "replaced", large.place: "linked"}
    curator.send(curator.event(events.Step, type="undo"))
    assert {p: d.outcome for p, d in curator.states().items()} == {small.place: "linked"}


def test_each_curator_has_a_state_of_their_own(curator, kb):
    other = Curator(curator.store, kb, "curator-b")
    curator.send(curator.decide(curator.span(0)))
    other.send(other.decide(other.span(0), "rejected"), other.event(events.Step, type="undo"))
    other.send(other.event(events.Step, type="undo"))
    assert ([d.outcome for d in curator.states().values()], other.states()) == (["linked"], {})


def test_an_undo_that_has_not_seen_another_tabs_step_is_refused(curator, kb):
    tab = Curator(curator.store, kb, client="other tab")
    tab.send(tab.event(events.Complete, captions=[tab.caption]))
    receipt = curator.send(curator.event(events.Step, type="undo", seen=0))
    assert "Another tab" in receipt.refusals[1]
    assert curator.states()[Place(tab.caption)].outcome == "complete"


def test_a_deleted_article_leaves_nothing(curator, home):
    curator.send(curator.decide(curator.span(4, 12), "rejected"))
    delete_articles(curator.store, curator.user, [curator.article])
    assert curator.rows(DecisionRow) == 0
    assert "deleted" in curator.send(curator.decide(curator.span(0))).refusals[2]
    assert not any(b"confidential" in path.read_bytes() for path in home.glob("bioid.sqlite*"))
