"""Two ways to start a child: forked from a template, or as a new interpreter."""

import os
import shutil
import site
import socket
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

Streams = tuple[IO[bytes], IO[bytes]]

_BOOT = "import sys; sys.path.append(sys.argv[1]); import {0}; {0}.main(*sys.argv[2:])"
_NEEDED_TO_START = ("PYTHONPATH", "PYTHONHOME", "LD_LIBRARY_PATH", "SYSTEMROOT", "OPENBLAS_")
_THREAD_COUNTS = ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS")


def _python(module: str, *arguments: str, **options: Any) -> "subprocess.Popen[bytes]":
    environment = {
        **{name: value for name, value in os.environ.items() if name.startswith(_NEEDED_TO_START)},
        **dict.fromkeys(_THREAD_COUNTS, "1"),
        "PYTHONUSERBASE": site.getuserbase(),
        "PYTHONHASHSEED": "0",  # the order of a set of strings must not change a grade
        "PYTHONUTF8": "1",
        "MPLBACKEND": "Agg",
    }
    package_parent = str(Path(__file__).parents[2])
    command = [sys.executable, "-P", "-c", _BOOT.format(module), package_parent, *arguments]
    return subprocess.Popen(command, env=environment, start_new_session=True, **options)


class Forker:
    def __init__(self, confine: bool, private: Sequence[Path]) -> None:
        self._control, theirs = socket.socketpair()
        with theirs:
            self._template = _python(
                "grader.runner.template",
                str(theirs.fileno()),
                tempfile.mkdtemp(prefix="linreg-"),
                "confine" if confine else "",
                *(str(path.absolute()) for path in private),
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
            )

    def start(self) -> Streams:
        ours, theirs = socket.socketpair()
        with ours, theirs:
            socket.send_fds(self._control, [b"+"], [theirs.fileno()])
            return ours.makefile("rb"), ours.makefile("wb")

    def stop(self) -> None:
        with suppress(OSError):
            self._control.send(b"-")

    def close(self) -> None:
        # A forked worker may hold a copy of this socket, so closing it would not be heard.
        with suppress(OSError):
            self._control.shutdown(socket.SHUT_RDWR)
        self._control.close()
        self._template.wait()


class Spawner:
    def start(self) -> Streams:
        self._scratch = tempfile.mkdtemp(prefix="linreg-")
        self._child = _python(
            "grader.runner.child", self._scratch, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        assert self._child.stdout and self._child.stdin
        return self._child.stdout, self._child.stdin

    def stop(self) -> None:
        self._child.kill()
        self._child.wait()
        shutil.rmtree(self._scratch, ignore_errors=True)

    def close(self) -> None:
        pass
