"""A matrix's inverse with no pivoting, and so no comparison: its entries may be unknowns."""

from typing import Any

MAX_ROWS = 5  # the work grows as the factorial


def determinant(rows: list[list[Any]]) -> Any:
    if len(rows) > MAX_ROWS or any(len(row) != len(rows) for row in rows):
        raise ValueError("not a small square matrix")
    if not rows:
        return 1
    return sum(entry * _cofactor(rows, 0, j) for j, entry in enumerate(rows[0]))


def inverse(rows: list[list[Any]]) -> list[list[Any]]:
    divisor, places = determinant(rows), range(len(rows))
    return [[_cofactor(rows, j, i) / divisor for j in places] for i in places]


def _cofactor(rows: list[list[Any]], i: int, j: int) -> Any:
    minor = determinant([row[:j] + row[j + 1 :] for row in rows[:i] + rows[i + 1 :]])
    return -minor if (i + j) % 2 else minor
