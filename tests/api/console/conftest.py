import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.support import serve, unavailable


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if path is None:
        unavailable("Chromium is not on PATH: apt install chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture(scope="session")
def server():
    with serve() as server:
        yield server


@pytest.fixture
def open_page(browser):
    """Opens a fresh tab. A script error or a breach of the content security policy fails the test."""
    pages, faults = [], []

    def open_page(**options):
        pages.append(page := browser.new_page(**options))
        page.on("pageerror", lambda error: faults.append(error.message))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        return page

    yield open_page
    for page in pages:
        page.context.close()
    assert faults == []


@pytest.fixture
def page(open_page):
    return open_page()
