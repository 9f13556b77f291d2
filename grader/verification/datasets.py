"""A data set in exact numbers, within limits that keep exact arithmetic quick."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import MAX_PREC, Decimal, localcontext
from fractions import Fraction
from functools import cached_property
from itertools import repeat
from math import lcm, log10
from operator import mul
from typing import Self

import numpy as np

from grader.errors import KitError
from grader.language import _
from grader.verification.numbers import context

MAX_ROWS = 1_000_000
MAX_FEATURES = 50
MAX_CELLS = 12_000_000
MAX_DIGITS = 1_500  # of a whole row; the solution's fractions have about twice as many
MAX_EXPONENT = 100

_DIGITS_A_BIT = log10(2)
_TEN = Decimal(10)


@dataclass(frozen=True)
class Column:
    """The values `integers[i] / scale`."""

    name: str
    integers: list[int]
    scale: int

    def __post_init__(self) -> None:
        if not is_in_range(self.size):
            raise _out_of_range(self.name)

    @classmethod
    def of(cls, name: str, values: Sequence[Fraction | float]) -> Self:
        ratios = [value.as_integer_ratio() for value in values]
        denominators = {bottom for _top, bottom in ratios}
        scale = 1
        for denominator in denominators:
            scale = lcm(scale, denominator)
            _check_digits(scale.bit_length() * _DIGITS_A_BIT, name)
        factors = {denominator: scale // denominator for denominator in denominators}
        return cls(name, [top * factors[bottom] for top, bottom in ratios], scale)

    @classmethod
    def of_decimals(cls, name: str, values: Sequence[Decimal]) -> Self:
        """The same as `of`, several times as fast."""
        with localcontext(context(MAX_PREC)):
            # An exact sum has as many places as the finest of its terms.
            places = -int(sum(values, Decimal(0)).as_tuple().exponent)
            _check_digits(places + max(0, max(map(Decimal.adjusted, values))), name)
            return cls(name, list(map(int, map(mul, values, repeat(_TEN**places)))), 10**places)

    def __getitem__(self, row: int) -> Fraction:
        return Fraction(self.integers[row], self.scale)

    @cached_property
    def range(self) -> tuple[Fraction, Fraction]:
        low, high = min(self.integers), max(self.integers)
        return Fraction(low, self.scale), Fraction(high, self.scale)

    @property
    def size(self) -> Fraction:
        return max(map(abs, self.range))

    @property
    def bits(self) -> int:
        return max(int(self.size * self.scale), self.scale).bit_length()


@dataclass(frozen=True)
class Dataset:
    title: str
    features: list[Column]
    target: Column
    lr: float | None = None  # a learning rate that suits it
    notes: Sequence[str] = ()

    def __post_init__(self) -> None:
        widest = max(self.columns, key=lambda column: column.bits)
        _check_digits(sum(column.bits for column in self.columns) * _DIGITS_A_BIT, widest.name)

    @property
    def columns(self) -> list[Column]:
        return [*self.features, self.target]

    @property
    def feature_names(self) -> list[str]:
        return [column.name for column in self.features]

    @property
    def n(self) -> int:
        return len(self.target.integers)

    @property
    def d(self) -> int:
        return len(self.features)

    def x(self, row: int) -> list[Fraction]:
        return [column[row] for column in self.features]

    @cached_property
    def moments(self) -> list[Fraction]:
        """The upper triangle of `ZᵀZ`, where `Z = [1 | X | y]`, as `Regression` takes it."""
        columns = [Column("", [1] * self.n, 1), *self.columns]
        sums = _inner_products(columns)
        return [
            Fraction(sums[i][j], columns[i].scale * columns[j].scale)
            for i in range(len(columns))
            for j in range(i, len(columns))
        ]

    @property
    def means(self) -> list[Fraction]:
        return [total / self.n for total in self.moments[1 : self.d + 2]]


def _inner_products(columns: list[Column]) -> list[list[int]]:
    """Exact, at the speed of floats: each integer is cut into limbs of 16 bits.

    A product of two limbs is below 2**32, so float64 adds 2**21 of them without rounding.
    """
    sizes = [column.bits // 16 + 1 for column in columns]
    sums = np.zeros((sum(sizes), sum(sizes)), np.int64)
    for start in range(0, len(columns[0].integers), 8192):
        parts = [column.integers[start : start + 8192] for column in columns]
        limbs = np.hstack([_limbs(part, size) for part, size in zip(parts, sizes)])
        sums += (limbs.T @ limbs).astype(np.int64)
    places = np.array([1 << 16 * place for size in sizes for place in range(size)], object)
    starts = np.cumsum([0, *sizes[:-1]])
    weighted = sums.astype(object) * np.outer(places, places)
    return list(np.add.reduceat(np.add.reduceat(weighted, starts, 0), starts, 1).tolist())


def _limbs(integers: list[int], size: int) -> np.ndarray:
    if size <= 4:
        packed = np.array(integers, "<i8").tobytes()
    else:
        packed = b"".join([value.to_bytes(2 * size, "little", signed=True) for value in integers])
    limbs = np.frombuffer(packed, "<u2").reshape(len(integers), -1)[:, :size].astype(float)
    limbs[:, -1] -= 2**16 * (limbs[:, -1] >= 2**15)  # the top limb carries the sign
    return limbs


def is_in_range(size: Fraction) -> bool:
    """Within these sizes, squares and their sums still fit the floats that plots need."""
    return not size or Fraction(1, 10**MAX_EXPONENT) <= size <= 10**MAX_EXPONENT


def _out_of_range(name: str) -> KitError:
    message = _(
        "The numbers under `{column}` are beyond the limits, 1e-{limit} to 1e{limit}: "
        "use other units."
    )
    return KitError(message.format(column=name, limit=MAX_EXPONENT))


def check_shape(rows: int, features: int) -> None:
    if not rows:
        raise KitError(_("There are no rows of data: give at least one."))
    if not features:
        raise KitError(_("A fit needs at least two columns, a feature and the target: add one."))
    if features > MAX_FEATURES:
        message = _("There are {count:,} features, and the limit is {limit}: leave some out.")
        raise KitError(message.format(count=features, limit=MAX_FEATURES))
    if rows > (limit := min(MAX_ROWS, MAX_CELLS // (features + 1))):
        message = _("The data have more than the limit of {limit:,} rows: use a sample of them.")
        raise KitError(message.format(limit=limit))


def _check_digits(digits: float, widest: str) -> None:
    if digits > MAX_DIGITS:
        message = _(
            "Written out in full, a row takes more than the limit of {limit:,} digits: "
            "round the longest column, `{column}`."
        )
        raise KitError(message.format(limit=MAX_DIGITS, column=widest))
