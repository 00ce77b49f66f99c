"""Makes the screenshots in the docs. Run `python -m benchmarks.screenshots`."""

import os
import re
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Page

from benchmarks.harness import AppServer, chromium

IMAGES = Path(__file__).parents[1] / "docs" / "images"


def save(page: Page, name: str) -> None:
    page.mouse.move(0, 0)
    page.get_by_test_id("stToast").wait_for(state="detached")
    page.wait_for_timeout(1500)
    page.screenshot(path=IMAGES / f"{name}.png")


def press(page: Page, *keys: str) -> None:
    for key in keys:
        page.keyboard.press(key)


def main() -> None:
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        home = Path(os.environ.get("BIOID_TEST_HOME", folder))
        store = {"BIOID_DATABASE_URL": f"sqlite:///{folder}/store"}
        with AppServer(home, store) as server, chromium() as browser:
            page = browser.new_page(viewport={"width": 1280, "height": 720})
            page.set_default_timeout(180_000)
            page.goto(f"{server.url}/?curator=curator")
            page.get_by_role("button", name="Try the example").click()
            page.get_by_title(re.compile("^Atg5")).first.click()
            press(page, "Enter")
            page.get_by_title(re.compile("^Sqstm1")).first.click()
            save(page, "desk")

            page.emulate_media(color_scheme="dark")
            press(page, "q")
            page.locator(".bd-this-hit").wait_for()
            save(page, "desk-uses")

            page.emulate_media(color_scheme="light")
            press(page, "Enter", "q", ".")
            page.locator(".bd-finish table").wait_for()
            save(page, "desk-finish")


if __name__ == "__main__":
    main()
