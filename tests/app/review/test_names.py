"""The queue of names across the project, with the shipped models."""

import pytest
from playwright.sync_api import expect

from bioid_app.review.name_queue import Desks
from bioid_app.review.queue import Filters, next_item
from bioid_app.suggesting.storing import suggest_stale
from bioid_core.text.captions import Caption
from db.queries.papers import name_errors
from db.queries.papers.name_errors import Name
from db.records import Place

HUMAN = "HeLa cells were blotted for p62. Levels of p62 in human cells. Stains of p62."
MOUSE = "Livers of mice were blotted for p62. Levels of p62 in MEFs. Stains of p62."
AMBIGUOUS = "Immunoblot of Rab5. Cells lacking Rab5 were stained for Rab5."


def doubted(lab, text, worth, **options):
    """An article whose first word is in so much doubt."""
    article, name = lab.add(text, **options), text.split()[0]
    place = Place(next(iter(article.captions)), 0, len(name))
    with lab.store.writing() as db:
        name_errors.replace_names(db, article.id, [Name(name, place, worth, worth)])
    return article


def take(lab, user=None, *, afresh=False, **options):
    user = user or lab.user
    desks = Desks(lab.store, lab.pipeline, user.id) if afresh else None
    return next_item(lab.store, user, lab.project(), strategy="names", desks=desks, **options)


def asked(lab, user=None, **options):
    item = take(lab, user, **options)
    return item and (item.article_id, item.name)


def test_a_name_counts_in_all_its_articles_until_it_is_answered(any_lab):
    lab = any_lab
    rare = doubted(lab, "Zip9 in the gut", 3.0)
    common = [doubted(lab, f"Hub1 blot {worth}", worth) for worth in (2.0, 2.4, 2.0)]
    doubted(lab, "Far1 blot", 9.0, project="Elsewhere")
    first = take(lab)
    assert (first.article_id, first.name, first.span) == (common[1].id, "Hub1", (0, 4))
    assert "about 2 errors in this article, and about 2 in other articles" in first.why
    assert asked(lab, filters=Filters(article=rare.key)) == (rare.id, "Zip9")
    assert asked(lab, passed=[first]) != (common[1].id, "Hub1")
    lab.decide(common[1], "Hub1", "no_id")
    assert asked(lab) == (rare.id, "Zip9")
    lab.undo(common[1])
    assert asked(lab) == (common[1].id, "Hub1")


def test_an_answered_name_is_still_asked_where_it_stays_in_doubt(lab):
    one, other = (doubted(lab, f"Hub1 blot {worth}", worth) for worth in (2.0, 1.0))
    lab.decide(one, "Hub1", "no_id")
    assert asked(lab) == (other.id, "Hub1")
    lab.complete(other)
    item = take(lab)
    assert (item.article_id, item.strategy) == (one.id, "reading")
    assert "no doubtful name waits" in item.why


def test_claims_and_holds_keep_a_name_from_others_unless_the_review_is_blind(lab):
    claimed = doubted(lab, "Hub1 and ATG5", 9.0)
    held = doubted(lab, "Zip9 blot", 8.0)
    blind = doubted(lab, "Far1 blot", 2.0, blind=True)
    doubted(lab, "Kin2 blot", 1.5)
    lab.decide(claimed, "ATG5", 9474)
    lab.decide(blind, "Far1", "no_id")
    assert asked(lab, hold=True, filters=Filters(article=held.key)) == (held.id, "Zip9")
    assert asked(lab, lab.other) == (blind.id, "Far1")


def test_an_answer_reaches_another_organism_as_a_proposal_of_its_own_gene(lab):
    human, mouse = lab.add(HUMAN), lab.add(MOUSE)
    lab.decide(human, "p62", 23636)  # Nucleoporin 62, which the models do not propose.
    desk = lab.desk(mouse)
    proposed = {mention.candidates[0].entry for mention in desk.mentions.values()}
    assert {(entry.symbol, entry.tax_id) for entry in proposed} == {("Nup62", 10090)}
    assert not desk.states


def test_a_name_comes_with_its_uses_and_is_dropped_where_an_answer_settled_it(any_lab):
    lab = any_lab
    most = lab.add(AMBIGUOUS, "Rab5 levels, and Rab5 bound to beads.")
    other = lab.add(f"Livers of mice were lysed. {AMBIGUOUS}")
    suggest_stale(lab.store, lab.pipeline)
    item = take(lab, afresh=True)
    assert (item.article_id, item.name) == (most.id, "Rab5")
    assert [(use.article, use.name) for use in item.uses] == [(other.key, "Rab5")]
    lab.decide(most, "Rab5", "rejected")
    assert asked(lab) == (other.id, "Rab5")
    assert take(lab, afresh=True, passed=[item]).strategy == "reading"
    lab.undo(most)
    assert asked(lab, afresh=True) == (most.id, "Rab5")


def test_a_blind_answer_changes_nothing_for_the_other_reader(lab):
    first, _ = lab.add(AMBIGUOUS, blind=True), lab.add(f"{AMBIGUOUS} Blots.", blind=True)
    suggest_stale(lab.store, lab.pipeline)
    before = take(lab, lab.other, afresh=True)
    lab.decide(first, "Rab5", "rejected")
    assert take(lab, afresh=True).strategy == "reading"
    assert take(lab, lab.other, afresh=True) == before
    assert before.name == "Rab5"


@pytest.mark.browser
def test_an_answer_brings_the_next_name_and_undo_comes_back(open_desk, pipeline):
    texts = {
        "A": f"{AMBIGUOUS} Rab5 levels, and Rab5 bound to beads. Blots of Akt, and of Akt mRNA.",
        "B": "Livers of mice were blotted for Rab5 <b>twice</b>.",
    }
    desk = open_desk(*(Caption(id="1", article=key, text=text) for key, text in texts.items()))
    suggest_stale(desk.store, pipeline, project_id=desk.project_id)
    desk.page.get_by_role("button", name="Queue").click()
    desk.page.get_by_text("Names across the project", exact=True).click()
    uses = desk.page.get_by_role("region", name="Also in 1 other article")
    expect(uses).to_contain_text("Livers of mice were blotted for Rab5 <b>twice</b>.")
    expect(desk.current).to_have_text("Rab5")
    # The menu stays open, and may cover the name.
    desk.page.get_by_role("button", name="Queue").click()
    expect(desk.page.get_by_text("Names across the project", exact=True)).to_be_hidden()
    desk.current.click()
    desk.press("x")
    expect(desk.current).to_have_text("Akt")
    assert sorted(each.how for each in desk.stored()) == [*["applied"] * 4, "direct"]
    with desk.store.reading() as db:
        logged = db.exec_driver_sql("SELECT strategy FROM actions ORDER BY id DESC LIMIT 1")
        assert logged.scalar() == "names"
    desk.press("u")
    expect(desk.said).to_contain_text("Undone: “Rab5” as not a gene")
    expect(desk.current).to_have_text("Rab5")
    assert desk.stored() == []
    desk.page.reload()
    expect(desk.page.get_by_role("button", name="Queue: Names across")).to_be_visible()
    expect(uses).to_be_visible()
