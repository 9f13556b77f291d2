"""`manual.csv`: the instructor's own scores and comments. The kit starts it, then only reads it."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from grader.errors import KitError, suggestion
from grader.files import write_new
from grader.judging.verdict import Record
from grader.tables import Row, Table, numeral, original_cell, read_table, table_text

MANUAL_FILE = "manual.csv"

_COLUMNS = ("student", "name", "exercise", "score", "comment", "reviewed", "days_late")
_YES = ("yes", "y", "x", "true", "1", "ok", "done", "✓", "是")
_NO = ("", "no", "n", "false", "0", "否")
_MOST_DAYS_LATE = 1000

WHOLE = ""  # stands for the exercise in a row about the whole submission


@dataclass
class Manual:
    """All that the instructor wrote about one student."""

    scores: dict[str, float] = field(default_factory=dict)  # by exercise, or WHOLE
    comments: dict[str, str] = field(default_factory=dict)  # likewise
    reviewed: bool = False
    days_late: float | None = None  # after the class's due date


def start_manual(folder: Path, records: Mapping[str, Record]) -> None:
    """Write an empty sheet with a row for each student, unless there is one already."""
    blanks = [""] * (len(_COLUMNS) - 2)
    rows = [[student, record.name, *blanks] for student, record in records.items()]
    # With a byte-order mark, Excel also saves the comments as UTF-8.
    write_new(folder / MANUAL_FILE, table_text([_COLUMNS, *rows]).encode("utf-8-sig"))


def read_manual(folder: Path, points: Mapping[str, float]) -> dict[str, Manual]:
    """The folder's entries, by student id as typed. Read before grading, a slip costs no run."""
    path = folder / MANUAL_FILE
    if not path.exists() or not path.stat().st_size:
        return {}
    table = read_table(path, is_header=lambda cells: "student" in map(_column_name, cells))
    columns = _columns(table, points)
    entries: defaultdict[str, Manual] = defaultdict(Manual)
    for row in table.rows:
        line = _Line(table, row, columns)
        if line["score"] or line["comment"] or line["reviewed"] or line["days_late"]:
            line.add_to(entries[line.student()], points)
    return dict(entries)


def fingerprint(entries: Mapping[str, Manual]) -> str:
    """It changes with what was typed, and not with how a spreadsheet saved it."""
    typed = msgspec.json.encode(entries, order="sorted")
    return hashlib.sha256(typed).hexdigest()[:16] if entries else ""


def _column_name(cell: str) -> str:
    return "_".join(cell.lower().split())


def _columns(table: Table, points: Mapping[str, float]) -> dict[str, int]:
    """Other columns are the instructor's own, unless they look as if they were meant for us."""
    names = list(map(_column_name, table.header))
    absent = [name for name in _COLUMNS if name not in names and name != "name"]
    for name in names:
        if name in _COLUMNS and names.count(name) > 1:
            raise KitError(f"{table.path} has two columns called `{name}`. Delete one.")
        if name in points:
            raise KitError(
                f"{table.path} has a column `{name}`. Give each score a row of its own instead, "
                f"with `{name}` under `exercise`."
            )
        if name not in _COLUMNS and (remedy := suggestion(name, absent)):
            raise KitError(f"{table.path} has an unknown column, `{name}`.{remedy}")
    if "student" in absent or ("score" in absent and not set(names) <= set(_COLUMNS)):
        raise KitError(f"{table.path} lacks a column. Use the header {','.join(_COLUMNS)}.")
    return {name: names.index(name) for name in _COLUMNS if name in names}


@dataclass
class _Line:
    table: Table
    row: Row
    columns: dict[str, int]

    def __getitem__(self, column: str) -> str:
        return original_cell(self.row.cells[self.columns[column]]) if column in self.columns else ""

    def student(self) -> str:
        if not self["student"]:
            raise self._error("`student` is empty. Write the student's id on each of their rows.")
        return self["student"]

    def add_to(self, entry: Manual, points: Mapping[str, float]) -> None:
        exercise = self._exercise(points)
        if self["score"]:
            score = self._number("score", points[exercise] if exercise else sum(points.values()))
            if entry.scores.setdefault(exercise, score) != score:
                raise self._error("an earlier row gives another score for this. Keep one of them.")
        if self["days_late"]:
            days = self._number("days_late", _MOST_DAYS_LATE)
            if entry.days_late not in (None, days):
                raise self._error("an earlier row gives another `days_late`. Keep one of them.")
            entry.days_late = days
        if self["comment"]:
            comment = "\n".join(self["comment"].splitlines())
            entry.comments[exercise] = f"{entry.comments.get(exercise, '')}\n{comment}".strip()
        if self["reviewed"].lower() not in _YES + _NO:
            raise self._error(f"`reviewed` is `{self['reviewed']}`. Write yes, or leave it empty.")
        entry.reviewed |= self["reviewed"].lower() in _YES

    def _exercise(self, points: Mapping[str, float]) -> str:
        typed = self["exercise"]
        name = typed if typed in points else typed.lower()
        if name != WHOLE and name not in points:
            remedy = suggestion(name, points) or " Name one that is, or leave it empty for a total."
            raise self._error(f"`{typed}` is not an exercise of this assignment.{remedy}")
        return name

    def _number(self, column: str, most: float) -> float:
        value = float(self.table.number(self.row, self.columns[column]))
        if not 0 <= value <= round(most, 9):
            raise self._error(
                f"`{column}` is {self[column]}. Write a number from 0 to {numeral(most)}."
            )
        return abs(value)

    def _error(self, problem: str) -> KitError:
        return KitError(f"{self.table.where(self.row.line)}: {problem}")
