import json

import pytest

from bioid_core.formats import Source, holding, read_articles, read_captions, read_file
from bioid_core.support.errors import InputError


def listed(count, last=""):
    mention = {"start": 0, "end": 3, "kind": "gene", "identifiers": ["NCBI gene:8878"]}
    records = (
        {
            "article": f"PMC{1 + number // 3}",
            "title": "Autophagy",
            "text": f"p62 in <i>β</i> cells {number}",
            "mentions": [mention | {"note": "seen"}],
        }
        for number in range(count)
    )
    return ("\n".join(map(json.dumps, records)) + last).encode()


def test_rows_that_lie_apart_are_one_article_and_captions_keep_their_order():
    table = "article,figure,caption,doi\nA,1,p62,\nB,1,LC3,\nA,2,Atg5,10.5555/a\n"
    source = Source.of_bytes("list.csv", table.encode())
    first, second = read_file(source)
    assert (first.name, first.doi, second.name) == ("A", "10.5555/a", "B")
    assert [(c.text, c.doi) for c in first.captions] == [("p62", first.doi), ("Atg5", first.doi)]
    assert not first.is_named_by_file
    assert [caption.text for caption in read_captions([source])] == ["p62", "LC3", "Atg5"]


def test_files_of_one_name_are_two_articles(tmp_path):
    paths = [tmp_path / folder / "legends.txt" for folder in "ab"]
    for path in paths:
        path.parent.mkdir()
        path.write_text(f"Figure 1. Blot of gene {path.parent.name}.")
    names = ["legends.txt", "legends (2).txt"]
    articles = list(read_articles(paths))
    assert [(a.name, a.is_named_by_file) for a in articles] == [(name, True) for name in names]
    assert [caption.article for caption in read_captions(paths)] == names


def test_a_long_list_is_parsed_once_and_comes_back_whole(monkeypatch):
    source, reports = Source.of_bytes("list", listed(40, '\n{"text": ""}')), []
    short = list(read_articles([source]))
    monkeypatch.setattr(holding, "_CAPTIONS_IN_MEMORY", 6)
    long = list(read_articles([source], report=reports.append))
    assert long == short
    assert [(a.name, a.captions[0].paper.pmcid) for a in long] == [(a.name, a.name) for a in short]
    assert (len(long), len(reports)) == (14, 1)


def test_a_long_list_that_fails_at_its_end_gives_nothing(monkeypatch):
    monkeypatch.setattr(holding, "_CAPTIONS_IN_MEMORY", 6)
    bad, errors = Source.of_bytes("bad", listed(40, '\n{"text')), []
    good = Source.of_bytes("good", b"Figure 1. p62.")
    assert [a.name for a in read_articles([bad, good], failed=errors.append)] == ["good"]
    assert "bad: line 41" in str(errors[0])
    with pytest.raises(InputError, match="line 41"):
        next(read_file(bad))


def test_images_and_passages_wait_on_disk_too(monkeypatch, zipped, picture):
    figure = '<fig><label>Figure 1</label><caption><p>p62</p></caption><graphic href="a"/></fig>'
    papers = f"<article><body><p>In mice.</p>{figure}</body></article>" * 3
    files = {"set.xml": f"<pmc-articleset>{papers}</pmc-articleset>", "a.png": picture("red")}
    monkeypatch.setattr(holding, "_CAPTIONS_IN_MEMORY", 1)
    first, _, last = read_articles([Source.of_bytes("set.zip", zipped(files))], images=True)
    assert (len(first.figures), len(first.passages)) == (1, 1)
    assert (last.figures, last.passages) == (first.figures, first.passages)
