from itertools import islice

import pytest

from bioid_core.formats import read_captions


@pytest.mark.parametrize(
    ("name", "article", "captions", "annotations"),
    [
        ("jats/elife04953.xml", "10.7554/eLife.04953", 25, 0),
        ("jats/elife05031.xml", "10.7554/eLife.05031", 6, 0),
        ("jats/journal.pbio.1001199.xml", "10.1371/journal.pbio.1001199", 8, 0),
        ("jats/pone.0046493.nxml", "PMC3460867", 4, 0),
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
    assert read(written(gold, "bioc")) == gold
