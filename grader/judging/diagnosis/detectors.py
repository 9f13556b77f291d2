"""Naming the mistake in an answer that is wrong on ordinary cases. No name beats a wrong one."""

import ast
from collections.abc import Callable
from typing import Any

from grader.curriculum.cases import BY_HAND
from grader.curriculum.examples import EXAMPLES
from grader.judging.attempt import CALLED_AGAIN, Attempt, Diagnosis, Finding
from grader.judging.compare import is_minimiser, leaves, same, shape
from grader.judging.diagnosis import reading, relations, repairs
from grader.judging.key import WrongModel
from grader.language import _

MODEL_TOLERANCE = 1e-7  # looser than marking: a wrong descent may diverge, and lose digits


def diagnose(attempt: Attempt, models: list[WrongModel]) -> Diagnosis | None:
    # Where two would fit, the one that names the cause stands before the one for the symptom.
    detectors: list[Callable[[Attempt], Diagnosis | None]] = [
        _parameters_in_another_order,
        _keeps_state,
        _ignores_the_data,
        _returns_nothing,
        _caret,
        lambda attempt: _located(attempt, matching_model(attempt, models)),
        _fails_when_singular,
        relations.rounded,
        relations.broadcast,
        relations.misshapen,
        relations.intercept_last,
        repairs.diagnose,
        _unused_parameter,
        _suits_one_size,
        relations.shuffled,
        relations.imprecise,
        relations.not_a_number,
    ]
    try:
        return next(filter(None, (detector(attempt) for detector in detectors)), None)
    except RecursionError:  # code or a result nested too deeply to read costs only the name
        return None


def matching_model(attempt: Attempt, models: list[WrongModel]) -> Diagnosis | None:
    wrong = len(attempt.wrong) - (not attempt.called_again.right)
    # A few flags can agree by chance, so there a model must explain every wrong one.
    enough = max(1, wrong if attempt.exercise.returns.form == "flags" else min(3, wrong))
    for model in models:
        told = [pair for pair in zip(attempt.ordinary, model.results) if pair[1] is not None]
        agrees = all(_agrees(attempt, finding, result) for finding, result in told)
        if agrees and sum(not finding.right for finding, _result in told) >= enough:
            return Diagnosis(model.mistake, _(model.detail) if model.detail else "")
    return None


def _agrees(attempt: Attempt, finding: Finding, result: Any) -> bool:
    if finding.outcome.failure:
        return False
    returns = attempt.exercise.returns
    parts = result if returns.parts and type(result) is list else [result]
    floor = min(finding.case.tolerances)
    tolerances = [floor + MODEL_TOLERANCE * max(map(abs, leaves(p)), default=0) for p in parts]
    return same(returns, finding.outcome.value, result, tolerances)


def _located(attempt: Attempt, diagnosis: Diagnosis | None) -> Diagnosis | None:
    if diagnosis is None or diagnosis.mistake is None:
        return diagnosis
    if diagnosis.mistake == "ignored-argument":
        return _unused_parameter(attempt) or diagnosis
    place = reading.only_line(attempt) or repairs.locate(attempt, diagnosis.mistake)
    return diagnosis._replace(place=place)


def _parameters_in_another_order(attempt: Attempt) -> Diagnosis | None:
    theirs, ours = reading.parameters(attempt), list(attempt.exercise.arguments)
    if theirs == ours or sorted(theirs) != sorted(ours):
        return None
    detail = _("The parameters must stand in this order: `{signature}`.")
    detail = detail.format(signature=attempt.exercise.signature)
    return Diagnosis("swapped-arguments", detail, attempt.answer.statement.place)


def _keeps_state(attempt: Attempt) -> Diagnosis | None:
    first, again = attempt.findings[0].outcome, attempt.called_again.outcome
    if first.failure or repr(first.value) == repr(again.value) or attempt.mention_of("empty"):
        return None
    if again.failure and again.failure.kind != "raised":
        return None
    if place := attempt.mention_of("random", "shuffle", "default_rng"):
        given = "order" in attempt.exercise.arguments or _unused_parameter(attempt)
        detail = _("Nothing here is random: the same call must give the same result.")
        return Diagnosis("ignored-argument", detail, place) if given else None
    if not reading.has_lasting_state(attempt):
        return None
    detail = _(
        "The same call gave another result the second time. A global variable, or a list as a "
        "default argument, lasts from one call to the next."
    )
    return Diagnosis("accumulator-not-reset", detail)


