"""Small changes to a student's code, each of which would undo one kind of mistake."""

import ast
import copy
from collections.abc import Iterator
from typing import Any, TypeVar

from grader.program import last_name

Node = TypeVar("Node", bound=ast.AST)
Edits = Iterator[tuple[str, ast.AST]]  # the mistake, and what to put in the node's place

_REDUCTIONS = {"sum", "mean", "std", "var", "min", "max", "any", "all", "norm", "average"}
_JOINS = {"concatenate", "append", "insert", "stack", "delete"}
_ORDER_MATTERS = {"isin", "in1d", "polyfit", "lstsq", "solve", "power", "pow"}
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
        case ast.Return():  # outside a loop this does not compile, and is dropped
            yield "early-return", ast.copy_location(ast.Continue(), node)
        case ast.Attribute(value, "T"):
            yield "wrong-product", value
        case ast.Attribute(value, "size"):
            yield "wrong-divisor", _expression("len({0})", value)
        case ast.Assign([ast.Subscript()], ast.Call() | ast.Subscript() as value):
            yield "sign-flipped", _with(node, value=_expression("-{0}", value))
        case ast.Assign([ast.Name()], ast.Name() as value):
            yield "sequential-update", _with(node, value=_expression("{0}.copy()", value))
        case ast.Compare(left, [operator], [right]) if type(operator) in _BOUNDS:
            if isinstance(left, ast.Name) and not isinstance(right, ast.Subscript):
                yield "off-by-one", _with(node, ops=[_BOUNDS[type(operator)]()])
            if isinstance(right, ast.Constant):
                yield "missing-abs", _with(node, left=_expression("abs({0})", left))
        case ast.Constant(number) if type(number) in (int, float) and number in range(2, 10):
            yield "hard-coded", _expression(f"len({first_parameter})")
            yield "hard-coded", _expression(f"len({first_parameter}[0])")
            yield "hard-coded", _expression(f"len({first_parameter}[0]) + 1")
    for field in ("body", "orelse"):
        block = getattr(node, field, None)
        if isinstance(block, list):
            for mistake, changed in (*_around_loops(block), *_updates_put_off(block)):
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
        case ast.BinOp(left, ast.Pow(), ast.Name()):
            yield "missing-abs", _with(node, left=_expression("abs({0})", left))
        case ast.BinOp(left, ast.MatMult(), right):
            yield from _products(left, right)
        case ast.BinOp(ast.Subscript(one, i), ast.Mult(), ast.Subscript(other, j)):
            yield "wrong-axis", _expression("{0}.T[{1}] * {2}.T[{3}]", one, i, other, j)


def _products(left: ast.expr, right: ast.expr) -> Edits:
    for pattern in ("{0}.T @ {1}", "{0} @ {1}.T", "{1} @ {0}"):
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
    if name == "solve" and len(node.args) == 2:
        transposed = _expression("{0}.T", node.args[0])
        yield "wrong-product", _with(node, args=[transposed, node.args[1]])
    if name in _ORDER_MATTERS and len(node.args) > 1:
        first, second, *rest = node.args
        yield "swapped-arguments", _with(node, args=[second, first, *rest])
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
        yield "broadcast-column", _expression("{0}.reshape(-1)", node)
    if name in ("round", "around") and operands:
        yield "rounded", operands[0]
    if name == "transpose" and operands:
        yield "wrong-product", operands[0]
    if name in ("range", "arange", "eye", "ones", "zeros"):
        for position, bound in enumerate(node.args[:2]):
            for shifted in _shifts(bound):
                args = [*node.args[:position], shifted, *node.args[position + 1 :]]
                yield "off-by-one", _with(node, args=args)


def _subscript(node: ast.Subscript) -> Edits:
    if isinstance(node.value, ast.Name) and isinstance(node.ctx, ast.Load):
        yield "wrong-axis", _with(node, value=_expression("{0}.T", node.value))
    match node:
        case ast.Subscript(value, ast.Constant(0 | 1 as axis)) if last_name(value) == "shape":
            yield "wrong-axis", _with(node, slice=ast.Constant(1 - axis))
        case ast.Subscript(_, ast.Slice() as part):
            for field in ("lower", "upper"):
                for shifted in _shifts(getattr(part, field)):
                    yield "off-by-one", _with(node, slice=_with(part, **{field: shifted}))
        case ast.Subscript(value, ast.Tuple([_, second])):
            if ast.unparse(second) in ("None", "np.newaxis"):
                yield "broadcast-column", value


