"""A paper's images come with it, or later, and can be mended."""

from dataclasses import replace

import pytest

from bioid_app.articles.images import FOLDER, image_path, sound_image
from bioid_app.importing import awaited
from bioid_app.importing.copies import Copy
from bioid_core import formats
from bioid_core.text.article import Figure


def with_images(shelf, **images):
    figures = tuple(Figure(f"Figure {name[-1]}", image) for name, image in images.items())
    return shelf.paper(shelf.liver[:2], pmcid="PMC7", figures=figures)


def images(shelf):
    (article,) = shelf.all()
    return [sound_image(article.images.get(at, "")) for at in article.captions]


def test_an_image_that_cannot_be_written_is_reported_and_written_later(any_shelf, home):
    shelf = any_shelf
    (home / FOLDER).touch()
    assert shelf.add(with_images(shelf, f1=b"one")).captions == 2
    awaited.bring_images(shelf.store)
    (message,), _ = awaited.failures(shelf.store, 1)
    assert message.startswith("PMC7 lacks 1 image. Cannot write")
    (home / FOLDER).unlink()
    awaited.bring_images(shelf.store)
    assert (images(shelf), awaited.failures(shelf.store, 1)) == ([b"one", None], ([], []))


def test_fetching_goes_on_from_the_store_and_is_repeated_only_on_request(shelf, monkeypatch):
    replies = [(Figure("Figure 1", b"one"), Figure("Figure 2", b"two")), ()]
    monkeypatch.setattr(formats, "fetch_figures", lambda article: replies.pop())
    shelf.add(fetched := Copy(with_images(shelf), is_fetched=True))
    for _ in "12":
        awaited.bring_images(shelf.store)
    assert "lacks 2 images" in awaited.failures(shelf.store, 1)[0][0]
    shelf.add(fetched)
    awaited.bring_images(shelf.store)
    assert images(shelf) == [b"one", b"two"]


@pytest.mark.parametrize("content", [None, b"", b"on"])
@pytest.mark.parametrize("again", [b"one", b"from another copy"])
def test_adding_the_paper_again_mends_a_lost_or_damaged_file(shelf, content, again):
    shelf.add(with_images(shelf, f1=b"one", f2=b"two"))
    path = image_path(next(iter(shelf.all()[0].images.values())))
    path.unlink() if content is None else path.write_bytes(content)
    shelf.add(with_images(shelf, f1=again, f2=b"another two"))
    assert images(shelf) == [again, b"two"]


def test_a_picture_is_replaced_if_it_is_another_figures_or_the_curator_says_so(shelf, home):
    shelf.add(with_images(shelf, f1=b"two"))
    shelf.add(right := with_images(shelf, f1=b"one", f2=b"two"))
    assert images(shelf) == [b"one", b"two"]
    shelf.add(replace(Copy(right), chosen_images={0: b"", 1: b"mine"}))
    assert images(shelf) == [None, b"mine"]
    assert len(list((home / FOLDER).glob("*.jpg"))) == 1
