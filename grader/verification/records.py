"""Fits and verdicts as plain data, for JSON."""

import math
from collections.abc import Sequence
from typing import Any

from grader.verification.claims import Claim
from grader.verification.descent import Descent
from grader.verification.fit import Fit, Prediction, Vector
from grader.verification.numbers import Real, fraction, square_root, to_float
from grader.verification.ruling import verdict

MOST_ROWS = 1000  # beyond these, the fields with a value a row are null


def of_fit(fit: Fit, descent: Descent, points: Sequence[Prediction]) -> dict[str, Any]:
    matrix, side = fit.regression.normal_equations()
    names = fit.data.feature_names
    return {
        **_problem(fit),
        **_twice("theta", fit.theta),
        "null_directions": [_exact(direction) for direction in fit.family.directions],
        "dependences": [
            {
                "column": names[j - 1],
                "constant": fraction(constant),
                "weights": {name: fraction(w) for name, w in zip(names, weights) if w},
            }
            for j, (constant, *weights) in fit.dependences.items()
        ],
        "normal_equations": {"matrix": [_exact(row) for row in matrix], "side": _exact(side)},
        **_rows(fit, fit.theta),
        "sse": _number(fit.sse),
        "mae": _number(fit.mae),
        "mse": _number(fit.mse),
        "rmse": _number(square_root(fit.mse)),
        "r_squared": None if fit.r_squared is None else _number(fit.r_squared),
        "max_learning_rate": fit.max_learning_rate,
        "at": [
            {
                "x": _numbers(at.x),
                "prediction": _number(at.value),
                "prediction_exact": fraction(at.value),
                "fixed": at.fixed,
                "extrapolation": bool(at.outside),
            }
            for at in points
        ],
        "descent": {
            "lr": _number(descent.lr),
            "path": [_numbers(theta) for theta in descent.path],
            "losses": _numbers(descent.losses),
        },
    }


def of_claim(claim: Claim) -> dict[str, Any]:
    fit = claim.fit
    return {
        "status": claim.status,
        "accepted": claim.accepted,
        "message": verdict(claim).text,
        **_problem(fit),
        **_twice("claim", claim.theta),
        **_twice("nearest", claim.solution),
        **_twice("theta", fit.theta),
        **_rows(fit, claim.theta),
        "sse": _number(claim.sse),
        "least_sse": _number(fit.sse),
        "mse": _number(claim.sse / fit.data.n),
        "least_mse": _number(fit.mse),
        "failed_equations": [
            {"equation": index, "left": _number(left), "right": _number(right)}
            for index, (left, right) in claim.failures.items()
            if claim.status == "wrong"
        ],
    }


def _problem(fit: Fit) -> dict[str, Any]:
    return {
        "features": fit.data.feature_names,
        "target": fit.data.target.name,
        "n": fit.data.n,
        "rank": fit.solutions.rank,
        "unique": fit.solutions.unique,
    }


def _rows(fit: Fit, theta: Vector) -> dict[str, Any]:
    if fit.data.n > MOST_ROWS:
        return {"predictions": None, "residuals": None}
    predicted = fit.predictions(range(fit.data.n), theta)
    residuals = [fit.data.target[i] - value for i, value in enumerate(predicted)]
    return {"predictions": _numbers(predicted), "residuals": _numbers(residuals)}


def _twice(name: str, values: Vector) -> dict[str, Any]:
    return {name: _numbers(values), f"{name}_exact": _exact(values)}


def _exact(values: Vector) -> list[str]:
    return list(map(fraction, values))


def _numbers(values: Sequence[Real]) -> list[float | None]:
    return list(map(_number, values))


def _number(value: Real) -> float | None:
    """JSON has no infinity."""
    return number if math.isfinite(number := to_float(value)) else None
