"""Where data come from: a worked example, a CSV file, arrays or a data frame."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

from grader.curriculum.examples import EXAMPLES
from grader.errors import KitError, suggestion
from grader.language import _, sentences
from grader.tables import Table, is_number, read_table
from grader.verification.bulk import plain_columns
from grader.verification.datasets import Column, Dataset, check_shape
from grader.verification.literals import literal, shorten

Names = Sequence[str] | None


def load(source: Any, y: Any = None, target: str | None = None, features: Names = None) -> Dataset:
    if y is not None and target is not None:
        raise KitError(_("Give the target once: as `y`, or by its name in `target`."))
    if not isinstance(source, str | os.PathLike):
        return _from_arrays(source, y, target, features)
    if y is not None:
        raise KitError(_("A file holds its own target. Name it with `target`, and leave out `y`."))
    if source in EXAMPLES:
        return _from_example(str(source), target, features)
    path = Path(source)
    if not path.exists() and not path.suffix:
        message = _("There is no example or file `{name}`. The examples are {examples}.")
        message = message.format(name=shorten(str(source)), examples=", ".join(EXAMPLES))
        raise KitError(sentences(message, suggestion(str(source), EXAMPLES)))
    return _from_table(read_table(path, preview=True), target, features)


def _from_example(name: str, target: str | None, features: Names) -> Dataset:
    example = EXAMPLES[name]
    values = dict(zip(example.columns, zip(*example.table)))
    chosen = _choose(example.columns, target, features, len(example.table))
    *X, y = (Column.of(name, values[name]) for name in chosen)
    notes = [_(example.credit)] if example.credit else []
    if tuple(chosen) != example.columns:
        return Dataset(name, X, y, notes=notes)
    return Dataset(_(example.title), X, y, example.lr, notes)


def _from_table(table: Table, target: str | None, features: Names) -> Dataset:
    if all(is_number(name) for name in table.header if name):
        message = _("{where} holds numbers, not names. Put a row of column names above the data.")
        raise KitError(message.format(where=table.where(table.header_line)))
    rows = len(table.rows)
    if rows:  # with the lines not yet read, so that a file past the limit is refused at once
        unread = table.lines[table.rows[-1].last_line :]
        rows += sum(1 for line in unread if line.strip(" ,;\t\r\n"))
    chosen = _choose([name for name in table.header if name], target, features, rows)
    indices = list(map(table.header.index, chosen))
    columns = plain_columns(table, indices) if all(table.header) else None
    notes = []
    if columns is None:
        table.read_rest()
        notes = [] if features else _unnamed_columns(table)
        columns = [_read_column(table, j) for j in indices]
    return Dataset(table.path.name, columns[:-1], columns[-1], notes=notes)


def _read_column(table: Table, index: int) -> Column:
    try:
        values = table.numbers(index)
    except KitError as error:
        if any(is_number(row.cells[index]) for row in table.rows[:100]):
            raise
        remedy = _("To leave the column out, name the others with `--target` and `--features`.")
        raise KitError(sentences(str(error), remedy)) from None
    return Column.of_decimals(table.header[index], values)


def _unnamed_columns(table: Table) -> list[str]:
    """Only row numbers and empty columns may go without a name. Returns what to tell the user."""
    notes = []
    for index in (index for index, name in enumerate(table.header) if not name):
        cells = [row.cells[index] for row in table.rows]
        if index == 0 and _counts_rows(cells):
            notes.append(_("The unnamed first column only numbers the rows, and is left out."))
        elif any(cells):
            message = _("{where}: column {number} has no name. Name it, or delete it.")
            raise KitError(message.format(where=table.where(table.header_line), number=index + 1))
    return notes


def _counts_rows(cells: list[str]) -> bool:
    """As the index does that pandas and R write."""
    return any(cells == [str(i + first) for i in range(len(cells))] for first in (0, 1))


def _from_arrays(source: Any, y: Any, target: str | None, features: Names) -> Dataset:
    named = _named_columns(source, "x")
    if y is not None:
        targets = _named_columns(y, "y")
        if len(targets) != 1:
            raise KitError(_("`y` must be one column: a number for each row."))
        if hasattr(source, "iloc") and hasattr(y, "iloc") and _is_reordered(source.index, y.index):
            raise KitError(_("`X` and `y` hold their rows in different orders: sort both alike."))
        named += targets
    elif not hasattr(source, "columns") and not isinstance(source, Mapping) and target is None:
        raise KitError(_("The target is missing: give `y` as well as `X`."))
    lengths = {name: len(values) for name, values in named}
    if len(set(lengths.values())) > 1:
        counts = ", ".join(f"{name}: {length}" for name, length in lengths.items())
        message = _("The columns differ in length ({counts}): give each a value for every row.")
        raise KitError(message.format(counts=counts))
    rows = max(lengths.values(), default=0)
    chosen = _choose([name for name, _values in named], target, features, rows)
    *X, last = (_column(name, dict(named)[name]) for name in chosen)
    return Dataset(_("The least-squares fit of {target}").format(target=last.name), X, last)


def _is_reordered(index: Any, other: Any) -> bool:
    return not index.equals(other) and set(index) == set(other)


def _named_columns(source: Any, letter: str) -> list[tuple[str, np.ndarray]]:
    if hasattr(source, "columns") or isinstance(source, Mapping):
        labels = list(getattr(source, "columns", source))
        _check_distinct([str(label) for label in labels])
        names = [f"{letter}{label + 1}" if type(label) is int else str(label) for label in labels]
        columns = [_array(source[label]) for label in labels]
    else:
        array = _array(source)
        columns = list(array.T) if array.ndim == 2 else [array]
        names = [f"{letter}{j}" for j in range(1, len(columns) + 1)]
        if len(columns) == 1:
            names = [str(getattr(source, "name", None) or letter)]
    if any(column.ndim != 1 for column in columns):
        raise KitError(_("The data must be a table: rows of equal length, a number in each cell."))
    return list(zip(names, columns))


def _array(values: Any) -> np.ndarray:
    if np.ma.is_masked(values):
        return np.asarray(values.tolist(), object)  # masked cells become None, and are reported
    # A list stays objects, as NumPy would round its large integers to floats.
    return np.asarray(values, None if hasattr(values, "dtype") else object)


def _column(name: str, values: np.ndarray) -> Column:
    if values.dtype == object and all(isinstance(value, float) for value in values):
        values = values.astype(float)
    if values.dtype.kind in "biu":
        return Column(name, list(map(int, values.tolist())), 1)
    if values.dtype.kind == "f" and np.isfinite(values).all():
        # Floats that print short were typed, and 0.1 means 1/10. The rest were computed, and
        # their binary values keep a dependence such as x2 = 2 * x1 exact.
        style = f".{np.finfo(values.dtype).precision}g"
        if all(values.dtype.type(format(value, style)) == value for value in values):
            return Column.of_decimals(name, [Decimal(str(value)) for value in values])
        return Column.of(name, values.tolist())
    return Column.of(name, [_cell(name, row, value) for row, value in enumerate(values)])


def _cell(name: str, row: int, value: Any) -> Fraction:
    try:
        return literal(int(value) if isinstance(value, bool) else value).value
    except KitError as error:
        message = _("Row {row} (counting from 0), column `{column}`: {problem}")
        raise KitError(message.format(row=row, column=name, problem=error)) from None


def _choose(names: Sequence[str], target: str | None, features: Names, rows: int) -> list[str]:
    """The features' names, then the target's."""
    _check_distinct(names)
    check_shape(rows, min(len(names) - 1, 1))
    last = names[-1] if target is None else _find(target, names)
    if features is None:
        chosen = [name for name in names if name != last]
    else:
        wanted = features.split(",") if isinstance(features, str) else features
        chosen = [_find(name, names) for name in wanted]
    if last in chosen:
        message = _("`{name}` is the target, so it cannot be a feature: name another target.")
        raise KitError(message.format(name=last))
    _check_distinct(chosen)
    check_shape(rows, len(chosen))
    return [*chosen, last]


def _check_distinct(names: Sequence[str]) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            message = _("More than one column is called `{name}`: give each a name of its own.")
            raise KitError(message.format(name=name))


def _find(wanted: str, names: Sequence[str]) -> str:
    if wanted in names:
        return wanted
    alike = [name for name in names if name.casefold() == str(wanted).strip().casefold()]
    if len(alike) != 1:
        message = _("There is no column `{name}`. The columns are {names}.")
        message = message.format(name=wanted, names=shorten(", ".join(names), 300))
        raise KitError(sentences(message, suggestion(str(wanted), names)))
    return alike[0]
