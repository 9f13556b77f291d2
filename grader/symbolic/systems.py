"""Exact linear algebra: every solution of a system, and a matrix's largest eigenvalue."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import mpmath
from sympy import QQ
from sympy.polys.matrices import DomainMatrix

from grader.cofactors import inverse
from grader.symbolic.algebra import Quotient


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
    if isinstance(side[0], Quotient):  # a formula, which divides by zero where there are many
        formula: list[Any] = [sum(a * b for a, b in zip(row, side)) for row in inverse(matrix)]
        return Solutions(formula, [])
    size = len(side)
    system = _exact([[*row, value] for row, value in zip(matrix, side)])
    reduced, pivots = system.rref()
    if size in pivots:
        raise ArithmeticError("the system has no solution")
    null = reduced[:, :size].nullspace_from_rref(pivots).to_list()
    shortest = reduced[:, size]
    if null and pivots:
        # The shortest solution is a combination of the rows. Their numbers are far shorter than
        # the null directions' can be, which keeps this quick.
        kept = system.extract(list(system.transpose().rref()[1]), list(range(size + 1)))
        rows = kept[:, :size]
        amounts, _pivots = (rows * rows.transpose()).hstack(kept[:, size]).rref()
        shortest = rows.transpose() * amounts[:, -1]
    return Solutions(
        [_fraction(entry) for (entry,) in shortest.to_list()],
        [[_fraction(entry) for entry in row] for row in null],
    )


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
