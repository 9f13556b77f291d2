"""What the descent exercises share: the derived gradient, and the ways to follow a wrong one."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from grader import symbolic
from grader.curriculum.draw import Draw, Scenario
from grader.curriculum.slips import Given, Slip
from grader.language import N_

Vector = list[Any]


class Batch:
    """Some rows, and the gradient of their MSE."""

    def __init__(self, X: Any, y: Any, rows: Iterable[int] | None = None) -> None:
        rows = range(len(y)) if rows is None else list(rows)
        self.problem = symbolic.Regression.of([X[i] for i in rows], [y[i] for i in rows])
        self.gradient = self.problem.mse_gradient
        self.n, self.d = len(rows), len(X[0])


class Walker:
    """Knows where a descent stands. `direction` decides which way it goes from there."""

    def __init__(self, b: Any, w: Any, lr: Any, direction: "Direction") -> None:
        self.start = self.theta = [b, *w]
        self.lr = lr
        self.last_direction = [0] * len(self.theta)
        self._direction = direction

    def look(self, batch: Batch) -> Vector:
        self.last_direction = self._direction(batch, self)
        return self.last_direction

    def move(self, direction: Vector) -> None:
        self.theta = symbolic.step(self.theta, direction, self.lr)

    @property
    def parameters(self) -> tuple[Any, Vector]:
        return split(self.theta)


Direction = Callable[[Batch, Walker], Vector]


def split(theta: Vector) -> tuple[Any, Vector]:
    return theta[0], theta[1:]


def downhill(batch: Batch, walker: Walker) -> Vector:
    return batch.gradient(walker.theta)


def _times(factor: Callable[[Batch], float], on_b: bool, on_w: bool) -> Direction:
    def direction(batch: Batch, walker: Walker) -> Vector:
        db, *dw = downhill(batch, walker)
        k = factor(batch)
        return [db * k if on_b else db, *(slope * k if on_w else slope for slope in dw)]

    return direction


def _without_rate(on_b: bool) -> Direction:
    def direction(batch: Batch, walker: Walker) -> Vector:
        return _times(lambda batch: 1 / walker.lr, on_b, not on_b)(batch, walker)

    return direction


def _pooled(divisor: Callable[[Batch], int]) -> Direction:
    """Summed or averaged over the features too, so that all weights share one slope."""

    def direction(batch: Batch, walker: Walker) -> Vector:
        db, *dw = downhill(batch, walker)
        return [db, *[sum(dw) / divisor(batch)] * batch.d]

    return direction


def _in_turn(groups: Callable[[list[int]], list[list[int]]]) -> Direction:
    """Each group of parameters moves before the next one's slope is taken."""

    def direction(batch: Batch, walker: Walker) -> Vector:
        theta, slopes = list(walker.theta), list(walker.theta)
        for group in groups(list(range(1, batch.d + 1))):
            gradient = batch.gradient(theta)
            for i in group:
                slopes[i] = gradient[i]
                theta[i] -= walker.lr * gradient[i]
        return slopes

    return direction


def _piling_up(kept: Callable[[Batch], float], on_b: bool, on_w: bool) -> Direction:
    def direction(batch: Batch, walker: Walker) -> Vector:
        shares = [on_b * kept(batch), *[on_w * kept(batch)] * batch.d]
        terms = zip(downhill(batch, walker), shares, walker.last_direction)
        return [slope + share * last for slope, share, last in terms]

    return direction


_PARTS = ((True, True), (True, False), (False, True))
_FACTORS: list[tuple[str, Callable[[Batch], float]]] = [
    ("sign-flipped", lambda batch: -1),
    ("factor-of-two", lambda batch: 0.5),
    ("factor-of-two", lambda batch: 2),
    ("sum-not-mean", lambda batch: batch.n),
    ("wrong-divisor", lambda batch: 1 / batch.n),
    ("wrong-divisor", lambda batch: batch.n / (batch.n - 1)),
    ("wrong-divisor", lambda batch: batch.n / batch.d),
]
_RARER_FACTORS: list[tuple[str, Callable[[Batch], float]]] = [
    ("factor-of-two", lambda batch: 0.25),
    ("sum-not-mean", lambda batch: batch.n / 2),
    ("sum-not-mean", lambda batch: batch.n * 2),
    ("wrong-divisor", lambda batch: batch.n / (batch.d + 1)),
    ("wrong-divisor", lambda batch: 1 / batch.d),
    ("wrong-divisor", lambda batch: batch.n**2),
    ("wrong-divisor", lambda batch: batch.n**2 / 2),
    ("wrong-divisor", lambda batch: batch.n**2 / 4),
]


def _following(mistake: str, direction: Direction, detail: str = "") -> Slip:
    return Slip(mistake, lambda c: c.but(direction=direction), detail)


def slips_of_a_gradient() -> Iterator[Slip]:
    for mistake, factor in _FACTORS:
        for parts in _PARTS:
            yield _following(mistake, _times(factor, *parts))
    for mistake, factor in _RARER_FACTORS:
        yield _following(mistake, _times(factor, True, True))
    yield _following("missing-intercept", _times(lambda batch: 0, True, False))
    yield _following("missing-intercept", lambda batch, at: batch.gradient([0, *at.theta[1:]]))
    yield _following("wrong-axis", _pooled(lambda batch: 1))
    yield _following("wrong-axis", _pooled(lambda batch: batch.d))


def slips_of_a_step() -> Iterator[Slip]:
    yield from slips_of_a_gradient()
    for on_b in (True, False):
        detail = N_("`lr` must scale the steps of both b and w.")
        yield _following("ignored-argument", _without_rate(on_b), detail)
    yield _following("sequential-update", _in_turn(lambda w: [[0], w]))
    yield _following("sequential-update", _in_turn(lambda w: [w, [0]]))
    yield _following("sequential-update", _in_turn(lambda w: [[0], *([i] for i in w)]))
    yield _following("sequential-update", _in_turn(lambda w: [*([i] for i in w), [0]]))
    yield _following("sequential-update", _in_turn(lambda w: [[0, w[0]], *([i] for i in w[1:])]))


def slips_of_a_descent() -> Iterator[Slip]:
    yield from slips_of_a_step()
    yield _following("stale-gradient", lambda batch, walker: batch.gradient(walker.start))
    for parts in _PARTS:
        yield _following("accumulator-not-reset", _piling_up(lambda batch: 1, *parts))
    yield _following("accumulator-not-reset", _piling_up(lambda batch: 1 / batch.n, True, True))
    yield _following("accumulator-not-reset", _piling_up(lambda batch: 2 / batch.n, True, True))


def with_rate(mistake: str, factor: Callable[[Given], float]) -> Slip:
    return Slip(mistake, lambda c: c.but(lr=c.lr * factor(c)))


def stable_rate(draw: Draw, squared_length: float) -> float:
    """A rate at which rows of that squared length, ones included, cannot make descent diverge."""
    return float(f"{draw.random.uniform(0.3, 0.7) / (1 + squared_length):.2g}")


FROM_ZERO: Scenario = {"b": 0.0, "w": lambda draw: [0.0] * draw["d"]}
