"""Legends are read whole, in the layouts of journals and manuscripts."""

import textwrap

import pytest

from tests.core.formats.readers.pdf.wording import (
    HEAD,
    MANUSCRIPT,
    SECOND,
    TAIL,
    TITLE,
    WHOLE,
    A,
    B,
    body_page,
)


@pytest.mark.parametrize(
    ("printed", "label"),
    [
        ("Figure 1.", "Figure 1"),
        ("Fig. 1 |", "Fig. 1"),
        ("FIG 1", "FIG 1"),
        ("Fig.1:", "Fig.1"),
        ("Figure. 1", "Figure 1"),
        ("Figure 1 –", "Figure 1"),
        ("F I G U R E 1", "FIGURE 1"),
        ("F I G U R E 1 2", "FIGURE 12"),
        ("‹ Figure 1.", "Figure 1"),
        ("(See figure on previous page.) Fig. 1", "Fig. 1"),
        ("Figure 1 (on next page)", "Figure 1"),
        ("Extended Data Fig. 1 |", "Extended Data Fig. 1"),
        ("Supplementary Figure S1.", "Supplementary Figure S1"),
        ("Figure EV1.", "Figure EV1"),
        ("S1 Fig.", "S1 Fig"),
        ("Figure 1—figure supplement 1.", "Figure 1—figure supplement 1"),
    ],
)
def test_labels(press, legends, printed, label):
    press.columns(press.text(f"<b>{printed}</b> {WHOLE}", press.picture(60)) + 15)
    assert legends(press) == {label: WHOLE}


@pytest.mark.parametrize(
    "text", ["a Map of the locus. b Its transcripts.", "p53 binds.", "3D view."]
)
def test_a_bold_label_needs_no_mark_after_it(press, legends, text):
    press.columns(press.text(f"<b>Fig. 1</b> {text}", press.picture(60)) + 15)
    assert legends(press) == {"Fig. 1": text}


@pytest.mark.parametrize(
    "parts", [(HEAD, TAIL), (f"{TITLE} {A}", B), (f"{TITLE} {A[:60]}", A[61:], B)], ids=len
)
def test_a_legend_in_columns_under_a_wide_figure(press, legends, parts):
    top, width = press.picture(60), 514 / len(parts)
    for index, part in enumerate((f"<b>Fig. 1 |</b> {parts[0]}", *parts[1:])):
        press.text(part, top, 50 + index * width, width - 14, size=7)
    press.columns(top + 70)
    assert legends(press) == {"Fig. 1": WHOLE}


def test_a_title_that_spans_the_legends_columns(press, legends):
    top = press.text(f"<b>Figure 1. {TITLE}</b>", press.picture(60), size=9)
    press.text(A, top, 50, 243)
    press.columns(press.text(B, top, 307, 243) + 20)
    assert legends(press) == {"Figure 1": WHOLE}


def test_columns_that_are_drawn_row_by_row(press, legends):
    left = [
        "Figure 1. Blot of ATG5 in cells that were",
        "starved for two hours and then fed",
        "again.",
    ]
    right = [
        "We next asked whether the same holds in",
        "cells taken from the liver of old mice and",
    ] * 3
    for row, line in enumerate(right):
        press.lines(left[row : row + 1], 300 + 14 * row)
        press.lines([line], 300 + 14 * row, left=245)
    assert legends(press) == {"Figure 1": " ".join(left)[10:]}


def test_legends_side_by_side_stay_apart(press, legends):
    for left, text in ((50, f"Figure 1. {WHOLE}"), (307, f"Figure 2. {SECOND}")):
        press.text(text, press.picture(60, left, 243), left, 243)
    press.columns(360)
    assert legends(press) == {"Figure 1": WHOLE, "Figure 2": SECOND}


@pytest.mark.parametrize("left", [50, 430])
def test_a_legend_beside_its_figure(press, legends, left):
    press.picture(60, 50 if left > 50 else 180, 370, 260)
    press.text(f"<b>Figure 1.</b> {WHOLE}", 60, left, 120, alignment=4)
    press.columns(340)
    assert legends(press) == {"Figure 1": WHOLE}


def test_a_side_legend_that_widens_under_its_figure(press, legends):
    bottom = press.text(f"<b>Fig. 1.</b> {HEAD}", 60, 50, 120)
    press.picture(60, 180, 370, bottom - 64)
    press.columns(press.text(TAIL, bottom) + 15)
    assert legends(press) == {"Fig. 1": WHOLE}


@pytest.mark.parametrize("note", ["(legend continued on next page)", "(Continued)", ""])
@pytest.mark.parametrize("rest_first", [True, False])
def test_a_legend_goes_on_overleaf_without_a_label(press, legends, note, rest_first):
    body_page(press)
    bottom = press.text(f"<b>Figure 1.</b> {HEAD}", press.picture(60, height=630))
    press.text(f"<i>{note}</i>", bottom + 4, alignment=2)
    press.turn_page()
    press.text(TAIL, 60 if rest_first else 700)
    press.columns(110)
    reports = []
    assert legends(press, reports) == {"Figure 1": WHOLE}
    assert reports == []


