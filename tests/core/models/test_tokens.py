from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bioid_core.models.recognizer.layout import ROW_LENGTH, lay_out
from bioid_core.text.abbreviations import definitions
from bioid_core.text.tokens import tokenize

PIECES = (
    "si",
    "ATG",
    "Atg",
    "5",
    "fl",
    "GFP",
    "anti",
    "WT",
    "β",
    "−/−",
    " ",
    ". ",
    "😀",
    "é",
    "\n",
)
texts = st.text() | st.lists(st.sampled_from(PIECES), max_size=200).map("".join)


@pytest.mark.parametrize(
    ("word", "pieces"),
    [
        ("siATG5", "si ATG 5"),
        ("pAkt", "p Akt"),
        ("Atg5fl/fl", "Atg 5 fl / fl"),
        ("GFPRab7", "GFP Rab 7"),
        ("YAPS127A", "YAP S 127 A"),
        ("IKKβ", "IKK β"),
        ("Parkin", "Parkin"),
    ],
)
def test_a_name_inside_a_word_ends_at_token_edges(word, pieces):
    assert [token.text for token in tokenize(word)] == pieces.split()


@given(texts)
def test_tokens_are_the_text_in_order_without_its_spaces(text):
    tokens = tokenize(text)
    assert all(token.text and text[token.start : token.end] == token.text for token in tokens)
    assert all(one.end <= other.start for one, other in pairwise(tokens))
    assert "".join(token.text for token in tokens) == "".join(text.split())


@given(st.lists(texts, max_size=5))
def test_the_layout_holds_each_token_once_and_keeps_captions_apart(captions):
    tokens = [tokenize(text) for text in captions]
    owners = [at for at, own in enumerate(tokens) for _ in own]
    grid = lay_out(tokens)
    assert sorted(grid[grid >= 0]) == list(range(len(owners)))
    assert grid.shape[1] <= ROW_LENGTH
    for one, other in (pair for row in grid for pair in pairwise(row) if min(pair) >= 0):
        assert (other, owners[other]) == (one + 1, owners[one])


def test_only_a_fitting_short_form_is_a_definition():
    text = "Cells got tumour necrosis factor (TNF), were stained (red) and lysed (Fig2)."
    found = [(text[slice(*each.long)], text[slice(*each.short)]) for each in definitions(text)]
    assert found == [("tumour necrosis factor", "TNF")]