def _ignores_the_data(attempt: Attempt) -> Diagnosis | None:
    """It gives stock replies on new data, although it knows an example or reads no argument."""
    examples = {BY_HAND, CALLED_AGAIN, *EXAMPLES}
    new = [each for each in attempt.ordinary if each.case.name not in examples]
    replies = {_gist(finding) for finding in new}
    knows_an_example = any(each.right and each.case.name in examples for each in attempt.ordinary)
    blind = reading.reads_no_argument(attempt)
    if blind and reading.reads_global_data(attempt):
        return _unused_parameter(attempt)
    if attempt.exercise.returns.form in ("flags", "any-basis"):
        stock = blind and len(replies) == 1
    else:
        few = len(replies) <= (3 if knows_an_example else 1)
        stock = few and (blind or knows_an_example and sum(each.right for each in new) < 3)
    has_numbers = any(shape(leaf) == () for each in new for leaf in leaves(each.outcome.value))
    divides_by_zero = any("ZeroDivisionError" in each.classes for each in attempt.failures)
    if divides_by_zero or not stock or not (knows_an_example or has_numbers):
        return None
    return Diagnosis("hard-coded") if blind or reading.has_literal_answers(attempt) else None


def _gist(finding: Finding) -> str:
    if finding.outcome.failure:
        return "raised"
    return "{" + ",".join(sorted({repr(leaf) for leaf in leaves(finding.outcome.value)})) + "}"


def _returns_nothing(attempt: Attempt) -> Diagnosis | None:
    if all(each.outcome.value is None for each in attempt.wrong) and not attempt.failures:
        return Diagnosis("no-return", place=attempt.mention_of("print"))
    return None


def _caret(attempt: Attempt) -> Diagnosis | None:
    texts = [failure.text for failure in attempt.failures if "TypeError" in failure.classes]
    if any("bitwise_xor" in text or "for ^" in text for text in texts):
        return Diagnosis("caret-power")
    return None


def _fails_when_singular(attempt: Attempt) -> Diagnosis | None:
    if not any(finding.case.singular for finding in attempt.wrong):
        return None
    only_then = all(finding.case.singular for finding in attempt.wrong)
    inverse = attempt.mention_of("inv", "solve", "cholesky", "cho_factor", "lu_factor")
    if attempt.failures and all("Singular matrix" in each.text for each in attempt.failures):
        return Diagnosis("inverts-singular") if only_then or inverse else None
    if not any(finding.case.name == "quietly-singular" for finding in attempt.ordinary):
        return None
    determinant = attempt.mention_of("det", "slogdet")
    if determinant and (only_then or not attempt.failures and len(attempt.wrong) < 8):
        return Diagnosis("inverts-singular", place=determinant)
    if not only_then:
        return None
    counts_on_raising = inverse and any(isinstance(node, ast.Try) for _in, node in attempt.nodes)
    is_theta = attempt.exercise.returns.form in ("values", "any-minimiser")
    minimises = is_theta and all(is_minimiser(f.case, f.outcome.value) for f in attempt.wrong)
    if minimises and not counts_on_raising:
        return Diagnosis("not-minimum-norm")
    explodes = any(
        "ZeroDivisionError" in each.outcome.failure.classes
        if each.outcome.failure
        else any(type(x) is float and not abs(x) < 1e9 for x in leaves(each.outcome.value))
        for each in attempt.wrong
    )
    return Diagnosis("inverts-singular", place=inverse) if inverse or explodes else None


def _unused_parameter(attempt: Attempt) -> Diagnosis | None:
    unused = reading.unused_parameters(attempt)
    only_raises = len(attempt.failures) == len(attempt.wrong) and not attempt.lacks_a_global
    has_no_formula = reading.reads_no_argument(attempt) and not reading.reads_global_data(attempt)
    if not unused or only_raises or has_no_formula:
        return None
    detail = _("The value of `{name}` is never used.").format(name=unused[0])
    return Diagnosis("ignored-argument", detail)


def _suits_one_size(attempt: Attempt) -> Diagnosis | None:
    """It is right for just one number of rows or of features, which stands in its code."""
    literals = reading.size_literals(attempt)
    last_sizes = {(shape(each.outcome.value) or ())[-1:] for each in attempt.ordinary}
    if last_sizes == {(2,)} and not attempt.exercise.returns.parts:
        literals[1].add(1)  # always an intercept and one slope
    for axis in (0, 1):
        right, wrong = (
            {(shape(each.case.args[0]) or ())[axis : axis + 1] for each in group}
            for group in ([each for each in attempt.ordinary if each.right], attempt.wrong)
        )
        if len(right) == 1 and not right & wrong and set(*right) & literals[axis]:
            return Diagnosis("hard-coded")
    return None
