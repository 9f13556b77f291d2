"""The `linreg` command. Each subcommand is a module here, imported only when it is called."""

import argparse
import gc
import io
import os
import sys
from importlib import import_module
from typing import NoReturn

from grader.errors import KitError, suggestion
from grader.language import LANGUAGES, N_, _, current_language, sentences, speaking, use_language

COMMANDS = {
    "init": N_("write a practice folder"),
    "check": N_("check your answers"),
    "hint": N_("show hints for an exercise, gentlest first"),
    "explain": N_("derive a fit step by step"),
    "verify": N_("judge a claimed solution"),
    "new": N_("start an assignment"),
    "release": N_("write what students, or the platform, get"),
    "grade": N_("grade a class"),
    "export": N_("fill a downloaded gradebook"),
}
_NO_CHINESE = (
    "This output is {encoding}: for Chinese, set PYTHONIOENCODING=utf-8; or add --lang en."
)


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        problem = message[:1].upper() + message[1:]
        pattern = _("{problem}. See `{command} --help`.")
        raise KitError(pattern.format(problem=problem, command=self.prog))

    def add_language(self) -> "Parser":
        about = _(
            "the language for students (default: the assignment's or folder's, or the system's)"
        )
        self.add_argument("--lang", metavar="|".join(LANGUAGES), help=about)
        return self


def console() -> int:
    """`main` in a process of its own, which collects less garbage: most of its time is imports."""
    gc.set_threshold(100_000)
    status = main()
    gc.freeze()  # nothing needs tidying on the way out
    return status


def main(argv: list[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # not every console has every character
    argv = sys.argv[1:] if argv is None else argv
    with speaking(None):
        status = _run(argv)
        encoding = sys.stdout.encoding or "utf-8"
        if b"?" in _("Linear regression").encode(encoding, "replace") and "--json" not in argv:
            print(_NO_CHINESE.format(encoding=encoding), file=sys.stderr)
        return status


def _run(argv: list[str]) -> int:
    try:
        return _dispatch(argv)
    except KitError as error:
        return _fail(str(error))
    except BrokenPipeError:  # as in `linreg check | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 2
    except OSError as error:
        place = f"`{error.filename}`" if error.filename else _("a file")
        message = _("Cannot use {place} ({reason}): check the path, its rights and the disk.")
        return _fail(message.format(place=place, reason=error.strerror or error))
    except KeyboardInterrupt:
        return 130


def _dispatch(argv: list[str]) -> int:
    # The language is read first, since help and errors are worded in it too.
    options, argv = Parser("linreg", add_help=False).add_language().parse_known_args(argv)
    use_language(options.lang)
    options.lang = options.lang and current_language()
    name, *rest = argv or ["--help"]
    if name in ("-h", "--help"):
        print(f"usage: linreg COMMAND [--help] [--lang {'|'.join(LANGUAGES)}]\n")
        print(_("Auto-graded linear regression exercises.") + "\n")
        print("\n".join(f"  {command:9}{_(summary)}" for command, summary in COMMANDS.items()))
        return 0
    if name == "--version":
        from importlib.metadata import version

        print("linreg-kit", version("linreg-kit"))
        return 0
    if name not in COMMANDS:
        remedy = suggestion(name, COMMANDS) or _("See `linreg --help`.")
        raise KitError(sentences(_("There is no command `{name}`.").format(name=name), remedy))
    command = import_module(f"grader.cli.{name}")
    parser = Parser(prog=f"linreg {name}", description=_(str(command.__doc__)))
    command.add_arguments(parser)
    return int(command.run(parser.add_language().parse_args(rest, options)))


def _fail(message: str) -> int:
    from grader.text import printable

    print(printable(message), file=sys.stderr)
    return 2
