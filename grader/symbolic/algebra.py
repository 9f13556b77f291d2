"""Exact arithmetic on SymPy's polynomials, to decide whether two formulas are the same.

A value is a quotient of polynomials in the unknowns and in their roots and powers. Values found
equal are equal; a rare equal pair is missed. The work is counted, so that it always ends soon.
"""

from collections import Counter
from fractions import Fraction
from typing import Any, NoReturn

from sympy import QQ, factorint, ring

Polynomial = Any
MAX_WORK = 150_000  # products of two terms
MAX_ATOMS = 12  # roots, absolute values and unknown powers
MAX_EXPONENT = 64
MAX_BITS = 256  # of a coefficient
MAX_ROOT_BITS = 48  # of one that is to be factorised


class TooHard(ArithmeticError):
    pass


class MayBeUndefined(ArithmeticError):
    """It divides, or takes a root, where the first formula does not."""


class Algebra:
    """Work out the first formula, call `close`, then work out the one to compare with it."""

    def __init__(self, unknowns: int) -> None:
        self._ring, *symbols = ring(f"v:{unknowns + MAX_ATOMS}", QQ)
        self.unknowns = [Quotient(self, symbol) for symbol in symbols[:unknowns]]
        self._spare = symbols[unknowns:]
        self._atoms: dict[Any, Polynomial] = {}
        self._radicands: dict[int, Polynomial] = {}  # by the position of the root's symbol
        self.divisors: set[Polynomial] = set()
        self._is_open = True
        self._work = 0

    def close(self) -> None:
        self._is_open, self._work = False, 0

    def number(self, value: Any) -> "Quotient":
        if isinstance(value, Quotient):
            return value
        exact = QQ(*Fraction(value).as_integer_ratio())
        return Quotient(self, self._ring(exact), is_nonnegative=value >= 0)

    def spend(self, work: int) -> None:
        self._work += work
        if self._work > MAX_WORK:
            raise TooHard

    def product(self, left: Polynomial, right: Polynomial) -> Polynomial:
        """With the square of each root replaced by what stands under it."""
        self.spend(len(left) * len(right))
        product = left * right
        if max(map(_bits, product.values()), default=0) > MAX_BITS:
            raise TooHard
        for position, radicand in self._radicands.items():
            if squares := {powers: c for powers, c in product.items() if powers[position] > 1}:
                part = self._ring(squares)
                rest = part.quo_term((self._ring.gens[position] ** 2).LT)
                product = product - part + self.product(rest, radicand)
        return product

    def note_divisor(self, divisor: Polynomial) -> None:
        if not self._is_open and divisor not in self.divisors:
            raise MayBeUndefined
        self.divisors.add(divisor)

    def root(self, value: "Quotient") -> "Quotient":
        if value.bottom:
            raise TooHard
        if not value.top:
            return value
        scale = abs(value.top.LC)
        if _bits(scale) > MAX_ROOT_BITS:
            raise TooHard
        result = self.number(Fraction(1, int(scale.denominator)))
        for prime, count in factorint(int(scale.numerator * scale.denominator)).items():
            result *= int(prime) ** (count // 2)
            if count % 2:
                result *= self._root_of(self._ring(prime), True)
        rest = value.top.quo_ground(scale)
        return result if rest == 1 else result * self._root_of(rest, value.is_nonnegative)

    def _root_of(self, radicand: Polynomial, is_defined: bool) -> "Quotient":
        symbol = self._atom(radicand, is_defined)
        self._radicands[self._ring.index(symbol)] = radicand
        return Quotient(self, symbol, is_nonnegative=True)

    def power(self, base: "Quotient", exponent: "Quotient") -> "Quotient":
        key = tuple((each.top, frozenset(each.bottom.items())) for each in (base, exponent))
        return Quotient(self, self._atom(key, False), is_nonnegative=base.is_nonnegative)

    def _atom(self, key: Any, is_defined: bool) -> Polynomial:
        if key not in self._atoms:
            if not (is_defined or self._is_open):
                raise MayBeUndefined
            if not self._spare:
                raise TooHard
            self._atoms[key] = self._spare.pop()
        return self._atoms[key]


def _bits(coefficient: Any) -> int:
    return int(max(abs(coefficient.numerator), coefficient.denominator)).bit_length()


class Quotient:
    """`top` over the product of `bottom`. Nothing is cancelled, which would cost far more."""

    def __init__(
        self,
        algebra: Algebra,
        top: Polynomial,
        bottom: Counter[Polynomial] | None = None,
        is_nonnegative: bool = False,
    ) -> None:
        self._algebra, self.top, self.bottom = algebra, top, bottom or Counter()
        self.is_nonnegative = is_nonnegative  # known to be, wherever it is defined

    def equals(self, other: Any) -> bool:
        return not (self - other).top

    def _refuse(self, *_other: object) -> NoReturn:
        raise TypeError("an unknown has no value to branch on")

    __bool__ = __eq__ = __hash__ = _refuse

    def _times(self, top: Polynomial, factors: Counter[Polynomial]) -> Polynomial:
        for factor in factors.elements():
            top = self._algebra.product(top, factor)
        return top

    def __add__(self, other: Any) -> "Quotient":
        other = self._algebra.number(other)
        common = self.bottom | other.bottom
        mine, theirs = (self._times(each.top, common - each.bottom) for each in (self, other))
        self._algebra.spend((len(mine) + len(theirs)) // 8)
        signed = self.is_nonnegative and other.is_nonnegative
        return Quotient(self._algebra, mine + theirs, common, signed)

    def __mul__(self, other: Any) -> "Quotient":
        other = self._algebra.number(other)
        is_square = self.top == other.top and self.bottom == other.bottom
        signed = is_square or (self.is_nonnegative and other.is_nonnegative)
        top = self._algebra.product(self.top, other.top)
        return Quotient(self._algebra, top, self.bottom + other.bottom, signed)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> "Quotient":
        return Quotient(self._algebra, -self.top, self.bottom)

    def __sub__(self, other: Any) -> "Quotient":
        return self + -self._algebra.number(other)

    def __rsub__(self, other: Any) -> "Quotient":
        return -self + other

    def __truediv__(self, other: Any) -> "Quotient":
        return self * (1 / self._algebra.number(other))

    def __rtruediv__(self, other: Any) -> "Quotient":
        if not self.top:
            raise MayBeUndefined
        top = self._times(self.top.ring(1 / self.top.LC), self.bottom)
        bottom: Counter[Polynomial] = Counter()
        if not self.top.is_ground:
            bottom[divisor := self.top.monic()] = 1
            self._algebra.note_divisor(divisor)
        return Quotient(self._algebra, top, bottom, self.is_nonnegative) * other

    def __abs__(self) -> "Quotient":
        return self if self.is_nonnegative else self._algebra.root(self * self)

    def __pow__(self, other: Any) -> "Quotient":
        other = self._algebra.number(other)
        exponent = other.top.LC
        if other.bottom or not other.top.is_ground or exponent.denominator > 2:
            return self._algebra.power(self, other)
        count = abs(int(exponent.numerator))
        if count > MAX_EXPONENT:
            raise TooHard
        base = self if exponent.denominator == 1 else self._algebra.root(self)
        result = self._algebra.number(1)
        for _ in range(count):
            result *= base
        result.is_nonnegative |= count % 2 == 0
        return result if exponent >= 0 else 1 / result
