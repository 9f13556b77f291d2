"""How well a fit does on its rows, and what it says at new points."""

from collections.abc import Sequence
from fractions import Fraction

from grader.language import _
from grader.verification.document import (
    Block,
    Equations,
    Math,
    Number,
    Picture,
    Ratio,
    Root,
    Section,
    Square,
    Symbol,
    Text,
    Word,
    both_ways,
    equation,
)
from grader.verification.fit import Fit, Prediction
from grader.verification.layout import predictions_table
from grader.verification.numbers import brief, decimal, square_root


def assessment(fit: Fit) -> list[Section]:
    if fit.sse:
        remark = _(
            "The residuals sum to zero, as equation (1) demands. That does not make the fit "
            "perfect: errors above and below cancel."
        )
    else:
        remark = _("Every residual is zero: the fit passes through every row.")
    blocks = [*predictions_table(fit, fit.theta), Text(remark), Picture("fit")]
    return [Section(_("Predictions and residuals"), blocks), _metrics(fit)]


def _metrics(fit: Fit) -> Section:
    sse: Math = [Word("SSE")]
    n: Math = [Symbol("n")]
    residual: Math = [Symbol("r")]
    rmse = decimal(square_root(fit.mse), 7)
    lines = [
        equation([Word("MAE")], [Ratio(["Σ", Word("|r|")], n)], *both_ways(fit.mae)),
        equation(sse, ["Σ", Square(residual)], *both_ways(fit.sse)),
        equation([Word("MSE")], [Ratio(sse, n)], *both_ways(fit.mse)),
        equation(
            [Word("RMSE")], [Root([Word("MSE")])], [Number(rmse, Fraction(rmse) ** 2 == fit.mse)]
        ),
    ]
    if fit.r_squared is None:
        meaning = _("R² is undefined here: the target is constant, so there is nothing to explain.")
    else:
        formula: Math = [Number("1"), "-", Ratio(sse, [Word("SST")])]
        lines.append(equation([Square([Symbol("R")])], formula, *both_ways(fit.r_squared)))
        meaning = _(
            "MAE and RMSE are in the units of {target}. R² compares the fit with always "
            "predicting the mean, whose squared errors sum to SST = {sst}."
        ).format(target=fit.data.target.name, sst=decimal(fit.sst))
    blocks: list[Block] = [Text(_("With r for a row's residual:")), Equations(lines), Text(meaning)]
    return Section(_("The size of the error"), blocks)


def prediction_section(fit: Fit, points: Sequence[Prediction]) -> Section:
    blocks: list[Block] = []
    for at in points:
        pairs = list(zip(fit.data.features, at.x))
        place = ", ".join(f"{column.name} = {brief(value)}" for column, value in pairs)
        if at.fixed:
            blocks.append(Text(_("At {place}:").format(place=place)))
        else:
            unfixed = _(
                "At {place}, the data do not fix the prediction. The point breaks the dependence, "
                "so each solution gives another value. The minimum-norm one gives:"
            )
            blocks.append(Text(unfixed.format(place=place), "warning"))
        blocks.append(Equations([equation([Symbol("ŷ")], *both_ways(at.value))], result=True))
        for column in at.outside:
            warning = _(
                "This is an extrapolation: the data have {name} only from {low} to {high}, "
                "and cannot show that the fit holds beyond."
            )
            low, high = map(brief, column.range)
            blocks.append(Text(warning.format(name=column.name, low=low, high=high), "warning"))
        if at.fixed and not at.outside:
            blocks.append(Text(_("The point lies within the range of the data."), "aside"))
    return Section(_("Predicting at a new point"), blocks)
