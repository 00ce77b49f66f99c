import random
from collections import Counter

import pytest

from bioid_app.review import queue
from bioid_app.review.queue import STRATEGIES, Filters, next_item
from bioid_app.suggesting.storing import priority
from bioid_core.recognizer.spans import FoundSpan
from bioid_core.support.errors import InputError
from bioid_core.text.mentions import Mention
from db.queries.papers.articles import draw
from db.queries.papers.suggestions import Suggestion, replace_suggestions


def scored(lab, *captions, tax_id=9606, **options):
    """From pairs of text and its first word's confidence; under a half, it is not suggested."""
    article = lab.add(*(text for text, _ in captions), **options)
    rows, priorities = [], []
    for at, (text, confidence) in zip(article.captions, captions, strict=True):
        name, found = text.split()[0], confidence >= 0.5
        span = FoundSpan(0, len(name), "gene", confidence)
        origin = "model" if found else "doubtful"
        fields = span._asdict() | {"role": ""}
        rows.append(Suggestion(caption_id=at, text=name, origin=origin, no_id_score=1.0, **fields))
        seen = ([Mention(text=name, **span._asdict())], []) if found else ([], [span])
        priorities.append(priority(at, draw(article.key, text), *seen))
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


def test_a_recurring_name_goes_first_until_it_is_decided(lab, no_random_share):
    rare = scored(lab, ("Zip9 in the gut", 0.6))
    common = [scored(lab, (f"Hub1 {rest}", 0.65)) for rest in ("blot", "by qPCR", "stained red")]
    assert take(lab, "uncertain").article_id == rare.id
    item = take(lab, "informative")
    assert "Hub1 is undecided, and occurs 3 times in 3 articles" in item.why
    lab.decide(common[0], "Hub1", "no_id")
    assert take(lab, "informative").article_id == rare.id


def test_doubt_that_an_applied_decision_removed_does_not_count(lab, no_random_share):
    article = scored(lab, ("Hub1 blot", 0.5), ("Hub1 stain", 0.5), ("Zip9 in the gut", 0.95))
    lab.decide(article, "Hub1", "no_id")
    assert take(lab, "informative").caption_id == list(article.captions)[2]


def test_a_near_duplicate_of_a_completed_caption_waits(lab, no_random_share):
    text = "was measured in three independent experiments by immunoblot"
    article = scored(lab, (f"Hub1 {text}", 0.5), (f"Hub2 {text}", 0.5), ("Zip9 in gut", 0.8))
    first, twin, other = article.captions
    assert take(lab, "informative").caption_id in (first, twin)
    lab.complete(article, [first])
    assert take(lab, "informative").caption_id == other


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
    with pytest.raises(InputError, match="reading, names, random, informative"):
        take(lab, "best")
