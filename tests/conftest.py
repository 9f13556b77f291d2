"""Fixtures that several test modules share."""

import os
import shutil

import pytest


@pytest.fixture(scope="session")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        reason = "Chromium is not on PATH: install it to test the pages in a browser."
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=program)
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser):
    """A new tab, offline."""
    context = browser.new_context(offline=True, viewport={"width": 1100, "height": 800})
    yield context.new_page()
    context.close()
