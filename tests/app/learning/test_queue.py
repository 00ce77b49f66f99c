import random
from collections import Counter

import pytest

from bioid_app.review import queue
from bioid_app.review.queue import STRATEGIES, Filters, next_item
from bioid_app.suggesting.storing import priority
from bioid_core.support.errors import InputError
from db.queries.papers.articles import draw
from db.queries.papers.suggestions import Suggestion, replace_suggestions
from db.queries.team.assignments import add_holders


def scored(lab, *captions, tax_id=9606, **options):
    """From pairs of text and its first word's confidence; under a half, it is not suggested."""
    article = lab.add(*(text for text, _ in captions), **options)
    rows, priorities = [], []
    for at, (text, confidence) in zip(article.captions, captions, strict=True):
        name, found = text.split()[0], confidence >= 0.5
        row = Suggestion(
            caption_id=at,
            start=0,
            end=len(name),
            text=name,
            kind="gene",
            origin="model" if found else "doubtful",
            confidence=confidence,
            expected_errors=1 - confidence if found else confidence,
        )
        rows.append(row)
        priorities.append(priority(at, draw(article.key, text), [row]))
    with lab.store.writing() as db:
        replace_suggestions(db, article.id, rows, priorities, made_with="test", tax_id=tax_id)
    return article


@pytest.fixture
def no_random_share(monkeypatch):
    monkeypatch.setattr(queue, "RANDOM_SHARE", 0.0)


def take(lab, strategy, user=None, **options):
    return next_item(lab.store, user or lab.user, lab.project(), strategy=strategy, **options)


def served(lab, strategy, **options):
    items = []
    while item := take(lab, strategy, passed=items, **options):
        items.append(item)
    return items


def ids(items):
    return [item.caption_id for item in items]


def test_every_order_serves_what_waits_once_and_nothing_else(any_lab):
    lab = any_lab
    one = scored(lab, ("ATG5 blot", 0.9), ("ULK1 stain", 0.6), ("TP53 levels", 0.7))
    two = scored(lab, ("MDM2 chase", 0.99), ("ring counts", 0.3))
    scored(lab, ("EGFR uptake", 0.5), project="Elsewhere")
    done, *waiting = [*one.captions, *two.captions]
    lab.complete(one, [done])
    assert ids(served(lab, "reading")) == [waiting[0], waiting[2]]
    for strategy in STRATEGIES.keys() - {"reading", "names"}:
        assert sorted(ids(served(lab, strategy))) == waiting


def test_most_uncertain_comes_first_and_says_why(lab, no_random_share):
    sure, unsure, missed = scored(
        lab, ("ATG5 blot", 0.99), ("ULK1 stain", 0.51), ("ring counts", 0.2)
    ).captions
    items = served(lab, "uncertain")
    assert ids(items) == [unsure, missed, sure]
    assert "51% confidence" in items[0].why
    assert items[1].why == "A mention may have been missed (20%)"


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_assigned_articles_come_before_free_ones(any_lab, strategy):
    lab = any_lab
    free, assigned, last = (scored(lab, ("ATG5 blot", each)) for each in (0.5, 0.99, 0.6))
    with lab.store.writing() as db:
        add_holders(db, [(assigned.id, lab.user.id)])
    first, *others = (item.article_id for item in served(lab, strategy))
    assert (first, sorted(others)) == (assigned.id, [free.id, last.id])
    lab.complete(assigned)
    assert take(lab, strategy).article_id != assigned.id


def test_an_article_that_was_merely_begun_does_not_catch_the_uncertain_order(lab, no_random_share):
    free, begun = scored(lab, ("ULK1 blot", 0.6)), scored(lab, ("ATG5 blot", 0.99))
    lab.decide(begun, "ATG5", 9474)
    assert take(lab, "uncertain").article_id == free.id
    assert take(lab, "reading").article_id == begun.id


def test_a_tenth_is_drawn_at_random_and_marked_so(lab):
    scored(lab, ("ATG5 blot", 0.6), ("ULK1 stain", 0.9))
    chance = random.Random(1)
    marks = Counter(take(lab, "uncertain", chance=chance).strategy for _ in range(200))
    assert marks.keys() == {"uncertain", "random"}
    assert 10 <= marks["random"] <= 30
    assert take(lab, "random", filters=Filters(below=0.7)).strategy == "filtered random"


def test_filters(any_lab):
    lab = any_lab
    human = scored(lab, ("ATG5 blot", 0.6), ("ULK1 stain", 0.99), ("ring counts", 0.3))
    mouse = scored(lab, ("Atg7 liver", 0.99), ("Pten skin", 0.99), tax_id=10090)
    (unsure, _, missed), (flagged, complete) = human.captions, mouse.captions
    lab.decide(mouse, "Atg7", "flagged")
    lab.complete(mouse, [complete])

    def found(**filters):
        return ids(served(lab, "random", filters=Filters(**filters)))

    assert found(tax_id=10090) == found(article=mouse.key.upper()) == [flagged]
    assert found(state="skipped or flagged") == [flagged]
    assert found(state="complete") == [complete]
    assert found(below=0.7) == [unsure]
    assert found(maybe_missed=True) == [missed]
    assert found(article="%") == []


def test_a_claimed_article_is_served_to_others_only_if_it_is_blind(lab):
    claimed, blind = (scored(lab, ("ATG5 blot", 0.6), blind=each) for each in (False, True))
    for article in (claimed, blind):
        lab.decide(article, "ATG5", 9474)
    assert [item.article_id for item in served(lab, "random", user=lab.other)] == [blind.id]


def test_captions_without_suggestions_are_still_served(lab):
    article = lab.add("ATG5 blot")
    assert {take(lab, strategy).article_id for strategy in STRATEGIES} == {article.id}


def test_an_unknown_order_is_refused_with_the_choices(lab):
    lab.add("ATG5 blot")
    with pytest.raises(InputError, match="reading, names, random, uncertain"):
        take(lab, "informative")
