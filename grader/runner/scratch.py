"""Removing whatever a student's code left behind."""

import os
import shutil
from contextlib import suppress
from pathlib import Path


def remove(path: Path) -> None:
    with suppress(OSError, RecursionError):
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()
    if os.name == "posix" and os.path.lexists(path):
        # A loop can nest folders too deeply for Python, and a folder can be made without rights.
        import subprocess

        with suppress(OSError):
            if os.geteuid() and not path.is_symlink():
                subprocess.run(["chmod", "-R", "u+rwx", path], capture_output=True)
            subprocess.run(["rm", "-rf", path], capture_output=True)
