"""The judge's side of the bench: it lists the tests, and runs one against a student's answers."""

import atexit
import marshal
import os
import pickle
import threading
import time
from collections.abc import Callable
from typing import Any, NamedTuple

import msgspec

from grader.errors import KitError
from grader.judging.key import cache_folder
from grader.judging.own.messages import Ask, Collected, Ended, Reply
from grader.judging.rubric import Rubric, Script
from grader.language import current_language
from grader.runner.protocol import Call, Failure, Outcome, Request, Run, Step
from grader.runner.sandbox import ChildLost, Sandbox

CPU_SECONDS = 60.0  # for a file's import, or a test's work between two calls
# A test that iterates until the student's results converge might never end.
MAX_CALLS = 50_000
MAX_TEST_SECONDS = 60.0
LIFETIME_SECONDS = 300  # it is renewed between tests, before it meets a child's CPU limit

_IMPORT = "from grader.judging.own.bench import collect, resume, start"
_replies = msgspec.msgpack.Decoder(Reply)
_kept: dict[tuple[int, int], "Tests"] = {}  # by process and thread


class BrokenTest(KitError):
    """The instructor's fault. It may quote a hidden test, and then is not for students."""

    @classmethod
    def within(cls, script: Script, test: str, ended: Ended) -> "BrokenTest":
        line = f"line {ended.line}" if ended.line else ""
        place = ", ".join(filter(None, [script.name, line, test]))
        return cls(f"There is an error in a test ({place}): {ended.text.rstrip('. ')}.")


class LostTest(BrokenTest):
    """It hung or crashed on one student's result, which must not hold up the others."""


class Trial(NamedTuple):
    """One test, run against one student."""

    file: str
    test: str
    ended: Ended
    failure: Failure | None  # of the last call that had one
    changed: str  # the name of an argument that a call changed


class Tests:
    """It is confined too, since `linreg check` may find its files in a stranger's folder."""

    def __init__(self, rubric: Rubric) -> None:
        self._rubric, self._language = rubric, current_language()
        self._sandbox = Sandbox("with the kit", [cache_folder()])
        self._started = 0.0
        self._collected: dict[Script, dict[str, list[str]]] = {}

    def serves(self, rubric: Rubric) -> bool:
        return (self._rubric.own, self._language) == (rubric.own, current_language())

    def close(self) -> None:
        del _kept[next(owner for owner, tests in list(_kept.items()) if tests is self)]
        self._sandbox.close()

    def in_file(self, script: Script) -> dict[str, list[str]]:
        """By test: the exercises whose fixtures it uses."""
        if not self._sandbox.has_child:
            self._collected.clear()
        if script not in self._collected:
            own = self._rubric.own
            salt = next((each.seed for each in own.values() if each.hidden == script), "")
            stubs = {name: each.stub for name, each in own.items()}
            reply = self._say("collect", script, stubs, salt, self._language)
            if not isinstance(reply, Collected):
                raise BrokenTest.within(script, "", _ending(reply))
            self._collected[script] = reply.tests
        return self._collected[script]

    def of(self, name: str, script: Script) -> list[str]:
        return [test for test, names in self.in_file(script).items() if name in names]

    def run(self, script: Script, test: str, call: Callable[[Ask], Outcome | None]) -> Trial:
        """`call` fetches the student's result, or gives None to stop the test."""
        if time.monotonic() > self._started + LIFETIME_SECONDS:
            self._sandbox.stop_child()
        self.in_file(script)
        is_public = any(script == each.public for each in self._rubric.own.values())
        failure, changed, calls = None, "", 0
        deadline = time.monotonic() + MAX_TEST_SECONDS
        try:
            reply = self._say("start", script.name, test, is_public)
            while isinstance(reply, Ask):
                calls += 1
                is_endless = calls > MAX_CALLS or time.monotonic() > deadline
                outcome = Outcome(failure=Failure("timeout")) if is_endless else call(reply)
                if outcome and outcome.changed:
                    changed = dict(enumerate(reply.parameters)).get(outcome.changed[0], "?")
                if outcome and outcome.failure:
                    failure = outcome.failure
                reply = self._say("resume", _result(outcome))
        except BaseException:  # after an interrupt, the test would still be waiting
            self._sandbox.stop_child()
            raise
        if (ended := _ending(reply)).how == "broken":
            is_lost = calls and not self._sandbox.has_child
            raise (LostTest if is_lost else BrokenTest).within(script, test, ended)
        return Trial(script.name, test, ended, failure, changed)

    def _say(self, function: str, *args: Any) -> Reply:
        steps: list[Step] = [Call("bench", function, [], [], pickled=pickle.dumps((args, {})))]
        if not self._sandbox.has_child:
            self._sandbox.start_child()
            self._started = time.monotonic()
            steps.insert(0, Run("bench", marshal.dumps(compile(_IMPORT, "bench", "exec"))))
        try:
            outcomes = self._sandbox.ask(Request(steps), CPU_SECONDS)
        except ChildLost as lost:
            crashed = lost.failure.kind == "crashed"
            return Ended("broken", "it ended Python" if crashed else "it did not finish in time")
        for outcome in outcomes:
            if outcome.failure:
                self._sandbox.stop_child()
                return Ended("broken", f"pytest could not be run ({outcome.failure.text})")
        try:
            reply: Reply = _replies.decode(msgspec.msgpack.decode(outcomes[-1].value, type=bytes))
        except (msgspec.DecodeError, TypeError):
            return Ended("broken", "it disturbed the process that runs it")
        return reply


def _ending(reply: Reply) -> Ended:
    return reply if isinstance(reply, Ended) else Ended("broken", "it calls an answer too early")


def _result(outcome: Outcome | None) -> bytes | tuple[list[str], str] | None:
    """A test may expect an exception, but cannot excuse a timeout, a crash or an exit."""
    if outcome is None:
        return None
    if failure := outcome.failure:
        is_ordinary = failure.kind == "raised" and "Exception" in failure.classes
        is_the_machines = "ModuleNotFoundError" in failure.classes
        return (failure.classes, failure.text) if is_ordinary and not is_the_machines else None
    return outcome.value if type(outcome.value) is bytes else b""


def tests_of(rubric: Rubric) -> Tests:
    """Kept for each process and thread, so that a worker collects once for all its students."""
    owner = os.getpid(), threading.get_ident()
    if owner in _kept and not _kept[owner].serves(rubric):
        _kept[owner].close()
    if owner not in _kept:
        _kept[owner] = Tests(rubric)
    return _kept[owner]


@atexit.register
def _close_all() -> None:
    for (process, _thread), tests in list(_kept.items()):
        if process == os.getpid():
            tests.close()
