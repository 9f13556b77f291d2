from collections.abc import Callable
from typing import Annotated, Any

from grader import symbolic
from grader.curriculum import corners
from grader.curriculum.arguments import ARRAY, THETA, Features, Observed
from grader.curriculum.data import exact, singular
from grader.curriculum.draw import Draw, Scenario
from grader.curriculum.examples import EXAMPLES
from grader.curriculum.exercise import Argument, Chapter, Result
from grader.curriculum.slips import Given, Slip, slips_of_theta, solved, through_origin
from grader.language import N_

chapter = Chapter(
    "ex04_singular",
    N_("When there are many solutions"),
    lesson=N_(
        "If a column of the design matrix $A$ is a combination of the others, some "
        "direction $v$ has $Av = 0$. Moving $\\theta$ along it changes no prediction, so "
        "many solutions are equally good.\n\n"
        "$$A(\\theta + t v) = A\\theta \\quad \\text{for every } t$$\n\n"
        "The pseudo-inverse picks the shortest of them, $\\theta = A^{+} y$. Ridge "
        "regression changes the loss instead, so that just one is best.\n\n"
        "$$\\mathrm{SSE} + \\alpha \\sum_{j=1}^d w_j^2$$"
    ),
)

Columns = list[list[float]]


def _combination(draw: Draw, columns: Columns) -> Columns:
    weights = [draw.random.choice((-2, -1, 1, 2, 3)) for _ in columns]
    return [symbolic.predictions(list(zip(*columns)), [draw.random.randint(1, 5), *weights])]


def _constant(value: Callable[[Draw], int]) -> Callable[[Draw, Columns], Columns]:
    return lambda draw, columns: [[value(draw)] * draw["n"]]


def _shape(n: int, d: int, X: Callable[[Draw], Any]) -> Scenario:
    return {"n": lambda draw: n + (n > d) * draw.random.randint(0, 2), "d": d, "X": X}


_some_constant = _constant(lambda draw: draw.random.randint(2, 9))
DEPENDENT = _shape(6, 3, singular(_combination, 2))
SINGULAR = {
    "shifted-column": _shape(4, 2, singular(_combination, 1)),
    "dependent-columns": DEPENDENT,
    "copied-column": _shape(5, 3, singular(lambda draw, columns: columns[:1], 2)),
    "constant-feature": _shape(4, 1, singular(_some_constant, 0)),
    "zero-feature": _shape(5, 2, singular(_constant(lambda draw: 0), 1)),
    "two-dependencies": _shape(
        7, 4, singular(lambda draw, have: _combination(draw, have) + _some_constant(draw, have), 2)
    ),
    "ones-first": _shape(
        4, 2, singular(_constant(lambda draw: 1), 1, arrange=lambda draw, X: [r[::-1] for r in X])
    ),
    "quietly-singular": _shape(7, 4, singular(_combination, 3, quietly=True)),
    "one-row-short": _shape(3, 3, singular(lambda draw, columns: [], 3)),
    "wide": _shape(2, 4, singular(lambda draw, columns: [], 4)),
    "wide-with-a-repeat": {
        "n": 2,
        "d": 3,
        "X": singular(lambda draw, columns: [], 3, arrange=lambda draw, X: [*X, X[0]]),
    },
}
CASES = {**SINGULAR, "square": {"n": 3, "d": 2}}
CORNERS = {
    "balanced": corners.BALANCED,
    "all-zero": {"X": [[0.0]] * 3, "y": [1.0, 2.0, 6.0]},
    "constant-y": {"X": [[1.0, 2.0], [2.0, 3.0], [4.0, 5.0]], "y": [4.5] * 3},
}
BY_HAND = {"X": [[1.0, 1.0], [2.0, 2.0], [3.0, 3.0]], "y": [3.0, 5.0, 7.0]}
FLAG = Result("bool", N_("True or False"), form="flags")


def _rank(matrix: Any) -> int:
    import numpy as np

    return int(np.linalg.matrix_rank(matrix))


