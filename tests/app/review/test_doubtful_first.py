"""The doubtful order, accepting the rest and the audit, in a browser. Model-written captions."""

import re

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser

CLEAR = "HeLa cells depleted of ULK1 were blotted for ULK1 and TBK1."
UNCLEAR = "Lysates were blotted for p38 and Cdc2. Levels of p38 are shown below those of p38."


def put(desk, kind, text=None):
    """Makes this the server's first question, as it is in articles too large for a test."""
    desk.page.evaluate(
        """([kind, text]) => {
          const desk = document.querySelector(".bd").view;
          const [caption] = desk.article.captionIds;
          const start = desk.article.captions.get(caption).text.indexOf(text);
          const place = text ? [caption, start, start + text.length] : [0, -1, -1];
          desk.doubts.known.questions.unshift({ kind, place, errors: 7, worthwhile: true });
          desk.keys.press(new KeyboardEvent("keydown", { key: "," }));
        }""",
        [kind, text],
    )


def test_the_doubtful_name_comes_first_and_keys_typed_ahead_answer_nothing(open_desk):
    desk = open_desk(CLEAR, UNCLEAR, f"{UNCLEAR} Again, p38 is shown below p38.")
    errors = desk.page.locator(".bd-errors")
    expect(errors).to_have_text(re.compile(r"about \d+ errors left"))
    before = errors.inner_text()
    expect(desk.current).to_have_text("ULK1")
    desk.press(",")
    expect(desk.current).to_have_text("p38")
    with desk.delayed():
        desk.press("1", "x", "Enter", "2")
        expect(desk.current).to_have_text("p38")
    expect(desk.page.get_by_role("heading", name="No single answer")).to_be_visible()
    expect(errors).not_to_have_text(before)
    assert [(d.text, d.outcome) for d in desk.stored()] == 8 * [("p38", "linked")]
    desk.open(desk.page)
    expect(desk.page.get_by_role("button", name="Doubtful first")).to_be_visible()
    desk.press("Enter")
    expect(desk.current).to_have_text("Cdc2")


def test_an_answer_in_this_order_does_not_spread_to_another_organisms_uses(open_desk):
    desk = open_desk(
        "Blots of p62 in MEFs from mice. Murine p62 is shown in mouse liver.",
        "Blots of human p62 in HeLa cells. Human p62 in HEK293 cells.",
    )
    expect(desk.page.get_by_role("checkbox", name="Also 3 more")).to_be_visible()
    desk.press(",")
    desk.mark("p62").click()
    desk.press("Enter")
    assert [d.picks[0].tax_id for d in desk.stored()] == [10090, 10090]


def test_the_rest_is_accepted_in_one_step_and_an_audit_counts_its_errors(open_desk):
    desk = open_desk(*(f"{CLEAR} Day {day}." for day in range(4)))
    desk.press("Shift+E")
    expect(desk.said).to_contain_text("nothing to audit")
    for keys in (["Shift+A"], ["u", "Shift+A"]):
        desk.press(*keys)
        expect(desk.dialog).to_contain_text("Accept 12 mentions")
        desk.press("Enter")
        assert [(d.how, 0 < d.doubt < 0.5) for d in desk.stored()] == 12 * [("bulk", True)]
    panel = desk.page.locator(".bd-panel")
    desk.press("Shift+E")
    expect(panel).to_contain_text("Audit 1 of 10")
    desk.press("2", "Enter", "Enter")
    assert [d.how for d in desk.stored()].count("bulk") == 9
    desk.open(desk.page)
    desk.press("Shift+E")
    expect(panel).to_contain_text("Audit 1 of 7")
    desk.press(*7 * ["Enter"])
    expect(panel).to_contain_text("1 of 10 wrong: 10%, with a 95% interval of 2% to 40%")
    desk.page.goto(desk.url.replace("/review", "/dashboard"))
    expect(desk.page.get_by_text("10.0% (1.8% to 40.4%)")).to_be_visible()


def test_the_organism_is_asked_for_and_the_candidates_follow(open_desk):
    desk = open_desk("Blots of ATG5, ATG7 and ULK1.")
    put(desk, "organism")
    expect(desk.page.get_by_role("heading", name="Whose genes")).to_be_visible()
    labels = desk.answers.all_inner_texts()
    desk.press(next(label[0] for label in labels if "mouse" in label))
    expect(desk.page.get_by_role("button", name="Organism: mouse ▾")).to_be_visible()
    desk.press("Shift+A")
    expect(desk.dialog).to_contain_text("Atg5 (mouse)")


def test_a_near_miss_is_rejected_or_passed_over(open_desk):
    desk = open_desk("Bars show the mean over a week.")
    panel = desk.page.locator(".bd-panel")
    put(desk, "missed", "mean")
    expect(panel).to_contain_text("nearly suggested")
    desk.press("Escape")
    expect(panel).to_contain_text("No gene or protein was found")
    desk.press(",")
    put(desk, "missed", "week")
    expect(panel).to_contain_text("nearly suggested")
    desk.press("x")
    assert [(d.text, d.outcome) for d in desk.stored()] == [("week", "rejected")]
