"""The functions that traced code may use: each does to terms what it does to floats."""

import builtins
import functools
import math
import operator
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from grader import cofactors
from grader.runner.tracing.terms import UNSET, Opaque, Term, is_traced, lift, refuse, settled

NUMPY = """
    array asarray asanyarray ascontiguousarray copy atleast_1d atleast_2d zeros ones full eye
    identity zeros_like ones_like full_like arange diag fill_diagonal vander tile repeat
    concatenate stack hstack vstack column_stack append insert delete block pad take
    split array_split
    reshape ravel squeeze transpose expand_dims flip shape size ndim where unique
    add subtract multiply divide negative square power sqrt abs fabs reciprocal
    sum prod cumsum cumprod mean average var std dot vdot inner outer matmul trace diff
    min max all any ptp
"""
ARRAY_METHODS = """
    astype copy tolist item fill reshape ravel flatten squeeze transpose sum prod cumsum mean var
    std dot trace min max any all
"""
ARRAY_FACTS = ("shape", "size", "ndim", "T")
KEYWORDS = "axis dtype copy keepdims ddof ord shape ndmin increasing N k weights values obj"
# Of these, the ones that compare or convert are refused by the terms themselves.
BUILTINS = """
    len range zip enumerate reversed map filter iter next slice list tuple dict set sum abs pow
    min max sorted any all round ValueError
"""


class Tool(Opaque):
    """Opaque, since it must not compare or print unlike the function that it stands for."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function

    def __call__(self, *args: Any, **keywords: Any) -> Any:
        return settled(self.function(*args, **keywords))


class Joiner(Opaque):
    """`np.c_` and `np.r_`."""

    def __init__(self, real: Any) -> None:
        self._real = real

    def __getitem__(self, key: Any) -> Any:
        return on_arrays(self._real.__getitem__, key)


def _as_float(value: Any = 0.0) -> Any:
    return value if isinstance(value, Term) else float(value)


FLOAT = Tool(_as_float)
SILENCE = Tool(lambda *values, sep="", end="", flush=False: None)  # for `print`


def on_arrays(function: Callable[..., Any], *args: Any, **keywords: Any) -> Any:
    """Call NumPy, with arrays of terms wherever it would make new arrays of floats."""
    too_many = isinstance(function, np.ufunc) and len(args) > function.nin  # one is the output
    if too_many or keywords.keys() - KEYWORDS.split():
        refuse()
    parts = list(_parts([args, list(keywords.values())]))
    has_terms = any(isinstance(part, Term) or is_traced(part) for part in parts)

    def real(argument: Any) -> Any:
        if argument is FLOAT or (type(argument) is str and argument in ("float", "float64")):
            return object if has_terms else float
        # Text, or a type, could ask for another dtype, a memory layout or the caller's variables.
        is_kind = argument is int or argument is bool
        if not is_kind and any(type(part) is str or callable(part) for part in _parts(argument)):
            refuse()
        return argument

    result = function(*map(real, args), **{name: real(each) for name, each in keywords.items()})
    for part in parts:
        settled(part)  # it may have been written to
    if is_traced(result) and not has_terms:
        refuse()
    is_new = isinstance(result, np.ndarray) and not any(
        np.may_share_memory(result, part) for part in parts if isinstance(part, np.ndarray)
    )
    return result.astype(object) if is_new and result.dtype == float else result


def _parts(value: Any) -> Iterator[Any]:
    if type(value) in (list, tuple):
        for item in value:
            yield from _parts(item)
    else:
        yield value


def _empty(zeros: Callable[..., Any], *args: Any, **keywords: Any) -> Any:
    array = on_arrays(zeros, *args, **keywords)
    if not is_traced(array):
        refuse()
    array.fill(UNSET)
    return array


def _einsum(subscripts: str, *arrays: Any) -> Any:
    return on_arrays(functools.partial(np.einsum, subscripts), *arrays)


def _inverse(matrix: Any) -> Any:
    if np.ndim(matrix) != 2:
        refuse()
    rows = [[lift(entry) for entry in row] for row in matrix]
    return np.array(cofactors.inverse(rows))


def _total(values: Any) -> Term:
    return lift(sum(map(lift, values)))


def _length(*values: Any) -> Any:
    return _total(value * value for value in map(lift, values)).sqrt()


@functools.cache
def stand_ins() -> dict[int, Any]:
    """By the `id` of the real thing. Made before any student's code can replace one."""
    numpy = [*(getattr(np, name) for name in NUMPY.split()), np.linalg.norm]
    plain = [
        *(getattr(builtins, name) for name in BUILTINS.split()),
        *(operator.add, operator.sub, operator.mul, operator.truediv, functools.reduce),
        *(math.ceil, math.floor),
    ]
    rewritten: dict[Any, Callable[..., Any]] = {
        **{function: functools.partial(on_arrays, function) for function in numpy},
        **{function: function for function in plain},
        np.empty: functools.partial(_empty, np.zeros),
        np.empty_like: functools.partial(_empty, np.zeros_like),
        str: lambda label: str(label) if isinstance(label, str) else refuse(),
        np.einsum: _einsum,
        np.linalg.inv: _inverse,
        np.linalg.solve: lambda matrix, side: _inverse(matrix) @ np.asarray(side),
        math.sqrt: lambda value: lift(value).sqrt(),
        math.fabs: lambda value: abs(lift(value)),
        math.pow: lambda base, exponent: lift(base) ** exponent,
        math.fsum: _total,
        math.hypot: _length,
    }
    return {
        **{id(real): Tool(function) for real, function in rewritten.items()},
        **{id(real): FLOAT for real in (float, np.float64)},
        **{id(real): real for real in (int, bool)},
        **{id(real): Joiner(real) for real in (np.c_, np.r_)},
    }
