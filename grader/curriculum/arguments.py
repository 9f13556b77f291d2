"""The parameters and results that several chapters share."""

from typing import Annotated, Any

from grader.curriculum import data
from grader.curriculum.draw import Draw
from grader.curriculum.exercise import Argument, Result
from grader.language import N_

ARRAY = "np.ndarray"


def _observed(draw: Draw) -> list[float]:
    if "X" in draw:
        return data.observations(draw, draw["X"])
    if "x" in draw:
        return data.observations(draw, data.rows_of([draw["x"]]))
    return draw.column(draw["n"], draw["y_scale"])


def _predicted(draw: Draw) -> list[float]:
    errors = draw.column(len(draw["y"]), draw["y_scale"] / 2)
    predicted = [draw.tidy(value + error) for value, error in zip(draw["y"], errors)]
    draw.require(predicted != draw["y"])
    return predicted


FEATURES = Argument(
    ARRAY, N_("shape (n, d): n rows of d features, no ones"), data.features, per_row=True
)
Features = Annotated[Any, FEATURES]
Feature = Annotated[
    Any,
    Argument(
        ARRAY,
        N_("shape (n,): the feature's values"),
        lambda draw: draw.column(draw["n"], draw["x_scale"]),
        per_row=True,
    ),
]
TrainingFeatures = Annotated[
    Any, Argument(ARRAY, N_("shape (n, d): the training rows"), data.features)
]
Observed = Annotated[
    Any, Argument(ARRAY, N_("shape (n,): the observed values"), _observed, per_row=True)
]
Predicted = Annotated[
    Any, Argument(ARRAY, N_("shape (n,): the predicted values"), _predicted, per_row=True)
]
Intercept = Annotated[
    Any, Argument("float", N_("the intercept"), lambda draw: draw.number(draw["y_scale"]))
]
Slope = Annotated[Any, Argument("float", N_("the slope"), lambda draw: data.slopes(draw)[0])]
Weights = Annotated[Any, Argument(ARRAY, N_("shape (d,): a weight for each feature"), data.slopes)]

CONSTANTS = {"d": 3, "n": 5, "X": data.with_constants}

NUMBER = Result("float", N_("a number"))
PREDICTIONS = Result(ARRAY, N_("shape (n,): a prediction for each row"))
THETA = Result(ARRAY, N_("shape (d + 1,): theta = [b, w1, ..., wd], the intercept first"))
PARAMETERS = Result(
    "tuple[float, np.ndarray]",
    N_("(b, w): the new intercept, a number, and the new weights, of shape (d,)"),
    ("b", "w"),
)
