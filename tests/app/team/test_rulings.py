from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bioid_app.access.users import AccessError, user_named
from bioid_app.articles import projects
from bioid_app.articles.resolving import resolve
from bioid_app.importing.adding import add_captions
from bioid_app.team import adjudicating, disputes
from bioid_app.team.agreement import agreement
from bioid_app.web.team import dispute_html
from bioid_core.support.errors import InputError
from bioid_core.text.captions import Annotation, Caption
from db.queries.decisions import log
from db.records import ADJUDICATION, GENES, Author, LinkedId
from tests.app.team.test_agreement import HUMAN_P62, LC3, MOUSE_P62, docket, settle

A, B = "curator-a", "curator-b"


def dispute(group):
    (article,) = group.add(1)
    group.review(group.a, article, {"p62": MOUSE_P62, "LC3": LC3, "GFP": "no_id"})
    group.review(group.b, article, {"p62": HUMAN_P62, "LC3-II": LC3})
    return article


def listed(group, find="", user=None):
    return list(disputes.rulings(group.store, user or group.admin, group.project, find))


def change(group, find, curator):
    ((shown, ruled),) = listed(group, find)
    return adjudicating.settle(group.store, group.kb, group.admin, shown, ruled, curator)


def layers(group, article):
    with group.store.reading() as db:
        return log.read_layers(db, article)


def amend(group, user, article, text, **changes):
    """As if the curator had stored these fields."""
    (old,) = [each for each in layers(group, article)[user.id].values() if each.text == text]
    with group.store.writing() as db:
        author = Author(article_id=article, curator_id=user.id, layer=user.id)
        log.append(db, author, "decide", [replace(old, **changes)])


def test_every_ruling_is_listed_and_the_first_can_be_changed_or_taken_back(group):
    article = dispute(group)
    for curator in (A, A, B):
        settle(group, docket(group, article), curator)
    assert [(each[0].text, each[0].ruling.curator) for _, each in listed(group)] == [
        ("p62", "admin"),
        ("LC3-II", "admin"),
        ("GFP", "admin"),
    ]
    assert (len(listed(group, " article 0")), listed(group, "%")) == (3, [])
    with pytest.raises(AccessError):
        listed(group, user=group.a)

    change(group, "p62", B)
    seen = change(group, "lc3", B)
    assert group.exported() == [("p62", "Uniprot:Q13501"), ("LC3-II", "Uniprot:Q9CQV6")]
    adjudicating.undo(group.store, group.admin, article, seen)
    assert group.exported() == [("p62", "Uniprot:Q13501"), ("LC3", "Uniprot:Q9CQV6")]
    adjudicating.relink(group.store, group.kb, group.admin, *listed(group, "lc3")[0], None)
    adjudicating.take_back(group.store, group.admin, *listed(group, "p62")[0])
    assert group.exported() == [("LC3",)]
    assert [each[0].text for each in docket(group, article).groups] == ["p62"]
    assert (len(listed(group)), agreement(group.store, group.project).disputes) == (2, 1)


def test_a_change_from_an_old_list_is_refused(local_group):
    group = local_group
    settle(group, docket(group, dispute(group)), A)
    (old,) = listed(group)
    change(group, "p62", B)
    with pytest.raises(InputError, match="changed in another tab"):
        adjudicating.take_back(group.store, user_named(group.store, "second admin"), *old)
    assert group.exported() == [("p62", "Uniprot:Q13501")]


def test_a_side_with_two_spans_is_one_ruling_and_one_undo(local_group):
    group = local_group
    (article,) = group.add(1, text="Blot of ATG5-ATG12.")
    group.review(group.a, article, {"ATG5": "9474", "ATG12": "9140"})
    group.review(group.b, article, {"ATG5-ATG12": "no_id"})
    before = docket(group, article)
    seen = settle(group, before, A)
    assert (len(group.exported()), len(listed(group))) == (2, 1)
    adjudicating.undo(group.store, group.admin, article, seen)
    assert (group.exported(), docket(group, article).groups) == ([], before.groups)


