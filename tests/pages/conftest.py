"""Makes pages with the program that MALLEUS names, and opens them in headless Chromium."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

import pytest
from playwright.sync_api import Browser, Page, expect, sync_playwright

ROOT = Path(__file__).parents[2]
PROGRAM = Path(os.environ.get("MALLEUS", ROOT / "target/debug/malleus")).absolute()
QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
PATIENCE_MS = 120_000


class Folder:
    """A scratch folder with the globin fixtures, and a browser window."""

    def __init__(self, path: Path, page: Page) -> None:
        self.path, self.page = path, page
        for name in ["globins.afa", "hemoglobins.fa"]:
            shutil.copy(ROOT / "fixtures" / name, path)

    def write_fasta(self, name: str, records: dict[str, str]) -> None:
        text = "".join(f">{heading}\n{letters}\n" for heading, letters in records.items())
        (self.path / name).write_text(text, encoding="utf-8")

    def run(self, line: str) -> str:
        return subprocess.check_output([PROGRAM, "-q", *line.split()], cwd=self.path, encoding="utf-8")

    def open(self, line: str) -> Page:
        """Opens the page that a command writes."""
        self.run(f"{line} -o page.html")
        self.page.goto((self.path / "page.html").as_uri())
        expect(self.page.locator("body")).to_have_attribute("aria-busy", "false", timeout=PATIENCE_MS)
        return self.page


@pytest.fixture(scope="session")
def browser() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        # Chromium's sandbox does not start as root.
        yield playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=QUIET, chromium_sandbox=os.geteuid() != 0
        )


@pytest.fixture
def folder(browser: Browser, tmp_path: Path) -> Iterator[Folder]:
    """Any message, error, alert or request for another file fails the test."""
    page = browser.new_page(viewport={"width": 1300, "height": 800})
    page.set_default_timeout(PATIENCE_MS)
    expect.set_options(timeout=30_000)
    trouble: list[object] = []
    page.on("console", lambda message: trouble.append(message))
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("request", lambda request: None if request.is_navigation_request() else trouble.append(request))
    page.add_init_script("window.alert = console.error")
    yield Folder(tmp_path, page)
    page.close()
    assert trouble == []


@pytest.fixture
def awkward_names() -> dict[str, str]:
    """Names as a file has them, and what a page must show of each."""
    plain = [
        "</script><script>alert(1)</script>",
        "<!--<script>",
        "<img/src=x/onerror=alert(1)>",
        "'\"&lt;`β日本😀",
    ]
    return {name: name for name in plain} | {"red\x1b[31m\u202eend": "red"}
