"""Check your answers: the progress, the first thing to fix, and what to try next."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from grader.errors import KitError
from grader.language import _
from grader.runner.sandbox import Sandbox

if TYPE_CHECKING:
    from grader.course.student import Judged


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "path",
        nargs="?",
        type=Path,
        metavar="PATH",
        help=_("a folder, script, notebook or zip (default: this folder)"),
    )
    parser.add_argument(
        "--only",
        action="append",
        metavar="NAME",
        help=_("an exercise or a chapter; may be repeated"),
    )
    parser.add_argument("--watch", action="store_true", help=_("check again on every save"))
    parser.add_argument(
        "--prove", action="store_true", help=_("prove right answers equal to the derived formula")
    )
    parser.add_argument("--json", action="store_true", help=_("print the record as JSON"))


def run(args: Namespace) -> int:
    # The sandbox comes first, and the other imports later: they overlap with its import of NumPy.
    with Sandbox() as sandbox:
        from grader.course.assignment import default_path

        path = args.path or default_path()
        _refuse_an_exercise_as_path(path)
        status = _report(path, args, sandbox)
        return _watch(path, args, sandbox) if args.watch else status


def _refuse_an_exercise_as_path(path: Path) -> None:
    from grader.curriculum import EXERCISES

    if str(path) in EXERCISES and not path.exists():
        message = _("`{name}` is an exercise, not a file. Run: linreg check --only {name}")
        raise KitError(message.format(name=path))


def _checked(path: Path, args: Namespace, sandbox: Sandbox) -> "Judged":
    from grader.course.practice import self_check

    judged = self_check(path, args.only, sandbox)
    if args.prove:
        from grader.judging.proving.prover import add_proofs

        add_proofs(judged.judgements, judged.program, sandbox)
    return judged


def _report(path: Path, args: Namespace, sandbox: Sandbox) -> int:
    if args.json:
        import json

        import msgspec

        record = _checked(path, args, sandbox).record
        print(json.dumps(msgspec.to_builtins(record), indent=None if args.watch else 1), flush=True)
    else:
        from grader.reports.proofs import proof_lines
        from grader.reports.screen import Screen
        from grader.reports.terminal import check_report

        screen = Screen()
        record, _judgements, program = _checked(path, args, sandbox)
        homes = {name: answer.statement.place for name, answer in program.answers.items()}
        if args.watch:
            screen.console.clear()
        proofs = proof_lines(screen, record, homes) if args.prove else []
        screen.show(check_report(screen, record, homes, proofs))
    has_faults = any(verdict.status != "passed" for verdict in record.exercises.values())
    return int(has_faults or bool(record.disproved))


def _watch(path: Path, args: Namespace, sandbox: Sandbox) -> int:
    import watchfiles

    from grader.text import printable

    # The folder is watched even for one file, since editors save by replacing it.
    folder = path if path.is_dir() else path.parent
    saves = watchfiles.PythonFilter(extra_extensions=(".ipynb", ".toml", path.name or ".py"))
    changes = watchfiles.watch(
        folder, watch_filter=saves, step=20, rust_timeout=100, yield_on_timeout=True
    )
    next(changes)  # starts the watcher, so that no save is missed after the notice below
    notice = "\n" + _("Watching for saves. Press Ctrl+C to stop.")
    try:
        print(notice, file=sys.stderr)
        for _saved in filter(None, changes):
            try:
                _report(path, args, sandbox)
            except KitError as error:
                print(printable(str(error)), file=sys.stderr)
            print(notice, file=sys.stderr)
    except KeyboardInterrupt:
        pass
    return 0
