import pytest
from hypothesis import given
from hypothesis import strategies as st

from bioid_core.text.folding import fold, squeeze


@pytest.mark.parametrize(
    ("typed", "folded"),
    [
        ("TNF‐α", "tnfalpha"),
        ("Tnf alpha", "tnfalpha"),
        ("TNF−Α", "tnfalpha"),
        ("ß-catenin", "betacatenin"),
        ("NF–κB", "nfkappab"),
        ("µ-calpain", "mucalpain"),
        ("atg5∆", "atg5delta"),
        ("Spätzle", "spatzle"),
        ("ﬁbrillin", "fibrillin"),
        ("ＬＣ３", "lc3"),
        ("Bec\u00adlin_1", "beclin1"),
        ("(−/−)", ""),
    ],
)
def test_typesetting_does_not_change_a_name(typed, folded):
    assert fold(typed) == folded


def test_squeezing_keeps_letter_case():
    assert squeeze("Su(var)3-9") == "Suvar39"


@given(st.text(st.characters(max_codepoint=0x3FF)))
def test_a_folded_name_folds_to_itself(name):
    assert fold(fold(name)) == fold(name)
