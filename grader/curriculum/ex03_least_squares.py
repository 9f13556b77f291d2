from typing import Any

from grader import symbolic
from grader.curriculum import corners
from grader.curriculum.arguments import ARRAY, CONSTANTS, THETA, Feature, Features, Observed
from grader.curriculum.data import around_the_first, rows_of
from grader.curriculum.draw import Draw
from grader.curriculum.exercise import Chapter, Result
from grader.curriculum.slips import Given, Slip, scaled, slips_of_theta, through_origin
from grader.language import N_

chapter = Chapter(
    "ex03_least_squares",
    N_("Least squares"),
    lesson=N_(
        "Least squares picks the parameters $\\theta = (b, w_1, \\dots, w_d)$ with the "
        "least MSE. Put a column of ones in front of the features, and call that matrix "
        "$A$. The predictions are then $A\\theta$.\n\n"
        "At the minimum, every partial derivative of the loss is 0. That gives one linear "
        "equation for each parameter: the normal equations.\n\n"
        "$$A^\\top A \\, \\theta = A^\\top y$$"
    ),
)

BY_HAND = {"X": [[0.0], [1.0], [2.0]], "y": [1.0, 2.0, 6.0]}


def _equal_x(draw: Draw) -> list[float]:
    return [draw.random.randint(5, 250) / 4] * int(draw["n"])


def _with_slope(c: Given, factor: float) -> tuple[float, float]:
    """The line through the means, with a wrong slope."""
    w = c.right[1] * factor
    return c.y.mean() - w * c.x.mean(), w


def _origin_slope(c: Given) -> Any:
    return through_origin(c.x[:, None], c.y)[0]


@chapter.exercise(
    task=N_(
        "Fit the line with the least MSE. If all x are equal, no one line is best: "
        "raise ValueError.\n\n"
        "    dx[i] = x[i] - mean of x,  dy[i] = y[i] - mean of y\n"
        "    w = (sum of dx[i] * dy[i]) / (sum of dx[i]²)\n"
        "    b = mean of y - w * mean of x"
    ),
    returns=Result("tuple[float, float]", N_("(b, w): the intercept, then the slope"), ("b", "w")),
    by_hand={"x": [0.0, 1.0, 2.0], "y": [1.0, 2.0, 6.0]},
    hints=[
        N_("The best line passes through the point (mean of x, mean of y). Find the slope first."),
        N_("Subtract the means once, and keep the two centred arrays for both sums."),
        N_("The slope's divisor is 0 just when all x are equal. Test that before you divide."),
    ],
    cases={
        "two-rows": {"n": 2},
        "centred-x": {"x": lambda draw: [value := draw.number(), -value, 0.5, -0.5]},
        "mean-first": {"x": around_the_first},
        "close-x": {"x_scale": 0.002},
    },
    corners={
        # No slope is 0: `Polynomial.convert` would drop it, and r * sy / sx needs a varying y.
        "balanced": {"x": [2.0, -2.0, 2.0, -2.0], "y": corners.BALANCED["y"]},
        "repeated-rows": {"x": [4.0, 1.5, 1.5, 1.5], "y": [0.0, 2.5, 2.5, -3.0]},
    },
    edges={
        # With 4 or 8 rows, a mean is exact however it is worked out.
        "equal-x": {"x": _equal_x, "n": 4},
        "equal-x-49": {"x": [49.0] * 8},  # 49 * (1/49) is not 1 in float64, so `solve` succeeds
        "one-point": {"x": [0.0] * 2, "y": lambda draw: [draw.number()] * 2},
    },
    wrong=[
        Slip("sample-deviation", lambda c: _with_slope(c, c.n / (c.n - 1))),
        Slip("sample-deviation", lambda c: _with_slope(c, (c.n - 1) / c.n)),
        Slip("sum-not-mean", lambda c: (c.right[0] * c.n, c.right[1])),
        Slip("sum-not-mean", lambda c: _with_slope(c, c.n)),
        Slip("mean-not-sum", lambda c: _with_slope(c, 1 / c.n)),
        Slip("sign-flipped", lambda c: _with_slope(c, -1)),
        Slip("sign-flipped", lambda c: (_with_slope(c, -1)[0], c.right[1])),
        Slip("sign-flipped", lambda c: (-c.right[0], c.right[1])),
        Slip("missing-intercept", lambda c: (0, c.right[1])),
        Slip("missing-intercept", lambda c: (0, _origin_slope(c))),
        Slip("missing-intercept", lambda c: _with_slope(c, _origin_slope(c) / c.right[1])),
        Slip("swapped-arguments", lambda c: _with_slope(c, c.x.var() / c.y.var())),
        Slip("swapped-arguments", lambda c: (c.x.mean() - c.right[1] * c.y.mean(), c.right[1])),
        Slip("extra-root", lambda c: _with_slope(c, c.x.std())),
    ],
)
def fit_line(x: Feature, y: Observed) -> Any:
    try:
        return tuple(symbolic.Regression.of(rows_of([x]), y).closed_form())
    except ZeroDivisionError:
        raise ValueError("all x are equal") from None


