"""Call a function and describe what happened."""

import traceback
from collections.abc import Callable, Container, Iterable
from types import FrameType
from typing import Any

import numpy as np

from grader.runner.plain import plain, shortened
from grader.runner.protocol import Call, Failure, Outcome
from grader.runner.tracing.hooks import perform_traced
from grader.runner.typed import perform_typed

MAX_FRAMES = 12


def perform(function: Callable[..., Any], call: Call) -> Outcome:
    """Whatever the function raises is left to the caller, who can describe it with `raised`."""
    if call.unknowns:
        return perform_traced(function, call)
    if call.pickled is not None:
        return perform_typed(function, call.pickled)
    given = [_fresh(value, is_array) for value, is_array in zip(call.args, call.arrays)]
    result = plain(function(*given), call.wants_mapping)
    changed = [
        position
        for position, (now, before) in enumerate(zip(given, call.args))
        if (now.tolist() if type(now) is np.ndarray else now) != before
    ]
    return Outcome(result, changed)


def _fresh(value: Any, is_array: bool) -> Any:
    if is_array:
        return np.array(value)
    return value.copy() if type(value) is list else value


def raised(error: BaseException, origins: Container[str]) -> Outcome:
    name = getattr(error, "name", None) if isinstance(error, NameError | ImportError) else None
    failure = Failure(
        "raised",
        [shortened(kind.__name__) for kind in type(error).__mro__[:-1]],
        shortened(str(error)),
        shortened(name or ""),
        own_frames(traceback.walk_tb(error.__traceback__), origins),
    )
    return Outcome(failure=failure)


def own_frames(
    frames: Iterable[tuple[FrameType, int]], origins: Container[str]
) -> list[tuple[str, int]]:
    places = [(frame.f_code.co_filename, line or 0) for frame, line in frames]
    return [place for place in places if place[0] in origins][-MAX_FRAMES:]
