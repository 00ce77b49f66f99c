"""A real server and a real browser, for benchmarks, screenshots and tests."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

import requests
from playwright.sync_api import Browser, BrowserContext, sync_playwright

_START_SECONDS = 120

# Requests overtake each other. A WebSocket's messages are late too, but keep their order.
_DELAYS = """(() => {
  const pause = () => new Promise((resolve) => setTimeout(resolve, Math.random() * LONGEST));
  const [fetch, send] = [window.fetch, WebSocket.prototype.send];
  window.fetch = async (...request) => {
    await pause();
    return fetch(...request).finally(pause);
  };
  let last = Promise.resolve();
  WebSocket.prototype.send = function (message) {
    last = Promise.all([last, pause()]).then(() => send.call(this, message));
  };
})()"""


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


class AppServer:
    """`bioid app` on loopback. It can be killed, and started again on the same port."""

    def __init__(self, home: Path, environment: Mapping[str, str] | None = None) -> None:
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = home / "server.log"
        self.command = [sys.executable, "-m", "bioid_app", "app", "--no-browser"]
        self.command += ["--port", str(self.port)]
        self._environment = {**os.environ, "BIOID_HOME": str(home), **(environment or {})}
        self._process: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> "AppServer":
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()

    @property
    def pid(self) -> int:
        return self._process.pid if self._process else 0

    def start(self) -> None:
        with self.log.open("ab") as log:
            self._process = subprocess.Popen(
                self.command, env=self._environment, stdout=log, stderr=log
            )
        deadline = time.monotonic() + _START_SECONDS
        while self._process.poll() is None and time.monotonic() < deadline:
            with suppress(requests.RequestException):
                if requests.get(f"{self.url}/_stcore/health", timeout=5).ok:
                    return
            time.sleep(0.1)
        self.kill()
        raise RuntimeError(f"The app did not start:\n{self.log.read_text()}")

    def kill(self) -> None:
        """Without warning, as `kill -9` does."""
        if self._process:
            self._process.kill()
            self._process.wait()


def chromium_path() -> str | None:
    # The headless shell draws pages alike, and opens one with a third less work.
    usual = "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"
    names = os.environ.get("BIOID_CHROMIUM", ""), *usual
    return next(filter(None, map(shutil.which, names)), None)


def delay_at_random(context: BrowserContext) -> None:
    """With BIOID_TEST_DELAY_MS set, each request and each reply is late by up to that much."""
    if longest := int(os.environ.get("BIOID_TEST_DELAY_MS", "0")):
        context.add_init_script(_DELAYS.replace("LONGEST", str(longest)))


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=chromium_path(), args=["--font-render-hinting=none"]
        )
        try:
            yield browser
        finally:
            browser.close()
