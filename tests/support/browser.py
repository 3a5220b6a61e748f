"""The console in headless Chromium, which reaches nothing but the queue manager under test."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import Browser, Locator, Page, expect, sync_playwright

from support.waiting import PATIENCE_SECONDS
from support.web import PASSWORD, Web

_QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@contextmanager
def chromium() -> Iterator[Browser]:
    program = shutil.which("chromium")
    if program is None:
        pytest.skip("needs chromium")
    expect.set_options(timeout=1000 * PATIENCE_SECONDS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=_QUIET)


class Console:
    def __init__(self, page: Page, web: Web) -> None:
        self.page, self.web, self.qm = page, web, web.qm
        self.origin = f"http://127.0.0.1:{web.port}"

    def log_in(self, user: str = "admin", password: str = PASSWORD) -> None:
        self.page.goto(self.origin)
        self.page.get_by_label("User").fill(user)
        self.page.get_by_label("Password").fill(password)
        self.page.keyboard.press("Enter")

    def go(self, *links: str) -> None:
        for name in links:
            self.page.get_by_role("link", name=name, exact=True).first.click()

    def press(self, name: str) -> None:
        """In the dialogue, if one is open."""
        within = self.page.locator("dialog") if self.page.locator("dialog").count() else self.page
        within.get_by_role("button", name=name, exact=True).click()

    def fill(self, **fields: str) -> None:
        for label, text in fields.items():
            self.page.get_by_label(label.replace("_", " "), exact=True).fill(text)

    def panel(self, title: str) -> Locator:
        return self.page.get_by_role("region", name=title, exact=True)

    def row(self, text: str) -> Locator:
        return self.page.get_by_role("row").filter(has_text=text)

    def photograph(self, name: str) -> None:
        """QUOIN_SCREENSHOTS names a folder in which to keep a picture of each page."""
        if folder := os.environ.get("QUOIN_SCREENSHOTS"):
            self.page.screenshot(path=Path(folder, f"{name}.png"), full_page=True)


@contextmanager
def console_of(browser: Browser, web: Web) -> Iterator[Console]:
    """Fails if the page has thrown, broken its content policy, or asked any other server."""
    context = browser.new_context(viewport={"width": 1280, "height": 800})
    context.set_default_timeout(1000 * PATIENCE_SECONDS)
    console = Console(context.new_page(), web)
    faults: list[object] = []
    console.page.on("pageerror", lambda error: faults.append(error))
    console.page.on("dialog", lambda dialog: faults.append(dialog.message) or dialog.dismiss())
    console.page.on("console", lambda line: "Policy" in line.text and faults.append(line.text))
    console.page.on(
        "request", lambda sent: sent.url.startswith(console.origin) or faults.append(sent)
    )
    try:
        yield console
    finally:
        context.close()
    assert faults == []
