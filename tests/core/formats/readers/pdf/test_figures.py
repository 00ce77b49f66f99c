"""Each legend gets its own figure and its own place, or none."""

import io

import numpy as np
import pypdfium2 as pdfium
import pytest
from PIL import Image

from bioid_core.formats import Source, read_articles, read_file
from bioid_core.formats.files import images
from bioid_core.formats.pdf import page_picture

COLOURS = {"red": (1, 0, 0), "green": (0, 1, 0), "blue": (0, 0, 1)}
TEXT = "Cells were starved for two hours and stained for SQSTM1. Bars give the mean of fifty."


def legend(number):
    return f"<b>Figure {number}.</b> {TEXT}"


@pytest.fixture
def figures(read, monkeypatch):
    """For each label, the colour that fills its image, and the image's width over its height."""
    monkeypatch.setattr(images, "LONGEST_SIDE", 400)

    def figures(content):
        found = {}
        for figure in read(content, images=True)[0].paper.figures:
            pixels = np.asarray(Image.open(io.BytesIO(figure.image))) > 127
            filling = [n for n, rgb in COLOURS.items() if (pixels == rgb).all(axis=2).mean() > 0.85]
            found[figure.label] = (*filling, pytest.approx(pixels.shape[1] / len(pixels), rel=0.06))
        return found

    return figures


def test_images_are_cut_only_when_asked_for(press, read):
    press.text(legend(1), press.picture(60))
    assert read(press.pdf())[0].paper.figures == ()


def test_figures_over_their_legends(press, figures):
    top = press.columns(60, 3)
    top = press.text(legend(1), press.picture(top + 10), left=150, width=300)
    for number, left, colour in ((2, 50, "green"), (3, 307, "blue")):
        bottom = press.picture(top + 15, left, 243, 243, COLOURS[colour])
        press.body(press.text(legend(number), bottom, left, 243) + 10, 3, left=left, width=243)
    assert figures(press.pdf()) == {
        "Figure 1": ("red", 2.5),
        "Figure 2": ("green", 1),
        "Figure 3": ("blue", 1),
    }


def test_figures_under_their_legends(press, figures):
    top = press.body(60, 5)
    for number, colour in enumerate(("red", "green"), 1):
        top = press.picture(press.text(legend(number), top + 10) + 8, colour=COLOURS[colour])
    assert figures(press.pdf()) == {"Figure 1": ("red", 2.5), "Figure 2": ("green", 2.5)}


@pytest.mark.parametrize("left", [50, 430])
def test_a_figure_beside_its_legend(press, figures, left):
    top = press.columns(60, 3) + 10
    press.text(legend(1), top, left, 120)
    press.columns(press.picture(top, 50 if left > 50 else 190, 360, 240))
    assert figures(press.pdf()) == {"Figure 1": ("red", 1.5)}


@pytest.mark.parametrize("legend_first", [True, False])
def test_figures_that_fill_the_page_next_to_their_legends(press, figures, legend_first):
    press.body(60)
    for number, colour in enumerate(("red", "green"), 1):
        for is_legend in (legend_first, not legend_first):
            press.turn_page()
            if is_legend:
                press.body(press.text(legend(number), 60) + 20)
            else:
                press.picture(60, height=625, colour=COLOURS[colour])
    assert figures(press.pdf()) == {"Figure 1": ("red", 0.8), "Figure 2": ("green", 0.8)}


@pytest.mark.parametrize(
    ("pages", "expected"),
    [
        ([("", "red"), ("", "green")], ["red", "green"]),
        ([("Fig. 2", "red"), ("Fig. 1", "green")], ["green", "red"]),
        ([("", "red"), ("", "green"), ("", "blue")], []),
        ([("", "red")], []),
    ],
    ids=["in order", "labelled", "one too many", "one too few"],
)
def test_figure_pages_after_a_list_of_legends(press, figures, pages, expected):
    top = press.text("Figure legends", press.body(60) + 20)
    press.text(legend(2), press.text(legend(1), top + 10) + 10)
    for tag, colour in pages:
        press.turn_page()
        press.text(tag, 60)
        press.picture(110, height=500, colour=COLOURS[colour])
    assert figures(press.pdf()) == {f"Figure {n}": (c, 1) for n, c in enumerate(expected, 1)}


def test_a_watermark_is_no_figure(press, figures):
    press.canvas.setFillGray(0.9)
    press.canvas.circle(300, 300, 150, stroke=0, fill=1)
    press.canvas.setFillGray(0)
    press.text(legend(1), press.body(60) + 20)
    assert figures(press.pdf()) == {}


