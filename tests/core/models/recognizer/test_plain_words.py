"""Long runs of plain words are passed over, and nothing else changes."""

from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from bioid_core.models.loading import read_recognizer
from bioid_core.recognizer.plain_words import plain_words
from bioid_core.recognizer.tokenizing import Tokens
from bioid_core.recognizer.training.fitting import with_words_of
from bioid_core.text.captions import Annotation, Caption
from bioid_core.text.markup import Markup

PLAIN = frozenset({"the", "bars", "show", "mean", "of", "three", "period", "n"})
FILLER = "the bars show the mean of three , " * 2


def caption(text, *markup, **fields):
    return Caption(id="", article="", text=text, markup=markup, **fields)


def read(*captions, plain=PLAIN):
    tokens = Tokens([captions], "marked", plain)
    places = (tokens.place(at, at) for at in range(len(tokens)))
    return [(at, start, captions[at].text[start:end]) for at, start, end in places]


def test_five_words_are_read_on_each_side_of_a_possible_name_in_its_own_caption():
    words = [word for _, _, word in read(caption(f"{FILLER}Atg5 {FILLER}Zqx"), caption(FILLER))]
    before = "the mean of three ,"
    assert " ".join(words) == f"the {before} Atg 5 the bars show the mean {before} Zqx the"


def test_a_plain_word_in_italics_or_capitals_is_read_but_not_a_letter_in_italics():
    def is_read(word, *styles):
        at = len(FILLER)
        markup = (Markup(at, at + len(word), style) for style in styles)
        return (0, at, word) in read(caption(f"{FILLER}{word} {FILLER}", *markup))

    assert is_read("period", "italic") and is_read("PERIOD")
    assert not is_read("period") and not is_read("n", "italic")


@given(
    st.lists(st.lists(st.sampled_from([*PLAIN, "", "12", ".", "siAtg5", "β", "😀"])), min_size=1)
)
def test_what_is_read_keeps_its_place_and_holds_every_other_word(texts):
    captions = [caption(" ".join(words)) for words in texts]
    whole, kept = read(*captions, plain=()), read(*captions)
    assert kept == [token for token in whole if token in kept]
    assert all(token in kept for token in whole if token[2] in ("si", "Atg", "5", "β"))


def test_words_are_plain_when_many_articles_use_them_outside_names():
    named = Annotation(9, 17, "protein", ())
    articles = [[caption("Blots of cyclin B.", annotations=(named,))] for _ in range(5)]
    articles[0].append(caption("Seldom."))
    assert plain_words(articles) == {"Blots", "of", "B", "."}


def test_the_shipped_recognizer_finds_the_same_names_in_less_text(pipeline):
    text = (
        "(A) Immunoblot of Atg5 in HeLa cells. Data are shown as the mean of three independent "
        "experiments, and error bars indicate the standard deviation. (B) Levels of p62."
    )
    quick = pipeline.recognizer
    for recognizer in (quick, replace(quick, plain_words=frozenset())):
        (found,) = recognizer.find([caption(text)])
        assert [text[span.start : span.end] for span in found.spans] == ["Atg5", "p62"]
    assert "bars" not in [word for _, _, word in read(caption(text), plain=quick.plain_words)]


def test_a_word_that_a_lab_names_a_gene_by_is_no_longer_plain(pipeline, tmp_path):
    taught = caption("Mutants of period.", annotations=(Annotation(11, 17, "gene", ()),))
    with_words_of(pipeline.recognizer, [taught]).save(tmp_path)
    stored = read_recognizer(tmp_path, pipeline.kb)
    assert pipeline.recognizer.plain_words - stored.plain_words == {"period"}
