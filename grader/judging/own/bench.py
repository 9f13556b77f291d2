"""Inside the bench. A test runs in a thread, which waits while the judge fetches each result."""

import builtins
import io
import pickle
import threading
import warnings
from collections.abc import Callable
from queue import SimpleQueue
from typing import Any

import msgspec
import numpy as np
import pytest

from grader import testing
from grader.judging.display import clipped
from grader.judging.own import stubs
from grader.judging.own.blame import is_the_students
from grader.judging.own.messages import Ask, Collected, Ended, Reply
from grader.judging.own.showing import evidence_of
from grader.judging.own.suite import Suite, last_line
from grader.judging.rubric import Script
from grader.language import set_language
from grader.runner.typed import Opaque, unpack
from grader.testing import Misuse

MAX_ARGUMENT_BYTES = 2 << 20
Result = bytes | tuple[list[str], str] | None  # a value, an exception's classes and text, or "stop"

_NEVER_THE_STUDENTS = (Misuse, pytest.PytestWarning, pytest.FixtureLookupError)
_suites: dict[str, Suite] = {}
_replies: SimpleQueue[Reply] = SimpleQueue()
_results: SimpleQueue[Result] = SimpleQueue()
_run: "_Run"


def collect(script: Script, exercises: dict[str, Script], salt: str, language: str) -> bytes:
    set_language(language)
    answers = {name: _stand_in(name, stub) for name, stub in exercises.items()}
    try:
        suite = _suites[script.name] = Suite(script, answers, salt)
    except BaseException as error:
        return msgspec.msgpack.encode(Ended("broken", _text(error), last_line(error)))
    return msgspec.msgpack.encode(Collected({test: suite.exercises(test) for test in suite.items}))


def start(file: str, test: str, is_public: bool) -> bytes:
    global _run
    _run = _Run(_suites[file], test, is_public)
    return _reply_after(threading.Thread(target=_run.run, daemon=True).start)


def resume(result: Result) -> bytes:
    return _reply_after(lambda: _results.put(result))


def _reply_after(wake_the_test: Callable[[], None]) -> bytes:
    # Such a test would pass anything. The child forgets its filters after each request.
    warnings.simplefilter("error", pytest.PytestReturnNotNoneWarning)
    wake_the_test()
    return msgspec.msgpack.encode(_replies.get())


def _stand_in(name: str, stub: Script) -> Callable[..., Any]:
    signature = stubs.signature(stub, name)
    assert signature is not None

    def answer(*args: Any, **keywords: Any) -> Any:
        try:
            signature.bind(*args, **keywords)
        except TypeError as error:
            raise TypeError(f"the call does not fit the stub of `{name}` ({error})") from None
        positional = [*signature.parameters, *["..."] * len(args)][: len(args)]
        return _run.call(name, [*positional, *keywords], args, keywords)

    answer.__name__ = answer.__qualname__ = name
    return answer


class _DataPickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, Opaque):  # an earlier result, so not the test's fault
            raise TypeError(f"{value!r} cannot be used as an argument")
        home = getattr(value if callable(value) else type(value), "__module__", None) or "builtins"
        if home.partition(".")[0] not in ("builtins", "numpy", "fractions", "collections"):
            raise Misuse(
                "a call may pass arrays, numbers, strings and collections of them, "
                f"but not a `{type(value).__name__}`"
            )
        return NotImplemented


class _Stop(BaseException):
    pass


class _Run:
    def __init__(self, suite: Suite, test: str, is_public: bool) -> None:
        self._suite, self._test, self._is_public = suite, test, is_public
        self._latest: Ask | None = None
        self._got: Result = None
        self._raised: list[BaseException] = []
        self._stopped, self._received = False, 0

    def call(
        self, name: str, parameters: list[str], args: tuple[Any, ...], keywords: dict[str, Any]
    ) -> Any:
        if not self._stopped:
            self._latest = Ask(name, self._pickled(args, keywords), parameters)
            testing.arguments[:] = [*args, *keywords.values()]
            _replies.put(self._latest)
            self._got = _results.get()
        if self._got is None:
            self._stopped = True
            raise _Stop
        if isinstance(self._got, bytes):
            self._received += len(self._got)
            return unpack(self._got)
        self._raised.append(_exception(*self._got))
        raise self._raised[-1]

    def _pickled(self, args: tuple[Any, ...], keywords: dict[str, Any]) -> bytes:
        file = io.BytesIO()
        _DataPickler(file, protocol=4).dump((args, keywords))
        if file.tell() > MAX_ARGUMENT_BYTES:
            may_hold_results = self._received > MAX_ARGUMENT_BYTES // 100
            fault = ValueError if may_hold_results else Misuse
            raise fault(f"the arguments of a call are over {MAX_ARGUMENT_BYTES >> 20} MB")
        return file.getvalue()

    def run(self) -> None:
        try:
            _replies.put(self._ending())
        except BaseException as error:  # the judge must not be left waiting
            _replies.put(Ended("broken", _text(error)))

    def _ending(self) -> Ended:
        testing.arguments.clear()
        try:
            self._suite.run(self._test)
        except BaseException as error:
            ended = self._ending_by(error)
            if self._is_public and self._latest and ended.how not in ("broken", "skipped"):
                source = ["", *self._suite.script.text.split("\n")][ended.line].strip()
                ended.evidence = evidence_of(self._test, self._latest, self._got, error, source)
            return ended
        return Ended("stopped" if self._stopped else "passed")

    def _ending_by(self, error: BaseException) -> Ended:
        suite = self._suite
        text, line = _text(error), last_line(error)
        if self._stopped:
            return Ended("stopped", "", line)
        if any(error is each for each in self._raised):
            return Ended("raised", "", line)
        if self._latest and not isinstance(error, _NEVER_THE_STUDENTS):
            if isinstance(error, AssertionError | pytest.fail.Exception):
                return Ended("failed", _summary(error), line)
            fixtures = suite.students_fixtures(self._test)
            if is_the_students(error, suite.tree, suite.module, fixtures):
                return Ended("unusable", text, line)
        if isinstance(error, pytest.skip.Exception):
            return Ended("skipped")
        return Ended("broken", text, line)


def _exception(classes: list[str], text: str) -> Exception:
    """The student's exception, as the nearest class that Python or NumPy has."""
    for name in classes:
        kind = np.linalg.LinAlgError if name == "LinAlgError" else getattr(builtins, name, None)
        if isinstance(kind, type) and issubclass(kind, Exception):
            try:
                return kind(text)
            except TypeError:  # it takes more arguments, so its base will do
                continue
    return Exception(text)


def _summary(error: BaseException) -> str:
    """Without pytest's trail of subexpressions: the call and its result are shown apart."""
    lines = [line.strip() for line in str(error).split("\n +  ")[0].split("\n")]
    return clipped(" ".join(filter(None, lines)), 400)


def _text(error: BaseException) -> str:
    if isinstance(error, pytest.FixtureLookupError):
        return f"there is no fixture `{error.argname}`. An exercise's fixture has its name"
    if isinstance(error, pytest.PytestReturnNotNoneWarning):
        return "it returns a value, which nothing would check. Use `assert`"
    if isinstance(error, Misuse):
        return str(error)
    return f"{type(error).__name__}: {_summary(error)}"
