"""One pytest file, collected once and then run test by test, for any number of students."""

import ast
import builtins
import dis
import hashlib
import itertools
import random
import sys
import tempfile
import traceback
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import numpy as np
import pytest

from grader.judging.rubric import Script
from grader.testing import Misuse

# Those that report or keep state, and `subtests`, which would swallow a failure.
_UNWANTED_PLUGINS = """
    terminal debugging capture pastebin junitxml doctest cacheprovider stepwise setuponly setupplan
    unraisableexception threadexception warnings logging faulthandler subtests
"""
_PREFIX = "test_of_the_instructor_"
_numbers = itertools.count()  # each file needs its own name among the modules


def last_line(error: BaseException) -> int:
    """Where in a test file it was raised, or 0."""
    frames = traceback.walk_tb(error.__traceback__)
    return [0, *(line for frame, line in frames if _PREFIX in frame.f_code.co_filename)][-1]


class Suite:
    def __init__(
        self, script: Script, answers: Mapping[str, Callable[..., Any]], salt: str
    ) -> None:
        self.script, self._answers, self._salt = script, answers, salt
        self.tree = ast.parse(script.text)
        self.path = Path(tempfile.mkdtemp(), f"{_PREFIX}{next(_numbers)}.py")
        self.path.write_text(script.text, "utf-8")
        self._reseed("")
        self.items = {item.nodeid.partition("::")[2]: item for item in self._collect()}
        if not self.items:
            raise Misuse("it has no test. Name each one `test_...`")
        self._file = next(iter(self.items.values())).getparent(pytest.Module)
        assert self._file
        self.module: ModuleType = self._file.obj
        self._refuse_unknown_names()
        self._generators = [
            (each.bit_generator, each.bit_generator.state)
            for each in vars(self.module).values()
            if isinstance(each, np.random.Generator)
        ]
        self._legacy_generators = [
            (each, each.get_state())
            for each in vars(self.module).values()
            if isinstance(each, np.random.RandomState)
        ]

    def exercises(self, test: str) -> list[str]:
        return [name for name in self._answers if name in self.items[test].fixturenames]

    def students_fixtures(self, test: str) -> set[str]:
        """Those that hand on the student's function, or are made with it."""
        definitions = self.items[test]._fixtureinfo.name2fixturedefs
        found = set(self._answers)
        for _depth in definitions:
            found |= {name for name, each in definitions.items() if found & {*each[-1].argnames}}
        return found

    def run(self, test: str) -> None:
        """Raises what the test raises. Each student meets the same random numbers."""
        item = self.items[test]
        self._reseed(test)
        for generator, state in self._generators:
            generator.state = state
        for legacy, saved in self._legacy_generators:
            legacy.set_state(saved)
        item._initrequest()
        try:
            item.ihook.pytest_runtest_setup(item=item)
            item.runtest()
        finally:
            # The file is never left, so that its `scope="module"` fixtures are made once.
            item.session._setupstate.teardown_exact(self._file)  # type: ignore[arg-type]

    def _reseed(self, test: str) -> None:
        self._seed = int.from_bytes(hashlib.sha256(f"{self._salt} {test}".encode()).digest()[:16])
        random.seed(self._seed)
        np.random.seed(self._seed % 2**32)

    def _collect(self) -> list[pytest.Function]:
        errors: list[BaseException] = []

        def pytest_exception_interact(call: pytest.CallInfo[Any]) -> None:
            if call.excinfo:
                error = call.excinfo.value
                is_wrapper = isinstance(error, pytest.Collector.CollectError)
                errors.append(error.__cause__ or error if is_wrapper else error)

        def pytest_collectreport(report: pytest.CollectReport) -> None:
            if report.skipped and isinstance(report.longrepr, tuple):
                errors.append(Misuse(f"the whole file is skipped ({report.longrepr[2]})"))

        plugin = ModuleType("linreg-own")
        vars(plugin).update(
            {name: _fixture(name, lambda each=each: each) for name, each in self._answers.items()},
            rng=_fixture("rng", lambda: np.random.default_rng(self._seed)),
            pytest_exception_interact=pytest_exception_interact,
            pytest_collectreport=pytest_collectreport,
        )
        settings = self.path.with_name("pytest.ini")
        settings.touch()
        sys.dont_write_bytecode = True
        options = [f"-pno:{name}" for name in _UNWANTED_PLUGINS.split()]
        options += ["--disable-plugin-autoload", "--noconftest", "--import-mode=importlib"]
        config = pytest.Config.fromdictargs({}, [str(self.path), "-c", str(settings), *options])
        config.pluginmanager.register(plugin)
        config._do_configure()
        session = pytest.Session.from_config(config)
        config.hook.pytest_sessionstart(session=session)
        items = session.perform_collect()
        if errors:
            raise errors[0]
        return [
            item
            for item in items
            if isinstance(item, pytest.Function) and not item.get_closest_marker("xfail")
        ]

    def _refuse_unknown_names(self) -> None:
        """Python would notice a misspelt name only once some student's answer got that far."""
        steps = list(_instructions(compile(self.tree, self.script.name, "exec")))
        known = {*vars(self.module), *vars(builtins)}
        known |= {step.argval for step in steps if step.opname == "STORE_GLOBAL"}
        for step in steps:
            if step.opname == "LOAD_GLOBAL" and step.argval not in known:
                line = step.positions.lineno if step.positions else "?"
                raise Misuse(f"`{step.argval}`, on line {line}, is not defined")


def _fixture(name: str, make: Callable[..., Any]) -> Any:
    return pytest.fixture(name=name)(lambda: make())


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)
