"""Wrong models: what a known mistake would return, to be matched against a student's results."""

from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import combinations
from typing import TYPE_CHECKING, Any, NamedTuple

from grader import symbolic

if TYPE_CHECKING:
    from grader.curriculum.exercise import Exercise


class Given:
    """One case as a wrong model sees it: `c.X` and the other arguments, as NumPy floats."""

    def __init__(self, exercise: "Exercise", args: dict[str, Any]) -> None:
        self._exercise, self._args = exercise, args
        self._per_row = [name for name, each in exercise.arguments.items() if each.per_row]

    def __getattr__(self, name: str) -> Any:
        value = self._args[name]
        return _numpy(value) if self._exercise.arguments[name].is_array else value

    @property
    def n(self) -> int:
        return len(next(value for value in self._args.values() if isinstance(value, list)))

    @property
    def d(self) -> int:
        return len(next(iter(self._args.values()))[0])

    @property
    def A(self) -> Any:
        return _numpy(symbolic.design_matrix(self._args["X"]))

    @cached_property
    def right(self) -> Any:
        return self.but()

    def but(self, **changes: Any) -> Any:
        """The right answer to changed arguments."""
        changes = {name: as_lists(value) for name, value in changes.items()}
        return _numpy(self._exercise.reference(**{**self._args, **changes}))

    def on_rows(self, rows: slice) -> Any:
        return self.but(**{name: self._args[name][rows] for name in self._per_row})


class Slip(NamedTuple):
    mistake: str | None  # None where no id fits, but there is still something to say
    model: Callable[[Given], Any]
    detail: str = ""  # said after the mistake's general advice


def scaled(mistake: str, *factors: Callable[[Given], float]) -> Iterator[Slip]:
    """The right answer times each factor."""
    for factor in factors:
        yield Slip(mistake, lambda c, factor=factor: times(c.right, factor(c)))  # type: ignore[misc]


def times(result: Any, factor: float) -> Any:
    return tuple(part * factor for part in result) if type(result) is tuple else result * factor


def slips_of_a_mean(power: float = 1) -> Iterator[Slip]:
    """For a result that is a mean over the rows, raised to `power`."""
    yield from scaled("sum-not-mean", lambda c: c.n**power)
    yield from scaled(
        "wrong-divisor",
        lambda c: (c.n / (c.n - 1)) ** power,
        lambda c: (c.n / (c.n - 2)) ** power,
        lambda c: (c.n / (c.n + 1)) ** power,
        lambda c: c.n**-power,
        lambda c: (c.n**2) ** power,
        lambda c: (c.n**2 / 2) ** power,
        lambda c: (c.n / 2) ** power,
    )
    yield from scaled("factor-of-two", lambda c: 2**power, lambda c: 2**-power)


def through_origin(X: Any, y: Any, alpha: float = 0) -> Any:
    """The shortest least-squares weights of a model that has no intercept."""
    matrix, side = symbolic.Regression.of(X.tolist(), y.tolist()).normal_equations()
    return solved([row[1:] for row in matrix[1:]], side[1:], alpha)


def solved(matrix: Any, side: Any, alpha: float = 0) -> Any:
    import numpy as np

    return np.linalg.pinv(np.array(matrix) + alpha * np.eye(len(side)), 1e-12) @ np.array(side)


def slips_of_theta(alpha: Callable[[Given], float] = lambda c: 0) -> Iterator[Slip]:
    yield Slip("swapped-outputs", lambda c: [*c.right[1:], c.right[0]])
    yield Slip("missing-intercept", lambda c: c.right[1:])
    yield Slip("missing-intercept", lambda c: through_origin(c.X, c.y, alpha(c)))
    yield Slip("missing-intercept", lambda c: [0, *through_origin(c.X, c.y, alpha(c))])
    yield Slip("wrong-shape", lambda c: (c.right[0], c.right[1:]))


def general_slips(exercise: "Exercise") -> Iterator[Slip]:
    """Those that any exercise can suffer. They are tried after its own."""
    if exercise.returns.form in ("values", "any-minimiser"):
        yield from scaled("sign-flipped", lambda c: -1)
        yield from scaled("factor-of-two", lambda c: 2, lambda c: 0.5)
    if exercise.returns.parts:
        yield Slip("swapped-outputs", lambda c: (c.right[1], c.right[0], *c.right[2:]))
        yield Slip("swapped-outputs", lambda c: c.right[::-1])
        yield Slip("swapped-outputs", lambda c: (c.right[-1], *c.right[:-1]))
    for (one, first), (other, second) in combinations(exercise.arguments.items(), 2):
        if first.hint == second.hint and first.measured and second.measured:
            yield Slip("swapped-arguments", _exchanging(one, other))
    if exercise.returns.form != "flags" or exercise.returns.hint != "bool":
        yield Slip("off-by-one", lambda c: c.on_rows(slice(1, None)))
        yield Slip("off-by-one", lambda c: c.on_rows(slice(-1)))
        yield Slip("early-return", lambda c: c.on_rows(slice(1)))


def _exchanging(one: str, other: str) -> Callable[[Given], Any]:
    def model(c: Given) -> Any:
        first, second = getattr(c, one), getattr(c, other)
        if getattr(first, "shape", ()) != getattr(second, "shape", ()):
            raise ValueError
        return c.but(**{one: second, other: first})

    return model


def as_lists(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else value


def _numpy(value: Any) -> Any:
    import numpy as np

    if type(value) is tuple:
        return tuple(map(_numpy, value))
    if type(value) is dict:
        return value
    array = np.array(value)
    return array.astype(float) if array.dtype == object else array
