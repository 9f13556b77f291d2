"""Small changes to a student's code, each of which would undo one kind of mistake."""

import ast
import copy
from collections.abc import Iterator
from typing import Any, TypeVar

from grader.judging.attempt import last_name

Node = TypeVar("Node", bound=ast.AST)
Edits = Iterator[tuple[str, ast.AST]]  # the mistake, and what to put in the node's place

_REDUCTIONS = {"sum", "mean", "std", "var", "min", "max", "any", "all", "norm", "average"}
_JOINS = {"concatenate", "append", "insert", "stack"}
_RENAMED = {
    "sum": ("sum-not-mean", "mean"),
    "mean": ("mean-not-sum", "sum"),
    "multiply": ("wrong-product", "matmul"),
    "dot": ("wrong-product", "multiply"),
    "outer": ("wrong-product", "multiply"),
    "vstack": ("wrong-axis", "column_stack"),
    "hstack": ("wrong-axis", "column_stack"),
}
_OPERATORS: dict[type, tuple[str, type]] = {
    ast.Mult: ("wrong-product", ast.MatMult),
    ast.MatMult: ("wrong-product", ast.Mult),
    ast.Add: ("sign-flipped", ast.Sub),
    ast.Sub: ("sign-flipped", ast.Add),
    ast.FloorDiv: ("rounded", ast.Div),
}
_BOUNDS: dict[type, type] = {ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt}


def edits_of(node: ast.AST, first_parameter: str) -> Edits:
    match node:
        case ast.BinOp() | ast.AugAssign():
            yield from _arithmetic(node)
        case ast.Call():
            yield from _call(node)
        case ast.Subscript():
            yield from _subscript(node)
        case ast.UnaryOp(ast.USub(), operand) if not isinstance(operand, ast.Constant):
            yield "sign-flipped", operand
        case ast.Attribute(value, "T"):
            yield "wrong-product", value
        case ast.Compare(_, [operator], _) if type(operator) in _BOUNDS:
            yield "off-by-one", _with(node, ops=[_BOUNDS[type(operator)]()])
        case ast.Constant(number) if type(number) in (int, float) and number in range(2, 10):
            yield "hard-coded", _expression(f"len({first_parameter})")
            yield "hard-coded", _expression(f"len({first_parameter}[0])")
            yield "hard-coded", _expression(f"len({first_parameter}[0]) + 1")
    for field in ("body", "orelse"):
        block = getattr(node, field, None)
        if isinstance(block, list):
            for mistake, changed in _around_loops(block):
                yield mistake, _with(node, **{field: changed})


def _arithmetic(node: ast.BinOp | ast.AugAssign) -> Edits:
    operands = (node.left, node.right) if isinstance(node, ast.BinOp) else (node.value,)
    has_constant = any(isinstance(operand, ast.Constant) for operand in operands)
    if type(node.op) in _OPERATORS and not (has_constant and isinstance(node.op, ast.Mult)):
        mistake, operator = _OPERATORS[type(node.op)]
        is_offset = has_constant and mistake == "sign-flipped"
        yield "off-by-one" if is_offset else mistake, _with(node, op=operator())
    match node:
        case ast.BinOp(left, ast.Add() | ast.Sub(), ast.Constant(1)):
            yield "off-by-one", left
        case ast.BinOp(left, ast.Sub(), right):
            yield "sign-flipped", _with(node, left=right, right=left)
        case ast.BinOp(left, ast.MatMult(), right):
            yield from _products(left, right)
        case ast.BinOp(ast.Attribute(_, "T") as left, ast.Mult(), right):
            yield "wrong-product", _expression("({0}).T * ({1})", left, right)


def _products(left: ast.expr, right: ast.expr) -> Edits:
    for pattern in ("({0}).T @ ({1})", "({0}) @ ({1}).T", "({1}) @ ({0})"):
        yield "wrong-product", _expression(pattern, left, right)


