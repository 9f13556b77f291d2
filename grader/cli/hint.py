"""Show the hints for an exercise, gentlest first."""

from argparse import ArgumentParser, Namespace

from grader.course.assignment import default_path, find_settings, follow_language
from grader.course.practice import self_check
from grader.curriculum import EXERCISES, select
from grader.language import _
from grader.reports.screen import BLANK, Screen
from grader.reports.terminal import exercise_list, hint_lines, next_exercise
from grader.runner.sandbox import Sandbox


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "name",
        nargs="?",
        metavar="NAME",
        help=_("an exercise or a chapter (default: the exercise that you are at)"),
    )
    parser.add_argument("--first", action="store_true", help=_("show the gentlest hint alone"))
    parser.add_argument("--list", action="store_true", help=_("list the chapters and exercises"))


def run(args: Namespace) -> int:
    follow_language(default_path())
    screen = Screen()
    if (
        args.name
        and (settings := find_settings(default_path()))
        and args.name in settings.rubric.own
    ):
        message = _("`{name}` is your instructor's own exercise, and has no hints. Read its stub.")
        screen.show(screen.prose(message.format(name=args.name)))
        return 0
    names = [] if args.list else _chosen(args.name)
    if not names:
        advice = screen.prose(_("For the hints on one of these: linreg hint NAME"))
        screen.show([*exercise_list(screen), BLANK, *advice])
    for position, name in enumerate(names):
        lines = hint_lines(screen, EXERCISES[name], 1 if args.first else None)
        screen.show([BLANK, *lines] if position else lines)
    return 0


def _chosen(asked: str | None) -> list[str]:
    """Those that were asked for, or else the exercise that the student is at."""
    if asked:
        return select([asked])
    if not find_settings(path := default_path()):
        return []
    with Sandbox() as sandbox:
        name = next_exercise(self_check(path, None, sandbox).record)
    return [name] if name in EXERCISES else []
