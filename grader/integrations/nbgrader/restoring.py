"""A student's notebook, with every cell that the gradebook knows in it just once.

That is what formgrader and the feedback need, whatever became of the names, marks and cells.
"""

import json
import re
from pathlib import Path
from typing import Any

import msgspec
import nbformat

from grader.files import decode
from grader.integrations.nbgrader.cells import ANSWER
from grader.integrations.notebooks.lesson import Cell, new_cell
from grader.submissions.notebooks import MAX_CELLS
from grader.submissions.work import MAX_NOTEBOOK_BYTES


class _Saved(msgspec.Struct):
    cell_type: str = "raw"
    source: list[str] | str | None = None
    metadata: Any = None
    outputs: Any = None
    attachments: Any = None


def read_cells(path: Path) -> list[Cell]:
    """Valid cells; none, if this is no readable notebook."""

    if path.is_symlink() or not path.is_file() or path.stat().st_size > MAX_NOTEBOOK_BYTES:
        return []
    try:
        cells = json.loads(decode(path.read_bytes()), strict=False)["cells"]
        return [_valid(saved) for saved in msgspec.convert(cells[:MAX_CELLS], list[_Saved])]
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        return []


def _valid(saved: _Saved) -> Cell:
    kind = saved.cell_type if saved.cell_type in ("code", "markdown") else "raw"
    cell = new_cell(kind, "".join(saved.source or ""))
    if isinstance(saved.metadata, dict) and isinstance(saved.metadata.get("nbgrader"), dict):
        cell["metadata"]["nbgrader"] = saved.metadata["nbgrader"]
    if extra := saved.outputs if kind == "code" else saved.attachments:
        cell["outputs" if kind == "code" else "attachments"] = extra
    return cell


def grade_id_of(cell: Cell) -> str | None:
    key = cell["metadata"].get("nbgrader", {}).get("grade_id")
    return key if isinstance(key, str) else None


def identify(cells: list[Cell], known: dict[str, Cell]) -> dict[str, int]:
    """Where each known cell is, by its id or else by its text. Of copies, the last one counts."""
    found = {key: index for index, cell in enumerate(cells) if (key := grade_id_of(cell)) in known}
    by_text = {cell["source"]: key for key, cell in known.items() if _is_fixed(cell)}
    for index, cell in reversed(list(enumerate(cells))):
        if grade_id_of(cell) not in known:
            defined = re.findall(r"(?m)^def (\w+)", cell["source"])
            guesses = [by_text.get(cell["source"]), *(ANSWER + name for name in defined)]
            if key := next((key for key in guesses if key in known and key not in found), None):
                found[key] = index
    return {key: index for key, index in found.items() if key}


def restored(cells: list[Cell], known: dict[str, Cell]) -> list[Cell]:
    """A missing cell is put back after the one that it followed."""
    found = identify(cells, known)
    places = [[_as_saved(cell)] for cell in cells] or [[]]
    last = places[0]
    for key, master in known.items():
        if key not in found:
            last.append(dict(master))
            continue
        last = places[found[key]]
        is_answer = not _is_fixed(master)
        theirs = last[0]
        if is_answer and theirs["cell_type"] != master["cell_type"]:
            theirs = new_cell(master["cell_type"], theirs["source"])
        last[0] = {**theirs, "metadata": master["metadata"]} if is_answer else dict(master)
    return [cell for place in places for cell in place]


def _is_fixed(master: Cell) -> bool:
    return not master["metadata"]["nbgrader"]["solution"]


def _as_saved(cell: Cell) -> Cell:
    """Nothing is run again, so a person who marks a plot needs the one that the student saved."""
    bare = new_cell(cell["cell_type"], cell["source"])
    if not (cell.get("outputs") or cell.get("attachments")) or "grader." in cell["source"]:
        return bare
    whole = {**cell, "metadata": {}, "id": "any"}
    try:
        nbformat.validate(whole, ref=f"{cell['cell_type']}_cell", version=4, version_minor=5)
    except nbformat.ValidationError:
        return bare
    return whole
