"""The verdict on a claim, and the evidence for it."""

from fractions import Fraction

from grader.language import _
from grader.verification.claims import Claim
from grader.verification.document import (
    Block,
    Document,
    Equations,
    Section,
    Table,
    Text,
    linear_equation,
    parameter_names,
    parameters,
)
from grader.verification.layout import BOARD_FEATURES, predictions_table, values
from grader.verification.literals import shorten
from grader.verification.numbers import decimal
from grader.verification.singular import solution_set


def ruling(claim: Claim) -> Document:
    fit = claim.fit
    pairs = zip(parameter_names(fit.data.d), claim.given)
    stated = ", ".join(f"{name} = {shorten(literal.text)}" for name, literal in pairs)
    lead: list[Block] = [Text(_("The claim: {values}").format(values=stated)), verdict(claim)]
    sections = []
    if claim.status == "wrong":
        lead += _near_miss(claim)
        sections += [
            Section(_("What the claim predicts"), predictions_table(fit, claim.theta)),
            _loss(claim),
            _failures(claim),
            Section(_("The nearest solution"), values(fit, claim.solution)),
        ]
    elif claim.status == "rounded":
        sections += [Section(_("The solution that it stands for"), values(fit, claim.solution))]
        sections += [_loss(claim)]
    if not fit.solutions.unique:
        sections.append(Section(_("All the solutions"), solution_set(fit)))
    notes = [Text(note, "aside") for note in fit.data.notes]
    return Document(fit.data.title, [*notes, *lead], sections)


def verdict(claim: Claim) -> Text:
    if claim.status == "wrong":
        return Text(_("Wrong: these values do not minimise the squared error."), "bad")
    if claim.status == "solution":
        text = _("Right: this is the solution. It meets every normal equation exactly.")
    elif claim.status == "one-of-many":
        text = _("Right: this is one of many solutions. It meets every normal equation exactly.")
    elif any(literal.computed for literal in claim.given):
        text = _("Right to the digits given, of which a computed float is held to eight.")
    elif claim.fit.solutions.unique:
        text = _("Right to the digits given: the solution rounds to these values.")
    else:
        text = _("Right to the digits given: one of the many solutions rounds to these values.")
    return Text(text, "good")


def _near_miss(claim: Claim) -> list[Block]:
    """Name the values at fault, as a wrong claim may be wrong in a last digit alone."""
    names = parameter_names(claim.fit.data.d)
    if not claim.fit.solutions.unique:
        return [Text(_("No solution rounds to them. Whole numbers and fractions count as exact."))]
    blocks: list[Block] = []
    for name, given, right in zip(names, claim.given, claim.solution):
        if given.low <= right <= given.high:
            continue
        if given.low == given.high:
            message = _(
                "{name} is {right}, not {given}. Whole numbers and fractions count as exact."
            )
        else:
            message = _("{name} is {right}, which does not round to {given}.")
        shown = _apart(right, given.value)[0]
        blocks.append(Text(message.format(name=name, right=shown, given=shorten(given.text))))
    return blocks[: BOARD_FEATURES + 1]


def _loss(claim: Claim) -> Section:
    fit, sse = claim.fit, claim.sse
    rows = [["SSE", *_apart(sse, fit.sse)], ["MSE", *_apart(sse / fit.data.n, fit.mse)]]
    table = Table([_("loss"), _("as claimed"), _("least possible")], rows)
    return Section(_("The loss"), [table])


def _failures(claim: Claim) -> Section:
    fit, failures = claim.fit, claim.failures
    count = _("A solution meets every normal equation. The claim fails {failed} of {total}:")
    blocks: list[Block] = [Text(count.format(total=len(fit.theta), failed=len(failures)))]
    labels = [f"({i})" for i in failures]
    if fit.data.d <= BOARD_FEATURES:
        matrix, side = fit.regression.normal_equations()
        symbols = parameters(fit.data.d)
        lines = [linear_equation(matrix[i - 1], symbols, side[i - 1]) for i in failures]
        blocks.append(Equations(lines, labels))
    rows = [[label, *_apart(*sides)] for label, sides in zip(labels, failures.values())]
    blocks.append(Table([_("equation"), _("the claim gives"), _("it should be")], rows))
    return Section(_("The equations that fail"), blocks)


def _apart(first: Fraction, second: Fraction) -> list[str]:
    """Both as decimals, with enough digits to show that they differ, and by about how much."""
    digits = next((k for k in range(4, 30) if decimal(first, k) != decimal(second, k)), 30)
    return [decimal(first, digits + 3), decimal(second, digits + 3)]
