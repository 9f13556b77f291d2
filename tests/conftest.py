"""Fixtures that several test modules share."""

import os
import shutil
import sysconfig

import pytest

from grader.cli import main
from grader.runner.sandbox import Sandbox


@pytest.fixture(scope="session", autouse=True)
def private_home(tmp_path_factory):
    """The user's own cache, secret and language stay out of it. Parallel workers share one key."""
    base = tmp_path_factory.getbasetemp()
    home = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(home / "cache"))
        patch.setenv("XDG_DATA_HOME", str(home / "data"))
        patch.setenv("LANGUAGE", "en")
        patch.setenv("COLUMNS", "80")
        # nbgrader runs `alembic` by name, and the environment may not be activated.
        patch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
        yield


@pytest.fixture
def linreg(capsys):
    """Runs a command, and gives its exit status and all that it printed."""

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return status, "".join(capsys.readouterr())

    return run


@pytest.fixture(scope="module")
def sandbox():
    with Sandbox() as opened:
        yield opened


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
