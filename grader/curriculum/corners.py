"""Degenerate data, on which a shortcut such as `if r.sum() == 0` goes wrong. Sums are exact."""

from grader.curriculum.draw import Scenario

_X = [[2.0, 1.5], [-2.0, -3.0], [2.0, 4.0], [-2.0, -2.5]]
_Y = [3.0, -1.25, 0.0, -1.75]

# Every column sums to 0, and so do y, w and the residuals: db is 0, and dw is not.
BALANCED: Scenario = {"d": 2, "X": _X, "y": _Y, "b": 0.0, "w": [1.5, -1.5]}
# Here dw is 0, and db is not. X is as above, which exposes a cache that looks at X alone.
CONSTANT_Y: Scenario = {"d": 2, "X": _X, "y": [4.5] * 4, "b": 1.5, "w": [0.0, 0.0]}
REPEATS: Scenario = {
    "d": 1,
    "X": [[4.0], [1.5], [1.5], [1.5], [0.0]],
    "y": [0.0, 2.5, 2.5, -3.0, 7.0],
}
ZERO_FEATURE: Scenario = {"d": 2, "X": [[0.0, 1.5], [0.0, -2.0], [0.0, 4.0]]}

# One name ends another, two differ only far in, and one means something as a pattern.
NAMES = ["female", "male", "north-east side 1", "north-east side 2", "hill (old)"]

OF_FULL_RANK = {"balanced": BALANCED, "constant-y": CONSTANT_Y, "repeated-rows": REPEATS}
OF_ANY_RANK = {**OF_FULL_RANK, "zero-feature": ZERO_FEATURE}
OF_ERRORS: dict[str, Scenario] = {
    "never-too-low": {"y": [1.0, 2.0, 5.0], "y_pred": [1.0, 4.0, 5.5]},
    "constant-error": {"y": [1.0, 2.0, 5.0], "y_pred": [-0.5, 0.5, 3.5]},
    "same-values": {"y": [1.0, 2.0, 5.0], "y_pred": [2.0, 5.0, 1.0]},
    "zero-predictions": {"y": [1.0, 2.0, 5.0], "y_pred": [0.0] * 3},
}
