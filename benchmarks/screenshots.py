"""Makes the screenshots in the docs. Run `python -m benchmarks.screenshots`."""

import os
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
            page.get_by_role("button", name="Try the examples").click()
            page.locator("mark[aria-current]").wait_for()
            press(page, "Enter")
            save(page, "desk")

            page.emulate_media(color_scheme="dark")
            page.reload()
            page.locator(".bd-text mark").filter(has_text="p62").first.click()
            press(page, "j", *["ArrowDown"] * 2, *["ArrowDown", "Space"] * 3)
            save(page, "desk-uses")

            press(page, "Enter")
            page.locator(".bd-text mark").filter(has_text="p62").nth(3).click()
            press(page, "/", *"23636", "Enter")
            page.locator(".bd-dialog").wait_for(state="detached")
            press(page, "Shift+B", "Enter", "b", "Enter")
            page.get_by_text("All saved").wait_for()
            page.emulate_media(color_scheme="light")
            page.reload()
            page.locator(".bd-text").first.wait_for()
            press(page, ".")
            save(page, "desk-finish")


if __name__ == "__main__":
    main()
