from typing import Annotated, Any

from grader import symbolic
from grader.curriculum import corners
from grader.curriculum.arguments import ARRAY, NUMBER, Observed, Predicted
from grader.curriculum.draw import Draw
from grader.curriculum.exercise import Argument, Chapter
from grader.curriculum.slips import Given, Slip, scaled, slips_of_a_mean
from grader.language import N_

chapter = Chapter(
    "ex02_metrics",
    N_("Measuring the error"),
    lesson=N_(
        "To compare models, we turn the $n$ residuals into one number. Squaring them keeps "
        "errors of opposite sign from cancelling, and makes large ones count most.\n\n"
        "$$\\mathrm{SSE} = \\sum_{i=1}^n r_i^2 \\qquad \\mathrm{MSE} = "
        "\\frac{\\mathrm{SSE}}{n} \\qquad \\mathrm{MAE} = \\frac{1}{n} \\sum_{i=1}^n "
        "|r_i|$$\n\n"
        "$R^2$ has no unit. It compares the model with always predicting the mean $\\bar "
        "y$.\n\n"
        "$$R^2 = 1 - \\frac{\\mathrm{SSE}}{\\sum_i (y_i - \\bar y)^2}$$"
    ),
)

BY_HAND = {"y": [3.0, 5.0, 4.0, 8.0], "y_pred": [2.0, 7.0, 4.0, 6.0]}
CASES = {"one-row": {"n": 1}, "perfect-fit": {"y_pred": lambda draw: draw["y"]}}


def _constant_model(values: Any) -> Any:
    """The regression of some values on no features: at b = 0 its errors are those values."""
    return symbolic.Regression.of([[]] * len(values), values)


def _errors(c: Given) -> Any:
    return c.y - c.y_pred


def _all_pairs(c: Given) -> Any:
    return c.y[:, None] - c.y_pred


@chapter.exercise(
    task=N_(
        "Find the sum of squared errors (SSE): square each residual, and add them up.\n\n"
        "    SSE = sum of (y[i] - y_pred[i])²"
    ),
    returns=NUMBER,
    by_hand=BY_HAND,
    hints=[
        N_("There are three steps: subtract, square, add up. Their order matters."),
        N_("Python writes a power as `**`. It works on every element of an array."),
        N_("`np.sum` turns the array of squares into one number."),
    ],
    cases=CASES,
    corners=corners.OF_ERRORS,
    wrong=[
        *scaled("mean-not-sum", lambda c: 1 / c.n),
        Slip("extra-root", lambda c: c.right**0.5),
        Slip("missing-abs", lambda c: _errors(c).sum()),
        Slip("missing-abs", lambda c: _errors(c).sum() ** 2),
        Slip("broadcast-column", lambda c: (_all_pairs(c) ** 2).sum()),
        Slip("sign-flipped", lambda c: c.but(y_pred=-c.y_pred)),
    ],
)
def sse(y: Observed, y_pred: Predicted) -> Any:
    return _constant_model(symbolic.residuals(y, y_pred)).sse([0])


@chapter.exercise(
    task=N_(
        "Find the mean squared error (MSE): the average of the squared residuals. "
        "It has no factor 1/2.\n\n"
        "    MSE = (1/n) * sum of (y[i] - y_pred[i])²"
    ),
    returns=NUMBER,
    by_hand=BY_HAND,
    hints=[
        N_("The SSE grows as rows are added. The MSE is the error of a typical row."),
        N_("Square each residual first, then take the average over all n rows."),
        N_("`np.mean` averages an array. Or build on your `sse`: `len` gives the number of rows."),
    ],
    cases=CASES,
    corners=corners.OF_ERRORS,
    wrong=[
        *slips_of_a_mean(),
        Slip("extra-root", lambda c: c.right**0.5),
        Slip("missing-abs", lambda c: _errors(c).mean()),
        Slip("missing-abs", lambda c: _errors(c).mean() ** 2),
        Slip("missing-abs", lambda c: _errors(c).sum() ** 2 / c.n),
        Slip("broadcast-column", lambda c: (_all_pairs(c) ** 2).mean()),
        Slip("broadcast-column", lambda c: (_all_pairs(c) ** 2).sum() / c.n),
        Slip("sign-flipped", lambda c: c.but(y_pred=-c.y_pred)),
    ],
)
def mse(y: Observed, y_pred: Predicted) -> Any:
    return _constant_model(symbolic.residuals(y, y_pred)).mse([0])


