"""Drawing the arguments of one case."""

from collections.abc import Collection, Mapping
from random import Random
from typing import Any

# By argument or setting: a value, or a function of the `Draw` that makes one.
Scenario = Mapping[str, Any]

SETTINGS: Scenario = {
    "d": lambda draw: draw.random.randint(2, 3),
    "n": lambda draw: draw["d"] + draw.random.randint(3, 4),
    "ties": False,
    "x_scale": 1,
    "y_scale": 1,
    "digits": 3,
}


class Unfair(Exception):
    """This draw would not do, so the case is drawn again."""


class Draw:
    """`draw["X"]` is drawn when first asked for, so one argument can depend on another."""

    def __init__(self, random: Random, scenario: Scenario, whole: Collection[str] = ()) -> None:
        self.random = random
        self._recipes = {**SETTINGS, **scenario}
        self._whole = whole
        self._drawn: dict[str, Any] = {}
        self._drawing: list[str] = []

    def __contains__(self, name: str) -> bool:
        return name in self._recipes

    def __getitem__(self, name: str) -> Any:
        if name not in self._drawn:
            recipe = self._recipes[name]
            self._drawing.append(name)
            self._drawn[name] = recipe(self) if callable(recipe) else recipe
            self._drawing.pop()
        return self._drawn[name]

    @property
    def whole(self) -> bool:
        """Whether the argument now being drawn is to hold integers."""
        return self._drawing[-1] in self._whole

    def require(self, condition: object) -> None:
        if not condition:
            raise Unfair

    def tidy(self, value: float) -> float:
        """An integer if one is due, or else a float that is short enough to read."""
        return round(value) if self.whole else float(f"{value:.{self['digits']}g}")

    def number(self, scale: float = 1) -> float:
        """Of either sign, and well clear of 0 and 1, which hide mistakes."""
        return self.tidy(self.random.choice((-1, 1)) * self.random.uniform(1.6, 4.4) * scale)

    def column(self, n: int, scale: float = 1) -> list[float]:
        """Values of both signs, whose mean is not near zero. With ties: `a, a, 0, ..., a`."""
        centre = self.random.choice((-1, 1)) * self.random.uniform(1, 3)
        values = [self.tidy((centre + self.random.uniform(-6, 6)) * scale) for _ in range(n)]
        if self["ties"]:
            values[1:3], values[-1] = (values[0], 0.0), values[0]
        return values if n < 2 or min(values) < 0 < max(values) else self.column(n, scale)
