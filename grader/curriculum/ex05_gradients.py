import math
from itertools import islice
from typing import Annotated, Any

from grader import symbolic
from grader.curriculum import corners
from grader.curriculum.arguments import (
    FEATURES,
    NUMBER,
    PARAMETERS,
    Features,
    Intercept,
    Observed,
    Weights,
)
from grader.curriculum.data import features
from grader.curriculum.descents import (
    FROM_ZERO,
    Batch,
    Direction,
    Walker,
    downhill,
    slips_of_a_descent,
    slips_of_a_gradient,
    slips_of_a_step,
    split,
    stable_rate,
)
from grader.curriculum.draw import Draw
from grader.curriculum.exercise import Argument, Chapter, Result
from grader.curriculum.slips import Given, Slip, scaled
from grader.language import N_

chapter = Chapter(
    "ex05_gradients",
    N_("Gradients and descent"),
    lesson=N_(
        "The gradient points in the direction in which the loss rises fastest. For the MSE, "
        "it is made of the residuals $r_i = y_i - \\hat y_i$.\n\n"
        "$$\\frac{\\partial \\mathrm{MSE}}{\\partial b} = -\\frac{2}{n} \\sum_i r_i \\qquad "
        "\\frac{\\partial \\mathrm{MSE}}{\\partial w_j} = -\\frac{2}{n} \\sum_i r_i "
        "x_{ij}$$\n\n"
        "Gradient descent steps the other way, again and again. With a small learning rate "
        "$\\eta$ it is slow, and with too large a one it diverges.\n\n"
        "$$\\theta \\leftarrow \\theta - \\eta \\, \\nabla \\mathrm{MSE}(\\theta)$$"
    ),
)

BY_HAND = {"X": [[1.0], [3.0]], "y": [4.0, 5.0], "b": 1.0, "w": [2.0], "lr": 0.1}
SHAPES = {"one-row": {"n": 1}, "square": {"n": 3, "d": 3}, "wide": {"n": 2, "d": 3}}
GRADIENT = Result(
    "tuple[float, np.ndarray]", N_("(db, dw): a number, and an array of shape (d,)"), ("db", "dw")
)


def _problem(draw: Draw) -> Any:
    return symbolic.Regression.of(draw["X"], draw["y"])


def _rate(draw: Draw) -> float:
    return stable_rate(draw, sum(value**2 for row in draw["X"] for value in row) / len(draw["X"]))


def _diverging_rate(draw: Draw) -> float:
    return float(f"{3 * _problem(draw).max_learning_rate():.2g}")


# Small features allow a rate near 1, so this one is above 1. The loss soon passes 10¹⁵.
DIVERGING = {"x_scale": 0.1, "lr": _diverging_rate, "steps": 13, "max_steps": 13, "tol": 0.001}
PERFECT_START = {
    "X": [[1.0], [2.0], [4.0]],
    "b": lambda draw: float(draw.random.randint(2, 9)),
    "w": lambda draw: [draw.random.randint(3, 9) / 2],
    "y": lambda draw: symbolic.predictions(draw["X"], [draw["b"], *draw["w"]]),
}

GRADIENT_CORNERS = {
    **corners.OF_ANY_RANK,
    "perfect-start": PERFECT_START,
    "never-too-low": {**corners.CONSTANT_Y, "y": [1.5, 0.0, 1.5, -2.0]},
}

Rate = Annotated[Any, Argument("float", N_("the learning rate"), _rate, measured=False)]

# Every prediction against every y, and then averaged, is every prediction against the mean.
ALL_PAIRS = Slip("broadcast-column", lambda c: c.but(y=[c.y.mean()] * c.n))
GRADIENT_SLIPS = [
    *slips_of_a_gradient(),
    ALL_PAIRS,
    Slip("wrong-axis", lambda c: (c.right[0], c.right[1].sum())),
    Slip("wrong-axis", lambda c: (c.right[0], c.right[1].mean())),
]


@chapter.exercise(
    task=N_(
        "Find the gradient of the MSE: how fast it changes with b, and with each weight.\n\n"
        "    r[i] = y[i] - (b + w[0] * X[i, 0] + ... + w[d-1] * X[i, d-1])\n"
        "    db = -(2/n) * sum of r[i]\n"
        "    dw[j] = -(2/n) * sum of r[i] * X[i, j]"
    ),
    returns=GRADIENT,
    by_hand=BY_HAND,
    hints=[
        N_("Find the residuals once. Both parts of the gradient are built from them."),
        N_("Check the sign: where predictions are too low, raising b lowers the loss."),
        N_("dw takes a dot product of the residuals with each column of X. Try `.T` and `@`."),
    ],
    cases=SHAPES,
    corners=GRADIENT_CORNERS,
    in_examples=FROM_ZERO,
    wrong=GRADIENT_SLIPS,
)
def mse_gradient(
    X: Features, y: Observed, b: Intercept, w: Weights, *, direction: Direction = downhill
) -> Any:
    return split(Walker(b, w, 0, direction).look(Batch(X, y)))


