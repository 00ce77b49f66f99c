"""One paper is one article, and two papers are two."""

from dataclasses import replace

import pytest

from bioid_app.articles.editing import Heading, change_heading
from bioid_app.importing import planning
from bioid_app.importing.copies import APART, Copy
from bioid_app.importing.corrections import Corrections, keys_of
from bioid_core import formats
from bioid_core.support.errors import InputError
from bioid_core.text.article import Passage
from bioid_core.text.captions import Annotation

DOI = "10.1000/liver"
TITLE = "Autophagy keeps the mitochondria of the liver sound"
ALL = list("12345")


@pytest.mark.parametrize("titles", [("", ""), (TITLE, "Roots bend by auxin")])
def test_two_papers_with_one_file_name_are_two_articles(shelf, titles):
    copies = shelf.paper(title=titles[0]), shelf.paper(shelf.roots, title=titles[1])
    said = [shelf.add(copy).summary() for copy in copies * 2]
    assert [(each.key, each.title, len(each.captions)) for each in shelf.all()] == [
        ("manuscript.pdf", titles[0], 5),
        ("manuscript.pdf (2)", titles[1], 2),
    ]
    assert "so this one is manuscript.pdf (2)" in said[1]


def test_legends_that_differ_only_in_the_gene_are_another_papers(shelf):
    shelf.add(shelf.paper(shelf.liver[:1]))
    said = shelf.add(shelf.paper([shelf.liver[0].replace("Atg7", "Atg5")])).summary()
    assert len(shelf.all()) == 2
    assert "Kept manuscript.pdf (2) apart from manuscript.pdf" in said


@pytest.mark.parametrize("name", ["PMC7", "", "My draft"])
def test_pasted_legends_and_the_pdf_are_one_article_in_order(any_shelf, name):
    shelf = any_shelf
    shelf.add(shelf.paste([3, 4, 5], name))
    shelf.lab.decide(shelf.all()[0], "p62", 18412)
    added = shelf.add(shelf.paper([text.replace(". ", ".") for text in shelf.liver], doi=DOI))
    assert (added.captions, shelf.labels()) == (2, [ALL])
    assert (shelf.all()[0].key, shelf.all()[0].doi) == (name or DOI, DOI)
    assert shelf.add(shelf.paste([1, 2])).captions == 0


def test_a_copy_with_both_identifiers_merges_two_stored_articles(shelf):
    shelf.add(shelf.paste([3, 4], "PMC7"), Copy(shelf.paper(doi=DOI), joins=APART))
    shelf.lab.decide(shelf.all()[0], "p62", 18412)
    added = shelf.add(shelf.paper(file="a.xml", doi=DOI, pmcid="PMC7"))
    (article,) = shelf.all()
    assert (shelf.labels(), added.article_ids) == ([ALL], [article.id])
    assert [each.outcome for each in shelf.lab.desk(article).states.values()] == ["linked"]
    assert "They were merged" in added.summary()


def test_a_sheet_with_bare_numbers_and_the_jats_share_their_captions(shelf):
    rows = [(DOI, n, shelf.liver[n - 1][:-9]) for n in (1, 2, 3)]
    sheet = shelf.sheet(*rows, header="doi,figure,caption")
    shelf.add(sheet, shelf.paper(file="a.xml", doi=DOI, pmcid="PMC7"), sheet)
    assert shelf.labels() == [ALL]


@pytest.mark.parametrize("cells", [{"text": "Quite other words."}, {"label": "Figure 9"}])
def test_a_corrected_caption_is_known_in_the_same_and_in_a_grown_sheet(shelf, cells):
    sheet, corrections = shelf.sheet((1, "Blot of p26.")), Corrections()
    (keys,) = keys_of([sheet])
    corrections.set(keys[0], sheet.captions[0], **cells)
    shelf.add(corrections.applied(sheet, keys)[0])
    assert shelf.add(sheet).summary() == "Added no captions. Already there: 1 caption."
    assert shelf.add(shelf.sheet((1, "Blot of p26."), (2, shelf.liver[1]))).captions == 1
    assert len(shelf.all()) == 1


def test_a_sheet_that_lost_its_greek_letters_doubles_nothing(shelf):
    rows = (1, "Blot of β-actin."), (2, shelf.liver[0])
    shelf.add(shelf.sheet(*rows))
    assert shelf.add(shelf.sheet(*rows, encoding="ascii")).captions == 0
    other = Copy(shelf.sheet((1, "Blot of α-actin."), rows[1]), joins=1)
    assert shelf.add(other).captions == 1


def test_annotations_find_their_place_in_the_stored_words(shelf):
    shelf.add(shelf.paper(doi=DOI))
    paper = shelf.paper([f"(A) {shelf.liver[0]}"], doi=DOI)
    marked = Annotation(0, 3, "gene"), Annotation(12, 16, "gene", ("NCBI gene:74244",))
    paper = paper.holding([replace(paper.captions[0], annotations=marked)])
    added = shelf.add(paper, as_decisions=shelf.lab.user.name)
    assert [(p[1:], d.text) for p, d in shelf.lab.desk(shelf.all()[0]).states.items()] == [
        ((8, 12), "Atg7")
    ]
    assert "Left out 1 annotation" in added.summary()


