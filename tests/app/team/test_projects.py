import random
import string
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import insert

from bioid_app.access.users import AccessError, user_named
from bioid_app.articles import projects
from bioid_app.importing.adding import add_captions
from bioid_app.review.queue import STRATEGIES, next_item
from bioid_app.suggesting.storing import suggest_stale
from bioid_app.team import assigning, sharing
from bioid_core.support.errors import InputError
from bioid_core.text.captions import Annotation, Caption
from db.schema.team import ProjectRow


def holders(group):
    found = projects.article_progress(group.store, group.admin, group.project)
    return [sorted(each.curators) for each in found]


def blind(group):
    found = projects.article_progress(group.store, group.admin, group.project)
    return {each.key for each in found if each.blind}


def offered(group, user):
    item = next_item(group.store, user, group.project)
    return item and item.article_id


def test_a_project_keeps_its_decisions_through_a_new_name_and_the_archive(group):
    store, admin = group.store, group.admin
    group.review(group.a, *group.add(1), {"p62": "18412"})
    number = group.project
    assert projects.rename_project(store, admin, number, " Auto  phagy ").name == "Auto phagy"
    projects.archive_project(store, admin, number)
    assert group.exported() == [("p62", "Uniprot:Q64337")]
    with pytest.raises(InputError, match="archived"):
        add_captions(store, group.kb, "Auto phagy", [Caption(id="1", article="x", text="p53")])
    with pytest.raises(InputError, match="an archived project"):
        projects.create_project(store, group.a, "Auto phagy")
    other = projects.create_project(store, group.a, "Other")
    assert projects.open_projects(store, admin) == [other]
    with pytest.raises(InputError, match="already"):
        projects.rename_project(store, admin, other.id, "Auto phagy")
    projects.archive_project(store, admin, number, archived=False)
    assert len(projects.open_projects(store, admin)) == 2


def test_a_curator_cannot_manage_projects_or_assign(local_group):
    group = local_group
    articles, given = group.add(1), (group.store, group.a)
    for work in (
        lambda: projects.rename_project(*given, group.project, "x"),
        lambda: projects.archive_project(*given, group.project),
        lambda: projects.set_blind_share(*given, group.project, 1),
        lambda: projects.delete_articles(*given, articles),
        lambda: assigning.assign(*given, articles, ["curator-a"]),
        lambda: sharing.plan(*given, group.project, ["curator-a"]),
        lambda: sharing.share_out(*given, sharing.Plan(group.project, [], {}, 0, 0)),
    ):
        with pytest.raises(AccessError):
            work()


def test_a_claim_keeps_others_out_until_it_is_released(group):
    first, second = group.add(1, 1)
    assigning.claim(group.store, group.a, [first])
    assert (offered(group, group.a), offered(group, group.b)) == (first, second)
    with pytest.raises(InputError, match="Article 0 is with curator-a"):
        assigning.claim(group.store, group.b, [second, first])
    assigning.release(group.store, group.b, [first])
    assert holders(group) == [["curator-a"], []]
    group.review(group.a, first, {"p62": "18412"}, complete=False)
    assigning.release(group.store, group.a, [first])
    assert offered(group, group.b) == first
    assert group.exported() == [("p62", "Uniprot:Q64337")]


@pytest.mark.parametrize(("share", "winners"), [(0, 1), (1, 2)])
def test_claims_at_the_same_moment_fill_only_the_free_places(group, share, winners):
    articles = group.add(1)
    projects.set_blind_share(group.store, group.admin, group.project, share)
    people = [user_named(group.store, f"curator-{number}") for number in range(8)]
    with ThreadPoolExecutor(8) as pool:
        tries = [pool.submit(assigning.claim, group.store, each, articles) for each in people]
    assert sum(isinstance(each.exception(), InputError) for each in tries) == 8 - winners
    assert len(holders(group)[0]) == winners


def test_assigning_replaces_the_curators_and_two_make_it_blind(group):
    first, second = group.add(1, 1)
    assigning.claim(group.store, group.admin, [first, second])
    assigning.assign(group.store, group.admin, [first], ["curator-a", "curator-b"])
    assigning.assign(group.store, group.admin, [second], [])
    assert holders(group) == [["curator-a", "curator-b"], []]
    projects.set_blind_share(group.store, group.admin, group.project, 0)
    assert blind(group) == {"Article 0"}


