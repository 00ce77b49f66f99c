"""The Dashboard, Models, exports and the training data count alike."""

import io
import json
import random
from dataclasses import replace

import pytest

from bioid_app.access.users import user_named
from bioid_app.articles.counting import Counts, article_counts, complete_captions
from bioid_app.articles.resolving import resolve
from bioid_app.exporting.captions import exported_captions
from bioid_app.learning import training_sets
from bioid_app.learning.training_data import write_training_data
from db.records import Decision, LinkedId, Place


def test_every_count_agrees_whatever_curators_did(lab, monkeypatch):
    chance = random.Random(1)
    lab.decided(lab.gold(1, held_out=True))
    for number in range(24):
        article = lab.add(f"p62 in blot {number}", f"LC3 in gel {number}", blind=number % 3 == 0)
        for user in (lab.user, lab.other)[: chance.choice((0, 1, 1, 2, 2))]:
            for at, name in zip(article.captions, ("p62", "LC3"), strict=True):
                answer = chance.choice((8878, 8878, 8878, 18412, "no_id", "rejected", "flagged"))
                lab.decide(article, name, answer, user=user)
                if chance.random() < 0.8:
                    lab.complete(article, [at], user=user)
            article_counts(lab.store, None)  # What is remembered must not outlive the next action.
    counts = Counts.total(article_counts(lab.store, lab.project()).values())
    assert min(counts.unsettled, counts.disputed, counts.blind_complete) > 0

    by_article = {at: n.complete for at, n in article_counts(lab.store, lab.project()).items()}
    assert complete_captions(lab.store, lab.project()) == by_article

    exported = list(exported_captions(lab.store, lab.project()))
    assert counts.complete == sum(caption.complete for caption in exported)
    assert counts.mentions == sum(len(caption.annotations) for caption in exported)
    write_training_data(lab.store, user_named(lab.store, "curator-c"), file := io.BytesIO())
    complete = sum(json.loads(line)["complete"] for line in file.getvalue().splitlines())
    assert complete == counts.complete - counts.blind_complete

    amount = training_sets.estimate(lab.store)
    assert amount.captions + amount.held_out_captions == counts.complete - counts.blind_complete
    monkeypatch.setattr(training_sets, "_READ_UP_TO", 0)
    assert training_sets.estimate(lab.store) == amount


SPAN = Place(1, 0, 3)
P53 = LinkedId("NCBI gene:7157", "TP53", 9606, "NCBI gene:7157")


def both(first, second, **more):
    one = Decision(place=SPAN, outcome="linked", picks=(first,), id=1, **more)
    return {1: {SPAN: replace(one, picks=(second,), id=2, role_confirmed=False)}, 2: {SPAN: one}}


def test_one_gene_under_two_knowledge_base_versions_is_no_dispute(home, kb):
    retired = next(old for old, new in kb.retirements() if new == "Uniprot:P04637")
    for earlier in (
        LinkedId("Uniprot:P04637"),
        LinkedId("Uniprot:P04637", "TP53", 9606, "Uniprot:P04637"),
        LinkedId(retired, "TP53", 9606, retired),
    ):
        resolved = resolve(both(earlier, P53))
        assert (resolved.disputed, resolved.decisions[SPAN].picks) == ([], (P53,))
    assert resolve(both(LinkedId("Uniprot:Q13501"), P53)).disputed == [SPAN]
    assert resolve(
        both(LinkedId("NCBI gene:999999998"), LinkedId("NCBI gene:999999999"))
    ).disputed == [SPAN]


def test_a_family_is_one_answer_for_each_organism(home):
    members = (
        P53._replace(identifier="NCBI gene:8626", key="NCBI gene:8626"),
        P53._replace(tax_id=10090),
    )
    assert [resolve(both(P53, each, family="FamPlex:p53")).disputed for each in members] == [
        [],
        [SPAN],
    ]


@pytest.mark.parametrize(("second", "confirmed"), [("", True), ("reporter", False)])
def test_a_role_stays_confirmed_unless_another_curator_confirmed_another(second, confirmed):
    layers = both(P53, P53, role="assayed", role_confirmed=True)
    layers[1][SPAN] = replace(layers[1][SPAN], role=second, role_confirmed=bool(second))
    assert resolve(layers).decisions[SPAN].role_confirmed == confirmed