def _shifts(bound: ast.expr | None) -> Iterator[ast.expr]:
    if bound is not None:
        yield _expression("{0} + 1", bound)
        yield _expression("{0} - 1", bound)


def _around_loops(block: list[ast.stmt]) -> Iterator[tuple[str, list[ast.stmt]]]:
    for position, loop in enumerate(block):
        if not isinstance(loop, ast.For | ast.While):
            continue
        before, after = block[:position], block[position + 1 :]
        *rest, last = loop.body
        if rest and isinstance(last, ast.Return):
            yield "early-return", [*before, _with(loop, body=rest), last, *after]
        match last:
            case ast.If(orelse=[ast.Return() as verdict]):  # passed before the rest was seen
                waiting = _with(loop, body=[*rest, _with(last, orelse=[])])
                yield "early-return", [*before, waiting, verdict, *after]
        for mistake, moved in _belonging_inside(before, loop):
            yield mistake, [*before, _with(loop, body=moved + loop.body), *after]


def _updates_put_off(block: list[ast.stmt]) -> Iterator[tuple[str, list[ast.stmt]]]:
    """A parameter's update, such as `b -= ...`, moved below the statements that follow it."""
    end = len(block) - isinstance(block[-1], ast.Return) if block else 0
    for position, statement in enumerate(block[: end - 1]):
        match statement:
            case ast.AugAssign(ast.Name(), ast.Sub()) | ast.Assign(
                _, ast.BinOp(ast.Name(), ast.Sub())
            ):
                rest = block[position + 1 : end]
                yield "sequential-update", [*block[:position], *rest, statement, *block[end:]]


def _belonging_inside(
    before: list[ast.stmt], loop: ast.stmt
) -> Iterator[tuple[str, list[ast.stmt]]]:
    """Assignments before a loop that may have been meant to run in each round."""
    assignments = [part for each in before if isinstance(each, ast.Assign) for part in _apart(each)]
    changed = _changed_names(loop)
    remembered = {  # as in `if i in seen`, which is meant to last
        last_name(node.comparators[0])
        for node in ast.walk(loop)
        if isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.In | ast.NotIn)
    }
    totals = changed - remembered
    resets: list[ast.stmt] = [
        each for each in assignments if _changed_names(each) & totals and _is_blank(each.value)
    ]
    groups = [[reset] for reset in resets] + [resets[-2:], resets[:2], resets]
    for group in {tuple(group): group for group in groups if group}.values():
        yield "accumulator-not-reset", group
    stale: list[ast.stmt] = []
    for each in assignments:
        reads = {node.id for node in ast.walk(each.value) if isinstance(node, ast.Name)}
        if reads & changed and not _changed_names(each) & changed:
            stale.append(each)
            changed = changed | _changed_names(each)
    if stale:
        yield "stale-gradient", stale


def _apart(assignment: ast.Assign) -> list[ast.Assign]:
    """`total, slopes = 0, []` as two assignments."""
    match assignment:
        case ast.Assign([ast.Tuple(names)], ast.Tuple(values)) if len(names) == len(values):
            return [_with(assignment, targets=[n], value=v) for n, v in zip(names, values)]
    return [assignment]


def _changed_names(statement: ast.stmt) -> set[str | None]:
    names = set()
    for node in ast.walk(statement):
        match node:
            case ast.Name(name, ast.Store()) | ast.Subscript(ast.Name(name), _, ast.Store()):
                names.add(name)
            case ast.Attribute(ast.Name(name), "append"):
                names.add(name)
    return {*names}


def _is_blank(value: ast.expr) -> bool:
    return isinstance(value, ast.Constant) or any(
        (isinstance(node, ast.List | ast.Tuple) and all(map(_is_blank, node.elts)))
        or last_name(node) in ("zeros", "zeros_like")
        for node in ast.walk(value)
    )


def _with(node: Node, **fields: Any) -> Node:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _expression(pattern: str, *parts: ast.expr) -> ast.expr:
    """The pattern, with `{0}`, `{1}` and so on standing for the parts."""
    names = [f"_{position}" for position in range(len(parts))]
    tree = ast.parse(pattern.format(*names), mode="eval")
    for node in list(ast.walk(tree)):
        for field, value in ast.iter_fields(node):
            items = value if isinstance(value, list) else [value]
            filled = [
                parts[names.index(item.id)] if getattr(item, "id", None) in names else item
                for item in items
            ]
            setattr(node, field, filled if isinstance(value, list) else filled[0])
    return tree.body