@chapter.exercise(
    task=N_(
        "Find the root mean squared error (RMSE), which has the same unit as y.\n\n"
        "    RMSE = square root of ((1/n) * sum of (y[i] - y_pred[i])²)"
    ),
    returns=NUMBER,
    by_hand=BY_HAND,
    hints=[
        N_("Read the name backwards: error, squared, mean, root. That is the order of the steps."),
        N_("The root is taken once, at the very end, of a single number."),
        N_("You may call your own `mse`. `np.sqrt` takes a square root."),
    ],
    cases=CASES,
    corners=corners.OF_ERRORS,
    wrong=[
        *scaled("misplaced-root", lambda c: c.n**-0.5),
        *slips_of_a_mean(power=0.5),
        Slip("missing-root", lambda c: c.right**2),
        Slip("missing-root", lambda c: c.right**2 / 2),
        Slip("extra-root", lambda c: c.right**0.5),
        Slip("misplaced-root", lambda c: abs(_errors(c)).mean()),
        Slip("misplaced-root", lambda c: abs(_errors(c))),
        Slip("misplaced-root", lambda c: abs(_errors(c)).sum() / c.n**0.5),
        Slip("missing-abs", lambda c: abs(_errors(c).mean())),
        Slip("missing-abs", lambda c: abs(_errors(c).sum()) / c.n**0.5),
        Slip("broadcast-column", lambda c: (_all_pairs(c) ** 2).mean() ** 0.5),
        Slip("broadcast-column", lambda c: ((_all_pairs(c) ** 2).sum() / c.n) ** 0.5),
    ],
)
def rmse(y: Observed, y_pred: Predicted) -> Any:
    return mse(y, y_pred) ** 0.5


@chapter.exercise(
    task=N_(
        "Find the mean absolute error (MAE): the average size of a residual, whatever its sign."
        "\n\n    MAE = (1/n) * sum of |y[i] - y_pred[i]|"
    ),
    returns=NUMBER,
    by_hand=BY_HAND,
    hints=[
        N_("Residuals of +2 and -2 are both misses. They must not cancel."),
        N_("Drop each residual's sign before you average, not after."),
        N_("`np.abs` works on every element of an array, and `np.mean` averages."),
    ],
    cases=CASES,
    corners=corners.OF_ERRORS,
    wrong=[
        *slips_of_a_mean(),
        Slip("missing-abs", lambda c: _errors(c).mean()),
        Slip("missing-abs", lambda c: -_errors(c).mean()),
        Slip("missing-abs", lambda c: abs(_errors(c).mean())),
        Slip("missing-abs", lambda c: (abs(c.y) - abs(c.y_pred)).mean()),
        Slip("extra-root", lambda c: c.right**0.5),
        Slip("broadcast-column", lambda c: abs(_all_pairs(c)).mean()),
        Slip("broadcast-column", lambda c: abs(_all_pairs(c)).sum() / c.n),
    ],
)
def mae(y: Observed, y_pred: Predicted) -> Any:
    return sum(map(abs, symbolic.residuals(y, y_pred))) / len(y)


def _with_ratio(c: Given, factor: float) -> Any:
    return 1 - (1 - c.right) * factor


def _reflected(draw: Draw) -> list[float]:
    return [draw.tidy(draw["y_scale"] - value) for value in draw["y"]]


