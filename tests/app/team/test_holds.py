from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from sqlalchemy import select, update

from bioid_app.access.users import user_named
from bioid_app.articles import projects
from bioid_app.review import colleagues
from bioid_app.review.colleagues import leave, presence
from bioid_app.review.queue import STRATEGIES, next_item, resume
from bioid_app.team import assigning, sharing
from bioid_core.support.errors import InputError
from db.schema.team import HoldRow


def served(group, user, strategy="reading"):
    item = next_item(group.store, user, group.project, strategy=strategy, hold=True)
    return item and item.article_id


def wait(group, minutes):
    with group.store.writing() as db:
        for row in db.execute(select(HoldRow)).all():
            own = update(HoldRow).filter_by(article_id=row.article_id, curator_id=row.curator_id)
            db.execute(own.values(until=row.until - timedelta(minutes=minutes)))


def test_a_served_article_is_held_until_it_is_left_or_forgotten(group):
    first, second = group.add(1, 1)
    assert [served(group, each) for each in (group.a, group.b, group.a)] == [first, second, first]
    assert {served(group, group.admin, strategy) for strategy in STRATEGIES} == {None}
    assert "opened 2 articles" in colleagues.taken_note(group.store, group.admin, group.project)
    wait(group, 6)
    assert presence(group.store, group.a, first).notice == ""
    wait(group, 6)
    assert served(group, group.admin) == second, "only the one that was renewed is still held"
    leave(group.store, group.a, first)
    assert served(group, group.b) == first


@pytest.mark.parametrize(("share", "readers"), [(0, 1), (1, 2)])
def test_curators_who_ask_at_once_get_only_the_free_places(group, monkeypatch, share, readers):
    monkeypatch.setattr(colleagues, "_WAIT_SECONDS", 30)
    articles = group.add(1, 1, 1)
    projects.set_blind_share(group.store, group.admin, group.project, share)
    people = [user_named(group.store, f"curator-{number}") for number in range(8)]
    with ThreadPoolExecutor(8) as pool:
        got = list(pool.map(lambda user: served(group, user), people))
    assert sorted(filter(None, got)) == sorted(readers * list(articles))


def test_what_a_colleague_has_open_is_neither_claimed_nor_shared_out(group):
    first, second = group.add(1, 1)
    plan = sharing.plan(group.store, group.admin, group.project, ["curator-b"])
    assert served(group, group.a) == first
    with pytest.raises(InputError, match="open on the desk of curator-a"):
        assigning.claim(group.store, group.b, [first])
    with pytest.raises(InputError, match="gone to curator-a"):
        sharing.share_out(group.store, group.admin, plan)
    plan = sharing.plan(group.store, group.admin, group.project, ["curator-b"])
    assert [each.article_id for each in plan.shares] == [second]
    wait(group, 11)
    assigning.claim(group.store, group.b, [first])


def test_a_claim_and_a_hold_of_one_curator_take_one_place(group):
    (article,) = group.add(1)
    projects.set_blind_share(group.store, group.admin, group.project, 1)
    served(group, group.a)
    group.review(group.a, article, {"p62": "18412"}, complete=False)
    assert (served(group, group.b), served(group, group.admin)) == (article, None)
    assert presence(group.store, group.b, article) == colleagues.Presence("", True)


def test_the_desk_is_told_who_else_is_there_now(local_group):
    group = local_group
    (article,) = group.add(1)

    def told(user):
        return presence(group.store, user, article).notice

    assert told(group.a) == ""
    assert told(group.b) == "curator-a has this article open too."
    assert told(group.a) == "curator-b has this article open too."
    group.review(group.a, article, {"p62": "18412"}, complete=False)
    assert resume(group.store, group.a, group.project).article_id == article
    assigning.assign(group.store, group.admin, [article], ["curator-b"])
    assert told(group.a).startswith("This article is with curator-b.")
    assert resume(group.store, group.a, group.project) is None
    group.review(group.a, article, {"GFP": "no_id"}, complete=False)
    assert told(group.b).startswith("This article is also with curator-a.")


def test_a_busy_store_does_not_keep_the_desk_from_opening(local_group, monkeypatch):
    monkeypatch.setattr(colleagues, "_WAIT_SECONDS", 0.01)
    (article,) = local_group.add(1)
    with local_group.store.writing():
        assert served(local_group, local_group.a) == article
        assert presence(local_group.store, local_group.a, article).notice == ""
