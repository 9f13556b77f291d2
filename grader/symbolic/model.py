"""The model and its loss, stated once, and the formulas that SymPy derives from them."""

from functools import cache, cached_property

import sympy as sp


class Model:
    """Linear regression on `d` features.

    A sum over the rows is written in moments: `moments[i, j]` is the sum of `z[i] * z[j]`, where
    `z = (1, x1, ..., xd, y)`. One formula then serves any number of rows.
    """

    def __init__(self, d: int) -> None:
        self.b, self.y, self.alpha = sp.symbols("b y alpha")
        self.w = sp.symbols(f"w1:{d + 1}")
        self.x = sp.symbols(f"x1:{d + 1}")
        self.theta = (self.b, *self.w)
        self.moments = sp.Matrix(d + 2, d + 2, lambda i, j: sp.Symbol(f"S{min(i, j)}_{max(i, j)}"))
        self.n = self.moments[0, 0]

        self.prediction = self.b + sum(w * x for w, x in zip(self.w, self.x))
        self.residual = self.y - self.prediction
        self.squared_error = self.residual**2

    def total(self, term: sp.Expr) -> sp.Expr:
        """The sum over all rows of a term that is at most quadratic in one row's data."""
        parts = []
        for powers, coefficient in sp.Poly(term, *self.x, self.y).terms():
            factors = [column for column, power in enumerate(powers, 1) for _ in range(power)]
            i, j = [0] * (2 - len(factors)) + factors
            parts.append(coefficient * self.moments[i, j])
        return sp.Add(*parts)

    @cached_property
    def sse(self) -> sp.Expr:
        return self.total(self.squared_error)

    @property
    def mse(self) -> sp.Expr:
        return self.sse / self.n

    @property
    def ridge_loss(self) -> sp.Expr:
        return self.sse + self.alpha * sum(w**2 for w in self.w)

    def gradient(self, loss: sp.Expr) -> list[sp.Expr]:
        # Term by term: with many features, most terms do not hold a given parameter.
        factor, total = loss.as_independent(*self.theta, as_Add=False)
        terms = [(term, term.free_symbols) for term in sp.Add.make_args(total)]
        return [
            factor * sp.Add(*(term.diff(parameter) for term, held in terms if parameter in held))
            for parameter in self.theta
        ]

    @cached_property
    def hessian(self) -> sp.Matrix:
        return sp.Matrix([self.gradient(slope) for slope in self.gradient(self.mse)])

    @cached_property
    def design_row(self) -> list[sp.Expr]:
        """What each parameter multiplies in a prediction: one row of A."""
        return self.gradient(self.prediction)

    def stationary_equations(self, loss: sp.Expr) -> tuple[sp.Matrix, sp.Matrix]:
        """The linear system "gradient = 0", less the 2 that every square brings down."""
        return sp.linear_eq_to_matrix(self.gradient(loss / 2), self.theta)

    @cached_property
    def normal_equations(self) -> tuple[sp.Matrix, sp.Matrix]:
        return self.stationary_equations(self.sse)

    def closed_form(self, loss: sp.Expr) -> tuple[sp.Expr, ...]:
        """The minimiser as a formula in the moments. Affordable for a few features only."""
        (solution,) = sp.linsolve(self.stationary_equations(loss), self.theta)
        return tuple(solution)


@cache
def model(d: int) -> Model:
    return Model(d)
