"""The derivation of a fit, as a teacher would set it out on a board."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from grader.language import _
from grader.symbolic.regression import design_matrix
from grader.verification.assessment import assessment, prediction_section
from grader.verification.descent import Descent
from grader.verification.document import (
    Block,
    Bracket,
    Document,
    Equations,
    Math,
    Number,
    Ratio,
    Section,
    Square,
    Symbol,
    Table,
    Text,
    Word,
    affine,
    both_ways,
    equation,
    linear,
    linear_equation,
    number,
    parameters,
)
from grader.verification.elimination import elimination
from grader.verification.fit import Fit, Prediction
from grader.verification.layout import BOARD_FEATURES, BOARD_ROWS, model, values
from grader.verification.numbers import brief, decimal
from grader.verification.singular import singular_sections
from grader.verification.training import training

_MSE: Math = [Word("MSE")]
_RESIDUAL: Math = [Bracket([Symbol("y"), "-", Symbol("ŷ")])]


def derivation(fit: Fit, descent: Descent, points: Sequence[Prediction]) -> Document:
    steps = [_data(fit), _loss(fit), _derivatives(fit), _normal_equations(fit)]
    if fit.data.d <= BOARD_FEATURES:
        steps.append(elimination(fit))
    steps += [_solution(fit)] if fit.solutions.unique else singular_sections(fit)
    if fit.data.d == 1 and fit.solutions.unique:
        steps.append(_through_the_means(fit))
    steps += assessment(fit)
    if points:
        steps.append(prediction_section(fit, points))
    return Document(fit.data.title, _summary(fit), steps + training(fit, descent))


def _summary(fit: Fit) -> list[Block]:
    fitted = model(fit)
    if fit.solutions.unique:
        return [Text(_("One fit has the least squared error:")), fitted]
    return [Text(_("Infinitely many fits share the least squared error. One of them is:")), fitted]


def _data(fit: Fit) -> Section:
    data = fit.data
    size = _("Rows: n = {n:,}. Features: {d}. Target: y = {target}.")
    blocks: list[Block] = [Text(size.format(n=data.n, d=data.d, target=data.target.name))]
    if data.n <= BOARD_ROWS and data.d <= BOARD_FEATURES:
        rows = [[str(i + 1), *(brief(c[i]) for c in data.columns)] for i in range(data.n)]
        blocks.append(Table([_("row"), *(column.name for column in data.columns)], rows))
    else:
        rows = [
            [column.name, *map(decimal, (column.range[0], mean, column.range[1]))]
            for column, mean in zip(data.columns, data.means)
        ]
        blocks.append(Table([_("column"), _("least"), _("mean"), _("greatest")], rows))
    return Section(_("The data"), blocks + [Text(note, "aside") for note in data.notes])


def _loss(fit: Fit) -> Section:
    data, symbols = fit.data, parameters(fit.data.d)
    prediction: Math = [symbols[0]]
    for w, column in zip(symbols[1:], data.features):
        prediction += ["+", w, "·", Word(column.name)]
    blocks: list[Block] = [
        Text(_("The model predicts ŷ. The loss is the mean of the squared residuals, y - ŷ.")),
        Equations(
            [
                equation([Symbol("ŷ")], prediction),
                equation(_MSE, [_over_n(1), "Σ", Square(_RESIDUAL)]),
            ]
        ),
    ]
    if data.d > BOARD_FEATURES:
        return Section(_("The loss"), blocks)
    if data.n <= BOARD_ROWS // 2:
        squares = linear((1, [Square([Bracket(residual)])]) for residual in _residuals(fit))
        blocks += [
            Text(_("Put in the rows:")),
            Equations([equation([number(data.n), *_MSE], squares)]),
        ]
    blocks += [
        Text(_("Multiplied out, it is a quadratic in the parameters, which curves upward:")),
        Equations([equation([number(data.n), *_MSE], _quadratic(fit))]),
    ]
    return Section(_("The loss"), blocks)


def _residuals(fit: Fit) -> Iterator[Math]:
    data = fit.data
    for i, row in enumerate(design_matrix([data.x(i) for i in range(data.n)])):
        yield affine([data.target[i], *(-factor for factor in row)], parameters(data.d))


def _quadratic(fit: Fit) -> Math:
    """The SSE as its own Taylor series about zero."""
    n, symbols, zero = fit.data.n, parameters(fit.data.d), [0] * len(fit.theta)
    hessian = fit.hessian
    terms: list[tuple[Fraction, Math]] = []
    for i, u in enumerate(symbols):
        terms.append((n * hessian[i][i] / 2, [Square([u])]))
        terms += [(n * hessian[i][j], [u, v]) for j, v in enumerate(symbols) if j > i]
    terms += [(n * slope, [u]) for slope, u in zip(fit.regression.mse_gradient(zero), symbols)]
    return linear([*terms, (fit.regression.sse(zero), [])])


def _derivatives(fit: Fit) -> Section:
    data = fit.data
    rule = _(
        "By the chain rule, each square brings down a 2, and the residual brings a minus "
        "and whatever the parameter multiplies."
    )
    factors: list[Math] = [[Word(column.name), "·"] for column in data.features]
    symbols = parameters(data.d)
    if data.d > BOARD_FEATURES:
        symbols, factors = [symbols[0], Symbol("w", "j")], [[Symbol("x", "j"), "·"]]
    at_zero = fit.regression.mse_gradient([0] * len(fit.theta))
    lines = []
    for symbol, factor, row, constant in zip(symbols, [[], *factors], fit.hessian, at_zero):
        sides: list[Math] = [
            [Ratio(["∂", *_MSE], ["∂", symbol])],
            ["neg", _over_n(2), "Σ", *factor, *_RESIDUAL],
        ]
        if data.d <= BOARD_FEATURES:
            terms: list[Math] = [[each] for each in symbols]
            inner = linear(zip((value * data.n / 2 for value in (*row, constant)), [*terms, []]))
            sides.append([Ratio([Number("2")], [number(data.n)]), Bracket(inner)])
        lines.append(equation(*sides))
    return Section(_("The partial derivatives"), [Text(rule), Equations(lines)])


def _normal_equations(fit: Fit) -> Section:
    count = len(fit.theta)
    reason = _(
        "At a minimum every derivative is zero, which gives the normal equations. As matrices "
        "they are AᵀA θ = Aᵀy, where A = [1 | X] and θ holds the parameters, intercept first."
    )
    blocks: list[Block] = [Text(reason)]
    if fit.data.d <= BOARD_FEATURES:
        lines = [
            linear_equation(row, parameters(fit.data.d), value)
            for row, value in zip(*fit.regression.normal_equations())
        ]
        blocks.append(Equations(lines, [f"({i + 1})" for i in range(count)]))
    else:
        summary = _("The {count} equations are too long to show. They are solved exactly.")
        blocks.append(Text(summary.format(count=count)))
    return Section(_("The normal equations"), blocks)


def _solution(fit: Fit) -> Section:
    rank = _("The rank is {rank}, as many as the parameters, so this solution is the only one.")
    blocks: list[Block] = [Text(rank.format(rank=fit.solutions.rank)), *values(fit, fit.theta)]
    if fit.is_nearly_singular:
        warning = _(
            "The columns are nearly dependent. The solution is exact for these numbers, but a "
            "change in their last digits could move it far, and floating point may miss it."
        )
        blocks.append(Text(warning, "warning"))
    return Section(_("The solution"), blocks)


def _through_the_means(fit: Fit) -> Section:
    data, (b, w) = fit.data, parameters(1)
    x_mean, y_mean = data.means
    ((_n, sum_x), (_sum_x, sum_xx)), (_sum_y, sum_xy) = fit.regression.normal_equations()
    sxx, sxy = sum_xx - sum_x * x_mean, sum_xy - sum_x * y_mean
    mean_x, mean_y = _mean_of("x"), _mean_of("y")
    dx, dy = Symbol("Δx"), Symbol("Δy")
    idea = _(
        "With one feature, x = {feature}, there is a shorter way. Equation (1) says that the line "
        "passes through the means. So measure each row from there, as Δx and Δy."
    )
    blocks: list[Block] = [
        Text(idea.format(feature=data.features[0].name)),
        Equations([equation(mean_x, *both_ways(x_mean)), equation(mean_y, *both_ways(y_mean))]),
    ]
    if data.n <= BOARD_ROWS:
        offsets = [(data.x(i)[0] - x_mean, data.target[i] - y_mean) for i in range(data.n)]
        rows = [
            [str(i), *map(decimal, (u, v, u * v, u * u))] for i, (u, v) in enumerate(offsets, 1)
        ]
        rows.append([_("sum"), "0", "0", decimal(sxy), decimal(sxx)])
        blocks.append(Table([_("row"), "Δx", "Δy", "Δx Δy", "Δx²"], rows))
    slope: list[Math] = [
        [Ratio(["Σ", dx, dy], ["Σ", Square([dx])])],
        [Ratio([number(sxy, decimal)], [number(sxx, decimal)])],
    ]
    lines = [
        equation([w], *slope, both_ways(sxy / sxx)[-1]),
        equation([b], [*mean_y, "-", w, "·", *mean_x], both_ways(y_mean - sxy / sxx * x_mean)[-1]),
    ]
    return Section(_("The same line, through the means"), [*blocks, Equations(lines)])


def _over_n(top: int) -> Ratio:
    return Ratio([number(top)], [Symbol("n")])


def _mean_of(letter: str) -> Math:
    return [Word(_("mean")), Bracket([Symbol(letter)])]
