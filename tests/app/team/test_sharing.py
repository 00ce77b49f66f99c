import pytest

from bioid_app.access.users import colleagues
from bioid_app.articles import projects
from bioid_app.review.colleagues import presence
from bioid_app.team import assigning, sharing
from bioid_core.support.errors import InputError
from tests.app.team.test_projects import holders

A, B, C = "curator-a", "curator-b", "curator-c"


def plan(group, *names):
    return sharing.plan(group.store, group.admin, group.project, names)


def given(plan):
    return [(share.article, share.curator, share.captions) for share in plan.shares]


def read_and_release(group, curator, article):
    """Completes the first caption."""
    group.review(curator, article, {})
    assigning.release(group.store, curator, [article])


def test_it_evens_the_captions_left_and_keeps_claims(group):
    first, *_ = group.add(6, 4, 3, 2, 1)
    group.review(group.a, first, {})
    shown = plan(group, A, B)
    assert (len(shown.shares), shown.left) == (4, {A: 8, B: 7})
    sharing.share_out(group.store, group.admin, shown)
    loads = {w.curator: w for w in assigning.workloads(group.store, group.project)}
    assert [(loads[name].captions, loads[name].complete) for name in (A, B)] == [(9, 1), (7, 0)]
    projects.set_blind_share(group.store, group.admin, group.project, 1)
    sharing.share_out(group.store, group.admin, plan(group, A, B))
    assert holders(group) == [[A, B]] * 5


def test_a_plan_stores_nothing_not_even_a_mistyped_name(local_group):
    local_group.add(1)
    assert given(plan(local_group, " curator-z ")) == [("Article 0", "curator-z", 1)]
    assert holders(local_group) == [[]]
    assert "curator-z" not in colleagues(local_group.store)


def test_finished_articles_stay_out_and_begun_ones_stay_with_their_curator(group):
    finished, half_done, on_the_desk, _ = group.add(1, 3, 2, 2)
    read_and_release(group, group.a, finished)
    read_and_release(group, group.b, half_done)
    presence(group.store, group.b, on_the_desk)
    shown = plan(group, A, B)
    assert given(shown) == [("Article 1", B, 2), ("Article 2", B, 2), ("Article 3", A, 2)]
    assert shown.finished == 1
    assert ("Article 1", A, 3) in given(plan(group, A)), "another curator starts from the top"


def test_a_blind_article_gets_two_different_readers_and_no_third(group):
    read_once, read_twice, claimed, _ = group.add(1, 1, 1, 1)
    projects.set_blind_share(group.store, group.admin, group.project, 1)
    read_and_release(group, group.a, read_once)
    read_and_release(group, group.a, read_twice)
    read_and_release(group, group.b, read_twice)
    assigning.claim(group.store, group.a, [claimed])
    alone = plan(group, A)
    assert (given(alone), alone.finished, alone.unfilled) == ([("Article 3", A, 1)], 1, 3)
    shown = plan(group, A, B, C)
    sharing.share_out(group.store, group.admin, shown)
    assert [len(each) for each in holders(group)] == [1, 0, 2, 2]
    assert A not in holders(group)[0]
    assert (shown.unfilled, plan(group, A, B, C).shares) == (0, [])


def test_it_does_what_was_shown_or_nothing(group):
    first, second = group.add(2, 1)
    shown = plan(group, A, B)
    assigning.claim(group.store, group.admin, [second])
    with pytest.raises(InputError, match="Article 1 has gone to admin meanwhile"):
        sharing.share_out(group.store, group.admin, shown)
    assert holders(group) == [[], ["admin"]]
    assigning.release(group.store, group.admin, [second])
    group.add(9, prefix="Later")
    group.review(group.a, first, {})
    for _ in range(2):
        sharing.share_out(group.store, group.admin, shown)
    assert holders(group) == [[A], [B], []]
