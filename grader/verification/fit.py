"""The exact least-squares fit to a data set, and what follows from it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import repeat
from math import lcm
from operator import mul

from grader.symbolic.formulas import formulas
from grader.symbolic.regression import Regression, design_matrix, predictions
from grader.symbolic.systems import eigenvalues, solve
from grader.verification.datasets import Column, Dataset
from grader.verification.numbers import floats, square_root

Vector = list[Fraction]


@dataclass(frozen=True)
class Prediction:
    x: Vector
    value: Fraction  # by the minimum-norm solution
    fixed: bool  # every solution predicts the same
    outside: list[Column]  # the features whose range the point leaves


@dataclass(frozen=True)
class Family:
    """Every solution: `base + t1 * directions[0] + ...`, where `theta[free[k]]` is the k-th t."""

    base: Vector
    directions: list[Vector]
    free: list[int]


class Fit:
    def __init__(self, data: Dataset) -> None:
        self.data = data
        self.regression = Regression(data.d, data.moments)
        self.solutions = self.regression.minimisers
        self.theta = self.solutions.shortest

    def predictions(self, rows: Sequence[int], theta: Vector | None = None) -> Vector:
        return predictions([self.data.x(row) for row in rows], theta or self.theta)

    def predict(self, x: Vector) -> Prediction:
        (row,) = design_matrix([x])
        fixed = not any(dot(row, null) for null in self.solutions.null_directions)
        ranges = zip(self.data.features, x)
        outside = [c for c, value in ranges if not c.range[0] <= value <= c.range[1]]
        return Prediction(x, predictions([x], self.theta)[0], fixed, outside)

    @cached_property
    def sse(self) -> Fraction:
        return Fraction(self.regression.sse(self.theta))

    @property
    def mse(self) -> Fraction:
        return self.sse / self.data.n

    @cached_property
    def sst(self) -> Fraction:
        """The SSE of always predicting the mean."""
        return Fraction(self.regression.sse([self.data.means[-1]] + [0] * self.data.d))

    @property
    def r_squared(self) -> Fraction | None:
        return 1 - self.sse / self.sst if self.sst else None

    @cached_property
    def mae(self) -> Fraction:
        numerators, denominator = self.residuals()
        return Fraction(sum(map(abs, numerators)), denominator * self.data.n)

    def residuals(self) -> tuple[Iterator[int], int]:
        """Over a common denominator, as whole numbers keep a pass over every row quick."""
        data = self.data
        scales = [1, *(column.scale for column in data.columns)]
        factors = [value / scale for value, scale in zip([*self.theta, Fraction(1)], scales)]
        common = lcm(*(factor.denominator for factor in factors))
        *theta, unit = (int(factor * common) for factor in factors)
        X = zip(*(column.integers for column in data.features))
        y = (unit * value for value in data.target.integers)
        return map(formulas(data.d).residual, X, y, repeat(theta)), common

    def trend(self, j: int, value: float) -> list[float]:
        """The features where the j-th has this value, by the line that each makes against it."""
        matrix, _side = self.regression.normal_equations()
        means = self.data.means[:-1]
        spreads = [total - matrix[0][j + 1] * mean for total, mean in zip(matrix[j + 1][1:], means)]
        slopes = [s / spreads[j] if spreads[j] else int(k == j) for k, s in enumerate(spreads)]
        return floats([m + slope * (Fraction(value) - means[j]) for m, slope in zip(means, slopes)])

    @cached_property
    def hessian(self) -> list[Vector]:
        return [list(map(Fraction, row)) for row in self.regression.hessian()]

    @cached_property
    def max_learning_rate(self) -> float:
        return self.regression.max_learning_rate()

    @property
    def is_nearly_singular(self) -> bool:
        """Whether columns are dependent to six digits, whatever their units, but not exactly."""
        if not self.solutions.unique:
            return False
        matrix, _side = self.regression.normal_equations()
        lengths = [Fraction(square_root(row[i])) for i, row in enumerate(matrix)]
        cosines = [[v / a / b for v, b in zip(row, lengths)] for row, a in zip(matrix, lengths)]
        return eigenvalues(cosines)[0] < 1e-12

    @cached_property
    def dependences(self) -> dict[int, Vector]:
        """Each column of A that repeats earlier ones, by its index, with their multipliers."""
        order = range(self.data.d, -1, -1)
        reduced = reduce(self.solutions.null_directions, order)
        return {j: [-value for value in reduced[j][:j]] for j in sorted(reduced)}

    @cached_property
    def family(self) -> Family:
        reduced = reduce(self.solutions.null_directions, range(1, self.data.d + 1))
        base = self.theta
        for j, direction in reduced.items():
            base = subtract(base, base[j], direction)
        return Family(base, list(reduced.values()), list(reduced))

    def nearest(self, theta: Vector) -> Vector:
        """The solution at the least distance from `theta`."""
        if self.solutions.unique or not any(theta):
            return self.theta
        matrix, side = self.regression.normal_equations()
        move = solve(matrix, [value - dot(row, theta) for row, value in zip(matrix, side)])
        return [value + change for value, change in zip(theta, move.shortest)]


def dot(u: Vector, v: Vector) -> Fraction:
    return sum(map(mul, u, v), Fraction())


def subtract(row: Vector, factor: Fraction, other: Vector) -> Vector:
    return [a - factor * b for a, b in zip(row, other)] if factor else row


def pivot(rows: list[Vector], i: int, j: int) -> list[Vector]:
    """Row `i` scaled to have 1 in column `j`, and that column cleared from the other rows."""
    unit = [value / rows[i][j] for value in rows[i]]
    return [unit if k == i else subtract(row, row[j], unit) for k, row in enumerate(rows)]


def reduce(rows: list[Vector], order: Sequence[int]) -> dict[int, Vector]:
    """The same span, by pivot column, with the pivots as early in `order` as they can be."""
    pivots: dict[int, int] = {}
    for j in order:
        unused = (i for i, row in enumerate(rows) if row[j] and i not in pivots.values())
        if (i := next(unused, None)) is not None:
            rows, pivots[j] = pivot(rows, i, j), i
    return {j: rows[i] for j, i in pivots.items()}
