"""The committed report.json stands in for the tools, which take minutes to run."""

import json
import shutil
from pathlib import Path

import pytest

from zadan.report.files import report_files

ROOT = Path(__file__).parents[2]
OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="session")
def committed_text():
    return (ROOT / "reports" / "report.json").read_text(encoding="utf-8")


@pytest.fixture
def document(committed_text):
    return json.loads(committed_text)


@pytest.fixture(scope="session")
def files(committed_text):
    return report_files(json.loads(committed_text))


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a page from a file. It may log no error and ask for nothing but itself."""
    contexts, trouble = [], []
    path = tmp_path / "page.html"

    def open_page(html, width=1280, **options):
        path.write_text(html, encoding="utf-8")
        options = {"locale": "en-GB", "viewport": {"width": width, "height": 900}} | options
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.on("pageerror", trouble.append)
        page.on("console", trouble.append)
        page.on("request", lambda request: request.url == path.as_uri() or trouble.append(request))
        page.goto(path.as_uri())
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not trouble
