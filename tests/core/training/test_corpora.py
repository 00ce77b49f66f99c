import json

from bioid_core.formats import read_captions
from bioid_core.models.corpora import join_corpora
from bioid_core.text.captions import Annotation, Caption

DOI = "10.1000/Invented.1"


def entity(text, name, kind, ids=(), role="component"):
    start = text.index(name)
    place = {"start": start, "end": start + len(name)}
    return place | {"type": kind, "ids": list(ids), "names": [], "tax_ids": [], "role": role}


def panels(tmp_path, *rows):
    path = tmp_path / "panels.jsonl"
    common = {"article": DOI, "figure": "Figure 1", "markup": [], "unchecked": []}
    lines = (json.dumps(common | {"id": f"{DOI}#{at}"} | row) for at, row in enumerate(rows))
    path.write_text("\n".join(lines))
    return list(read_captions([path]))


def test_a_panel_gives_genes_with_roles_and_other_entities(tmp_path):
    text = "GFP-ATG5 in HeLa cells and fibroblasts of the liver, with LC3."
    entities = [
        entity(text, "GFP", "protein", role="reporter"),
        entity(text, "ATG5", "gene", ["NCBI gene:9474", "NCBI gene:11793"], "experiment"),
        entity(text, "HeLa", "cell", ["CVCL_0030"]),
        entity(text, "fibroblasts", "cell"),
        entity(text, "liver", "tissue", ["UBERON:0002107"]),
    ]
    unchecked = [{"start": 58, "end": 61}]
    row = {"text": text, "entities": entities, "unchecked": unchecked, "curated": False}
    [caption] = panels(tmp_path, row)
    assert caption.complete is False
    assert [(a.kind, a.identifiers, a.details.get("role")) for a in caption.annotations] == [
        ("protein", (), "reporter"),
        ("gene", ("NCBI gene:9474", "NCBI gene:11793"), None),
    ]
    assert [(e.type, e.identifiers) for e in caption.other_entities[:2]] == [
        ("cell", ("CVCL_0030",)),
        ("cell", ()),
    ]


def test_an_article_in_two_corpora_counts_once_with_the_best_of_each(tmp_path):
    curated, half = "A ATG5 blot.", "B  Atg7 and LC3."
    newer = panels(
        tmp_path,
        {
            "text": curated,
            "entities": [entity(curated, "ATG5", "protein", role="assayed")],
            "curated": True,
        },
        {
            "text": half,
            "entities": [entity(half, "Atg7", "gene", role="intervention")],
            "markup": [{"start": 2, "end": 7, "style": "italic"}],
            "curated": False,
        },
        {"text": "C A model.", "entities": [], "curated": False},
    )
    older = [
        Caption(id=text[0], article="PMC1", doi=DOI.lower(), text=text, annotations=spans)
        for text, spans in [
            ("AATG5 blot.", (Annotation(1, 5, "protein"),)),
            ("B Atg7 and LC3.", (Annotation(2, 6, "gene"), Annotation(11, 14, "protein"))),
            ("D Only here.", ()),
        ]
    ]
    strangers = [Caption(id="1", article=name, text=curated) for name in ("one", "two")]
    *joined, one, two = join_corpora([*older, *newer, *strangers])
    assert [one, two] == strangers
    assert {caption.article for caption in joined} == {DOI}
    assert [(c.text, c.complete) for c in joined] == [
        (curated, True),
        ("B Atg7 and LC3.", None),
        ("C A model.", False),
        ("D Only here.", None),
    ]
    assert [a.details.get("role") for a in joined[1].annotations] == ["intervention", None]
    assert joined[1].markup == ((2, 6, "italic"),)
