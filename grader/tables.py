"""CSV files as spreadsheets save them."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from grader.errors import KitError
from grader.files import text_and_encoding
from grader.language import _
from grader.text import printable

MAX_MEGABYTES = 100
_SAMPLE_ROWS = 100
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_FORMULA_STARTS = ("=", "+", "-", "@")

_PLAIN_NUMBER = re.compile(r"[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d{1,3})?", re.ASCII)
_LONG_EXPONENT = re.compile(r"e[+-]?\d{4}")
_EITHER_WAY = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}")  # 1,234: a thousand, or about one?
_NUMBER_BY_MARK = {
    mark: re.compile(
        rf"[+-]?(?=[{mark}]?\d)(?:\d*|[1-9]\d{{0,2}}(?:[{other} '’]\d{{3}})+)"
        rf"(?:[{mark}]\d*)?(?:[eE][+-]?\d{{1,3}})?"
    )
    for mark, other in (".,", ",.")
}


class Row(NamedTuple):
    line: int  # the line of the file on which it starts, from 1
    last_line: int
    cells: list[str]  # without the spaces around them


@dataclass
class Table:
    """A header and the rows under it, empty ones left out. Every row is as wide as the header."""

    path: Path
    header: list[str]
    header_line: int
    rows: list[Row]
    delimiter: str
    encoding: str
    lines: list[str]  # the file as it was

    def where(self, line: int) -> str:
        return _("{file}, line {line}").format(file=self.path, line=line)

    def number(self, row: Row, column: int) -> Decimal:
        """The finite number in a cell, exactly. Anything else is refused, naming the line."""
        return self.number_in(row.cells[column], row.line, column)

    def read_rest(self) -> None:
        """Add the rows that `read_table` left, when it was asked for a preview."""
        if self.rows:
            self.rows += _rows(self.path, self.lines, self.delimiter, self.rows[-1].last_line)
            _square(self)

    def numbers(self, column: int) -> list[Decimal]:
        """`number` for every row. A column of plain numbers is read many times as fast."""
        cells = [row.cells[column] for row in self.rows]
        text = "\0".join(cells).lower()
        plain = f"0123456789e+-\0{self.mark}".encode()
        if not text.encode().translate(None, plain) and not _LONG_EXPONENT.search(text):
            with suppress(InvalidOperation):
                return list(map(Decimal, text.replace(",", ".").split("\0")))
        return [self.number(row, column) for row in self.rows]

    def number_in(self, cell: str, line: int, column: int) -> Decimal:
        if _PLAIN_NUMBER.fullmatch(cell) and not _EITHER_WAY.fullmatch(cell):
            return Decimal(cell)
        readings = _readings(cell)
        if len(set(readings.values())) == 1:
            return next(iter(readings.values()))
        if readings and (self._shown_mark or self._usual_mark in cell):
            return readings[self.mark]
        if readings:
            problem = _(
                "{where}: `{cell}` under `{column}` could have decimals or thousands. "
                "Write it without a thousands separator, or add a zero after its decimals."
            )
        elif cell:
            problem = _("{where}: `{cell}` under `{column}` is not a number. Write one like 12.5.")
        else:
            problem = _("{where}: the cell under `{column}` is empty. Fill it, or delete the row.")
        name = self.header[column]
        raise KitError(problem.format(where=self.where(line), cell=cell[:40], column=name))

    def numeral(self, value: float) -> str:
        """A number as this file writes them."""
        return numeral(value).replace(".", self.mark)

    def rewritten(self, column: int, cell_by_line: Mapping[int, str]) -> bytes:
        """The file with new cells in one column, and all else as it was, quotes included."""
        lines = self.lines.copy()
        for line, last_line, _cells in reversed(self.rows):
            if line in cell_by_line:
                record = "".join(lines[line - 1 : last_line])
                lines[line - 1 : last_line] = [self._replace(record, column, cell_by_line[line])]
        return "".join(lines).encode(self.encoding)

    def _replace(self, record: str, column: int, cell: str) -> str:
        body = record.rstrip("\r\n")
        field = rf'( *"(?:[^"]|"")*"|[^{self.delimiter}]*){self.delimiter}'
        fields = re.findall(field, body + self.delimiter)
        fields += [""] * (column + 1 - len(fields))
        if fields[column].startswith('"') or re.search(f'["\r\n{self.delimiter}]', cell):
            cell = '"' + cell.replace('"', '""') + '"'
        fields[column] = cell
        return self.delimiter.join(fields) + record[len(body) :]

    @property
    def mark(self) -> str:
        """The decimal mark."""
        return self._shown_mark or self._usual_mark

    @cached_property
    def _shown_mark(self) -> str | None:
        """The decimal mark, if the cells that can be read in only one way agree on it."""
        cells = (cell for row in self.rows[: 10 * _SAMPLE_ROWS] for cell in row.cells)
        readings = (_readings(cell) for cell in cells if "." in cell or "," in cell)
        marks = {mark for reading in readings if len(reading) == 1 for mark in reading}
        return marks.pop() if len(marks) == 1 else None

    @property
    def _usual_mark(self) -> str:
        """Spreadsheets part cells with semicolons where the comma is the decimal mark."""
        return "," if self.delimiter == ";" else "."


def read_table(
    path: Path, is_header: Callable[[list[str]], bool] | None = None, preview: bool = False
) -> Table:
    """Read a CSV file. A caller who knows the header can tell it from the titles above it.

    A preview has only the first rows: enough to settle the header and the decimal mark.
    """
    text, encoding = text_and_encoding(_read(path))
    lines = io.StringIO(text, newline="").readlines()
    declared = re.match(r'"?sep=([,;\t|])', text, re.IGNORECASE)
    delimiter = declared[1] if declared else max("\t;,", key=lambda each: _fit(lines, each))
    found = _rows(path, lines, delimiter, skip=1 if declared else 0)
    rows = list(islice(found, 11 * _SAMPLE_ROWS if preview else None))
    if "\0" in text:
        problem = _("`{file}` has NUL bytes: it is damaged, or not text. Save it as CSV again.")
        raise KitError(problem.format(file=path))
    if not rows:
        problem = _("`{file}` holds no table. Save one as CSV, with a header above its rows.")
        raise KitError(problem.format(file=path))
    sample = rows[:_SAMPLE_ROWS]
    known = (index for index, row in enumerate(sample) if is_header and is_header(row.cells))
    start = next(known, _header_index(sample))
    header, body = rows[start], rows[start + 1 :]
    table = Table(path, header.cells, header.line, body, delimiter, encoding, lines)
    _square(table)
    return table


def _read(path: Path) -> bytes:
    if not path.exists() or path.is_dir():
        raise KitError(_("There is no file `{file}`. Check the path.").format(file=path))
    with path.open("rb") as file:
        data = file.read(MAX_MEGABYTES * 10**6 + 1)
    if len(data) > MAX_MEGABYTES * 10**6:
        problem = _("`{file}` is larger than {limit} MB. Keep only the rows and columns you need.")
        raise KitError(problem.format(file=path, limit=MAX_MEGABYTES))
    if data.startswith(_WORKBOOK_SIGNATURES):
        problem = _("`{file}` is a workbook or a zip, not CSV. Save the sheet as CSV.")
        raise KitError(problem.format(file=path))
    return data


def _rows(path: Path, lines: list[str], delimiter: str, skip: int) -> Iterator[Row]:
    reader = csv.reader(lines[skip:], delimiter=delimiter, skipinitialspace=True, strict=True)
    last_line = skip
    try:
        for record in reader:
            line, last_line = last_line + 1, reader.line_num + skip
            cells = [cell.strip() for cell in record]
            if any(cells):
                yield Row(line, last_line, cells)
    except csv.Error:
        problem = _(
            "{file}, line {line}: a quotation mark is unclosed or misplaced, or a cell is too "
            "long. Mend it, or save the file from a spreadsheet."
        )
        raise KitError(problem.format(file=path, line=last_line + 1)) from None


def _fit(lines: list[str], delimiter: str) -> float:
    """How well a delimiter splits the first rows: many of them, and into equal widths."""
    widths: Counter[int] = Counter()
    with suppress(csv.Error):
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        widths.update(len(row) for row in islice(reader, _SAMPLE_ROWS) if len(row) > 1)
    if not widths:
        return 0.5 if delimiter == "," else 0  # a single column is taken as comma-separated
    return widths.total() + max(widths.values())


def _header_index(rows: list[Row]) -> int:
    """The header is the first row as wide as most. Titles are narrower, or set apart from it."""
    widths = Counter(_width(row.cells) for row in rows)
    width = max(widths, key=lambda each: (widths[each], each))
    for index, (row, below) in enumerate(zip(rows, rows[1:])):
        wide = _width(row.cells) >= width and sum(map(bool, row.cells)) >= min(width, 2)
        set_apart = below.line > row.last_line + 1 and not any(map(_readings, below.cells))
        if wide and not set_apart:
            is_data = any(map(_readings, row.cells))
            above = rows[index - 1].cells if index else []
            # Data under a shorter row of names: that row is the header, and lacks a name.
            return index - 1 if is_data and sum(map(bool, above)) > 1 else index
    return 0


def _width(cells: list[str]) -> int:
    return max(index for index, cell in enumerate(cells, 1) if cell)


def _square(table: Table) -> None:
    width = _width(table.header)
    del table.header[width:]
    for row in table.rows:
        if len(row.cells) == width:
            continue
        if any(row.cells[width:]):
            problem = _(
                "{where} has more cells than the header's {count}. Name every column, and put "
                "quotation marks around a cell that holds `{delimiter}`."
            )
            where = table.where(row.line)
            raise KitError(problem.format(where=where, count=width, delimiter=table.delimiter))
        row.cells[:] = row.cells[:width] + [""] * (width - len(row.cells))


def is_number(cell: str) -> bool:
    return bool(_readings(cell))


def _readings(cell: str) -> dict[str, Decimal]:
    """What a cell means as a number, by each decimal mark with which it is one."""
    text = unicodedata.normalize("NFKC", cell).replace("\N{MINUS SIGN}", "-")
    return {
        mark: Decimal(re.sub(f"[^\\deE+{mark}-]", "", text).replace(",", "."))
        for mark, pattern in _NUMBER_BY_MARK.items()
        if pattern.fullmatch(text)
    }


def numeral(value: float, decimals: int = 4) -> str:
    """A score as people write it: 7, 7.5, 0.3333."""
    return f"{value:.{decimals}f}".rstrip("0").removesuffix(".")


def safe_cell(text: str) -> str:
    """Text that a spreadsheet shows as it is, and does not run as a formula."""
    text = printable(text)
    return "'" + text if text.lstrip().startswith(_FORMULA_STARTS) else text


def original_cell(cell: str) -> str:
    """The text that `safe_cell` was given."""
    return cell[1:] if cell[:1] == "'" and cell[1:].lstrip().startswith(_FORMULA_STARTS) else cell


def table_text(rows: Iterable[Iterable[str | float | None]]) -> str:
    """A new CSV file, in which text stays text and None is an empty cell."""
    output = io.StringIO()
    csv.writer(output).writerows(map(_written, row) for row in rows)
    return output.getvalue()


def _written(cell: str | float | None) -> str:
    if cell is None:
        return ""
    return safe_cell(cell) if isinstance(cell, str) else numeral(cell, decimals=9)
