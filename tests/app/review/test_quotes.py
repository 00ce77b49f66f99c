"""Which of a paper's sentences are shown for a name."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bioid_app.review.passages import passages_of
from bioid_app.review.serving.quotes import Quotes
from bioid_core.linker.names.glossary import glossary_of
from bioid_core.text.article import Article, Passage


@pytest.fixture(scope="module")
def quotes_of(kb):
    def organisms(text):
        return [found.span() for found in re.finditer("[Mm]ouse|E. coli", text)]

    def make(*paragraphs, abstract=""):
        paper = Article(abstract=abstract, passages=tuple(Passage(*each) for each in paragraphs))
        return Quotes(passages_of(paper), glossary_of(paper, kb), organisms)

    return make


def marked(quote):
    return [(quote.text[start:end], what) for start, end, what in quote.marks]


def test_the_sentence_that_says_most_comes_first_and_an_introduction_last(quotes_of):
    quotes = quotes_of(
        ("Introduction", "Others have studied p62 before."),
        ("Results and Discussion", "We blotted p62 (Fig. 2). Then p62 rose. Then p62 fell."),
        ("Materials and methods", "Mouse p62 was grown in E. coli overnight."),
        abstract="We study p62, a receptor.",
    )
    best = quotes.best(["p62"])
    assert [quote.section for quote in best] == ["Methods", "Abstract", "Results"]
    assert marked(best[0]) == [("p62", "name"), ("Mouse", "organism"), ("E. coli", "organism")]
    assert len(quotes.places(["p62"])) == 6


def test_the_glossarys_entry_comes_first_even_from_an_introduction(quotes_of):
    quotes = quotes_of(
        ("Introduction", "We called this gene DIP1 (At5g10140)."),
        ("Methods", "antibody\tanti-DIP1 of mouse\tAbcam", "row", "Table 1"),
    )
    first, second = quotes.best(["DIP1"])
    assert marked(first) == [("DIP1", "name"), ("At5g10140", "identifier")]
    assert second[:2] == ("Table 1", "antibody · anti-DIP1 of mouse · Abcam")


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
def test_a_name_is_found_as_a_word_in_its_usual_spellings(quotes_of, name, text, found):
    places = quotes_of(("Results", text)).places([name])
    assert [text[start:end] for _, start, end in places] == found


@given(*[st.text("ab 𝛼,", max_size=900)] * 2)
def test_a_long_sentence_is_cut_around_the_name(quotes_of, before, after):
    (quote,) = quotes_of(("Methods", f"{before} in mouse or p62 , {after}")).best(["p62"])
    assert marked(quote) == [("p62", "name"), ("mouse", "organism")]
    assert len(quote.text) < 620
