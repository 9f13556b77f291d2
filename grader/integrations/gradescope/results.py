"""Gradescope's results.json."""

from typing import Any

from grader.judging.verdict import Record, Verdict
from grader.language import _
from grader.reports.screen import BLANK, Screen, unstyled
from grader.reports.terminal import failure_lines
from grader.text import printable

Json = dict[str, Any]


def failure() -> Json:
    """Gradescope demands a score."""
    message = _("The grader itself failed, so this is not your grade. Please tell your instructor.")
    return _page(0.0, [message], [])


def results(graded: Record, practice: Record | None, scores: str, late_share: float) -> Json:
    """`practice` is shown at once, where the scores wait. It knows no hidden case."""
    remarks, tests = (practice or graded).remarks, []
    if practice:
        remarks.insert(0, _("These are the practice cases. Your score is shown later."))
        tests += [
            _test(_("{name} (practice cases)").format(name=name), name, verdict, "visible")
            for name, verdict in practice.exercises.items()
        ]
    for name, verdict in graded.exercises.items():
        points = {"score": verdict.score or 0.0, "max_score": verdict.max_score}
        tests.append(_test(name, name, verdict, scores) | points)
    if late_share:
        remark = _("It was handed in late, which costs {share:.0%} of the maximum score.")
        remarks.append(remark.format(share=late_share))
    score = round(max(0.0, graded.score - late_share * graded.max_score), 9)
    return _page(score, remarks, tests) | {"extra_data": {"needs_review": graded.needs_review}}


def _page(score: float, remarks: list[str], tests: list[Json]) -> Json:
    return {
        "score": score,
        "output": printable("\n\n".join(remarks)),
        "output_format": "text",
        "visibility": "visible",
        "stdout_visibility": "hidden",  # it may quote a hidden test
        "tests": tests,
    }


def _test(title: str, name: str, verdict: Verdict, visibility: str) -> Json:
    lines = failure_lines(Screen(), name, verdict, None)
    if verdict.status == "ungraded":
        remark = _("This could not be graded, through no fault of yours. Ask for a regrade.")
        lines += [BLANK, (remark, "")]
    return {
        "name": title,
        "status": "passed" if verdict.status == "passed" else "failed",
        "output": unstyled(lines),
        "output_format": "text",
        "visibility": visibility,
        "extra_data": {"status": verdict.status, "mistake": verdict.mistake},
    }