def turned(content, degrees, *, shown_upright):
    """The page drawn at an angle on a new one, as a landscape page is."""
    source, result = pdfium.PdfDocument(content), pdfium.PdfDocument.new()
    width, height = (800, 600) if degrees % 180 else (600, 800)
    page = result.new_page(width, height)
    form = source.page_as_xobject(0, result).as_pageobject()
    matrix = pdfium.PdfMatrix().translate(-300, -400).rotate(degrees, ccw=True)
    form.transform(matrix.translate(width / 2, height / 2))
    page.insert_obj(form)
    page.gen_content()
    page.set_rotation(degrees if shown_upright else 0)
    result.save(stream := io.BytesIO())
    result.close()
    source.close()
    return stream.getvalue()


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
@pytest.mark.parametrize("shown_upright", [True, False])
def test_a_turned_page_gives_an_upright_figure_and_place(
    press, read, figures, monkeypatch, degrees, shown_upright
):
    press.body(press.text(legend(1), press.picture(60, width=400), width=300) + 20)
    content = turned(press.pdf(), degrees, shown_upright=shown_upright)
    assert [caption.text for caption in read(content)] == [TEXT]
    assert figures(content) == {"Figure 1": ("red", 2)}
    monkeypatch.undo()
    source = Source.of_bytes("paper.pdf", content)
    (region,) = next(read_file(source)).places[0].regions
    assert (region.page, region.boxes) == (1, (pytest.approx((50, 269, 345, 288), abs=8),))
    pixels = np.asarray(Image.open(io.BytesIO(page_picture(source, region)))).astype(int)
    rows, _ = np.nonzero(abs(pixels - (213, 94, 0)).sum(axis=2) < 30)
    assert np.percentile(rows, [10, 90]) * 800 / len(pixels) == pytest.approx((266, 290), abs=4)


def numbered_pages(press, pages):
    """Each page from its parts: a legend's number, a colour for a picture, or "text"."""
    press.columns(60, 24)
    for parts in pages:
        press.turn_page()
        top = 60
        for part in parts:
            if part in COLOURS:
                top = press.picture(
                    top, height=500 if len(parts) < 3 else 250, colour=COLOURS[part]
                )
            elif part == "text":
                top = press.columns(top + 10, 4) + 10
            else:
                top = press.text(legend(part), top) + 10


@pytest.mark.parametrize(
    ("pages", "expected", "unpaired"),
    [
        (
            [["red", "text"], [1, "text"], ["green", "text"], [2, "text"], ["blue"], [3, "text"]],
            {1: "red", 2: "green", 3: "blue"},
            [],
        ),
        ([["text"], [1, "text"], ["green"], [2, "text"]], {2: "green"}, []),
        ([["red"], [1, "green", 2, "text"]], {1: "red", 2: "green"}, []),
        ([["red", 1], ["green"], [2, "text"], ["blue"]], {1: "red", 2: "green"}, [5]),
        ([["red"], ["text", 1, "text"], ["green"]], {}, [2, 4]),
    ],
    ids=["overleaf", "one is lacking", "over the next figure", "one too many", "in doubt"],
)
def test_pictures_follow_the_papers_pattern(press, figures, pages, expected, unpaired):
    numbered_pages(press, pages)
    content = press.pdf()
    found = {label: figure[0] for label, figure in figures(content).items()}
    assert found == {f"Figure {number}": colour for number, colour in expected.items()}
    (article,) = read_file(Source.of_bytes("paper.pdf", content), images=True)
    assert [(each.label, each.page) for each in article.unpaired_figures] == [
        ("", page) for page in unpaired
    ]


def test_a_figure_that_its_legend_wraps_around(press, figures):
    bottom = press.text(f"{legend(1)} {TEXT * 3} They were", 60, 430, 120)
    press.picture(60, 50, 360, 120)
    press.columns(press.text(f"then washed. {TEXT} {TEXT}", max(bottom, 186)) + 20)
    assert figures(press.pdf()) == {"Figure 1": ("red", 3)}


@pytest.mark.parametrize("with_images", [False, True])
def test_the_lettering_in_every_direction(press, read, with_images):
    press.body(press.text(legend(1), press.picture(60)) + 20)
    press.lines(["anti-ULK1", "50", "anti-ULK1"], 90, 400, size=7)
    for left, angle, name in ((150, 45, "Atg5 KO"), (165, 45, "siBECN1"), (300, 90, "LC3 puncta")):
        press.canvas.saveState()
        press.canvas.translate(left, 650)
        press.canvas.rotate(angle)
        press.canvas.drawString(0, 0, name)
        press.canvas.restoreState()
    body, lettering = read(press.pdf(), images=with_images)[0].paper.passages
    assert (lettering.kind, lettering.label, body.kind) == ("lettering", "Figure 1", "paragraph")
    names = ["anti-ULK1", "WT KO", "Time (min)", "Atg5 KO", "siBECN1", "LC3 puncta"]
    assert lettering.text.split("\t") == names


def test_legends_that_head_the_page_after_their_figures_in_a_real_paper(shared):
    (article,) = read_articles([shared / "samples/figures/emborep-00030"], images=True)
    assert [figure.page for figure in article.figures] == [3, 4, 5, 7, 9, 11]
    assert any("AT4G14548" in p.text for p in article.passages if p.label == "Figure 1")
