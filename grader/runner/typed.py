"""Calls that keep their Python types, for tests that look at a result themselves.

Arguments are pickled, since the child has nothing to protect. A result never is.
"""

import math
import pickle
from collections.abc import Callable, Iterable, Mapping, Set
from numbers import Complex, Integral
from typing import Any

import msgspec
import numpy as np

from grader.runner.protocol import Outcome

MAX_BYTES = 3 << 20
MAX_VALUES = 250_000
_NUMERIC = "biufc"  # NumPy's kinds
_COLLECTIONS = {"list": list, "tuple": tuple, "set": set, "dict": dict}


class Opaque:
    """Stands for a result that is no data, or too much of it. It equals nothing."""

    def __init__(self, description: str) -> None:
        self.description = description

    def __repr__(self) -> str:
        return f"<{self.description}>"


def perform_typed(function: Callable[..., Any], pickled: bytes) -> Outcome:
    args, keywords = pickle.loads(pickled)
    given = [*args, *keywords.values()]
    before = [_snapshot(value) for value in given]
    result = pack(function(*args, **keywords))
    return Outcome(result, [i for i, value in enumerate(given) if _snapshot(value) != before[i]])


def _snapshot(value: Any) -> bytes | None:
    if isinstance(value, np.ndarray) and value.dtype.kind in _NUMERIC:
        return repr(value.shape).encode() + value.tobytes()
    return pack(value) if isinstance(value, list | tuple | dict | set | np.ndarray) else None


def pack(value: Any) -> bytes:
    try:
        data = msgspec.msgpack.encode(_Packer().tagged(value))
    except (OverflowError, RecursionError, UnicodeError):
        data = b""
    if 0 < len(data) <= MAX_BYTES:
        return data
    return msgspec.msgpack.encode(["opaque", f"{type(value).__name__}, too large"])


class _Packer:
    room = MAX_VALUES

    def tagged(self, value: Any) -> Any:
        self.room -= 1
        if self.room < 0:
            raise OverflowError
        if value is None or type(value) in (bool, float, str, bytes):
            return value
        if isinstance(value, np.ndarray | np.generic):
            return self._numpy(np.asarray(value), isinstance(value, np.generic))
        if isinstance(value, Integral):
            return ["int", hex(int(value))]
        if isinstance(value, str):
            return str.__str__(value)
        if isinstance(value, Complex):
            number = complex(value)
            return ["complex", number.real, number.imag] if number.imag else number.real
        if isinstance(value, Mapping):
            return ["dict", *map(self.tagged, value.items())]
        if not isinstance(value, type):
            if hasattr(value, "__array__"):  # pandas, SymPy
                return self._numpy(np.asarray(value), False)
            if isinstance(value, Iterable):
                kind = "tuple" if isinstance(value, tuple) else "list"
                return ["set" if isinstance(value, Set) else kind, *map(self.tagged, value)]
            if hasattr(value, "__float__") and getattr(value, "is_real", True):
                return float(value)
        return ["opaque", type(value).__name__[:100]]

    def _numpy(self, array: np.ndarray[Any, Any], is_scalar: bool) -> Any:
        if array.nbytes > MAX_BYTES:
            raise OverflowError
        if array.dtype.kind in _NUMERIC:
            return [
                "scalar" if is_scalar else "array",
                array.dtype.str,
                array.shape,
                array.tobytes(),
            ]
        if is_scalar:
            return self.tagged(array.item())
        return ["objects", array.shape, *map(self.tagged, array.ravel().tolist())]


def unpack(data: bytes) -> Any:
    """Whatever the bytes hold, this gives plain data."""
    try:
        return _untagged(msgspec.msgpack.decode(data))
    except (ValueError, TypeError, ArithmeticError, RecursionError, SyntaxError):
        return Opaque("unreadable")


def _untagged(value: Any) -> Any:
    match value:
        case None | bool() | float() | str() | bytes():
            return value
        case ["int", str(digits)]:
            return int(digits, 16)
        case ["complex", float(real), float(imaginary)]:
            return complex(real, imaginary)
        case ["array" | "scalar" as kind, str(dtype), list(shape), bytes(raw)]:
            if np.dtype(dtype).kind in _NUMERIC:
                array = _shaped(np.frombuffer(raw, dtype).copy(), shape)
                return array[()] if kind == "scalar" else array
        case ["objects", list(shape), *items]:
            values = [_untagged(item) for item in items]
            if {type(each) for each in values} in ({str}, {int}, {float}, {int, float}):
                return _shaped(np.array(values), shape)
            return _shaped(np.fromiter(values, object, len(values)), shape)
        case [str(kind), *items] if kind in _COLLECTIONS:
            return _COLLECTIONS[kind](map(_untagged, items))
        case ["opaque", str(description)]:
            return Opaque(description[:120])
    raise ValueError


def _shaped(array: np.ndarray[Any, Any], shape: list[int]) -> np.ndarray[Any, Any]:
    if math.prod(max(1, int(size)) for size in shape[:64]) > MAX_BYTES:
        raise OverflowError  # an empty array may claim any number of rows
    return array.reshape(shape)
