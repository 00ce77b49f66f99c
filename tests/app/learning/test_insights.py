from dataclasses import replace

import pandas as pd
import pytest

from bioid_app.learning import charts
from bioid_app.learning import insights as module
from bioid_app.learning.insights import insights
from bioid_core.kb import open_knowledge_base
from bioid_core.kb.lookup import lab as lab_names

SHOWN = {8878: 0.85, 23636: 0.1}


def read(lab, user=None, **options):
    return insights(lab.store, open_knowledge_base(), user or lab.user, lab.project(), **options)


def rows(table):
    return [tuple(row) for row in table.itertuples(index=False)]


def test_a_chart_of_one_moment_has_an_hour_for_its_axis():
    table = pd.DataFrame({"period": [pd.Timestamp("2026-01-05 14:15")], "done": [3]})
    first, last = charts.progress(table, 10).layout.xaxis.range
    assert last - first == pd.Timedelta("1h")


def test_the_figures_follow_from_the_standing_decisions(any_lab):
    lab = any_lab
    lab.add("Not reviewed yet.")
    assert read(lab) is None
    for answer, model, strategy in [
        (8878, "old", "random"),
        (23636, "old", "uncertain"),
        (2965, "old", "uncertain"),
        (8878, "<b>new</b>", "random"),
    ]:
        article = lab.add("p62, and p62 again.")
        lab.decide(article, "p62", answer, shown=SHOWN, seconds=9, model=model, strategy=strategy)
    assert "decisions_an_hour" not in read(lab).overall
    lab.complete(article, seconds=4000)
    lab.decide(undone := lab.add("p62"), "p62", 23636, shown=SHOWN, seconds=9)
    lab.undo(undone)
    lab.decide(lab.add("p62", project="Elsewhere"), "p62", 23636, shown=SHOWN, seconds=9)

    found = read(lab)
    totals = found.totals
    assert (totals.articles, totals.complete_articles, totals.captions) == (6, 1, 6)
    assert (totals.complete, totals.mentions, totals.standing) == (1, 8, 9)
    hours = (4 * 9 + 120) / 3600
    assert found.overall == pytest.approx(
        {"top1": 0.5, "top5": 0.75, "decisions_an_hour": 4 / hours, "mentions_an_hour": 8 / hours}
    )
    assert rows(found.by_model) == [("old", 1 / 3, 2 / 3, 3), ("<b>new</b>", 1, 1, 1)]
    assert charts.acceptance_by_model(found.by_model).data[0].x[1] == "&lt;b&gt;new&lt;/b&gt;"
    assert rows(found.calibration) == [(0.85, 0.5, 4)]
    assert rows(found.corrected) == [("p62", 2, 4, "NUP62 (human)")]
    assert list(found.progress["done"]) == [1]
    assert read(lab, only_random=True).overall["top1"] == 1


def test_choosing_the_first_candidate_over_a_proposed_no_id_is_a_correction(lab):
    lab.decide(lab.add("p62"), "p62", 8878, shown={8878: 0.25})
    lab.decide(lab.add("GFP"), "GFP", "no_id", shown={8878: 0.25})
    found = read(lab)
    assert rows(found.calibration) == [(0.75, 0.5, 2)]
    assert list(found.corrected["Name"]) == ["p62"]


@pytest.mark.parametrize("said", [{}, {"as_proposed": True}], ids=["stored earlier", "today"])
def test_accepting_a_family_is_no_correction(lab, said):
    article = lab.add("HeLa cells were blotted for Actin, ERK and ULK1.")
    assert lab.suggested(article)["Actin"].family
    for name in ("Actin", "ERK", "ULK1"):
        lab.accept(article, name, **said)
    found = read(lab)
    assert (rows(found.corrected), rows(found.missing)) == ([], [])
    assert (found.overall["top1"], found.overall["top5"]) == (1, 1)
    assert set(found.calibration["taken"]) == {1}


def test_a_family_that_was_not_proposed_is_a_correction_under_its_name(lab):
    article = lab.add("HeLa cells were blotted for Actin.")
    lab.accept(article, "Actin", as_proposed=False)
    found = read(lab)
    assert rows(found.corrected) == [("Actin", 1, 1, "Actin family (human)")]
    assert found.overall["top1"] == 0


def test_missing_names_are_listed_until_the_knowledge_base_has_them(lab):
    for _ in range(2):
        lab.decide(lab.add("wibble"), "wibble", 8878, added=True)
    article = lab.add("Zork9, Quux7, GFP and p62")
    lab.decide(article, "Zork9", "no_id", reason="not in the database")
    lab.decide(article, "Quux7", 999999999)
    lab.decide(article, "GFP", "no_id", reason="tag or reporter")
    lab.decide(article, "p62", 8878)
    assert [row[:3] for row in rows(read(lab).missing)] == [
        ("wibble", 2, "this synonym of SQSTM1"),
        ("Quux7", 1, "an entry for this ID"),
        ("Zork9", 1, "an entry; no ID was found"),
    ]
    lab_names.add_synonym(lab.kb, "wibble", "8878")
    assert list(read(lab).missing["Name"]) == ["Quux7", "Zork9"]


def test_a_blind_readers_answers_are_not_shown_to_the_other(lab):
    lab.decide(article := lab.add("wibble and p62", blind=True), "wibble", 8878, added=True)
    lab.decide(article, "p62", 8878, shown=SHOWN)
    own, other = read(lab), read(lab, lab.other)
    assert (len(own.corrected), len(own.missing)) == (1, 1)
    assert (len(other.corrected), len(other.missing)) == (0, 0)
    assert ("top1" in own.overall, "top1" in other.overall) == (True, False)
    assert other.calibration.empty


def test_only_an_admin_who_has_read_a_blind_article_sees_the_others_answers(any_lab):
    lab = any_lab
    lab.decide(article := lab.add("wibble", blind=True), "wibble", 8878, added=True)
    lab.complete(article, user=lab.other)
    assert len(read(lab, lab.other).corrected) == 1
    assert read(lab, replace(lab.other, is_admin=False)).corrected.empty


def test_a_large_project_is_estimated_from_an_even_sample(any_lab, monkeypatch):
    lab = any_lab
    article = lab.add(" ".join(names := [f"name{n}x" for n in range(120)]))
    for n, name in enumerate(names):
        lab.decide(article, name, 8878 if n % 4 else 23636, shown=SHOWN)
    monkeypatch.setattr(module, "SAMPLED_ABOVE", 60)
    sampled, exact = read(lab), read(lab, exact=True)
    assert (sampled.share, exact.overall["top1"]) == (0.5, 0.75)
    assert sampled.by_model["count"].sum() == pytest.approx(60, abs=3)
    assert sampled.overall["top1"] == pytest.approx(0.75, abs=0.05)
