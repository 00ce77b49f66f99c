import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bioid_core.support.errors import InputError
from bioid_core.text.captions import Entity


def annotation(offset, length, text, type="NCBI gene:7157", more=""):
    return (
        f'<annotation><infon key="type">{type}</infon>{more}'
        f'<location offset="{offset}" length="{length}"/><text>{text}</text></annotation>'
    )


def passage(text, *annotations, offset=0, **infons):
    fields = "".join(f'<infon key="{key}">{value}</infon>' for key, value in infons.items())
    return (
        f"<passage>{fields}<offset>{offset}</offset><text>{text}</text>"
        f"{''.join(annotations)}</passage>"
    )


def collection(*passages):
    return f"<collection><document><id>d1</id>{''.join(passages)}</document></collection>"


@given(
    before=st.text("aα−𝛽 ", max_size=12),
    encoding=st.sampled_from([("utf-8", 1), ("utf-16-le", 2), ("utf-32-le", 4)]),
    offset=st.integers(0, 500),
)
def test_offsets_are_found_in_any_unit(read, before, encoding, offset):
    start = len(before.encode(encoding[0])) // encoding[1]
    marked = annotation(offset + start, 3, "p53")
    (caption,) = read(collection(passage(f"{before}p53 µ", marked, offset=offset)))
    assert [(a.start, a.end) for a in caption.annotations] == [(len(before), len(before) + 3)]


def test_offsets_that_fit_both_units_are_reported(read):
    reports = []
    read(collection(passage("αααα p53 p53", annotation(9, 3, "p53"))), reports)
    assert "fit both as bytes and as characters" in reports[0]


def test_annotations_that_do_not_fit_are_reported_not_shifted(read, links):
    reports = []
    marks = [
        annotation(0, 5, "TNF-a", "protein:TNF-α"),
        annotation(9, 3, "p53"),
        annotation(90, 3, "p53"),
        annotation("x", 3, "p53"),
        annotation(0, 3, "TNF p53", more='<location offset="10" length="3"/>'),
    ]
    (caption,) = read(collection(passage("TNF-α and p53", *marks)), reports)
    assert links(caption) == [("TNF-α", "protein", ())]
    causes = ["not a whole number", "several pieces", "does not match", "outside the text"]
    assert all(cause in message for cause, message in zip(causes, reports, strict=True))


def test_a_document_that_is_no_full_text_is_read_whole(read, links):
    first = passage("TNF-α.", type="title")
    second = passage("On p53.", annotation(11, 3, "p53"), offset=8, type="fig_caption")
    (caption,) = read(collection(first, second))
    assert (caption.id, caption.article, caption.text) == ("d1", "d1", "TNF-α. On p53.")
    assert links(caption) == [("p53", "gene", ("NCBI gene:7157",))]


def test_a_full_text_gives_its_figure_captions(read, links):
    reports = []
    identifier = '<infon key="identifier">GENE:7157</infon>'
    content = collection(
        passage("Mouse p53", annotation(6, 3, "p53"), type="front", **{"article-id_pmc": "77"}),
        passage("We did.", offset=10, type="abstract"),
        passage("Body.", offset=18, type="paragraph"),
        passage("Blots.", offset=24, type="fig_title_caption", id="F1"),
        passage(
            "p53.",
            annotation(31, 3, "p53", "GENE", identifier),
            offset=31,
            type="fig_caption",
            id="F1",
        ),
    )
    (caption,) = read(content, reports)
    assert (caption.article, caption.figure, caption.text) == ("PMC77", "F1", "Blots. p53.")
    assert (caption.title, caption.abstract) == ("Mouse p53", "We did.")
    assert [paragraph.text for paragraph in caption.paper.passages] == ["Body."]
    assert links(caption) == [("p53", "gene", ("NCBI gene:7157",))]
    assert "outside the figure captions" in reports[0]


def test_sentences_in_pubtator3_json(read, links):
    mark = {
        "infons": {"type": "Gene", "identifier": 7157, "normalized": [7157]},
        "text": "p53",
        "locations": [{"offset": 7, "length": 3}],
    }
    sentences = [
        {"offset": 0, "text": "Blots."},
        {"offset": 7, "text": "p53", "annotations": [mark]},
    ]
    document = {"id": 5, "pmcid": "PMC9", "passages": [{"offset": 0, "sentences": sentences}]}
    (caption,) = read(json.dumps({"PubTator3": [document]}, indent=1))
    assert (caption.id, caption.article) == ("5", "PMC9")
    assert links(caption) == [("p53", "gene", ("NCBI gene:7157",))]


