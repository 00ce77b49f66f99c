import random
from itertools import pairwise

import pytest

from bioid_core.text.markup import Markup
from bioid_core.text.panels import find_panels


@pytest.mark.parametrize(
    "marked",
    [
        "Loss of ULK1. «A»(A) Blot of p62. «B»(B) Its counts.",
        "Loss of ULK1. «A»A, Blot of p62. «B»B, counts as in A. «C»C, Images.",
        "Loss of ULK1. «A»A Blot of p62. «B»B Counts. «C,D»C, D Images.",
        "Loss of ULK1. «a»a Blot of p62. «b»b Counts. «c-e»c–e Images.",
        "«A»A. Blot of E. coli. «B»B. Growth of C. elegans. «C»C. Counts.",
        "«a»a) Blot.«b»b) Counts",
        "«A»(A) Blot. «B-D»(B–D) Images of ATG5 (B), p62 (C) and LC3 (D). «E»(E) Counts.",
        "«A,C»(A and C) Blots. «B,D»(B and D) Counts. «E»(E) A model.",
        "«A-B»(A–B) Cells were starved. «A»(A) Images. «B»(B) Counts.",
        "«A»(A–A″) Discs. «B»(B, left) Wings. «C»[C] Eyes.",
        "Loss of ULK1. «A»Blots of ATG5 (A) «B»and p62 (B). «C»Counts of puncta (C).",
        "Sections of «A»(A) liver and «B»(B) kidney.",
        "«A»(A) Blot; «B»(B) counts of puncta, scale bar 5 µm «C»(C) Images.",
        "«A»(A) Cells treated as in (B) were fixed. «B»(B) Cells were fed, as in (A).",
        "«A»(A) Blot. The clones are shown in (B).",
        "«C»(C) One panel on its own.",
        "Protein A beads were used. Poly(A) RNA and vitamin B were added.",
        "A model of the pathway. B cells take up the antigen.",
        "Cells were treated as in (B).",
        "Growth of E. coli. C. elegans was fed. See Fig. A. Thereafter none grew.",
        "",
    ],
)
def test_panels_start_where_marked(marked):
    text = "".join(part.split("»")[-1] for part in marked.split("«"))
    found = text
    for panel in reversed(find_panels(text)):
        found = f"{found[: panel.start]}«{panel.label}»{found[panel.start :]}"
    assert found == marked


def test_bold_tells_a_letter_from_an_article():
    text = "Loss of ULK1. A control cells. B knockout cells."
    bold = [Markup(14, 15, "bold"), Markup(31, 32, "bold")]
    assert find_panels(text) == ()
    assert find_panels(text, bold) == (("A", 14, 30), ("B", 31, len(text)))


def test_panels_stay_in_order_within_their_text():
    chance = random.Random(4)
    words = [
        "(A)",
        "(B)",
        "(C–E)",
        "a",
        "b,",
        "B.",
        "(A and C)",
        "Blot",
        "of",
        "in",
        ".",
        "\n",
        "α",
    ]
    counts = []
    for _ in range(2000):
        text = chance.choice([" ", " ", ""]).join(chance.choices(words, k=chance.randrange(25)))
        start = chance.randrange(len(text) + 1)
        panels = find_panels(text, [Markup(start, start + 2, "bold")])
        assert all(0 <= panel.start < panel.end <= len(text) for panel in panels), text
        assert all(one.end <= other.start for one, other in pairwise(panels)), text
        counts.append(len(panels))
    assert max(counts) > 2
