"""What counts, and for how much."""

import msgspec


class Rubric(msgspec.Struct, frozen=True):
    points: dict[str, float]  # by exercise, in the order in which they are reported
    credit: dict[str, float] = {}  # by mistake: the share of the points that it still earns
    banned: dict[str, list[str]] = {}  # by exercise: dotted names, such as "numpy.linalg.lstsq"
    secret: str | None = None  # draws the hidden cases; a self-check has none
