"""Merging articles and moving captions loses no decision, and leaves the log sound."""

import random
from dataclasses import replace

import pytest
from sqlalchemy import exc

from bioid_app.access.users import AccessError
from bioid_app.articles.counting import article_counts
from bioid_app.importing import merging
from bioid_app.importing.copies import APART, Copy
from bioid_core.support.errors import InputError
from bioid_core.text.article import Figure
from db.queries.decisions import log
from db.queries.papers import articles
from db.queries.team import holds
from db.records import Author, Decision, Place
from db.soundness import faults


def standing(store, *ids):
    """Every decision that holds, with its curator and its time."""
    with store.reading() as db:
        layers = [layer for at in ids for layer in log.read_layers(db, at).values()]
    return {d.id: replace(d, action_id=0) for states in layers for d in states.values()}


def test_a_merge_keeps_each_legend_once_with_its_decisions_and_its_image(any_shelf):
    shelf, lab = any_shelf, any_shelf.lab
    pdf = shelf.paper([f"{text} Bar, 5 mm." for text in shelf.liver], doi="10.1000/a", title="T")
    pdf = replace(pdf, figures=(Figure("Figure 3", b"three"),))
    shelf.add(shelf.paste([3, 4], "PMC7"), Copy(pdf, joins=APART))
    pasted, whole = shelf.all()
    lab.decide(pasted, "p62", 18412)
    lab.decide(whole, "ULK1", 22241, user=lab.other)
    before = standing(lab.store, pasted.id, whole.id)
    merging.merge(lab.store, lab.user, pasted.id, whole.id)
    (merged,) = shelf.all()
    assert shelf.labels() == [list("12345")]
    assert [merged.captions[at].text for at in merged.images] == [shelf.liver[2]]
    assert (merged.paper.pmcid, merged.doi, merged.title) == ("PMC7", "10.1000/a", "T")
    assert standing(lab.store, merged.id) == before
    lab.undo(merged)
    assert [each.text for each in standing(lab.store, merged.id).values()] == ["ULK1"]
    assert shelf.add(shelf.paste([3], "PMC7")).article_ids == [merged.id]
    with pytest.raises(exc.IntegrityError, match="append-only"), lab.store.writing() as db:
        db.exec_driver_sql("UPDATE decisions SET note = 'changed'")


@pytest.mark.parametrize(("second", "left"), [(18412, 1), (8878, 2)])
def test_a_legend_that_was_decided_in_two_ways_stays_twice(shelf, second, left):
    shelf.add(shelf.paste([1], "A"), shelf.paste([1], "B"))
    lab, (one, other) = shelf.lab, shelf.all()
    lab.decide(one, "p62", 18412)
    lab.decide(other, "p62", second)
    lab.decide(other, "Atg7", 74244, user=lab.other)
    moved = merging.merge(lab.store, lab.user, other.id, one.id)
    assert (len(shelf.all()[0].captions), len(moved.twice)) == (left, left - 1)
    assert len(standing(lab.store, one.id)) == left + 1
    lab.undo(one)
    assert sorted(d.symbol for s in standing(lab.store, one.id).values() for d in s.picks) == [
        "Atg7",
        "Sqstm1",
    ]
    assert shelf.add(shelf.paste([1], "B")).article_ids == [one.id]


def test_a_moved_caption_takes_its_part_of_a_decision_that_spread(shelf):
    shelf.add(shelf.paste([1, 2, 3], "A"))
    lab, (article,) = shelf.lab, shelf.all()
    with lab.store.writing() as db:
        db.exec_driver_sql("UPDATE articles SET blind = TRUE")
    lab.decide(article, "p62", 18412)
    assert article_counts(lab.store, None)[article.id].mentions == 2
    merging.move(lab.store, lab.user, article.id, [max(article.captions)], "doi:10.1000/b")
    _, new = shelf.all()
    assert (shelf.labels(), new.doi, new.blind) == ([["1", "2"], ["3"]], "10.1000/b", True)
    assert [each.mentions for each in article_counts(lab.store, None).values()] == [1, 1]
    lab.undo(new)
    assert [len(standing(lab.store, each.id)) for each in shelf.all()] == [1, 0]
    with pytest.raises(InputError, match="merge it"):
        merging.move(lab.store, lab.user, new.id, list(new.captions), article.id)


def test_a_colleagues_article_takes_an_admin_and_an_open_one_is_not_merged_away(shelf, member):
    lab = shelf.lab
    one, other = lab.add("p62 in a blot", "LC3"), lab.add("ULK1 in a gel")
    with lab.store.writing() as db:
        holds.hold(db, one.id, lab.user.id)
    with pytest.raises(AccessError, match="is with curator-a"):
        merging.move(lab.store, member, one.id, [min(one.captions)], "New")
    with pytest.raises(InputError, match="has the article open"):
        merging.merge(lab.store, lab.other, one.id, other.id)
    assert len(shelf.all()) == 2


def test_the_log_stays_sound_through_any_steps_moves_and_merges(any_lab):
    lab, chance = any_lab, random.Random(3)

    def work(article_id):
        with lab.store.writing() as db:
            captions = [*articles.read_article(db, article_id).captions, 0, -5]
            for _ in range(12):
                curator = chance.choice((lab.user.id, lab.other.id))
                author = Author(article_id=article_id, curator_id=curator, layer=curator)
                if (step := chance.choice(("undo", "redo", "", ""))) != "":
                    log.step(db, author, step)
                    continue
                places = [Place(at, 0, 1) if at else Place() for at in chance.sample(captions, 2)]
                made = [
                    Decision(place=p, outcome="no_id" if p.caption_id else "organisms")
                    for p in places
                ]
                log.append(db, author, "decide", made)

    def in_captions(*ids):
        with lab.store.reading() as db:
            assert list(faults(db)) == []
        return {at: d for at, d in standing(lab.store, *ids).items() if d.place.caption_id > 0}

    for turn in range(5):
        one, other = (lab.add(*(f"{name}{turn} {n}" for n in range(4))) for name in "xy")
        for caption in list(one.captions)[:2]:
            work(one.id), work(other.id)
            before = in_captions(one.id, other.id)
            merging.move(lab.store, lab.user, one.id, [caption], other.id)
            assert in_captions(one.id, other.id) == before != {}
        merging.merge(lab.store, lab.user, one.id, other.id)
        assert in_captions(other.id) == before
        work(other.id)
        with lab.store.writing() as db:
            for curator in (lab.user.id, lab.other.id):
                author = Author(article_id=other.id, curator_id=curator, layer=curator)
                while log.stacks(db, other.id, curator).undo:
                    log.step(db, author, "undo")
        assert in_captions(other.id) == standing(lab.store, other.id) == {}
