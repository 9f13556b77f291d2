"""A self-check on the terminal. It reads as well without colour, and in a pipe."""

from collections.abc import Iterable, Mapping

from rich.cells import cell_len, set_cell_size

from grader.curriculum import CHAPTERS, EXERCISES
from grader.curriculum.exercise import Exercise
from grader.judging.mistakes import MISTAKES
from grader.judging.verdict import Evidence, Record, Verdict
from grader.language import _
from grader.program import Place
from grader.reports.screen import BLANK, Line, Screen
from grader.text import where

MAX_LISTED = 8


def to_fix(record: Record) -> list[str]:
    """The answers that need work, causes first. A misspelt name is among them."""
    names = [
        name
        for name, verdict in record.exercises.items()
        if verdict.status != "passed" and (verdict.status != "not_attempted" or verdict.place)
    ]
    return sorted(names, key=lambda name: record.exercises[name].cause is not None)


def next_exercise(record: Record) -> str | None:
    """The first thing to fix, or to write."""
    if faulty := to_fix(record):
        return record.exercises[faulty[0]].cause or faulty[0]
    return next((name for name, each in record.exercises.items() if each.status != "passed"), None)


def check_report(
    screen: Screen, record: Record, homes: Mapping[str, Place], proofs: Iterable[Line] = ()
) -> list[Line]:
    """`homes` tells where each answer is defined."""
    lines = [*_progress(record), *proofs]
    for remark in record.remarks:
        lines += [BLANK, *screen.prose(remark, "yellow")]
    faulty, current = to_fix(record), next_exercise(record)
    if faulty:
        first = faulty[0]
        lines += [BLANK, *screen.prose(_heading(first, homes.get(first)), "bold red"), BLANK]
        lines += failure_lines(screen, first, record.exercises[first], homes.get(first))
    if others := faulty[1:]:
        lines += [BLANK, (_("Also to fix:"), "bold")]
        room = max(map(len, others[:MAX_LISTED])) + 2
        for name in others[:MAX_LISTED]:
            lines += screen.prose(headline(record.exercises[name]), lead=f"  {name:{room}}")
        if others[MAX_LISTED:]:
            lines.append(("  " + _("and {count} more").format(count=len(others[MAX_LISTED:])), ""))
    return [*lines, BLANK, *screen.prose(_what_next(record, current, homes), "bold")]


def headline(verdict: Verdict) -> str:
    if verdict.cause:
        return _("Waits for `{name}`").format(name=verdict.cause)
    if verdict.mistake:
        return _(MISTAKES[verdict.mistake].title)
    return _("A wrong result") if verdict.status == "failed" else verdict.message


def failure_lines(screen: Screen, name: str, verdict: Verdict, home: Place | None) -> list[Line]:
    lines: list[Line] = []
    if verdict.mistake and not verdict.cause:
        lines += screen.prose(f"{headline(verdict)} ({verdict.mistake})", "bold")
    lines += screen.prose(verdict.message)
    if verdict.place:
        lines += [BLANK, (f"{where(verdict.place)}:", ""), (f"    {verdict.place.text}", "cyan")]
    if verdict.evidence:
        lines += [BLANK, *evidence_lines(screen, name, verdict.evidence, home)]
    return lines


def evidence_lines(screen: Screen, name: str, evidence: Evidence, home: Place | None) -> list[Line]:
    # The code is not indented, so that it can be pasted.
    code = ["import numpy as np", *evidence.call.split("\n")]
    module = home.file.removesuffix(".py").replace("/", ".") if home and home.cell is None else ""
    if module.replace(".", "_").isidentifier():
        code.insert(1, f"from {module} import {name}")
    labels = _("You got:"), _("Expected:")
    room = max(map(cell_len, labels)) + 2
    return [
        *screen.prose(_("Try the case `{case}` in Python:").format(case=evidence.case)),
        BLANK,
        *((line, "cyan") for line in code),
        BLANK,
        *screen.prose(evidence.got, "red", set_cell_size(labels[0], room)),
        *screen.prose(evidence.expected, "green", set_cell_size(labels[1], room)),
    ]


def _progress(record: Record) -> list[Line]:
    groups = {
        f"{number}  {_(chapter.title)}": [exercise.name for exercise in chapter.exercises]
        for number, chapter in enumerate(CHAPTERS, 1)
    }
    own = [name for name in record.exercises if name not in EXERCISES]
    groups["+  " + _("Further exercises")] = own
    room = max(map(cell_len, groups)) + 2
    lines = []
    for title, names in groups.items():
        statuses = [record.exercises[name].status for name in names if name in record.exercises]
        if statuses:
            marks = "".join({"passed": "#", "not_attempted": "."}.get(s, "x") for s in statuses)
            style = "red" if "x" in marks else "" if "." in marks else "green"
            count = f"{marks.count('#')}/{len(marks)}"
            lines.append((f"{set_cell_size(title, room)}{count:>5}  {marks}", style))
    right = sum(verdict.status == "passed" for verdict in record.exercises.values())
    total = _("{right} of {count} right (# right, x to fix, . not written)")
    return [*lines, BLANK, (total.format(right=right, count=len(record.exercises)), "")]


def _heading(name: str, home: Place | None) -> str:
    heading = _("Fix first: {name}").format(name=name)
    return f"{heading} ({where(home)})" if home else heading


def _what_next(record: Record, name: str | None, homes: Mapping[str, Place]) -> str:
    if not record.exercises:
        return _("Nothing here can be checked before it is graded.")
    if name is None and (disproved := record.disproved):
        return _("Next: fix `{name}`, and check again.").format(name=disproved[0])
    if name is None:
        return _("All right. Well done!")
    if name in to_fix(record):
        pattern = _("Next: fix `{name}`, and check again.")
    elif name in homes and name in EXERCISES:
        pattern = _("Next: write `{name}` ({place}).")
    else:
        pattern = _("Next: write `{name}`.")
    if name in EXERCISES:  # on a line of its own, so that the command is never wrapped
        pattern += "\n" + _("For a hint: linreg hint {name}")
    return pattern.format(name=name, place=where(homes[name]) if name in homes else "")


def hint_lines(screen: Screen, exercise: Exercise, count: int | None = None) -> list[Line]:
    lines = [(exercise.signature, "bold")]
    for number, hint in enumerate(exercise.hints[:count], 1):
        lines += [BLANK, *screen.prose(_(hint), lead=f"  {number}. ")]
    return lines


def exercise_list(screen: Screen) -> list[Line]:
    lines: list[Line] = []
    for chapter in CHAPTERS:
        names = ", ".join(exercise.name for exercise in chapter.exercises)
        lines += [
            (f"{chapter.module}: {_(chapter.title)}", "bold"),
            *screen.prose(names, lead="  "),
        ]
    return lines
