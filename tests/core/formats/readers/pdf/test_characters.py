"""The same words and markup, however a file draws them."""

import random
from pathlib import Path

import pytest
import reportlab
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

from bioid_core.text.panels import find_panels

LINES = ["Figure 1. Blot of ATG5 in cells that were starved for two hours and", "then fed again."]
TEXT = " ".join(LINES)[10:]


def marked(caption):
    return [(caption.text[m.start : m.end], m.style) for m in caption.markup]


def test_markup_and_greek_from_the_symbol_font(press, read):
    press.text(
        "<b>Figure 1. Loss of <i>Atg5</i>.</b> <i>Atg5</i><super>fl/fl</super> cells got "
        "TNF<greek>a</greek> and H<sub>2</sub>O<sub>2</sub>; NF-<greek>k</greek>B rose.",
        300,
    )
    (caption,) = read(press.pdf())
    assert caption.text == "Loss of Atg5. Atg5fl/fl cells got TNFα and H2O2; NF-κB rose."
    assert marked(caption) == [
        ("Loss of Atg5.", "bold"),
        ("Atg5", "italic"),
        ("Atg5", "italic"),
        ("fl/fl", "sup"),
        ("2", "sub"),
        ("2", "sub"),
    ]


@pytest.mark.parametrize("citation", ["3", "3,4", "12–15"])
def test_a_citation_is_no_part_of_a_name_in_legend_or_body(press, read, citation):
    sentence = f"Yeast cells lacking ATG1<super>{citation}</super> were starved."
    press.text(f"Figure 1. {sentence}", press.body(60, after=sentence) + 40)
    (caption,) = read(press.pdf())
    assert marked(caption) == [(citation, "sup")]
    assert caption.text[: caption.markup[0].start].endswith(" ATG1")
    assert f"lacking ATG1 {citation} were" in caption.paper.passages[-1].text


def test_fonts_that_do_not_say_that_they_are_bold_or_italic(press, read):
    for name, file in (("F1", "Vera"), ("F2", "VeraBd"), ("F3", "VeraIt")):
        font = TTFont(name, Path(reportlab.__file__).parent / "fonts" / f"{file}.ttf")
        font.face.name, font.face.flags, font.face.italicAngle = name.encode(), 4, 0
        pdfmetrics.registerFont(font)
    press.text(
        'Figure 1. <font name="F2">Blots.</font> In <font name="F3">daf-2 flies</font>.',
        300,
        font="F1",
    )
    (caption,) = read(press.pdf())
    assert marked(caption) == [("Blots.", "bold"), ("daf-2 flies", "italic")]


def test_bold_and_italic_that_are_faked(press, read):
    text = press.canvas.beginText(50, 500)
    text.textOut("Figure 1. Loss of ")
    text.setTextTransform(1, 0, 0.25, 1, 144, 500)
    text.textOut("Atg5")
    text.setTextTransform(1, 0, 0, 1, 173, 500)
    text.setTextRenderMode(2)
    text.textOut("(A)")
    press.canvas.drawText(text)
    (caption,) = read(press.pdf())
    assert marked(caption) == [("Atg5", "italic"), ("(A)", "bold")]


def at_size_one(press):
    press.canvas.scale(10, 10)
    press.canvas.setFont("Helvetica", 1)
    for row, line in enumerate(LINES):
        press.canvas.drawString(5, 50 - 1.4 * row, line)


def in_a_scaled_form(press):
    press.canvas.beginForm("inner")
    press.lines(LINES, 300, size=14)
    press.canvas.endForm()
    press.canvas.scale(0.6, 0.6)
    press.canvas.doForm("inner")


def word_by_word_and_backwards(press):
    for row, line in reversed(list(enumerate(LINES))):
        for start in reversed([0] + [at + 1 for at, c in enumerate(line) if c == " "]):
            left = 50 + pdfmetrics.stringWidth(line[:start], "Helvetica", 10)
            press.lines([line[start:].split()[0]], 300 + 14 * row, left)


def with_a_name_drawn_last(press):
    before, after = LINES[0].split("ATG5")
    for text, start in ((before, ""), (after, f"{before}ATG5")):
        press.lines([text], 300, 50 + pdfmetrics.stringWidth(start, "Helvetica", 10))
    press.lines(LINES[1:], 314)
    press.lines(["ATG5"], 300, 50 + pdfmetrics.stringWidth(before, "Helvetica", 10))


