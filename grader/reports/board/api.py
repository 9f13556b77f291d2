"""`explain` and `verify`, whose results print in a terminal and display in a notebook."""

import os
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from grader.course.assignment import follow_language
from grader.errors import KitError
from grader.files import write_whole
from grader.language import _
from grader.reports.board.plain import as_plain, as_steps
from grader.verification import records
from grader.verification.claims import Claim, judge
from grader.verification.comparison import comparison, own_run
from grader.verification.derivation import derivation
from grader.verification.descent import STEPS, Descent, Run, descend
from grader.verification.document import Document
from grader.verification.fit import Fit
from grader.verification.literals import literal, read_points, read_theta
from grader.verification.numbers import floats, square_root, to_float
from grader.verification.ruling import ruling
from grader.verification.sources import load


class Shown:
    """A document, with what its pictures need."""

    def __init__(
        self, document: Document, fit: Fit, descent: Descent | None = None, own: Run | None = None
    ) -> None:
        self.document = document
        self._fit, self._descent, self._own = fit, descent, own

    def __repr__(self) -> str:
        return as_plain(self.document)

    def _repr_html_(self) -> str:
        return self._html(whole=False)

    def to_html(self, path: str | os.PathLike[str] | None = None) -> str:
        """One page that needs no network. It is also written to `path`, if that is given."""
        page = self._html(whole=True)
        if path is not None:
            write_whole(Path(path), page)
        return page

    def _html(self, whole: bool) -> str:
        from grader.reports.board.page import render  # Matplotlib is slow to import

        return render(self.document, self._fit, self._descent, self._own, whole=whole)


class Explanation(Shown):
    """An exact fit. Where there are many, `theta` is the minimum-norm one."""

    def __init__(self, fit: Fit, descent: Descent, at: Any) -> None:
        self._points = [fit.predict(x) for x in read_points(at, fit.data)]
        super().__init__(derivation(fit, descent, self._points), fit, descent)
        self.descent = descent
        self.features = fit.data.feature_names
        self.target = fit.data.target.name
        self.theta = np.array(floats(fit.theta))
        self.theta_exact: list[Fraction] = list(fit.theta)
        self.rank, self.unique = fit.solutions.rank, fit.solutions.unique
        self.null_directions = [list(direction) for direction in fit.family.directions]
        self.mae, self.mse, self.rmse = floats([fit.mae, fit.mse, square_root(fit.mse)])
        self.r_squared = None if fit.r_squared is None else to_float(fit.r_squared)
        self.max_learning_rate = fit.max_learning_rate

    @cached_property
    def residuals(self) -> np.ndarray:
        numerators, denominator = self._fit.residuals()
        return np.array([numerator / denominator for numerator in numerators])

    def predict(self, X: Any) -> np.ndarray:
        """A prediction for each point, or NaN where the solutions disagree."""
        found = map(self._fit.predict, read_points(X, self._fit.data))
        return np.array([to_float(at.value) if at.fixed else np.nan for at in found])

    def verify(self, theta: Any) -> "Verification":
        return Verification(judge(self._fit, read_theta(theta, self._fit.data)))

    def compare(self, descent: Any) -> Shown:
        """Plot your own descent beside the reference, which has this `lr`, `steps` and `start`.

        Give your function `gradient_descent(X, y, b, w, lr, steps)`, or what it returned, or a
        list of losses, or a list of points: the start, then `theta` or `(b, w)` after each step.
        """
        own = own_run(self._fit, self.descent, descent)
        steps = len(own.losses) - 1
        reference = descend(self._fit, self.descent.lr, steps, self.descent.start)
        return Shown(comparison(self._fit, reference, own), self._fit, reference, own)

    def to_dict(self) -> dict[str, Any]:
        """What `linreg explain --json` prints."""
        record = records.of_fit(self._fit, self.descent, self._points)
        return record | {"derivation": as_steps(self.document)}


class Verification(Shown):
    """The verdict on a claim. It is true unless the claim is wrong."""

    def __init__(self, claim: Claim) -> None:
        super().__init__(ruling(claim), claim.fit)
        self._claim = claim
        self.status = claim.status
        self.accepted = claim.accepted
        self.nearest = np.array(floats(claim.solution))
        self.nearest_exact: list[Fraction] = list(claim.solution)

    def __bool__(self) -> bool:
        return self.accepted

    def to_dict(self) -> dict[str, Any]:
        """What `linreg verify --json` prints."""
        return records.of_claim(self._claim) | {"derivation": as_steps(self.document)}


def explain(
    data: Any,
    y: Any = None,
    *,
    target: str | None = None,
    features: Sequence[str] | None = None,
    at: Any = None,
    lr: Any = None,
    steps: int = STEPS,
    start: Any = None,
) -> Explanation:
    """Derive the least-squares fit exactly, step by step.

    `data` is an example's name, a CSV file, a data frame or a dict of columns, whose last column
    is the target unless `target` names another; or it is `X`, and `y` is given too.
    `at` holds points to predict at. `lr`, `steps` and `start` set the gradient descent.
    """
    follow_language(Path())
    rate = None if lr is None else literal(lr).value
    dataset = load(data, y, target, features)
    origin = read_theta([0] * (dataset.d + 1) if start is None else start, dataset)
    fit = Fit(dataset)
    return Explanation(fit, descend(fit, rate, steps, [each.value for each in origin]), at)


def verify(
    data: Any,
    y: Any = None,
    theta: Any = None,
    *,
    target: str | None = None,
    features: Sequence[str] | None = None,
) -> Verification:
    """Judge a claimed solution: `verify(X, y, theta)`, or `verify(data, theta)`.

    `theta` is `[b, w1, ...]`, `(b, w)` or text such as `"40, 1/2, 1/2"`. A decimal stands for
    anything that rounds to it; whole numbers and fractions are exact.
    """
    follow_language(Path())
    if theta is None:
        y, theta = None, y
    if theta is None:
        raise KitError(_("There is no claim to judge: give it as `theta`."))
    dataset = load(data, y, target, features)
    claimed = read_theta(theta, dataset)
    return Verification(judge(Fit(dataset), claimed))
