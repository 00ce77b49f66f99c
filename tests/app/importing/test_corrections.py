from hypothesis import given
from hypothesis import strategies as st

from bioid_app.importing.corrections import Corrections, keys_of
from bioid_core.formats import read_pasted
from bioid_core.text.captions import Caption
from bioid_core.text.markup import Markup

PASTE = "Figure 1. Blot of p26.\n\nFigure 2. Not a legend."


def corrected(corrections, article):
    return corrections.applied(article, *keys_of([article]))[0]


def test_corrections_stay_with_their_captions_when_the_paste_changes():
    corrections, (article,) = Corrections(), read_pasted(PASTE)
    first, second = zip(*keys_of([article]), article.captions, strict=True)
    corrections.set(*first, text="Blot of p62.", label="")
    corrections.set(*second, wanted=False)
    (longer,) = read_pasted(f"Figure S1. Weights.\n\n{PASTE}")
    copy, (keys,) = corrected(corrections, longer), keys_of([longer])
    new, kept = copy.article.captions
    assert new == longer.captions[0]
    assert (kept.id, kept.text) == ("Figure 1", "Blot of p62.")
    assert copy.as_read == {1: longer.captions[1]}
    assert (corrections.missing(keys), corrections.missing(keys[:2])) == (0, 1)

    corrections.names[keys[0]] = " https://doi.org/10.1000/ab "
    named = corrected(corrections, longer).article
    assert (named.name, named.doi, named.is_named_by_file) == ("10.1000/ab", "10.1000/ab", False)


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
    longer = corrections.corrected((caption.text, 0), caption)
    assert (longer.text, longer.markup) == (f"Livers of Atg5 {text}", caption.markup)
    corrections.set((caption.text, 0), caption, text=text)
    other = corrections.corrected((caption.text, 0), caption)
    assert other.text == text
    assert [text[each.start : each.end] for each in other.markup] in ([], ["Atg5"])
