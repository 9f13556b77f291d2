"""Adding an assignment to a course, for nbgrader's own commands to take from there."""

import ast
import re
import shlex
from pathlib import Path

from nbgrader.preprocessors import ClearSolutions

from grader.course.assignment import SETTINGS_FILE, Assignment, find_settings, public_settings
from grader.course.own import public_files
from grader.errors import KitError
from grader.files import write_new, write_whole
from grader.integrations.nbgrader.cells import ANSWER, TEST, marked_cell, test_source
from grader.integrations.nbgrader.course import Course
from grader.integrations.notebooks.lesson import Cell, lesson, notebook_name
from grader.integrations.notebooks.own import store_hidden_tests
from grader.language import speaking

CONFIGURATION = """\
c = get_config()  # noqa: F821

# To hand out and collect work through nbgrader's exchange, name the course:
# c.CourseDirectory.course_id = "regression"

# nbgrader takes nothing off for late work, unless it is told to:
# c.LateSubmissionPlugin.penalty_method = "zero"
"""


def release_nbgrader(assignment: Assignment, folder: Path) -> str:
    """Write the source notebook and the public settings, and say what comes next."""
    if folder.is_file():
        raise KitError(f"`{folder}` is a file. Give --out the course's folder.")
    folder.mkdir(parents=True, exist_ok=True)
    course = Course(folder, assignment.name)
    if assignment.path.resolve().is_relative_to(course.source.resolve()):
        raise KitError(
            f"nbgrader gives students all of `{course.source}`, which holds the assignment's "
            f"secret. Move `{assignment.path.name}` out of it."
        )
    path, text = course.source / notebook_name(assignment), _notebook(assignment, course)
    earlier = find_settings(course.source) if path.exists() else None
    if earlier and earlier.rubric.points.keys() != assignment.rubric.points.keys():
        _refuse_if_graded(course)
    before = _notebook(earlier, course) if earlier else None
    if text != before:  # or else it stays, with any cells that the instructor has added
        if path.exists() and path.read_bytes() not in (text.encode(), before and before.encode()):
            raise KitError(f"`{path}` holds somebody's work. Move it, and release again.")
        write_whole(path, text)
    store_hidden_tests(assignment, course.root)
    for name, tests in public_files(assignment.rubric, stubs=False).items():
        write_whole(course.source / name, tests)
    write_whole(course.source / SETTINGS_FILE, public_settings(assignment))
    if not any(folder.glob("nbgrader_config.*")):
        write_new(folder / "nbgrader_config.py", CONFIGURATION)
    lines = [
        f"{'Kept' if text == before else 'Wrote'} {path}. Next:",
        f"  cd {shlex.quote(str(folder))}",
        f"  nbgrader generate_assignment {shlex.quote(assignment.name)} --force",
    ]
    if assignment.late:
        lines.append("[late] does not apply there: set the due date and penalties in nbgrader.")
    return "\n".join(lines)


def _refuse_if_graded(course: Course) -> None:
    if any(course.autograded(student).exists() for student in course.students()):
        raise KitError(
            f"nbgrader cannot add or remove an exercise of `{course.name}`, which has been graded. "
            "Give an exercise 0 points to drop it, or release under another name."
        )


def _notebook(assignment: Assignment, course: Course) -> str:
    marks = ClearSolutions(parent=course.autograde)

    def answer_and_test(name: str, stub: str) -> list[Cell]:
        # Without these marks, nbgrader would clear the signature and the docstring too.
        lines, function = stub.split("\n"), ast.parse(stub).body[0]
        assert isinstance(function, ast.FunctionDef)
        indent = re.split(r"\S", lines[function.body[0].lineno - 1])[0]
        # An instructor's starter code is kept, and the answer goes where it will be reached.
        last = function.body[-1]
        at = last.lineno - 1 if isinstance(last, ast.Raise | ast.Return) else len(lines)
        head, tail = lines[:at], lines[last.end_lineno if isinstance(last, ast.Raise) else at :]
        begin, end = marks.begin_solution_delimeter, marks.end_solution_delimeter
        gap = [f"### {begin}", "raise NotImplementedError", f"### {end}"]
        answer = "\n".join([*head, *(indent + line for line in gap), *tail])
        points = float(assignment.rubric.points[name])
        return [
            marked_cell("code", answer, ANSWER + name, solution=True),
            marked_cell(
                "code", test_source(name), TEST + name, grade=True, locked=True, points=points
            ),
        ]

    with speaking(assignment.language or "en"):
        return lesson(assignment, answer_and_test)
