"""Start an assignment: write DIR/assignment.toml, with a fresh secret."""

import argparse
import shlex
from pathlib import Path

from grader.course.starter import start_assignment
from grader.curriculum import select
from grader.text import counted, printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", type=Path, help="names the assignment, as in hw1")
    parser.add_argument(
        "--only",
        metavar="NAME",
        action="append",
        default=[],
        help="an exercise or a chapter to set; may be repeated (default: all)",
    )


def run(args: argparse.Namespace) -> int:
    exercises = select(args.only)
    path = start_assignment(args.folder, exercises, args.lang)
    count = counted(len(exercises), "exercise")
    file, handout = shlex.quote(str(path)), shlex.quote(str(args.folder / "handout"))
    print(printable(f"Wrote {path}, with {count}. Keep it from students: it holds the secret."))
    print("Set its points and rules, then write what students get:")
    print(printable(f"  linreg release {file} --to plain --out {handout}"))
    return 0