@chapter.exercise(
    task=N_(
        "Build the design matrix A: a column of ones, then the columns of X. With "
        "theta = [b, w1, ..., wd], all the predictions are then A @ theta."
    ),
    returns=Result(ARRAY, N_("shape (n, d + 1): the ones come first")),
    by_hand={"X": [[2.0, 3.0], [4.0, 5.0], [6.0, 8.0]]},
    hints=[
        N_("The intercept is the weight of a feature that is 1 in every row."),
        N_("Make n ones, where n is the number of rows, and put them to the left of X."),
        N_("Look up `np.ones` and `np.column_stack`."),
    ],
    cases={
        "one-row": {"n": 1},
        "wide": {"n": 2, "d": 4},
        "constant-features": CONSTANTS,
    },
    corners={"zero-feature": corners.ZERO_FEATURE},
    wrong=[
        Slip("swapped-outputs", lambda c: [[*row, 1] for row in c.X]),
        Slip("missing-intercept", lambda c: c.X),
        Slip("wrong-axis", lambda c: [[1] * c.d, *c.X]),
        Slip("wrong-axis", lambda c: [1, *c.X.flat]),
        Slip("off-by-one", lambda c: c.right[:, :-1]),
        Slip("off-by-one", lambda c: [[1, *row[1:]] for row in c.X]),
    ],
)
def design_matrix(X: Features) -> Any:
    return symbolic.design_matrix(X)


def _ones_last(c: Given) -> tuple[Any, Any]:
    order = [*range(1, c.d + 1), 0]
    return c.right[0][order][:, order], c.right[1][order]


@chapter.exercise(
    task=N_(
        "Set up the normal equations, which say that every partial derivative of the loss is 0. "
        "A is X with a column of ones in front, and Aᵀ is its transpose. Return both sides as "
        "they stand, not divided by n.\n\n"
        "    (AᵀA) theta = Aᵀy"
    ),
    returns=Result(
        "tuple[np.ndarray, np.ndarray]",
        N_("(AᵀA, Aᵀy), of shapes (d + 1, d + 1) and (d + 1,)"),
        ("AᵀA", "Aᵀy"),
    ),
    by_hand=BY_HAND,
    hints=[
        N_("Start from the design matrix A, not from X: the intercept needs an equation too."),
        N_("Write down the shapes. There is one equation for each parameter, whatever n is."),
        N_("`.T` transposes an array. `@` is the matrix product, whereas `*` pairs up elements."),
    ],
    cases={"wide": {"n": 2, "d": 4}, "constant-features": CONSTANTS},
    corners={**corners.OF_ANY_RANK, "one-row": {"n": 1}},
    wrong=[
        Slip("missing-intercept", lambda c: (c.right[0][1:, 1:], c.right[1][1:])),
        Slip("missing-intercept", lambda c: (c.right[0], c.right[1][1:])),
        Slip("missing-intercept", lambda c: (c.right[0][1:, 1:], c.right[1])),
        Slip("swapped-outputs", _ones_last),
        *scaled("mean-not-sum", lambda c: 1 / c.n, lambda c: 2 / c.n),
        Slip("wrong-product", lambda c: (c.A @ c.A.T, c.right[1])),
        Slip("wrong-product", lambda c: (c.right[0], c.A.T * c.y)),
    ],
)
def normal_equations(X: Features, y: Observed) -> Any:
    return symbolic.Regression.of(X, y).normal_equations()


@chapter.exercise(
    task=N_(
        "Find the intercept and weights with the least MSE, by solving the normal equations. "
        "A is X with a column of ones in front. Here there is always just one solution.\n\n"
        "    (AᵀA) theta = Aᵀy"
    ),
    returns=THETA,
    by_hand=BY_HAND,
    hints=[
        N_("Your `normal_equations` gives a matrix and a vector: a system of linear equations."),
        N_("A matrix cannot be divided out with `/`. The system has to be solved."),
        N_("Look up `np.linalg.solve`. It is quicker and more accurate than an inverse."),
    ],
    cases={"square": {"n": 3, "d": 2}},
    corners=corners.OF_FULL_RANK,
    skip=["three-students"],
    wrong=[
        *slips_of_theta(),
        *scaled("wrong-divisor", lambda c: c.n, lambda c: 1 / c.n),
        Slip("wrong-product", lambda c: (c.A.T @ c.y) / (c.A.T @ c.A)),
        Slip(
            None,
            lambda c: (c.A.T @ c.A) ** -1 @ c.A.T @ c.y,
            N_("`** -1` inverts each entry on its own, not the matrix."),
        ),
    ],
)
def solve_normal_equations(X: Features, y: Observed) -> Any:
    return symbolic.Regression.of(X, y).minimisers.shortest