@pytest.mark.parametrize(
    ("other", "reason"),
    [
        ({"doi": "10.1101/preprint"}, "another DOI"),
        ({"title": "An earlier title"}, "another title"),
        ({"legends": ("Cell counts.", "Body weights."), "title": TITLE}, "other legends"),
        ({"legends": ("Cell counts.",), "doi": DOI, "title": "Roots"}, "the same DOI, but"),
    ],
)
def test_in_doubt_the_preview_asks_and_a_command_keeps_apart(shelf, other, reason):
    shelf.add(shelf.paper(doi=DOI, title=TITLE))
    copy = shelf.paper(**other)
    (plan,) = planning.plans(shelf.store, 1, [Copy(copy)], [0])
    assert plan.is_in_doubt
    assert reason in shelf.add(copy).summary()
    assert (shelf.add(copy).captions, len(shelf.all())) == (0, 2)


def test_an_answer_joins_a_copy_for_good(shelf):
    first, preprint = shelf.paper(doi=DOI), shelf.paper(doi="10.1101/preprint")
    plans = planning.plans(shelf.store, 1, [Copy(first), Copy(preprint)], [0, 1])
    assert [match.article_id for match in plans[1].matches] == [-1]
    shelf.add(first, Copy(preprint, joins=-1))
    assert (shelf.add(preprint).notes, shelf.labels()) == ([], [ALL])


def test_a_list_of_many_papers_does_not_join_one_of_them(shelf):
    shelf.add(shelf.paste([1], "PMC7"))
    shelf.add(shelf.sheet(*[(text,) for text in shelf.liver + shelf.roots], header="caption"))
    assert [len(each.captions) for each in shelf.all()] == [1, 7]


def test_articles_of_an_earlier_release_are_found_by_their_text(shelf):
    shelf.add(shelf.paste([3, 4, 5], "PMC7"))
    with shelf.store.writing() as db:
        for rows in ("aliases", "fingerprints", "about WHERE key != 'id'"):
            db.exec_driver_sql(f"DELETE FROM {rows}")
    shelf.add(shelf.paper(doi=DOI))
    assert shelf.labels() == [ALL]


def test_a_stored_article_gains_passages_and_a_supplement_once(shelf):
    first = Passage("Results", "Livers of fasted mice held many more damaged mitochondria.")
    last = Passage("Discussion", "Whether this holds in people is for others to find out.")
    methods = Passage("Methods", "The cDNA of human p62 was cloned into a lentiviral vector.")
    rows = [Passage("", f"Anti-{n}\trabbit\tone in a thousand", "row", "Table 1") for n in "AB"]
    shelf.add(shelf.paper(doi=DOI, passages=(first, last)))
    reworded = replace(first, text=f"{first.text} 12")
    fuller = shelf.paper(doi=DOI, passages=(reworded, methods, last, *rows))
    assert [shelf.add(fuller).passages for _ in "12"] == [3, 0]
    assert shelf.all()[0].paper.passages == (first, methods, last, *rows)

    supplement = shelf.paper(shelf.roots[:1], doi="10.1000/liver.s1", title="Supporting text")
    for _ in "12":
        shelf.add(Copy(supplement, joins=1, is_supplement=True))
    (article,) = shelf.all()
    assert [each.figure for each in article.captions.values()][5:] == ["Supplementary Figure 1"]
    assert [each.label for each in article.paper.passages[5:]] == ["Supplement"]
    assert (article.title, article.doi) == ("", DOI)


def test_an_edited_identifier_is_the_one_that_counts(any_shelf):
    shelf, old = any_shelf, Heading("PMC7", "", "", "PMC7", "")
    shelf.add(shelf.paste([1], "PMC7"), shelf.paper(shelf.roots, doi=DOI))

    def edit(**typed):
        change_heading(shelf.store, shelf.lab.user, 1, old, old._replace(**typed))

    for typed, refusal in (({"doi": DOI.upper()}, "merge them"), ({"pmid": "x"}, "is no PMID")):
        with pytest.raises(InputError, match=refusal):
            edit(**typed)
    edit(title=" A  title ", pmcid="8", pmid="https://pubmed.ncbi.nlm.nih.gov/22/")
    paper = shelf.all()[0].paper
    assert (paper.name, paper.title, paper.pmcid, paper.pmid) == ("PMC8", "A title", "PMC8", "22")
    assert shelf.add(shelf.paste([2], "PMID:22")).article_ids == [1]
    assert shelf.add(shelf.paste([3], "PMC7")).article_ids == [3]


def test_the_real_copies_of_each_paper_are_one_article(shelf, shared):
    folder = shared / "samples" / "articles"
    files = ["plosbio-1000441.pdf", "plosbio-1000441.xml", "ms-hatfield.docx", "ms-hatfield.pdf"]
    pdf, jats, *manuscripts = formats.read_articles(folder / name for name in files)
    text = "\n\n".join(f"{each.figure}. {each.text}" for each in jats.captions[2:5])
    for copy in (*formats.read_pasted(text, article=jats.pmcid), pdf, jats, *manuscripts):
        assert shelf.add(copy).notes == []
    assert [[each.figure for each in stored.captions.values()] for stored in shelf.all()] == [
        [each.figure for each in paper.captions] for paper in (jats, manuscripts[0])
    ]
