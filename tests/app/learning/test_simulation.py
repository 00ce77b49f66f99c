"""The simulated curator, with the shipped models. Model-written text."""

import re
from collections import Counter
from dataclasses import replace

import pytest

from bioid_app.review.gene_list import gene_list
from bioid_app.review.simulation import simulate
from bioid_core.evaluation.classes import Classes
from bioid_core.support.errors import InputError
from bioid_core.text.captions import Annotation, Caption

P62, P53 = ("Uniprot:Q64337",), ("Uniprot:P04637",)


@pytest.fixture
def gold(lab):
    return lab.gold(3, held_out=False, captions=4)


@pytest.fixture
def classes(pipeline):
    return Classes(kb=pipeline.kb)


def caption(name, text, **labels):
    found = re.finditer("|".join(labels), text)
    annotations = tuple(Annotation(*each.span(), "protein", labels[each[0]]) for each in found)
    return Caption(id=name, article="A", text=text, annotations=annotations)


def answers(captions, classes):
    return {
        (c.article, c.id, a.start, a.end): classes.of(a.identifiers)
        for c in captions
        for a in c.annotations
    }


def test_the_first_gene_of_the_desks_list_is_asked_and_mends_the_table(lab, classes):
    text = "HeLa cells lacking ULK1 were blotted for p62. Levels of p62 and ULK1."
    desk = lab.desk(lab.add(text))
    first = desk.text(gene_list(desk)[0].best)
    labels = {"ULK1": ("NCBI gene:8408",), "p62": ("NCBI gene:8878",), first: P53}
    result = simulate(lab.pipeline, [caption("1", text, **labels)], classes, per_paper=1)
    assert [(line["text"], line["key"], line["applied_to"]) for line in result.log] == [
        (first, "search", 1)
    ]
    assert [(p["decisions_per_paper"], p["gene_table_f1"]) for p in result.curve] == [
        (0, 0.5),
        (1, 1),
    ]


def test_no_paper_gets_more_than_its_decisions(pipeline, gold, classes):
    result = simulate(pipeline, gold, classes, per_paper=2)
    assert list(Counter(line["article"] for line in result.log).values()) == [2, 2, 2]
    with pytest.raises(InputError, match="not both"):
        simulate(pipeline, gold, classes, per_paper=2, budget=5)


def test_a_budget_is_kept_and_the_rest_is_exported_as_accepted_in_bulk(pipeline, gold, classes):
    result = simulate(pipeline, gold, classes, budget=10)
    figures = result.figures()
    assert (figures["mentions"], figures["decisions"], figures["accepting_steps"]) == (36, 3, 3)
    hows = Counter(a.details["how"] for c in result.captions for a in c.annotations)
    assert hows["direct"] <= 3 and hows["bulk"] > 0
    wanted, ended = answers(gold, classes), answers(result.captions, classes)
    right = sum(bool(given & wanted.get(at, set())) for at, given in ended.items())
    linked = sum(map(bool, ended.values()))
    assert figures["linked_f1"] == pytest.approx(2 * right / (linked + len(wanted)))


@pytest.mark.parametrize("order", ["doubtful", "reading", "random"])
def test_no_order_sees_the_gold(pipeline, gold, order):
    def first_question(captions):
        (line,) = simulate(pipeline, captions, Classes(), order=order, budget=3).log
        return line["article"], line["caption"], line["start"]

    other = [
        replace(c, annotations=tuple(replace(a, identifiers=P62) for a in c.annotations))
        for c in gold
    ]
    assert first_question(gold) == first_question(other)


def test_without_a_limit_it_ends_with_the_gold_in_fewer_decisions_than_reading(
    pipeline, gold, classes
):
    result = simulate(pipeline, gold, classes)
    assert answers(result.captions, classes) == answers(gold, classes)
    assert (result.figures()["gene_table_f1"], result.figures()["linked_f1"]) == (1, 1)
    assert len(result.log) < len(simulate(pipeline, gold, classes, order="reading").log)


def test_each_decision_is_counted(pipeline, classes):
    captions = [
        caption("1", "Blots of p62 and LAMP1 in MEFs with GFP.", p62=P62, GFP=()),
        caption("2", "Levels of p62 in MEFs, by lane.", p62=P62, lane=P53),
        caption("3", "Livers stained for p62, in one lane.", p62=P53),
    ]
    result = simulate(pipeline, captions, classes, order="reading")
    assert [(line.get("text"), line["action"], line["key"]) for line in result.log] == [
        ("p62", "accept", "enter"),
        ("LAMP1", "reject", "other"),
        ("GFP", "accept", "enter"),
        ("lane", "add", "search"),
        ("p62", "correct", "search"),
        ("lane", "correct", "other"),
        (None, "complete", "other"),
    ]
    assert result.figures()["decisions_per_100_mentions"] == 140
    assert answers(result.captions, classes) == answers(captions, classes)