@chapter.exercise(
    task=N_(
        "Find R², which compares the model with always predicting the mean of y. It is 1 for a "
        "perfect fit, and negative for one that is worse than the mean. y is never constant.\n\n"
        "    R² = 1 - SSE / SST\n"
        "    SSE = sum of (y[i] - y_pred[i])²\n"
        "    SST = sum of (y[i] - mean of y)²"
    ),
    returns=NUMBER,
    by_hand={"y": [1.0, 3.0, 8.0], "y_pred": [2.0, 3.0, 6.0]},
    hints=[
        N_("You need two sums of squares: the model's, and that of a model that knows no x."),
        N_("SST is the SSE of predicting the mean of the observed values for every row."),
        N_("Divide like by like, a sum by a sum. Do not clip a negative result."),
    ],
    cases={"perfect-fit": CASES["perfect-fit"], "worse-than-the-mean": {"y_pred": _reflected}},
    corners={
        **corners.OF_ERRORS,
        "the-mean": {"y": [1.0, 2.0, 6.0], "y_pred": [3.0] * 3},
        "balanced": {"y": corners.BALANCED["y"]},
    },
    wrong=[
        Slip("mean-not-sum", lambda c: _with_ratio(c, 1 / c.n)),
        Slip("mean-not-sum", lambda c: _with_ratio(c, c.n)),
        Slip("sample-deviation", lambda c: _with_ratio(c, (c.n - 1) / c.n)),
        Slip("wrong-divisor", lambda c: _with_ratio(c, c.n / (c.n - 1))),
        Slip("wrong-divisor", lambda c: _with_ratio(c, (c.n - 1) / (c.n - 2))),
        Slip("factor-of-two", lambda c: _with_ratio(c, 0.5)),
        Slip("extra-root", lambda c: 1 - (1 - c.right) ** 0.5),
        Slip("extra-root", lambda c: c.right**0.5),
        Slip("sign-flipped", lambda c: _with_ratio(c, -1)),
        Slip(
            None, lambda c: 1 - c.right, N_("That is the share that the model leaves unexplained.")
        ),
        Slip(None, lambda c: max(c.right, 0), N_("R² can be negative. Do not cut it off at 0.")),
        Slip("missing-abs", lambda c: 1 - _errors(c).sum() ** 2 / (c.y.var() * c.n)),
        Slip("missing-abs", lambda c: 1 - _errors(c).sum() / (c.y.var() * c.n)),
        Slip("broadcast-column", lambda c: 1 - (_all_pairs(c) ** 2).sum() / (c.y.var() * c.n)),
    ],
)
def r_squared(y: Observed, y_pred: Predicted) -> Any:
    baseline = _constant_model(y)
    return 1 - sse(y, y_pred) / baseline.sse(baseline.closed_form())


Vector = Annotated[
    Any,
    Argument(
        ARRAY,
        N_("shape (n,): a vector, such as the residuals"),
        lambda draw: draw.column(draw["n"], draw["y_scale"]),
        per_row=True,
    ),
]
Power = Annotated[
    Any,
    Argument(
        "float",
        N_("a finite number, at least 1, whole or not"),
        lambda draw: draw.random.choice((3, 5)) if draw.whole else abs(draw.number()),
    ),
]


@chapter.exercise(
    task=N_(
        "Find the p-norm, a measure of a vector's length. p = 1 adds up the sizes of its "
        "entries, and p = 2 gives the ordinary distance.\n\n"
        "    norm = (sum of |v[i]|^p)^(1/p), where ^ stands for a power"
    ),
    returns=NUMBER,
    by_hand={"v": [3.0, -4.0], "p": 2.0},
    hints=[
        N_("Try it on paper for p = 1 and p = 3, with a negative entry. What must come first?"),
        N_("There are four steps: absolute values, the power p, the sum, and the p-th root."),
        N_("The p-th root is the power 1/p. `**` binds tighter than `/`, so mind the brackets."),
    ],
    cases={
        "delivery": {"v": lambda draw: symbolic.residuals(draw["y"], draw["y_pred"]), "p": 1.0},
        "few-rows": {"p": 3.0},
        "p-1": {"p": 1.0},
        "p-1.5": {"p": 1.5},
        "all-negative": {"v": lambda draw: [-abs(draw.number()) for _ in range(3)]},
        "none-positive": {"v": lambda draw: [-abs(draw.number()), 0.0, -abs(draw.number())]},
        "p-12": {"p": 12.0},
        "zero-vector": {"v": lambda draw: [0.0] * draw["n"]},
    },
    corners={"one-entry": {"v": [-2.5]}},
    wrong=[
        Slip("missing-root", lambda c: c.right**c.p),
        Slip("missing-root", lambda c: c.right**c.p / c.p),
        Slip("extra-root", lambda c: c.right ** (1 / c.p)),
        Slip("extra-root", lambda c: c.right**0.5),
        Slip("misplaced-root", lambda c: c.but(p=1)),
        Slip("missing-abs", lambda c: (c.v**c.p).sum() ** (1 / c.p)),
        Slip("missing-abs", lambda c: abs((c.v**c.p).sum()) ** (1 / c.p)),
        Slip("missing-abs", lambda c: abs(c.v.sum())),
        Slip("mean-not-sum", lambda c: c.right / c.n ** (1 / c.p)),
        Slip("ignored-argument", lambda c: c.but(p=2)),
    ],
)
def lp_norm(v: Vector, p: Power) -> Any:
    return sum(abs(entry) ** p for entry in v) ** (1 / p)
