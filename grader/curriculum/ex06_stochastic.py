from collections.abc import Callable
from typing import Annotated, Any

from grader.curriculum import corners
from grader.curriculum.arguments import ARRAY, PARAMETERS, Features, Intercept, Observed, Weights
from grader.curriculum.descents import (
    FROM_ZERO,
    Batch,
    Direction,
    Walker,
    downhill,
    slips_of_a_descent,
    stable_rate,
    with_rate,
)
from grader.curriculum.draw import Draw, Scenario
from grader.curriculum.exercise import Argument, Chapter
from grader.curriculum.slips import Given, Slip
from grader.language import N_

chapter = Chapter(
    "ex06_stochastic",
    N_("Stochastic descent"),
    lesson=N_(
        "The gradient of the MSE is the mean of one gradient for each row. With many rows, "
        "it is cheaper to step after seeing only a batch $B$ of them, at the price of a "
        "noisier path.\n\n"
        "$$\\theta \\leftarrow \\theta - \\frac{\\eta}{|B|} \\sum_{i \\in B} \\nabla (y_i - "
        "\\hat y_i)^2$$\n\n"
        "Stochastic gradient descent uses one row at a time. SAG does too, but remembers "
        "each row's latest gradient, and steps against their mean."
    ),
)

BY_HAND = {"X": [[1.0], [2.0], [3.0]], "y": [4.0, 4.0, 9.0], "b": 1.0, "w": [2.0], "lr": 0.1}


def _order(draw: Draw) -> list[int]:
    """Unsorted, and not n long. One row is absent, and the first comes again and again."""
    n = len(draw["X"])
    first, *others = draw.random.sample(range(n), min(n - 1, 5))
    order = [first, others[0], first, *others[1:], draw.random.choice(others), first]
    return order if len(order) != n else [*order, others[0]]


def _rate(draw: Draw) -> float:
    return stable_rate(draw, max(sum(value**2 for value in row) for row in draw["X"]))


Rate = Annotated[Any, Argument("float", N_("the learning rate"), _rate, measured=False)]
Order = Annotated[
    Any,
    Argument(
        ARRAY,
        N_("row indices, at least one; a row may repeat, and counts each time, or be absent"),
        _order,
        measured=False,
    ),
]

CASES: dict[str, Scenario] = {
    "one-index": {"order": [0]},
    # Rows 0 and 1 have the same features. Row 2 is all zeros, and at the start it has no error.
    "ties-and-zeros": {"order": [2, 0, 1, 4, 0], "b": lambda draw: draw["y"][2]},
    "wide": {"n": 2, "d": 3, "order": [1, 0, 1, 1]},
    "too-fast": {"x_scale": 0.1, "lr": 1.5},
    "every-row-once": {"order": lambda draw: draw.random.sample(range(draw["n"]), draw["n"])},
    "two-passes": {"n": 4, "d": 2, "order": lambda draw: draw.random.sample(range(4), 4) * 2},
}
CORNERS: dict[str, Scenario] = {
    "repeated-rows": {**corners.REPEATS, "order": [1, 2, 4, 0, 3]},
    # The first step fits row 0 exactly.
    "fitted-row": {**BY_HAND, "lr": 0.25, "order": [0, 0, 1]},
}
ORDER_SLIPS = [
    Slip("ignored-argument", lambda c: c.but(order=range(c.n))),
    Slip("ignored-argument", lambda c: c.but(order=range(len(c.order)))),
    Slip("ignored-argument", lambda c: c.but(order=sorted(c.order.tolist()))),
    Slip("off-by-one", lambda c: c.but(order=c.order[1:])),
    Slip("off-by-one", lambda c: c.but(order=c.order[:-1])),
    Slip("off-by-one", lambda c: c.but(order=c.order - 1)),
    Slip(None, lambda c: c.but(order=c.order[: c.n]), N_("`order` need not be n long.")),
    with_rate("wrong-divisor", lambda c: 1 / c.n),
    with_rate("wrong-divisor", lambda c: 1 / len(c.order)),
]
FIRST_INDEX_ONLY = Slip("early-return", lambda c: c.but(order=c.order[:1]))


@chapter.exercise(
    task=N_(
        "Run stochastic gradient descent. For each index i in order, take one step on the "
        "squared error of that row alone. Its gradient keeps the 2, and is not divided by n.\n\n"
        "    r = y[i] - (b + w[0] * X[i, 0] + ... + w[d-1] * X[i, d-1])\n"
        "    db = -2 * r,  dw[j] = -2 * r * X[i, j]\n"
        "    new b = b - lr * db,  new w = w - lr * dw"
    ),
    returns=PARAMETERS,
    by_hand={**BY_HAND, "order": [1, 0]},
    hints=[
        N_("Loop over the values in order, not over the rows of X. Nothing here is random."),
        N_("Find the row's residual once, with the current b and w, and use it for both."),
        N_("`-=` would change the caller's array w. Build a new array instead."),
    ],
    cases=CASES,
    corners=CORNERS,
    in_examples=FROM_ZERO,
    wrong=[FIRST_INDEX_ONLY, *ORDER_SLIPS, *slips_of_a_descent()],
)
def sgd(
    X: Features,
    y: Observed,
    b: Intercept,
    w: Weights,
    lr: Rate,
    order: Order,
    *,
    direction: Direction = downhill,
) -> Any:
    return minibatch_gd(X, y, b, w, lr, order, 1, direction=direction)


