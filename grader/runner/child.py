"""The process that runs a student's code. It is told inputs, and never an expected value."""

import builtins
import os
import signal
import sys
import time
import traceback
import warnings
from types import FrameType
from typing import IO, Any, NoReturn

import msgspec
import numpy as np

from grader.runner.calls import own_frames
from grader.runner.protocol import Failure, Hello, Outcome, Request, receive, send
from grader.runner.workspace import Workspace

MEMORY_BYTES = 2 << 30
FILE_BYTES = 16 << 20
LIFETIME_CPU_SECONDS = 600  # ends a child whose parent was killed
REPORT_SECONDS = 0.05  # a report restarts the clock, so that each slow call has its own limit

_requests = msgspec.msgpack.Decoder(Request)
_print = print


def settle_in(scratch: str) -> None:
    """Give the process its own folder, no console, no environment and bounded resources."""
    os.chdir(scratch)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(nowhere, descriptor)
    os.close(nowhere)
    for name in ("PYTHONPATH", "PYTHONUSERBASE", "LD_LIBRARY_PATH"):
        os.environ.pop(name, None)
    os.environ.update(HOME=scratch, TMPDIR=scratch)
    sys.argv = [""]
    builtins.print = _quiet_print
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


def serve(reader: IO[bytes], writer: IO[bytes], unconfined_because: str) -> NoReturn:
    workspace = Workspace()
    unreported: list[Outcome] = []

    def report_timeout(_signal: int, frame: FrameType | None) -> NoReturn:
        frames = own_frames(reversed(list(traceback.walk_stack(frame))), workspace.origins)
        send(writer, [*unreported, Outcome(failure=Failure("timeout", frames=frames))])
        os._exit(0)

    if hasattr(signal, "SIGUSR1"):
        signal.signal(signal.SIGUSR1, report_timeout)
    try:
        send(writer, Hello(os.getpid(), unconfined_because))
        while True:
            request = _requests.decode(receive(reader, limit=MEMORY_BYTES))
            workspace.restore_definitions()
            for module in request.modules:
                workspace.open(module)
            reported_at = time.monotonic()
            with np.errstate():  # an answer's `np.seterr` ends with its own calls
                for step in request.steps:
                    unreported.append(workspace.take(step))
                    due = request.eager or time.monotonic() > reported_at + REPORT_SECONDS
                    if due or step is request.steps[-1]:
                        send(writer, unreported)
                        unreported.clear()
                        reported_at = time.monotonic()
    finally:
        os._exit(0)  # without waiting for the student's threads or exit handlers


def main(scratch: str) -> NoReturn:
    """Serve on standard input and output, where there is no `fork`."""
    reader, writer = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    settle_in(scratch)
    serve(reader, writer, "this system cannot fork, and only Linux is supported")
