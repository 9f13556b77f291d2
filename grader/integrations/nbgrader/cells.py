"""Our cells in an nbgrader notebook."""

from typing import Any

from grader.integrations.notebooks.lesson import Cell, new_cell

ANSWER, TEST = "linreg-answer-", "linreg-test-"  # an id is one of these, then the exercise


def test_source(name: str) -> str:
    return f'import grader\n\ngrader.score("{name}")'


def marked_cell(kind: str, source: str, grade_id: str, **flags: Any) -> Cell:
    marks = dict.fromkeys(("grade", "solution", "locked", "task"), False) | flags
    return new_cell(kind, source, nbgrader={"schema_version": 3, "grade_id": grade_id, **marks})