@pytest.mark.parametrize(
    ("note", "label"),
    [
        ("Figure 1 continued on next page", "Figure 1 continued"),
        ("(Figure 1 continued on next page)", "Figure 1. (Continued)"),
        ("(Continued)", "FIGURE 1 | Continued"),
        ("", "Fig. 1 (cont.)"),
    ],
)
def test_a_legend_goes_on_overleaf_under_its_label(press, legends, note, label):
    body_page(press)
    press.text(note, press.text(f"<b>Figure 1.</b> {TITLE} {A}", press.picture(60, height=630)))
    press.turn_page()
    press.columns(press.text(B, press.text(f"<i>{label}</i>", 60) + 4) + 20)
    assert legends(press) == {"Figure 1": WHOLE}


def test_panels_as_paragraphs_with_hanging_letters(press, legends):
    top = press.text(f"<b>Figure 1. {TITLE}</b>", press.picture(60)) + 4
    for letter, text in (("A", A[4:]), ("B, C", B[4:])):
        press.text(letter, top)
        top = press.text(text, top, left=80, width=470)
    press.columns(press.text("Data information: Scale bars, 10 µm.", top + 4) + 20)
    expected = f"{TITLE} A {A[4:]} B, C {B[4:]} Data information: Scale bars, 10 µm."
    assert legends(press) == {"Figure 1": expected}


@pytest.mark.parametrize("legend", [WHOLE, WHOLE[:-1], SECOND], ids=["long", "no stop", "short"])
def test_a_legend_in_the_bodys_own_type(press, legends, legend):
    top = press.picture(press.body(60) + 10)
    top = press.text(f"Figure 1: {legend}", top, size=10, font="Times-Roman")
    press.body(top + 12)
    assert legends(press) == {"Figure 1": legend}


def test_a_bold_title_and_panel_paragraphs_in_the_bodys_own_type(press, legends):
    top = press.picture(press.body(60) + 10)
    for text in (f"<b>Figure 1. {TITLE}</b>", "Cells were starved.", A, B):
        top = press.text(text, top, size=10, font="Times-Roman") + 8
    press.body(top)
    assert legends(press) == {"Figure 1": f"{TITLE} Cells were starved. {A} {B}"}