@chapter.exercise(
    task=N_(
        "Find the gradient of MSE/2, the loss that many textbooks use. It has the same "
        "minimum as the MSE.\n\n"
        "    r[i] = y[i] - (b + w[0] * X[i, 0] + ... + w[d-1] * X[i, d-1])\n"
        "    loss = (1/(2n)) * sum of r[i]²"
    ),
    returns=GRADIENT,
    by_hand=BY_HAND,
    hints=[
        N_("If a function is halved, what happens to its slope at every point?"),
        N_("The 1/2 cancels the 2 that comes down from the square. The 1/n stays."),
        N_("You may call your `mse_gradient`. Both of its results need the same change."),
    ],
    cases=SHAPES,
    corners=GRADIENT_CORNERS,
    in_examples=FROM_ZERO,
    wrong=GRADIENT_SLIPS,
)
def half_mse_gradient(
    X: Features, y: Observed, b: Intercept, w: Weights, *, direction: Direction = downhill
) -> Any:
    batch = Batch(X, y)
    batch.gradient = batch.problem.half_mse_gradient
    return split(Walker(b, w, 0, direction).look(batch))


@chapter.exercise(
    task=N_(
        "Take one step of gradient descent on the MSE. Find both db and dw, as in mse_gradient, "
        "before you move either b or w.\n\n"
        "    new b = b - lr * db\n"
        "    new w = w - lr * dw"
    ),
    returns=PARAMETERS,
    by_hand=BY_HAND,
    hints=[
        N_("The gradient points uphill, so a step goes against it."),
        N_("One call of your `mse_gradient` gives both slopes at the same point."),
        N_("`-=` would change the caller's array w. Build a new array instead."),
    ],
    cases={**SHAPES, "too-fast": DIVERGING},
    corners=GRADIENT_CORNERS,
    in_examples=FROM_ZERO,
    wrong=[*slips_of_a_step(), ALL_PAIRS],
)
def gradient_step(
    X: Features, y: Observed, b: Intercept, w: Weights, lr: Rate, *, direction: Direction = downhill
) -> Any:
    return gradient_descent(X, y, b, w, lr, 1, direction=direction)[:2]


Steps = Annotated[
    int,
    Argument(
        "int",
        N_("how many steps to take; may be 0"),
        lambda draw: draw.random.randint(3, 4),
        measured=False,
    ),
]


def _losses(mistake: str, change: Any, rate: Any = lambda c: 1) -> Slip:
    def model(c: Given) -> Any:
        b, w, losses = c.but(lr=c.lr * rate(c))
        return b, w, change(losses, c)

    return Slip(mistake, model)


def _best(draw: Draw) -> list[float]:
    return list(map(float, _problem(draw).minimisers.shortest))


@chapter.exercise(
    task=N_(
        "Take the given number of steps of gradient descent on the MSE, as in gradient_step. "
        "Record the MSE at the start, and after each step. Take every step, even if the loss "
        "rises."
    ),
    returns=Result(
        "tuple[float, np.ndarray, list[float]]",
        N_("(b, w, losses): the last intercept and weights, and the steps + 1 losses"),
        ("b", "w", "losses"),
    ),
    by_hand={**BY_HAND, "steps": 2},
    hints=[
        N_("Each step starts where the last one ended, and needs the gradient at that new point."),
        N_("With 0 steps there is still one loss. So record the first before the loop."),
        N_("In the loop, call your `gradient_step`, then append the MSE at the new b and w."),
    ],
    cases={
        "delivery": {"steps": 110},
        "fuel": {"steps": 5},
        "one-step": {"steps": 1},
        "rising-loss": DIVERGING,
        "wide": SHAPES["wide"],
        "perfect-start": {**PERFECT_START, "steps": 2},
        "at-the-bottom": {"b": lambda draw: _best(draw)[0], "w": lambda draw: _best(draw)[1:]},
    },
    corners=corners.OF_ANY_RANK,
    edges={"zero-steps": {"steps": 0}},
    in_integers={"steps": 2},
    in_examples=FROM_ZERO,
    wrong=[
        _losses("off-by-one", lambda losses, c: losses[1:]),
        _losses("off-by-one", lambda losses, c: losses[:-1]),
        _losses("off-by-one", lambda losses, c: [losses[0], *losses[:-1]]),
        _losses("off-by-one", lambda losses, c: [*losses[1:], losses[-1]]),
        _losses("off-by-one", lambda losses, c: [losses[0], *losses]),
        _losses("off-by-one", lambda losses, c: [*losses, losses[-1]]),
        _losses("sum-not-mean", lambda losses, c: losses * c.n),
        _losses("sum-not-mean", lambda losses, c: losses * c.n, rate=lambda c: c.n),
        _losses("factor-of-two", lambda losses, c: losses / 2),
        _losses("factor-of-two", lambda losses, c: losses / 2, rate=lambda c: 0.5),
        _losses("extra-root", lambda losses, c: losses**0.5),
        Slip("early-return", lambda c: c.but(steps=1)),
        Slip("stale-gradient", lambda c: (*c.but(steps=1)[:2], c.right[2][[0] + [1] * c.steps])),
        Slip("off-by-one", lambda c: c.but(steps=c.steps + 1)),
        Slip("off-by-one", lambda c: c.but(steps=c.steps - 1)),
        Slip("off-by-one", lambda c: (*c.but(steps=c.steps + 1)[:2], c.right[2])),
        *slips_of_a_descent(),
    ],
)
def gradient_descent(
    X: Features,
    y: Observed,
    b: Intercept,
    w: Weights,
    lr: Rate,
    steps: Steps,
    *,
    direction: Direction = downhill,
) -> Any:
    batch, walker = Batch(X, y), Walker(b, w, lr, direction)
    losses = [batch.problem.mse(walker.theta)]
    for _step in range(steps):
        walker.move(walker.look(batch))
        losses.append(batch.problem.mse(walker.theta))
    return *walker.parameters, losses


