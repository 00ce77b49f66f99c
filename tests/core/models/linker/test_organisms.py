"""The parts that tell a mention's organism. All text is model-written."""

import pytest

from bioid_core import Caption
from bioid_core.linker.organisms.cues import CueFinder
from bioid_core.linker.organisms.origins import origin_of
from bioid_core.linker.organisms.prose import Prose, ProseModel
from bioid_core.linker.training.cell_lines import learn_cell_lines
from bioid_core.linker.training.organisms import prose_bags, train_classifiers, weigh_clues
from bioid_core.text.article import Article
from bioid_core.text.captions import Entity

HUMAN, MOUSE, RAT, FLY = 9606, 10090, 10116, 7227


@pytest.mark.parametrize(
    ("text", "origin"),
    [
        ("Cells given siLamp1.", "host"),
        ("Blots with anti-Lamp1.", "host"),
        ("Livers of Lamp1−/− animals.", "host"),
        ("Cells with GFP-Lamp1.", "construct"),
        ("Binding of Lamp1 K548R.", "construct"),
        ("Binding of purified Lamp1.", "construct"),
        ("Levels of Lamp1 in lysates.", ""),
    ],
)
def test_a_mention_is_the_hosts_gene_or_a_construct(text, origin):
    start = text.index("Lamp1")
    assert origin_of(text, start, start + 5) == origin


def article_with(line, tax_id, text=""):
    cells = Entity(0, len(line), "CVCL_0000", tax_id) if tax_id else Entity(0, 1, "GO:1")
    caption = Caption(id="1", article="A", text=f"{line} cells. {text}", other_entities=(cells,))
    return Article(captions=(caption,))


def test_a_cell_line_is_learned_where_articles_agree_and_it_is_no_plain_word(kb):
    articles = [
        article_with("QZ-77x", RAT),
        *(article_with("Q9", FLY) for _ in range(2)),
        *(article_with("QX55", tax_id) for tax_id in (HUMAN, MOUSE)),
        *(article_with("Swift", HUMAN) for _ in range(2)),
        *(article_with("Some", 0, "A swift rise.") for _ in range(3)),
    ]
    assert learn_cell_lines(articles, kb) == {"qz77x": RAT, "q9cells": FLY}


def test_papers_that_state_their_organism_teach_the_reading_of_prose(kb):
    kinds = {"mouse": "We fed mice, and cut their livers.", "fly": "We reared flies with red eyes."}
    papers = [Article(abstract=text, organisms=(name,)) for name, text in kinds.items()] * 5
    folds = train_classifiers([prose_bags(each, kb) for each in papers], 3)
    finder = CueFinder(kb.organisms)
    model = ProseModel(folds.whole, weigh_clues(papers, folds, finder, kb))
    guesses = Prose(Article(abstract="Their eyes were red."), finder, model).guesses
    assert max(guesses, key=guesses.get) == FLY
