from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bioid_core.recognizer.layout import ROW_LENGTH, lay_out
from bioid_core.recognizer.tokenizing import Tokens
from bioid_core.text.abbreviations import definitions
from bioid_core.text.captions import Caption
from bioid_core.text.markup import STYLES, Markup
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
    tokens = Tokens([[Caption(id="", article="", text=text) for text in captions]], "flat")
    each = [(at, *token) for at, text in enumerate(captions) for token in tokenize(text)]
    assert [(*tokens.place(n, n), *tokens.twins[t]) for n, t in enumerate(tokens.twin_of)] == each
    owners, grid = tokens.caption_of, lay_out(tokens)
    assert sorted(grid[grid >= 0]) == list(range(len(owners)))
    assert grid.shape[1] <= ROW_LENGTH
    for one, other in (pair for row in grid for pair in pairwise(row) if min(pair) >= 0):
        assert (other, owners[other]) == (one + 1, owners[one])


def marked_tokens(text, markup=()):
    return Tokens([[Caption(id="", article="", text=text, markup=tuple(markup))]], "marked")


@pytest.mark.parametrize(
    ("text", "markup", "pieces"),
    [
        ("Apcmin/+", [Markup(3, 8, "sup")], "Apc min / +"),
        ("Spo2051-91", [Markup(5, 10, "sup")], "Spo 20 51 - 91"),
        ("oeyki", [Markup(2, 5, "italic")], "oe yki"),
        ("Parkin", [Markup(0, 1, "bold")], "Parkin"),
        ("RagBQ99L sip53", [], "Rag B Q 99 L si p 53"),
        ("ß‐actin", [], "β - actin"),
    ],
)
def test_markup_and_finer_rules_cut_words(text, markup, pieces):
    tokens = marked_tokens(text, markup)
    assert [tokens.spellings[at] for at in tokens.spelling_of] == pieces.split()


@given(texts, st.lists(st.tuples(st.integers(0, 40), st.integers(1, 9), st.sampled_from(STYLES))))
def test_markup_loses_no_character_and_styles_exactly_its_own(text, styles):
    markup = [Markup(at, at + size, style) for at, size, style in styles if at + size <= len(text)]
    tokens = marked_tokens(text, markup)
    places = [range(*each) for each in zip(tokens.starts, tokens.ends, strict=True)]
    assert "".join(text[at] for each in places for at in each) == "".join(text.split())
    raised = {at for each in markup if each.style == "sup" for at in range(*each[:2])}
    for each, flag in zip(places, tokens.styled("sup"), strict=True):
        assert {at in raised for at in each} == {flag}


def test_only_a_fitting_short_form_is_a_definition():
    text = "Cells got tumour necrosis factor (TNF), were stained (red) and lysed (Fig2)."
    found = [(text[slice(*each.long)], text[slice(*each.short)]) for each in definitions(text)]
    assert found == [("tumour necrosis factor", "TNF")]
