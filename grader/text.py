"""Pieces of messages: users' text shown as text, places, lists and counts."""

import re
from collections.abc import Iterable

from grader.language import _
from grader.program import Place

# Control codes, marks that reorder a line, and the surrogates that stand for undecodable bytes.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """The text with anything that a terminal would act on spelt out."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def where(place: Place) -> str:
    pattern = (
        _("{file}, line {line}") if place.cell is None else _("{file}, cell {cell}, line {line}")
    )
    return pattern.format(file=place.file, cell=place.cell, line=place.line)


def some(names: Iterable[str], most: int = 10) -> str:
    """The first names of a list that may be long."""
    names = list(names)
    rest = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def counted(count: int, noun: str) -> str:
    """In English, for the instructor: `1 student`, `2 students`."""
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"
