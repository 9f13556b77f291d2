"""An exercise's cases: the same scenarios give the practice cases and the hidden ones."""

from collections.abc import Collection, Iterator
from random import Random
from typing import Any, Literal, NamedTuple

from grader import symbolic
from grader.curriculum.draw import Draw, Scenario, Unfair
from grader.curriculum.examples import EXAMPLES, Example
from grader.curriculum.exercise import Exercise

Kind = Literal["ordinary", "integers", "edge"]

BY_HAND = "by-hand"
PRACTICE_SEED = "practice"
HIDDEN_USUAL = 3  # how many of the usual scenarios a secret picks
MAX_DRAWS = 20_000

USUAL: dict[str, Scenario] = {
    "few-rows": {"n": 4, "d": 2, "digits": 2},
    "mixed-signs": {"n": 7, "d": 4},
    "one-feature": {"d": 1},
    "many-rows": {"n": lambda draw: draw.random.randint(17, 23), "d": 2},
    "ties-and-zeros": {"n": 6, "d": 2, "ties": True},
    # Small values with many digits expose rounding, and an epsilon added for safety.
    "small-values": {"n": 5, "d": 2, "x_scale": 0.1, "y_scale": 0.001, "digits": 9},
    "large-values": {"n": 5, "d": 3, "x_scale": 20, "y_scale": 1000, "digits": 6},
}


class Inputs(NamedTuple):
    name: str
    kind: Kind
    args: dict[str, Any]
    digits: int = 8


class _Plan(NamedTuple):
    name: str
    kind: Kind
    scenario: Scenario
    whole: Collection[str] = ()  # the arguments that hold integers


def by_hand_inputs(exercise: Exercise) -> Inputs:
    return Inputs(
        BY_HAND, "ordinary", {name: exercise.by_hand[name] for name in exercise.arguments}
    )


def visible_inputs(exercise: Exercise) -> list[Inputs]:
    return [
        by_hand_inputs(exercise),
        *_worked_examples(exercise),
        *(_drawn(exercise, each, PRACTICE_SEED) for each in _scenarios(exercise)),
    ]


def hidden_inputs(exercise: Exercise, secret: str) -> list[Inputs]:
    """The visible cases find honest slips, and these find memorised answers, so fewer will do."""
    scenarios = [each for each in _scenarios(exercise) if each.name not in exercise.corners]
    random = Random(f"{exercise.name} {secret}")
    random.shuffle(scenarios)  # a case's position must not give away a flag
    spare = [each for each in scenarios if each.name in USUAL][HIDDEN_USUAL:]
    spare += [each for each in scenarios if each.name.startswith("integers-")][1:]
    kept = [each for each in scenarios if each not in spare]
    kept.sort(key=lambda each: each.kind != "ordinary")
    return [_drawn(exercise, each, f"secret {secret}") for each in kept]


def _drawn(exercise: Exercise, plan: _Plan, seed: str) -> Inputs:
    return Inputs(
        plan.name, plan.kind, _draw(exercise, plan.scenario, seed + plan.name, plan.whole)
    )


def _scenarios(exercise: Exercise) -> Iterator[_Plan]:
    arguments = exercise.arguments
    has_table = any(name.startswith("X") for name in arguments)
    ordinary = {name: each for name, each in USUAL.items() if has_table or name != "one-feature"}
    for name in ordinary | dict(exercise.cases):
        if name not in exercise.skip and name not in EXAMPLES:
            yield _Plan(name, "ordinary", {**USUAL.get(name, {}), **exercise.cases.get(name, {})})
    for name, scenario in exercise.corners.items():
        yield _Plan(name, "ordinary", scenario)

    measured = [name for name, argument in arguments.items() if argument.measured]
    # Integers go wrong where they must hold a float, so each argument in turn stays one.
    wholes = {f"integers-but-{name}": {*measured} - {name} for name in measured if measured[1:]}
    for name, whole in (wholes | ({"integers": {*measured}} if measured else {})).items():
        yield _Plan(name, "integers", exercise.in_integers, whole)

    for name, scenario in exercise.edges.items():
        yield _Plan(name, "edge", scenario)


def _worked_examples(exercise: Exercise) -> Iterator[Inputs]:
    names = exercise.arguments.keys()
    for name, example in EXAMPLES.items():
        has_its_data = names & {"X", "y"} or "x" in names
        fits = "x" not in names or len(example.columns) == 2
        if name in exercise.cases or (has_its_data and fits and name not in exercise.skip):
            scenario = {
                **_scenario_of(example, one_slope="X" not in names),
                **exercise.in_examples,
                **exercise.cases.get(name, {}),
            }
            yield Inputs(name, "ordinary", _draw(exercise, scenario, name), example.digits)


def _scenario_of(example: Example, one_slope: bool) -> Scenario:
    theta = symbolic.Regression.of(example.X, example.y).minimisers.shortest
    X = [[float(value) for value in row] for row in example.X]
    b, *w = map(float, theta)
    return {
        "example": example,
        "n": len(X),
        "d": len(w),
        "X": X,
        "X_train": X,
        "x": [row[0] for row in X],
        "y": [float(value) for value in example.y],
        "y_pred": [float(value) for value in symbolic.predictions(example.X, theta)],
        "b": b,
        "w": w[0] if one_slope else w,
        "lr": example.lr,
    }


def _draw(
    exercise: Exercise, scenario: Scenario, seed: str, whole: Collection[str] = ()
) -> dict[str, Any]:
    random = Random(f"{exercise.name} {seed}")
    recipes = {name: argument.draw for name, argument in exercise.arguments.items()}
    for _attempt in range(MAX_DRAWS):
        draw = Draw(random, {**recipes, **scenario}, whole)
        try:
            return {name: draw[name] for name in exercise.arguments}
        except Unfair:
            continue
    raise RuntimeError(f"a scenario of {exercise.name} allows no fair case")
