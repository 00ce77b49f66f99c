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


def main() -> None:
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        home = Path(os.environ.get("BIOID_TEST_HOME", folder))
        store = {"BIOID_DATABASE_URL": f"sqlite:///{folder}/store"}
        with AppServer(home, store) as server, chromium() as browser:
            page = browser.new_page(viewport={"width": 1366, "height": 768})
            page.set_default_timeout(180_000)
            page.goto(f"{server.url}/?curator=curator")
            page.get_by_role("button", name="Try the examples").click()
            page.locator("mark[aria-current]").wait_for()
            page.keyboard.press("Enter")
            save(page, "desk")

            page.emulate_media(color_scheme="dark")
            page.goto(f"{server.url}/review?curator=curator")
            page.locator("mark[aria-current]").wait_for()
            for key in ("Enter", "Enter", "Enter", "w"):
                page.keyboard.press(key)
            save(page, "desk-dark")


if __name__ == "__main__":
    main()
