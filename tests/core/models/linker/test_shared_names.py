"""Names that several genes share. All text is model-written."""

import pytest

from bioid_core.kb.organisms import HUMAN, MOUSE
from bioid_core.linker.names.shared_names import GENES, meant_by
from bioid_core.text.folding import fold


def mention(pipeline, name, text, organism=None):
    return next(m for m in pipeline.annotate(text, organism=organism).mentions if m.text == name)


@pytest.mark.parametrize(
    ("name", "text", "symbol"),
    [
        ("TAZ", "Immunoblot of YAP and TAZ in HEK293T cells.", "WWTR1"),
        ("TAZ", "HeLa cells without TAZ have less cardiolipin.", "TAFAZZIN"),
        ("PDK1", "Immunoblot of PDK1 and AKT in HeLa cells.", "PDPK1"),
        ("PDK1", "Hypoxia induces PDK1 in HeLa cells.", "PDK1"),
        ("RAP1", "Telomeres of HeLa cells were stained for RAP1.", "TERF2IP"),
        ("Gr-1", "Mouse neutrophils were stained for Gr-1.", "Ly6g"),
        ("Sca-1", "Mouse bone marrow was stained for Sca-1.", "Ly6a"),
    ],
)
def test_the_field_decides(pipeline, name, text, symbol):
    assert [each.symbol for each in mention(pipeline, name, text).entries] == [symbol]


def test_the_reason_quotes_the_word_and_the_rival_is_still_offered(pipeline):
    first, *others = mention(pipeline, "TPP1", "TPP1 at the telomeres of HeLa cells.").candidates
    assert (first.entry.symbol, first.reasons[0]) == ("ACD", 'the legends speak of "telomeres"')
    assert others[0].entry.symbol == "TPP1"


def test_other_organisms_keep_their_own_gene(pipeline):
    (entry,) = mention(pipeline, "Rap1", "Rap1 binds the telomeres of S. cerevisiae.").entries
    assert (entry.symbol, entry.tax_id) == ("RAP1", 559292)


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["PDK1 alone."], None),
        (["AKT", "pyruvate"], None),
        (["p-Akt1 and PI3K", "PTEN, pyruvate"], ("PDPK1", "Akt")),
        (["The shift in aktiv cells."], None),
    ],
)
def test_one_field_must_prevail_in_whole_words(texts, expected):
    assert meant_by("pdk1", texts) == expected


def test_the_table_holds_folded_names_and_real_symbols(kb):
    assert all(name == fold(name) for name in GENES)
    for symbol in {symbol for genes in GENES.values() for symbol in genes}:
        sources = [match.source for match in kb.named(symbol, organisms=[HUMAN, MOUSE])]
        assert "symbol" in sources, symbol
