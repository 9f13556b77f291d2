"""The derived formulas, applied to data."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from operator import mul
from typing import Any, Self

from grader.symbolic.formulas import formulas
from grader.symbolic.systems import Solutions, eigenvalues, solve

Number = Any  # fractions give exact results; floats and SymPy's symbols work too
Vector = Sequence[Number]
Matrix = Sequence[Vector]


def predictions(X: Matrix, theta: Vector) -> list[Number]:
    return [formulas(len(row)).prediction(row, theta) for row in X]


def residuals(y: Vector, y_pred: Vector) -> list[Number]:
    # A given prediction is the model with no features, whose intercept is that prediction.
    return [formulas(0).residual([], observed, [given]) for observed, given in zip(y, y_pred)]


def design_matrix(X: Matrix) -> list[list[Number]]:
    return [formulas(len(row)).design_row(row) for row in X]


class Regression:
    """The least-squares problem of one data set, which it knows by its moments alone."""

    def __init__(self, d: int, moments: list[Number]) -> None:
        """`moments` is the upper triangle of `ZᵀZ`, row by row, where `Z = [1 | X | y]`."""
        self._formulas = formulas(d)
        self._moments = moments

    @classmethod
    def of(cls, X: Matrix, y: Vector | None = None) -> Self:
        """Leave `y` out to ask about the features alone: their rank, or the Hessian."""
        zero = X[0][0] * 0 if len(X[0]) or y is None else y[0] * 0  # of the data's own type
        columns = [[zero + 1] * len(X), *zip(*X), [zero] * len(X) if y is None else y]
        moments = [sum(map(mul, u, v)) for i, u in enumerate(columns) for v in columns[i:]]
        return cls(len(X[0]), moments)

    def sse(self, theta: Vector) -> Number:
        return self._formulas.sse(self._moments, theta)

    def mse(self, theta: Vector) -> Number:
        return self._formulas.mse(self._moments, theta)

    def mse_gradient(self, theta: Vector) -> list[Number]:
        return list(self._formulas.mse_gradient(self._moments, theta))

    def half_mse_gradient(self, theta: Vector) -> list[Number]:
        return list(self._formulas.half_mse_gradient(self._moments, theta))

    def hessian(self) -> list[list[Number]]:
        return list(self._formulas.hessian(self._moments))

    def normal_equations(self) -> tuple[list[list[Number]], list[Number]]:
        matrix, side = self._formulas.normal_equations(self._moments)
        return matrix, side

    def closed_form(self) -> list[Number]:
        """The minimiser by formula. It divides by zero where there are many."""
        return list(self._formulas.closed_form(self._moments))

    @cached_property
    def minimisers(self) -> Solutions:
        return solve(*self.normal_equations())

    def ridge(self, alpha: Number) -> list[Number]:
        return solve(*self._formulas.ridge_equations(self._moments, alpha)).shortest

    def max_learning_rate(self) -> float:
        """A step multiplies each mode of the error by `1 - lr * eigenvalue`; past -1 it grows."""
        return 2 / eigenvalues(self.hessian())[-1]

    def descent(self, theta: Vector, lr: Number) -> Iterator[list[Number]]:
        """Gradient descent on the MSE: the start, then the point after each step, without end."""
        while True:
            yield list(theta)
            theta = step(theta, self.mse_gradient(theta), lr)


def step(theta: Vector, gradient: Vector, lr: Number) -> list[Number]:
    return [value - lr * slope for value, slope in zip(theta, gradient)]
