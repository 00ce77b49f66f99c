"""The desk's ranking and its routes, without a browser."""

from dataclasses import replace

import pytest
import requests

from bioid_app.access.users import AccessError, local_user, user_named
from bioid_app.exporting.captions import Selection, exported_articles
from bioid_app.importing.adding import add_articles, add_captions
from bioid_app.importing.examples import example_articles
from bioid_app.learning.evaluating import project_gold
from bioid_app.review import events
from bioid_app.review.desk import Desk
from bioid_app.review.gene_list import gene_list, offered_answer, shown_article
from bioid_app.review.recording import record
from bioid_app.review.serving.desks import AtArticle, Caller, open_desk
from bioid_app.review.serving.inbox import Unsent, save
from bioid_app.suggesting.storing import suggest
from bioid_core.genes import gene_rows
from bioid_core.support.errors import InputError
from bioid_core.text.article import Passage
from bioid_core.text.captions import Annotation, Caption
from db.queries.papers import articles
from db.records import ADJUDICATION
from tests.desk_page import given


@pytest.fixture
def user(store):
    return user_named(store, "curator-a")


@pytest.fixture
def desk_for(store, pipeline, user):
    def make(*texts):
        captions = [Caption(id=str(at), article="A", text=text) for at, text in enumerate(texts)]
        (article,) = add_captions(store, pipeline.kb, None, captions).article_ids
        return Desk(store, pipeline, article, user.id)

    return make


def link(desk, user, name, gene_id, uses=None):
    first, *others = [
        events.Span(caption=place.caption_id, start=place.start, end=place.end, text=name)
        for place, mention in desk.mentions.items()
        if mention.text == name
    ][:uses]
    verdict = events.Verdict(span=first, outcome="linked", chosen=[events.SentEntry(key=gene_id)])
    event = events.Decide(number=1, article=desk.article.id, verdict=verdict, also=others)
    assert record(desk.store, desk.pipeline.kb, user, f"{name} {uses}", [event]).refusals == {}
    desk.reload()
    desk.rank()


def test_after_two_entries_of_another_organism_that_one_comes_first(desk_for, user):
    desk = desk_for("Blots of ATG5, ULK1 and LAMP1.")
    lamp1 = list(desk.mentions)[-1]
    mouse, human = ("11793", "22241", "16783"), ("9474", "8408", "3916")
    other = {9606: mouse, 10090: human}[desk.mentions[lamp1].candidates[0].entry.tax_id]
    link(desk, user, "ATG5", other[0])
    link(desk, user, "ULK1", other[1])
    assert desk.mentions[lamp1].candidates[0].entry.gene_id == other[2]


def test_an_answer_for_one_meaning_of_a_name_leaves_the_papers_other_meaning(store, pipeline, user):
    (article,) = add_articles(store, pipeline.kb, None, example_articles()[:1]).article_ids
    desk = Desk(store, pipeline, article, user.id)
    first, *_, last = (place for place, each in desk.mentions.items() if each.text == "p62")
    span = events.Span(caption=last.caption_id, start=last.start, end=last.end, text="p62")
    verdict = events.Verdict(span=span, outcome="linked", chosen=[events.SentEntry(key="23636")])
    record(
        store, pipeline.kb, user, "tab", [events.Decide(number=1, article=article, verdict=verdict)]
    )
    desk.reload()
    desk.rank()
    assert [desk.states[last].picks[0].symbol, desk.proposal(first).picks[0].symbol] == [
        "NUP62",
        "Sqstm1",
    ]


def test_the_desk_and_an_export_have_the_same_table(desk_for, store, pipeline):
    desk = desk_for("Blots of ERK, histone H3, Wnt, p62 and Qzxq1 in HeLa cells and MEFs.")
    (stored,) = exported_articles(
        store, Selection(project_id=desk.article.project_id, suggestions=True)
    )
    on_desk, exported = (gene_rows(each, pipeline.kb) for each in (shown_article(desk), stored))
    assert any(row.family for row in on_desk)
    assert {row.key: row.confidence for row in exported} == pytest.approx(
        {row.key: row.confidence for row in on_desk}, abs=0.01
    )


def test_a_desk_notices_that_its_article_gained_a_passage(desk_for, store, pipeline):
    desk = desk_for("Blots of p53.")
    assert not desk.is_outdated()
    with store.writing() as db:
        articles.write_passages(db, desk.article.id, (Passage("Methods", "Mice were fed."),))
    suggest(store, pipeline, desk.article.id)
    assert desk.is_outdated()


def test_what_was_accepted_in_bulk_is_no_gold(desk_for, store, pipeline, user):
    desk = desk_for("Blots of p53.")
    (place,) = desk.mentions
    span = events.Span(caption=place.caption_id, start=place.start, end=place.end, text="p53")
    verdict = events.Verdict(span=span, outcome="linked", chosen=[events.SentEntry(key="7157")])
    rest = events.AcceptAll(
        number=1, article=desk.article.id, verdicts=[verdict], captions=[place.caption_id]
    )
    assert record(store, pipeline.kb, user, "tab", [rest]).refusals == {}
    desk.reload()
    assert desk.is_complete(place.caption_id)
    with pytest.raises(InputError, match="apart from any accepted in bulk"):
        list(project_gold(store, user, desk.article.project_id))


