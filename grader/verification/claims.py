"""Judging a claimed solution, exactly."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from grader.verification.fit import Fit, Vector, dot, pivot, subtract
from grader.verification.literals import Stated

Status = Literal["solution", "one-of-many", "rounded", "wrong"]
Box = list[tuple[Fraction, Fraction]]


@dataclass(frozen=True)
class Claim:
    fit: Fit
    given: list[Stated]
    status: Status
    solution: Vector  # one that the claim stands for or, if it is wrong, the nearest

    @property
    def accepted(self) -> bool:
        return self.status != "wrong"

    @property
    def theta(self) -> Vector:
        return [literal.value for literal in self.given]

    @property
    def sse(self) -> Fraction:
        return Fraction(self.fit.regression.sse(self.theta))

    @property
    def failures(self) -> dict[int, tuple[Fraction, Fraction]]:
        """The two sides of each normal equation that the values, as written, do not meet."""
        matrix, side = self.fit.regression.normal_equations()
        sides = ((dot(row, self.theta), value) for row, value in zip(matrix, side))
        return {i: (left, right) for i, (left, right) in enumerate(sides, 1) if left != right}


def judge(fit: Fit, given: list[Stated]) -> Claim:
    theta = [literal.value for literal in given]
    nearest = fit.nearest(theta)
    if nearest == theta:
        return Claim(fit, given, "solution" if fit.solutions.unique else "one-of-many", theta)
    witness = _solution_in(_box(fit, given), nearest, fit)
    return Claim(fit, given, "rounded" if witness else "wrong", witness or nearest)


def _box(fit: Fit, given: list[Stated]) -> Box:
    """What the values stand for. A computed float is held to eight digits, as answers are."""
    sizes = [column.size or Fraction(1) for column in fit.data.columns]
    box = []
    for literal, size in zip(given, [Fraction(1), *sizes]):
        # The second term is for a coefficient that should be 0, and so has no digits to count.
        slack = (abs(literal.value) / 10**8 + sizes[-1] / size / 10**12) * literal.computed
        box.append((literal.low - slack, literal.high + slack))
    return box


def _solution_in(box: Box, theta: Vector, fit: Fit) -> Vector | None:
    """A solution inside the box, if any is: the simplex method, from the solution `theta`.

    Direction k moves parameter `free[k]` and no other free one. Free parameters stay inside the
    box, and are traded for the others until none is outside. Always taking the lowest index
    (Bland's rule) rules out cycles.
    """
    directions, free = fit.family.directions, list(fit.family.free)

    def excess(j: int) -> Fraction:
        return theta[j] - min(max(theta[j], box[j][0]), box[j][1])

    def can_mend(k: int, j: int) -> bool:
        low, high = box[free[k]]
        effect = directions[k][j] * excess(j)
        return (effect > 0 and theta[free[k]] > low) or (effect < 0 and theta[free[k]] < high)

    for j, direction in zip(free, directions):
        theta = subtract(theta, excess(j), direction)
    while outside := [j for j in range(len(theta)) if excess(j)]:
        j = outside[0]
        movable = [k for k in range(len(free)) if can_mend(k, j)]
        if not movable:
            return None
        k = min(movable, key=free.__getitem__)
        directions, free[k] = pivot(directions, k, j), j
        theta = subtract(theta, excess(j), directions[k])
    return theta
