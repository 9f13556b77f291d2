from typing import Annotated, Any

from grader import symbolic
from grader.curriculum import corners
from grader.curriculum.arguments import (
    ARRAY,
    CONSTANTS,
    NUMBER,
    PREDICTIONS,
    Feature,
    Features,
    Intercept,
    Observed,
    Predicted,
    Slope,
    Weights,
)
from grader.curriculum.exercise import Argument, Chapter, Result
from grader.curriculum.slips import Slip
from grader.language import N_

chapter = Chapter(
    "ex01_residuals",
    N_("Predictions and residuals"),
    lesson=N_(
        "A linear model predicts a number from features. Each feature $x_j$ has a weight "
        "$w_j$, and the intercept $b$ is the prediction where all features are 0.\n\n"
        "$$\\hat y_i = b + w_1 x_{i1} + \\dots + w_d x_{id}$$\n\n"
        "A residual tells how far an observed value lies above its prediction.\n\n"
        "$$r_i = y_i - \\hat y_i$$"
    ),
)

PREDICTION_SLIPS = [
    Slip("missing-intercept", lambda c: c.but(b=0)),
    Slip("sign-flipped", lambda c: c.but(b=-c.b)),
    Slip("sign-flipped", lambda c: c.but(w=-c.w)),
    Slip("early-return", lambda c: c.right[0]),
]


@chapter.exercise(
    task=N_("Predict with a straight line, at every value of x.\n\n    y_pred[i] = b + w * x[i]"),
    returns=PREDICTIONS,
    by_hand={"x": [1.0, 2.0, 4.0], "b": 3.0, "w": 2.0},
    hints=[
        N_("Work out one prediction on paper: start at b, and add w for each unit of x."),
        N_("A NumPy array times a number multiplies every element, so you need no loop."),
        N_("Scale the whole array by the slope, then add the intercept, and return that."),
    ],
    cases={"fuel": {"x": [4.0], "b": 34.0, "w": -4.6}},
    corners={"at-zero": {"x": [0.0] * 2}, "level": {"w": 0.0}, "all-zero": {"b": 0.0, "w": 0.0}},
    wrong=PREDICTION_SLIPS,
)
def predict_line(x: Feature, b: Intercept, w: Slope) -> Any:
    return symbolic.predictions([[value] for value in x], [b, w])


@chapter.exercise(
    task=N_(
        "Predict from several features, for every row of X.\n\n"
        "    y_pred[i] = b + w[0] * X[i, 0] + ... + w[d-1] * X[i, d-1]"
    ),
    returns=PREDICTIONS,
    by_hand={"X": [[1.0, 2.0], [3.0, 0.0], [0.0, 1.0]], "b": 1.0, "w": [2.0, 3.0]},
    hints=[
        N_("Each row gives one number: its features times their weights, added up, plus b."),
        N_("Multiplying pairs and adding them up is a dot product. You need one for each row."),
        N_("The operator `@` multiplies an (n, d) matrix by a (d,) vector, and gives shape (n,)."),
    ],
    cases={
        "one-row": {"n": 1},
        "wide": {"n": 2, "d": 4},
        "square": {"n": 3, "d": 3},
        "constant-features": CONSTANTS,
    },
    corners=corners.OF_ANY_RANK,
    wrong=[
        *PREDICTION_SLIPS,
        Slip("wrong-product", lambda c: c.X * c.w + c.b),
        Slip("wrong-axis", lambda c: (c.X * c.w).sum() + c.b),
        Slip("wrong-axis", lambda c: (c.X * c.w).sum(axis=0) + c.b),
        Slip("mean-not-sum", lambda c: c.but(w=c.w / c.d)),
        Slip("accumulator-not-reset", lambda c: c.but(b=0).cumsum() + c.b),
        Slip("accumulator-not-reset", lambda c: c.right.cumsum()),
        Slip("swapped-outputs", lambda c: c.but(b=c.w[-1], w=[c.b, *c.w[:-1]])),
        Slip("swapped-outputs", lambda c: c.but(b=c.w[0], w=[*c.w[1:], c.b])),
        Slip("off-by-one", lambda c: c.but(w=[0, *c.w[1:]])),
        Slip("off-by-one", lambda c: c.but(w=[*c.w[:-1], 0])),
    ],
)
def predict(X: Features, b: Intercept, w: Weights) -> Any:
    return symbolic.predictions(X, [b, *w])


@chapter.exercise(
    task=N_(
        "Find each row's residual: how far the observed value lies above the prediction.\n\n"
        "    residual[i] = y[i] - y_pred[i]"
    ),
    returns=Result(ARRAY, N_("shape (n,): a residual for each row")),
    by_hand={"y": [3.0, 5.0, 4.0], "y_pred": [2.0, 7.0, 4.0]},
    hints=[
        N_("A residual is positive where the model predicted too little. Keep its sign."),
        N_("Subtracting two arrays of one shape works element by element, and makes a new array."),
    ],
    cases={"one-row": {"n": 1}},
    corners=corners.OF_ERRORS,
    wrong=[Slip("early-return", lambda c: c.right[0])],
)
def residuals(y: Observed, y_pred: Predicted) -> Any:
    return symbolic.residuals(y, y_pred)


Factor = Annotated[
    Any, Argument("float", N_("what every x is multiplied by; never 0"), lambda draw: draw.number())
]


@chapter.exercise(
    task=N_(
        "Find the slope for a change of units. Every x is multiplied by factor, as when "
        "kilometres become metres. The new slope must give the same predictions as w gave "
        "before. The intercept stays as it is."
    ),
    returns=NUMBER,
    by_hand={"w": 2.0, "factor": 1000.0},
    hints=[
        N_("If a delivery takes 2 minutes for each kilometre, how long does it take for a metre?"),
        N_("The new slope times the new x must equal the old slope times the old x."),
        N_("Write that equation with the new x as factor times x, and solve it for the new slope."),
    ],
    cases={
        "fuel": {"w": -4.6, "factor": 1000.0},
        "shrinking": {"factor": lambda draw: abs(draw.number(0.01))},
        "reversing": {"factor": lambda draw: -abs(draw.number())},
    },
    corners={
        "level": {"w": 0.0},
        "same-units": {"factor": 1.0},
        "millionth": {"factor": 1e-6},
        "mirrored": {"w": -1.0, "factor": -1.0},
    },
    in_integers={"w": lambda draw: draw.random.choice((5, 7, -11, 13))},
    skip=["few-rows", "many-rows", "ties-and-zeros"],
    wrong=[
        Slip(
            None,
            lambda c: c.w * c.factor,
            N_("Your slope grows with x, but it must make up for the change in x."),
        )
    ],
)
def rescale_slope(w: Slope, factor: Factor) -> Any:
    # The new line, at x = factor, must predict what the old one does at x = 1.
    [[_one, multiplier]] = symbolic.design_matrix([[factor]])
    return symbolic.solve([[multiplier]], symbolic.predictions([[1]], [0, w])).shortest[0]
