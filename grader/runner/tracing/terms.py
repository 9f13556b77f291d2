"""Unknowns that record the arithmetic done with them, and refuse every question."""

import math
from collections.abc import Callable
from typing import Any, NoReturn

import numpy as np

from grader.runner.tracing.recording import MAX_STEPS

NUMBERS = (int, float, np.integer, np.floating, np.bool_)

# A child traces one call, so these last as long as it does.
steps: list[Any] = []
refusals: list[Exception] = []  # kept, since NumPy may swallow an exception


class LooksAtValues(Exception):
    pass


class KeepsState(Exception):
    pass


class Unsupported(Exception):
    pass


def refuse(kind: type[Exception] = Unsupported) -> NoReturn:
    refusals.append(kind())
    raise refusals[-1]


class Opaque:
    def _refuse(self, *_arguments: object) -> NoReturn:
        refuse(LooksAtValues)

    __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = __bool__ = __hash__ = _refuse
    __int__ = __float__ = __complex__ = __round__ = __repr__ = __str__ = __format__ = _refuse


def _arithmetic(operation: str, reflected: bool = False) -> Callable[["Term", Any], Any]:
    def method(self: "Term", other: Any) -> Any:
        if not isinstance(other, (Term, *NUMBERS)):
            return NotImplemented
        left, right = (lift(other), self) if reflected else (self, lift(other))
        return Term((operation, left.index, right.index))

    return method


class Term(Opaque):
    def __init__(self, step: Any) -> None:
        if len(steps) == MAX_STEPS:
            refuse()
        self.index = len(steps)
        steps.append(step)

    __add__, __radd__ = _arithmetic("add"), _arithmetic("add", True)
    __sub__, __rsub__ = _arithmetic("sub"), _arithmetic("sub", True)
    __mul__, __rmul__ = _arithmetic("mul"), _arithmetic("mul", True)
    __truediv__, __rtruediv__ = _arithmetic("truediv"), _arithmetic("truediv", True)
    __pow__, __rpow__ = _arithmetic("pow"), _arithmetic("pow", True)

    def __neg__(self) -> Any:
        return self * -1

    def __pos__(self) -> "Term":
        return self

    def __abs__(self) -> "Term":
        return Term(("abs", self.index, self.index))

    # NumPy looks for methods of these names in an array of objects.
    fabs, conjugate = __abs__, __pos__

    def sqrt(self) -> Any:
        return self**0.5


def lift(value: Any) -> Term:
    if isinstance(value, Term):
        return value
    if not isinstance(value, NUMBERS) or not math.isfinite(value):
        refuse()
    return Term(float(value))


UNSET = Opaque()  # what `np.empty` holds


def is_traced(value: Any) -> bool:
    return isinstance(value, np.ndarray) and value.dtype == object


def settled(value: Any) -> Any:
    """An array of objects stands for one of floats, so it may hold terms alone.

    An integer in it would stay one, and an empty or 0-d array would behave unlike the real one.
    """
    if type(value) is set and not all(isinstance(each, int | np.integer | str) for each in value):
        refuse()  # its order could follow addresses
    if is_traced(value):
        if not value.size or not value.ndim:
            refuse()
        for place, entry in enumerate(value.flat):
            if not isinstance(entry, Term) and entry is not UNSET:
                value.flat[place] = lift(entry)
    return value