@pytest.mark.parametrize("heading", ["Figure Legends", "FIGURE CAPTIONS", "7. Legends", ""])
@pytest.mark.parametrize("numbers", ["left", "right", "every fifth", "by page", None])
def test_a_list_of_legends_ends_a_double_spaced_manuscript(press, legends, heading, numbers):
    def wrapped(*paragraphs):
        return [line for text in paragraphs for line in textwrap.wrap(text, 88)]

    prose = (
        "The signal rose within the first hour in every clone and fell when food returned. " * 30
    )
    lines = wrapped(
        prose, "References", "1. An invented reference. Journal 3, 1-9 (2000).", heading
    )
    lines += wrapped(f"Figure 1. {TITLE}", "Cells were starved.", A, B, f"Figure 2. {WHOLE[:-1]}")
    lines += wrapped(f"Figure 3. {WHOLE} {WHOLE}", "Table 1. Strains.", "All are from this study.")
    for start in range(0, len(lines), 19):
        press.lines(["Invented et al., a running head"], 10)
        for row, line in enumerate(lines[start : start + 19]):
            number = row + 1 + (0 if numbers == "by page" else start)
            press.lines([line], 150 + 27.6 * row, 72, **MANUSCRIPT)
            if numbers and (numbers != "every fifth" or number % 5 == 0):
                press.lines(
                    [str(number)], 150 + 27.6 * row, 540 if numbers == "right" else 40, **MANUSCRIPT
                )
        press.lines([str(start // 19 + 1)], 745, 300)
        press.turn_page()
    assert legends(press) == {
        "Figure 1": f"{TITLE} Cells were starved. {A} {B}",
        "Figure 2": WHOLE[:-1],
        "Figure 3": f"{WHOLE} {WHOLE}",
    }


def test_legends_cross_pages_without_running_heads_and_numbers_typed_into_the_lines(press, legends):
    for lines in (
        ["Draft of May", "1 Results", "2 It rose, as in", "3 Figure 1. We went on.", "Page 1"],
        ["Draft of May", "4 Figure legends", "5 Figure 1. GFP-", "6 LC3 phos-", "Page 2"],
        ["Draft of May", "7 phorylation.", "8 Figure 2. Blot of p62.", "9 References", "Page 3"],
    ):
        press.lines(lines, 36)
        press.turn_page()
    assert legends(press) == {"Figure 1": "GFP-LC3 phosphorylation.", "Figure 2": "Blot of p62."}


def test_numbers_that_start_a_legends_lines_are_no_line_numbers(press, legends):
    lines = [
        "Figure 1. Cells were starved, in a medium without serum, for",
        "1 hour (lane one), or they were starved in the same way for",
    ]
    lines += [
        "2 hours (lane two), or they were starved in the same way for",
        "3 hours (lane three).",
    ]
    press.lines(lines)
    assert legends(press) == {"Figure 1": " ".join(lines)[10:]}


def test_legends_that_close_alike_at_one_height_keep_their_last_line(press, legends):
    closing = "Source data are available online for this figure."
    body_page(press)
    for number in (1, 2, 3):
        press.text(closing, press.text(f"Figure {number}. {WHOLE}", press.picture(60, height=640)))
        press.turn_page()
    assert list(legends(press).values()) == [f"{WHOLE} {closing}"] * 3


@pytest.mark.parametrize(
    ("title_size", "opening"), [(8, "Cells were starved."), (9, "A. Starved cells. B. Fed ones.")]
)
@pytest.mark.parametrize("title", [TITLE, f"{TITLE} It also stops growth.", ""])
def test_an_author_manuscript_as_pmc_sets_it(press, legends, title, title_size, opening):
    body = {"left": 156, "width": 370, "size": 10, "font": "Times-Roman", "pitch": 1.4}

    def turn_page():
        press.lines(["Novak et al."], 20, 90, size=8)
        press.canvas.rotate(90)
        for left in (100, 270, 440, 610):
            press.canvas.drawString(left, -30, "Author Manuscript")
        press.turn_page()

    press.body(press.text("References", press.body(60, 20, **body) + 20, 90, size=12), 2, size=9)
    turn_page()
    top = press.picture(60, 156, 370, 560)
    top = press.text(f"<b>Figure 1. {title}</b>", top, **body | {"size": title_size})
    press.text(A, press.text(opening, top, **body), **body)
    turn_page()
    press.text("Each dot is one cell.", press.text("Mice were fed.", 60, **body), **body)
    turn_page()
    top = press.text("<b>Figure 2.</b>", press.picture(60, 156, 370), **body | {"size": title_size})
    press.text(SECOND, top, **body)
    turn_page()
    whole = f"{title} {opening} {A} Mice were fed. Each dot is one cell."
    assert legends(press) == {"Figure 1": whole.strip(), "Figure 2": SECOND}


@pytest.mark.parametrize("note", ["(Continued on next page)", ""])
@pytest.mark.parametrize("between", ["text", "small print", "a table", "a figure"])
@pytest.mark.parametrize(
    "rest", [TAIL, B, B[B.index("Bars") :]], ids=["words", "panel", "sentence"]
)
def test_a_legend_goes_on_at_the_foot_of_the_next_page(press, legends, note, between, rest):
    body_page(press)
    start = f"<b>Figure 1.</b> {WHOLE.removesuffix(rest)}"
    bottom = press.text(start, press.picture(60, height=630), alignment=4, justifyLastLine=1)
    press.text(f"<i>{note}</i>", bottom + 4, alignment=2)
    press.turn_page()
    if between == "small print":
        press.body(
            press.text("<b>Acknowledgments</b>", 300, 307, 243),
            2,
            left=307,
            width=243,
            size=8,
            font="Helvetica",
        )
    elif between == "a table":
        press.lines(
            ["Strain", "N2", "CB1370"], press.text("Table 1. Strains of this study.", 300), size=8
        )
    elif between == "a figure":
        press.text(f"<b>Figure 2.</b> {SECOND}", press.picture(300))
    press.columns(60, 6)
    press.text(rest, 700)
    assert legends(press)["Figure 1"] == WHOLE


@pytest.mark.parametrize("left", [50, 430])
@pytest.mark.parametrize(
    "rest", [TAIL, B, "each dot is one cell."], ids=["words", "panel", "short"]
)
@pytest.mark.parametrize("gap", [0, 14])
def test_a_side_legend_wraps_under_its_figure(press, legends, left, rest, gap):
    bottom = press.text(f"<b>Figure 1.</b> {WHOLE.removesuffix(rest)}", 60, left, 120)
    press.picture(60, 50 if left > 50 else 180, 370, bottom + gap - 64)
    press.columns(press.text(rest, bottom + gap) + 20)
    assert legends(press) == {"Figure 1": WHOLE}


@pytest.mark.parametrize("shift", [0, 3])
def test_a_number_on_every_fifth_line_that_starts_again_on_each_page(press, legends, shift):
    for number, top in enumerate((60, 300, 400, 200), 1):
        press.picture(60, 100, 300, top - 50)
        lines = [f"Figure {number}. {TITLE}", *textwrap.wrap(f"{A} {B}", 70 if number > 1 else 38)]
        press.lines(lines, top + 30, 72, size=12)
        for row in range(5, len(lines) + 1, 5):
            press.lines([str(row)], top + 30 + 16.8 * row - 14 + shift, 58 - 5.6 * (row > 9))
        press.turn_page()
    assert list(legends(press).values()) == [WHOLE] * 4
