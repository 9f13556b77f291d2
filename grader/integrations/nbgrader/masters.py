"""The assignment's notebooks as `generate_assignment` recorded them, hidden tests included."""

import json
from dataclasses import dataclass
from typing import Any

from nbgrader.api import Gradebook, MissingEntry

from grader.errors import KitError
from grader.integrations.nbgrader.cells import TEST, marked_cell, test_source
from grader.integrations.nbgrader.course import Course
from grader.integrations.nbgrader.restoring import grade_id_of, read_cells
from grader.integrations.notebooks.lesson import KERNEL, Cell
from grader.judging.rubric import Rubric


@dataclass
class Master:
    name: str
    kernel: dict[str, str]
    cells: dict[str, Cell]  # by id, in order
    exercises: dict[str, str]  # by the id of a test cell that is ours, and that nobody added to

    @property
    def points(self) -> dict[str, float]:
        marks = {key: cell["metadata"]["nbgrader"] for key, cell in self.cells.items()}
        return {key: each["points"] for key, each in marks.items() if "points" in each}


def not_generated(course: Course, state: str = "has not been generated") -> KitError:
    return KitError(
        f"The assignment `{course.name}` {state}, so nothing was graded. In `{course.root}`, run "
        f"`nbgrader generate_assignment {course.name} --force`."
    )


def read_masters(gradebook: Gradebook, course: Course, rubric: Rubric) -> list[Master]:
    try:
        notebooks = gradebook.find_assignment(course.name).notebooks
    except MissingEntry:
        raise not_generated(course) from None
    masters = [_master(notebook, course, rubric) for notebook in notebooks]
    if not any(key.startswith(TEST) for master in masters for key in master.cells):
        raise not_generated(course)
    return masters


def _master(notebook: Any, course: Course, rubric: Rubric) -> Master:
    points = {cell.name: cell.max_score for cell in (*notebook.grade_cells, *notebook.task_cells)}
    tasks = {cell.name for cell in notebook.task_cells}
    solutions = {cell.name for cell in notebook.solution_cells}
    source = read_cells(course.source / f"{notebook.name}.ipynb")
    written = {key: cell for cell in source if (key := grade_id_of(cell))}
    order = {key: index for index, key in enumerate(written)}
    cells = {}
    for cell in sorted(notebook.source_cells, key=lambda cell: order.get(cell.name, len(order))):
        key = cell.name
        cells[key] = marked_cell(
            cell.cell_type,
            cell.source,
            key,
            grade=key in points and key not in tasks,
            task=key in tasks,
            solution=key in solutions,
            locked=cell.locked,
            checksum=cell.checksum,
            cell_type=cell.cell_type,
            **({"points": points[key]} if key in points else {}),
        )
    due = {
        key: cell["metadata"]["nbgrader"].get("points")
        for key, cell in written.items()
        if key.startswith(TEST)
    }
    if source and due != {key: points[key] for key in points if key.startswith(TEST)}:
        raise not_generated(course, "has changed since it was generated")
    exercises = {
        TEST + name: name
        for name in rubric.points
        if TEST + name in points and cells[TEST + name]["source"].strip() == test_source(name)
    }
    kernel = json.loads(notebook.kernelspec or "{}") or KERNEL
    return Master(notebook.name, kernel, cells, exercises)
