"""Call a function and describe what happened."""

import traceback
from collections.abc import Callable, Container, Iterable
from types import FrameType, ModuleType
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
        shortened(_meant(error)),
    )
    return Outcome(failure=failure)


def _meant(error: BaseException) -> str:
    """What a name that was not found may be a slip for."""
    if type(error) is NameError and error.__traceback__:
        *_outer, (frame, _line) = traceback.walk_tb(error.__traceback__)
        known = [*frame.f_locals, *frame.f_globals, *frame.f_builtins]
        if callable(vars(np).get(str(error.name))) and error.name not in known:
            return f"np.{error.name}"
    elif type(error) is AttributeError and type(error.obj) in (ModuleType, np.ndarray):
        known = dir(error.obj) if str(error).endswith(f"'{error.name}'") else []  # or NumPy advises
    else:
        return ""
    import difflib

    names = {name.lower(): name for name in known if type(name) is str and name != error.name}
    nearest = difflib.get_close_matches(str(error.name).lower(), names, n=1, cutoff=0.75)
    return names[nearest[0]] if nearest else ""


def own_frames(
    frames: Iterable[tuple[FrameType, int]], origins: Container[str]
) -> list[tuple[str, int]]:
    places = [(frame.f_code.co_filename, line or 0) for frame, line in frames]
    return [place for place in places if place[0] in origins][-MAX_FRAMES:]
