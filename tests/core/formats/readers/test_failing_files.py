"""Files that an earlier reader got wrong. The PDFs among them are tested with their reader."""

import csv
from pathlib import Path

import pytest

from bioid_core.formats import read_captions

FOLDER = Path(__file__).parents[1] / "failing"
with (FOLDER / "EXPECTED.tsv").open(encoding="utf-8") as table:
    EXPECTED = {row["file"]: row["must_be"] for row in csv.DictReader(table, delimiter="\t")}


@pytest.mark.parametrize("name", [name for name in EXPECTED if name.endswith((".docx", ".json"))])
def test_legends(name):
    captions = read_captions([FOLDER / name])
    assert " || ".join(f"{c.figure}: {c.text}" for c in captions) == EXPECTED[name]


def test_spans_from_doccano(links):
    captions = read_captions([FOLDER / "doccano-label.jsonl"])
    assert [[text for text, *_ in links(c)] for c in captions] == [["BECN1", "ULK1"], ["LAMP1"]]


def test_an_allele_is_a_superscript(styles):
    (caption,) = read_captions([FOLDER / "allele-zebrafish.xml"])
    assert styles(caption) == [("aplnmu267", "italic"), ("mu267", "sup")]
