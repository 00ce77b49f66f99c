import gzip
import io
import tarfile

import pytest
from PIL import Image

from bioid_core.formats import Source, limits, read_captions
from bioid_core.formats.files.images import LONGEST_SIDE, screen_copy
from bioid_core.support.errors import InputError


def article(*links):
    figures = "".join(
        f"<fig><label>Figure {number}</label><caption><p>Blot of p62.</p></caption>"
        f'<graphic xmlns:xlink="http://www.w3.org/1999/xlink" xlink:href="{link}"/></fig>'
        for number, link in enumerate(links, 1)
    )
    return f"<article><body>{figures}</body></article>".encode()


def opened(content):
    return Image.open(io.BytesIO(content))


@pytest.fixture(params=["folder", "zip", "tar.gz"])
def packed(request, tmp_path, zipped):
    def packed(files):
        if request.param == "zip":
            return Source.of_bytes("x", zipped(files))
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content)
        if request.param == "folder":
            return tmp_path
        stream = io.BytesIO()
        with tarfile.open(fileobj=stream, mode="w") as archive:
            archive.add(tmp_path, ".")
        return Source.of_bytes("x", gzip.compress(stream.getvalue()))

    return packed


def test_images_are_found_in_whichever_format_they_came(packed, picture, colours):
    reports = []
    files = {
        "a/main.xml": article("pone.012.g001", "fig2.tif", "art/fig%203.eps", "fig4"),
        "a/pone.012.g001.gif": picture("blue", "GIF"),
        "a/pone.012.g001.jpg": picture("red", "JPEG"),
        "a/figures/fig2.PNG": picture("green"),
        "a/art/fig 3.tif": picture("blue", "TIFF"),
    }
    first, *others = read_captions([packed(files)], images=True, report=reports.append)
    assert colours(first) == {"Figure 1": "red", "Figure 2": "green", "Figure 3": "blue"}
    assert all(caption.paper is first.paper for caption in others)
    assert [message.rpartition(": ")[2] for message in reports] == ["found no image for Figure 4."]
    assert next(read_captions([packed(files)])).paper.figures == ()


def test_an_article_gets_no_image_of_another(packed, picture, colours, tmp_path):
    files = {
        "a/main.xml": article("fig1", "../b/fig1.png", tmp_path / "b/fig1.png"),
        "b/main.xml": article("fig1"),
        "b/fig1.png": picture("red"),
    }
    found = {c.article: colours(c) for c in read_captions([packed(files)], images=True)}
    assert found == {"a/main.xml": {}, "b/main.xml": {"Figure 1": "red"}}


def test_a_damaged_image_costs_only_itself(packed, picture, colours):
    reports = []
    files = {"main.xml": article("a", "b"), "a.png": picture("red")[:60], "b.png": picture("blue")}
    captions = list(read_captions([packed(files)], images=True, report=reports.append))
    assert (len(captions), colours(captions[0])) == (2, {"Figure 2": "blue"})
    assert 'left out the image of "Figure 1": it is damaged' in reports[0]


def test_files_uploaded_together(picture, colours):
    files = [("g1.jpg", picture("red", "JPEG")), ("main.xml", article("g1")), ("b.txt", b"p62")]
    captions = list(read_captions(Source.together([*files, ("g1.eps", b"%!PS")]), images=True))
    assert list(map(colours, captions)) == [{"Figure 1": "red"}, {}]
    with pytest.raises(InputError, match=r"g1\.jpg: it is an image"):
        list(read_captions(Source.together(files[:1])))


BIORXIV = """<manifest xmlns="http://manuscriptexchange.org">
<item type="article"><instance href="content/1.pdf"/><instance href="content/1.xml"/></item>
<item type="transfer-details"><instance href="transfer.xml"/></item></manifest>"""
NISO = """<manifest xmlns="https://manuscriptexchange.org/schema/manifest" xmlns:xlink="urn:xlink">
<item item-type="article-metadata"><instance xlink:href="content/1.xml"/></item>
<item item-type="manuscript"><instance xlink:href="content/1.pdf"/></item>
<item item-type="transfer"><instance xlink:href="transfer.xml"/></item></manifest>"""


@pytest.mark.parametrize("manifest", [BIORXIV, NISO])
@pytest.mark.parametrize("folder", ["", "unpacked/"])
def test_of_a_meca_package_only_the_article_is_read(packed, picture, colours, manifest, folder):
    files = {
        "mimetype": b"application/meca+zip",
        "manifest.xml": manifest.encode(),
        "transfer.xml": b"<transfer/>",
        "content/1.pdf": b"%PDF-",
        "content/1.xml": article("1_fig1.tif"),
        "content/1_fig1.tif": picture("red", "TIFF"),
    }
    source = packed({folder + name: content for name, content in files.items()})
    assert list(map(colours, read_captions([source], images=True))) == [{"Figure 1": "red"}]


def test_meca_without_figures_in_its_xml_gives_its_manuscript(zipped):
    files = {"manifest.xml": NISO, "content/1.xml": article(), "content/1.pdf": "Figure 1. p62."}
    assert [c.text for c in read_captions([Source.of_bytes("x", zipped(files))])] == ["p62."]


@pytest.mark.parametrize(
    ("colour", "mode", "format", "shown"),
    [
        ((0, 0, 0, 0), "RGBA", "PNG", (255, 255, 255)),
        ((0, 255, 255, 0), "CMYK", "TIFF", (255, 0, 0)),
        (32896, "I;16", "TIFF", (128, 128, 128)),
        (0, "1", "TIFF", (0, 0, 0)),
        ("blue", "P", "GIF", (0, 0, 255)),
    ],
)
def test_any_image_is_shown_in_its_colours(picture, colour, mode, format, shown):
    copy = opened(screen_copy(picture(colour, format, mode=mode)))
    assert (copy.format, copy.getpixel((5, 5))) == ("JPEG", pytest.approx(shown, abs=3))


def test_the_copy_is_small_upright_and_holds_every_part(picture):
    assert opened(screen_copy(picture("red", size=(4000, 40)))).size == (LONGEST_SIDE, 20)
    turned = Image.Exif()
    turned[0x0112] = 6
    assert opened(screen_copy(picture("red", "JPEG", exif=turned))).size == (90, 120)
    assert opened(screen_copy(picture("red"), picture("blue"))).size == (120, 180)


@pytest.mark.parametrize(
    ("limit", "cause"), [("MAX_IMAGE_PIXELS", "pixels"), ("MAX_IMAGE_SIZE", "MB")]
)
def test_images_are_bounded(picture, monkeypatch, limit, cause):
    monkeypatch.setattr(limits, limit, 100)
    with pytest.raises(InputError, match=f"more than .* {cause}, the limit"):
        screen_copy(picture("red"))


def test_an_article_has_a_limited_number_of_images(picture, monkeypatch):
    monkeypatch.setattr(limits, "MAX_IMAGES", 2)
    reports, files = [], [("main.xml", article("a", "a", "a")), ("a.png", picture("red"))]
    captions = list(read_captions(Source.together(files), images=True, report=reports.append))
    assert (len(captions), len(captions[0].paper.figures)) == (3, 2)
    assert reports == ["main.xml: left out the images past the limit of 2 for an article."]
