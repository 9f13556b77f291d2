"""The process that runs a student's code. It is told inputs, and never an expected value."""

import builtins
import os
import signal
import sys
import threading
import time
import traceback
import warnings
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from types import FrameType
from typing import IO, Any, NoReturn

import msgspec
import numpy as np

from grader.runner.calls import own_frames
from grader.runner.protocol import (
    MEMORY_BYTES,
    REPORT_SECONDS,
    Failure,
    Hello,
    Outcome,
    Request,
    receive,
    send,
)
from grader.runner.scratch import remove
from grader.runner.tracing import hooks
from grader.runner.tracing.tools import stand_ins
from grader.runner.workspace import Workspace

FILE_BYTES = 16 << 20
LIFETIME_CPU_SECONDS = 600  # ends a child whose parent was killed

_requests = msgspec.msgpack.Decoder(Request)
_print = print
stand_ins()  # once, in the template


def settle_in(scratch: str) -> None:
    """Give the process its own folder, no console, no environment and bounded resources."""
    os.chdir(scratch)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(nowhere, descriptor)
    os.close(nowhere)
    for name in ("PYTHONPATH", "PYTHONUSERBASE", "LD_LIBRARY_PATH"):
        os.environ.pop(name, None)
    os.environ.update(HOME=scratch, USERPROFILE=scratch, TMPDIR=scratch)
    sys.argv = [""]
    builtins.print = _quiet_print
    hooks.install(_quiet_print)
    warnings.simplefilter("ignore")
    _limit_resources()


def _quiet_print(*values: Any, file: Any = None, **options: Any) -> None:
    """Nobody reads the console, so debug prints need not take the time to be formatted."""
    if file is not None and file is not sys.stdout and file is not sys.stderr:
        _print(*values, file=file, **options)


def _limit_resources() -> None:
    try:
        import resource
    except ImportError:  # Windows: the watchdog alone sets limits
        return
    for kind, limit in (
        (resource.RLIMIT_AS, MEMORY_BYTES),
        (resource.RLIMIT_FSIZE, FILE_BYTES),
        (resource.RLIMIT_CPU, LIFETIME_CPU_SECONDS),
        (resource.RLIMIT_NOFILE, 256),
        (resource.RLIMIT_CORE, 0),
    ):
        try:
            resource.setrlimit(kind, (limit, limit))
        except (ValueError, OSError):  # it is lower already, or the system does not have it
            continue


class _Reporter:
    """Outcomes travel together, but soon: a report restarts the clock for the next slow step."""

    def __init__(self, writer: IO[bytes]) -> None:
        self._writer = writer
        self._sought: set[str] = set()
        self.outcomes: list[Outcome] = []
        self.due = 0.0

    def report(self) -> None:
        outcomes, self.outcomes = self.outcomes, []
        send(self._writer, outcomes)
        self.postpone()

    def postpone(self) -> None:
        self.due = time.monotonic() + REPORT_SECONDS

    def find_spec(self, name: str, *_details: object, **_more: object) -> None:
        """Hears of each import. A function that loads scikit-learn is slow, but it is not stuck."""
        if name not in self._sought and threading.current_thread() is threading.main_thread():
            self._sought.add(name)
            if time.monotonic() > self.due:
                self.report()


def serve(listen: Callable[[], bytes], writer: IO[bytes], unconfined_because: str) -> NoReturn:
    workspace, reporter = Workspace(), _Reporter(writer)

    def report_timeout(_signal: int, frame: FrameType | None) -> NoReturn:
        try:
            frames = own_frames(reversed(list(traceback.walk_stack(frame))), workspace.origins)
            reporter.outcomes.append(Outcome(failure=Failure("timeout", frames=frames)))
            reporter.report()
        finally:
            os._exit(0)

    if hasattr(signal, "SIGUSR1"):
        signal.signal(signal.SIGUSR1, report_timeout)
    try:
        send(writer, Hello(os.getpid(), unconfined_because))
        sys.meta_path.insert(0, reporter)
        while True:
            request = _requests.decode(listen())
            threads = threading.active_count()
            reporter.postpone()
            workspace.restore_definitions()
            for module in request.modules:
                workspace.open(module)
            # An answer's `np.seterr` or warnings filter ends with its own calls.
            with np.errstate(), warnings.catch_warnings():
                for step in request.steps:
                    outcome = workspace.take(step)
                    reporter.outcomes.append(outcome)
                    is_due = request.eager or time.monotonic() > reporter.due
                    if is_due or step is request.steps[-1]:
                        reporter.report()
            if request.tidy and threading.active_count() > threads:
                break  # it could slow the next answer, which the parent will try in a new child
    finally:
        os._exit(0)  # without waiting for the student's threads or exit handlers


def main(scratch: str) -> NoReturn:
    """Serve on standard input and output, where there is no `fork`."""
    reader, writer = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    requests: SimpleQueue[bytes] = SimpleQueue()

    def listen() -> NoReturn:
        """In a thread, which hears of the parent's end even while an answer loops."""
        with suppress(EOFError, OSError):
            while True:
                requests.put(receive(reader, MEMORY_BYTES))
        os.chdir(os.sep)  # Windows keeps a folder that is in use
        remove(Path(scratch))
        os._exit(0)

    settle_in(scratch)
    threading.Thread(target=listen, daemon=True).start()
    serve(requests.get, writer, "this system cannot fork, and only Linux is supported")
