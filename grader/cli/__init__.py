"""The `linreg` command. Each subcommand is a module here, imported only when it is called."""

import argparse
import io
import os
import sys
from importlib import import_module
from typing import NoReturn

from grader.errors import KitError, suggestion

COMMANDS = {
    "init": "write a practice folder",
    "check": "check your answers",
    "hint": "show hints for an exercise, gentlest first",
    "explain": "derive a fit step by step",
    "verify": "judge a claimed solution",
    "new": "start an assignment",
    "release": "write what students, or the platform, get",
    "grade": "grade a class",
    "export": "fill a downloaded gradebook",
}


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise KitError(f"{message[:1].upper()}{message[1:]}. See `{self.prog} --help`.")


def main(argv: list[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # not every console has every character
    try:
        return _dispatch(sys.argv[1:] if argv is None else argv)
    except KitError as error:
        return _fail(str(error))
    except BrokenPipeError:  # as in `linreg check | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 2
    except OSError as error:
        place = f"`{error.filename}`" if error.filename else "a file"
        reason = error.strerror or error
        return _fail(f"Cannot use {place} ({reason}): check the path, its rights and the disk.")
    except KeyboardInterrupt:
        return 130


def _dispatch(argv: list[str]) -> int:
    name, *rest = argv or ["--help"]
    if name in ("-h", "--help"):
        print("usage: linreg COMMAND [--help]\n\nAuto-graded linear regression exercises.\n")
        print("\n".join(f"  {command:9}{summary}" for command, summary in COMMANDS.items()))
        return 0
    if name == "--version":
        from importlib.metadata import version

        print("linreg-kit", version("linreg-kit"))
        return 0
    if name not in COMMANDS:
        remedy = suggestion(name, COMMANDS) or " See `linreg --help`."
        raise KitError(f"There is no command `{name}`.{remedy}")
    command = import_module(f"grader.cli.{name}")
    parser = Parser(prog=f"linreg {name}", description=command.__doc__)
    command.add_arguments(parser)
    return int(command.run(parser.parse_args(rest)))


def _fail(message: str) -> int:
    from grader.text import printable

    print(printable(message), file=sys.stderr)
    return 2
