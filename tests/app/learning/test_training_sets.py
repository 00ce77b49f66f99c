"""What teaches, how much, and what is held out."""

import io
import json
from dataclasses import replace

import pytest

from bioid_app.access.users import AccessError
from bioid_app.learning.gate import HeldOut
from bioid_app.learning.reviewed import is_held_out
from bioid_app.learning.training_data import write_training_data
from bioid_app.learning.training_sets import Amount, estimate, gather
from bioid_app.review import events
from bioid_app.review.passages import passages_of
from bioid_core.linker.memory import Memory
from bioid_core.text.article import Article, Passage
from bioid_core.text.captions import Caption
from db.queries.decisions import log
from db.queries.papers import articles
from db.queries.team.assignments import add_holders
from db.records import Author, Decision, Place

TEXT = "ATG5, ULK1, TP53, MDM2 and EGFR; again ATG5."


def taught(lab):
    return [
        (caption.text[each.start : each.end], each.weight)
        for article in gather(lab.store).taught.articles
        for caption in article.captions
        for each in caption.annotations
    ]


def test_a_fixed_fifth_is_held_out():
    held_out = [n for n in range(5000) if is_held_out(f"PMC{n}")]
    assert 900 < len(held_out) < 1100
    assert held_out[:4] == [0, 2, 3, 4]  # Another hash would train on what earlier gates judged.


def test_direct_decisions_weigh_most_and_unsettled_ones_nothing(lab):
    article = lab.add(TEXT)
    lab.desk(article)  # Suggestions are stored, and must not count.
    lab.decide(article, "ATG5", 9474)
    lab.send(events.AcceptAll, article, verdicts=[lab.verdict(lab.spans(article, "ULK1")[0], 8408)])
    lab.decide(article, "TP53", "skipped")
    lab.decide(article, "MDM2", "flagged")
    lab.decide(article, "EGFR", 1956)
    lab.undo(article)
    names, weights = zip(*taught(lab), strict=True)
    assert names == ("ATG5", "ULK1", "TP53", "MDM2", "EGFR", "ATG5")
    assert weights == (1, 0, 0, 0, 0, 0.6)


def test_what_was_accepted_in_bulk_is_neither_learned_nor_judged_by(lab):
    for held_out in (False, True):
        key = next(f"PMC{n}" for n in range(99) if is_held_out(f"PMC{n}") == held_out)
        article = lab.add(f"ATG5 blot, {key}.", f"ULK1 blot, {key}.", name=key)
        lab.decide(article, "ATG5", 9474)
        verdict = lab.verdict(lab.spans(article, "ULK1")[0], 8408)
        lab.send(events.AcceptAll, article, verdicts=[verdict])
        lab.complete(article)
    found = gather(lab.store)
    assert (found.amount(), found.in_bulk) == (Amount(2, 1, 2, 1), 2)
    assert [
        caption.text[:4] for caption in HeldOut.of(found.held_out, new_recognizer=True).complete
    ] == ["ATG5"]
    memory = Memory.of_article(found.taught.articles[0].captions, lab.pipeline.kb)
    assert list(memory.names) == ["atg5"]


def test_only_complete_captions_without_open_questions_teach_the_recognizer(lab):
    article = lab.add("ATG5 blot.", "ATG5 and ULK1.", "No genes here.", "ATG5 stain.")
    lab.decide(article, "ATG5", 9474)
    lab.decide(article, "ULK1", "flagged")
    lab.complete(article, list(article.captions)[:3])
    assert [caption.text for caption in gather(lab.store).taught.complete] == [
        "ATG5 blot.",
        "No genes here.",
    ]


@pytest.mark.parametrize("read_up_to", [0, 2000])
def test_a_caption_that_nobody_read_does_not_teach_the_recognizer(lab, monkeypatch, read_up_to):
    monkeypatch.setattr("bioid_app.learning.training_sets._READ_UP_TO", read_up_to)
    article = lab.add("ATG5 blot.", "The gatekeeper, unnoticed.")
    lab.decide(article, "ATG5", 9474)
    marks = [Decision(place=Place(at), outcome="complete", how="bulk") for at in article.captions]
    author = Author(article_id=article.id, curator_id=lab.user.id, layer=lab.user.id)
    with lab.store.writing() as db:
        log.append(db, author, "bulk", marks)
    assert estimate(lab.store) == Amount(captions=0, mentions=1)


def test_a_mention_in_a_passage_does_not_teach_the_recognizer(lab):
    paper = Article(passages=(Passage("Results", "We also saw wibble."),))
    key = next(f"paper {n}" for n in range(99) if not is_held_out(f"paper {n}"))
    added = lab.decided([Caption(id="1", article=key, text="No gene.", complete=True, paper=paper)])
    with lab.store.reading() as db:
        article = articles.read_article(db, added.article_ids[0])
    (at,) = passages_of(article.paper)
    span = events.Span(caption=at, start=12, end=18, text="wibble", added=True)
    lab.send(events.Decide, article, verdict=lab.verdict(span, 8878))
    lab.complete(article)
    (caption,) = gather(lab.store).taught.complete
    assert (caption.text, caption.annotations, taught(lab)) == ("No gene.", (), [])


