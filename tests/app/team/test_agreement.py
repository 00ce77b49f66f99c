import random
from dataclasses import replace

import pytest
from sklearn.metrics import accuracy_score, cohen_kappa_score, f1_score

from bioid_app.access.users import AccessError
from bioid_app.articles import projects, resolving
from bioid_app.exporting.captions import exported_captions
from bioid_app.importing.adding import add_captions
from bioid_app.learning.reviewed import reviewed_papers
from bioid_app.review.colleagues import colleagues_decisions
from bioid_app.team import adjudicating, disputes
from bioid_app.team.agreement import agreement
from bioid_core.support.errors import InputError
from bioid_core.text.captions import Annotation, Caption
from db.queries.decisions import log
from db.queries.papers import articles
from db.records import ADJUDICATION, Author, Decision, LinkedId, Stretch, organisms_place

MOUSE_P62, HUMAN_P62, LC3 = "18412", "8878", "67443"


def docket(group, article, **options):
    return disputes.docket(group.store, group.admin, article, **options)


def on_the_desk(group, adjudicating):
    """Whose decisions the admin's desk shows beside their own."""
    layer = ADJUDICATION if adjudicating else group.admin.id
    with group.store.reading() as db:
        (article,) = articles.article_keys(db, group.project)
        found = colleagues_decisions(db, articles.read_article(db, article), group.admin, layer)
    return {decision.curator for decision in found}


def settle(group, shown, curator, at=0):
    return adjudicating.settle(group.store, group.kb, group.admin, shown, shown.groups[at], curator)


