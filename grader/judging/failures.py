"""Explaining an answer that gave no result: it raised, never ended, or could not be loaded."""

from typing import NamedTuple

from grader.curriculum import EXERCISES
from grader.judging.attempt import Attempt
from grader.judging.display import failure_text
from grader.judging.verdict import Status
from grader.language import _, sentences
from grader.program import Place, Program, Statement
from grader.runner.executor import is_import
from grader.runner.protocol import Failure
from grader.text import where

_USUAL_IMPORTS = {"np": "import numpy as np", "numpy": "import numpy", "math": "import math"}


class Explanation(NamedTuple):
    status: Status
    message: str
    place: Place | None = None


def explain(attempt: Attempt, failure: Failure, program: Program) -> Explanation:
    place = place_of(failure, program)
    if failure.kind == "stalled":
        return Explanation("ungraded", _("The machine was too busy to run this answer. Try again."))
    if failure.kind == "timeout":
        message = _("It did not finish in time. Look for a loop that never ends, or a wait.")
        return Explanation("timeout", message, place)
    if failure.kind == "crashed":
        return Explanation("error", _("It ended Python itself: by an exit, a crash or its memory."))
    if "NameError" in failure.classes and (missing := _missing_name(attempt, failure, program)):
        return missing if missing.place else missing._replace(place=place)
    if lacking := _lacking_library(failure, place):
        return lacking
    if "TypeError" in failure.classes and place is None:
        message = _("It cannot be called as `{signature}` ({error}). Compare it with the stub.")
        message = message.format(signature=attempt.exercise.signature, error=failure.text)
        return Explanation("error", message, attempt.answer.statement.place)
    if "NotImplementedError" in failure.classes:
        message = _("It still reaches `raise NotImplementedError`. Replace that line.")
    elif "SystemExit" in failure.classes:
        message = _("It tries to exit Python. Return the result instead.")
    elif "EOFError" in failure.classes:
        message = _("It waits for `input()`, but all that it needs is in its arguments.")
    else:
        message = _("It raised `{error}`.").format(error=failure_text(failure).rstrip(". "))
        message = sentences(message, _advice(failure))
    return Explanation("error", message, place)


def _advice(failure: Failure) -> str:
    """For the beginners' slips at which Python's own words are little help."""
    if failure.meant:
        return _("Did you mean `{name}`?").format(name=failure.meant)
    if failure.text == "exceptions must derive from BaseException":
        return _("Write `return` in place of `raise` to give back a result.")
    if "UnboundLocalError" in failure.classes:
        return _(
            "Give the variable a value before you use it. If a function has the same name, "
            "rename the variable."
        )
    return ""


def place_of(failure: Failure, program: Program) -> Place | None:
    sources = {statement.source.origin: statement.source for statement in program.statements}
    for origin, line in reversed(failure.frames):
        if origin in sources:
            return sources[origin].place(line)
    return None


def passes_through(failure: Failure, statement: Statement) -> bool:
    lines = range(statement.node.lineno, (statement.node.end_lineno or 0) + 1)
    return any(
        origin == statement.source.origin and line in lines for origin, line in failure.frames
    )


def _missing_name(attempt: Attempt, failure: Failure, program: Program) -> Explanation | None:
    name = failure.name
    if remark := program.broken.get(name):
        message = _("It needs `{name}`, which Python cannot read.").format(name=name)
        return Explanation("error", sentences(message, remark.message), remark.place)
    if failed := _failed_binding(attempt, name):
        statement, reason = failed
        if lacking := _lacking_library(reason, statement.place, is_import(statement)):
            line = _import_for(name, program)
            if not line or line == statement.place.text.strip() or name not in statement.binds:
                return lacking
            guess = _("Did you mean `{name}`?").format(name=line)
            return lacking._replace(message=sentences(lacking.message, guess))
        message = _("It needs `{name}`, but the code that makes it failed at {place} ({error}).")
        error = failure_text(reason) if reason.kind == "raised" else _("it did not finish")
        message = message.format(name=name, place=where(statement.place), error=error)
        return Explanation(
            "ungraded" if reason.kind == "stalled" else "error", message, statement.place
        )
    if (line := _import_for(name, program)) is None:
        return None
    message = _("It raised NameError, because this file does not know `{name}`. Add `{line}`.")
    return Explanation("error", message.format(name=name, line=line))


def _import_for(name: str, program: Program) -> str | None:
    if name in EXERCISES and name in program.answers:
        module = program.answers[name].statement.source.file.removesuffix(".py")
        return f"from {module} import {name}" if module.isidentifier() else None
    if any(answer.statement.source.file == f"{name}.py" for answer in program.answers.values()):
        return f"import {name}"
    return _USUAL_IMPORTS.get(name)


def _failed_binding(attempt: Attempt, name: str) -> tuple[Statement, Failure] | None:
    """The first failure in the chain of top-level statements that should have bound the name."""
    found = None
    for statement, failure in reversed(attempt.executor.load_failures.items()):
        is_star = any(alias.name == "*" for alias in getattr(statement.node, "names", []))
        if statement in attempt.statements and (name in statement.binds or is_star):
            found, name = (statement, failure), failure.name
    return found


def _lacking_library(
    failure: Failure, place: Place | None, importing: bool = False
) -> Explanation | None:
    """The machine's fault, unless the library is there and the student asked it for nonsense."""
    if "ModuleNotFoundError" in failure.classes and failure.name.isidentifier():
        message = _("It needs the module `{name}`, which is not installed here and not handed in.")
        return Explanation("ungraded", message.format(name=failure.name), place)
    if importing and (failure.kind != "raised" or {"OSError", "MemoryError"} & {*failure.classes}):
        return Explanation(
            "ungraded", _("A library that it needs could not be loaded here."), place
        )
    return None
