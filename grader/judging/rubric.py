"""What counts, and for how much."""

import msgspec

from grader.curriculum import EXERCISES, select
from grader.errors import KitError
from grader.language import _


class Script(msgspec.Struct, frozen=True):
    name: str
    text: str


class Own(msgspec.Struct, frozen=True):
    """An exercise of the instructor's. It holds its files' text, so it can go to any machine."""

    stub: Script
    public: Script | None = None
    hidden: Script | None = None
    seed: str = ""  # of the hidden tests' random numbers: made from the secret, which it hides

    def has_file(self, name: str) -> bool:
        return any(script and script.name == name for script in (self.stub, self.public))


class Rubric(msgspec.Struct, frozen=True):
    points: dict[str, float]  # by exercise, in the order in which they are reported
    credit: dict[str, float] = {}  # by mistake: the share of the points that it still earns
    banned: dict[str, list[str]] = {}  # by exercise: dotted names, such as "numpy.linalg.lstsq"
    secret: str | None = None  # draws the hidden cases; a self-check has none
    own: dict[str, Own] = {}  # these are among `points` too

    def public(self) -> "Rubric":
        """As a self-check has it."""
        own = {name: Own(each.stub, each.public) for name, each in self.own.items()}
        return msgspec.structs.replace(self, secret=None, own=own)

    def select(self, names: list[str]) -> list[str]:
        """Those of its exercises that these exercise or chapter names stand for; all, for none."""
        if not names:
            return list(self.points)
        chosen = {
            each for name in names for each in ([name] if name in self.points else select([name]))
        }
        if not chosen & self.points.keys():
            message = _("`{name}` is not part of this assignment. It has: {names}.")
            raise KitError(message.format(name=names[0], names=", ".join(self.points)))
        return [name for name in self.points if name in chosen]


def every_exercise(secret: str | None = None) -> Rubric:
    """For one point each."""
    return Rubric(dict.fromkeys(EXERCISES, 1.0), secret=secret)
