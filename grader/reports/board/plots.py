"""The pictures of a fit: its line and residuals, and the valley of a singular loss."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike

from grader.language import _, sentences
from grader.reports.board.canvas import ACCENT, INK, PAPER, STEP, Canvas
from grader.verification.document import parameter_names
from grader.verification.fit import Fit, Vector
from grader.verification.numbers import decimal, floats, to_float

_MOST_POINTS = 400


@dataclass(frozen=True)
class Panel:
    svg: str
    caption: str


def sample(fit: Fit) -> list[int]:
    """The rows to draw: all of them, or the same random few each time."""
    if fit.data.n <= _MOST_POINTS:
        return list(range(fit.data.n))
    return sorted(np.random.default_rng(0).choice(fit.data.n, _MOST_POINTS, False).tolist())


def sample_note(fit: Fit) -> str:
    note = _("A sample of {shown} of the {n:,} rows is drawn.")
    return note.format(shown=_MOST_POINTS, n=fit.data.n) if fit.data.n > _MOST_POINTS else ""


def scatter(canvas: Canvas, x: ArrayLike, y: ArrayLike) -> None:
    size, alpha = (6, 1) if np.size(x) < 60 else (3, 0.5)
    canvas.plot(np.column_stack([x, y]), "o", color=INK, ms=size, mew=0, alpha=alpha, zorder=4)


def fit_panels(fit: Fit) -> list[Panel]:
    data, rows = fit.data, sample(fit)
    predicted = fit.predictions(rows)
    y, y_pred = floats([data.target[i] for i in rows]), floats(predicted)
    if data.d == 1:
        x, label = floats([data.features[0][i] for i in rows]), data.features[0].name
        caption = _("The data and the fitted line. Each upright stroke is a residual.")
    else:
        x, label = y_pred, _("prediction")
        caption = _(
            "The data against their predictions. On the line, a prediction is perfect. "
            "Each upright stroke is a residual."
        )
    residuals = floats([data.target[i] - value for i, value in zip(rows, predicted)])
    panels = []
    for name, heights, fitted, text in (
        (data.target.name, y, y_pred, sentences(caption, sample_note(fit))),
        (
            _("residual"),
            residuals,
            [0.0] * len(rows),
            _("The residuals alone. A curve or a funnel here is a pattern that the model misses."),
        ),
    ):
        canvas = Canvas(label, name, 4.2, 3.2)
        canvas.frame(x, heights + fitted)
        canvas.axes.vlines(x, fitted, heights, STEP, linewidth=1.6 if len(rows) < 60 else 0.3)
        canvas.plot(sorted(zip(x, fitted)), color=ACCENT, linewidth=2)
        scatter(canvas, x, heights)
        panels.append(Panel(canvas.svg(), text))
    return panels


def contours(canvas: Canvas, fit: Fit, centre: ArrayLike, u: Vector, v: Vector) -> None:
    """Shade the loss on a plane through a solution, whose axes move the parameters by u and v.

    The contours are drawn as the ellipses that they are: a grid would miss a narrow valley.
    """
    hessian, plane = np.array(fit.hessian, object), np.array([u, v], object)
    size = canvas.size
    curvature = np.array(list(map(floats, plane @ hessian @ plane.T))) * size * size[:, None]
    if not np.isfinite(curvature).all() or not curvature.any():
        return
    strengths, directions = np.linalg.eigh(curvature / np.abs(curvature).max())
    stretch = np.sqrt(strengths[-1] / np.maximum(strengths, 1e-12))
    angles = np.linspace(0, 2 * np.pi, 181)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    for radius in 0.8 * 0.5 ** np.arange(8):
        outline = (circle * np.minimum(radius * stretch, 100)) @ directions.T * size + centre
        canvas.axes.fill(*outline.T, color=ACCENT, alpha=0.06, linewidth=0)
        canvas.plot(outline, color=ACCENT, alpha=0.4, linewidth=0.6)


def unit(j: int, size: int) -> Vector:
    return [Fraction(k == j) for k in range(size)]


def mark(canvas: Canvas, point: ArrayLike, label: str) -> None:
    canvas.plot(np.array([point]), "*", color=INK, ms=13, mec=PAPER, mew=0.6, zorder=6, label=label)


def valley_panels(fit: Fit) -> list[Panel]:
    """The plane of the first free parameter and one that it moves."""
    family, names = fit.family, parameter_names(fit.data.d)
    i, direction = family.free[0], family.directions[0]
    j = max((k for k, value in enumerate(direction) if value and k != i), default=0)
    slope = direction[j]
    shortest = np.array(floats([fit.theta[i], fit.theta[j]]))
    along = np.array([1, to_float(slope)])
    # Where the floor meets the axes, one of the two parameters does all the work.
    stops = [-fit.theta[i], *([-fit.theta[j] / slope] if slope else [])]
    ends = shortest + np.outer(floats(stops), along)
    reach = np.ptp([0, *floats(stops)]) or 1

    canvas = Canvas(names[i], names[j], 5.2, 3.8)
    floor = shortest + np.outer(
        [min(0, *floats(stops)) - reach, max(0, *floats(stops)) + reach], along
    )
    canvas.frame(floor[:, 0], floor[:, 1], margin=0)
    across = [value * (k != j) for k, value in enumerate(direction)]
    contours(canvas, fit, shortest, across, unit(j, len(names)))
    canvas.plot(floor, color=ACCENT, linewidth=2.5, label=_("solutions"))
    canvas.plot(ends, "o", color=STEP, ms=6, zorder=7)
    mark(canvas, shortest, _("minimum norm"))
    if fit.data.d <= 2:
        for stop, end in zip(stops, ends):
            theta = ", ".join(decimal(t + stop * v, 4) for t, v in zip(fit.theta, direction))
            offset = (9, 3) if slope <= 0 else (9, -10)
            canvas.axes.annotate(f"({theta})", end, offset, textcoords="offset points")
    canvas.axes.legend(loc="upper right" if slope <= 0 else "upper left")
    caption = _(
        "The loss over {first} and {second}, with any other parameter following t. It is a "
        "valley with a level floor, and every point of the floor is a solution, with MSE {mse}."
    )
    return [
        Panel(canvas.svg(), caption.format(first=names[i], second=names[j], mse=decimal(fit.mse)))
    ]
