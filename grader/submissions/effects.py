"""What a statement binds, changes and reads, found without walking its expressions."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field
from opcode import opmap
from types import CodeType

Function = ast.FunctionDef | ast.AsyncFunctionDef
Definition = Function | ast.ClassDef
Import = ast.Import | ast.ImportFrom

_LOAD_GLOBAL, _LOAD_NAME = opmap["LOAD_GLOBAL"], opmap["LOAD_NAME"]
_IMPORT_NAME, _EXTENDED_ARG = opmap["IMPORT_NAME"], opmap["EXTENDED_ARG"]


@dataclass
class Effects:
    # By name, what is bound: a definition, an import, an expression, or None if it is unclear.
    binds: dict[str, ast.AST | None] = field(default_factory=dict)
    stores: list[ast.expr] = field(default_factory=list)  # `table[key]` or `thing.part`, assigned
    calls: list[ast.Call] = field(default_factory=list)  # those that may be made for their effect
    globals: list[str] = field(default_factory=list)  # declared with `global`
    augmented: list[str] = field(default_factory=list)  # `+=` changes an array in place
    targets: list[ast.Name] = field(default_factory=list)
    imports: list[Import] = field(default_factory=list)

    def assign(self, target: ast.expr, value: ast.expr | None) -> None:
        if isinstance(target, ast.Name):
            self.targets.append(target)
            if not isinstance(self.binds.get(target.id), Definition):
                self.binds[target.id] = value
        elif isinstance(target, ast.Tuple | ast.List):
            values = value.elts if isinstance(value, ast.Tuple | ast.List) else []
            paired = len(values) == len(target.elts)
            for index, part in enumerate(target.elts):
                self.assign(part, values[index] if paired else None)
        elif isinstance(target, ast.Starred):
            self.assign(target.value, None)
        else:
            self.stores.append(target)


def effects_of(body: list[ast.stmt]) -> Effects:
    effects = Effects()
    for node in statements_in(body):
        if isinstance(node, Definition):
            if not (is_stub(node) and node.name in effects.binds):
                effects.binds[node.name] = node
            for decorator in node.decorator_list:
                called = decorator.func if isinstance(decorator, ast.Call) else decorator
                effects.calls.append(ast.Call(called, [], []))
        elif isinstance(node, Import):
            effects.imports.append(node)
            effects.binds.update((bound_name(alias), node) for alias in node.names)
        elif isinstance(node, ast.Assign):
            for target in node.targets:
                effects.assign(target, node.value)
        elif isinstance(node, ast.AnnAssign) and node.value:
            effects.assign(node.target, node.value)
        elif isinstance(node, ast.AugAssign | ast.For):
            effects.assign(node.target, None)
            if isinstance(node, ast.AugAssign):
                effects.augmented.append(root_of(node.target)[0])
        elif isinstance(node, ast.With):
            for target in filter(None, (item.optional_vars for item in node.items)):
                effects.assign(target, None)
        elif isinstance(node, ast.Delete):
            effects.stores += [each for each in node.targets if not isinstance(each, ast.Name)]
        elif isinstance(node, ast.Global):
            effects.globals += node.names
        value = getattr(node, "value", None) or getattr(node, "test", None)
        if isinstance(value, ast.Compare):
            value = value.left
        if isinstance(value, ast.NamedExpr):
            effects.assign(value.target, value.value)
        elif isinstance(value, ast.ListComp):
            value = value.elt
        if isinstance(value, ast.Call) and not isinstance(node, ast.Assert):
            effects.calls.append(value)
    return effects


def statements_in(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    """The statements in these and their blocks, in order, short of nested definitions."""
    pending = body[::-1]
    while pending:
        yield (node := pending.pop())
        if isinstance(node, ast.Match):
            pending += [each for case in node.cases for each in case.body][::-1]
        elif hasattr(node, "body") and not isinstance(node, Definition):
            # Handlers come first, so that what the `try` binds outranks its fallback.
            blocks = [handler.body for handler in getattr(node, "handlers", [])]
            blocks += [getattr(node, part, []) for part in ("body", "orelse", "finalbody")]
            pending += [each for block in blocks for each in block][::-1]


def bound_name(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def root_of(node: ast.expr) -> tuple[str, list[str]]:
    """`a.b[0].c` gives "a" and ["b", "c"]."""
    parts = []
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        if isinstance(node, ast.Attribute):
            parts.append(node.attr)
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else "", parts[::-1]


def is_stub(node: ast.AST | None) -> bool:
    if not isinstance(node, Function):
        return False
    for part in reversed(node.body):
        if isinstance(part, ast.Raise) and part.exc:
            if root_of(part.exc)[0] not in ("NotImplementedError", "NotImplemented"):
                return False
        elif not isinstance(part, ast.Pass) and not (
            isinstance(part, ast.Expr) and isinstance(part.value, ast.Constant)
        ):
            return False
    return True


def is_literal(node: ast.AST | None) -> bool:
    """Whether an expression is made of constants alone."""
    plain = ast.Constant | ast.Tuple | ast.List | ast.Set | ast.Dict | ast.UnaryOp | ast.BinOp
    return isinstance(node, plain) and all(
        isinstance(part, plain) for part in ast.walk(node) if isinstance(part, ast.expr)
    )


@dataclass
class Reads:
    now: set[str]  # when the statement runs
    later: set[str]  # when a function that it defines is called
    has_import: bool


def reads_of(code: CodeType) -> Reads:
    """The compiler has already told globals from locals and attributes, so ask its bytecode."""
    reads = Reads(set(), set(), False)
    pending = [code]
    while pending:
        code = pending.pop()
        pending += [each for each in code.co_consts if type(each) is CodeType]
        data, names = code.co_code, code.co_names
        operations = data[::2]
        reads.has_import |= _IMPORT_NAME in operations
        for operation, shift, found in (_LOAD_NAME, 0, reads.now), (_LOAD_GLOBAL, 1, reads.later):
            at = -1
            while (at := operations.find(operation, at + 1)) >= 0:
                argument, before = data[2 * at + 1], 1
                while operations[at - before] == _EXTENDED_ARG:
                    argument |= data[2 * (at - before) + 1] << 8 * before
                    before += 1
                found.add(names[argument >> shift])
    return reads