def test_xml_loads_no_dtd_and_no_entity(read, tmp_path):
    dtd, private = tmp_path / "broken.dtd", tmp_path / "private.txt"
    dtd.write_text("not a DTD")
    private.write_text("private")
    content = f'<!DOCTYPE collection SYSTEM "{dtd.as_uri()}">' + collection(passage("TNF-&alpha;"))
    assert read(content)[0].text == "TNF-α"
    declared = f'<!DOCTYPE collection [<!ENTITY x SYSTEM "{private.as_uri()}">]>'
    with pytest.raises(InputError, match="the entity &x; is not expanded"):
        read(declared + collection(passage("&x;")))


def test_pubtator(read, links):
    reports = []
    (caption,) = read(
        "7|t|Erk|a|b\n7|a|Mouse LC3\n7\t0\t3\tErk\tGene\t5594,5595;5596\n"
        "7\t8\t13\tMouse\tSpecies\t10090\n7\t14\t17\tLC3\tGene\n7\t50\t53\tp53\tGene\t7157\n"
        "7\tBind\t5594\t5595\n",
        reports,
    )
    genes = ("NCBI gene:5594", "NCBI gene:5595", "NCBI gene:5596")
    assert links(caption) == [("Erk", "gene", genes), ("LC3", "gene", ())]
    assert caption.other_entities == (Entity(8, 13, "NCBI taxon:10090"),)
    assert "line 7: left out a relation" in reports[0]
    assert "outside the text" in reports[1]


@pytest.mark.parametrize(
    "content",
    [
        '{"PMCID": "pmc5", "Caption": "p62"}',
        '[\n{"article": "PMC5", "text": "p62"}\n]',
        '{"pmc_id": 5, "figures": [{"legend": "p62"}]}',
        '\ufeff{"article": "PMC5", "text": "p62"}\r\n\r\n{"text": null}\r\n',
    ],
)
def test_json_in_its_usual_shapes(read, content):
    assert [(caption.article, caption.text) for caption in read(content)] == [("PMC5", "p62")]


def test_what_no_database_stores_is_replaced_in_place(read, links):
    mention = {"start": 2, "end": 5, "identifiers": ["X:\0"], "kind": "gene", "note": "\ud800"}
    (caption,) = read(json.dumps({"id": "\0", "text": "\0\ud800p62", "mentions": [mention]}))
    assert (caption.id, caption.text) == ("\ufffd", "\ufffd\ufffdp62")
    assert links(caption) == [("p62", "gene", ("X:\ufffd",))]
    assert caption.annotations[0].details == {"note": "\ufffd"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("<collection>\n<document>", "malformed or cut off.*line 2"),
        ("<collection/>", "no captions"),
        ('{"text": "p62"}\n{"text": ', "line 2, column 9: the JSON is malformed"),
        ('{"words": "p62"}', r"no key holds the caption \(keys: words\)"),
        ('{"text": 5}', "must be a string"),
        ('{"passages": [1]}', "must be a list of objects"),
        ("[" * 100_000, "nested too deeply"),
        ("1|t|p62\nstray\n", "line 2: expected a PubTator title"),
    ],
    ids=lambda value: value[:20],
)
def test_malformed_files_are_refused(read, content, cause):
    with pytest.raises(InputError, match=f"^input: .*{cause}"):
        read(content)


def test_a_pubtator_id_may_start_as_a_comment_does(read, links):
    (caption,) = read("# made in May\n#1|t|p62\n#1|a|\n#1\t0\t3\tp62\tGene\t8878\n")
    assert (caption.id, links(caption)) == ("#1", [("p62", "gene", ("NCBI gene:8878",))])


def test_an_identifier_edited_in_another_tool_wins_over_our_label(read, links):
    edited = annotation(0, 3, "p53", more='<infon key="identifier">22059</infon>')
    assert links(read(collection(passage("p53", edited)))[0]) == [
        ("p53", "gene", ("NCBI gene:22059",))
    ]
