"""The derived formulas as Python functions, which stay exact when they are given fractions."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache, cached_property
from typing import Any

import sympy as sp
from sympy.printing.pycode import PythonCodePrinter

from grader.symbolic.model import model

Formula = Callable[..., Any]


class _ExactPrinter(PythonCodePrinter):  # type: ignore[misc]
    def _print_Rational(self, number: sp.Rational) -> str:
        return f"Fraction({number.p}, {number.q})"

    _print_Half = _print_Rational


def _compile(arguments: list[Any], expression: Any) -> Formula:
    formula: Formula = sp.lambdify(
        arguments, expression, [{"Fraction": Fraction}], _ExactPrinter, docstring_limit=0
    )
    return formula


class Formulas:
    """Each takes `theta` and one row `x`, or `moments`: the upper triangle, row by row."""

    def __init__(self, d: int) -> None:
        self.model = model(d)
        self._moments = [self.model.moments[i, j] for i in range(d + 2) for j in range(i, d + 2)]

    def _of_moments(self, expression: Any, *more: Any) -> Formula:
        return _compile([self._moments, *more], expression)

    @cached_property
    def prediction(self) -> Formula:
        return _compile([self.model.x, self.model.theta], self.model.prediction)

    @cached_property
    def residual(self) -> Formula:
        return _compile([self.model.x, self.model.y, self.model.theta], self.model.residual)

    @cached_property
    def design_row(self) -> Formula:
        return _compile([self.model.x], self.model.design_row)

    @cached_property
    def sse(self) -> Formula:
        return self._of_moments(self.model.sse, self.model.theta)

    @cached_property
    def mse(self) -> Formula:
        return self._of_moments(self.model.mse, self.model.theta)

    @cached_property
    def mse_gradient(self) -> Formula:
        return self._of_moments(self.model.gradient(self.model.mse), self.model.theta)

    @cached_property
    def half_mse_gradient(self) -> Formula:
        return self._of_moments(self.model.gradient(self.model.mse / 2), self.model.theta)

    @cached_property
    def hessian(self) -> Formula:
        return self._of_moments(self.model.hessian.tolist())

    @cached_property
    def normal_equations(self) -> Formula:
        matrix, side = self.model.normal_equations
        return self._of_moments([matrix.tolist(), list(side)])

    @cached_property
    def ridge_equations(self) -> Formula:
        matrix, side = self.model.stationary_equations(self.model.ridge_loss)
        return self._of_moments([matrix.tolist(), list(side)], self.model.alpha)

    @cached_property
    def closed_form(self) -> Formula:
        return self._of_moments(list(self.model.closed_form(self.model.sse)))


@cache
def formulas(d: int) -> Formulas:
    return Formulas(d)
