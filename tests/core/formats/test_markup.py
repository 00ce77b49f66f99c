"""Markup stays on its characters, and panels within their text, through every format."""

import json
from dataclasses import replace
from html import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bioid_core.text.article import Article
from bioid_core.text.captions import Caption, Entity
from bioid_core.text.markup import STYLES, Styled
from bioid_core.text.panels import find_panels

PIECES = ["(A) ", "(B–C) ", "a, ", "b ", "Atg5", "−/−", "𝛽", " ", "\n", "\xa0", ". ", "<b>", "&lt;"]
RUNS = st.lists(
    st.tuples(st.sampled_from(PIECES), st.lists(st.sampled_from(STYLES), max_size=2, unique=True)),
    max_size=10,
).map(lambda runs: [("Blot ", []), *runs])
WORD = {
    "italic": "<i/>",
    "bold": "<b/>",
    "sup": '<vertAlign val="superscript"/>',
    "sub": '<vertAlign val="subscript"/>',
}
HTML = {"italic": "i", "bold": "b", "sup": "sup", "sub": "sub"}
TEI = {"italic": "italic", "bold": "bold", "sup": "superscript", "sub": "subscript"}


def tagged(runs, wrap):
    parts = []
    for text, styles in runs:
        part = escape(text)
        for style in styles:
            part = wrap(style, part)
        parts.append(part)
    return "".join(parts)


def saved(format, runs, zipped):
    html = tagged(runs, lambda style, text: f"<{HTML[style]}>{text}</{HTML[style]}>")
    if format == "json":
        return json.dumps({"text": f"<p>{html}</p>"})
    if format == "page":
        return f"<html><figure><figcaption>Figure 1. {html}</figcaption></figure></html>"
    if format == "jats":
        inner = tagged(runs, lambda style, text: f"<{style}>{text}</{style}>")
        return f"<article><fig><caption><p>{inner}</p></caption></fig></article>"
    if format == "tei":
        inner = tagged(runs, lambda style, text: f'<hi rend="{TEI[style]}">{text}</hi>')
        return f"<TEI><figure><head>Fig. 1</head><figDesc>{inner}</figDesc></figure></TEI>"
    inner = "".join(
        f"<r><rPr>{''.join(map(WORD.get, styles))}</rPr><t>{escape(text)}</t></r>"
        for text, styles in [("Figure 1. ", []), *runs]
    )
    return zipped({"word/document.xml": f"<document><p>{inner}</p></document>"})


def letters(text, markup):
    """Each character that shows, with its styles."""
    return [
        (character, {m.style for m in markup if m.start <= at < m.end})
        for at, character in enumerate(text)
        if not character.isspace()
    ]


def assert_within(caption):
    for stretch in (*caption.markup, *find_panels(caption.text, caption.markup)):
        assert 0 <= stretch.start < stretch.end <= len(caption.text)


@pytest.mark.parametrize("format", ["jats", "word", "page", "tei", "json"])
@settings(max_examples=40)
@given(runs=RUNS)
def test_every_reader_keeps_markup_on_its_characters(read, zipped, format, runs):
    # In Word no text is raised and lowered at once.
    runs = [
        (text, [s for s in styles if s != "sub" or "sup" not in styles]) for text, styles in runs
    ]
    (caption,) = read(saved(format, runs, zipped))
    assert letters(caption.text, caption.markup) == letters(*Styled.of_runs(runs))
    assert_within(caption)


@pytest.mark.parametrize("format", ["jsonl", "tsv", "csv", "xlsx", "bioc", "bioc-json", "pubtator"])
@settings(max_examples=15)
@given(runs=RUNS, complete=st.sampled_from([True, False, None]))
def test_every_export_reads_back_as_it_was(read, written, format, runs, complete):
    text, markup = Styled.of_runs(runs)
    entities = (Entity(0, 2, "NCBI taxon:10090"), Entity(2, 4, "cell:ot"))
    captions = [
        Caption(
            id="#1",
            article=article,
            text=text,
            markup=markup,
            complete=complete,
            other_entities=entities,
            paper=Article(pmid=pmid),
        )
        for article, pmid in (("PMC1", "11"), ("10.1000/x1", "12"))
    ]
    reports = []
    content = written(captions, format)
    for again, caption in zip(read(content, reports), captions, strict=True):
        assert again == replace(caption, text=again.text, doi=again.doi)
        assert letters(again.text, again.markup) == letters(text, markup)
        assert again.paper.pmid == caption.paper.pmid
        assert_within(again)
    assert reports == []
    for line in content.splitlines() if format == "jsonl" else ():
        assert all(0 <= p["start"] < p["end"] <= len(text) for p in json.loads(line)["panels"])


@given(runs=RUNS)
def test_lines_keep_their_markup(runs):
    whole = Styled.of_runs(runs)
    assert [each for line in whole.lines() for each in letters(*line)] == letters(*whole)
