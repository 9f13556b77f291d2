"""What a notebook's cells call."""

import logging
import os
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import numpy as np

from grader.course.practice import find_practice
from grader.course.student import judge_program
from grader.errors import KitError
from grader.integrations.notebooks.autograding import autograded
from grader.integrations.notebooks.outputs import Bundle, progress_output, verdict_output
from grader.integrations.notebooks.snapshot import home, shell, snapshot
from grader.judging.key import AnswerKey
from grader.judging.verdict import Record
from grader.language import _, sentences
from grader.runner.sandbox import Sandbox
from grader.submissions import select_program

_KEY = AnswerKey()


def check(exercise: str | Callable[..., Any]) -> None:
    """Check an answer as it now is in the kernel. Give its name, a chapter's, or the function."""
    namespace = sys._getframe(1).f_globals
    name = exercise if isinstance(exercise, str) else getattr(exercise, "__name__", repr(exercise))
    if callable(exercise) and namespace.get(name) is not exercise:
        namespace = {**namespace, name: exercise}
    with _brief_errors():
        record = _show_verdicts(name, namespace)
        if not record.exercises:  # an instructor's own, with hidden tests alone
            _show({"text/plain": "\n".join(record.review)})


def progress() -> None:
    """Check every answer, and show the first thing to fix."""
    namespace = sys._getframe(1).f_globals
    with _brief_errors():
        _show(progress_output(_judge([], namespace)))


def score(name: str) -> None:
    """Check an answer in an nbgrader test cell, and tell nbgrader what it earns."""
    namespace = sys._getframe(1).f_globals
    with _brief_errors():
        record = _show_verdicts(name, namespace)
        if record.score < record.max_score:
            # nbgrader gives full marks unless a cell's result is a number. This one is shown
            # whatever the notebook has set for last expressions, or for the digits of floats.
            shell().displayhook(_Points(record.score))


class _Points:
    def __init__(self, points: float) -> None:
        self._points = points

    def __repr__(self) -> str:
        return repr(self._points)


def _show_verdicts(name: str, namespace: dict[str, Any]) -> Record:
    record = _judge([name], namespace)
    for exercise, verdict in record.exercises.items():
        _show(verdict_output(exercise, verdict, record.review))
    return record


def _judge(only: list[str], namespace: dict[str, Any]) -> Record:
    practice = find_practice(home(), only)
    with _quietly():
        if os.environ.get("NBGRADER_EXECUTION") == "autograde":
            return autograded(practice, _sandbox())
        rubric, names = practice.rubric, practice.names
        also = rubric.own if rubric.own.keys() & names else ()  # a test may call several
        work = snapshot(namespace, [*names, *also], rubric.points)
        program = select_program(work, rubric.points, dict.fromkeys(names, work.files[0].name))
        record = judge_program(program, rubric, _KEY, _sandbox(), names, work.problems).record
    for name, verdict in record.exercises.items():
        if name in namespace and not callable(namespace[name]):
            message = _("`{name}` is no longer a function. Run the cell that defines it again.")
            verdict.message, verdict.place = message.format(name=name), None
            verdict.mistake = verdict.evidence = None
        elif name not in namespace and not verdict.place:
            verdict.message = sentences(verdict.message, _("Run the cell that defines it."))
    return record


@contextmanager
def _quietly() -> Iterator[None]:
    """The notebook's settings for warnings and logs must neither reach nbgrader nor stop us."""
    level = logging.root.manager.disable
    logging.disable()
    try:
        with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
            yield
    finally:
        logging.disable(level)


@cache
def _sandbox() -> Sandbox:
    """It needs no closing: its processes end with the kernel."""
    return Sandbox()


@contextmanager
def _brief_errors() -> Iterator[None]:
    """IPython shows a line in place of a traceback through the kit."""
    try:
        yield
    except KitError as error:
        vars(error)["_render_traceback_"] = [str(error)].copy
        raise
    except KeyboardInterrupt as interrupt:
        _sandbox().close()  # it may have been cut off in mid-sentence
        _sandbox.cache_clear()
        vars(interrupt)["_render_traceback_"] = [_("The check was interrupted.")].copy
        raise


def _show(bundle: Bundle) -> None:
    if shell():
        shell().display_pub.publish(bundle)
    else:
        print(bundle["text/plain"])