def test_a_confirmation_does_not_rank_a_huge_article_again_but_a_correction_does(
    desk_for, user, monkeypatch
):
    monkeypatch.setattr("bioid_app.review.desk._MANY_MENTIONS", 2)
    desk = desk_for("Blots of ATG5, ULK1 and LAMP1 in HeLa cells.")
    ranking = desk.ranking_id
    link(desk, user, "ATG5", "9474")
    assert desk.ranking_id == ranking
    link(desk, user, "ULK1", "22241")
    assert desk.ranking_id != ranking


def test_a_list_of_names_is_listed_anew_after_a_correction_and_ranked_when_next_opened(
    desk_for, user, monkeypatch
):
    monkeypatch.setattr("bioid_app.review.desk._MANY_NAMES", 2)
    desk = desk_for("Blots of ATG5, ULK1 and LAMP1 in HeLa cells.")
    ranking = desk.ranking_id
    link(desk, user, "ULK1", "22241")
    assert desk.ranking_id == ranking
    assert "Ulk1" in [gene.row.symbol for gene in gene_list(desk)]
    assert Desk(desk.store, desk.pipeline, desk.article.id, user.id).evidence.choices


def test_a_gene_is_to_check_until_all_its_uses_have_an_answer(desk_for, user):
    desk = desk_for("Blots of p62 in MEFs.", "Livers of mice were stained for p62.")
    link(desk, user, "p62", "18412", uses=1)
    (gene,) = gene_list(desk)
    assert (gene.section, desk.is_decided(gene.best)) == ("check", False)
    link(desk, user, "p62", "18412")
    assert [gene.section for gene in gene_list(desk)] == ["studied"]


def test_accepting_a_row_without_an_id_gives_none_to_a_stray_use(store, pipeline, user):
    caption = given("Zqx1, Zqx1, Zqx1 and Zqx1 bind ATG5.", "Zqx1|ATG5")
    (article,) = add_captions(store, pipeline.kb, None, [caption]).article_ids
    desk = Desk(store, pipeline, article, user.id)
    *_, stray, other = desk.mentions
    guess = replace(desk.mentions[other].candidates[1], score=0.2)
    desk.mentions[stray] = replace(desk.mentions[stray], candidates=(guess,), no_id_score=0.1)
    (gene,) = (each for each in gene_list(desk) if stray in each.places)
    assert (len(gene.places), desk.proposal(stray).outcome) == (4, "linked")
    assert {offered_answer(desk, gene, at).outcome for at in gene.places} == {"no_id"}


def test_a_span_that_a_passage_lacks_is_refused_as_a_passages(store, pipeline, user):
    (article,) = add_articles(store, pipeline.kb, None, example_articles()[:1]).article_ids
    passage = next(iter(Desk(store, pipeline, article, user.id).passages))
    span = events.Span(caption=passage, start=0, end=3, text="p62")
    verdict = events.Verdict(span=span, outcome="rejected")
    event = events.Decide(number=1, article=article, verdict=verdict)
    refusals = record(store, pipeline.kb, user, "tab", [event]).refusals
    assert refusals == {1: 'The passage does not have "p62" from 0 to 3.'}


def test_an_unreadable_event_is_refused_in_every_reply_and_blocks_no_other(desk_for, store, user):
    desk = desk_for("Blots of p53.")
    done = {"type": "complete", "article": desk.article.id, "captions": [*desk.article.captions]}
    unsent = Unsent(client="tab", events=[{"number": 1, "type": "nonsense"}, {"number": 2, **done}])
    for _ in range(2):
        reply = save(Caller(store, user), unsent)
        assert (reply["saved"], list(reply["refusals"])) == (2, [1])
    desk.reload()
    assert [each.outcome for each in desk.states.values()] == ["complete"]


def test_only_an_admin_who_need_not_read_it_blind_opens_an_article_to_rule(lab, member):
    at = AtArticle(article=lab.add("Blots of p53.", blind=True).id, ruling=True)
    for user, cause in ((member, "Only an admin"), (lab.user, "Read it yourself")):
        with pytest.raises(AccessError, match=cause), open_desk(Caller(lab.store, user), at):
            pass


def test_the_routes_serve_only_this_site_and_the_cookies_curator(desk_server):
    server, store = desk_server
    browser, own = requests.Session(), f"{store.id}:{local_user(store).id}"

    def status(scope=own, body=b'{"client": "tab", "events": []}', **headers):
        address = f"{server.url}/desk/save"
        return browser.post(address, body, params={"scope": scope}, headers=headers).status_code

    assert status() == 403
    browser.get(server.url, headers={"Accept": "text/html"})
    assert status() == 200
    assert status(Origin="http://127.0.0.1:1") == 403
    assert status(f"{store.id}:{user_named(store, 'another').id}") == 403
    assert status(body=b"{") == 422


def test_an_adjudicator_sees_what_is_agreed_as_decided(store, pipeline):
    for name, second in (("curator-a", "Uniprot:Q13501"), ("curator-b", "Uniprot:Q64337")):
        labels = (
            Annotation(0, 3, "protein", ("Uniprot:Q13501",)),
            Annotation(8, 11, "protein", (second,)),
        )
        caption = Caption(id="1", article="A", text="p62 and p62", annotations=labels)
        (article,) = add_captions(
            store, pipeline.kb, None, [caption], as_decisions=name
        ).article_ids
    states = Desk(store, pipeline, article, ADJUDICATION).states
    assert [states[place].outcome for place in sorted(states)] == ["linked", "open"]