def twice_for_a_shadow(press):
    press.lines(LINES, 300)
    press.lines(LINES, 300.3, 50.3)


def letter_spaced(press):
    for row, line in enumerate(LINES):
        press.canvas.drawString(50, 500 - 16 * row, line, charSpace=1.6)


def under_a_watermark(press):
    press.lines(LINES, 300)
    press.lines(["DRAFT"], 250, 100, size=50)
    press.canvas.rotate(40)
    press.lines(["For peer review only"], 500, 300, size=30)


def sideways_under_an_upright_head(press):
    press.lines(["An invented journal, whose running head is longer than the legend"] * 3, 5)
    press.canvas.translate(800, 0)
    press.canvas.rotate(90)
    press.lines(LINES, 400)


def on_a_cropped_page(press):
    press.lines(LINES, 300, 120)
    press.lines(["Figure 9. A printer's mark outside the page."], 5)
    press.canvas.setCropBox((100, 100, 600, 700))


@pytest.mark.parametrize(
    "draw",
    [
        at_size_one,
        in_a_scaled_form,
        word_by_word_and_backwards,
        with_a_name_drawn_last,
        twice_for_a_shadow,
        letter_spaced,
        under_a_watermark,
        sideways_under_an_upright_head,
        on_a_cropped_page,
    ],
)
def test_ways_to_draw_a_legend(press, read, draw):
    draw(press)
    assert [(c.id, c.text, c.markup) for c in read(press.pdf())] == [("Figure 1", TEXT, ())]


def test_a_drawn_symbol_does_not_cut_a_line(press, legends):
    press.lines(LINES[:1], 300)
    press.lines(["then fed (open"], 314)
    press.lines(["circles) or not."], 314, left=170)
    assert legends(press) == {"Figure 1": f"{LINES[0][10:]} then fed (open circles) or not."}


def test_an_accent_drawn_over_its_letter(press, legends):
    press.lines(["Figure 1. Cells from Gene"], 300)
    left = 50 + pdfmetrics.stringWidth("Figure 1. Cells from Gen", "Helvetica", 10)
    press.lines(["`"], 300, left + 1)
    press.lines(["ve."], 300, left + 5.56)
    assert legends(press) == {"Figure 1": "Cells from Genève."}


@pytest.mark.parametrize("seed", range(25))
def test_markup_stays_on_its_words_wherever_the_lines_break(press, read, seed):
    chance = random.Random(seed)
    tags = {"i": "italic", "b": "bold", "super": "sup", "sub": "sub"}
    printed, plain, expected = [], [], []
    for letter in "ABCD":
        for word in [f"({letter})", "Blots", *chance.choices(["of", "ATG5", "µM", "fifty"], k=15)]:
            tag = chance.choice([*tags, *[""] * 8])
            printed.append(f"{word} x<{tag}>y2</{tag}>" if tag else word)
            plain.append(f"{word} xy2" if tag else word)
            expected += [("y2", tags[tag])] if tag else []
        printed.append("here.")
        plain.append("here.")
    font = chance.choice(["Times-Roman", "Helvetica"])
    setting = {"size": chance.uniform(7, 12), "pitch": chance.uniform(1.2, 2), "font": font}
    text = "Figure 1. " + " ".join(printed)
    press.text(
        text, 110, width=chance.uniform(180, 500), alignment=chance.choice([0, 4]), **setting
    )
    (caption,) = read(press.pdf())
    assert caption.text == " ".join(plain)
    assert marked(caption) == expected
    panels = find_panels(caption.text, caption.markup)
    assert " ".join(caption.text[p.start : p.end] for p in panels) == caption.text
    assert [panel.label for panel in panels] == list("ABCD")


def test_hyphens_at_line_ends_follow_the_papers_own_words(press, legends):
    press.body(60, after="Both pointed-end and barbed growth needs posterior filaments.")
    press.lines(["Figure 1. Caps on the pointed-", "end of the pos-", "terior actin."], 300)
    assert legends(press) == {"Figure 1": "Caps on the pointed-end of the posterior actin."}


