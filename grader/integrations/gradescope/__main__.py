"""What the two scripts run, given /autograder. Only the instructor sees what it prints."""

import json
import sys
from pathlib import Path

from grader.course.assignment import Assignment, load_assignment
from grader.course.student import judge_work, with_doubt_about_a_blank
from grader.errors import KitError
from grader.files import write_whole
from grader.integrations.gradescope.guard import guarded_sandbox, lock_away
from grader.integrations.gradescope.lateness import share_lost
from grader.integrations.gradescope.release import OPTIONS_FILE
from grader.integrations.gradescope.results import results
from grader.judging.key import AnswerKey
from grader.language import set_language
from grader.submissions import read_work
from grader.text import printable


def prepare(root: Path) -> None:
    rubric = load_assignment(root / "source").rubric
    AnswerKey(rubric.secret).prepared(rubric.points)
    lock_away(root)


def grade(root: Path) -> None:
    assignment = load_assignment(root / "source", rehearsed=True)
    page = _graded(root, assignment)
    write_whole(root / "results" / "results.json", json.dumps(page, indent=1, allow_nan=False))
    (root / "results" / "results.json").chmod(0o644)


def _graded(root: Path, assignment: Assignment) -> dict[str, object]:
    rubric, key = assignment.rubric, AnswerKey(assignment.rubric.secret)
    options = json.loads((root / "source" / OPTIONS_FILE).read_bytes())
    scores = options["scores"]
    set_language(options["language"] or "en")
    (root / "submission").mkdir(exist_ok=True)
    work, practice = read_work(root / "submission"), None
    with guarded_sandbox(root) as sandbox:
        if scores != "visible":
            practice = judge_work(work, rubric.public(), AnswerKey(), sandbox).record
        judged = judge_work(work, rubric, key, sandbox)
    record = with_doubt_about_a_blank(judged.record, work)
    broken = [each.broken_test for each in judged.judgements.values() if each.broken_test]
    for remark in [*record.review, *broken]:
        print("To review:", printable(remark))
    policy = assignment.late
    late = share_lost(policy, root / "submission_metadata.json") if policy else 0.0
    return results(record, practice, scores, late)


if __name__ == "__main__":
    step, folder = sys.argv[1:]
    try:
        {"prepare": prepare, "grade": grade}[step](Path(folder).resolve())
    except KitError as error:
        sys.exit(printable(str(error)))
