"""Where each system's gradebook keeps its ids, its grades and their points possible."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import takewhile

from grader.tables import Row, Table

_CANVAS_IDS = ("ID", "SIS User ID", "SIS Login ID", "Integration ID")
_CANVAS_GRADE = re.compile(r"(?P<title>.+?) ?[(（]\d+[)）]")

_BLACKBOARD_IDS = ("Username", "Student ID")
# "HW1 [Total Pts: 10 Score] |664617". A calculated column has "up to" before its points.
_BLACKBOARD_GRADE = re.compile(
    r"(?i)(?P<title>.+?) ?\[[^\[\]:：]+[:：] ?(?P<points>\d[\d.,]*)"
    r"(?! ?(?:[\d.,]|Text|Letter|Percentage|Complete))[^\[\]]*\](?: ?\|\d+)?"
)

_D2L_IDS = ("OrgDefinedId", "Org Defined ID", "Username")
_D2L_GRADE = re.compile(
    r"(?i)(?P<title>.+) Points Grade(?: <(?:Numeric MaxPoints:(?P<points>[\d.,]+))?[^<>]*>)?"
)

_MOODLE_IDS = ("Identifier", "标识符", "識別碼")
_PARTICIPANT = re.compile(r"\D+(\d+)")


@dataclass
class GradeColumn:
    index: int
    title: str
    points: Callable[[Row], float | None] = lambda row: None  # possible, where the file says


@dataclass
class Layout:
    system: str
    id_columns: list[int]  # the likeliest first
    grade_columns: list[GradeColumn]
    id_in: Callable[[str], str] = str  # the id in a cell
    # Where the download's ids are of another kind, equal ids may be chance: names then get a veto.
    name_columns: tuple[int, ...] = ()


def is_gradebook_header(cells: list[str]) -> bool:
    ids = _CANVAS_IDS + _BLACKBOARD_IDS + _D2L_IDS + _MOODLE_IDS
    return sum(map(bool, cells)) > 1 and bool(_named(cells, *ids))


def layout_of(table: Table) -> Layout | None:
    return _d2l(table) or _blackboard(table) or _canvas(table) or _moodle(table)


def _named(header: list[str], *names: str) -> list[int]:
    folded = [cell.casefold() for cell in header]
    return [folded.index(name.casefold()) for name in names if name.casefold() in folded]


def _described_columns(table: Table, pattern: re.Pattern[str]) -> list[GradeColumn]:
    """The columns whose header gives their title, and perhaps their points."""

    def column(index: int, title: str, points: str | None) -> GradeColumn:
        def possible(row: Row) -> float | None:
            return float(table.number_in(points, table.header_line, index)) if points else None

        return GradeColumn(index, title, possible)

    matches = enumerate(pattern.fullmatch(cell[:500]) for cell in table.header)
    return [column(index, match["title"], match["points"]) for index, match in matches if match]


def _d2l(table: Table) -> Layout | None:
    ids, grades = _named(table.header, *_D2L_IDS), _described_columns(table, _D2L_GRADE)
    if not ids or not (grades or _named(table.header, "End-of-Line Indicator")):
        return None
    names = tuple(_named(table.header, "First Name", "Last Name"))
    return Layout("D2L", ids, grades, lambda cell: cell.removeprefix("#"), names)


def _blackboard(table: Table) -> Layout | None:
    if not any(re.search(r"(?i)\[Total Pts:|\] ?\|\d+$", cell) for cell in table.header):
        return None
    # Under translated headers, the username and the student id follow the two names.
    ids = _named(table.header, *_BLACKBOARD_IDS) or [
        index for index, cell in enumerate(table.header) if index in (2, 3) and "[" not in cell
    ]
    return Layout("Blackboard", ids, _described_columns(table, _BLACKBOARD_GRADE))


def _canvas(table: Table) -> Layout | None:
    ids = _named(table.header, *_CANVAS_IDS)
    matches = list(map(_CANVAS_GRADE.fullmatch, table.header))
    if not _named(table.header, "ID") or not (any(matches) or _named(table.header, "Section")):
        return None
    # "Points Possible", in any language, is a row without an id above the students, until sorted.
    titled = [row for row in table.rows if row.cells[0].casefold() == "points possible"]
    above = titled or list(takewhile(lambda row: not row.cells[ids[0]], table.rows[:5]))

    def column(index: int, title: str) -> GradeColumn:
        def possible(row: Row) -> float | None:
            given = (each for each in above if re.search(r"\d", each.cells[index]))
            return next((float(table.number(each, index)) for each in given), None)

        return GradeColumn(index, title, possible)

    return Layout(
        "Canvas", ids, [column(index, each["title"]) for index, each in enumerate(matches) if each]
    )


def _moodle(table: Table) -> Layout | None:
    ids = _named(table.header, *_MOODLE_IDS)
    # In any language, ids read "Participant 123456", and a header "Last modified (grade)".
    is_translated = all(_PARTICIPANT.fullmatch(row.cells[0]) for row in table.rows) and any(
        cell.endswith((")", "）")) for cell in table.header
    )
    grades = _moodle_grades(table) if ids or is_translated else []
    return Layout("Moodle", ids or [0], grades, _participant) if ids or grades else None


def _moodle_grades(table: Table) -> list[GradeColumn]:
    """The maximum is the last column with one number throughout, and the grade precedes it."""
    constant = [
        index
        for index in range(2, len(table.header))
        if len(cells := {row.cells[index] for row in table.rows}) == 1
        and re.fullmatch(r"[\d.,]+", cells.pop())
        and all(re.fullmatch(r"[\d.,-]*", row.cells[index - 1]) for row in table.rows)
    ]
    maximum = _named(table.header, "Maximum Grade") or constant[-1:]
    if not maximum:  # graded on a scale of words
        return []
    grade = (_named(table.header, "Grade") or [maximum[0] - 1])[0]
    return [
        GradeColumn(grade, table.header[grade], lambda row: float(table.number(row, maximum[0])))
    ]


def _participant(cell: str) -> str:
    match = _PARTICIPANT.fullmatch(cell)
    return match[1] if match else cell
