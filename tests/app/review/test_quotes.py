"""Which of a paper's sentences are shown for a name."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bioid_app.review.serving.quotes import Quotes
from bioid_core.text.article import Article, Passage


def quotes_of(*paragraphs, abstract=""):
    def organisms(text):
        return [found.span() for found in re.finditer("[Mm]ouse|E. coli", text)]

    body = tuple(Passage(*each) for each in paragraphs)
    return Quotes(Article(abstract=abstract, passages=body), organisms)


def marked(quote):
    return [(quote.text[start:end], what) for start, end, what in quote.marks]


def test_the_sentence_that_says_most_comes_first_and_an_introduction_last():
    quotes = quotes_of(
        ("Introduction", "Others have studied p62 before."),
        ("Results and Discussion", "We blotted p62 (Fig. 2). Then p62 rose. Then p62 fell."),
        ("Materials and methods", "Mouse p62 (NM_011018.3) was grown in E. coli overnight."),
        abstract="Sequestosome 1 (p62) is a receptor.",
    )
    best, total = quotes.best(["p62"])
    assert ([quote.section for quote in best], total) == (["Methods", "Abstract", "Results"], 6)
    assert marked(best[0]) == [
        ("p62", "name"),
        ("Mouse", "organism"),
        ("E. coli", "organism"),
        ("NM_011018.3", "accession"),
    ]
    assert [quote.text for quote in quotes.about(["p62"])][2] == "We blotted p62 (Fig. 2)."


@pytest.mark.parametrize(
    ("name", "text", "found"),
    [
        ("Atg5", "ATG5, Atg-5, Atg5fl/fl and Atg51", ["ATG5", "Atg-5", "Atg5"]),
        ("LRRK2", "hLRRK2 and siLRRK2, not SLRRK2", ["LRRK2", "LRRK2"]),
        ("β-actin", "beta-actin and β actin", ["beta-actin", "β actin"]),
        ("WAS", "WAS was washed", ["WAS"]),
        ("Parkin", "parkin in Parkinson's disease", ["parkin"]),
        ("PI(3)K", "PI3K or PI(3)K", ["PI3K", "PI(3)K"]),
        ("+", "a + b", []),
    ],
)
def test_a_name_is_found_as_a_word_in_its_usual_spellings(name, text, found):
    quotes = quotes_of(("Results", text)).about([name])
    assert [word for quote in quotes for word, _ in marked(quote)] == found


@given(*[st.text("ab 𝛼,", max_size=900)] * 2)
def test_a_long_sentence_is_cut_around_the_name(before, after):
    (quote,) = quotes_of(("Methods", f"{before} mouse p62 {after}")).about(["p62"])
    assert marked(quote) == [("p62", "name"), ("mouse", "organism")]
    assert len(quote.text) < 620
