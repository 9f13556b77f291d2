"""Write a practice folder. A file that is there already is never overwritten."""

import shlex
from argparse import ArgumentParser, Namespace
from pathlib import Path

from grader.course.assignment import (
    PRACTICE_FOLDER,
    find_settings,
    remember_language,
    with_language,
)
from grader.errors import KitError
from grader.integrations.handout import handout, practice_assignment, write_missing
from grader.language import _
from grader.reports.screen import BLANK, Screen


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "folder",
        nargs="?",
        type=Path,
        default=PRACTICE_FOLDER,
        metavar="DIR",
        help=_("where to write it (default: %(default)s)"),
    )
    parser.add_argument("--notebook", action="store_true", help=_("a notebook in place of scripts"))


def run(args: Namespace) -> int:
    folder = args.folder
    if folder.exists() and not folder.is_dir():
        raise KitError(_("`{path}` is a file. Name a folder instead.").format(path=folder))
    folder.mkdir(parents=True, exist_ok=True)
    settings = find_settings(folder)
    files = handout(
        with_language(settings or practice_assignment(folder), args.lang), args.notebook
    )
    kept = write_missing(files, folder)
    if settings and args.lang not in (None, settings.language):
        remember_language(settings.path, args.lang)
    summary = _("Files written to {path}: {count}.").format(
        path=folder, count=len(files) - len(kept)
    )
    screen = Screen()
    lines = screen.prose(summary)
    if kept:
        lines += screen.prose(_("Kept as they were: {files}.").format(files=", ".join(kept)))
    start = _("Fill in the first function of {file}, then:").format(file=next(iter(files)))
    commands = [(f"  cd {shlex.quote(str(folder))}", "cyan"), ("  linreg check", "cyan")]
    if args.notebook:
        start = _("Open the notebook in Jupyter, for example with:")
        commands = [(f"  jupyter lab {shlex.quote(str(folder / next(iter(files))))}", "cyan")]
    screen.show([*lines, BLANK, *screen.prose(start), BLANK, *commands])
    return 0
