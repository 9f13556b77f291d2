"""A class's results, and the two files that hold them."""

import os
from pathlib import Path

import msgspec

from grader.errors import KitError
from grader.files import write_whole
from grader.judging.verdict import Record
from grader.tables import table_text

FORMAT = 1
RESULTS_FILE = "results.json"
GRADES_FILE = "grades.csv"


class Results(msgspec.Struct, kw_only=True):
    format: int = FORMAT
    assignment: str = ""  # its name
    manual: str = ""  # the fingerprint of the manual entries that the scores include
    students: dict[str, Record]

    @property
    def points(self) -> dict[str, float]:
        records = self.students.values()
        return {name: v.max_score for record in records for name, v in record.exercises.items()}

    @property
    def exercises(self) -> list[str]:
        return list(self.points)


class _Version(msgspec.Struct):
    format: int


def load_results(folder: Path) -> Results:
    """The results in the folder that `linreg grade` wrote. Its results.json will do too."""
    path = folder if folder.is_file() else folder / RESULTS_FILE
    if not path.is_file():
        raise KitError(f"There is no `{path}`. Name the folder that `linreg grade --out` wrote.")
    data = path.read_bytes()
    try:
        version = msgspec.json.decode(data, type=_Version).format
        if version > FORMAT:
            raise KitError(
                f"`{path}` has format {version}, but this kit reads {FORMAT}. Upgrade linreg-kit."
            )
        return msgspec.json.decode(data, type=Results)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise KitError(
            f"`{path}` does not hold results ({error}). Name the folder that `linreg grade --out` "
            "wrote, or grade again."
        ) from None


def save_results(results: Results, folder: Path) -> None:
    """Replace results.json and grades.csv together: both are on the disk before either moves."""
    new_json = folder / f".{RESULTS_FILE}.{os.getpid()}.draft"
    new_grades = folder / f".{GRADES_FILE}.{os.getpid()}.draft"
    try:
        write_whole(new_json, msgspec.json.format(msgspec.json.encode(results), indent=1) + b"\n")
        write_whole(new_grades, _grades(results))
        try:
            new_grades.replace(folder / GRADES_FILE)  # first, since a spreadsheet may lock it
        finally:
            if not new_grades.exists():  # also when an interrupt comes just after that move
                new_json.replace(folder / RESULTS_FILE)
    finally:
        new_json.unlink(missing_ok=True)
        new_grades.unlink(missing_ok=True)


def _grades(results: Results) -> bytes:
    exercises = results.exercises
    rows: list[list[str | float | None]] = [
        ["student", "score", "max_score", *exercises, "name", "late_penalty", "needs_review"]
    ]
    for student, record in results.students.items():
        scores = {name: verdict.score for name, verdict in record.exercises.items()}
        rows.append(
            [student, record.score, record.max_score, *map(scores.get, exercises)]
            + [record.name, record.late_penalty, "yes" if record.needs_review else "no"]
        )
    text = table_text(rows)
    # Excel garbles names without a byte-order mark; scripts are spared one where none is needed.
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")
