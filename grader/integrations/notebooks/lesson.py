"""The lesson: one notebook, so that each answer can call the earlier ones."""

import json
import re
from collections.abc import Callable
from html import escape
from typing import Any

from grader.course.assignment import Assignment
from grader.curriculum import CHAPTERS
from grader.integrations.notebooks.own import pieces
from grader.language import _, current_language
from grader.reports.stubs import conventions, rule, stub

Cell = dict[str, Any]
# From an exercise's name and stub, the cells in which it is answered and checked.
ExerciseCells = Callable[[str, str], list[Cell]]

KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}


def new_cell(kind: str, source: str, **metadata: Any) -> Cell:
    cell = {"cell_type": kind, "metadata": metadata, "source": source}
    return cell | {"execution_count": None, "outputs": []} if kind == "code" else cell


def notebook_text(cells: list[Cell], kernel: dict[str, str] = KERNEL) -> str:
    """Written without nbformat, which students need not have."""
    notebook = {
        "cells": [{**cell, "id": f"cell-{number}"} for number, cell in enumerate(cells, 1)],
        "metadata": {"kernelspec": kernel, "language_info": {"name": "python"}},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    text = json.dumps(notebook, indent=1, ensure_ascii=False, sort_keys=True) + "\n"
    return text.encode(errors="replace").decode()  # a student's cell may hold half an emoji


def notebook_name(assignment: Assignment) -> str:
    return "-".join(re.findall(r"[\w-]+", assignment.name) or ["exercises"])[:60] + ".ipynb"


def _answer_and_check(name: str, code: str) -> list[Cell]:
    return [new_cell("code", code), new_cell("code", f'grader.check("{name}")')]


def lesson(assignment: Assignment, exercise_cells: ExerciseCells = _answer_and_check) -> str:
    rubric = assignment.rubric
    opening = _(
        "Run the cell below first. Then, for each exercise, replace `raise NotImplementedError` "
        "with your answer, run that cell, and run the check under it. You may use NumPy, the "
        "standard library and your other answers. Keep the functions' names."
    )
    cells = [
        _text(f"# {escape(assignment.name)}", opening, conventions()),
        new_cell("code", _imports()),
    ]
    for chapter in CHAPTERS:
        exercises = [each for each in chapter.exercises if each.name in rubric.points]
        if exercises:
            cells.append(_text(f"## {_(chapter.title)}", _(chapter.lesson)))
        for exercise in exercises:
            name = exercise.name
            cells.append(_text(f"### `{name}`", _folded([_(hint) for hint in exercise.hints])))
            cells += exercise_cells(name, stub(exercise, rubric.banned.get(name, [])))
    cells += _own_cells(assignment, exercise_cells)
    cells += [_text("## " + _("Your progress")), new_cell("code", "grader.progress()")]
    return notebook_text(cells)


def _own_cells(assignment: Assignment, exercise_cells: ExerciseCells) -> list[Cell]:
    rubric = assignment.rubric
    cells = [_text("## " + _("Further exercises"))] if rubric.own else []
    for script in dict.fromkeys(own.stub for own in rubric.own.values()):
        for name, code in pieces(script, rubric):
            if name is None:
                cells.append(new_cell("code", code))
            else:
                rules = [escape(rule(rubric.banned[name]))] if name in rubric.banned else []
                cells += [_text(f"### `{name}`", *rules), *exercise_cells(name, code)]
    return cells


def _imports() -> str:
    """A notebook may be uploaded without its folder, so it names its own language."""
    imports, language = "import numpy as np\n\nimport grader", current_language()
    return imports if language == "en" else f'{imports}\n\ngrader.use_language("{language}")'


def _text(*paragraphs: str) -> Cell:
    return new_cell("markdown", "\n\n".join(paragraphs))


def _folded(hints: list[str]) -> str:
    """Each hint opens on a click, and offers the next."""
    from grader.reports.pages import prose

    title = _("Hint {number}")
    opened = (
        f"<details><summary>{title.format(number=number)}</summary><p>{prose(hint)}</p>"
        for number, hint in enumerate(hints, 1)
    )
    return "".join(opened) + "</details>" * len(hints)
