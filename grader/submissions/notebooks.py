"""The Python in a notebook or a script."""

import posixpath
import re
from dataclasses import dataclass

import msgspec

from grader.files import decode
from grader.language import _
from grader.program import Source
from grader.submissions.entries import Unreadable

MAX_CELLS = 10_000
MAX_JSON_VALUES = 3_000_000

_CELL_MAGIC = re.compile(r"(?:[ \t]*(?:#.*)?\n)*[ \t]*%%(\w+)(.*)")
PYTHON_CELL_MAGICS = {"time", "timeit", "capture", "prun", "debug", "python", "python3", "memit"}
# How Colab exports a cell that starts with `%%time`: every line of it becomes a comment.
_EXPORTED_CELL = re.compile(
    r"(?<=# Commented out IPython magic to ensure Python compatibility\.\n)"
    r"# %%(?:time|capture)\b.*\n(?:#.*\n?)*"
)


@dataclass
class File:
    """What runs in one namespace: a script, or a notebook's cells."""

    name: str
    sources: list[Source]


class _Cell(msgspec.Struct, gc=False):
    cell_type: str = ""
    source: list[str] | str | None = None


class _Notebook(msgspec.Struct):
    cells: list[_Cell]  # outputs are left undeclared, so that plots are skipped and not built


def read_script(name: str, text: str) -> File:
    text = _EXPORTED_CELL.sub(lambda cell: re.sub("(?m)^# ?", "", cell[0]), _tidy(text))
    text = re.sub(r";base64,[\w+/=]{1000,}", ";base64,", text)  # pictures from exported text cells
    return File(name, [Source(name, text)])


def read_notebook(name: str, data: bytes) -> list[File]:
    """The notebook, then the scripts that its cells write. Cells of every type are numbered."""
    files = {name: File(name, [])}
    for number, cell in enumerate(_cells(data), 1):
        if cell.cell_type != "code" or not cell.source:
            continue
        text, target = _tidy("".join(cell.source)), name
        if "%%" in text and (magic := _CELL_MAGIC.match(text)):
            words = magic[2].replace('"', " ").replace("'", " ").split()
            if magic[1] in ("writefile", "file") and words and words[-1].endswith(".py"):
                target = posixpath.join(posixpath.dirname(name), posixpath.basename(words[-1]))
                if not {"-a", "--append"}.intersection(words):
                    files.pop(target, None)
            elif magic[1] not in PYTHON_CELL_MAGICS:
                continue
        files.setdefault(target, File(target, [])).sources.append(Source(name, text, number))
    return list(files.values())


def _cells(data: bytes) -> list[_Cell]:
    if len(data) > 1 << 20 and data.count(b",") > MAX_JSON_VALUES:
        raise Unreadable(_("The notebook is too large. Clear its outputs and save it again."))
    try:
        cells = msgspec.json.decode(data, type=_Notebook).cells
    except (ValueError, RecursionError):
        cells = _cells_of_loose_json(data)
    if len(cells) > MAX_CELLS:
        raise Unreadable(_("It has more than {count:,} cells.").format(count=MAX_CELLS))
    return cells


def _cells_of_loose_json(data: bytes) -> list[_Cell]:
    """Jupyter opens what strict JSON forbids (NaN, half an emoji), and editors re-encode files."""
    import json

    try:
        return msgspec.convert(json.loads(decode(data), strict=False), _Notebook).cells
    except (ValueError, RecursionError) as error:
        raise Unreadable(_("The notebook is damaged. Save it again.")) from error


def _tidy(text: str) -> str:
    """Text whose lines Python and `Source.place` count alike, and that can be encoded."""
    if not text.isascii():
        text = re.sub("(?m)^\ufeff+", "", text).encode(errors="replace").decode()
    return text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\0\x1a")
