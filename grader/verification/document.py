"""What a derivation is made of. Reports draw it; nothing here is markup, so names stay text."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from grader.verification.numbers import Real, brief, decimal, fraction, is_exact, to_decimal

Style = Callable[[Real], str]

_LONGEST_RESULT = 40  # characters of a fraction that is still worth reading


@dataclass(frozen=True)
class Number:
    text: str
    exact: bool = True


@dataclass(frozen=True)
class Symbol:
    letter: str
    index: str = ""


@dataclass(frozen=True)
class Word:
    """A column's name, or a term such as MSE."""

    text: str


@dataclass(frozen=True)
class Ratio:
    top: "Math"
    bottom: "Math"


@dataclass(frozen=True)
class Root:
    of: "Math"


@dataclass(frozen=True)
class Square:
    of: "Math"


@dataclass(frozen=True)
class Bracket:
    of: "Math"


# A string is an operator, or "neg" for a minus sign.
Atom = Number | Symbol | Word | Ratio | Root | Square | Bracket | str
Math = list[Atom]


@dataclass(frozen=True)
class Text:
    text: str
    tone: Literal["plain", "good", "warning", "bad", "aside"] = "plain"


@dataclass(frozen=True)
class Equations:
    lines: list[Math]
    labels: Sequence[str] = ()
    result: bool = False


@dataclass(frozen=True)
class Table:
    header: list[str]
    rows: list[list[str]]


@dataclass(frozen=True)
class Picture:
    kind: Literal["fit", "valley", "descent"]


Block = Text | Equations | Table | Picture


@dataclass(frozen=True)
class Section:
    title: str
    blocks: list[Block]


@dataclass(frozen=True)
class Document:
    title: str
    lead: list[Block]
    sections: list[Section]


def number(value: Real, style: Style = brief) -> Number:
    text = style(value)
    return Number(text, is_exact(text, value))


def parameters(d: int) -> list[Symbol]:
    return [Symbol("b"), *(Symbol("w", str(j) if d > 1 else "") for j in range(1, d + 1))]


def parameter_names(d: int) -> list[str]:
    return [symbol.letter + symbol.index for symbol in parameters(d)]


def linear(terms: Iterable[tuple[Fraction | int, Math]], style: Style = brief) -> Math:
    """A sum of multiples as one writes it by hand: no zero terms, no factors of one."""
    total: Math = []
    for factor, what in terms:
        if not factor:
            continue
        if total:
            sign, factor = ("-", -factor) if factor < 0 else ("+", factor)
            total.append(sign)
        if what and factor == -1:
            total.append("neg")
        elif not what or factor != 1:
            total.append(number(factor, style))
        total += what
    return total or [Number("0")]


def linear_equation(factors: Sequence[Fraction], symbols: Sequence[Atom], side: Fraction) -> Math:
    """`factors[0] * symbols[0] + ... = side`"""
    left = linear((factor, [symbol]) for factor, symbol in zip(factors, symbols))
    return equation(left, [number(side)])


def affine(values: Sequence[Fraction], symbols: Sequence[Atom], style: Style = brief) -> Math:
    """`values[0] + values[1] * symbols[0] + ...`"""
    return linear(zip(values, [[], *([symbol] for symbol in symbols)]), style)


def equation(*sides: Math) -> Math:
    """The sides in a chain, less any that repeats the last. A rounded one is joined by ≈."""
    chain = list(sides[0])
    for before, side in zip(sides, sides[1:]):
        if side != before or len(sides) == 2:
            chain += ["≈" if _rounded(before + side) else "=", *side]
    return chain


def _rounded(math: Math) -> bool:
    for atom in math:
        match atom:
            case Number(exact=False):
                return True
            case Ratio(top, bottom) if _rounded(top + bottom):
                return True
            case Root(of) | Square(of) | Bracket(of) if _rounded(of):
                return True
    return False


def is_readable(value: Fraction) -> bool:
    return len(fraction(value)) <= _LONGEST_RESULT


def both_ways(value: Fraction) -> list[Math]:
    """A result as a fraction, if that can be read, and as a decimal."""
    text = decimal(value, 6 + min(max(to_decimal(value).adjusted() + 1, 0), 2))
    as_decimal: Math = [Number(text, is_exact(text, value))]
    return [[Number(fraction(value))], as_decimal] if is_readable(value) else [as_decimal]


def vector(values: Iterable[Math]) -> Math:
    return [Bracket([atom for value in values for atom in (",", *value)][1:])]


def point(values: Iterable[Real], style: Style = brief) -> Math:
    return vector([number(value, style)] for value in values)
