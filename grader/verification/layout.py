"""How much fits on the board, and the pieces that several sections share."""

from grader.language import _
from grader.verification.document import (
    Block,
    Equations,
    Symbol,
    Table,
    Text,
    Word,
    affine,
    both_ways,
    equation,
    is_readable,
    parameter_names,
    parameters,
)
from grader.verification.fit import Fit, Vector
from grader.verification.numbers import brief, decimal

BOARD_ROWS = 20  # beyond these, a summary takes the place of the terms
BOARD_FEATURES = 4


def model(fit: Fit) -> Equations:
    """The fitted model in the columns' own names."""
    names = [Word(column.name) for column in fit.data.features]
    return Equations([equation([Symbol("ŷ")], affine(fit.theta, names, decimal))], result=True)


def values(fit: Fit, theta: Vector) -> list[Block]:
    """Parameters as fractions and decimals, or as longer decimals if the fractions are huge."""
    if fit.data.d <= BOARD_FEATURES and all(map(is_readable, theta)):
        pairs = zip(parameters(fit.data.d), theta)
        return [Equations([equation([name], *both_ways(v)) for name, v in pairs], result=True)]
    columns = ["1", *fit.data.feature_names]
    rows = zip(parameter_names(fit.data.d), columns, (decimal(value, 15) for value in theta))
    return [
        Table([_("parameter"), _("multiplies"), _("value")], [list(row) for row in rows]),
        Text(_("These are rounded to 15 digits. `--json` gives the exact fractions."), "aside"),
    ]


def predictions_table(fit: Fit, theta: Vector) -> list[Block]:
    data = fit.data
    shown = range(data.n if data.n <= BOARD_ROWS else 5)
    features = data.features if data.d <= 2 else []
    rows = [
        [
            str(i + 1),
            *(brief(column[i]) for column in (*features, data.target)),
            decimal(value),
            decimal(data.target[i] - value),
        ]
        for i, value in zip(shown, fit.predictions(shown, theta))
    ]
    names = [column.name for column in (*features, data.target)]
    blocks: list[Block] = [Table([_("row"), *names, _("prediction"), _("residual")], rows)]
    if len(shown) < data.n:
        note = _("These are the first {shown} of {n:,} rows. Every row counts in the figures.")
        blocks.append(Text(note.format(shown=len(shown), n=data.n), "aside"))
    return blocks
