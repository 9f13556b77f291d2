"""Data that is fair to every textbook method in float64: well conditioned, or exactly singular."""

from collections.abc import Callable
from typing import Any

from grader import symbolic
from grader.curriculum.draw import Draw

Table = list[list[float]]

MAX_CONDITION = 2000  # of AᵀA, before the features are scaled
EPSILON = 2.0**-52
PLACES = ("north", "south", "east", "west", "harbour", "hill", "Old Town", "airport", "river")


def exact(value: Any) -> Any:
    """Numbers, in lists of any depth, as the fractions that they are written as."""
    from fractions import Fraction

    return list(map(exact, value)) if isinstance(value, list) else Fraction(str(value))


def rows_of(columns: list[list[float]]) -> Table:
    return [list(row) for row in zip(*columns)]


def features(draw: Draw) -> Table:
    n, d, scale = draw["n"], draw["d"], draw["x_scale"]
    X = rows_of([draw.column(n, scale) for _ in range(d)])
    if n > d:
        sizes = _singular_values(_design([[value / scale for value in row] for row in X]))
        draw.require(sizes[0] ** 2 < MAX_CONDITION * sizes[-1] ** 2)
    return X


def with_constants(draw: Draw) -> Table:
    """Two constant features. The first is ones, which could pass for the intercept's."""
    return [[1.0, value, 2.5] for value in draw.column(draw["n"])]


def around_the_first(draw: Draw) -> list[float]:
    """The first value is the mean, exactly, as it is where all values are equal."""
    first, gap = (draw.random.randint(5, 30) / 4 for _ in range(2))
    return [first, first + 2 * gap, first - gap / 2, first - 3 * gap / 2]


def slopes(draw: Draw) -> list[float]:
    values = [draw.number(draw["y_scale"] / draw["x_scale"]) for _ in range(draw["d"])]
    return values[:1] * len(values) if draw["ties"] else values


def observations(draw: Draw, X: Table) -> list[float]:
    """A linear trend, with residuals that are too large to overlook."""
    theta = [draw.number(draw["y_scale"]), *slopes(draw)[: len(X[0])]]
    trend = symbolic.predictions(X, theta)
    return [draw.tidy(value + draw.random.uniform(-5, 5) * draw["y_scale"]) for value in trend]


def names(draw: Draw, count: int) -> list[str]:
    """Not in alphabetical order. Some are nearly alike, which exposes a loose comparison."""
    name, *others = draw.random.sample(PLACES, max(1, count - 2))
    chosen = [name, f"{name} {draw.random.randint(2, 99)}", name.upper(), *others][:count]
    draw.random.shuffle(chosen)
    draw.require(chosen[0] != min(chosen))
    return chosen


def labels_of(draw: Draw, known: list[str]) -> list[str]:
    """n labels, shuffled: each known one at least once, and in unequal numbers."""
    labels = known + draw.random.choices(known[:2], (3, 1)[: len(known)], k=draw["n"] - len(known))
    draw.random.shuffle(labels)
    return labels


def singular(
    dependents: Callable[[Draw, list[list[float]]], list[list[float]]],
    independent: int,
    quietly: bool = False,
    arrange: Callable[[Draw, Table], Table] | None = None,
) -> Callable[[Draw], Table]:
    """Some independent columns, shuffled with those that `dependents` makes from them.

    `arrange` gives the rows in place of that shuffle.
    With `quietly`, rounding hides the dependence from `det`, `inv`, `solve` and `cholesky`.
    """

    def table(draw: Draw) -> Table:
        n = draw["n"]
        # Sums of quarters are exact in binary, so the dependence holds in float64 too.
        unit = 1 if draw.whole else 0.25
        reach = int(7 / unit)
        columns: list[list[float]] = [
            [draw.random.randint(2 - reach, reach + 2) * unit for _ in range(n)]
            for _ in range(independent)
        ]
        columns += [[value + 0 * unit for value in each] for each in dependents(draw, columns)]
        if arrange is None:
            draw.random.shuffle(columns)
        X = arrange(draw, rows_of(columns)) if arrange else rows_of(columns)
        A = _design(X)
        _require_clear_rank(draw, A, min(n, independent + 1))
        if quietly:
            _require_no_alarm(draw, A.T @ A)
        return X

    return table


def _require_clear_rank(draw: Draw, A: Any, rank: int) -> None:
    import numpy as np

    gram = A.T @ A
    for matrix in (A, gram):
        sizes = _singular_values(matrix)
        draw.require(all(sizes[rank:] < EPSILON / 2 * sizes[0]))
    draw.require(sizes[0] < 5 * MAX_CONDITION * sizes[rank - 1])
    draw.require(np.linalg.lstsq(A, A[:, 0], rcond=EPSILON / 2)[2] == rank)
    directions = np.linalg.eig(gram)[1]  # rounding can make a repeated 0 into a complex pair
    draw.require(not directions.imag.any() and np.linalg.cond(directions) < 100)
    if np.linalg.det(gram):  # `solve` will not raise, so what it returns must be a minimiser
        draw.require(abs(np.linalg.inv(gram)).max() * sizes[0] < 1e19)


def _require_no_alarm(draw: Draw, gram: Any) -> None:
    import numpy as np

    draw.require(np.linalg.det(gram) > 1e-6)
    try:
        np.linalg.cholesky(gram)
    except np.linalg.LinAlgError:
        draw.require(False)


def _design(X: Table) -> Any:
    import numpy as np

    return np.array(symbolic.design_matrix(X), dtype=float)


def _singular_values(matrix: Any) -> Any:
    import numpy as np

    return np.linalg.svd(matrix)[1]
