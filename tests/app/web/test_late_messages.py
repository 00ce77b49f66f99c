"""Messages that reach the server after the page they were sent from has changed, in Chromium."""

import re

import pytest
from playwright.sync_api import expect
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from bioid_app.access.users import user_named
from bioid_app.articles.projects import create_project
from bioid_app.importing.adding import add_captions
from bioid_core.text.captions import Caption

pytestmark = pytest.mark.browser

CAPTION = Caption(id="1", article="A", text="Blot of p62 in MEFs.")


class Wire:
    """Stands between a page and the server. While it is cut, it keeps what either sends."""

    def __init__(self, page):
        self.page, self.asked, self.answers, self.is_cut = page, [], [], False
        self.on_answer = lambda answer: None
        page.route_web_socket(re.compile("stream"), self._relay)

    def _relay(self, browser_side):
        self._server_side = browser_side.connect_to_server()

        def upward(message):
            self.asked.append(BackMsg.FromString(message).rerun_script)
            if not self.is_cut:
                self._server_side.send(message)

        def downward(message):
            self.answers.append(ForwardMsg.FromString(message))
            self.on_answer(self.answers[-1])
            if not self.is_cut:
                browser_side.send(message)

        browser_side.on_message(upward)
        self._server_side.on_message(downward)

    def send(self, *requests):
        for request in requests:
            self._server_side.send(BackMsg(rerun_script=request).SerializeToString())

    def ticks(self):
        """One of each timer."""
        return list({each.fragment_id: each for each in self.asked if each.is_auto_rerun}.values())

    def has_finished(self, how):
        return how in [
            each.script_finished for each in self.answers if each.HasField("script_finished")
        ]

    def wait_for(self, find):
        for _ in range(600):
            if found := find():
                return found
            self.page.wait_for_timeout(100)
        pytest.fail("The message never came.")


def test_late_timers_of_the_page_that_was_left_do_not_blank_the_next(server, page):
    wire = Wire(page)
    page.goto(server.url)
    expect(page.get_by_role("heading", level=1)).to_have_text("Add captions")
    wire.wait_for(lambda: len(wire.ticks()) == 2)
    ticks = wire.ticks()

    def tick_again_once_left(answer):
        if answer.new_session.page_script_hash not in ("", ticks[0].page_script_hash):
            wire.send(*ticks)

    wire.on_answer = tick_again_once_left
    page.get_by_role("button", name="Try the examples").click()
    expect(page.locator("mark[aria-current]")).to_have_text("Atg5")
    wire.send(*ticks)
    page.keyboard.press("Enter")
    expect(page.locator(".bd-progress")).not_to_contain_text(re.compile(r"\b0 of"))
    expect(page.locator(".bd-saved")).to_have_text("All saved")
    expect(page.get_by_role("heading", level=1)).to_have_text("Review")


def test_late_timers_do_not_draw_below_a_page_that_has_ended_early(server, page, store, kb):
    add_captions(store, kb, None, [CAPTION])
    create_project(store, user_named(store, "admin"), "Empty")
    wire = Wire(page)
    page.goto(f"{server.url}/articles?article=1")
    wire.wait_for(lambda: len(wire.ticks()) == 2)
    ticks = wire.ticks()
    page.get_by_role("button", name=" · ").click()
    page.get_by_role("combobox", name="Project").fill("Empty")
    page.get_by_role("option", name="Empty").click()
    expect(page.get_by_text("This project has no captions yet")).to_be_visible()
    page.keyboard.press("Escape")

    wire.answers.clear()
    for tick in ticks:
        tick.ClearField("widget_states")
    wire.send(*ticks)
    wire.wait_for(lambda: wire.has_finished(ForwardMsg.FINISHED_FRAGMENT_RUN_SUCCESSFULLY))
    page.get_by_role("button", name="Add captions").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Add captions")


def test_a_decision_that_follows_two_quick_changes_of_page_is_saved(server, page, store, kb):
    add_captions(store, kb, None, [CAPTION])
    wire = Wire(page)
    page.goto(f"{server.url}/review")
    expect(page.locator(".bd-answer").first).to_contain_text("Sqstm1")
    wire.is_cut = True
    page.keyboard.press("Enter")
    decision = wire.wait_for(
        lambda: next((each for each in wire.asked if "events" in str(each.widget_states)), None)
    )
    wire.asked.clear()
    page.get_by_role("link", name="Articles").click()
    page.get_by_role("link", name="Review").click()
    wire.wait_for(lambda: sum(not each.fragment_id for each in wire.asked) == 2)

    wire.answers.clear()
    wire.send(*(each for each in wire.asked if not each.fragment_id), decision)
    wire.wait_for(lambda: wire.has_finished(ForwardMsg.FINISHED_SUCCESSFULLY))
    wire.is_cut = False
    page.reload()
    expect(page.locator(".bd-progress")).to_contain_text("1 of 1")
    expect(page.locator(".bd-saved")).to_have_text("All saved")
    assert "Traceback" not in server.log.read_text()