def _call(node: ast.Call) -> Edits:
    name = last_name(node.func) or ""
    owner = node.func.value if isinstance(node.func, ast.Attribute) else None
    is_method = owner is not None and last_name(owner) not in ("np", "numpy", "linalg", "math")
    operands = [owner, *node.args] if owner is not None and is_method else node.args
    if name in _RENAMED and owner is not None:
        mistake, other = _RENAMED[name]
        yield mistake, _with(node, func=_with(node.func, attr=other))
    if name in ("dot", "matmul") and len(operands) == 2:
        yield from _products(*operands)
    if name in _REDUCTIONS | _JOINS and owner is not None:
        others = [keyword for keyword in node.keywords if keyword.arg != "axis"]
        args = node.args[: 1 - is_method] if name in _REDUCTIONS else node.args
        for axis in (0, 1, None):
            keywords = [*others, ast.keyword("axis", ast.Constant(axis))]
            yield "wrong-axis", _with(node, args=args, keywords=keywords)
    if any(keyword.arg == "keepdims" for keyword in node.keywords):
        kept = [keyword for keyword in node.keywords if keyword.arg != "keepdims"]
        yield "broadcast-column", _with(node, keywords=kept)
    if name in ("reshape", "expand_dims") and operands:
        yield "broadcast-column", _expression("({0}).reshape(-1)", node)
    if name in ("round", "around", "int") and operands:
        yield "rounded", operands[0]
    if name == "transpose" and operands:
        yield "wrong-product", operands[0]
    if name in ("range", "arange", "eye", "ones", "zeros"):
        for position, bound in enumerate(node.args[:2]):
            for shifted in _shifts(bound):
                args = [*node.args[:position], shifted, *node.args[position + 1 :]]
                yield "off-by-one", _with(node, args=args)


def _subscript(node: ast.Subscript) -> Edits:
    match node:
        case ast.Subscript(value, ast.Constant(0 | 1 as axis)) if last_name(value) == "shape":
            yield "wrong-axis", _with(node, slice=ast.Constant(1 - axis))
        case ast.Subscript(_, ast.Slice() as part):
            for field in ("lower", "upper"):
                for shifted in _shifts(getattr(part, field)):
                    yield "off-by-one", _with(node, slice=_with(part, **{field: shifted}))
        case ast.Subscript(value, ast.Tuple([first, second])):
            if ast.unparse(second) in ("None", "np.newaxis"):
                yield "broadcast-column", value
            else:
                yield "wrong-axis", _with(node, slice=ast.Tuple([second, first], ast.Load()))


def _shifts(bound: ast.expr | None) -> Iterator[ast.expr]:
    if bound is not None:
        yield _expression("({0}) + 1", bound)
        yield _expression("({0}) - 1", bound)


def _around_loops(block: list[ast.stmt]) -> Iterator[tuple[str, list[ast.stmt]]]:
    for position, loop in enumerate(block):
        if not isinstance(loop, ast.For | ast.While):
            continue
        before, after = block[:position], block[position + 1 :]
        *rest, last = loop.body
        if rest and isinstance(last, ast.Return):
            yield "early-return", [*before, _with(loop, body=rest), last, *after]
        added_to = {
            last_name(getattr(node.target, "value", node.target))
            for node in ast.walk(loop)
            if isinstance(node, ast.AugAssign)
        } | {
            last_name(node.targets[0])
            for node in ast.walk(loop)
            if isinstance(node, ast.Assign)
            and isinstance(node.value, ast.BinOp)
            and last_name(node.value.left) == last_name(node.targets[0])
        }
        resets = [
            statement
            for statement in before
            if isinstance(statement, ast.Assign)
            and any(last_name(node) in added_to - {None} for node in ast.walk(statement.targets[0]))
            and _is_zero(statement.value)
        ]
        groups = [[reset] for reset in resets] + [resets[-2:], resets[:2], resets]
        for group in {tuple(group): group for group in groups if group}.values():
            yield "accumulator-not-reset", [*before, _with(loop, body=group + loop.body), *after]


def _is_zero(value: ast.expr) -> bool:
    return any(
        (isinstance(node, ast.Constant) and node.value == 0)
        or last_name(node) in ("zeros", "zeros_like")
        for node in ast.walk(value)
    )


def _with(node: Node, **fields: Any) -> Node:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _expression(pattern: str, *parts: ast.expr) -> ast.expr:
    return ast.parse(pattern.format(*map(ast.unparse, parts)), mode="eval").body
