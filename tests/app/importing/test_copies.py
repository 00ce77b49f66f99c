"""Adding an article again, in the same or another shape."""

from dataclasses import replace

import pytest

from bioid_app.access.users import AccessError
from bioid_app.articles import editing, projects
from bioid_app.articles.images import FOLDER, image_path
from bioid_app.importing.adding import add_captions
from bioid_app.importing.figure_labels import figure_number
from bioid_app.suggesting import storing
from bioid_core import formats
from bioid_core.support.errors import InputError
from bioid_core.text.article import Article, Figure, Passage
from bioid_core.text.captions import Caption
from bioid_core.text.markup import Markup
from db.queries.decisions import log
from db.queries.papers import articles
from db.soundness import faults

# Model-written legends.
ONE = "Loss of p62 slows mitophagy. Fibroblasts were starved for 2 h and blotted for LC3."
TWO = "ULK1 binds the autophagosome. Cells were stained with antibodies against α-tubulin."
WHOLE = Article(
    pmcid="PMC11",
    pmid="22",
    doi="10.1000/ab",
    title="Mitophagy",
    abstract="We study it.",
    passages=(Passage("Methods", "Fibroblasts came from mice."),),
    organisms=("mouse",),
)


def legends(article, paper=None, **texts):
    return [
        Caption(id=label, figure=label, article=article, text=text, paper=paper or Article())
        for label, text in ((name.replace("_", " "), text) for name, text in texts.items())
    ]


def add(lab, captions, project=None):
    return add_captions(lab.store, lab.kb, project, captions)


def stored(lab, added):
    with lab.store.reading() as db:
        return articles.read_article(db, added.article_ids[0])


def decisions(lab, article):
    with lab.store.reading() as db:
        return log.read_layers(db, article.id)


def test_a_fuller_copy_fills_in_and_touches_no_decision(any_lab):
    lab = any_lab
    first = add(lab, legends("PMC11", Article(title="My title"), Figure_1=ONE))
    storing.suggest(lab.store, lab.pipeline, first.article_ids[0])
    lab.decide(before := stored(lab, first), "p62", 18412)
    decided = decisions(lab, before)
    (caption,) = legends(
        "PMC11", replace(WHOLE, figures=(Figure("Figure 1", b"jpeg"),)), Figure_1=ONE
    )
    fuller = [replace(caption, markup=(Markup(8, 11, "italic"),))]
    after = stored(lab, again := add(lab, fuller))
    assert (again.captions, again.duplicates, after.id) == (0, 1, before.id)
    assert replace(after.paper, captions=()) == replace(WHOLE, title="My title")
    assert [each.markup for each in after.captions.values()] == [fuller[0].markup]
    assert [image_path(name).read_bytes() for name in after.images.values()] == [b"jpeg"]
    assert before.suggested_with and not after.suggested_with
    assert decisions(lab, after) == decided

    storing.suggest(lab.store, lab.pipeline, after.id)
    assert stored(lab, add(lab, fuller)).suggested_with


@pytest.mark.parametrize(
    ("name", "paper"),
    [
        ("10.1000/AB", Article()),
        ("https://doi.org/10.1000/ab", Article()),
        ("pmc11", Article()),
        ("PMID:22", Article()),
        ("My copy", Article(pmid="22")),
    ],
)
def test_an_article_is_known_again_by_any_identifier(lab, name, paper):
    first = add(lab, legends("PMC11", WHOLE, Figure_1=ONE))
    again = add(lab, legends(name, paper, Figure_1=ONE))
    assert (again.article_ids, again.captions) == (first.article_ids, 0)
    assert add(lab, legends(name, paper, Figure_1=ONE), "Another").captions == 1


def test_a_pdf_and_its_jats_are_one_article_with_the_text_of_the_jats(lab):
    pdf = Article(doi=WHOLE.doi, document="paper.pdf", figures=(Figure("Fig. 2", b"two"),))
    captions = legends(WHOLE.doi, pdf, **{"Fig. 1": ONE.replace(". ", "."), "Fig. 2": TWO[:-12]})
    captions += legends("PMC11", replace(WHOLE, document="paper.xml"), Figure_1=ONE, Figure_2=TWO)
    article = stored(lab, added := add(lab, captions))
    assert (added.captions, added.differing, len(added.article_ids)) == (2, 2, 1)
    assert [each.text for each in article.captions.values()] == [ONE, TWO]
    assert list(article.images) == list(article.captions)[1:]


def test_a_file_that_an_earlier_reader_stored_is_not_doubled(lab):
    misread = {
        "Figure 1": "shows that mitophagy slows, as others saw.",
        "Figure 1 (2)": ONE + " We next",
    }
    article = stored(lab, add(lab, legends("main.pdf", **misread)))
    lab.decide(article, "p62", 18412)
    decided = decisions(lab, article)
    paper = Article(doi=WHOLE.doi, document="main.pdf")
    again = add(lab, legends(WHOLE.doi, paper, Figure_1=ONE, Figure_2=TWO))
    assert [each.text for each in stored(lab, again).captions.values()] == [*misread.values(), TWO]
    assert decisions(lab, article) == decided
    assert "Kept the stored text of 1 caption, which differs" in again.summary()

    another = legends("10.1000/c", replace(paper, doi="10.1000/c"), Figure_1="Roots of cress.")
    assert add(lab, another).article_ids != again.article_ids


def test_a_document_without_an_identifier_is_known_by_its_title_and_legends(lab):
    def copy(name, text, **identifiers):
        paper = Article(title="Loss of p62", document=f"{name}.pdf", **identifiers)
        return add(lab, legends(f"{name}.pdf", paper, Figure_1=text)).article_ids

    published = copy("A", ONE, pmid="1")
    assert copy("B", ONE[:-5]) == published
    assert copy("C", TWO) != published
    assert copy("D", ONE, pmid="2") != published


