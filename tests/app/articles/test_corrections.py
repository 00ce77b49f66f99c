from hypothesis import given
from hypothesis import strategies as st

from bioid_app.importing.corrections import Corrections, keys_of
from bioid_core.formats import read_paste
from bioid_core.text.captions import Caption
from bioid_core.text.markup import Markup

PASTE = "Figure 1. Blot of p26.\n\nFigure 2. Not a legend."


def corrected(corrections, captions):
    pairs = zip(keys_of(captions), captions, strict=True)
    return [corrections.applied(*pair) for pair in pairs if corrections.row(*pair).wanted]


def test_corrections_stay_with_their_captions_when_the_paste_changes():
    corrections, captions = Corrections(), read_paste(PASTE)
    first, second = zip(keys_of(captions), captions, strict=True)
    corrections.set(*first, text="Blot of p62.", article=" https://doi.org/10.1000/ab ", label="")
    corrections.set(*second, wanted=False)
    longer = read_paste(f"Figure S1. Weights.\n\n{PASTE}")
    new, kept = corrected(corrections, longer)
    assert new == longer[0]
    assert (kept.id, kept.text, kept.article) == ("Figure 1", "Blot of p62.", "10.1000/ab")
    assert kept.paper.doi == "10.1000/ab"
    assert corrections.missing(keys_of(longer)) == 0
    assert corrections.missing(keys_of(longer[:2])) == 1


@given(
    st.lists(st.sampled_from(["Atg5", "mice", "", "𝛽", "of"]), min_size=1)
    .map(" ".join)
    .filter(str.strip)
)
def test_words_that_were_not_retyped_keep_their_markup(text):
    caption = Caption(
        id="1", article="A", text="Livers of Atg5 mice", markup=(Markup(10, 14, "italic"),)
    )
    corrections = Corrections()
    corrections.set((caption.text, 0), caption, text=f"Livers of Atg5 {text}")
    (longer,) = corrected(corrections, [caption])
    assert (longer.text, longer.markup) == (f"Livers of Atg5 {text}", caption.markup)
    corrections.set((caption.text, 0), caption, text=text)
    (other,) = corrected(corrections, [caption])
    assert other.text == text
    assert [text[each.start : each.end] for each in other.markup] in ([], ["Atg5"])