def _batch_size(draw: Draw) -> int:
    sizes = [size for size in (3, 4, 5) if len(draw["order"]) % size]
    return draw.random.choice([size for size in sizes if size != draw["d"]] or sizes)


BatchSize = Annotated[
    int, Argument("int", N_("how many indices make a batch"), _batch_size, measured=False)
]


def _divided_by(divisor: Callable[[Given], int]) -> Slip:
    def model(c: Given) -> Any:
        def direction(batch: Batch, walker: Walker) -> list[Any]:
            return [slope * batch.n / divisor(c) for slope in downhill(batch, walker)]

        return c.but(direction=direction)

    return Slip("wrong-divisor", model)


def _full_batches(c: Given) -> Any:
    return c.but(order=c.order[: len(c.order) // c.batch_size * c.batch_size])


@chapter.exercise(
    task=N_(
        "Run mini-batch gradient descent. Cut order into consecutive slices of batch_size "
        "indices. For each slice, take one step on the MSE of those rows, as in gradient_step. "
        "A short last slice counts too, and is averaged over its own size."
    ),
    returns=PARAMETERS,
    by_hand={**BY_HAND, "order": [2, 0, 1], "batch_size": 2},
    hints=[
        N_("With 7 indices and batches of 3, the slices hold 3, 3 and 1: three steps."),
        N_("`range` takes a stride, and a slice that runs past the end is simply shorter."),
        N_("An array of indices picks those rows from X and y. Hand them to your `gradient_step`."),
    ],
    cases={
        **CASES,
        "two-passes": {**CASES["two-passes"], "batch_size": 2},
        "batches-of-one": {"batch_size": 1},
        "one-short-batch": {"batch_size": 20},
    },
    corners={
        "balanced": {**corners.BALANCED, "order": [0, 1, 2, 3], "batch_size": 4},
        "n-long-with-repeats": {**corners.BALANCED, "order": [0, 1, 1, 3], "batch_size": 4},
        "fitted-row": {**CORNERS["fitted-row"], "batch_size": 1},
    },
    in_examples=FROM_ZERO,
    wrong=[
        Slip("dropped-batch", _full_batches),
        Slip("early-return", lambda c: c.but(order=c.order[: c.batch_size])),
        _divided_by(lambda c: c.batch_size),
        _divided_by(lambda c: c.n),
        _divided_by(lambda c: len(c.order)),
        *ORDER_SLIPS,
        *slips_of_a_descent(),
    ],
)
def minibatch_gd(
    X: Features,
    y: Observed,
    b: Intercept,
    w: Weights,
    lr: Rate,
    order: Order,
    batch_size: BatchSize,
    *,
    direction: Direction = downhill,
) -> Any:
    walker = Walker(b, w, lr, direction)
    for start in range(0, len(order), batch_size):
        walker.move(walker.look(Batch(X, y, order[start : start + batch_size])))
    return walker.parameters


@chapter.exercise(
    task=N_(
        "Run stochastic average gradient (SAG), which remembers each row's latest gradient. For "
        "each index i in order, find row i's gradient at the current b and w, as in sgd, and "
        "store it in place of that row's old one. Then take a step against the mean of the "
        "stored gradients, over the distinct rows seen so far, this one included."
    ),
    returns=PARAMETERS,
    by_hand={**BY_HAND, "order": [1, 0, 1]},
    hints=[
        N_("Only one row's gradient is new at each step. The others stay as they were stored."),
        N_("When a row comes again, its gradient is replaced, and the count of rows stays put."),
        N_("A dict from row index to gradient does both jobs: its length is the divisor."),
    ],
    cases=CASES,
    corners=CORNERS,
    in_examples=FROM_ZERO,
    wrong=[
        FIRST_INDEX_ONLY,
        Slip("wrong-divisor", lambda c: c.but(divisor=lambda seen, visits: c.n)),
        Slip("wrong-divisor", lambda c: c.but(divisor=lambda seen, visits: visits)),
        Slip("wrong-divisor", lambda c: c.but(divisor=lambda seen, visits: min(visits, c.n))),
        Slip("wrong-divisor", lambda c: c.but(divisor=lambda seen, visits: len(c.order))),
        Slip("wrong-divisor", lambda c: c.but(divisor=lambda seen, visits: len(set(c.order)))),
        Slip("sum-not-mean", lambda c: c.but(divisor=lambda seen, visits: 1)),
        Slip("accumulator-not-reset", lambda c: c.but(renew=lambda old, new: old + new)),
        Slip("stale-gradient", lambda c: c.but(renew=lambda old, new: old)),
        *ORDER_SLIPS,
        *slips_of_a_descent(),
    ],
)
def sag(
    X: Features,
    y: Observed,
    b: Intercept,
    w: Weights,
    lr: Rate,
    order: Order,
    *,
    direction: Direction = downhill,
    divisor: Any = lambda seen, visits: seen,
    renew: Any = lambda old, new: new,
) -> Any:
    walker = Walker(b, w, lr, direction)
    stored: dict[int, list[Any]] = {}
    for visits, i in enumerate(order, 1):
        gradient = walker.look(Batch(X, y, [i]))
        stored[i] = list(map(renew, stored[i], gradient)) if i in stored else gradient
        walker.move(
            [sum(slopes) / divisor(len(stored), visits) for slopes in zip(*stored.values())]
        )
    return walker.parameters