@chapter.exercise(
    task=N_(
        "Tell whether just one theta has the least MSE. That is so when A, which is X with a "
        "column of ones in front, has rank d + 1: no column is a combination of the others. "
        "There may be fewer than d + 1 rows, and a feature may be constant."
    ),
    returns=FLAG,
    by_hand={"X": [[1.0, 3.0], [2.0, 4.0], [4.0, 6.0]]},
    hints=[
        N_("In the example, column 1 is column 0 plus 2. Only the ones column reveals that."),
        N_("Rounding seldom leaves a determinant at exactly 0, and `inv` does not always raise."),
        N_("Look up `np.linalg.matrix_rank`, and compare the rank with the number of columns."),
    ],
    cases={**CASES, "small-features": {"d": 6, "n": 10, "x_scale": 0.004}},
    corners=CORNERS,
    in_integers=DEPENDENT,
    wrong=[
        Slip("missing-intercept", lambda c: _rank(c.X) == c.d),
        Slip("wrong-axis", lambda c: _rank(c.A) == c.n),
        Slip(
            None,
            lambda c: c.n > c.d,
            N_("Enough rows are not enough: one column may still follow from the others."),
        ),
        Slip("off-by-one", lambda c: _rank(c.A) == c.d),
        Slip("off-by-one", lambda c: _rank(c.A) >= c.d),
    ],
)
def has_unique_solution(X: Features) -> Any:
    return symbolic.Regression.of(X).minimisers.unique


@chapter.exercise(
    task=N_(
        "Find a theta with the least MSE, whatever the rank of the data. Where many are equally "
        "good, any one of them is right. A is X with a column of ones in front, and the "
        "predictions are A @ theta."
    ),
    returns=THETA._replace(form="any-minimiser"),
    by_hand=BY_HAND,
    hints=[
        N_("The normal equations always have a solution, even when AᵀA has no inverse."),
        N_("`solve` and `inv` need an invertible matrix. You need a tool that does not."),
        N_("Look up `np.linalg.lstsq` and `np.linalg.pinv`, and read what each returns."),
    ],
    cases=CASES,
    corners=CORNERS,
    in_integers=DEPENDENT,
    wrong=[*slips_of_theta()],
)
def least_squares(X: Features, y: Observed) -> Any:
    return symbolic.Regression.of(X, y).minimisers.shortest


@chapter.exercise(
    task=N_(
        "Of all the thetas with the least MSE, find the shortest. Its length is the square root "
        "of b² + w1² + ... + wd², so the intercept counts too. A is X with a column of ones in "
        "front, and may have any rank. The pseudo-inverse of A turns y into this theta."
    ),
    returns=THETA,
    by_hand=BY_HAND,
    hints=[
        N_("The best thetas form a line or a plane. Just one point on it is nearest to zero."),
        N_("Do not centre the data or drop a column: either picks a different best theta."),
        N_("Look up `np.linalg.pinv`, and use it for all data, not only after an error."),
    ],
    cases=CASES,
    corners=CORNERS,
    in_integers=DEPENDENT,
    wrong=[*slips_of_theta()],
)
def minimum_norm_solution(X: Features, y: Observed) -> Any:
    return symbolic.Regression.of(X, y).minimisers.shortest


def _problem(draw: Draw) -> Any:
    return symbolic.Regression.of(exact(draw["X"]), exact(draw["y"]))


def _minimiser(draw: Draw) -> list[float]:
    solutions = _problem(draw).minimisers
    theta = solutions.shortest
    for direction in solutions.null_directions:
        theta = symbolic.step(theta, direction, 3 / max(map(abs, direction)))
    # Whole numbers cannot be a minimiser here, so they are kept far from one.
    return [round(value) + 2 for value in theta] if draw.whole else list(map(float, theta))


def _missing_by(*signs: int) -> Scenario:
    """A theta that misses each normal equation in the given direction, or meets it at 0."""

    def theta(draw: Draw) -> list[float]:
        matrix, side = _problem(draw).normal_equations()
        miss = draw.random.randint(8, 30)
        moved = [value + sign * miss for value, sign in zip(side, signs)]
        return list(map(float, symbolic.solve(matrix, moved).shortest))

    return {"d": len(signs) - 1, "theta": theta}


def _far_off(theta: Callable[[Draw], list[float]]) -> Scenario:
    def far(draw: Draw) -> list[float]:
        problem, claim = _problem(draw), theta(draw)
        draw.require(problem.sse(claim) > 1.1 * problem.sse(problem.minimisers.shortest) + 1)
        return claim

    return {"theta": far}


