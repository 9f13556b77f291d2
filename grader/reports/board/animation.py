"""Descent in three pictures, and where each step lies in them, for the slider."""

from dataclasses import dataclass, field

import numpy as np
from matplotlib.ticker import MaxNLocator

from grader.language import _, sentences
from grader.reports.board.canvas import ACCENT, FAR, OWN, STEP, Canvas
from grader.reports.board.plots import Panel, contours, mark, sample, sample_note, scatter, unit
from grader.symbolic.regression import predictions
from grader.verification.descent import Descent, Run
from grader.verification.document import parameter_names
from grader.verification.fit import Fit
from grader.verification.layout import BOARD_FEATURES
from grader.verification.numbers import decimal, floats


@dataclass
class Animation:
    panels: list[Panel] = field(default_factory=list)
    # By the name of a moving path: its points, step by step.
    lines: dict[str, list[str]] = field(default_factory=dict)
    trails: dict[str, list[str]] = field(default_factory=dict)
    readouts: dict[str, list[str]] = field(default_factory=dict)


Runs = dict[str, tuple[Run, str]]  # by name, with its colour


def animate(fit: Fit, descent: Descent, own: Run | None) -> Animation:
    runs: Runs = {"reference": (descent, STEP)} | ({"own": (own, OWN)} if own else {})
    animation = Animation()
    names = parameter_names(fit.data.d) if fit.data.d <= BOARD_FEATURES else []
    for name, (run, _colour) in runs.items():
        path = run.path + [[]] * len(run.losses)
        animation.readouts[name] = [
            ",  ".join(f"{n} = {decimal(v)}" for n, v in [*zip(names, theta), ("MSE", loss)])
            for theta, loss in zip(path, run.losses)
        ]
    animation.panels = [draw(animation, fit, descent, runs) for draw in (_line, _loss, _path)]
    return animation


def _in_view(runs: Runs) -> list[list[float]]:
    """The points to frame. A diverging run gets a few steps, and then leaves the picture."""
    return [
        theta
        for run, _colour in runs.values()
        for step, (theta, loss) in enumerate(zip(run.path, run.losses))
        if step <= 1 or loss <= 25 * run.losses[0]
    ]


def _line(animation: Animation, fit: Fit, descent: Descent, runs: Runs) -> Panel:
    data, rows = fit.data, sample(fit)
    j = next((j for j, c in enumerate(data.features) if c.range[0] < c.range[1]), 0)
    feature = data.features[j]
    x, y = (floats([column[i] for i in rows]) for column in (feature, data.target))
    canvas = Canvas(feature.name, data.target.name)
    canvas.frame(floats(feature.range), y)
    sides = [fit.trend(j, edge) for edge in canvas.axes.get_xlim()]

    def ends(theta: list[float]) -> np.ndarray:
        return np.column_stack([canvas.axes.get_xlim(), predictions(sides, theta)])

    heights = [height for theta in _in_view(runs) for height in predictions(sides, theta)]
    canvas.frame(floats(feature.range), y + heights)
    scatter(canvas, x, y)
    canvas.plot(ends(floats(descent.goal)), "--", color=ACCENT, linewidth=1.4)
    for name, (run, colour) in runs.items():
        if run.path:
            canvas.moving(f"line-{name}", colour, 2.6 if name == "reference" else 1.6)
            frames = [" L ".join(canvas.pixels(ends(theta))) for theta in run.path]
            animation.lines[f"line-{name}"] = frames
    if data.d == 1:
        caption = _("The line at this step. The best fit is dashed.")
    else:
        caption = _(
            "The model at this step, as {name} grows and the other features follow their trend. "
            "The best fit is dashed."
        ).format(name=feature.name)
    return Panel(canvas.svg(), sentences(caption, sample_note(fit)))


def _loss(animation: Animation, fit: Fit, _descent: Descent, runs: Runs) -> Panel:
    # Powers of ten on a plain axis: Matplotlib's own log scale overflows before 1e300.
    floor = max(abs(run.losses[0]) for run, _colour in runs.values()) * 1e-16 or 1e-16
    least = float(fit.mse)
    curves = {
        name: np.column_stack([range(len(run.losses)), np.log10(np.maximum(run.losses, floor))])
        for name, (run, _colour) in runs.items()
    }
    steps, powers = np.vstack(list(curves.values())).T
    canvas = Canvas(_("step"), "MSE")
    canvas.frame([*steps, 1], [*powers, *([np.log10(least)] if least > floor else [])], 0.05)
    canvas.axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    canvas.axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    wide = np.ptp(canvas.axes.get_ylim()) > 0.1
    canvas.axes.yaxis.set_major_formatter(lambda power, _index: _tick(power, 2 if wide else 5))
    if least > floor:
        canvas.axes.axhline(np.log10(least), color=ACCENT, linestyle="--", linewidth=1.4)
        caption = _("The loss, on a logarithmic scale. The least possible is dashed.")
    else:
        caption = _("The loss, on a logarithmic scale.")
    for name, (_run, colour) in runs.items():
        _trail(animation, canvas, f"loss-{name}", curves[name], colour)
    return Panel(canvas.svg(), caption)


def _tick(power: float, digits: int) -> str:
    if abs(power) > 4 and power == round(power):
        return f"1e{power:.0f}"
    return decimal(10 ** min(power, 308), digits)


def _path(animation: Animation, fit: Fit, descent: Descent, runs: Runs) -> Panel:
    names = parameter_names(fit.data.d)
    i, j = (0, 1) if fit.data.d == 1 else (1, 2)
    goal = np.array(floats(descent.goal))[[i, j]]
    canvas = Canvas(names[i], names[j])
    x, y = np.array([*_in_view(runs), floats(descent.goal)]).T[[i, j]]
    canvas.frame(x, y, margin=0.22)
    contours(canvas, fit, goal, unit(i, len(names)), unit(j, len(names)))
    mark(canvas, goal, _("solution"))
    for name, (run, colour) in runs.items():
        if run.path:
            _trail(animation, canvas, f"path-{name}", np.array(run.path)[:, [i, j]], colour)
            for step in np.flatnonzero(canvas.distance(np.array(run.path)[:, [i, j]]) > 0.5):
                animation.readouts[name][step] += "  " + _("(off the plot)")
    caption = _("The path on the contours of the loss. The star is the solution.")
    if fit.data.d > 1:
        caption = sentences(
            caption, _("The contours hold the other parameters at their final values.")
        )
    return Panel(canvas.svg(), caption)


def _trail(
    animation: Animation, canvas: Canvas, name: str, points: np.ndarray, colour: str
) -> None:
    """The whole way, faintly; the way so far; and a dot at the present step."""
    scale = 1 if colour == STEP else 0.65  # so that a run on top of the reference hides none of it
    distances = canvas.distance(points)
    if last := int(np.argmax(distances > FAR)):  # the trail ends partway along this step
        points, share = points.copy(), FAR / 2 / distances[last]
        points[last:] = points[last - 1] + share * (points[last] - points[last - 1])
    canvas.plot(points, color=colour, alpha=0.25, linewidth=1)
    canvas.moving(name, colour, 1.8 * scale)
    canvas.moving(f"{name}-dot", colour, 9 * scale)
    animation.trails[name] = canvas.pixels(points)
