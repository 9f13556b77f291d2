"""Reaching the fit by gradient descent: how large a step may be, and what the steps do."""

from collections.abc import Iterator
from math import isqrt, lcm

from grader.language import _
from grader.verification.descent import Descent
from grader.verification.document import (
    Block,
    Equations,
    Math,
    Number,
    Picture,
    Ratio,
    Root,
    Section,
    Symbol,
    Table,
    Text,
    Word,
    equation,
    number,
    parameter_names,
    parameters,
    point,
    vector,
)
from grader.verification.fit import Fit
from grader.verification.layout import BOARD_FEATURES, BOARD_ROWS
from grader.verification.numbers import Real, brief, decimal


def training(fit: Fit, descent: Descent) -> list[Section]:
    return [_stable_rate(fit), _descent(fit, descent)]


def _stable_rate(fit: Fit) -> Section:
    reason = _(
        "The loss curves most sharply along one direction, by λ, the largest eigenvalue of its "
        "Hessian (2/n) AᵀA. A step of gradient descent multiplies the error in that direction "
        "by 1 - lr·λ, so the error grows if the learning rate lr is above:"
    )
    rate = decimal(fit.max_learning_rate)
    exact = abs(float(rate) / fit.max_learning_rate - 1) < 1e-15
    line = equation([Ratio([Number("2")], [Symbol("λ")])], *_surd(fit), [Number(rate, exact)])
    blocks: list[Block] = [Text(reason), Equations([line], result=True)]
    return Section(_("The largest stable learning rate"), blocks)


def _surd(fit: Fit) -> Iterator[Math]:
    """With one feature, λ solves a quadratic, and the rate may be short enough to write out."""
    if fit.data.d == 1:
        (p, q), (_q, r) = ([value / 2 for value in row] for row in fit.hessian)
        scale = lcm(p.denominator, q.denominator, r.denominator)
        trace, square = (p + r) * scale, int(((p - r) ** 2 + 4 * q**2) * scale**2)
        if square < 10**6 and isqrt(square) ** 2 != square:
            yield [Ratio([number(2 * scale)], [number(trace), "+", Root([number(square)])])]


def _descent(fit: Fit, descent: Descent) -> Section:
    d = fit.data.d
    rule = _("With lr = {lr}, each step moves every parameter by -lr times its derivative.")
    blocks: list[Block] = [Text(rule.format(lr=brief(descent.lr)))]
    if d <= BOARD_FEATURES:
        start = equation(vector([symbol] for symbol in parameters(d)), point(descent.start))
        slopes = fit.regression.mse_gradient(descent.start)
        gradient = equation([Word("∇MSE")], point(slopes), point(slopes, _no_fraction))
        blocks += [Text(_("The start, and the gradient there:")), Equations([start, gradient])]
    names = parameter_names(d) if d <= BOARD_FEATURES else []
    rows = [
        [str(k), *map(decimal, (*descent.path[k][: len(names)], descent.losses[k]))]
        for k in shown_steps(len(descent.path) - 1)
    ]
    rows.append([_("solution"), *map(decimal, (*descent.goal[: len(names)], fit.mse))])
    blocks += [Picture("descent"), Table([_("step"), *names, "MSE"], rows)]
    return Section(_("Gradient descent"), [*blocks, *_remarks(fit, descent)])


def _no_fraction(value: Real) -> str:
    return decimal(value) if "/" in brief(value) else brief(value)


def shown_steps(last: int) -> list[int]:
    if last <= BOARD_ROWS:
        return list(range(last + 1))
    marks = (digit * 10**power for power in range(1, 5) for digit in (1, 2, 5))
    return [*range(6), *(mark for mark in marks if mark < last), last]


def _remarks(fit: Fit, descent: Descent) -> Iterator[Text]:
    losses, least = descent.losses, float(fit.mse)
    if descent.overflowed:
        yield Text(_("The next loss is beyond 1e300, so the steps stop here."), "aside")
    if len(losses) < 2 and not descent.overflowed:
        return
    if descent.lr > fit.max_learning_rate * (1 + 1e-12):
        if descent.overflowed or losses[-1] > losses[-2]:
            message = _(
                "The descent diverges: lr = {lr} is above {limit}, so each step overshoots by "
                "more than the last. Lower the rate, or standardize the features."
            )
        else:
            message = _(
                "The loss has not risen yet, but lr = {lr} is above {limit}: any error in the "
                "steepest direction grows with each step."
            )
        limit = decimal(fit.max_learning_rate)
        yield Text(message.format(lr=brief(descent.lr), limit=limit), "bad")
        return
    yield from _wrong_way(fit, descent)
    if losses[-1] - least <= 1e-3 * least + 1e-9 * losses[0]:
        yield Text(_("The loss has all but reached its least value."), "good")
    else:
        message = _(
            "The loss is still {loss}, and the least is {least}. The steepest direction limits "
            "the rate, so progress along flatter ones is slow. Take more steps, or standardize "
            "the features to make the valley rounder."
        )
        yield Text(message.format(loss=decimal(losses[-1]), least=decimal(least)))


def _wrong_way(fit: Fit, descent: Descent) -> Iterator[Text]:
    gradient = fit.regression.mse_gradient(descent.start)
    for name, slope, start, goal in zip(
        parameter_names(fit.data.d), gradient, descent.start, descent.goal
    ):
        if slope * (goal - start) > 0:
            message = _(
                'The first step moves {name} the "wrong" way: from {start} to {first}, though it '
                "must end at {goal}. A step goes straight downhill from where it stands, and not "
                "at the minimum."
            )
            origin, first, end = map(decimal, (start, start - descent.lr * slope, goal))
            yield Text(message.format(name=name, start=origin, first=first, goal=end), "warning")
            return
