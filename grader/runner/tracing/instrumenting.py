"""Rewrites an answer, in the parent, so that all that it touches passes through `hooks`."""

import ast
import copy
from dataclasses import replace

from grader.program import Place, Program, Statement, compile_statement, last_name

# The hooks' names, which no student can write.
NAME, ATTRIBUTE, ITEMS = "<name>", "<attribute>", "<items>"
RESULT, IMPORTED, TEXT = "<result>", "<import>", "<text>"

# Each could catch a refusal, ask for a type, or keep something for the next call.
_UNTRACEABLE = (
    *(ast.Try, ast.TryStar, ast.With, ast.Match, ast.ClassDef),
    *(ast.AsyncFunctionDef, ast.Global, ast.Nonlocal),
)


class Untraceable(Exception):
    def __init__(self, place: Place) -> None:
        self.place = place


def instrumented(program: Program, own: list[Statement]) -> Program:
    """The program for tracing the answer that consists of the `own` statements."""
    others = [statement for statement in program.statements if statement not in own]
    used = {last_name(node) for statement in own for node in ast.walk(statement.node)}
    for statement in program.statements:
        for node in ast.walk(statement.node):
            if _is_untraceable(node) if statement in own else _rebinds(node) & used:
                raise Untraceable(statement.source.place(getattr(node, "lineno", 0)))
    if all(map(_only_defines, others)):  # then they need not be loaded, with all that they import
        return Program([_rewritten(each) for each in program.statements if each in own])
    return Program([_rewritten(each) if each in own else each for each in program.statements])


def _rebinds(node: ast.AST) -> set[str]:
    """The names in other scopes to which this may assign."""
    if isinstance(node, ast.Attribute) and not isinstance(node.ctx, ast.Load):
        return {node.attr}
    return set(node.names) if isinstance(node, ast.Global) else set()


def _is_untraceable(node: ast.AST) -> bool:
    if isinstance(node, ast.BinOp | ast.AugAssign):
        return isinstance(node.op, ast.Mod)  # it can print an address, which is a random number
    if isinstance(node, ast.Compare):  # a term is itself, where two equal floats may not be
        return any(
            isinstance(test, ast.Is | ast.IsNot)
            and not (isinstance(other, ast.Constant) and other.value is None)
            for test, other in zip(node.ops, node.comparators)
        )
    return isinstance(node, _UNTRACEABLE) or bool(_rebinds(node))


def _only_defines(statement: Statement) -> bool:
    node = statement.node
    if isinstance(node, ast.FunctionDef):
        evaluated = [*node.decorator_list, *node.args.defaults, *node.args.kw_defaults]
        return all(isinstance(each, ast.Constant | None) for each in evaluated)
    return isinstance(node, ast.Import | ast.ImportFrom)


def _rewritten(statement: Statement) -> Statement:
    if isinstance(statement.node, ast.ImportFrom):  # what it binds is checked when it is used
        return statement
    node = ast.fix_missing_locations(_Rewriter().visit(copy.deepcopy(statement.node)))
    return replace(statement, code=compile_statement(node, statement.source))


def _hook(hook: str, where: ast.AST, *arguments: ast.expr) -> ast.expr:
    return ast.copy_location(ast.Call(ast.Name(hook, ast.Load()), list(arguments), []), where)


class _Rewriter(ast.NodeTransformer):
    def visit_Name(self, node: ast.Name) -> ast.expr:
        if not isinstance(node.ctx, ast.Load):
            return node
        return _hook(NAME, node, node, ast.Constant(node.id))

    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        return _hook(ATTRIBUTE, node, self.visit(node.value), ast.Constant(node.attr))

    def visit_Subscript(self, node: ast.Subscript) -> ast.expr:
        self.generic_visit(node)
        node.value = _hook(ITEMS, node, node.value)
        return node

    def _settled(self, node: ast.expr) -> ast.expr:
        self.generic_visit(node)
        return _hook(RESULT, node, node)

    visit_BinOp = visit_Set = visit_SetComp = _settled

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.expr:
        """The fields are worked out, but not formatted: the text is good for `print` alone."""
        fields = [part for part in node.values if isinstance(part, ast.FormattedValue)]
        parts = [part for each in fields for part in (each.value, each.format_spec) if part]
        return _hook(TEXT, node, *map(self.visit, parts))

    def visit_ImportFrom(self, node: ast.ImportFrom) -> list[ast.stmt]:
        names = [ast.Name(alias.asname or alias.name, ast.Load()) for alias in node.names]
        return [node, *(ast.Expr(_hook(IMPORTED, node, name)) for name in names)]