def _three_students(*theta: float) -> Scenario:
    example = EXAMPLES["three-students"]
    X = [list(map(float, row)) for row in example.X]
    return {"X": X, "y": list(map(float, example.y)), "theta": list(theta)}


def _gradient(c: Given) -> Any:
    return c.A.T @ (c.A @ c.theta - c.y)


def _vanishes(values: Any) -> bool:
    return bool(abs(values).max() < 1e-6)


Theta = Annotated[
    Any, Argument(ARRAY, N_("shape (d + 1,): the claim [b, w1, ..., wd]"), _minimiser)
]


@chapter.exercise(
    task=N_(
        "Tell whether theta has the least MSE, alone or as one of many. It does when it "
        "satisfies the normal equations, where A is X with a column of ones in front. Allow "
        "for rounding: theta is either right to about 15 digits, or far from right.\n\n"
        "    (AᵀA) theta = Aᵀy"
    ),
    returns=FLAG,
    by_hand={**BY_HAND, "theta": [1.0, 2.0, 0.0]},
    hints=[
        N_("The best fit can still have errors, and another theta can be just as good as yours."),
        N_("At the bottom of the loss, every partial derivative is 0. Test that."),
        N_("Floats are seldom exactly equal. `np.allclose` compares with a tolerance."),
    ],
    cases={
        **{name: SINGULAR[name] for name in ("shifted-column", "two-dependencies", "wide")},
        "three-students": _three_students(40.0, 0.5, 0.5),
        "hours-alone": _three_students(75.0, 1.0, 0.0),
        "published-claim": _three_students(155.4, 0.995, -0.945),
        "too-high": _missing_by(1, 1),
        "too-low": _missing_by(-1, -1, -1),
        "misses-cancel": _missing_by(0, 1, -1),
        "misses-cancel-with-b": _missing_by(1, -1),
        "only-b-is-off": _missing_by(1, 0, 0),
        "first-weight-is-off": _missing_by(0, 1, 0),
        "middle-weight-is-off": _missing_by(0, 0, 1, 0),
        "last-weight-is-off": _missing_by(0, 0, -1),
        "mean-alone": _far_off(lambda draw: [sum(draw["y"]) / draw["n"]] + [0.0] * draw["d"]),
        "negated": _far_off(lambda draw: [-value for value in _minimiser(draw)]),
        "singular-and-off": {**DEPENDENT, **_far_off(lambda draw: draw.column(4))},
        "wide-and-off": {**SINGULAR["wide"], **_far_off(lambda draw: draw.column(5))},
    },
    corners={"wide-with-error": {"X": [[1.0, 2.0]] * 2, "y": [1.0, 5.0], "theta": [0.0, 1.0, 1.0]}},
    skip=["large-values"],  # rounding there would outgrow a textbook tolerance
    wrong=[
        Slip("missing-intercept", lambda c: _vanishes(_gradient(c)[1:])),
        Slip(
            None,
            lambda c: _vanishes(c.theta - solved(c.A.T @ c.A, c.A.T @ c.y)),
            N_("You compare theta with one best fit, but there may be many."),
        ),
        Slip(
            None,
            lambda c: _vanishes(c.A @ c.theta - c.y),
            N_("You ask for a perfect fit, but the best one may still have errors."),
        ),
        Slip("missing-abs", lambda c: _gradient(c).max() < 1e-6),
        Slip("missing-abs", lambda c: _gradient(c).min() > -1e-6),
        Slip("missing-abs", lambda c: _vanishes(_gradient(c).sum())),
    ],
)
def is_least_squares_solution(X: Features, y: Observed, theta: Theta) -> Any:
    problem = symbolic.Regression.of(X, y)
    excess = problem.sse(theta) - problem.sse(problem.minimisers.shortest)
    return excess <= 1e-14 * problem.sse([0] * len(theta))


def _null_space(matrix: Any) -> Any:
    gram = matrix.T @ matrix
    return symbolic.solve(gram.tolist(), [0] * len(gram)).null_directions