def _tolerance(draw: Draw) -> float:
    """Met after `needed` steps, and never close to a gradient's norm on the way."""
    needed = draw["needed"] if "needed" in draw else draw.random.randint(3, 6)
    problem = _problem(draw)
    path = islice(problem.descent([draw["b"], *draw["w"]], draw["lr"]), needed + 1)
    norms = [math.hypot(*problem.mse_gradient(theta)) for theta in path]
    share = draw.random.uniform(0.1, 0.9)
    tol = float(f"{norms[-1] ** share * norms[-2] ** (1 - share) if needed else 2 * norms[0]:.4g}")
    draw.require(all(abs(norm / tol - 1) > 1e-3 for norm in norms))
    return tol


Tolerance = Annotated[
    Any, Argument("float", N_("a gradient this short counts as flat"), _tolerance, measured=False)
]
MaxSteps = Annotated[
    int,
    Argument(
        "int",
        N_("the most steps to take; may be 0"),
        lambda draw: draw.random.randint(12, 30),
        measured=False,
    ),
]


def _stopping_after(c: Given, steps: int) -> Any:
    return c.but(tol=0, max_steps=max(0, min(steps, c.max_steps)))


def _counted(c: Given, extra: int) -> Any:
    return *c.right[:2], c.right[2] + extra


def _if_converged(c: Given, result: Any) -> Any:
    return result if c.right[2] < c.max_steps else c.right


