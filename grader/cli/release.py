"""Write what students, or the platform, get. It holds no solution, and students see no secret."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from grader.course.assignment import Assignment, load_assignment, with_language
from grader.text import printable


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("assignment", type=Path, metavar="ASSIGNMENT", help="its assignment.toml")
    parser.add_argument("--to", required=True, choices=TARGETS, help="who it is for")
    parser.add_argument("--out", required=True, type=Path, metavar="DIR", help="where to write it")
    parser.add_argument(
        "--notebook", action="store_true", help="with --to plain: a notebook in place of scripts"
    )
    parser.add_argument(
        "--scores",
        choices=("after_published", "after_due_date", "visible"),
        default="after_published",
        help="with --to gradescope: when students see their score (default: %(default)s)",
    )


def run(args: Namespace) -> int:
    assignment = with_language(load_assignment(args.assignment), args.lang)
    print(printable(TARGETS[args.to](assignment, args)))
    return 0


def _plain(assignment: Assignment, args: Namespace) -> str:
    from grader.integrations.handout import release_plain

    count = release_plain(assignment, args.out, args.notebook)
    return f"Wrote {count} files to {args.out}. Give that folder to the students."


def _nbgrader(assignment: Assignment, args: Namespace) -> str:
    from grader.integrations.nbgrader.release import release_nbgrader

    return release_nbgrader(assignment, args.out)


def _gradescope(assignment: Assignment, args: Namespace) -> str:
    from grader.integrations.gradescope.release import release_gradescope

    return release_gradescope(assignment, args.out, args.scores)


TARGETS = {"plain": _plain, "nbgrader": _nbgrader, "gradescope": _gradescope}