@chapter.exercise(
    task=N_(
        "Find the directions in which theta can move without changing any prediction: the "
        "vectors v with A @ v = 0, where A is X with a column of ones in front. Return any basis "
        "of them, one vector in each row. There are k = d + 1 - (rank of A) rows."
    ),
    returns=Result(ARRAY, N_("shape (k, d + 1); anything empty when k is 0"), form="any-basis"),
    by_hand={"X": [[1.0, 3.0], [2.0, 4.0], [4.0, 6.0]]},
    hints=[
        N_("Each dependence between the columns gives one direction. Find the example's on paper."),
        N_("`np.linalg.svd` returns three arrays. The third has a direction in each row."),
        N_("Keep the rows after the first (rank of A). A wide A has fewer singular values."),
    ],
    cases=CASES,
    corners=CORNERS,
    in_integers=DEPENDENT,
    wrong=[
        Slip("swapped-outputs", lambda c: [[*row[1:], row[0]] for row in c.right]),
        Slip("missing-intercept", lambda c: _null_space(c.X) if _rank(c.X) < c.d else []),
        Slip("wrong-product", lambda c: _null_space(c.A.T)),
    ],
)
def null_directions(X: Features) -> Any:
    return symbolic.Regression.of(X).minimisers.null_directions


def _sparing_the_last(c: Given) -> Any:
    matrix = c.A.T @ c.A
    matrix[-1, -1] -= c.alpha
    return solved(matrix, c.A.T @ c.y, c.alpha)


Penalty = Annotated[
    Any, Argument("float", N_("the penalty's strength, above 0"), lambda draw: abs(draw.number()))
]


@chapter.exercise(
    task=N_(
        "Fit ridge regression, which has just one solution for any data. It minimises the SSE "
        "(a sum, not a mean) plus a penalty on the weights. The intercept is not penalised. "
        "Below, A is X with a column of ones in front, and D is the identity matrix with a 0 in "
        "its top left corner.\n\n"
        "    loss = SSE + alpha * (w1² + ... + wd²)\n"
        "    (AᵀA + alpha * D) theta = Aᵀy"
    ),
    returns=THETA,
    by_hand={**BY_HAND, "alpha": 4.0},
    hints=[
        N_("The penalty changes the normal equations in one place: the matrix's diagonal."),
        N_("Every weight's diagonal entry grows by alpha. The intercept's entry does not."),
        N_("Start from `np.eye`, change one entry, and finish with `np.linalg.solve`."),
    ],
    cases={
        **{name: SINGULAR[name] for name in ("dependent-columns", "ones-first", "wide")},
        "strong-penalty": {"alpha": lambda draw: abs(draw.number(100))},
        "weak-penalty": {"alpha": lambda draw: abs(draw.number(0.01))},
    },
    corners={**corners.OF_ANY_RANK, "faint-penalty": {**corners.BALANCED, "alpha": 5e-5}},
    wrong=[
        Slip("penalised-intercept", lambda c: solved(c.A.T @ c.A, c.A.T @ c.y, c.alpha)),
        Slip("penalised-intercept", lambda c: solved(c.A.T @ c.A + c.alpha, c.A.T @ c.y)),
        Slip("penalised-intercept", _sparing_the_last),
        *slips_of_theta(lambda c: c.alpha),
        Slip("missing-intercept", lambda c: [c.y.mean(), *through_origin(c.X, c.y, c.alpha)]),
        Slip("missing-intercept", lambda c: [c.y.mean(), *c.right[1:]]),
        Slip("mean-not-sum", lambda c: c.but(alpha=c.alpha * c.n)),
        Slip("wrong-divisor", lambda c: c.but(alpha=c.alpha / c.n)),
        Slip("factor-of-two", lambda c: c.but(alpha=c.alpha * 2)),
        Slip("factor-of-two", lambda c: c.but(alpha=c.alpha / 2)),
        Slip("sign-flipped", lambda c: c.but(alpha=-c.alpha)),
        Slip("missing-root", lambda c: c.but(alpha=c.alpha**2)),
        Slip("extra-root", lambda c: c.but(alpha=c.alpha**0.5)),
    ],
)
def ridge(X: Features, y: Observed, alpha: Penalty) -> Any:
    return symbolic.Regression.of(X, y).ridge(alpha)
