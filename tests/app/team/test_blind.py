"""What a blind reader may see, and what a ruling does to a curator's own answers."""

from bioid_app.api.stored import stored_article
from bioid_app.articles import projects
from bioid_app.exporting.captions import exported_captions
from bioid_app.exporting.decision_table import DecisionFilters, decisions, row_of
from bioid_app.team import assigning
from db.queries.papers.articles import read_article
from tests.app.team.test_agreement import docket, settle

MOUSE, HUMAN = "Uniprot:Q64337", "Uniprot:Q13501"


def exported(group, viewer=None, **which):
    captions = exported_captions(group.store, group.project, viewer=viewer, **which)
    return [each.identifiers[0] for caption in captions for each in caption.annotations]


def finish(group, user, article):
    with group.store.reading() as db:
        captions = list(read_article(db, article).captions)
    group.send(user, article, {"type": "complete", "captions": captions})


def test_the_blind_holds_for_an_admin_who_has_still_to_read_the_article(group):
    (article,) = group.add(2)
    projects.set_blind_share(group.store, group.admin, group.project, 1)
    group.review(group.a, article, {"p62": "18412"}, complete=False)
    notes = []
    assert exported(group, group.admin, report=notes.append) == [], "a place is free"
    assert "1 blind article" in notes[0]
    assert exported(group, group.admin, layer=group.a.id) == []
    assigning.assign(group.store, group.admin, [article], ["curator-a", "curator-b"])
    assert exported(group, group.admin) == [MOUSE], "two others read it"
    assigning.assign(group.store, group.admin, [article], ["curator-a", "admin"])
    group.review(group.admin, article, {"LC3": "84557"})
    assert len(exported(group, group.admin)) == 1 and MOUSE not in exported(group, group.admin)
    assert (docket(group, article).groups, docket(group, article).hidden) == ([], 1)
    finish(group, group.admin, article)
    assert len(docket(group, article).groups) == 1


def test_a_ruling_takes_the_place_of_the_overruled_answer_everywhere(group):
    (article,) = group.add(1)
    assigning.assign(group.store, group.admin, [article], ["curator-a", "curator-b"])
    group.review(group.a, article, {"p62": "18412", "LC3": "84557"})
    group.review(group.b, article, {"p62": "8878"})
    for _ in range(2):
        settle(group, docket(group, article), "curator-b")
    assert exported(group, group.a) == exported(group, layer=group.a.id) == [HUMAN]
    (caption,) = stored_article(group.store, group.a, article).captions
    assert [(each.outcome, each.identifiers, each.how) for each in caption.decisions] == [
        ("linked", [HUMAN], "adjudicated"),
        ("rejected", [], "adjudicated"),
    ]
    listed = decisions(group.store, group.a, group.project, DecisionFilters(text="p62"))
    assert [row_of(each, group.kb)[1:3] for each in listed] == [
        ("Linked", "SQSTM1"),
        ("Linked (replaced by a ruling)", "Sqstm1"),
    ]


def test_a_ruling_tells_a_blind_reader_nothing_of_what_lies_ahead(group):
    (article,) = group.add(1)
    group.review(group.a, article, {"p62": "18412"})
    group.review(group.b, article, {"p62": "8878"})
    settle(group, docket(group, article), "curator-b")
    assigning.assign(group.store, group.admin, [article], ["curator-a", "admin"])
    assert exported(group, group.admin) == []
    assert not list(decisions(group.store, group.admin, group.project, DecisionFilters()))
