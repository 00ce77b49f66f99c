"""The estimate of errors and the audit, with the shipped models. Model-written text."""

import random

import pytest

from bioid_app.learning.insights import insights
from bioid_app.review import audits, events
from bioid_app.suggesting.errors import chance, error_chances
from tools.fit_errors import Example, fit

CLEAR = "HeLa cells depleted of ULK1 were blotted for ULK1 and TBK1."
UNCLEAR = "Lysates were blotted for p38 and Cdc2. Levels of p38 are shown below those of p38."
NO_ORGANISM = "Blots of ATG5, ATG7, ULK1 and TBK1. ATG5, ATG7, ULK1 and TBK1 levels are shown."


def accept_all(lab, article, doubt=0.1):
    desk = lab.desk(article)
    verdicts = [
        lab.verdict(span, int(mention.candidates[0].entry.gene_id), doubt=doubt)
        for name, mention in lab.suggested(article).items()
        for span in lab.spans(article, name)
    ]
    lab.send(events.AcceptAll, article, verdicts=verdicts)
    desk.reload()
    return desk


def chances(desk):
    found = error_chances(desk.pipeline, list(desk.mentions.values()), desk.evidence)
    return dict(zip(desk.mentions, found, strict=True))


def test_an_ambiguous_name_is_more_in_doubt_than_a_clear_one(lab):
    desk = lab.desk(lab.add(CLEAR, UNCLEAR))
    by_name = {desk.text(place): each for place, each in chances(desk).items()}
    assert min(by_name["p38"], by_name["Cdc2"]) > max(by_name["ULK1"], by_name["TBK1"])


def test_one_confirmed_gene_lowers_the_doubt_about_the_others(lab):
    article = lab.add(NO_ORGANISM)
    before = chances(desk := lab.desk(article))
    lab.accept(article, "ATG5")
    after = chances(lab.desk(article))
    others = [place for place in desk.mentions if desk.text(place) != "ATG5"]
    assert len(others) == 6 and all(after[at] < before[at] for at in others)


def test_the_fitted_weights_give_back_the_rates_that_they_were_shown():
    lots, rates = random.Random(0), {100.0: 0.1, 103.0: 0.6}
    weights = fit(
        [Example("", {"x": x}, lots.random() < p) for x, p in rates.items() for _ in range(1000)]
    )
    assert {x: chance({"x": x}, weights) for x in rates} == pytest.approx(rates, abs=0.04)


def test_the_audits_interval_is_wilsons_and_a_large_article_weighs_more():
    one = audits.finding([(50, [True] + 9 * [False])])
    assert one == pytest.approx((10, 1, 0.1, 0.0179, 0.4042), abs=1e-4)
    both = audits.finding([(900, 10 * [False]), (100, 5 * [True, False])])
    assert (both.checked, both.wrong, both.rate) == (20, 5, pytest.approx(0.05))
    assert both.high > audits.finding([(1, [True] + 19 * [False])]).high
    assert audits.finding([(10, [])]) is None


def test_an_audit_keeps_its_draw_and_counts_only_its_own_standing_answers(any_lab):
    lab = any_lab
    article = lab.add(*(f"{CLEAR} Day {day}." for day in range(5)))
    desk = accept_all(lab, article)
    drawn = audits.drawn(article.key, desk.states)
    assert len(drawn) == 10 and drawn != sorted(drawn)

    def answer(place, given, **event):
        span = next(s for s in lab.spans(article, desk.text(place)) if s.place == place)
        lab.send(events.Decide, article, verdict=lab.verdict(span, given), **event)
        desk.reload()

    def errors():
        return insights(lab.store, lab.kb, lab.user, lab.project()).errors

    def same(place):
        return int(desk.states[place].picks[0].key.partition(":")[2])

    right = same(drawn[1])
    answer(drawn[0], same(drawn[0]), strategy="audit")
    answer(drawn[1], "rejected", strategy="audit")
    answer(next(iter(desk.states.keys() - set(drawn))), "rejected")
    assert audits.drawn(article.key, desk.states) == drawn[2:]
    found = errors()
    assert (found.accepted, found.estimated_rate) == (12, pytest.approx(0.1))
    assert found.audited[:3] == (2, 1, 0.5)
    answer(drawn[1], right)
    assert errors().audited[:2] == (2, 0)
    for _ in range(3):
        lab.undo(article)
    assert errors().audited[:2] == (1, 0)


def test_the_dashboard_expects_errors_only_in_what_is_undecided(any_lab):
    lab = any_lab
    first, second = lab.add(CLEAR), lab.add(UNCLEAR)
    desk = lab.desk(second)
    expected = sum(chances(desk).values()) + sum(each.confidence for each in desk.doubtful)
    accept_all(lab, first)
    lab.complete(first)
    found = insights(lab.store, lab.kb, lab.user, lab.project()).errors
    assert found.undecided == pytest.approx(expected, abs=0.01)
    assert found.audited is None
