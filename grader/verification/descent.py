"""Gradient descent on a fit, in enough digits that what it shows is not rounding."""

from dataclasses import dataclass
from decimal import ROUND_DOWN, Context, localcontext
from fractions import Fraction
from itertools import islice
from numbers import Integral

from grader.errors import KitError
from grader.language import _
from grader.symbolic.regression import Regression
from grader.verification.fit import Fit, Vector
from grader.verification.numbers import context, floats, to_decimal

STEPS = 100
MAX_STEPS = 10_000
OVERFLOW = 1e300


@dataclass(frozen=True)
class Run:
    """The start, then an entry for each step."""

    path: list[list[float]]
    losses: list[float]


@dataclass(frozen=True)
class Descent(Run):
    lr: Fraction
    steps: int  # as asked for: the path ends sooner if the loss overflows
    start: Vector
    goal: Vector  # the solution that a stable descent from there tends to

    @property
    def overflowed(self) -> bool:
        return len(self.losses) <= self.steps


def descend(fit: Fit, lr: Fraction | None, steps: int, start: Vector) -> Descent:
    if lr is None:
        half = Context(1, ROUND_DOWN).create_decimal_from_float(fit.max_learning_rate / 2)
        lr = Fraction(str(fit.data.lr or half))
    if lr <= 0:
        raise KitError(_("The learning rate must be above 0: try 0.01."))
    if not isinstance(steps, Integral) or not 0 <= steps <= MAX_STEPS:
        message = _("The number of steps must be a whole number from 0 to {limit:,}.")
        raise KitError(message.format(limit=MAX_STEPS))

    # The loss is a difference of moments, so it needs twice the digits of the data, and spares.
    digits = 40 + max(column.bits for column in fit.data.columns)
    regression = Regression(fit.data.d, [to_decimal(value, digits) for value in fit.data.moments])
    least = to_decimal(fit.mse, digits)
    path: list[list[float]] = []
    losses: list[float] = []
    with localcontext(context(digits)):
        walk = regression.descent([to_decimal(v, digits) for v in start], to_decimal(lr, digits))
        for theta in islice(walk, steps + 1):
            loss = max(regression.mse(theta), least)
            if loss > OVERFLOW:
                break
            path.append(floats(theta))
            losses.append(float(loss))
    if not path:
        raise KitError(_("The loss at the start is beyond 1e300: start nearer to zero."))
    return Descent(path, losses, lr, steps, start, fit.nearest(start))