def test_a_json_caption_that_was_stored_with_its_tags_is_not_doubled(lab):
    add(lab, [Caption(id="1", article="A", text="Loss of <i>Atg5</i> &amp; p62.")])
    line = b'{"id": "1", "article": "A", "text": "Loss of <i>Atg5</i> &amp; p62."}'
    again = add(lab, formats.read_captions([formats.Source.of_bytes("a.jsonl", line)]))
    assert (again.captions, again.differing) == (0, 1)


def test_alike_captions_that_are_no_documents_legends_stay_apart(lab):
    add(lab, legends("A", Figure_1=ONE))
    assert add(lab, legends("A", Figure_1=ONE.replace("LC3", "ULK1"), Figure_2=ONE)).captions == 2


def test_figures_are_known_by_their_number():
    groups = [
        ["Figure 2", "Fig. 2", "FIGURE 2", "Fig2", "2", "Figure 2 (3)"],
        ["Figure S2", "S2 Fig", "Supplementary Figure 2", "Suppl. Fig. S2", "S2"],
        ["Figure 2—figure supplement 1", "Figure 2-figure supplement 1"],
        ["Figure 21"],
        ["Figure 2B"],
        ["Extended Data Fig. 2"],
    ]
    numbers = [{figure_number(label) for label in group} for group in groups]
    assert [len(each) for each in numbers] == [1] * len(groups)
    assert len(set.union(*numbers)) == len(groups)


@pytest.mark.parametrize("header", ["figure", "remark"])
def test_a_row_added_to_a_spreadsheet_doubles_nothing(lab, header):
    label = "Figure 1" if header == "figure" else ""

    def sheet(*rows):
        text = "\n".join([f"article,{header},caption", *(f"{a},{label},{t}" for a, t in rows)])
        return formats.read_captions([formats.Source.of_bytes("sheet.csv", text.encode())])

    # An earlier release numbered equal labels through the whole file.
    add(
        lab,
        [Caption(id="Figure 1 (2)" if header == "figure" else "Caption 2", article="B", text=TWO)],
    )
    assert add(lab, sheet(("A", ONE), ("B", TWO))).captions == 1
    assert (
        add(lab, sheet(("C", ONE), ("A", "A new first row."), ("A", ONE), ("B", TWO))).captions == 2
    )


def test_an_image_is_deleted_with_its_last_article(lab, home):
    paper = Article(figures=(Figure("Figure 1", b"jpeg"),))
    ids = [add(lab, legends(name, paper, Figure_1=ONE)).article_ids for name in "AB"]
    for each, left in zip(ids, (1, 0), strict=True):
        projects.delete_articles(lab.store, lab.user, each)
        assert len(list((home / FOLDER).iterdir())) == left
    assert image_path("../bioid.sqlite") is None


def test_a_caption_without_a_decision_can_be_removed(any_lab):
    lab = any_lab
    article = lab.add(ONE, TWO, "Continued on next page")
    decided, undone, wrong = article.captions
    lab.decide(article, "p62", 8878, user=lab.other)
    lab.decide(article, "ULK1", 8408)
    lab.undo(article)
    assert editing.captions_of(lab.store, article.id)[1] == {decided}
    with pytest.raises(InputError, match="has decisions, so nothing was removed"):
        editing.remove_captions(lab.store, lab.user, article.id, [decided, wrong])
    editing.remove_captions(lab.store, lab.user, article.id, [undone, wrong])
    lab.undo(article, "redo")
    with lab.store.reading() as db:
        assert list(articles.read_article(db, article.id).captions) == [decided]
        assert list(faults(db)) == []


def test_an_article_goes_with_its_last_caption(lab):
    article = lab.add(ONE)
    editing.remove_captions(lab.store, lab.user, article.id, list(article.captions))
    assert projects.article_keys(lab.store, lab.project()) == {}


def test_a_caption_removed_while_the_models_run_gets_no_suggestions(lab, monkeypatch):
    article = lab.add("ATG5 in HeLa cells.", "ULK1 in HeLa cells.")
    find = type(lab.pipeline).find

    def find_and_remove(pipeline, captions):
        editing.remove_captions(lab.store, lab.user, article.id, [max(article.captions)])
        return find(pipeline, captions)

    monkeypatch.setattr(type(lab.pipeline), "find", find_and_remove)
    assert list(lab.suggested(article)) == ["ATG5"]


def test_only_an_admin_removes_a_last_caption_or_one_of_a_colleagues_article(lab, member):
    article = lab.add(ONE, TWO)
    with pytest.raises(AccessError, match="deletes the article"):
        editing.remove_captions(lab.store, member, article.id, list(article.captions))
    lab.decide(article, "p62", 8878)
    with pytest.raises(AccessError, match="is with curator-a"):
        editing.remove_captions(lab.store, member, article.id, [max(article.captions)])
    assert len(editing.captions_of(lab.store, article.id)[0]) == 2


@pytest.mark.parametrize("sheet_first", [True, False])
def test_a_sheets_bare_numbers_give_way_to_the_papers_labels(shelf, sheet_first):
    copies = [shelf.sheet(*enumerate(shelf.liver[:3], 1)), shelf.paper(file="paper.xml")]
    for copy in copies if sheet_first else copies[::-1]:
        shelf.add(copy)
    assert shelf.add(copies[0]).captions == 0
    (article,) = shelf.all()
    assert [c.figure for c in article.captions.values()] == [f"Figure {n}" for n in range(1, 6)]