@chapter.exercise(
    task=N_(
        "Descend the MSE, as in gradient_step, until it is flat. Before each step, find the "
        "gradient's norm. If that is at most tol, stop without taking the step. Stop also when "
        "you have taken max_steps steps.\n\n"
        "    norm = square root of (db² + dw[0]² + ... + dw[d-1]²)"
    ),
    returns=Result(
        "tuple[float, np.ndarray, int]",
        N_("(b, w, steps_taken): the last intercept and weights, and how many steps you took"),
        ("b", "w", "steps_taken"),
    ),
    by_hand={**BY_HAND, "tol": 1.5, "max_steps": 10},
    hints=[
        N_("Look before you step. If the start is flat already, the answer is 0 steps."),
        N_("The norm covers db and all of dw together, as one vector."),
        N_("Count a step only once you have taken it, and mind both ways in which the loop ends."),
    ],
    cases={
        "delivery": {"needed": 105, "max_steps": 500},
        "three-students": {"tol": 0.001, "max_steps": 4},
        "height-weight": {"tol": 0.001, "max_steps": 6},
        "fuel": {"needed": 5},
        "out-of-steps": {"needed": 8, "max_steps": lambda draw: draw.random.randint(2, 5)},
        "just-in-time": {"needed": 4, "max_steps": 4},
        "rising-loss": DIVERGING,
        "wide": SHAPES["wide"],
        "fine-tolerance": {"X": [[1.0], [-1.0]], "d": 1, "lr": 0.4, "needed": 13},
        # Here db outweighs dw, and the norm falls slowly, so any other norm stops elsewhere.
        "intercept-far-off": {"x_scale": 0.1, "b": 90.0, "lr": 0.01, "needed": 9},
        "slow-progress": {"lr": lambda draw: float(f"{_rate(draw) / 20:.2g}")},
    },
    corners=corners.OF_ANY_RANK,
    edges={"zero-steps": {"max_steps": 0}, "flat-already": {"needed": 0}},
    in_integers={"needed": 2},
    in_examples=FROM_ZERO,
    wrong=[
        Slip("early-return", lambda c: _stopping_after(c, 1)),
        Slip("off-by-one", lambda c: _counted(c, 1)),
        Slip("off-by-one", lambda c: _counted(c, -1)),
        Slip("off-by-one", lambda c: _if_converged(c, _counted(c, 1))),
        Slip("off-by-one", lambda c: c.right if c.right[2] < c.max_steps else _counted(c, -1)),
        Slip("off-by-one", lambda c: _stopping_after(c, c.right[2] + 1)),
        Slip("off-by-one", lambda c: (*_stopping_after(c, c.right[2] + 1)[:2], c.right[2])),
        Slip("off-by-one", lambda c: c.but(max_steps=c.max_steps + 1)),
        Slip("off-by-one", lambda c: c.but(max_steps=c.max_steps - 1)),
        Slip("missing-root", lambda c: c.but(tol=c.tol**0.5)),
        Slip("extra-root", lambda c: c.but(tol=c.tol**2)),
        Slip("factor-of-two", lambda c: c.but(tol=c.tol * 2)),
        Slip(
            "missing-intercept",
            lambda c: c.but(norm=lambda db, *dw: math.hypot(*dw)),
            N_("The gradient's norm must include `db`."),
        ),
        Slip("misplaced-root", lambda c: c.but(norm=lambda *slopes: sum(map(abs, slopes)))),
        Slip("missing-abs", lambda c: c.but(norm=lambda *slopes: abs(sum(slopes)))),
        *slips_of_a_descent(),
    ],
)
def descend_until(
    X: Features,
    y: Observed,
    b: Intercept,
    w: Weights,
    lr: Rate,
    tol: Tolerance,
    max_steps: MaxSteps,
    *,
    direction: Direction = downhill,
    norm: Any = math.hypot,
) -> Any:
    batch, walker = Batch(X, y), Walker(b, w, lr, direction)
    taken = 0
    while taken < max_steps and not norm(*(gradient := walker.look(batch))) <= tol:
        walker.move(gradient)
        taken += 1
    return *walker.parameters, taken


def _with_a_clear_largest(draw: Draw) -> Any:
    """The largest eigenvalue stands well above the next, so that power iteration finds it too."""
    X = features(draw)
    *_smaller, second, largest = symbolic.eigenvalues(symbolic.Regression.of(X).hessian())
    draw.require(second < 0.6 * largest)
    return X


def _first_eigenvalue(c: Given) -> Any:
    import numpy as np

    return 2 / np.linalg.eigvals(2 / c.n * c.A.T @ c.A)[0].real


def _without_ones(c: Given) -> float:
    hessian = symbolic.Regression.of(c.X.tolist()).hessian()
    return 2 / symbolic.eigenvalues([row[1:] for row in hessian[1:]])[-1]


@chapter.exercise(
    task=N_(
        "Find the learning rate above which gradient descent on the MSE diverges. It depends on "
        "the loss's steepest curvature: the largest eigenvalue of its Hessian H. A is X with a "
        "column of ones in front.\n\n"
        "    H = (2/n) * AᵀA\n"
        "    limit = 2 / (largest eigenvalue of H)"
    ),
    returns=NUMBER,
    by_hand={"X": [[-2.0], [2.0]]},
    hints=[
        N_("The Hessian covers b as well as w, so it is built from A, not from X."),
        N_("There are two 2s, one in the Hessian and one in the limit. You need both."),
        N_("`np.linalg.eigvalsh` gives the eigenvalues of a symmetric matrix."),
    ],
    cases=SHAPES,
    corners={"balanced": corners.BALANCED, "all-zero": {"X": [[0.0]] * 2}},
    wrong=[
        *scaled("sum-not-mean", lambda c: 1 / c.n, lambda c: 2 / c.n),
        *scaled(
            "wrong-divisor",
            lambda c: (c.n - 1) / c.n,
            lambda c: c.d / c.n,
            lambda c: (c.d + 1) / c.n,
            lambda c: c.n,
            lambda c: c.n**-2,
        ),
        *scaled("factor-of-two", lambda c: 4),
        Slip("missing-intercept", _without_ones),
        Slip(None, _first_eigenvalue, N_("The first eigenvalue need not be the largest.")),
        Slip("extra-root", lambda c: (c.right * c.n) ** 0.5),
    ],
)
def max_learning_rate(X: Annotated[Any, FEATURES._replace(draw=_with_a_clear_largest)]) -> Any:
    return symbolic.Regression.of(X).max_learning_rate()
