"""What stands beside a legend, or looks like one, is not read into it."""

import pytest

from tests.core.formats.readers.pdf.wording import HEAD, SECOND, TAIL, TITLE, WHOLE, A, B, body_page


@pytest.mark.parametrize(
    "note",
    ["(legend on next page)", "Fig. 1 | See next page for caption.", "Figure 1. Cont.", "Figure 1"],
)
def test_a_note_under_a_full_page_figure_is_no_legend(press, legends, note):
    body_page(press)
    press.text(note, press.picture(60, height=660))
    press.turn_page()
    press.columns(press.text(f"<b>Figure 1.</b> {WHOLE}", 60) + 20)
    assert legends(press) == {"Figure 1": WHOLE}


@pytest.mark.parametrize(
    "trailer",
    [
        "DOI: https://doi.org/10.0000/invented.1.003",
        "https://doi.org/10.0000/invented.1.g001",
        "The online version of this article includes the following figure supplement(s):",
        "The following source data and figure supplements are available for figure 1:",
        "Figure 1—source data 1. Counts of puncta in each of the cells.",
    ],
)
def test_what_is_listed_under_a_legend_is_none_of_it(press, legends, trailer):
    top = press.text(trailer, press.text(f"<b>Figure 1.</b> {WHOLE}", press.picture(60)))
    top = press.text("<b>Figure supplement 1.</b> The same experiment in a second clone.", top + 3)
    press.body(top + 20, 20)
    assert legends(press) == {"Figure 1": WHOLE}


def test_a_legend_at_the_foot_of_a_page_does_not_run_into_the_body(press, legends):
    press.body(60, 30, after="The last thing that we saw was that the")
    press.text(f"Figure 1. {WHOLE}", press.picture(490), size=10, font="Times-Roman")
    press.turn_page()
    press.body(60, before="cells had died.")
    assert legends(press) == {"Figure 1": WHOLE}


def test_a_legend_does_not_run_into_small_print_that_it_interrupts(press, legends):
    body_page(press)
    press.body(press.text("<b>Methods</b>", 60, size=10), size=8, font="Helvetica")
    press.text(f"<b>Fig. 1.</b> {WHOLE}", press.picture(500))
    press.turn_page()
    press.body(60, 4, size=8, font="Helvetica")
    press.body(200, 20)
    assert legends(press) == {"Fig. 1": WHOLE}


@pytest.mark.parametrize(
    "below", ["<b>Table 1.</b> Strains that were used in this study.", "Results"]
)
def test_a_legend_ends_at_a_table_or_a_heading_in_its_own_type(press, legends, below):
    top = press.text(f"<b>Figure 1.</b> {WHOLE}", press.picture(60))
    press.columns(press.text(below, top + 4) + 20)
    assert legends(press) == {"Figure 1": WHOLE}


def test_a_legend_over_its_figure_leaves_the_lettering(press, legends):
    top = press.text(f"<b>Figure 1.</b> {WHOLE}", press.body(60) + 20)
    press.lines(["Control Starved Fed", "anti-LC3B"], top + 4, size=8)
    press.body(press.picture(top + 40))
    assert legends(press) == {"Figure 1": WHOLE}


@pytest.mark.parametrize(
    "sentence",
    [
        "Figure 2 shows that the signal rose.",
        "Figure 2A and B show that it rose.",
        "<b>Figure 2</b> illustrates the rise.",
        "Figure 2), and it rose.",
        "Figure 2. We saw it rise.",
    ],
)
def test_a_sentence_of_the_body_is_no_legend(press, legends, sentence):
    press.text(f"<b>Figure 1.</b> {WHOLE}", press.picture(60))
    press.body(330, after="The difference is clear from")
    press.turn_page()
    press.body(60, before=sentence)
    assert legends(press) == {"Figure 1": WHOLE}


def test_a_legend_may_cite_a_figure_at_the_start_of_a_line(press, legends):
    lines = ["Figure 1. Cells were starved and then stained as in", "Figure 2. They were counted."]
    press.lines(["Figure legends", *lines, f"Figure 2. {SECOND}"])
    assert legends(press) == {"Figure 1": " ".join(lines)[10:], "Figure 2": SECOND}


