"""What instrumented code calls for each name, attribute and subscript, and the traced call."""

import builtins
import sys
from functools import partial
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from grader.runner.protocol import Call, Outcome
from grader.runner.tracing import terms
from grader.runner.tracing.instrumenting import ATTRIBUTE, IMPORTED, ITEMS, NAME, RESULT, TEXT
from grader.runner.tracing.recording import map_leaves
from grader.runner.tracing.terms import NUMBERS, KeepsState, Opaque, Term, lift, refuse, settled
from grader.runner.tracing.tools import (
    ARRAY_FACTS,
    ARRAY_METHODS,
    SILENCE,
    Joiner,
    Tool,
    on_arrays,
    stand_ins,
)


def install(quiet_print: object) -> None:
    stand_ins()[id(quiet_print)] = SILENCE
    hooks = {NAME: _name, ATTRIBUTE: _attribute, ITEMS: _Items, RESULT: settled}
    vars(builtins).update(hooks | {IMPORTED: _lasting, TEXT: lambda *_fields: Opaque()})


def perform_traced(function: Any, call: Call) -> Outcome:
    given = []
    for position, (value, is_array) in enumerate(zip(call.args, call.arrays)):
        if position in call.unknowns:
            value = map_leaves(lambda _number: Term(None), value)
        given.append(np.array(value) if is_array else value)
    result = _indices(_lasting(function)(*given))
    if terms.refusals:
        raise terms.refusals[0]
    return Outcome({"steps": terms.steps, "result": result})


def _indices(value: Any) -> Any:
    if type(value) in (list, tuple, np.ndarray):
        return [_indices(item) for item in value]
    if type(value) is dict and all(isinstance(key, str) for key in value):
        return {str(key): _indices(item) for key, item in value.items()}
    return lift(value).index


def _name(value: Any, name: str) -> Any:
    is_global = sys._getframe(1).f_globals.get(name) is value
    return _lasting(value) if is_global else _admitted(value)


def _admitted(value: Any) -> Any:
    if id(value) in stand_ins():
        return stand_ins()[id(value)]
    is_instrumented = type(value) is FunctionType and NAME in value.__code__.co_names
    if callable(value) and not is_instrumented and type(value) is not Tool:
        refuse()
    return settled(value)


def _lasting(value: Any) -> Any:
    """What outlives a call must be constant, or else a later call could go another way."""
    value = _admitted(value)
    if not _is_constant(value, set()):
        refuse(KeepsState if type(value) in (list, dict, set, FunctionType) else terms.Unsupported)
    return value


def _is_constant(value: Any, seen: set[int]) -> bool:
    if id(value) in seen:
        return True
    seen.add(id(value))
    if type(value) is tuple:
        return all(_admitted(item) is item and _is_constant(item, seen) for item in value)
    if type(value) is FunctionType:
        held = [cell.cell_contents for cell in value.__closure__ or ()]
        held += [*(value.__defaults__ or ()), *(value.__kwdefaults__ or {}).values()]
        return all(_is_constant(_admitted(each), seen) for each in held)
    if any(value is each for each in stand_ins().values() if callable(value)):
        return True
    kinds = type(None), bool, int, float, np.float64, str, Term, Joiner, ModuleType
    return type(value) in kinds


def _attribute(owner: Any, name: str) -> Any:
    if type(owner) is ModuleType:
        return _lasting(getattr(owner, name))
    if type(owner) in (list, tuple, dict, set) and not name.startswith("_"):
        return Tool(getattr(owner, name))
    if isinstance(owner, (Term, *NUMBERS)) and name == "item":
        return Tool(lambda: owner if isinstance(owner, Term) else np.array(owner).item())
    if type(owner) is np.ndarray and name in ARRAY_FACTS:
        return getattr(owner, name)
    if type(owner) is np.ndarray and name in ARRAY_METHODS.split():
        return Tool(partial(on_arrays, getattr(np.ndarray, name), owner))
    return refuse()


class _Items(Opaque):
    def __init__(self, owner: Any) -> None:
        self._owner = owner

    def __getitem__(self, key: Any) -> Any:
        return settled(self._owner[key])

    def __setitem__(self, key: Any, value: Any) -> None:
        self._owner[key] = settled(value)
        settled(self._owner)

    def __delitem__(self, key: Any) -> None:
        del self._owner[key]
