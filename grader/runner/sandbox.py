"""The parent's side: start children one at a time, and distrust what they say."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal, Self

import msgspec

from grader.errors import KitError
from grader.runner.launchers import Forker, Spawner
from grader.runner.protocol import REPORT_SECONDS, Failure, Hello, Outcome, Request, receive, send
from grader.runner.watchdog import Watch, Watchdog

# "as nobody" requires root, and no Landlock. "with the kit" is for an instructor's tests: as "where
# possible", but our own package stays readable.
Confine = Literal["required", "where possible", "off", "as nobody", "with the kit"]
HURRIED_SECONDS = 4 * REPORT_SECONDS

_outcomes = msgspec.msgpack.Decoder(list[Outcome])
_CHILD_IS_GONE = (EOFError, OSError, msgspec.DecodeError, UnicodeError, RecursionError, TypeError)


class CannotConfine(KitError):
    """Its text is the system's reason."""


class ChildLost(Exception):
    """The child ended, at some step after those whose `outcomes` it reported."""

    def __init__(self, outcomes: list[Outcome], failure: Failure, at_next_step: bool) -> None:
        self.outcomes, self.failure, self.at_next_step = outcomes, failure, at_next_step


class Sandbox:
    """Making one starts NumPy's import in the background, so make it early.

    A confined child can read Python's libraries alone, and not even there a `private` path.
    """

    def __init__(self, confine: Confine = "where possible", private: Sequence[Path] = ()) -> None:
        self._confine, self._private = confine, private
        self._launcher = self._new_launcher()
        self._watchdog = Watchdog()
        self.has_child = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def close(self) -> None:
        self.stop_child()
        self._watchdog.close()
        self._launcher.close()

    def start_child(self) -> None:
        self.stop_child()
        hello = self._greet()
        if hello is None:  # the template may have been killed
            self._launcher.close()
            self._launcher = self._new_launcher()
            hello = self._greet()
        if hello is None:
            raise KitError(
                "Python with NumPy did not start: check the memory and the installation."
            )
        if hello.unconfined_because and self._confine in ("required", "as nobody"):
            self.stop_child()
            raise CannotConfine(hello.unconfined_because)
        self._pid = hello.pid

    def stop_child(self) -> None:
        if self.has_child:
            self.has_child = False
            self._launcher.stop()
            for stream in (self._reader, self._writer):
                with suppress(OSError):
                    stream.close()

    def ask(
        self, request: Request, cpu_seconds: float, hurry_after: int | None = None
    ) -> list[Outcome]:
        """One outcome for each step, each step within the limit, or else `ChildLost`.

        Once `hurry_after` steps are done, the others have only a moment each.
        """
        outcomes: list[Outcome] = []
        watch = Watch(self._pid, cpu_seconds, self._launcher.hang_up)
        self._watchdog.follow(watch)
        try:
            send(self._writer, request)
            while len(outcomes) < len(request.steps):
                if len(outcomes) == hurry_after:
                    watch.limit = min(cpu_seconds, HURRIED_SECONDS)
                report = _outcomes.decode(receive(self._reader))
                last = report[-1].failure if report else None
                if len(outcomes) + len(report) > len(request.steps):
                    raise EOFError
                if last and last.kind == "timeout" and watch.verdict:
                    raise ChildLost(outcomes + report[:-1], last, at_next_step=True)
                if any(each.failure and each.failure.kind != "raised" for each in report):
                    raise EOFError  # the other kinds are ours to declare
                outcomes += report
                watch.heard()
        except _CHILD_IS_GONE:
            # A crash may be the machine's doing, so it counts only when the eager retry repeats it.
            is_last = len(outcomes) + 1 == len(request.steps)
            known = request.eager or (is_last and watch.verdict == "timeout")
            raise ChildLost(outcomes, Failure(watch.verdict or "crashed"), known) from None
        finally:
            self._watchdog.follow(None)
            if watch.verdict or len(outcomes) < len(request.steps):
                self.stop_child()
        return outcomes

    def _new_launcher(self) -> Forker | Spawner:
        return Forker(self._confine, self._private) if hasattr(os, "fork") else Spawner()

    def _greet(self) -> Hello | None:
        try:
            self._reader, self._writer = self._launcher.start()
            self.has_child = True
            return msgspec.msgpack.decode(receive(self._reader), type=Hello)
        except _CHILD_IS_GONE:
            self.stop_child()
            return None