def test_agreeing_stores_all_that_the_curator_said(group):
    retired = next(old for old, new in group.kb.retirements() if new == "Uniprot:P04637")
    text = "p53, ERK, Foo and GFP"
    spans = [(0, 3, (retired,)), (5, 8, ()), (10, 13, ()), (18, 21, ())]
    labels = tuple(Annotation(start, end, "protein", ids) for start, end, ids in spans)
    caption = Caption(id="1", article="A", text=text, annotations=labels)
    (article,) = add_captions(group.store, group.kb, None, [caption], as_decisions=A).article_ids
    members = (
        LinkedId("NCBI gene:5594", "MAPK1", 9606, "NCBI gene:5594"),
        LinkedId("NCBI gene:5595"),
    )
    family = {"outcome": "linked", "family": "FamPlex:ERK", "picks": members}
    amend(group, group.a, article, "p53", note="As in <Methods>", knowledge_base="older")
    amend(group, group.a, article, "ERK", role="assayed", role_confirmed=True, **family)
    amend(group, group.a, article, "Foo", outcome="rejected", note="A plasmid")
    amend(group, group.a, article, "GFP", reason="tag or reporter")
    group.review(group.b, article, dict.fromkeys(("p53", "ERK", "Foo", "GFP"), LC3))

    shown = docket(group, article)
    cards = "".join(dispute_html.side_by(group.kb, each, each.sides[0]) for (each,) in shown.groups)
    for said in ("since retired", "As in &lt;Methods&gt;", "ERK family", "assayed", "A plasmid"):
        assert said in cards
    for at in range(4):
        settle(group, shown, A, at)
    found = layers(group, article)
    for field in ("outcome", "picks", "note", "reason", "family", "role", "role_confirmed", "kind"):
        theirs, ruled = (
            {place: getattr(each, field) for place, each in found[layer].items() if place.is_span}
            for layer in (group.a.id, ADJUDICATION)
        )
        assert ruled == theirs
    assert group.exported()[0] == ("p53", retired)


def test_another_entry_keeps_the_role_that_was_given(local_group):
    group = local_group
    article = dispute(group)
    amend(group, group.a, article, "p62", role="intervention", role_confirmed=True)
    amend(group, group.b, article, "p62", role="assayed")
    shown = docket(group, article)
    adjudicating.relink(
        group.store, group.kb, group.admin, shown, shown.groups[0], "NCBI gene:7157"
    )
    (ruling,) = layers(group, article)[ADJUDICATION].values()
    assert (ruling.role, ruling.role_confirmed) == ("intervention", True)


def test_an_admin_who_reads_blind_sees_no_ruling_before_completing_the_caption(local_group):
    group = local_group
    settle(group, docket(group, article := dispute(group)), A)
    projects.set_blind_share(group.store, group.admin, group.project, 1)
    group.review(group.admin, article, {"GFP": "no_id"}, complete=False)
    assert listed(group) == []
    group.review(group.admin, article, {})
    assert len(listed(group)) == 1


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(clicks=st.lists(st.tuples(st.integers(0, 2), st.sampled_from([A, B, None, "back"]))))
def test_only_the_last_thought_on_each_span_counts(local_group, clicks):
    group = local_group
    group.project_name = f"Project {len(projects.all_projects(group.store))}"
    article, last = dispute(group), {}
    for at, choice in clicks:
        both = (docket(group, article, ruled=ruled) for ruled in (False, True))
        cards = {each[0].text: (shown, each) for shown in both for each in shown.groups}
        assert sorted(cards) == ["GFP", "LC3-II", "p62"]
        text = sorted(cards)[at]
        if choice == "back":
            adjudicating.take_back(group.store, group.admin, *cards[text])
        else:
            adjudicating.settle(group.store, group.kb, group.admin, *cards[text], choice)
        last[text] = choice
    found, ids = layers(group, article), {A: group.a.id, B: group.b.id}
    expected = {
        (each.place, each.picks)
        for text, choice in last.items()
        for each in found.get(ids.get(choice), {}).values()
        if each.outcome in GENES and each.text in text
    }
    settled = resolve(found).decisions.values()
    assert {(each.place, each.picks) for each in settled if each.outcome in GENES} == expected
    assert len(docket(group, article).groups) == 3 - sum(each != "back" for each in last.values())
