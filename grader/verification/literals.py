"""Numbers as people type them in a claim or a point. They are matched, never evaluated."""

import math
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from grader.errors import KitError
from grader.language import _
from grader.verification.datasets import MAX_DIGITS, MAX_EXPONENT, Dataset
from grader.verification.numbers import fraction

_DECIMAL = r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d{1,3})?"
_LITERAL = re.compile(rf"({_DECIMAL})(?:/({_DECIMAL}))?", re.ASCII)
_LONGEST = 10 * MAX_DIGITS  # characters: room for any exact solution
_LARGEST = 3 * MAX_EXPONENT  # a weight is a ratio of two columns' units


@dataclass(frozen=True)
class Stated:
    """A value, and the closed interval that it stands for."""

    text: str
    value: Fraction
    low: Fraction
    high: Fraction
    computed: bool = False  # a float with more digits than anyone types


def literal(given: Any) -> Stated:
    text = fraction(Fraction(given)) if type(given) in (int, Fraction) else str(given)
    text = "".join(_plain(text).split()) if "/" in text else _plain(text)
    match = _LITERAL.fullmatch(text) if len(text) <= _LONGEST else None
    if not match or not (bottom := Decimal(match[2] or 1)):
        message = _("`{text}` is not a number: write it like -2, 0.75 or 1/3.")
        raise KitError(message.format(text=shorten(text)))
    top = Decimal(match[1])
    value, place = Fraction(top) / Fraction(bottom), int(top.as_tuple().exponent)
    if abs(value) > 10**_LARGEST:
        message = _("`{text}` is beyond the limit of 1e{limit}: use other units.")
        raise KitError(message.format(text=shorten(text), limit=_LARGEST))
    if match[2] or (place >= 0 and not re.search(r"\.\d", text)):
        return Stated(text, value, value, value)

    half = Fraction(10) ** place / 2
    low, high = value - half, value + half
    if repr(nearest := float(top)) == text:
        # A float, printed in full, also stands for whatever rounds to that float.
        gap = Fraction(math.ulp(nearest)) / 2
        low, high = min(low, Fraction(nearest) - gap), max(high, Fraction(nearest) + gap)
    computed = isinstance(given, float | np.floating) and len(top.as_tuple().digits) > 12
    return Stated(text, value, low, high, computed)


def read_theta(given: Any, data: Dataset) -> list[Stated]:
    if len(theta := _literals(given)) != data.d + 1:
        message = _(
            "Give {needed} values, parted by commas: the intercept, then a weight for each "
            "feature ({names}). You gave {given}."
        )
        raise KitError(message.format(needed=data.d + 1, given=len(theta), names=_names(data)))
    return theta


def read_points(given: Any, data: Dataset) -> list[list[Fraction]]:
    """From one point or from several, each with a value for every feature."""
    if given is None:
        return []
    names = data.feature_names
    if hasattr(given, "keys") and all(name in given for name in names):
        given = list(zip(*(_listed(given[name]) for name in names)))
    elif hasattr(given, "columns") or isinstance(given, Mapping):
        message = _("A point with names needs every feature's name: {names}.")
        raise KitError(message.format(names=_names(data)))
    parts = _listed(given)
    is_one_point = data.d > 1 and not any(map(np.iterable, parts))
    rows = [_literals(parts)] if is_one_point else list(map(_literals, parts))
    if any(len(row) != data.d for row in rows):
        message = _("A point needs one value for each feature ({names}), parted by commas.")
        raise KitError(message.format(names=_names(data)))
    return [[each.value for each in row] for row in rows]


def _listed(given: Any) -> list[Any]:
    return list(given) if np.iterable(given) and not isinstance(given, str) else [given]


def _names(data: Dataset) -> str:
    return shorten(", ".join(data.feature_names), 200)


def _literals(given: Any) -> list[Stated]:
    """From a number, from text such as `40, 1/2, 1/2`, or from lists and arrays such as (b, w)."""
    if isinstance(given, str):
        text = _plain(given).strip("()[] ")
        if ";" in text:
            return [literal(part.replace(",", ".")) for part in text.split(";")]
        parts = text.split(",") if "," in text else re.sub(r"\s*/\s*", "/", text).split()
        return [literal(part) for part in parts]
    if np.iterable(given) and not isinstance(given, Mapping | set):
        items = np.asarray(given).ravel() if hasattr(given, "dtype") else given
        return [found for part in items for found in _literals(part)]
    return [literal(given)]


def shorten(text: str, length: int = 40) -> str:
    return text if len(text) <= length else text[: length - 3] + "..."


def _plain(text: str) -> str:
    """Full-width characters and a typeset minus, as pasted from an article, made plain."""
    wide = re.sub("[\uff01-\uff5e]", lambda match: unicodedata.normalize("NFKC", match[0]), text)
    return re.sub("[\u2212\u2013]", "-", wide).strip()
