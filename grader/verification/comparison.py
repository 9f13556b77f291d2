"""A learner's own descent, beside the reference."""

import math
from collections.abc import Callable
from fractions import Fraction
from itertools import takewhile
from typing import Any

import numpy as np

from grader.errors import KitError
from grader.language import _
from grader.verification.descent import MAX_STEPS, OVERFLOW, Descent, Run
from grader.verification.document import Block, Document, Picture, Table, Text
from grader.verification.fit import Fit
from grader.verification.numbers import brief, decimal, floats, to_float
from grader.verification.training import shown_steps

_MOST_CALLS = 200


def own_run(fit: Fit, reference: Descent, given: Any) -> Run:
    if callable(given):
        path, losses = _call(given, fit, reference)
    elif (
        isinstance(given, tuple)
        and len(given) == 3
        and np.isscalar(given[0])
        and np.iterable(given[2])
    ):
        path, losses = [], _flat(given[2])
    else:
        path = [_flat(step) for step in given] if np.iterable(given) else []
        losses = [step[0] for step in path if len(step) == 1]
        path = [] if len(losses) == len(path) else path
    if any(len(theta) != len(fit.theta) for theta in path):
        message = _("Each point of your descent needs {count} numbers: b, then the weights.")
        raise KitError(message.format(count=len(fit.theta)))
    path = list(takewhile(lambda theta: all(map(math.isfinite, theta)), path[: MAX_STEPS + 1]))
    if path and not losses:
        losses = [to_float(fit.regression.mse(list(map(Fraction, theta)))) for theta in path]
    losses = list(takewhile(lambda loss: abs(loss) <= OVERFLOW, losses[: MAX_STEPS + 1]))
    if not losses:
        raise _unusable()
    return Run(path[: len(losses)], losses)


def _call(
    function: Callable[..., Any], fit: Fit, reference: Descent
) -> tuple[list[list[float]], list[float]]:
    """It returns only its last point, so it is called for each number of steps in turn."""
    columns = np.array([[value / c.scale for value in c.integers] for c in fit.data.columns])

    def result(steps: int) -> Any:
        b, *w = floats(reference.start)
        X, y = columns[:-1].T.copy(), columns[-1].copy()
        with np.errstate(all="ignore"):
            returned = function(X, y, b, np.array(w), float(reference.lr), steps)
        if not isinstance(returned, tuple | list) or len(returned) != 3:
            raise _unusable()
        return returned

    calls = range(min(reference.steps, _MOST_CALLS) + 1)
    return [_flat(result(steps)[:2]) for steps in calls], _flat(result(reference.steps)[2])


def _flat(values: Any) -> list[float]:
    try:
        if isinstance(values, tuple | list):
            return [number for value in values for number in _flat(value)]
        return [float(value) for value in np.ravel(values)]
    except (TypeError, ValueError):
        raise _unusable() from None


def _unusable() -> KitError:
    return KitError(
        _(
            "That is not a descent. Give a function that returns (b, w, losses), or a list of "
            "finite losses, or a list of the points that it went through."
        )
    )


def comparison(fit: Fit, reference: Descent, own: Run) -> Document:
    last = min(len(reference.losses), len(own.losses)) - 1
    parting = next((k for k in range(last + 1) if not _agree(reference, own, k)), None)
    if parting is None:
        verdict = Text(_("Your descent follows the reference at every step."), "good")
    elif parting == 0:
        message = _(
            "The two differ before any step. Check the start, that the loss is the MSE, "
            "and that your first entry comes before the first step."
        )
        verdict = Text(message, "bad")
    else:
        message = _(
            "Your descent leaves the reference at step {step}. The reference has lr = {lr}."
        )
        verdict = Text(message.format(step=parting, lr=brief(reference.lr)), "bad")
    rows = [
        [str(k), decimal(own.losses[k]), decimal(reference.losses[k])]
        for k in sorted({*shown_steps(last), parting or 0})
    ]
    table = Table([_("step"), _("your MSE"), _("reference MSE")], rows)
    blocks: list[Block] = [verdict, Picture("descent"), table]
    return Document(_("Your descent beside the reference"), blocks, [])


def _agree(reference: Run, own: Run, step: int) -> bool:
    loss = reference.losses[step]
    if abs(own.losses[step] - loss) > 1e-6 * loss + 1e-12 * reference.losses[0]:
        return False
    if step >= len(own.path):
        return True
    return math.dist(own.path[step], reference.path[step]) <= 1e-6 * max(
        math.hypot(*reference.path[k]) for k in (0, step)
    )