def test_a_dispute_teaches_nothing_until_it_is_adjudicated(lab):
    article = lab.add("Blot of p62.")
    lab.decide(article, "p62", 8878)
    lab.decide(article, "p62", 23636, user=lab.other)
    assert (taught(lab), gather(lab.store).disputed) == ([], 1)
    lab.decide(article, "p62", 8878, adjudicating=True)
    assert taught(lab) == [("p62", 1.0)]


def test_a_blind_caption_teaches_once_both_have_read_it(lab):
    article = lab.add("Blot of p62.", blind=True)
    for user in (lab.user, lab.other):
        assert taught(lab) == []
        lab.decide(article, "p62", 8878, user=user)
        lab.complete(article, user=user)
    assert taught(lab) == [("p62", 1.0)]


def test_held_out_articles_are_never_trained_on_even_under_another_name(any_lab):
    lab = any_lab
    held_out, rest = lab.gold(2, held_out=True), lab.gold(2, held_out=False)
    lab.decided(held_out + rest)
    assert estimate(lab.store) == gather(lab.store).amount() == Amount(12, 36, 12, 36)
    lab.decided(held_out + rest, project="Again")
    lab.decided([replace(c, article=rest[0].article) for c in held_out], project="Renamed")
    found = gather(lab.store)
    assert [c.text for c in found.held_out.complete] == [c.text for c in held_out]
    assert [c.text for c in found.taught.complete] == [c.text for c in rest]
    assert [c.text for article in found.taught.articles for c in article.captions] == [
        c.text for c in rest
    ]


def lines(lab, user=None):
    write_training_data(lab.store, user or lab.user, file := io.BytesIO())
    return [json.loads(line) for line in file.getvalue().splitlines()]


def test_a_paper_that_two_projects_hold_is_there_once_with_the_best_of_each(any_lab):
    lab, texts = any_lab, ("ATG5 blot.", "ULK1 and TBK1 blot.")
    one = lab.add(*texts, project="One")
    other = lab.add(*texts, project="Two", name=one.key)
    for name, gene in (("ATG5", 9474), ("ULK1", 8408)):
        lab.decide(one, name, gene)
    for name, gene in (("ULK1", 8408), ("TBK1", 29110)):
        lab.decide(other, name, gene)
    assert [[each["text"] for each in line["mentions"]] for line in lines(lab)] == [
        ["ATG5"],
        ["ULK1", "TBK1"],
    ]
    assert (len(gather(lab.store).taught.articles), estimate(lab.store).mentions) == (1, 3)


def test_a_paper_is_known_again_by_its_doi_under_another_name(lab):
    for captions in (lab.gold(1, held_out=False), lab.gold(1, held_out=True)):
        name = captions[0].article
        same = [replace(c, article=name, doi="10.1234/x") for c in lab.gold(1, held_out=False)]
        lab.decided(same, project=name)
    assert [line["held_out"] for line in lines(lab)] == [True] * 6


def test_training_data_has_nothing_of_an_article_that_its_reader_has_still_to_read(lab):
    article = lab.add("Blot of p62.", "Stain of LC3.", blind=True)
    with lab.store.writing() as db:
        add_holders(db, [(article.id, lab.user.id)])
    lab.decide(article, "p62", 8878, user=lab.other)
    lab.complete(article, user=lab.other)
    lab.complete(article, adjudicating=True)
    assert (len(lines(lab, lab.other)), lines(lab)) == (2, [])


def test_archived_projects_teach_nothing(lab):
    lab.decided(lab.gold(2, held_out=False))
    with lab.store.writing() as db:
        db.exec_driver_sql("UPDATE projects SET archived = TRUE")
    assert estimate(lab.store) == gather(lab.store).amount() == Amount()


def test_training_data_has_the_candidates_that_were_passed_over(lab, member):
    article = lab.add("p62 in HeLa.", "Nothing decided.")
    lab.decide(article, "p62", 23636, shown={8878: 0.7, 23636: 0.2, 18412: 0.05})
    lab.decide(article, "HeLa", "rejected")
    file = io.BytesIO()
    assert write_training_data(lab.store, lab.user, file) == 1
    line = json.loads(file.getvalue())
    assert (line["complete"], line["held_out"]) == (False, False)
    assert [each["text"] for each in line["rejected"]] == ["HeLa"]
    assert line["mentions"][0]["identifiers"] == ["NCBI gene:23636"]
    assert line["mentions"][0]["hard_negatives"] == [
        {"identifier": "NCBI gene:8878", "rank": 1, "score": 0.7},
        {"identifier": "NCBI gene:18412", "rank": 3, "score": 0.05},
    ]
    with pytest.raises(AccessError):
        write_training_data(lab.store, member, file)
