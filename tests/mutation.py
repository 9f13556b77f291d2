"""Mechanical changes to the model answers, one at a time."""

import ast
import copy
from pathlib import Path

SOLUTIONS = Path(__file__).parents[1] / "solutions"

OPERATORS = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add, ast.Div],
    ast.Mult: [ast.Div, ast.Add, ast.MatMult],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.Pow: [ast.Mult, ast.BitXor],
    ast.MatMult: [ast.Mult],
    ast.BitOr: [ast.BitAnd, ast.BitXor],
    ast.Eq: [ast.NotEq, ast.GtE, ast.LtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
}
NAMES = {
    "sum": ["mean", "max"],
    "mean": ["sum", "median"],
    "min": ["max", "mean"],
    "max": ["min", "mean"],
    "std": ["var"],
    "sqrt": ["abs", "cbrt"],
    "abs": ["positive"],
    "any": ["all"],
    "all": ["any"],
    "ones": ["zeros"],
    "argsort": ["sort"],
    "allclose": ["array_equal"],
    "column_stack": ["vstack"],
}


def functions():
    """Every model answer, by name."""
    return {
        node.name: node
        for path in sorted(SOLUTIONS.glob("*.py"))
        for node in ast.parse(path.read_text("utf-8")).body
        if isinstance(node, ast.FunctionDef)
    }


def script(*definitions):
    return "\n\n".join(["import numpy as np", *map(ast.unparse, definitions)])


def mutants(function):
    """The source of each mutant of a function, and the line that differs."""
    parameters = [each.arg for each in function.args.args]
    original = ast.unparse(function).split("\n")
    for parent in [node for statement in function.body for node in ast.walk(statement)]:
        for field, value in ast.iter_fields(parent):
            holder, keys = (
                (value, range(len(value))) if type(value) is list else (vars(parent), [field])
            )
            for key in keys:
                node = holder[key]
                for replacement in list(_replacements(node, parameters)):
                    holder[key] = replacement
                    source = ast.unparse(function)
                    holder[key] = node
                    lines = [new for old, new in zip(original, source.split("\n")) if old != new]
                    if lines:
                        yield source, lines[0].strip()


def _replacements(node, parameters):
    for operator in OPERATORS.get(type(node), []):
        yield operator()
    match node:
        case ast.Constant(int(number)):
            yield from (ast.Constant(number + 1), ast.Constant(number - 1))
        case ast.Name(name, ast.Load()) if name in parameters:
            yield from (ast.Name(other) for other in parameters if other != name)
        case ast.Attribute(value, "T") | ast.UnaryOp(_, value):
            yield value
        case ast.Attribute(value, name):
            yield from (ast.Attribute(value, other) for other in NAMES.get(name, []))
        case ast.BinOp(left, operator, right):
            yield from (left, right)
            if isinstance(operator, ast.Sub | ast.Div | ast.Pow):
                yield ast.BinOp(right, operator, left)
        case ast.Tuple(items) | ast.List(items) if len(items) > 1:
            reordered = copy.copy(node)
            reordered.elts = items[::-1]
            yield reordered
