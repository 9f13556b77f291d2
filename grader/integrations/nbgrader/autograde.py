"""What stands in for `nbgrader autograde`."""

from contextlib import chdir
from pathlib import Path

from msgspec.structs import replace

from grader.course.assignment import SETTINGS_FILE, Assignment, default_rubric, find_settings
from grader.errors import KitError
from grader.integrations.nbgrader.course import Course
from grader.integrations.nbgrader.folders import handin_of, write_autograded
from grader.integrations.nbgrader.gradebook import Filler, opened
from grader.integrations.nbgrader.masters import read_masters
from grader.integrations.notebooks.own import with_hidden_tests
from grader.judging.verdict import Record


class Autograding:
    """Making one finds every fault in the course before any time is spent on students."""

    def __init__(self, folder: Path, name: str, assignment: Assignment | None) -> None:
        if not folder.is_dir():
            raise KitError(f"There is no folder `{folder}`. Give the course's folder.")
        self.course = course = Course(folder, name)
        settings = find_settings(course.source) if course.source.is_dir() else None
        if settings is None:
            raise KitError(
                f"There is no `{course.source / SETTINGS_FILE}`. Check the course's folder and "
                "the assignment's name, or run `linreg release --to nbgrader` first."
            )
        if assignment and assignment.rubric.public() != settings.rubric:
            raise KitError(
                f"`{assignment.path}` is not what was released as `{name}`. Release it again, or "
                "leave --assignment out."
            )
        secret = (assignment.rubric if assignment else default_rubric()).secret
        rubric = assignment.rubric if assignment else with_hidden_tests(settings, course.root)
        self.rubric, self.language = replace(rubric, secret=secret), settings.language
        with opened(course) as gradebook:
            self._masters = read_masters(gradebook, course, self.rubric)
            enrolled = {student.id for student in gradebook.students}
        students = course.students()
        if not students:
            raise KitError(
                f"Nothing has been handed in at `{course.submitted('STUDENT')}`. Run "
                f"`nbgrader collect {name}`, or put the work there."
            )
        self._strangers = [] if course.autograde.create_student else sorted({*students} - enrolled)
        students = [each for each in students if each not in self._strangers]
        for student in students:
            course.run_hook("pre", student)
        self.handins = [handin_of(course, student) for student in students]
        if not self.handins:
            raise KitError(self._notices({})[0])

    def store(self, records: dict[str, Record]) -> list[str]:
        """Fill the gradebook and `autograded/`, and return the notices for the instructor."""
        course = self.course
        with chdir(course.root):  # where a course's plugins and hooks expect to be
            with opened(course) as gradebook, gradebook.db.no_autoflush:
                filler = Filler(gradebook, course, self._masters)
                waiting = {
                    each.id: filler.fill(each.id, each.submitted_at, records[each.id])
                    for each in self.handins
                }
            for handin in self.handins:
                write_autograded(course, self._masters, handin, records[handin.id])
                course.run_hook("post", handin.id)
        return self._notices(waiting)

    def _notices(self, waiting: dict[str, set[str]]) -> list[str]:
        notices = []
        if self._strangers:
            notices.append(
                f"Not graded, since the gradebook lacks them: {', '.join(self._strangers)}. Add "
                "them with `nbgrader db student add`."
            )
        if misfiled := self.course.misfiled():
            notices.append(
                f"Not graded, since their work is not in `{self.course.submitted('STUDENT')}`: "
                f"{', '.join(misfiled)}. Move it there, and grade again."
            )
        if cells := sorted(set().union(*waiting.values())):
            notices.append(
                f"These graded cells are not the kit's, and were not run: {', '.join(cells)}. They "
                f"are marked for review for {sum(map(bool, waiting.values()))} of the students. "
                "Score them in formgrader, or run `nbgrader autograde --force` and then this again."
            )
        return notices
