"""Solving the normal equations by hand: one unknown at a time, then back up."""

from grader.language import _
from grader.verification.document import (
    Block,
    Equations,
    Math,
    Section,
    Symbol,
    Text,
    affine,
    equation,
    linear_equation,
    parameter_names,
    parameters,
)
from grader.verification.fit import Fit, Vector, pivot


def elimination(fit: Fit) -> Section:
    """AᵀA is positive semidefinite, so a zero pivot means an empty row: no swap is ever needed."""
    symbols, names = parameters(fit.data.d), parameter_names(fit.data.d)
    rows = [[*row, value] for row, value in zip(*fit.regression.normal_equations())]
    labels = [f"({i + 1})" for i in range(len(rows))]
    blocks: list[Block] = []
    for i in range(len(rows)):
        if not rows[i][i]:
            empty = _("Equation {label} is 0 = 0. It says nothing, so nothing fixes {name}.")
            blocks.append(Text(empty.format(label=labels[i], name=names[i]), "warning"))
            continue
        before, rows = rows, pivot(rows, i, i)
        changed = [k for k in range(i + 1, len(rows)) if rows[k] != before[k]]
        solve = _("Solve equation {label} for {name}:").format(label=labels[i], name=names[i])
        blocks += [Text(solve), Equations([_solved(rows[i], i, symbols)])]
        for k in changed:
            labels[k] = labels[k].replace(")", "')")
        if changed:
            lines = [_written(rows[k], symbols) for k in changed]
            blocks += [
                Text(_("Put that into what remains:")),
                Equations(lines, [labels[k] for k in changed]),
                *_collapse({labels[k]: rows[k] for k in changed}, symbols),
            ]
    # Each pivot was also cleared from the rows above it, which is the substitution backwards.
    earlier = [i for i in range(len(rows)) if rows[i][i]][:-1]
    if earlier:
        lines = [_solved(rows[i], i, symbols) for i in reversed(earlier)]
        blocks += [Text(_("Work back up, putting in what is known:")), Equations(lines)]
    return Section(_("The elimination"), blocks)


def _collapse(rows: dict[str, Vector], symbols: list[Symbol]) -> list[Block]:
    """Point out two equations that have become one."""
    seen: dict[tuple[object, ...], str] = {}
    for label, row in rows.items():
        if lead := next(filter(None, row), None):
            unit = [value / lead for value in row]
            if (first := seen.setdefault(tuple(unit), label)) != label:
                news = _("Equations {first} and {second} have collapsed into one. Both say:")
                return [
                    Text(news.format(first=first, second=label), "warning"),
                    Equations([_written(unit, symbols)], result=True),
                ]
    return []


def _written(row: Vector, symbols: list[Symbol]) -> Math:
    return linear_equation(row[:-1], symbols, row[-1])


def _solved(row: Vector, i: int, symbols: list[Symbol]) -> Math:
    others = [-value * (j != i) for j, value in enumerate(row[:-1])]
    return equation([symbols[i]], affine([row[-1], *others], symbols))
