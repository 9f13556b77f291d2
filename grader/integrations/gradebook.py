"""Filling a gradebook downloaded from Canvas, Moodle, Blackboard or D2L."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from grader.course.ids import match_ids
from grader.course.results import Results
from grader.errors import KitError
from grader.integrations.gradebook_layouts import (
    GradeColumn,
    Layout,
    is_gradebook_header,
    layout_of,
)
from grader.tables import Row, Table, original_cell, read_table
from grader.text import some

_EXCUSED = ("ex", "excused", "exempt")
_NO_SCORE = ("", "-", "n/a", "needs grading", "in progress")


@dataclass
class Filled:
    """The filled gradebook, and what became of each student."""

    column: str
    id_column: str
    data: bytes = b""
    points_possible: float | None = None  # None where scores were not scaled
    written: list[str] = field(default_factory=list)
    unmatched: list[str] = field(default_factory=list)  # graded, but not in the gradebook
    absent: list[str] = field(default_factory=list)  # in the gradebook, but not graded
    to_review: list[str] = field(default_factory=list)
    excused: list[str] = field(default_factory=list)
    replaced: dict[str, tuple[str, str]] = field(default_factory=dict)  # the old and new cell
    respelt: dict[str, str] = field(default_factory=dict)  # their id as the gradebook has it


def fill_gradebook(
    results: Results,
    path: Path,
    *,
    column: str | None = None,
    id_column: str | None = None,
    gradebook_ids: Mapping[str, str] | None = None,
    provisional: bool = False,
) -> Filled:
    """Put each final score in its student's row. No other cell changes."""
    table = read_table(path, lambda cells: is_gradebook_header(cells) or id_column in cells)
    layout = _layout(table, id_column)
    grades = _grade_column(table, layout, column, results.assignment)
    students = _by_gradebook_id(results, gradebook_ids or {}, layout)
    id_index, matches = _best_match(table, layout, students)

    filled = Filled(table.header[grades.index], table.header[id_index])
    cells, found = {}, set()
    for row in table.rows:
        row_id = layout.id_in(row.cells[id_index])
        if row_id not in matches:
            filled.absent += [row_id] if row_id else []
            continue
        student = students[matches[row_id]]
        record = results.students[student]
        if matches[row_id] == student and _is_someone_else(row, layout, record.name):
            continue
        found.add(student)
        if row_id != matches[row_id]:
            filled.respelt[student] = row_id
        if row.cells[grades.index].lower() in _EXCUSED:
            filled.excused.append(student)
            continue
        if record.needs_review:
            filled.to_review.append(student)
        if provisional or not record.needs_review:
            filled.points_possible = possible = grades.points(row) or None
            scale = possible / record.max_score if possible and record.max_score else 1
            cells[row.line] = table.numeral(record.score * scale)
            filled.written.append(student)
            if _differs(row, grades, cells[row.line]):
                filled.replaced[student] = (row.cells[grades.index], cells[row.line])
    filled.unmatched = [student for student in results.students if student not in found]
    filled.data = table.rewritten(grades.index, cells)
    return filled


def read_gradebook_ids(path: Path) -> dict[str, str]:
    """From a table of the two, each student's id in the gradebook by their id in the results."""
    names = ["student", "gradebook_id"]
    table = read_table(path, lambda cells: names[1] in map(str.lower, cells))
    header = [cell.lower() for cell in table.header]
    if not set(names) <= set(header):
        raise KitError(f"`{path}` needs the columns `student` and `gradebook_id`. Add that header.")
    ids: dict[str, str] = {}
    for row in table.rows:
        student, other = (original_cell(row.cells[header.index(name)]) for name in names)
        if student and other and ids.setdefault(student, other) != other:
            raise KitError(f"{table.where(row.line)}: `{student}` has a second id. Keep one row.")
    return ids


