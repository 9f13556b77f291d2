"""Filling nbgrader's gradebook, for the whole class or not at all."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from typing import Any

from nbgrader import api
from nbgrader.preprocessors import AssignLatePenalties
from sqlalchemy import false, make_url, update
from sqlalchemy.exc import SQLAlchemyError

from grader.errors import KitError
from grader.integrations.nbgrader.cells import ANSWER
from grader.integrations.nbgrader.course import Course
from grader.integrations.nbgrader.masters import Master, not_generated
from grader.judging.verdict import Record, Verdict


@contextmanager
def opened(course: Course) -> Iterator[api.Gradebook]:
    """One transaction, which holds the lock from the start."""
    try:
        url = make_url(course.settings.db_url)
        if url.get_backend_name() == "sqlite":
            file = course.root / (url.database or "")
            if not file.is_file():
                raise not_generated(course)
            url = url.set(database=str(file))
        with api.Gradebook(url, course.settings.course_id) as gradebook:
            gradebook.db.execute(update(api.Grade).where(false()).values(auto_score=None))
            yield gradebook
            gradebook.db.commit()
    except (SQLAlchemyError, api.InvalidEntry) as error:
        reason = str(getattr(error, "orig", error)).split("\n")[0]
        remedy = (
            "Close what is using it, such as another grading run, and try again."
            if "locked" in reason
            else "Check its file and rights; after upgrading nbgrader, run `nbgrader db upgrade`."
        )
        raise KitError(
            f"Cannot use the gradebook of `{course.root}` ({reason}), so no grade was changed. "
            + remedy
        ) from None


class Filler:
    """It makes the rows itself, since each call of nbgrader's API is a transaction of its own."""

    def __init__(self, gradebook: api.Gradebook, course: Course, masters: list[Master]) -> None:
        self.db, self.masters = gradebook.db, {master.name: master for master in masters}
        self.assignment = gradebook.find_assignment(course.name)
        self.students = {student.id: student for student in gradebook.students}
        self.submissions = {each.student_id: each for each in self.assignment.submissions}
        self.cells = {
            notebook: (
                {cell.id: cell.name for cell in (*notebook.grade_cells, *notebook.task_cells)},
                {cell.id: cell.name for cell in (*notebook.solution_cells, *notebook.task_cells)},
            )
            for notebook in self.assignment.notebooks
        }
        self.penalties = AssignLatePenalties(parent=course.autograde)

    def fill(self, student: str, time: datetime | None, record: Record) -> set[str]:
        """Store one student's scores, and name the cells of others that wait for a score."""
        if student not in self.students:
            self.students[student] = api.Student(id=student)
        submission = self.submissions.get(student)
        if submission is None:
            submission = api.SubmittedAssignment(
                assignment=self.assignment, student=self.students[student]
            )
            self.db.add(submission)
        is_new, submission.timestamp = submission.timestamp != time, time
        pages = {page.notebook: page for page in submission.notebooks}
        waiting = set()
        for notebook, (graded, answers) in self.cells.items():
            page = pages.get(notebook)
            if page is None:
                page = api.SubmittedNotebook(notebook=notebook, assignment=submission)
                self.db.add(page)
            grades = _rows(page.grades, api.Grade, graded)
            comments = _rows(page.comments, api.Comment, answers)
            master = self.masters[notebook.name]
            points = master.points
            for key, grade in grades.items():
                if name := master.exercises.get(key):
                    doubts = _doubts(record, name)
                    _score(grade, record.exercises[name], points[key], bool(doubts), is_new)
                    if comment := comments.get(ANSWER + name):
                        comment.auto_comment = _comment(record.exercises[name], doubts)
                elif _leave_to_others(grade, is_new, is_dated=time is not None):
                    waiting.add(key)
            page.flagged = bool(page.flagged or _reasons(record, None))
            page.late_submission_penalty = self._penalty(student, submission, grades)
        return waiting

    def _penalty(self, student: str, submission: Any, grades: dict[str, Any]) -> float | None:
        if submission.assignment.duedate is None or not submission.total_seconds_late:
            return None
        earned = sum(map(_earned, grades.values()))
        try:
            self.penalties.init_plugin()
            penalty = self.penalties.plugin_inst.late_submission_penalty(
                student, earned, submission.total_seconds_late
            )
            return None if penalty is None else min(max(float(penalty), 0.0), earned)
        except Exception as error:
            raise KitError(
                f"The course's plugin for late work fails ({type(error).__name__}: {error}), so "
                "no grade was changed. Correct it, and grade again."
            ) from None


def _rows(existing: list[Any], kind: type, names: Mapping[str, str]) -> dict[str, Any]:
    missing = names.keys() - {row.cell_id for row in existing}
    existing.extend(kind(cell_id=cell) for cell in names if cell in missing)
    return {names[row.cell_id]: row for row in existing if row.cell_id in names}


def _score(grade: Any, verdict: Verdict, points: float, is_doubtful: bool, is_new: bool) -> None:
    score = verdict.score
    if score is None:  # the fault is not the student's, so an earlier score of this work stands
        score = None if is_new else grade.auto_score
    elif verdict.status == "passed":
        score = points
    elif verdict.max_score not in (0, points):  # they were changed in the source notebook
        score *= points / verdict.max_score
    if grade.manual_score is None:
        grade.needs_manual_grade = verdict.score is None or is_doubtful
    elif is_new or grade.auto_score != score:  # the person who overruled it saw something else
        grade.needs_manual_grade = True
    grade.auto_score = score


def _comment(verdict: Verdict, doubts: list[str]) -> str | None:
    is_blank = verdict.status == "not_attempted" and not verdict.place
    return " ".join(doubts) or ("No response." if is_blank else None)  # nbgrader's own words


def _doubts(record: Record, name: str) -> list[str]:
    return [] if record.exercises[name].status == "passed" else _reasons(record, name)


def _reasons(record: Record, name: str | None) -> list[str]:
    """The reasons for review, less those that are about another exercise."""
    others = tuple(f"`{other}`: " for other in record.exercises if other != name)
    return [reason for reason in record.review if not reason.startswith(others)]


def _leave_to_others(grade: Any, is_new: bool, is_dated: bool) -> bool:
    """A score from stock `autograde` stands for as long as the submission is the same."""
    if is_new:
        grade.auto_score = None
    is_open = grade.manual_score is None and (grade.auto_score is None or not is_dated)
    grade.needs_manual_grade = bool(is_new or is_open or grade.needs_manual_grade)
    return bool(grade.needs_manual_grade)


def _earned(grade: Any) -> float:
    score = grade.auto_score if grade.manual_score is None else grade.manual_score
    return 0.0 if score is None else float(score + (grade.extra_credit or 0.0))
