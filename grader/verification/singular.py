"""What to say when the normal equations have many solutions."""

from grader.language import _, ngettext
from grader.verification.document import (
    Block,
    Equations,
    Math,
    Picture,
    Section,
    Symbol,
    Text,
    Word,
    affine,
    equation,
    linear,
    parameters,
    point,
)
from grader.verification.fit import Fit
from grader.verification.layout import BOARD_FEATURES, values

_MOST_TERMS = 150  # beyond these, formulas are left to the JSON


def singular_sections(fit: Fit) -> list[Section]:
    return [_cause(fit), _solution_set(fit), _what_is_fixed(fit)]


def dependences(fit: Fit) -> list[Math]:
    """Such as homework = hours + 70."""
    names: list[Math] = [[Word(column.name)] for column in fit.data.features]
    return [
        equation(names[j - 1], linear([*zip(weights, names), (constant, [])]))
        for j, (constant, *weights) in fit.dependences.items()
    ]


def solution_set(fit: Fit) -> list[Block]:
    family = fit.family
    ts = [Symbol("t", str(k + 1) if len(family.free) > 1 else "") for k in range(len(family.free))]
    columns = zip(parameters(fit.data.d), zip(family.base, *family.directions))
    return _if_short([equation([symbol], affine(column, ts)) for symbol, column in columns])


def _if_short(lines: list[Math]) -> list[Block]:
    if sum(atom in ("+", "-") for line in lines for atom in line) > _MOST_TERMS:
        return [Text(_("The formulas are too long to show. `--json` gives them exactly."), "aside")]
    return [Equations(lines, result=True)]


def _cause(fit: Fit) -> Section:
    count = len(fit.theta)
    rank = _(
        "AᵀA is singular: its determinant is 0, and its rank is {rank} for {count} parameters. "
        "The cause is in the columns. In every row:"
    )
    if fit.data.n < count:
        remedy = _(
            "With fewer rows than parameters, some such dependence must hold. "
            "Only rows that break it can single out one solution."
        )
    else:
        remedy = _(
            "There are enough rows, and more rows like these would not help. "
            "Only rows that break the dependence can single out one solution."
        )
    blocks = [Text(rank.format(rank=fit.solutions.rank, count=count)), *_if_short(dependences(fit))]
    return Section(_("Why there is no single solution"), [*blocks, Text(remedy)])


def _solution_set(fit: Fit) -> Section:
    directions = fit.family.directions
    every = ngettext(
        "Choose any t. Each choice is a solution, all have the same loss, and there are no others:",
        "Choose each t freely. Each choice is a solution, all have the same loss, and there are "
        "no others:",
        len(directions),
    )
    blocks: list[Block] = [Text(every), *solution_set(fit)]
    if fit.data.d <= BOARD_FEATURES:
        null = ngettext(
            "A move along this null direction changes no row's prediction:",
            "A move along these null directions changes no row's prediction:",
            len(directions),
        )
        blocks += [Text(null), Equations([point(direction) for direction in directions])]
    shortest = _(
        "The minimum-norm solution is the one nearest to zero, intercept included. "
        "The pseudoinverse gives it, and so does gradient descent that starts from zero:"
    )
    blocks += [Picture("valley"), Text(shortest), *values(fit, fit.theta)]
    return Section(_("All the solutions"), blocks)


def _what_is_fixed(fit: Fit) -> Section:
    fixed = _(
        "All the solutions agree on every row of the data, and on any new point that also obeys:"
    )
    free = _(
        "Anywhere else they disagree, and the data cannot tell which is right. Nor can the data "
        "tell how much each of the dependent columns matters."
    )
    blocks = [Text(fixed), *_if_short(dependences(fit)), Text(free)]
    return Section(_("Which predictions the data fix"), blocks)
