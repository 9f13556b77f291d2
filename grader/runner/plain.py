"""A student's result as plain data, so that none of their code takes part in a comparison."""

import math
from collections.abc import Iterable, Mapping, Set
from decimal import Decimal
from numbers import Complex, Integral
from typing import Any

import numpy as np

from grader.runner.protocol import OTHER, SET

MAX_VALUES = 10_000
MAX_DEPTH = 6


class _TooLarge(Exception):
    pass


def plain(result: Any, wants_mapping: bool = False) -> Any:
    if wants_mapping and hasattr(result, "items"):
        result = dict(result.items())
    try:
        return _Converter().convert(result, 0)
    except _TooLarge:
        return {OTHER: f"{type(result).__name__}(...)"}


class _Converter:
    room = MAX_VALUES

    def convert(self, value: Any, depth: int) -> Any:
        kind = type(value)
        self.room -= value.size + 1 if isinstance(value, np.ndarray) else 1
        if self.room < 0 or depth > MAX_DEPTH:
            raise _TooLarge
        if kind is float or kind is bool or value is None:
            return value
        if kind is np.float64:
            return float(value)
        if kind is np.ndarray and value.dtype.char in "dlq?" and (value.size or len(value) < 100):
            return value.tolist()
        if kind is tuple or kind is list:
            return [self.convert(item, depth + 1) for item in value]
        return self._convert_rare(value, depth + 1)

    def _convert_rare(self, value: Any, depth: int) -> Any:
        if isinstance(value, str):
            return shortened(value)
        if isinstance(value, Integral) and abs(int(value)) < 2**63:
            return int(value)
        if isinstance(value, Complex | Decimal):
            try:
                number = complex(value)
            except OverflowError:
                return math.inf
            if number.imag == 0 or abs(number.imag) <= 1e-12 * abs(number.real):
                return number.real  # `np.linalg.eig` may give real numbers as complex ones
        if isinstance(value, Mapping):
            return {_key(key): self.convert(item, depth) for key, item in value.items()}
        if isinstance(value, Set):
            return {SET: [self.convert(item, depth) for item in value]}
        if not isinstance(value, type | bytes | Complex):
            if hasattr(value, "tolist"):
                return self.convert(value.tolist(), depth)
            if hasattr(value, "__array__"):
                return self.convert(np.asarray(value), depth)
            if isinstance(value, Iterable):
                return [self.convert(item, depth) for item in value]
            if getattr(value, "is_real", False) and getattr(value, "is_number", False):
                return float(value)  # SymPy's
        return {OTHER: shortened(type(value).__name__)}


def _key(key: Any) -> str:
    return shortened(key if isinstance(key, str) else f"<{key!r}>")


def shortened(text: str) -> str:
    return str(text)[:300].encode(errors="replace").decode()
