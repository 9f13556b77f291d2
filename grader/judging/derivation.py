"""Makes the answer key, by running each reference on exact fractions. Floats come last."""

import math
import warnings
from typing import Any

from grader import symbolic
from grader.curriculum import EXERCISES
from grader.curriculum.cases import Inputs, hidden_inputs, visible_inputs
from grader.curriculum.data import exact
from grader.curriculum.exercise import Exercise
from grader.curriculum.slips import Given, Slip, as_lists, general_slips
from grader.judging.compare import is_right, largest, leaves, tolerance_for
from grader.judging.key import Case, WrongModel


def visible_cases(name: str) -> list[Case]:
    return [case_of(EXERCISES[name], inputs) for inputs in visible_inputs(EXERCISES[name])]


def hidden_cases(name: str, secret: str) -> list[Case]:
    return [case_of(EXERCISES[name], inputs) for inputs in hidden_inputs(EXERCISES[name], secret)]


def case_of(exercise: Exercise, inputs: Inputs) -> Case:
    data = {
        name: exact(value)
        for name, value in inputs.args.items()
        if exercise.arguments[name].measured or isinstance(value, float)
    }
    args = list(inputs.args.values())
    try:
        expected = _plain(exercise.reference(**{**inputs.args, **data}))
    except ValueError:
        if inputs.kind != "edge":
            raise
        return Case(inputs.name, inputs.kind, args, None, [])
    size = largest([expected, [inputs.args[name] for name in data]])
    tolerances = [
        tolerance_for(part, inputs.digits, size)
        for part in (expected if exercise.returns.parts else [expected])
    ]
    singular = "X" in data and not symbolic.Regression.of(data["X"]).minimisers.unique
    return Case(inputs.name, inputs.kind, args, expected, tolerances, singular)


def wrong_models(name: str, cases: list[Case]) -> list[WrongModel]:
    exercise = EXERCISES[name]
    cases = [case for case in cases if case.kind == "ordinary"]
    givens = [Given(exercise, dict(zip(exercise.arguments, case.args))) for case in cases]
    models = []
    for slip in (*exercise.wrong, *general_slips(exercise)):
        results = [_prediction(slip, given) for given in givens]
        if any(
            result is not None and not is_right(exercise.returns, case, result)
            for case, result in zip(cases, results)
        ):
            models.append(WrongModel(slip.mistake, slip.detail, results))
    return models


def _prediction(slip: Slip, given: Given) -> Any:
    """A wrong model may divide by zero or overflow, as the mistake itself would."""
    try:
        with warnings.catch_warnings(action="ignore"):
            result = _plain(slip.model(given))
    except (ArithmeticError, ValueError, IndexError, TypeError):
        return None
    return result if all(map(math.isfinite, leaves(result))) else None


def _plain(value: Any) -> Any:
    value = as_lists(value)
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    return value if isinstance(value, int) else float(value)
