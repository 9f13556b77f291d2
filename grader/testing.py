"""For the tests of an instructor's own exercises: our comparison, and the symbolic model."""

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from grader.judging.compare import NUMBERS, close, largest, leaves, shape, tolerance_for
from grader.language import _
from grader.symbolic.regression import Regression

if TYPE_CHECKING:
    from grader.symbolic.model import Model

__all__ = ["Regression", "assert_close", "model"]

arguments: list[Any] = []  # of the student's latest call, kept by whoever runs the tests


class Misuse(BaseException):
    """A fault of the test, whatever the student wrote. `pytest.raises` is not to swallow it."""


class BadExpectation(ValueError):
    """The test's fault, unless it made the expected value from another of the student's results."""


class Mismatch(AssertionError):
    def __init__(self, message: str, got: Any, expected: Any) -> None:
        super().__init__(message)
        self.got, self.expected = got, expected


def model(d: int) -> "Model":
    """Linear regression on `d` features, in SymPy's symbols."""
    from grader.symbolic.model import model

    return model(d)


def assert_close(got: Any, expected: Any, *, digits: int = 8) -> None:
    """The same shape, then the same values, to so many digits of the largest one.

    A list does for an array. The parts of a tuple are compared each at its own scale. A result
    near zero is held to the size of the arguments that the student's function was last given.
    """
    mine, theirs = _as_lists(got), _as_lists(expected)
    if not all(type(leaf) in NUMBERS and math.isfinite(leaf) for leaf in leaves(theirs)):
        raise BadExpectation(
            f"`assert_close` expects finite numbers, but was given {expected!r:.100}"
        )
    data = [each for each in arguments if not isinstance(each, int)]  # counts and seeds are not
    size = largest([theirs, _as_lists(data)])
    in_parts = isinstance(expected, tuple) and type(mine) is list and len(mine) == len(theirs)
    for part, due in zip(mine, theirs) if in_parts else [(mine, theirs)]:
        if not close(part, due, tolerance_for(due, digits, size)):
            raise Mismatch(_difference(part, due), got, expected)


def _difference(got: Any, expected: Any) -> str:
    found, due = shape(got), shape(expected)
    if found is None or due is None or found == due:
        return _("The result is not the expected one.")
    return _("The shape is {found}, where {due} is expected.").format(found=found, due=due)


def _as_lists(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic) and value.dtype.char in "dlq?":
        return value.tolist()
    if hasattr(value, "tolist") and not isinstance(value, np.longdouble | np.clongdouble):
        return _as_lists(value.tolist())
    if isinstance(value, list | tuple):
        return [_as_lists(item) for item in value]
    if isinstance(value, Mapping):
        return {key: _as_lists(item) for key, item in value.items()}
    if isinstance(value, complex) and abs(value.imag) <= 1e-12 * abs(value.real):
        return value.real
    is_other_number = type(value) not in NUMBERS and hasattr(value, "__float__")
    return float(value) if is_other_number else value
