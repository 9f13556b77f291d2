"""A process that imports NumPy once, then forks a child whenever it is sent a socket."""

import gc
import os
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NoReturn

from grader.runner import child
from grader.runner.protocol import MEMORY_BYTES, receive
from grader.runner.scratch import remove
from grader.runner.warming import warm_up


def main(control_descriptor: str, scratch: str, confine: str, *private: str) -> NoReturn:
    control = socket.socket(fileno=int(control_descriptor))
    enter, unconfined_because = _prepare(confine, scratch, private)
    try:
        for served in count():
            if not (descriptors := socket.recv_fds(control, 1, 1)[1]):
                break
            if served == 1:  # not sooner, since a self-check mostly needs just one child
                warm_up()
            gc.freeze()  # a collection in the child would otherwise copy every page
            (channel,) = descriptors
            home = Path(scratch, "home")
            home.mkdir()
            pid = os.fork()
            if pid == 0:
                control.close()
                _become_child(channel, str(home), enter, unconfined_because)
            os.close(channel)
            try:
                control.recv(1)  # the word to stop, or the parent's end
            finally:
                os.kill(pid, signal.SIGKILL)
                with suppress(OSError):  # and whatever an unconfined child has started
                    os.killpg(pid, signal.SIGKILL)
                os.waitpid(pid, 0)
            for leftover in Path(scratch).iterdir():
                remove(leftover)
            if any(Path(scratch).iterdir()):
                break  # the next student gets a new template, and a new folder
    finally:
        try:
            remove(Path(scratch))
        finally:
            os._exit(0)


def _prepare(
    confine: str, scratch: str, private: tuple[str, ...]
) -> tuple[Callable[[], None] | None, str]:
    if confine == "off":
        return None, "turned off"
    if sys.platform != "linux":
        return None, "only Linux is supported"
    try:
        if confine == "as nobody":
            from grader.runner.unprivileged import Unprivileged

            return Unprivileged(scratch).enter, ""
        from grader.runner.confinement import Confinement

        return Confinement(scratch, private, confine == "with the kit").enter, ""
    except Exception as error:  # each library has its own errors for "not on this system"
        return None, str(error) or type(error).__name__


def _become_child(
    channel: int, home: str, enter: Callable[[], None] | None, unconfined_because: str
) -> NoReturn:
    try:
        os.setpgid(0, 0)
        reader, writer = os.fdopen(channel, "rb"), os.fdopen(os.dup(channel), "wb")
        child.settle_in(home)
        try:
            if enter:
                enter()
        except Exception as error:
            unconfined_because = str(error) or type(error).__name__
        child.serve(lambda: receive(reader, MEMORY_BYTES), writer, unconfined_because)
    finally:
        os._exit(1)
