"""The pytest plugin's door. In other people's runs it reads the command line, and does no more."""

from collections.abc import Generator
from contextlib import suppress
from pathlib import Path

import pytest

SETTINGS_FILE = "linreg.toml"  # not imported, which would slow down every run of pytest


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_load_initial_conftests(
    early_config: pytest.Config, parser: pytest.Parser, args: list[str]
) -> Generator[None, None, None]:
    options = early_config.known_args_namespace
    if _is_ours(early_config, args):
        from grader.checks.session import Grading

        _add_options(parser)
        options.noconftest = True  # a student's conftest.py would run unconfined
        args += ["--noconftest"]
        early_config.pluginmanager.register(Grading(), "linreg-grading")
        return (yield)
    yield
    if options.help:
        with suppress(Exception):  # another project may own these names
            _add_options(parser)
    return None


def _is_ours(config: pytest.Config, args: list[str]) -> bool:
    here = config.invocation_params.dir
    words = [word for arg in args for word in arg.split("=", 1)]
    if "--submission" in words:
        submission = here / [*words, ""][words.index("--submission") + 1]
        return not _has_its_own_option(config, submission.resolve())
    named = [here / arg.partition("::")[0] for arg in config.known_args_namespace.file_or_dir]
    return any(
        (folder / SETTINGS_FILE).is_file()
        for path in named or [here]
        for folder in ([path] if path.is_dir() else [path.parent])
    )


def _has_its_own_option(config: pytest.Config, submission: Path) -> bool:
    """Whether the project that pytest is run in means something else by `--submission`."""
    here = config.invocation_params.dir.resolve()
    if submission.parent == here and submission.suffix in (".py", ".ipynb"):
        return False  # this folder may be the student's own
    return any(
        path.is_file()
        and not path.is_relative_to(submission)
        and b"--submission" in path.read_bytes()
        for path in (here / "conftest.py", here / "tests" / "conftest.py")
    )


def _add_options(parser: pytest.Parser) -> None:
    group = parser.getgroup("linreg", "linear regression graders")
    group.addoption("--submission", type=Path, metavar="PATH", help="grade this student's work")
    group.addoption("--lang", metavar="en|zh-Hans|zh-Hant", help="in this language")
    group.addoption("--assignment", type=Path, metavar="FILE", help="by this assignment.toml")
    group.addoption(
        "--results", type=Path, metavar="FILE", help="write their record there, as JSON"
    )
