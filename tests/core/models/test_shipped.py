"""What a curator can rely on in the shipped models. All captions are model-written."""

from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bioid_core import InputError
from bioid_core.linker.candidates.retrieval import retrieve
from bioid_core.linker.organisms.cues import CueFinder, words_of
from bioid_core.text.captions import MAX_CAPTION_LENGTH

WORDS = (
    "p62",
    "Atg5",
    "−/−",
    "GFP",
    "-",
    " ",
    " in ",
    "😀",
    "β",
    "e\u0301",
    "(",
    ")",
    "\n",
    "\x00",
)


def mention(pipeline, text, name, **options):
    found = {each.text: each for each in pipeline.annotate(text, **options).mentions}
    assert name in found
    return found[name]


def first(found):
    assert found.identifiers
    return found.candidates[0].entry.symbol, found.candidates[0].entry.tax_id


@pytest.mark.parametrize(
    ("text", "tag"),
    [
        ("HeLa cells expressing GFP-Parkin were treated with CCCP.", "GFP"),
        ("FLAG-tagged ULK1 was immunoprecipitated from HEK293T cells.", "FLAG"),
        ("Lysates of cells transfected with HA-Beclin 1 were blotted.", "HA"),
        ("HEK293T cells were transfected with Myc-ULK1 and FLAG-ATG13.", "Myc"),
    ],
)
def test_a_tag_has_no_id(pipeline, text, tag):
    assert mention(pipeline, text, tag).no_id_score > 0.6


@pytest.mark.parametrize(
    "text",
    [
        "Myc binds the promoter of Cdk4 in MEFs.",
        "Myc mRNA levels in B cells from wild-type and Myc−/− mice.",
    ],
)
def test_myc_the_gene_links(pipeline, text):
    assert first(mention(pipeline, text, "Myc")) == ("Myc", 10090)


@pytest.mark.parametrize(
    ("text", "name", "entry"),
    [
        ("HeLa cells were transfected with siATG5 for 48 h.", "ATG5", ("ATG5", 9606)),
        ("Liver sections of Atg5fl/fl mice.", "Atg5", ("Atg5", 10090)),
        ("Immunoblot of p62 in starved MEFs.", "p62", ("Sqstm1", 10090)),
        ("Immunoblot of p62 in starved HeLa cells.", "p62", ("SQSTM1", 9606)),
        ("Yeast cells expressing GFP-Atg8 were starved in SD-N.", "Atg8", ("ATG8", 559292)),
        ("Drosophila fat bodies were stained for Atg8a.", "Atg8a", ("Atg8a", 7227)),
    ],
)
def test_notation_and_organism_lead_to_the_entry(pipeline, text, name, entry):
    assert first(mention(pipeline, text, name)) == entry


@pytest.mark.parametrize(
    ("name", "symbol"),
    [
        ("γ-tubulin", "Tubg1"),
        ("β-dystroglycan", "Dag1"),
        ("b-catenin", "Ctnnb1"),
        ("11b-HSD1", "Hsd11b1"),
        ("collagen 3A1", "Col3a1"),
        ("collagen IV", "Col4a1"),
        ("miR-24", "Mir24-1"),
    ],
)
def test_a_usual_spelling_that_the_knowledge_base_lacks_is_retrieved(kb, name, symbol):
    assert symbol in [hit.entry.symbol for hit in retrieve(kb, name, organisms=[10090])]


@pytest.mark.parametrize(
    ("text", "organisms"),
    [("Cells starved in SD-N.", [559292]), ("Mean ± SD, n = 3.", []), ("± SD (n = 3)", [])],
)
def test_statistics_are_no_yeast_medium(kb, text, organisms):
    assert [cue.tax_id for cue in CueFinder(kb.organisms).find(text, words_of(text))] == organisms


def test_a_stated_organism_is_followed(pipeline):
    assert first(mention(pipeline, "Immunoblot of p62.", "p62", organism="rat")) == (
        "Sqstm1",
        10116,
    )


def test_another_caption_of_the_article_gives_the_organism(pipeline, marked):
    for cells, tax_id in (("MEFs from wild-type mice", 10090), ("HeLa cells", 9606)):
        captions = marked("Immunoblot of p62."), marked(f"Images of {cells}.", id="Figure 2")
        assert first(next(pipeline.annotate_all(captions)).mentions[0])[1] == tax_id


@pytest.mark.parametrize("symbol", ["SLC35F2", "ZNF804A", "TMEM260"])
def test_an_entry_that_training_never_showed_is_found(pipeline, symbol):
    assert symbol.lower() not in pipeline.curated_names
    text = f"Immunoblot of {symbol} in HeLa cells."
    assert first(mention(pipeline, text, symbol)) == (symbol, 9606)


@pytest.mark.parametrize("text", ["", " \n", "Scale bar, 10 µm. Data are means of three repeats."])
def test_text_without_a_gene_has_no_mention(pipeline, text):
    assert pipeline.annotate(text).mentions == ()


@given(st.text(max_size=60) | st.lists(st.sampled_from(WORDS), max_size=20).map("".join))
def test_any_text_gives_ordered_spans_and_probabilities(pipeline, text):
    mentions = pipeline.annotate(text).mentions
    assert all(one.end <= other.start for one, other in pairwise(mentions))
    for each in mentions:
        assert text[each.start : each.end] == each.text != ""
        scores = [candidate.score for candidate in each.candidates]
        assert scores == sorted(scores, reverse=True)[:5]
        assert 0 < sum(scores) + each.no_id_score < 1.00001


def test_a_very_long_caption_is_read_to_its_end(pipeline):
    filler = "Cells were fixed and counted in three separate fields. " * 1800
    text = f"{filler}Immunoblot of p62 in HeLa cells."
    assert mention(pipeline, text, "p62").start == len(filler) + 14
    with pytest.raises(InputError, match="Split it"):
        pipeline.annotate("a" * (MAX_CAPTION_LENGTH + 1))
