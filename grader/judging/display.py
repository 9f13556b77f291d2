"""Calls and values as text for a student."""

import textwrap
from typing import Any

from grader.curriculum.exercise import Exercise
from grader.judging.attempt import Finding
from grader.judging.compare import shape
from grader.judging.key import Case
from grader.judging.verdict import Evidence
from grader.language import _
from grader.runner.protocol import OTHER, SET, Failure

CALL_WIDTH = 70
VALUE_CHARACTERS = 500
_FUNCTIONS = ("function", "method", "builtin_function_or_method", "_ArrayFunctionDispatcher")


def evidence_of(exercise: Exercise, finding: Finding) -> Evidence:
    case, outcome = finding.case, finding.outcome
    got = failure_text(outcome.failure) if outcome.failure else result_text(exercise, outcome.value)
    expected = expected_text(exercise, case)
    if finding.right and outcome.changed:
        name = changed_argument(exercise, finding)
        got = _("{result}, but {name} was changed").format(result=got, name=name)
        expected = _("{result}, with {name} as it was").format(result=expected, name=name)
    return Evidence(case.name, call_text(exercise, case.args), got, expected)


def changed_argument(exercise: Exercise, finding: Finding) -> str:
    return dict(enumerate(exercise.arguments)).get(finding.outcome.changed[0], "?")


def call_text(exercise: Exercise, args: list[Any]) -> str:
    """Python that makes the call, with every digit of its arguments."""
    texts = [
        f"np.array({value!r})" if argument.is_array else repr(value)
        for value, argument in zip(args, exercise.arguments.values())
    ]
    return laid_out_call(exercise.name, texts, list(exercise.arguments))


def laid_out_call(function: str, texts: list[str], parameters: list[str]) -> str:
    if len(line := f"{function}({', '.join(texts)})") <= CALL_WIDTH:
        return line
    lines = [f"    {_wrapped(text)},  # {name}" for text, name in zip(texts, parameters)]
    return "\n".join([f"{function}(", *lines, ")"])


def _wrapped(text: str) -> str:
    # Only the space after a comma may become a line break: one in a string may not.
    marked = text.replace(" ", "\0").replace(",\0", ", ")
    lines = textwrap.wrap(marked, CALL_WIDTH - 16, break_long_words=False, break_on_hyphens=False)
    return "\n        ".join(lines).replace("\0", " ")


def expected_text(exercise: Exercise, case: Case) -> str:
    if case.expected is None:
        return "ValueError"
    text = result_text(exercise, case.expected)
    if case.singular and exercise.returns.form == "any-minimiser":
        return _("{result}, or any other theta with the same loss").format(result=text)
    if case.singular and exercise.returns.form == "any-basis":
        return _("{result}, or any other basis of the same directions").format(result=text)
    return text


def result_text(exercise: Exercise, value: Any) -> str:
    text = _text(value)
    if exercise.returns.parts and type(value) is list and len(value) > 1:
        text = f"({text[1:-1]})"
    return clipped(text)


def clipped(text: str, most: int = VALUE_CHARACTERS) -> str:
    return text if len(text) <= most else text[:most] + " ..."


def number_text(value: float) -> str:
    """To ten digits, and with no sign on zero."""
    return repr(float(f"{value:.10g}") + 0.0)


def _text(value: Any, depth: int = 0) -> str:
    if depth > 8:
        return "..."
    if type(value) is float:
        return number_text(value)
    if type(value) is list:
        return f"[{', '.join(_text(item, depth + 1) for item in value[:200])}]"
    if type(value) is not dict:
        return repr(value)
    if SET in value:
        return f"{{{_text(value[SET], depth + 1)[1:-1]}}}"
    if OTHER in value:
        return f"<{value[OTHER]}>"
    return f"{{{', '.join(f'{key!r}: {_text(item, depth + 1)}' for key, item in value.items())}}}"


def failure_text(failure: Failure) -> str:
    if failure.kind != "raised":
        return _("no result")
    return exception_text(failure.classes, failure.text)[:VALUE_CHARACTERS]


def exception_text(classes: list[str], text: str) -> str:
    return ": ".join(filter(None, [*classes[:1], text]))


def shape_remark(exercise: Exercise, finding: Finding) -> str:
    """How the result's shape differs from the expected one, if it does."""
    got, want, names = finding.outcome.value, finding.case.expected, exercise.returns.parts
    if finding.outcome.failure or got is None or want is None:
        return ""
    if any(type(part) is dict and part.get(OTHER) in _FUNCTIONS for part in _parts(got)):
        return _("It returns a function, not a value. Check the name, or call it with `(...)`.")
    if names and (type(got) is not list or len(got) != len(names)):
        remark = _("It should return {count} results: ({names}).")
        return remark.format(count=len(names), names=", ".join(names))
    for name, mine, theirs in zip(names, got, want) if names else [("", got, want)]:
        found, due = shape(mine), shape(theirs)
        if found is None or due is None or found == due or exercise.returns.form == "indices":
            continue
        if name:
            remark = _("Your `{name}` is {found}, where {due} is expected.")
        else:
            remark = _("Your result is {found}, where {due} is expected.")
        return remark.format(name=name, found=_shape_text(found), due=_shape_text(due))
    return ""


def _parts(result: Any) -> list[Any]:
    return result if type(result) is list else [result]


def _shape_text(sizes: tuple[int, ...]) -> str:
    if sizes == (0,):
        return _("an empty array")
    return _("an array of shape {shape}").format(shape=sizes) if sizes else _("a single number")
