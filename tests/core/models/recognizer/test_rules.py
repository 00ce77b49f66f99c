import pytest

from bioid_core.recognizer import spans as rules
from bioid_core.recognizer.knowledge import Phrases
from bioid_core.recognizer.spans import FoundSpan
from bioid_core.recognizer.tokenizing import Tokens
from bioid_core.text.captions import Caption
from bioid_core.text.markup import Markup
from bioid_core.text.tokens import tokenize
from bioid_core.zhou2020.tagger.features import longest_names
from bioid_core.zhou2020.tagger.linguistic import CHUNKS, PARTS_OF_SPEECH, linguistic_tags
from bioid_core.zhou2020.tagger.rules import follow_abbreviations, repeat_names


def span_of(name, text):
    return FoundSpan(text.index(name), text.index(name) + len(name), "protein", 0.9)


def names(text, spans):
    return [text[span.start : span.end] for span in spans]


def test_a_name_that_is_mostly_tagged_is_tagged_throughout_the_article():
    texts = ["Blot of Miro1.", "Miro1 puncta, but not Miro12.", "Miro1 again."]
    found = [[span_of("Miro1", texts[0])], [], [span_of("Miro1", texts[2])]]
    assert list(map(names, texts, repeat_names(texts, found))) == [["Miro1"]] * 3


def test_a_name_that_is_seldom_tagged_does_not_spread():
    texts = ["Blot of set.", "One set, and another set."]
    assert repeat_names(texts, [[span_of("set", texts[0])], []])[1] == []


def test_only_a_tagged_name_passes_its_tag_to_its_abbreviation():
    text = "Tumour necrosis factor (TNF) in fetal bovine serum (FBS)."
    found = follow_abbreviations(text, [span_of("Tumour necrosis factor", text)])
    assert names(text, found) == ["Tumour necrosis factor", "TNF"]


@pytest.mark.parametrize(
    ("text", "broken", "repaired"),
    [
        ("of E(z) mutants", "E(z", ["E(z)"]),
        ("of (p)ppGpp", "p)ppGpp", ["(p)ppGpp"]),
        ("of p62 (red dots)", "p62 (red", ["p62"]),
        ("(with p62) or", "p62)", ["p62"]),
        ("(p62 and LC3)", "(p62", ["p62"]),
        ("of Su(H) flies", "Su(H)", ["Su(H)"]),
        ("a ) b", ")", []),
    ],
)
def test_brackets_are_balanced(text, broken, repaired):
    assert names(text, rules.repair_brackets(text, [span_of(broken, text)])) == repaired


def test_the_longest_match_wins(kb):
    caption = Caption(id="", article="", text="Then epidermal growth factor receptor, xqzzy")
    phrases = Phrases(Tokens([[caption]], "flat"))
    tags = longest_names(phrases, phrases.classes_in(kb.lexicons["folded"]))
    assert tags.tolist()[1:] == [1, 2, 2, 2, 0, 0]


@pytest.mark.parametrize(
    ("name", "raised", "kept"),
    [
        ("ATG13", "3", ["ATG1"]),
        ("ATG13", "3,7–9", ["ATG1"]),
        ("p27Kip1", "Kip1", ["p27Kip1"]),
        ("13", "13", []),
    ],
)
def test_a_mention_stops_at_a_raised_citation(name, raised, kept):
    text = "Without ATG13,7–9 or p27Kip1."
    markup = Markup(*span_of(raised, text)[:2], "sup")
    caption = Caption(id="", article="", text=text, markup=(markup,))
    assert names(text, rules.stop_at_citations(caption, [span_of(name, text)])) == kept


def test_each_piece_gets_its_words_part_of_speech_and_chunk():
    pytest.importorskip("textblob")
    text = "The cells were treated with siATG5"
    starts = [token.start for token in tokenize(text)]
    tags = [(PARTS_OF_SPEECH[p], CHUNKS[c]) for p, c in linguistic_tags(text, starts)]
    assert tags[:4] == [("DT", "B-NP"), ("NNS", "I-NP"), ("VBD", "B-VP"), ("VBN", "I-VP")]
    assert tags[5] == tags[6] == tags[7] != tags[4]
