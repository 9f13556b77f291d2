"""A student's folders: what is read from `submitted/`, and what is written to `autograded/`."""

import shutil
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from fnmatch import fnmatch
from itertools import accumulate
from pathlib import Path

from nbgrader.utils import parse_utc, rmtree

from grader.files import decode
from grader.integrations.nbgrader.course import Course
from grader.integrations.nbgrader.masters import Master
from grader.integrations.nbgrader.restoring import grade_id_of, identify, read_cells, restored
from grader.integrations.notebooks.lesson import Cell, new_cell, notebook_text
from grader.integrations.notebooks.outputs import verdict_output
from grader.judging.verdict import Record
from grader.submissions import Handin, entries
from grader.submissions.entries import Entry, Unreadable
from grader.submissions.work import MAX_FILES, MAX_UNPACKED_BYTES, kind_of

TIMESTAMP = "timestamp.txt"


def handin_of(course: Course, student: str) -> Handin:
    """As in nbgrader, the instructor's files replace the student's, unless they are notebooks."""
    folder, given = course.submitted(student), _given_files(course)
    handin = Handin(student)
    try:
        files = _files(course, folder)
    except Unreadable as reason:
        files, handin.problems = {}, [str(reason)]
    if stamp := files.pop(TIMESTAMP, None):
        try:
            handin.submitted_at = _time_in(stamp)
        except (ValueError, OverflowError, Unreadable):
            handin.problems.append(f"{TIMESTAMP} holds no time, so lateness was not checked.")
    handin.entries = list((files | {k: v for k, v in given.items() if kind_of(k)}).values())
    return handin


def _time_in(stamp: Entry) -> datetime | None:
    text = decode(stamp.read()).strip()
    return parse_utc(text) if text else None


def _given_files(course: Course) -> dict[str, Entry]:
    spared = course.autograde.exclude_overwriting.get(course.name, [])
    files = _files(course, course.source)
    return {name: files[name] for name in files if kind_of(name) != "ipynb" and name not in spared}


def _files(course: Course, folder: Path) -> dict[str, Entry]:
    def walk(parent: Entry) -> Iterator[Entry]:
        for entry in entries.children(parent):
            if any(fnmatch(entry.path.name, glob) for glob in course.settings.ignore):
                continue
            is_open = entry.is_folder and entry.name.count("/") <= entries.MAX_FOLDER_DEPTH
            yield from walk(entry) if is_open else [entry]

    return {entry.name: entry for entry in walk(entries.on_disk(folder))}


def write_autograded(course: Course, masters: list[Master], handin: Handin, record: Record) -> None:
    """The folder is made beside the old one, and takes its place when it is whole."""
    folder = course.autograded(handin.id)
    draft = folder.with_name(f".{folder.name}.draft")
    if draft.exists():
        rmtree(draft)
    draft.mkdir(parents=True)
    copied = {each.name: each for each in handin.entries} | _given_files(course)
    for name, entry in copied.items():
        top = name.partition("/")[0]  # a folder must not take a name that we are about to write
        if not (entry.is_folder or top.endswith(".ipynb") or top == TIMESTAMP):
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            with suppress(Unreadable), entry.open() as theirs, (draft / name).open("wb") as copy:
                shutil.copyfileobj(theirs, copy)
    if handin.submitted_at:
        (draft / TIMESTAMP).write_text(f"{handin.submitted_at:%Y-%m-%d %H:%M:%S.%f} UTC")
    for master, cells in _paired(masters, handin):
        name = f"{master.name}.ipynb"
        cells = restored(cells, master.cells)
        if master.points.keys() - master.exercises.keys():
            _keep_outputs(cells, read_cells(folder / name))
        for cell in cells:
            if exercise := master.exercises.get(grade_id_of(cell) or ""):
                shown = verdict_output(exercise, record.exercises[exercise], [])
                cell["outputs"] = [{"output_type": "display_data", "data": shown, "metadata": {}}]
        (draft / name).write_text(notebook_text(cells, master.kernel), "utf-8")
    if folder.exists():
        rmtree(folder)
    draft.rename(folder)
    course.autograde.set_permissions(course.name, handin.id)


def _paired(masters: list[Master], handin: Handin) -> Iterator[tuple[Master, list[Cell]]]:
    """Each notebook with the student's that is most like it, or else with their other code."""
    files = [each for each in handin.entries if kind_of(each.name) == "ipynb"][:MAX_FILES]
    sizes = accumulate(each.size for each in files)
    saved = {
        f.name: read_cells(f.path) for f, total in zip(files, sizes) if total <= MAX_UNPACKED_BYTES
    }
    named = {master.name: saved.pop(f"{master.name}.ipynb", []) for master in masters}
    for master in masters:
        cells = named[master.name]
        if master.exercises or not cells:  # the work may be in a copy, beside an untouched one
            renamed = [each for each in saved.values() if _answered(each, master)]
            cells = max([cells, *renamed], key=lambda each: _answered(each, master))
        if master.exercises and not _answered(cells, master):
            sources = [part for file in handin.read().files for part in file.sources]
            others = [each for each in sources if each.file.removesuffix(".ipynb") not in named]
            cells = cells + [new_cell("code", each.text) for each in others]
        yield master, cells


def _answered(cells: list[Cell], master: Master) -> int:
    found = identify(cells, master.cells)
    return sum(
        cells[index]["source"] != master.cells[key]["source"]
        for key, index in found.items()
        if master.cells[key]["metadata"]["nbgrader"]["solution"]
    )


def _keep_outputs(cells: list[Cell], earlier: list[Cell]) -> None:
    """What stock `autograde` found in others' cells stays, unless the work has changed since."""
    if [cell["source"] for cell in cells] == [cell["source"] for cell in earlier]:
        for cell, old in zip(cells, earlier):
            if "outputs" in cell:
                cell["outputs"] = old.get("outputs", [])
