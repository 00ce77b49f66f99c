import json
import re
from difflib import SequenceMatcher
from itertools import islice

import pytest

from bioid_core.formats import read_captions


@pytest.mark.parametrize(
    ("name", "article", "captions", "annotations"),
    [
        ("jats/elife04953.xml", "10.7554/eLife.04953", 25, 0),
        ("jats/elife05031.xml", "10.7554/eLife.05031", 6, 0),
        ("jats/journal.pbio.1001199.xml", "10.1371/journal.pbio.1001199", 20, 0),
        ("jats/pone.0046493.nxml", "PMC3460867", 4, 0),
        ("articles/oai-bmc-sysbiol.xml", "PMC2789071", 4, 0),
        ("articles/grobid-jner.tei.xml", "10.1186/s12984-016-0129-6", 4, 0),
        ("articles/meca-medrxiv-24301711.zip", "10.1101/2024.01.24.24301711", 1, 0),
        ("bioc/22429397_full_240916.json", "PMC3446384", 8, 41),
        ("bioc/3757249_v0.xml", "PMC3757249", 4, 53),
        ("pubtator/22429397_abstract_240916.pubtator", "22429397", 1, 8),
    ],
)
def test_samples(shared, name, article, captions, annotations):
    found = list(read_captions([shared / "samples" / name]))
    assert [caption.article for caption in found] == [article] * captions
    assert sum(len(caption.annotations) for caption in found) == annotations
    assert not any("DOI:" in caption.text for caption in found)


def test_annotations_outside_the_text_are_each_reported(shared):
    reports = []
    path = shared / "samples/pubtator/22429397_full_240916.pubtator"
    list(read_captions([path], report=reports.append))
    assert sum("outside the text" in message for message in reports) == 626


def test_bioid_gold_survives_export(shared, read, written):
    reports = []
    gold = list(islice(read_captions([shared / "bioid/dev.tar.gz"], report=reports.append), 300))
    assert reports == []
    again = read(written(gold, "bioc"))
    for annotation in (each for caption in again for each in caption.annotations):
        annotation.details.pop("variant", None)  # An export adds what is written with the name.
    assert again == gold


def words(text):
    return re.findall(r"\w+", text)


@pytest.mark.parametrize("name", ["ms-hatfield", "ms-particulates", "ms-tomkovich-ppi"])
def test_word_manuscripts(shared, name):
    path = shared / f"samples/articles/{name}.docx"
    captions = {caption.figure: caption for caption in read_captions([path])}
    for legend in json.loads(path.with_suffix(".legends.json").read_text(encoding="utf-8")):
        caption = captions[f"Figure {legend['figure']}"]
        assert (
            SequenceMatcher(None, words(legend["text"]), words(caption.text), False).ratio() > 0.97
        )
    assert len(caption.paper.abstract) > 1000
    assert any("ethods" in paragraph.section for paragraph in caption.paper.passages)


def test_a_saved_page_gives_what_its_jats_does(shared):
    paths = (shared / "samples/articles" / n for n in ("html-f1000-3-305.html", "f1000-3-305.xml"))
    page, jats = (
        [(c.figure, re.sub(r"\s", "", c.text)) for c in read_captions([p])] for p in paths
    )
    assert page == jats


def test_every_figure_of_a_folder_gets_its_image(shared):
    captions = list(read_captions([shared / "samples/figures/elife-30274-v1"], images=True))
    assert [figure.label for figure in captions[0].paper.figures] == [c.figure for c in captions]
