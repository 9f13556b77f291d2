"""Whether a result is right: its shape first, then its values. A result may be any plain data."""

import math
from collections.abc import Iterator
from operator import mul
from typing import Any

from grader.curriculum.exercise import Result
from grader.judging.key import Case
from grader.runner.protocol import SET

NUMBERS = (float, int, bool)
BASIS_TOLERANCE = 1e-8  # relative to each vector's length
INDEPENDENCE = 1e-6
# A result near zero is held to the digits of a result this share of the problem's size.
SMALLEST_SHARE = 1e-3


def is_right(returns: Result, case: Case, got: Any) -> bool:
    if returns.form == "any-minimiser":
        return is_minimiser(case, got)
    return same(returns, got, case.expected, case.tolerances)


def same(returns: Result, got: Any, want: Any, tolerances: list[float]) -> bool:
    if returns.form == "any-basis":
        return _same_span(got, want)
    if not returns.parts:
        return close(got, want, tolerances[0])
    if type(got) is not list or type(want) is not list or len(got) != len(want):
        return False
    if returns.form == "indices":
        return all(map(_same_members, got, want))
    return all(map(close, got, want, tolerances))


def close(got: Any, want: Any, tolerance: float) -> bool:
    """The same shape, and every number within the tolerance; NaN is close to nothing."""
    if type(want) is list:
        if type(got) is not list or len(got) != len(want):
            return False
        for mine, theirs in zip(got, want):
            if type(mine) is float and type(theirs) is float:  # the usual case, without a call
                if not -tolerance <= mine - theirs <= tolerance:
                    return False
            elif not close(mine, theirs, tolerance):
                return False
        return True
    if type(want) is dict:
        return (
            type(got) is dict
            and got.keys() == want.keys()
            and all(close(got[key], want[key], tolerance) for key in want)
        )
    return type(got) in NUMBERS and bool(abs(got - want) <= tolerance)


def is_minimiser(case: Case, theta: Any) -> bool:
    """All minimisers make the same predictions, so this one must make the key's."""
    X, y = case.args[:2]
    if not _is_vector(theta, len(case.expected)):
        return False
    db, *dw = (mine - theirs for mine, theirs in zip(theta, case.expected))
    tolerance = max(case.tolerances[0], BASIS_TOLERANCE * max(map(abs, y)))
    return all(abs(db + _dot(row, dw)) <= tolerance for row in X)


def tolerance_for(want: Any, digits: int, problem_size: float) -> float:
    return 10.0**-digits * max(largest(want), SMALLEST_SHARE * problem_size)


def largest(value: Any) -> float:
    numbers = (leaf for leaf in leaves(value) if type(leaf) in NUMBERS and math.isfinite(leaf))
    return float(max(map(abs, numbers), default=0))


def leaves(value: Any) -> Iterator[Any]:
    if type(value) in (list, dict):
        for item in value.values() if type(value) is dict else value:
            yield from leaves(item)
    else:
        yield value


def shape(value: Any) -> tuple[int, ...] | None:
    """As NumPy would give it, or None for anything but a regular array of numbers."""
    if type(value) is not list:
        return () if type(value) in NUMBERS else None
    inner = {shape(item) for item in value} or {()}
    only = inner.pop()
    return None if inner or only is None else (len(value), *only)


def _members(value: Any) -> Any:
    return value.get(SET) if type(value) is dict else value


def _same_members(got: Any, want: Any) -> bool:
    got = _members(got)
    return _is_vector(got, len(want)) and sorted(got) == sorted(want)


def _is_vector(value: Any, length: int) -> bool:
    return (
        type(value) is list
        and len(value) == length
        and all(type(entry) in NUMBERS and math.isfinite(entry) for entry in value)
    )


def _same_span(got: Any, want: list[list[float]]) -> bool:
    got = _members(got)
    if not want:
        return type(got) is list and not list(leaves(got))
    if type(got) is not list or len(got) != len(want):
        return False
    if not all(_is_vector(row, len(want[0])) for row in got):
        return False
    span = _orthonormal(want)
    return len(_orthonormal(got)) == len(want) and all(
        math.hypot(*_remainder(row, span)) <= BASIS_TOLERANCE * math.hypot(*row) for row in got
    )


def _orthonormal(rows: list[list[float]]) -> list[list[float]]:
    basis: list[list[float]] = []
    for row in rows:
        rest = _remainder(row, basis)
        if (length := math.hypot(*rest)) > INDEPENDENCE * math.hypot(*row):
            basis.append([entry / length for entry in rest])
    return basis


def _remainder(vector: list[float], basis: list[list[float]]) -> list[float]:
    for unit in basis:
        along = _dot(vector, unit)
        vector = [entry - along * part for entry, part in zip(vector, unit)]
    return vector


def _dot(one: list[float], other: list[float]) -> float:
    return float(sum(map(mul, one, other)))
