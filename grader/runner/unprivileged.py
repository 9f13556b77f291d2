"""For root where there is no Landlock: the child becomes `nobody`, whom file modes keep out."""

import ctypes
import os
import resource
from contextlib import suppress
from pathlib import Path

NOBODY = 65534
MAX_TASKS = 512
PR_SET_NO_NEW_PRIVS = 38


class Unprivileged:
    def __init__(self, scratch: str) -> None:
        Path(scratch).chmod(0o711)
        self._filter = None
        with suppress(Exception):  # such a system may lack seccomp too
            from grader.runner.confinement import Confinement

            self._filter = Confinement(scratch, private=None)

    def enter(self) -> None:
        """Call it in the child's own folder."""
        os.chown(os.curdir, NOBODY, NOBODY)
        resource.setrlimit(resource.RLIMIT_NPROC, (MAX_TASKS, MAX_TASKS))
        os.setgroups([])
        os.setgid(NOBODY)
        os.setuid(NOBODY)
        ctypes.CDLL(None).prctl(PR_SET_NO_NEW_PRIVS, *map(ctypes.c_ulong, (1, 0, 0, 0)))
        if self._filter:
            with suppress(OSError):
                self._filter.enter()