def test_the_blind_share_holds_for_old_and_new_articles(group):
    group.add(*[1] * 100)
    projects.set_blind_share(group.store, group.admin, group.project, 0.3)
    old = blind(group)
    group.add(*[1] * 100, prefix="Later")
    everything = blind(group)
    assert 15 < len(old) < 45
    assert 15 < len(everything - old) < 45
    projects.set_blind_share(group.store, group.admin, group.project, 0.3)
    assert blind(group) == everything
    projects.set_blind_share(group.store, group.admin, group.project, 0.1)
    assert set() < blind(group) < everything
    with pytest.raises(InputError):
        projects.set_blind_share(group.store, group.admin, group.project, float("nan"))


def test_raising_the_share_only_adds_and_lowering_it_frees_only_what_it_drew(group):
    ids = group.add(*[1] * 30)
    # One was given two readers and has lost one; in another, two have worked and one has left.
    assigning.assign(group.store, group.admin, [ids[0]], ["curator-a", "curator-b"])
    assigning.release(group.store, group.b, [ids[0]])
    before = {"Article 0"}
    for share in (0.001, 0.2, 0.2, 0.6, 1):
        projects.set_blind_share(group.store, group.admin, group.project, share)
        assert before <= blind(group)
        before = blind(group)
    assert len(before) == 30
    for curator in (group.a, group.b):
        group.review(curator, ids[1], {"p62": "18412"}, complete=False)
    assigning.release(group.store, group.b, [ids[1]])
    assigning.claim(group.store, group.a, [ids[2]])
    projects.set_blind_share(group.store, group.admin, group.project, 0)
    assert blind(group) == {"Article 0", "Article 1"}


def test_every_queue_order_runs_on_both_databases(group, pipeline):
    (article,) = group.add(2)
    suggest_stale(group.store, pipeline)
    for strategy in STRATEGIES:
        item = next_item(group.store, group.a, group.project, strategy=strategy)
        assert item.article_id == article


def test_a_span_too_long_for_an_index_is_stored(group):
    text = "".join(random.Random(1).choices(string.ascii_letters, k=20_000))
    caption = Caption(id="1", article="x", text=text, annotations=(Annotation(0, 20_000, "gene"),))
    (article,) = add_captions(group.store, group.kb, None, [caption]).article_ids
    group.review(group.a, article, {text: "18412"})
    assert group.exported() == [(text, "Uniprot:Q64337")]


def test_one_curator_in_the_place_of_two_ends_the_blind(group):
    drawn, begun = group.add(1, 1)
    projects.set_blind_share(group.store, group.admin, group.project, 1)
    assigning.assign(group.store, group.admin, [drawn], ["curator-a", "curator-b"])
    assigning.assign(group.store, group.admin, [drawn, begun], ["curator-a"])
    projects.set_blind_share(group.store, group.admin, group.project, 1)
    assert blind(group) == {"Article 1"}, "the other only got its first reader"


def test_a_project_is_found_whatever_the_capitals_and_by_its_former_names(group):
    def post(name):
        caption = Caption(id="1", article=name, text="p53")
        return add_captions(group.store, group.kb, name, [caption]).project_id

    first = post("Autophagy")
    assert post("autophagy ") == first
    with pytest.raises(InputError, match='a project "Autophagy" already'):
        projects.create_project(group.store, group.a, "AUTOPHAGY")
    for name in ("autophagy", "Mitophagy", "Pexophagy"):
        assert projects.rename_project(group.store, group.admin, first, name).name == name
    assert {post("Autophagy"), post("mitophagy")} == {first}
    again = projects.create_project(group.store, group.a, "Autophagy").id
    assert post("Autophagy") == again != first


def test_two_spellings_of_an_earlier_store_stay_apart(group):
    with group.store.writing() as db:
        db.execute(insert(ProjectRow), [{"name": "Atg"}, {"name": "atg"}])
    found = [projects.project_named(group.store, name).name for name in ("atg", "Atg", "ATG")]
    assert found == ["atg", "Atg", "Atg"]


def test_capitals_make_no_other_curator(group):
    assert user_named(group.store, "Curator-A", is_admin=False) == group.a
