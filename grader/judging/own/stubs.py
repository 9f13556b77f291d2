"""What an instructor's stub declares."""

import ast
import inspect
from functools import cache

from grader.judging.rubric import Script

Parameter = inspect.Parameter


@cache
def signature(stub: Script, name: str) -> inspect.Signature | None:
    """Without annotations or the values of defaults, since the stub is read and never run."""
    for node in reversed(ast.parse(stub.text).body):
        if isinstance(node, ast.FunctionDef) and node.name == name:
            return inspect.Signature(_parameters(node.args))
    return None


def _parameters(declared: ast.arguments) -> list[Parameter]:
    positional = [*declared.posonlyargs, *declared.args]
    optional = positional[len(positional) - len(declared.defaults) :]
    optional += [each for each, value in zip(declared.kwonlyargs, declared.kw_defaults) if value]
    kinds = {
        Parameter.POSITIONAL_ONLY: declared.posonlyargs,
        Parameter.POSITIONAL_OR_KEYWORD: declared.args,
        Parameter.VAR_POSITIONAL: [declared.vararg] if declared.vararg else [],
        Parameter.KEYWORD_ONLY: declared.kwonlyargs,
        Parameter.VAR_KEYWORD: [declared.kwarg] if declared.kwarg else [],
    }
    return [
        Parameter(each.arg, kind, default=... if each in optional else Parameter.empty)
        for kind, members in kinds.items()
        for each in members
    ]
