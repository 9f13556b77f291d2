"""Two ways to start a child: forked from a template, or as a new interpreter."""

import os
import site
import socket
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import mkdtemp
from typing import IO, Any

from grader.runner.scratch import remove

Streams = tuple[IO[bytes], IO[bytes]]

_BOOT = (
    "import gc, sys; sys.path.append(sys.argv[1]); "
    "gc.disable(); import {0}; gc.freeze(); gc.enable(); {0}.main(*sys.argv[2:])"
)
_NEEDED_TO_START: tuple[str, ...] = (
    "PYTHONPATH",
    "PYTHONHOME",
    "LD_LIBRARY_PATH",
    "SYSTEMROOT",
    "OPENBLAS_",
)
if sys.platform == "win32":
    _NEEDED_TO_START += ("PATH",)  # where Anaconda keeps NumPy's libraries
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
    def __init__(self, confine: str, private: Sequence[Path]) -> None:
        self._scratch = mkdtemp(prefix="linreg-")  # the template removes it too, if we are killed
        self._control, theirs = socket.socketpair()
        with theirs:
            self._template = _python(
                "grader.runner.template",
                str(theirs.fileno()),
                self._scratch,
                confine,
                *(str(path.absolute()) for path in private),
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
            )

    def start(self) -> Streams:
        self._channel, theirs = socket.socketpair()
        with self._channel, theirs:  # the channel stays open for as long as its two files
            socket.send_fds(self._control, [b"+"], [theirs.fileno()])
            return self._channel.makefile("rb"), self._channel.makefile("wb")

    def hang_up(self) -> None:
        with suppress(OSError):
            self._channel.shutdown(socket.SHUT_RDWR)

    def stop(self) -> None:
        with suppress(OSError):
            self._control.send(b"-")

    def close(self) -> None:
        # A forked worker may hold a copy of this socket, so closing it would not be heard.
        with suppress(OSError):
            self._control.shutdown(socket.SHUT_RDWR)
        self._control.close()
        self._template.wait()
        remove(Path(self._scratch))


class Spawner:
    def start(self) -> Streams:
        self._scratch = mkdtemp(prefix="linreg-")
        self._child = _python(
            "grader.runner.child", self._scratch, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        assert self._child.stdout and self._child.stdin
        return self._child.stdout, self._child.stdin

    def hang_up(self) -> None:
        self._child.kill()

    def stop(self) -> None:
        self._child.kill()
        self._child.wait()
        remove(Path(self._scratch))

    def close(self) -> None:
        pass
