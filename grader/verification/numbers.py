"""Exact numbers, written for people. Decimal does the writing, as `str` refuses long integers."""

from collections.abc import Sequence
from decimal import MAX_EMAX, MAX_PREC, MIN_EMIN, Context, Decimal
from fractions import Fraction

Real = Fraction | Decimal | float | int

_LONGEST_DECIMAL = 10  # significant digits that are still read at a glance
_LONGEST_FRACTION = 15  # characters


def context(digits: int) -> Context:
    return Context(digits, Emax=MAX_EMAX, Emin=MIN_EMIN)


def to_decimal(number: Real, digits: int = 30) -> Decimal:
    if isinstance(number, Fraction):
        return context(digits).divide(number.numerator, number.denominator)
    return context(digits).plus(Decimal(number))


def to_float(number: Real) -> float:
    """The nearest float, which is infinite past float64's range."""
    try:
        return float(number)
    except OverflowError:
        return float(to_decimal(number))


def floats(numbers: Sequence[Real]) -> list[float]:
    return [to_float(number) for number in numbers]


def square_root(number: Fraction) -> Decimal:
    return context(30).sqrt(to_decimal(number, 60))


def fraction(number: Fraction) -> str:
    whole = str(Decimal(number.numerator))
    return whole if number.denominator == 1 else f"{whole}/{Decimal(number.denominator)}"


def decimal(number: Real, digits: int = 6) -> str:
    """Rounded to so many significant digits, though not before the point unless it is huge."""
    size = to_decimal(number).adjusted()
    plain = -5 < size < max(digits, 8)
    value = to_decimal(number, max(digits, size + 1) if plain else digits)
    return format(value.normalize(context(MAX_PREC)), "f" if plain else "e") if value else "0"


def is_exact(text: str, number: Real) -> bool:
    return "/" in text or Decimal(text) == number


def brief(number: Real) -> str:
    """A short exact form if there is one, or else six digits."""
    if isinstance(number, Fraction | int):
        if is_exact(text := decimal(number, _LONGEST_DECIMAL), number):
            return text
        if len(text := fraction(Fraction(number))) <= _LONGEST_FRACTION:
            return text
    return decimal(number)
