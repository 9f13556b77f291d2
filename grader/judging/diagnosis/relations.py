"""Mistakes that show in how a result relates to the right one."""

import math
from typing import Any

from grader.judging.attempt import Attempt, Diagnosis, Finding
from grader.judging.compare import NUMBERS, close, leaves, shape
from grader.judging.diagnosis import reading
from grader.language import _

NEAR = 1e-3  # of the largest number in a result
_NUMERIC = ("values", "mapping", "any-minimiser")


def _numbers(finding: Finding) -> list[tuple[float, float]] | None:
    """The result's numbers beside the expected ones, whatever the shapes."""
    got, want = list(leaves(finding.outcome.value)), list(leaves(finding.case.expected))
    if len(got) != len(want) or not all(type(x) in NUMBERS and math.isfinite(x) for x in got):
        return None
    return list(zip(got, want))


def rounded(attempt: Attempt) -> Diagnosis | None:
    if attempt.exercise.returns.form not in _NUMERIC:
        return None
    missed = []
    for finding in attempt.wrong:
        if (pairs := _numbers(finding)) is None:
            return None
        missed += [pair for pair in pairs if not close(*pair, min(finding.case.tolerances))]
    for digits in range(14 if len(missed) > 1 else 0):
        unit = 10**-digits
        if all(round(got, digits) == got and abs(got - want) < unit for got, want in missed):
            place = attempt.mention_of("round", "around", "rint")
            if place or all(abs(got - want) <= unit / 2 for got, want in missed):
                return Diagnosis("rounded", place=place)
            return Diagnosis(
                None, _("Digits are cut off. Look for `int`, `//` or an integer array.")
            )
    return None


def imprecise(attempt: Attempt) -> Diagnosis | None:
    """Right to a few digits wherever it is wrong, so working the call by hand would not help."""
    for finding in attempt.wrong:
        pairs = _numbers(finding) if attempt.exercise.returns.form in _NUMERIC else None
        near = NEAR * max((abs(want) for _got, want in pairs or ()), default=0)
        if not pairs or not 0 < max(abs(got - want) for got, want in pairs) <= near:
            return None
    if place := attempt.mention_of("float32", "single"):
        return Diagnosis("rounded", _("`float32` keeps only 7 digits."), place)
    return Diagnosis(None, _("It is very nearly right. Look for a small number that you add."))


def not_a_number(attempt: Attempt) -> Diagnosis | None:
    if all(any(x != x for x in leaves(each.outcome.value)) for each in attempt.wrong):
        return Diagnosis(None, _("It gives NaN. Look for 0 / 0, or the mean of no values."))
    return None


def intercept_last(attempt: Attempt) -> Diagnosis | None:
    """Among many minimisers, no wrong model can foresee which one the student finds."""

    def is_right_when_moved(finding: Finding) -> bool:
        theta = finding.outcome.value
        return type(theta) is list and attempt.accepts(finding.case, theta[-1:] + theta[:-1])

    is_theta = attempt.exercise.returns.form == "any-minimiser"
    is_last = is_theta and all(map(is_right_when_moved, attempt.wrong))
    return Diagnosis("swapped-outputs") if is_last else None


def shuffled(attempt: Attempt) -> Diagnosis | None:
    """The right numbers in the wrong places. Flags and 0-1 tables could be so by chance."""
    if attempt.exercise.returns.form not in _NUMERIC:
        return None
    for finding in attempt.wrong:
        if not (pairs := _numbers(finding)):
            return None
        got, want = (sorted(each) for each in zip(*pairs))
        if {*want} <= {0, 1} or not close(got, want, min(finding.case.tolerances)):
            return None
    if place := attempt.mention_of("reshape"):
        return Diagnosis(
            "wrong-shape", _("`reshape` refills row by row. It is no transpose."), place
        )
    return Diagnosis(None, _("The right numbers are there, but in the wrong places."))


def misshapen(attempt: Attempt) -> Diagnosis | None:
    returns = attempt.exercise.returns

    def rearranged(finding: Finding) -> bool:
        got, case = finding.outcome.value, finding.case
        if finding.outcome.failure or returns.form == "mapping" and type(got) is dict:
            return False
        if returns.form == "indices":  # `np.where` wraps its result in a tuple
            parts = got if type(got) is list else []
            return attempt.accepts(case, [list(leaves(part)) for part in parts])
        flat = list(leaves(got))
        layouts = [_like(case.expected, flat)]
        if type(got) is list and len(got) > 1:
            layouts.append(got[0])  # as from `np.linalg.lstsq`
        if type(got) is list and returns.hint == "bool":
            layouts.append(all(flat))
        if len(shape(got) or ()) == 2:
            layouts.append([list(column) for column in zip(*got)])
        if returns.form == "mapping" and type(got) is list:
            layouts = [dict(zip(flat[::2], flat[1::2]))] if shape(flat[1::2]) else []
            layouts.append(_like(dict(sorted(case.expected.items())), flat))
        return any(attempt.accepts(case, layout) for layout in layouts)

    return Diagnosis("wrong-shape") if all(map(rearranged, attempt.wrong)) else None


def _like(model: Any, values: list[Any]) -> Any:
    """The values, poured into the model's shape."""
    if len(values) != len(list(leaves(model))):
        return None
    source = iter(values)

    def fill(part: Any) -> Any:
        if type(part) is dict:
            return {key: next(source) for key in part}
        return [fill(item) for item in part] if type(part) is list else next(source)

    return fill(model)


def broadcast(attempt: Attempt) -> Diagnosis | None:
    """The code makes a column, and a result has gained an entry for each row of the data."""
    has_parts = bool(attempt.exercise.returns.parts)

    def has_grown(finding: Finding) -> bool:
        got, want, rows = finding.outcome.value, finding.case.expected, finding.case.args[0]
        if type(got) is not list or type(rows) is not list:
            return False
        for mine, theirs in zip(got, want) if has_parts else [(got, want)]:
            found, due, n = shape(mine), shape(theirs) or (), len(rows)
            if due and found in ((*due, n), (*due, due[0]), (due[0], due[-1] - 1 + n)):
                return True
        return False

    valued = [finding for finding in attempt.wrong if not finding.outcome.failure]
    place = reading.column_maker(attempt)
    if place and 2 * sum(map(has_grown, valued)) > len(valued):
        return Diagnosis("broadcast-column", place=place)
    return None
