"""What can be told about an answer by reading its code."""

import ast

from grader.judging.attempt import Attempt
from grader.program import Place, last_name
from grader.runner.executor import is_import

_SIZE_ONLY = {"len", "shape", "size", "ndim", "zeros_like", "ones_like", "empty_like"}
_CONVERSIONS = {"array", "asarray", "astype", "copy", "float", "list"}


def parameters(attempt: Attempt) -> list[str]:
    function = attempt.function
    return [each.arg for each in function.args.posonlyargs + function.args.args] if function else []


def _body(attempt: Attempt) -> list[ast.stmt | ast.expr]:
    body = attempt.function.body if attempt.function else []
    return list(body) if isinstance(body, list) else [body]


def unused_parameters(attempt: Attempt) -> list[str]:
    """Those whose values are never read, or only after they were overwritten."""
    waiting = set(parameters(attempt)[: len(attempt.exercise.arguments)])
    unused = set()
    for statement in _body(attempt):
        if not _only_converts(statement):
            waiting -= _values_read(statement)
            if isinstance(statement, ast.Assign):
                stored = {
                    node.id
                    for target in statement.targets
                    for node in ast.walk(target)
                    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
                }
                unused |= waiting & stored
    return [name for name in parameters(attempt) if name in unused | waiting]


def _only_converts(statement: ast.AST) -> bool:
    """As in `w = np.array(w, dtype=float)`."""
    match statement:
        case ast.Assign([ast.Name(name)], ast.Call(function) as call):
            reads = _values_read(call) - {"np", "numpy", *_CONVERSIONS}
            return last_name(function) in _CONVERSIONS and reads == {name}
    return False


def _values_read(node: ast.AST) -> set[str]:
    match node:
        case ast.Call(function, [ast.Name(), *_]) if last_name(function) in _SIZE_ONLY:
            return set()
        case ast.Attribute(ast.Name(), attribute) if attribute in _SIZE_ONLY:
            return set()
        case ast.Name(name, ast.Load()):
            return {name}
        case ast.AugAssign(ast.Name(name), _, value):
            return {name} | _values_read(value)
    return set().union(*map(_values_read, ast.iter_child_nodes(node)))


def reads_no_argument(attempt: Attempt) -> bool:
    return len(unused_parameters(attempt)) == len(attempt.exercise.arguments)


def reads_global_data(attempt: Attempt) -> bool:
    """It computes with variables from outside, not merely hands back or looks up a stored value."""
    computes = any(
        isinstance(node, ast.BinOp) for statement in _body(attempt) for node in ast.walk(statement)
    )
    has_globals = any(isinstance(each.node, ast.Assign) for each in attempt.answer.needs)
    return computes and has_globals


def has_lasting_state(attempt: Attempt) -> bool:
    has_globals = any(
        isinstance(each.node, ast.Assign | ast.AnnAssign) for each in attempt.answer.needs
    )
    return has_globals or any(
        isinstance(node, ast.Global | ast.Nonlocal)
        or (isinstance(node, ast.arguments) and bool(node.defaults))
        or (isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store))
        for _statement, node in attempt.nodes
    )


def _numbers(attempt: Attempt) -> list[float]:
    return [
        node.value
        for _statement, node in attempt.nodes
        if isinstance(node, ast.Constant) and isinstance(node.value, int | float)
    ]


def has_literal_answers(attempt: Attempt) -> bool:
    """A formula needs few numbers other than 0, 1/2, 1 and 2."""
    return any(number not in (0, 0.5, 1, 2) for number in _numbers(attempt))


def size_literals(attempt: Attempt) -> tuple[set[float], set[float]]:
    """The numbers of rows, and of features, that the code may take for granted."""
    rows = {number for number in _numbers(attempt) if number > 2}
    features = set(rows)
    for _statement, node in attempt.nodes:
        match node:
            case ast.Subscript(ast.Name(name), ast.Tuple([_, ast.Constant(int(index))])):
                features |= {index + 1} if name in parameters(attempt) else set()
            case ast.Subscript(
                ast.Name(name) | ast.Subscript(ast.Name(name)), ast.Constant(int(i))
            ):
                features |= {i + 1} if name in parameters(attempt) else set()
    return rows, features


def column_maker(attempt: Attempt) -> Place | None:
    """The first `(n, 1)`, `[:, None]`, `[:, [i]]` or the like."""
    for statement, node in attempt.nodes:
        match node:
            case (
                ast.Tuple([_, ast.Constant(1 | None) | ast.List() | ast.Attribute(_, "newaxis")])
                | ast.Call(ast.Attribute(_, "reshape"), [_, ast.Constant(1)])
                | ast.Call(ast.Attribute(_, "vstack"), [ast.Name()])
                | ast.keyword("keepdims")
            ):
                return statement.source.place(node.lineno)
    return None


def change_in_place(attempt: Attempt, position: int) -> Place | None:
    """The first line of the answer that writes into that argument, under its own name."""
    wanted = parameters(attempt)[position : position + 1]
    for statement, node in attempt.nodes:
        match node:
            case (
                ast.AugAssign(ast.Name(name))
                | ast.Subscript(ast.Name(name) | ast.Subscript(ast.Name(name)), _, ast.Store())
                | ast.Attribute(ast.Name(name), "sort" | "pop" | "remove" | "append")
            ) if [name] == wanted and statement is attempt.answer.statement:
                return statement.source.place(node.lineno)
    return None


def only_line(attempt: Attempt) -> Place | None:
    """In an answer of one line that calls no helper, the fault has nowhere else to be."""
    body = [
        each
        for each in _body(attempt)
        if not (isinstance(each, ast.Expr) and isinstance(each.value, ast.Constant))
    ]
    is_alone = all(is_import(statement) for statement in attempt.answer.needs)
    if is_alone and len(body) == 1 and body[0].lineno == body[0].end_lineno:
        return attempt.answer.statement.source.place(body[0].lineno)
    return None