def test_the_figures_are_those_of_scikit_learn(group):
    chance = random.Random(1)
    choices = [None, "", "7157", "8878", "9474", "7157|8878"]
    truth = chance.choices(choices, [5, 2, 9, 4, 1, 1], k=600)
    said = {
        name: [each if chance.random() < care else chance.choice(choices) for each in truth]
        for name, care in (("curator-a", 0.9), ("curator-b", 0.7), ("curator-c", 0.4))
    }

    def annotation(at, label):
        identifiers = tuple(f"NCBI gene:{each}" for each in label.split("|") if each)
        return Annotation(2 * at, 2 * at + 1, "gene", identifiers[:: chance.choice([1, -1])])

    for name, labels in said.items():
        captions = [
            Caption(
                id=str(first),
                article=str(first // 100),
                text="x " * 10,
                annotations=tuple(
                    annotation(at, label)
                    for at, label in enumerate(labels[first : first + 10])
                    if label is not None
                ),
            )
            for first in range(0, 600, 10)
        ]
        add_captions(group.store, group.kb, None, captions, as_decisions=name)
    pairs = agreement(group.store, group.project).pairs
    assert len(pairs) == 3
    assert agreement(group.store, group.project).pairs == pairs, "as read from the stored counts"
    for pair in pairs:
        one, other = (said[name] for name in pair.curators)
        marks = [[label is not None for label in labels] for labels in (one, other)]
        both = [each for each in zip(one, other, strict=True) if None not in each]
        assert (pair.articles, pair.captions, pair.common) == (6, 60, len(both))
        assert pair.span_f1 == pytest.approx(f1_score(*marks))
        assert pair.same_id == pytest.approx(accuracy_score(*zip(*both, strict=True)))
        assert pair.kappa == pytest.approx(cohen_kappa_score(*zip(*both, strict=True)))


def test_only_captions_that_both_completed_count_and_the_figures_follow_an_undo(group):
    (article,) = group.add(1)
    group.review(group.a, article, {"p62": MOUSE_P62, "GFP": "no_id"})
    assert agreement(group.store, group.project).articles == []
    group.review(group.b, article, {"p62": MOUSE_P62}, complete=False, kind="gene")
    assert agreement(group.store, group.project).pairs == []
    group.review(group.b, article, {})
    found = agreement(group.store, group.project)
    (pair,) = found.pairs
    assert (pair.span_f1, pair.same_id, pair.kappa, found.disputes) == (2 / 3, 1, None, 1)
    group.send(group.b, article, {"type": "undo"})
    found = agreement(group.store, group.project)
    assert (found.pairs, found.disputes) == ([], 0)


def test_a_backlog_is_counted_a_part_at_a_time(group):
    for article in group.add(1, 1, 1):
        group.review(group.a, article, {"p62": MOUSE_P62})
        group.review(group.b, article, {"p62": HUMAN_P62})
    steps = [agreement(group.store, group.project, seconds=-1) for _ in range(3)]
    assert [(each.waiting, each.disputes) for each in steps] == [(2, 1), (1, 2), (0, 3)]


def test_a_gene_is_the_same_under_its_retired_identifier(local_group, monkeypatch):
    group = local_group
    retired = next(old for old, new in group.kb.retirements() if new == "Uniprot:P04637")
    (article,) = group.add(1)
    group.review(group.a, article, {"p62": "7157"})
    group.review(group.b, article, {"p62": "7157"})
    with group.store.writing() as db:  # As stored while the older entry stood alone.
        (gene,) = (d for d in log.read_states(db, article, group.a.id).values() if d.picks)
        author = Author(article_id=article, curator_id=group.a.id, layer=group.a.id)
        older = LinkedId(retired, "TP53", 9606, retired)
        log.append(db, author, "decide", [replace(gene, picks=(older,))])

    with monkeypatch.context() as older_knowledge_base:
        older_knowledge_base.setattr(resolving, "_present_key", lambda kb, pick: pick.key)
        older_knowledge_base.setattr("bioid_app.team.agreement.active_stamp", lambda: "older")
        assert agreement(group.store, group.project).disputes == 1
    found = agreement(group.store, group.project)
    assert (found.disputes, found.pairs[0].same_id, docket(group, article).groups) == (0, 1, [])


def test_organisms_for_a_figure_and_roles_are_no_disputes(local_group):
    group = local_group
    (article,) = group.add(1)
    for user, tax_id, role in ((group.a, 9606, "assayed"), (group.b, 10090, "intervention")):
        group.review(user, article, {"p62": MOUSE_P62})
        with group.store.writing() as db:
            (gene,) = (d for d in log.read_states(db, article, user.id).values() if d.picks)
            place, stretches = organisms_place(gene.place.caption_id), (Stretch(0, 9, (tax_id,)),)
            said = [
                replace(gene, role=role, role_confirmed=True),
                Decision(place=place, outcome="organisms", stretches=stretches),
            ]
            author = Author(article_id=article, curator_id=user.id, layer=user.id)
            log.append(db, author, "decide", said)
    found = agreement(group.store, group.project)
    assert (found.disputes, found.pairs[0].span_f1, docket(group, article).groups) == (0, 1, [])


@pytest.fixture
def disputed(group):
    """On an ID in two places, on a span's end, and on whether there is a gene."""
    (article,) = group.add(1)
    group.review(
        group.a, article, {"p62": MOUSE_P62, "+p62": MOUSE_P62, "LC3": LC3, "GFP": "no_id"}
    )
    group.review(group.b, article, {"p62": HUMAN_P62, "+p62": HUMAN_P62, "LC3-II": LC3})
    return article


def test_exports_and_training_wait_for_the_adjudication(group, disputed):
    def trained():
        (paper,) = reviewed_papers(group.store)
        (caption,) = paper.captions
        return len(caption.annotated().annotations), caption.complete

    notes, before = [], agreement(group.store, group.project).pairs
    assert (group.exported(notes.append), trained()) == ([], (0, False))
    assert "5 spans" in notes.pop()
    shown = docket(group, disputed)
    assert [(each[0].text, len(each)) for each in shown.groups] == [
        ("p62", 2),
        ("LC3-II", 1),
        ("GFP", 1),
    ]
    for curator in ("curator-b", "curator-a", "curator-b"):
        settle(group, docket(group, disputed), curator)
    p62 = "p62", "Uniprot:Q13501"
    assert group.exported(notes.append) == [p62, ("LC3", "Uniprot:Q9CQV6"), p62]
    assert (notes, trained()) == ([], (3, True))
    (caption,) = exported_captions(group.store, group.project)
    assert {each.details["how"] for each in caption.annotations} == {"adjudicated"}
    after = agreement(group.store, group.project)
    assert (after.disputes, after.pairs) == (0, before)


def test_both_can_be_wrong(group, disputed):
    settle(group, docket(group, disputed), None, at=1)
    for key in ("24842", None):
        shown = docket(group, disputed, grouped=False)
        adjudicating.relink(group.store, group.kb, group.admin, shown, shown.groups[0], key)
    assert group.exported() == [("p62", "Uniprot:P10361"), ("GFP",)]
    assert [len(each) for each in docket(group, disputed).groups] == [1]


def test_a_double_click_counts_once_and_one_undo_takes_it_back(group, disputed):
    shown = docket(group, disputed)
    seen = settle(group, shown, "curator-a")
    assert settle(group, shown, "curator-a") == seen
    adjudicating.undo(group.store, group.admin, disputed, seen)
    assert docket(group, disputed).groups == shown.groups


def test_a_ruling_from_an_old_view_does_not_replace_a_newer_one(group, disputed):
    shown = docket(group, disputed)
    seen = settle(group, shown, "curator-a")
    with pytest.raises(InputError, match="changed in another tab"):
        settle(group, shown, "curator-b")
    settle(group, shown, "curator-a", at=2)
    with pytest.raises(InputError, match="undo was not done"):
        adjudicating.undo(group.store, group.admin, disputed, seen)
    assert group.exported() == [("p62", "Uniprot:Q64337"), ("GFP",), ("p62", "Uniprot:Q64337")]


def test_a_curator_can_neither_see_nor_settle(group, disputed):
    shown = docket(group, disputed)
    with pytest.raises(AccessError):
        disputes.docket(group.store, group.a, disputed)
    with pytest.raises(AccessError):
        adjudicating.settle(group.store, group.kb, group.a, shown, shown.groups[0], "curator-a")


def test_an_admin_who_reads_blind_sees_the_other_side_only_afterwards(local_group):
    group = local_group
    (article,) = group.add(1)
    projects.set_blind_share(group.store, group.admin, group.project, 1)
    group.review(group.a, article, {"p62": MOUSE_P62})
    group.review(group.admin, article, {"p62": HUMAN_P62}, complete=False)
    assert (docket(group, article).groups, docket(group, article).hidden) == ([], 1)
    assert on_the_desk(group, adjudicating=True) == set()
    group.review(group.admin, article, {})
    assert len(docket(group, article).groups) == 1
    assert on_the_desk(group, adjudicating=True) == {group.a.name, group.admin.name}
    assert on_the_desk(group, adjudicating=False) == set()
