"""Grade a class: a folder or zip of submissions in, grades and reports out."""

import sys
import tempfile
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from grader.course.assignment import Assignment, default_rubric, load_assignment
from grader.course.grading import Grader, available_cores, grade_class
from grader.course.manual import read_manual
from grader.course.results import GRADES_FILE, RESULTS_FILE, Results, load_results, save_results
from grader.course.settling import settle
from grader.errors import KitError
from grader.judging.key import AnswerKey
from grader.judging.rubric import Rubric
from grader.judging.verdict import Record
from grader.language import current_language, set_language
from grader.runner.sandbox import CannotConfine, Confine
from grader.submissions import Handin, find_students
from grader.text import counted, printable, some

MAX_LISTED = 10


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("submissions", type=Path, metavar="SUBMISSIONS", help="a folder or zip, as downloaded")
    add("--assignment", type=Path, metavar="FILE", help="default: every exercise, for one point")
    place = parser.add_mutually_exclusive_group(required=True).add_argument
    place("--out", type=Path, metavar="DIR", help="for the grades and reports")
    place("--nbgrader", metavar="NAME", help="SUBMISSIONS is a course: autograde this assignment")
    add("--jobs", type=_count, default=available_cores(), metavar="N", help="default: all cores")
    add("--scheduler", metavar="ADDRESS", help="grade on this Dask cluster, not on this machine")
    add(
        "--allow-unconfined",
        action="store_true",
        help="where the system cannot confine students' code, run it with your own rights",
    )


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"`{text}` is not a whole number from 1 up")
    return int(text)


def run(args: Namespace) -> int:
    assignment = load_assignment(args.assignment) if args.assignment else None
    if args.nbgrader is not None:
        return _autograde(args, assignment)
    rubric = assignment.rubric if assignment else default_rubric()
    if assignment and assignment.language:
        set_language(assignment.language)
    course_files = [args.out, *([assignment.path] if assignment else [])]
    handins = find_students(
        args.submissions, assignment.name if assignment else None, skip=course_files
    )
    _prepare_output(args.out, args.submissions)
    typed = read_manual(args.out, rubric.points)  # a slip there should not cost a whole run
    earlier_name, earlier_students = _graded_earlier(args.out)
    if typed and assignment and earlier_name not in ("", assignment.name):
        raise KitError(
            f"`{args.out}` holds manual scores for `{earlier_name}`. Give --out another folder, "
            f"or delete {RESULTS_FILE} there if you only renamed the assignment."
        )

    records = _grade(handins, rubric, course_files, args)

    from grader.reports.pages import write_reports

    results, notices = settle(records, handins, assignment, args.out)
    if len(handins) == 1 and not (handins[0].name or handins[0].submitted_at):
        notices.append(f"`{handins[0].id}` was read as one student. If it is a class, grade that.")
    if gone := [student for student in earlier_students if student not in records]:
        notices.append(
            f"Graded here before, but not in `{args.submissions}`, so left out now: {some(gone)}. "
            "To add late work, grade it together with the rest."
        )
    save_results(results, args.out)
    report = write_reports(results, args.out)
    files = [args.out / GRADES_FILE, args.out / RESULTS_FILE, report]
    print(
        printable("\n".join([*_summary(results), *notices, "Wrote:", *(f"  {f}" for f in files)]))
    )
    return 0


def _autograde(args: Namespace, assignment: Assignment | None) -> int:
    from grader.integrations.nbgrader.autograde import Autograding

    job = Autograding(args.submissions, args.nbgrader, assignment)
    set_language(job.language)
    course_files = [job.course.root, *([assignment.path] if assignment else [])]
    records = _grade(job.handins, job.rubric, course_files, args)
    notices = job.store(records)
    lines = _summary(Results(students=records), rest="Formgrader marks the rest.")
    done = f"Filled the gradebook. Next: nbgrader generate_feedback {args.nbgrader} --force"
    print(printable("\n".join([*lines, *notices, done])))
    return 0


def _grade(
    handins: list[Handin], rubric: Rubric, course_files: list[Path], args: Namespace
) -> dict[str, Record]:
    key = AnswerKey(rubric.secret).prepared(rubric.points)
    confine: Confine = "where possible" if args.allow_unconfined else "required"
    grader = Grader(rubric, key, confine, [args.submissions, *course_files], current_language())
    if args.scheduler:
        from grader.course.cluster import grade_on_cluster

        return _collect(grade_on_cluster(handins, grader, args.scheduler), len(handins))
    return _collect(grade_class(handins, grader, args.jobs), len(handins))


def _prepare_output(out: Path, submissions: Path) -> None:
    if out.resolve() == submissions.resolve():
        raise KitError(f"`{out}` holds the submissions. Give --out a folder of its own.")
    try:
        out.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=out).close()
    except OSError as error:
        raise KitError(
            f"Cannot write to `{out}` ({error.strerror}): give --out another folder."
        ) from None


def _graded_earlier(out: Path) -> tuple[str, list[str]]:
    """The assignment and the students whose results are about to be replaced."""
    with suppress(KitError):
        earlier = load_results(out)
        return earlier.assignment, list(earlier.students)
    return "", []


def _collect(graded: Iterator[tuple[str, Record]], total: int) -> dict[str, Record]:
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import track

        console = Console(stderr=True)
        # Without a refreshing thread, which must not exist when the workers are forked.
        graded = iter(track(graded, "Grading", total, auto_refresh=False, console=console))
    try:
        return dict(graded)
    except CannotConfine as reason:
        raise KitError(
            f"This system cannot confine students' code ({reason}), so nothing was graded. Use "
            "Linux 5.13 or later with libseccomp, or add --allow-unconfined if you trust the work."
        ) from None


def _summary(results: Results, rest: str = "The class report lists the rest.") -> list[str]:
    records = results.students
    mean = sum(record.score for record in records.values()) / len(records)
    most = max(record.max_score for record in records.values())
    lines = [f"Graded {counted(len(records), 'student')}: mean {mean:.1f} of {most:g}."]
    doubtful = {student: record for student, record in records.items() if record.needs_review}
    if doubtful:
        lines.append(f"To review ({len(doubtful)}):")
        for student, record in list(doubtful.items())[:MAX_LISTED]:
            lines.append(" ".join([" ", *f"{student}: {record.review[0]}".split()]))
        if len(doubtful) > MAX_LISTED:
            lines.append(f"  {rest}")
    return lines