def _layout(table: Table, id_column: str | None) -> Layout:
    layout = layout_of(table) or Layout("other", [], [])
    if id_column:
        index = _index(table, id_column)
        id_in = layout.id_in if index in layout.id_columns else str
        layout = replace(layout, id_columns=[index], id_in=id_in)
    if not layout.id_columns:
        raise KitError(
            f"`{table.path}` is not a gradebook as Canvas, Moodle, Blackboard or D2L write them. "
            "Download it again as CSV, or name its columns with --id-column and --column."
        )
    return layout


def _index(table: Table, name: str) -> int:
    found = [index for index, cell in enumerate(table.header) if _plain(cell) == _plain(name)]
    if len(found) != 1:
        count = "several columns" if found else "no column"
        raise KitError(f"`{table.path}` has {count} `{name}`. It has {_listed(table.header)}.")
    return found[0]


def _grade_column(table: Table, layout: Layout, name: str | None, assignment: str) -> GradeColumn:
    columns = layout.grade_columns
    wanted = _plain(name or assignment)
    if layout.system == "Moodle" and wanted == _plain(assignment):
        name = None  # a worksheet is one assignment's, and does not name it
    named = [
        each for each in columns if wanted in map(_plain, (each.title, table.header[each.index]))
    ]
    if len(candidates := named or ([] if name else columns)) == 1:
        return candidates[0]
    if name and not columns and layout.system == "other":
        if (index := _index(table, name)) in layout.id_columns:
            raise KitError(f"`{name}` holds the ids. Name the column for scores with --column.")
        return GradeColumn(index, name)
    if not columns:
        raise KitError(
            f"`{table.path}` has no column known to take points. Create the assignment, graded in "
            "points, and download the gradebook again; for another system, give --column."
        )
    headers = _listed([table.header[each.index] for each in named or columns])
    problem = f"no column for points called `{name}`" if name and not named else "several columns"
    raise KitError(f"`{table.path}` has {problem}. Give --column one of {headers}.")


def _plain(title: str) -> str:
    """A title without its case and its spacing: "HW 1" is the assignment hw1."""
    return re.sub(r"[\s_]|(?<!\d)-|-(?!\d)", "", title).casefold()


def _listed(headers: list[str]) -> str:
    return some([f"`{header}`" for header in headers], 40)


def _by_gradebook_id(results: Results, ids: Mapping[str, str], layout: Layout) -> dict[str, str]:
    other_id = {known: ids[typed] for typed, known in match_ids(ids, results.students).items()}
    students: dict[str, str] = {}
    for student in results.students:
        key = layout.id_in(other_id[student]) if student in other_id else student
        if students.setdefault(key, student) != student:
            raise KitError(
                f"`{students[key]}` and `{student}` would both fill the row of `{key}`. "
                "Give each their own `gradebook_id`."
            )
    return students


def _best_match(
    table: Table, layout: Layout, students: Mapping[str, str]
) -> tuple[int, dict[str, str]]:
    """The one column of ids that finds most students. Mixing columns could confuse two people."""
    by_column = {
        index: match_ids({layout.id_in(row.cells[index]) for row in table.rows} - {""}, students)
        for index in layout.id_columns
    }
    best = max(by_column, key=lambda index: len(by_column[index]))
    if not by_column[best]:
        headers = _listed([table.header[index] for index in layout.id_columns])
        raise KitError(
            f"None of the graded students ({some(students.values(), 5)}) is under {headers} in "
            f"`{table.path}`. If it is the right course, its ids differ from the download's: give "
            "--ids a CSV file with the columns `student` and `gradebook_id`."
        )
    return best, by_column[best]


def _is_someone_else(row: Row, layout: Layout, name: str) -> bool:
    listed = [part for index in layout.name_columns if (part := _plain(row.cells[index]))]
    return bool(name and listed) and not all(part in _plain(name) for part in listed)


def _differs(row: Row, grades: GradeColumn, new: str) -> bool:
    old = row.cells[grades.index]
    try:
        return abs(float(old.replace(",", ".")) - float(new.replace(",", "."))) > 0.005
    except ValueError:  # `B+` and `85%` are scores too
        return old.lower() not in _NO_SCORE
