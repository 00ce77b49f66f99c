import json

import pytest

from bioid_core.formats import limits
from bioid_core.support.errors import InputError
from bioid_core.text.captions import Entity

TEXT = "Blot of p62 in HeLa."
P62, HELA = {"start": 8, "end": 11}, {"start": 15, "end": 19}


def result(span, label):
    return {"type": "labels", "value": span | {"labels": [label]}}


RESULTS = [result(P62, "Gene"), result(HELA, "Cell")]


@pytest.mark.parametrize(
    "record",
    [
        {"text": TEXT, "label": [[8, 11, "GENE"], [15, 19, "Cell"]]},
        {"data": TEXT, "labels": [[8, 11, "Gene"], [15, 19, "Cell"]]},
        {
            "text": TEXT,
            "entities": [
                {"id": 1, "label": "Gene", "start_offset": 8, "end_offset": 11},
                {"id": 2, "label": "Cell", "start_offset": 15, "end_offset": 19},
            ],
            "relations": [],
        },
        {"id": 1, "data": {"passage": TEXT}, "annotations": [{"result": RESULTS}]},
        {"text": TEXT, "label": [each["value"] for each in RESULTS]},
        {
            "text": TEXT,
            "tokens": [{"text": "Blot", "start": 0, "end": 4}],
            "spans": [P62 | {"label": "GGP"}, HELA | {"label": "Cell"}],
            "answer": "accept",
        },
    ],
)
def test_spans_from_labelling_tools(read, links, record):
    reports = []
    captions = read(json.dumps([record, record]), reports)
    assert links(captions[0]) == [("p62", "gene", ())]
    assert captions[0].other_entities == (Entity(15, 19, "Cell"),)
    assert ['"Cell" are kept, but not as genes' in message for message in reports] == [True]


@pytest.mark.parametrize(
    ("record", "cause", "spans"),
    [
        ({"text": TEXT, "relations": [{"from_id": 1}]}, "its relations", 0),
        ({"text": TEXT, "label": [[8, 99, "Gene"]]}, "outside the text", 0),
        ({"text": TEXT, "ents": [P62]}, 'the spans under "ents"', 0),
        ({"text": TEXT, "spans": [P62], "answer": "reject"}, 'the answer is "reject"', 0),
        ({"data": {"text": TEXT}, "annotations": [{"result": RESULTS[:1]}] * 2}, "2 times", 1),
        (
            {"data": {"text": TEXT}, "annotations": [{"result": [{"type": "relation"}]}]},
            "relation",
            0,
        ),
        (
            {"data": {"text": TEXT}, "annotations": [{"result": RESULTS, "was_cancelled": True}]},
            "cancelled",
            0,
        ),
    ],
)
def test_what_is_left_out_is_reported(read, record, cause, spans):
    reports = []
    assert len(read(json.dumps(record), reports)[0].annotations) == spans
    assert [cause in message for message in reports] == [True]


def test_predictions_are_suggestions_in_an_unfinished_caption(read):
    task = {"data": {"text": TEXT, "pmcid": "pmc5"}, "predictions": [{"result": RESULTS[:1]}]}
    (caption,) = read(json.dumps([task]))
    assert (caption.article, caption.complete) == ("PMC5", False)
    assert caption.annotations[0].details == {"status": "suggestion"}


def test_prodigy_names_the_article_in_its_meta(read):
    (caption,) = read(json.dumps({"text": TEXT, "meta": {"doi": "10.1000/x1", "figure": "2"}}))
    assert (caption.article, caption.figure) == ("10.1000/x1", "2")


@pytest.mark.parametrize("start", [2, 3])
def test_an_emoji_may_count_twice(read, links, start):
    record = {"text": "🧬 p62 blot", "label": [[start, start + 3, "Gene"]]}
    assert links(read(json.dumps(record))[0]) == [("p62", "gene", ())]


@pytest.mark.parametrize(
    ("html", "text", "marked"),
    [
        ("<p>One.</p>\n<p>Two<br/>three.</p>", "One. Two three.", []),
        ('<EM class="g">Atg5</EM><sup>&#8722;/&#x2212;</sup>', "Atg5−/−", ["Atg5", "−/−"]),
        ("<italic>p62 </italic>&amp;lt; 5", "p62 &lt; 5", ["p62"]),
        ("P<0.05, n>3, R&D; a<b or c>d", "P<0.05, n>3, R&D; a<b or c>d", []),
        ("Atg5<tm1Nmz> H2<b> mice", "Atg5<tm1Nmz> H2<b> mice", []),
        ("<p>Oca2<p> mice", "Oca2<p> mice", []),
    ],
)
def test_html_becomes_text_and_markup(read, styles, html, text, marked):
    (caption,) = read(json.dumps({"caption": html, "title": "On <i>Atg5</i>"}))
    assert (caption.text, caption.title) == (text, "On Atg5")
    assert [stretch for stretch, _ in styles(caption)] == marked


@pytest.mark.parametrize(
    "mention",
    [
        {"start": 23, "end": 33},
        {"start": 20, "end": 37},
        {"start": 23, "end": 33, "text": "TNF&alpha;"},
        {"start": 6, "end": 10, "text": "TNFα"},
    ],
)
def test_annotations_follow_their_text_out_of_the_html(read, links, mention):
    html = "<p><b>p62</b> &amp; <i>TNF&alpha;</i></p>"
    (caption,) = read(json.dumps({"text": html, "mentions": [mention]}))
    assert links(caption) == [("TNFα", "gene", ())]


def test_a_text_that_comes_with_markup_is_plain_already(read):
    assert read(json.dumps({"text": "<b>p62</b>", "markup": []}))[0].text == "<b>p62</b>"


def test_entities_that_the_models_found_are_not_the_files(read):
    cell = HELA | {"type": "cell", "identifiers": ["CVCL_0030"]}
    (given,) = read(json.dumps({"text": TEXT, "entities": [cell]}))
    assert given.other_entities == (Entity(15, 19, "CVCL_0030"),)
    (found,) = read(json.dumps({"text": TEXT, "entities": [cell | {"status": "suggestion"}]}))
    assert found.other_entities == ()


def test_each_limit_is_named_truly(read, monkeypatch):
    document = {"id": "d", "passages": [{"offset": 0, "text": "p62"}]}
    line = json.dumps({"text": "p62 blot"})
    monkeypatch.setattr(limits, "MAX_LINE_LENGTH", len(line))
    assert len(read(f"{line}\r\n{line}\r\n")) == 2
    assert len(read(json.dumps({"documents": [document]}))) == 1
    with pytest.raises(InputError, match="line 1: it is longer than the limit of 20 characters"):
        read(f" {line}\n{line}\n")
    monkeypatch.setattr(limits, "MAX_WHOLE_FILE_SIZE", 50)
    assert len(read(f"{line}\n" * 9)) == 9
    for indent in (None, 1):
        with pytest.raises(InputError, match="the limit for JSON that is read whole, as BioC"):
            read(json.dumps({"documents": [document]}, indent=indent))
