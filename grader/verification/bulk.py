"""Reading a large table of plain numbers at NumPy's speed, and still exactly.

A number is read as two integers: its digits without the point, and a power of ten.
"""

import re

import numpy as np

from grader.tables import Table
from grader.verification.datasets import Column

_NUMBER = rb"[+-]?+(?:\d++\.?+\d*+|\.\d++)(?:e[+-]?+\d{1,3}+)?+"
_BATCH = 2000  # lines, so that the arrays in between stay in the cache
_INT64_DIGITS = 18
_LONGEST = 60  # digits of an integer; a wider column is left to the reader that checks limits


def plain_columns(table: Table, indices: list[int]) -> list[Column] | None:
    """The columns, if every line is plain numbers. Otherwise cells must be read one by one."""
    lines = [line for line in table.lines[table.rows[0].line - 1 :] if not line.isspace()]
    batches = []
    for start in range(0, len(lines), _BATCH):
        text = _cells("".join(lines[start : start + _BATCH]), table)
        if text is None or (batch := _digits_and_powers(text)) is None:
            return None
        batches.append(batch)
    width = len(table.header)
    digits, lengths, powers = (np.concatenate(part).reshape(-1, width) for part in zip(*batches))
    columns = []
    for j in indices:
        places = max(-int(powers[:, j].min()), 0)
        shifts = powers[:, j] + places
        if (longest := (lengths[:, j] + shifts).max()) > _LONGEST:
            return None
        kind = np.int64 if longest <= _INT64_DIGITS else object
        tens = np.array([10**k for k in range(longest)], kind)
        integers = (digits[:, j] * tens[shifts]).tolist()
        columns.append(Column(table.header[j], integers, 10**places))
    return columns


def _cells(lines: str, table: Table) -> bytes | None:
    """The cells, each followed by a space, if every line has a plain number in every column."""
    mark, delimiter = table.mark.encode(), table.delimiter.encode()
    text = lines.strip("\r\n").encode().replace(b"\r\n", b"\n") + b"\n"
    if mark == delimiter or any(sign in text for sign in {b".", b";"} - {mark, delimiter}):
        return None
    if b" " in text:
        text = text.replace(delimiter + b" ", delimiter)
    text = text.translate(bytes.maketrans(delimiter + mark + b"E", b";.e"))
    row = rb"%b(?:;%b){%d}+\n" % (_NUMBER, _NUMBER, len(table.header) - 1)
    is_plain = re.fullmatch(rb"(?:%b)++" % row, text)
    return text.translate(bytes.maketrans(b";\n", b"  ")) if is_plain else None


def _digits_and_powers(text: bytes) -> tuple[np.ndarray, np.ndarray, np.ndarray] | None:
    """For each cell: its digits as an integer, that integer's length, and its power of ten."""
    characters = np.frombuffer(text, np.uint8)
    marks = np.flatnonzero(
        (characters == ord(" ")) | (characters == ord(".")) | (characters == ord("e"))
    )
    is_point = characters[marks] == ord(".")
    # A token is a cell's digits, or the exponent after them. Its point is the mark before its end.
    ends, has_point = marks[~is_point], np.roll(is_point, 1)[~is_point]
    powers = np.where(has_point, np.roll(marks, 1)[~is_point] + 1 - ends, 0)
    lengths = np.diff(ends, prepend=-1) - 1 - has_point
    if (longest := lengths.max()) > _LONGEST:
        return None
    spaced = text.translate(bytes.maketrans(b"e", b" "), b".")
    if longest <= _INT64_DIGITS:
        tokens = np.fromstring(spaced, np.int64, sep=" ")
    else:
        tokens = np.array(list(map(int, spaced.split())), object)
    has_exponent = characters[ends] == ord("e")
    is_exponent = np.roll(has_exponent, 1)
    powers[has_exponent] += tokens[is_exponent].astype(np.int64)
    return tokens[~is_exponent], lengths[~is_exponent], powers[~is_exponent]