@pytest.mark.parametrize("name", ["Pdcl", "daf", "Gnal", "sc1", "abc-2", "Mkj"])
def test_a_name_alone_in_its_font_is_not_taken_for_greek(press, legends, name):
    pdfmetrics.registerFont(TTFont(name, Path(reportlab.__file__).parent / "fonts" / "VeraIt.ttf"))
    press.text(f'Figure 1. Loss of <font name="{name}">{name}</font>.', 300)
    assert legends(press) == {"Figure 1": f"Loss of {name}."}


def test_a_hidden_bookmark_over_the_label(press, legends):
    press.canvas.setFillColorRGB(1, 1, 1)
    press.lines(["Blot of ATG5 in starved cells"], 300)
    press.canvas.setFillColorRGB(0, 0, 0)
    press.lines(["Figure 1", "Blot of ATG5 in starved cells."], 300, font="Helvetica-Bold")
    assert legends(press) == {"Figure 1": "Blot of ATG5 in starved cells."}


# For each code, the left, bottom, right and top of what an old symbol font draws for it.
SHAPES = {
    "a": (40, -10, 600, 500),
    "b": (60, -220, 520, 740),
    "m": (30, -220, 560, 500),
    "5": (60, 160, 770, 360),
    "6": (60, 0, 770, 700),
    "0": (30, 45, 260, 560),
    "9": (30, 420, 200, 740),
}


def with_symbols(line, font):
    """A PDF whose font draws its own shapes, and names no character. They stand between bars."""
    parts = (
        f"/F{n % 2} 10 Tf <{part.encode().hex()}> Tj" for n, part in enumerate(line.split("|"))
    )
    glyphs = " ".join(f"/G{ord(code)} {6 + n} 0 R" for n, code in enumerate(SHAPES))
    codes = " ".join(f"{ord(code)} /G{ord(code)}" for code in SHAPES)
    own = (
        "/Subtype/Type3/FontBBox[0 -250 1000 750]/FontMatrix[.001 0 0 .001 0 0]/FirstChar 48"
        f"/LastChar 109/Widths[{'780 ' * 62}]/CharProcs<<{glyphs}>>"
        f"/Encoding<</Differences[{codes}]>>"
    )
    streams = [f"BT 50 500 Td {' '.join(parts)} ET"] + [
        f"780 0 {a} {b} {c} {d} d1 {a} {b} {c - a} {d - b} re f" for a, b, c, d in SHAPES.values()
    ]
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Count 1/Kids[3 0 R]>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 5 0 R/Resources<</Font<<"
        "/F0<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>/F1 4 0 R>>>>>>",
        f"<</Type/Font{f'/Subtype/Type1/BaseFont/{font}' if font else own}>>",
        *(f"<</Length {len(each)}>>stream\n{each}\nendstream" for each in streams),
    ]
    body = "".join(f"{n} 0 obj\n{each}\nendobj\n" for n, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n".encode()


@pytest.mark.parametrize(
    ("line", "font", "expected"),
    [
        ("Blot of |b|-casein and |a|-actinin.", "", "Blot of β-casein and α-actinin."),
        ("Bar, 5 |m|m.", "", "Bar, 5 μm."),
        ("Mean |6| SD of n |5| 3.", "", "Mean ± SD of n = 3."),
        ("(A|0|) and (B|9|) are enlarged.", "", "(A′) and (B′) are enlarged."),
        ("IFN-|g| (n |5| 3, P |,| 0.05).", "MathematicalPi-One", "IFN-γ (n = 3, P < 0.05)."),
        ("Blot of |a|-tubulin.", "AdvP4C4E51", "Blot of α-tubulin."),
        ("Bar, 5 |m|m.", "AdvP4C4E51", "Bar, 5 μm."),
        ("Lanes |a| to |b|, 5 at 900|g|.", "AdvP4C4E51", "Lanes a to b, 5 at 900g."),
        ("The |k|-means of |5| mice.", "Times-Italic", "The k-means of 5 mice."),
    ],
)
def test_older_symbol_fonts(read, line, font, expected):
    assert read(with_symbols(f"Figure 1. {line}", font))[0].text == expected
