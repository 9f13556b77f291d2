"""Keeping the secret from a student's code, although the autograder runs as root."""

import marshal
import os
from pathlib import Path

import numpy

import grader
from grader.course.assignment import ASSIGNMENT_FILE
from grader.errors import KitError
from grader.runner.protocol import Request, Run
from grader.runner.sandbox import CannotConfine, Sandbox

PYTHON_FOLDER = "python"  # as setup.sh makes it


def lock_away(root: Path) -> None:
    """All of the autograder is for root alone, but Python, less the kit's own package."""
    root.chmod(0o755)
    for path in _private(root):
        if path.is_relative_to(root) and not path.is_symlink():
            path.chmod(path.stat().st_mode & 0o700)


def guarded_sandbox(root: Path) -> Sandbox:
    """Confined by Landlock, or else run as `nobody`. It is tried before any student's code runs."""
    lock_away(root)
    sandbox = Sandbox("required", _private(root))
    try:
        sandbox.start_child()
    except CannotConfine as reason:
        sandbox.close()
        print(f"There is no Landlock or seccomp here ({reason}), so the work runs as `nobody`.")
        sandbox = Sandbox("as nobody")
        try:
            sandbox.start_child()
        except CannotConfine as second:
            raise KitError(f"That failed too ({second}), so the work was not run.") from None
    for path in (root / "source" / ASSIGNMENT_FILE, Path(grader.__file__)):
        if _can_read(sandbox, path):
            raise KitError(f"Students' code could read `{path}`, so the work was not run.")
    for path in (Path(os.__file__), Path(numpy.__file__)):
        if not _can_read(sandbox, path):
            raise KitError(f"Students' code could not read `{path}`. Check its folders' rights.")
    sandbox.stop_child()
    return sandbox


def _private(root: Path) -> list[Path]:
    beside = [path for path in root.iterdir() if path.name != PYTHON_FOLDER]
    return [*beside, Path(grader.__path__[0]).resolve()]


def _can_read(sandbox: Sandbox, path: Path) -> bool:
    code = compile(f"open({str(path)!r}, 'rb').close()", "probe", "exec")
    (outcome,) = sandbox.ask(Request([Run("probe", marshal.dumps(code))]), cpu_seconds=5)
    return outcome.failure is None
