"""Formulas as plain text and as MathML, each in pieces between which a line may break."""

from html import escape

from grader.text import printable
from grader.verification.document import (
    Atom,
    Bracket,
    Math,
    Number,
    Ratio,
    Root,
    Square,
    Symbol,
    Word,
)

RELATIONS = ("=", "≈")
_SPACED = (*RELATIONS, "+", "-")


def pieces(math: Math) -> list[Math]:
    opened: Math = []
    for atom in math:
        opened += ["(", *atom.of, ")"] if isinstance(atom, Bracket) and len(atom.of) > 3 else [atom]
    result: list[Math] = [[]]
    for before, atom in zip(["", *opened], opened):
        if atom in _SPACED or before == ",":
            result.append([])
        result[-1].append(atom)
    return result


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def as_text(math: Math) -> str:
    text = ""
    for before, atom, after in zip(["(", *math], math, [*math[1:], "="]):
        tight = before in ("(", "neg", "∂", "·") or atom in (")", ",", "·")
        tight |= isinstance(before, Word) and isinstance(atom, Bracket)
        shown = _text(atom)
        is_fraction = isinstance(atom, Ratio | Number) and "/" in shown
        if is_fraction and after not in (*_SPACED, ",", ")"):
            shown = f"({shown})"
        text += shown if tight else " " + shown
    return text


def _text(atom: Atom) -> str:
    match atom:
        case Number(text) | Word(text):
            return one_line(text)
        case Symbol(letter, index):
            return letter + index
        case Ratio(top, bottom):
            return f"{_grouped(top)}/{_grouped(bottom)}"
        case Root(of):
            return "√" + _grouped(of)
        case Square(of):
            return _grouped(of) + "²"
        case Bracket(of):
            return f"({as_text(of)})"
    return "-" if atom == "neg" else atom


def _grouped(math: Math) -> str:
    text = as_text(math)
    return text if math[0] == "∂" or (len(math) == 1 and "/" not in text) else f"({text})"


def as_mathml(math: Math) -> str:
    parts = []
    for before, atom in zip(["", *math], math):
        if isinstance(before, Number | Symbol | Word) and isinstance(atom, Symbol | Word | Square):
            parts.append('<mspace width="0.2em"></mspace>')
        parts.append(_mathml(atom))
    return f"<mrow>{''.join(parts)}</mrow>"


def _mathml(atom: Atom) -> str:
    match atom:
        case Number(text):
            return _numeral(text)
        case Word(text):
            return f"<mi>{escape(one_line(text))}</mi>"
        case Symbol(letter, index):
            base = f'<mi class="variable">{letter}</mi>'
            return f"<msub>{base}<mn>{index}</mn></msub>" if index else base
        case Ratio(top, bottom):
            return f"<mfrac>{as_mathml(top)}{as_mathml(bottom)}</mfrac>"
        case Root(of):
            return f"<msqrt>{as_mathml(of)}</msqrt>"
        case Square([Symbol(letter, index)]) if index:
            return f"<msubsup>{_mathml(Symbol(letter))}<mn>{index}</mn><mn>2</mn></msubsup>"
        case Square(of):
            return f"<msup>{as_mathml(of)}<mn>2</mn></msup>"
        case Bracket(of):
            return as_mathml(["(", *of, ")"])
        case "neg" | "∂":
            return f'<mo lspace="0" rspace="0">{"∂" if atom == "∂" else "−"}</mo>'
        case "(" | ")":
            return f'<mo stretchy="false" lspace="0" rspace="0">{atom}</mo>'
        case "Σ":
            return "<mo>∑</mo>"
    return f'<mo form="infix">{atom.replace("-", "−")}</mo>'


def _numeral(text: str) -> str:
    if text.startswith("-"):
        return f"<mrow>{_mathml('neg')}{_numeral(text[1:])}</mrow>"
    if "/" in text:
        return "<mfrac><mn>{}</mn><mn>{}</mn></mfrac>".format(*text.split("/"))
    if "e" in text:
        digits, power = text.split("e")
        times = f"<mo>×</mo><msup><mn>10</mn>{_numeral(power.lstrip('+'))}</msup>"
        return f"<mrow><mn>{digits}</mn>{times}</mrow>"
    return f"<mn>{text}</mn>"
