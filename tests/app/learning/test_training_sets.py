"""What teaches, how much, and what is held out."""

import io
import json
from dataclasses import replace

import pytest

from bioid_app.access.users import AccessError
from bioid_app.learning.training_data import write_training_data
from bioid_app.learning.training_sets import Amount, estimate, gather, is_held_out
from bioid_app.review import events
from bioid_core.linker.memory import Memory
from bioid_core.linker.training.organisms import linked_in

TEXT = "ATG5, ULK1, TP53, MDM2 and EGFR; again ATG5."


def taught(lab):
    return [
        (caption.text[each.start : each.end], each.weight)
        for article in gather(lab.store).articles
        for caption in article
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
    (_, direct), (_, bulk), (_, applied) = found = taught(lab)
    assert [name for name, _ in found] == ["ATG5", "ULK1", "ATG5"]
    assert direct > applied > bulk == 0


def test_what_was_accepted_in_bulk_is_neither_learned_nor_judged_by(lab):
    for held_out in (False, True):
        key = next(f"PMC{n}" for n in range(99) if is_held_out(f"PMC{n}") == held_out)
        article = lab.add(f"ATG5 blot, {key}.", f"ULK1 blot, {key}.", name=key)
        lab.decide(article, "ATG5", 9474)
        verdict = lab.verdict(lab.spans(article, "ULK1")[0], 8408)
        lab.send(events.AcceptAll, article, verdicts=[verdict])
        lab.complete(article)
    material = gather(lab.store)
    assert (material.amount(), material.in_bulk) == (Amount(2, 1, 2, 1), 2)
    assert [caption.text[:4] for caption in material.judging()] == ["ATG5"]
    memory = Memory.of_article(material.articles[0], lab.pipeline.kb)
    assert list(memory.names) == ["atg5"]
    assert linked_in(material.articles[0], lab.pipeline.kb) == {9606: 1}


def test_only_complete_captions_without_open_questions_teach_the_recognizer(lab):
    article = lab.add("ATG5 blot.", "ATG5 and ULK1.", "No genes here.", "ATG5 stain.")
    lab.decide(article, "ATG5", 9474)
    lab.decide(article, "ULK1", "flagged")
    lab.complete(article, list(article.captions)[:3])
    assert [caption.text for caption in gather(lab.store).complete] == [
        "ATG5 blot.",
        "No genes here.",
    ]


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
    material = gather(lab.store)
    assert [c.text for c in material.held_out] == [c.text for c in held_out]
    assert [c.text for c in material.complete] == [c.text for c in rest]
    assert [c.text for article in material.articles for c in article] == [c.text for c in rest]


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