def test_a_legend_that_is_printed_twice_is_read_once_and_whole(press, legends):
    press.text(f"<b>Figure 1. {TITLE}</b>", press.picture(press.body(60) + 10))
    press.turn_page()
    press.text(f"Figure 1. {WHOLE}", press.text("Figure legends", 60) + 10)
    assert legends(press) == {"Figure 1": WHOLE}


def test_two_legends_with_one_number_are_both_kept_with_a_warning(press, legends):
    for text in (WHOLE, SECOND):
        press.body(press.text(f"<b>Figure 1.</b> {text}", press.picture(60)) + 20)
        press.turn_page()
    reports = []
    assert legends(press, reports) == {"Figure 1": WHOLE, "Figure 1 (2)": SECOND}
    assert all("Another legend has the same number" in report for report in reports)
    assert len(reports) == 2


@pytest.mark.parametrize(
    "sentence", ["C. elegans was fed the same way.", "B cells were taken from the same mice."]
)
def test_a_letter_that_opens_the_body_is_no_panel(press, legends, sentence):
    top = press.picture(press.body(60) + 10)
    top = press.text(f"Figure 1. {WHOLE}", top, size=10, font="Times-Roman")
    press.body(top + 12, before=sentence)
    assert legends(press) == {"Figure 1": WHOLE}


def test_a_short_legend_without_a_stop_does_not_finish_the_bodys_sentence(press, legends):
    top = press.picture(press.body(60, 30, after="The last thing that we saw was that") + 10)
    press.text("Figure 1: Map of the locus", top, size=10, font="Times-Roman", alignment=1)
    press.turn_page()
    press.body(60, before="the cells had died.")
    assert legends(press) == {"Figure 1": "Map of the locus"}


def test_a_maps_key_does_not_make_a_list_of_legends(press, legends):
    press.text("Legend", press.body(60, 3) + 20)
    top = press.picture(press.body(160) + 10)
    press.body(press.text(f"Figure 1. {WHOLE}", top, size=10, font="Times-Roman") + 12)
    assert legends(press) == {"Figure 1": WHOLE}


@pytest.mark.parametrize(
    "line", ["Figure 1—figure supplement 1 shows more of them.", "Figure 4B. Those are mice."]
)
def test_a_legends_sentence_may_open_with_another_figure(press, legends, line):
    first = "Figure 1. Cells were starved and then stained, with the result shown."
    press.lines([first, line], press.picture(60), size=8)
    press.body(330)
    assert legends(press) == {"Figure 1": f"{first[10:]} {line}"}


def test_a_short_papers_left_and_right_heads_are_no_part_of_a_legend(press, legends):
    for number in range(1, 6):
        if number > 1:
            press.text(
                ("An invented journal, in its third year and volume.", TITLE)[number % 2], 25
            )
        if number == 2:
            press.text(f"<b>Figure 1.</b> {HEAD}", press.picture(110, height=560))
        else:
            press.columns(press.text(TAIL if number == 3 else "", 110) + 20)
        press.turn_page()
    assert legends(press) == {"Figure 1": WHOLE}


@pytest.mark.parametrize(
    "line",
    [
        "<b>Figure S1 to S6</b>",
        "Figure S1 – S6",
        "Fig. S1-S6, Table S1",
        "<b>Figure S1 and S2</b> (separate file)",
        f"Figure S2. Growth of the mutants {'. ' * 20}4",
    ],
)
def test_a_line_of_the_contents_is_no_legend(press, legends, line):
    press.text(line, press.text("This file includes:", 60) + 10)
    press.text(f"Figure S1. {SECOND}", press.picture(200))
    assert legends(press) == {"Figure S1": SECOND}


def test_a_legend_does_not_take_the_rest_of_the_next_one(press, legends):
    body_page(press)
    for number in (1, 2):
        press.text(f"<b>Figure {number}.</b> {TITLE} {A}", press.picture(60, height=630))
        press.turn_page()
    press.columns(60, 6)
    press.text(B, 700)
    assert legends(press) == {"Figure 1": f"{TITLE} {A}", "Figure 2": WHOLE}
