"""Exact linear algebra: every solution of a system, and a matrix's largest eigenvalue."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import mpmath
from sympy import QQ
from sympy.polys.matrices import DomainMatrix


@dataclass(frozen=True)
class Solutions:
    """`shortest`, plus any combination of the `null_directions`."""

    shortest: list[Fraction]
    null_directions: list[list[Fraction]]

    @property
    def rank(self) -> int:
        return len(self.shortest) - len(self.null_directions)

    @property
    def unique(self) -> bool:
        return not self.null_directions


def solve(matrix: list[list[Any]], side: list[Any]) -> Solutions:
    """Solve a consistent square system, such as the normal equations."""
    size = len(side)
    null = _exact(matrix).nullspace().to_list()
    # The shortest solution is the one with no part along a null direction.
    rows = [[*row, value] for row, value in zip(matrix, side)] + [[*row, 0] for row in null]
    reduced, pivots = _exact(rows).rref()
    if size in pivots:
        raise ArithmeticError("the system has no solution")
    shortest = [_fraction(row[-1]) for row in reduced.to_list()[:size]]
    return Solutions(shortest, [[_fraction(entry) for entry in row] for row in null])


def eigenvalues(symmetric: list[list[Any]]) -> list[float]:
    """Smallest first, each found to 40 digits before it is rounded."""
    with mpmath.workdps(40):
        matrix = mpmath.matrix([[mpmath.mpmathify(entry) for entry in row] for row in symmetric])
        return sorted(float(value) for value in mpmath.eigsy(matrix, eigvals_only=True))


def _exact(rows: list[list[Any]]) -> DomainMatrix:
    entries = [[QQ(*_fraction(entry).as_integer_ratio()) for entry in row] for row in rows]
    return DomainMatrix(entries, (len(rows), len(rows[0])), QQ)


def _fraction(number: Any) -> Fraction:
    if isinstance(number, float):
        return Fraction(number)
    return Fraction(int(number.numerator), int(number.denominator))
