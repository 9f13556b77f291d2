"""Whose fault it is when a test raises something other than a failed assertion.

`got.shape` fails because the student returned None; `reference(X)` fails whatever they returned.
So the fault is the student's only if the expression that failed depends on their results.
"""

import ast
import re
import traceback
from collections.abc import Iterator
from types import ModuleType
from typing import Any

import numpy as np
import pytest

from grader.testing import BadExpectation

_RESULT_TYPES = (np.ndarray, np.float64, int, str, bytes, list, tuple, dict, set)
_WRONG_CALL = re.compile(
    r"[\w.<>]+\(\) (got an unexpected|missing \d|takes )|the call does not fit"
)
_Function = ast.FunctionDef | ast.Lambda


def is_the_students(
    error: BaseException, tree: ast.Module, module: ModuleType, fixtures: set[str]
) -> bool:
    """`fixtures` are those that hold the student's function, or something made with it."""
    frames = traceback.extract_tb(error.__traceback__)
    paths = [_path_to(tree, frame) for frame in frames if frame.filename == module.__file__]
    paths = [path for path in paths if any(isinstance(node, _Function) for node in path)]
    if not paths or _is_a_slip(error, paths[-1][-1]):
        return False
    # What the test raises on purpose also depends on the conditions that led to it.
    is_raised = isinstance(paths[-1][-1], ast.Raise)
    is_meant = is_raised or isinstance(error, pytest.skip.Exception)
    libraries = {name for name, value in vars(module).items() if isinstance(value, ModuleType)}
    tainted, failed = {"self", *fixtures}, None
    for path in paths:
        functions = [node for node in path if isinstance(node, _Function)]
        if failed:
            tainted = _handed_on(failed, functions, tainted)
        tainted, failed = _spread(functions[0], tainted, libraries), path[-1]
        if is_meant and _mentions([part for node in path for part in _conditions(node)], tainted):
            return True
        if not (isinstance(failed, ast.Raise) or _mentions([failed], tainted)):
            return False
    if isinstance(error, BadExpectation) and isinstance(failed, ast.Call):
        return _is_starred(failed) or _mentions([*failed.args[1:], *failed.keywords], tainted)
    return True


def _is_a_slip(error: BaseException, failed: ast.AST) -> bool:
    """Whether no result at all could have got past it."""
    if isinstance(error, AttributeError) and isinstance(error.obj, np.ndarray | np.generic | float):
        is_unknown = not any(hasattr(kind, error.name or "") for kind in _RESULT_TYPES)
        return is_unknown and isinstance(failed, ast.Attribute)
    if isinstance(error, TypeError) and isinstance(failed, ast.Call):
        return not _is_starred(failed) and bool(_WRONG_CALL.match(str(error)))
    return type(error) is NameError or isinstance(error, ImportError)


def _path_to(tree: ast.AST, frame: traceback.FrameSummary) -> list[ast.AST]:
    """The nodes that enclose what the frame was evaluating, outermost first."""
    start, end = (frame.lineno, frame.colno or 0), (frame.end_lineno, frame.end_colno or 0)
    nodes: Iterator[Any] = ast.walk(tree)
    return [
        node
        for node in nodes
        if isinstance(node, ast.expr | ast.stmt)
        and (node.lineno, node.col_offset) <= start
        and end <= (node.end_lineno, node.end_col_offset)
    ]


def _handed_on(call: ast.AST, functions: list[_Function], tainted: set[str]) -> set[str]:
    """The names that depend on the student within the function that was called."""
    callee = functions[-1]
    parameters = [each.arg for each in ast.walk(callee.args) if isinstance(each, ast.arg)]
    is_plain = (
        isinstance(call, ast.Call)
        and isinstance(call.func, ast.Name)
        and call.func.id == getattr(callee, "name", None)
        and not (_is_starred(call) or callee.args.vararg or callee.args.kwarg)
    )
    if not (is_plain and isinstance(call, ast.Call)):
        return tainted | ({*parameters} if len(functions) > 1 or _is_called(call) else set())
    given = [*zip(parameters, call.args), *((each.arg or "", each.value) for each in call.keywords)]
    handed = {name for name, value in given if _mentions([value], tainted)}
    return handed | tainted if len(functions) > 1 else handed


def _is_called(node: ast.AST) -> bool:
    """A comprehension has a frame too, but in the function that holds it."""
    return not isinstance(node, ast.ListComp | ast.SetComp | ast.DictComp)


def _is_starred(call: ast.Call) -> bool:
    by_name = any(each.arg is None for each in call.keywords)
    return by_name or any(isinstance(each, ast.Starred) for each in call.args)


def _spread(function: ast.AST, tainted: set[str], libraries: set[str]) -> set[str]:
    flows = [flow for node in ast.walk(function) for flow in _flows(node)]
    while True:
        reached = {
            name for sources, names in flows if _mentions(sources, tainted) for name in names
        }
        if reached - libraries <= tainted:
            return tainted
        tainted = tainted | (reached - libraries)


def _flows(node: ast.AST) -> Iterator[tuple[list[ast.AST], set[str]]]:
    """What the node reads, and the names that it may set or change by it."""
    if conditions := _conditions(node):
        yield conditions, _changed(node)
    match node:
        case ast.Assign() | ast.AugAssign() | ast.AnnAssign() | ast.NamedExpr() | ast.Expr():
            yield [node], _changed(node)
        case ast.comprehension(target, source):
            yield [source], _changed(target)
        case ast.With(items):
            yield [node], {name for item in items for name in _changed(item)}
        case ast.FunctionDef(name):
            yield [*node.body], {name}


def _conditions(node: ast.AST) -> list[ast.AST]:
    """What decides whether the code within this node runs."""
    match node:
        case ast.If(test) | ast.IfExp(test) | ast.Match(test) | ast.While(test) | ast.For(_, test):
            return [test]
        case ast.Try(body):
            return [*body]
    return []


def _changed(node: ast.AST) -> set[str]:
    names = set()
    for part in ast.walk(node):
        match part:
            case ast.Name(name, ast.Store()) | ast.ExceptHandler(_, str(name)):
                names.add(name)
            case (
                ast.Subscript(owner, _, ast.Store())
                | ast.Attribute(owner, _, ast.Store())
                | ast.Expr(ast.Call(ast.Attribute(owner)))
            ):
                while isinstance(owner, ast.Subscript | ast.Attribute):
                    owner = owner.value
                names |= {owner.id} if isinstance(owner, ast.Name) else set()
    return names


def _mentions(nodes: list[ast.AST], names: set[str]) -> bool:
    return any(
        isinstance(part, ast.Name) and part.id in names for node in nodes for part in ast.walk(node)
    )
