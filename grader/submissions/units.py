"""A file as a list of statements that can each be kept or left out."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from types import CodeType

from grader.program import Remark, Source, compile_statement
from grader.submissions.effects import (
    Definition,
    Effects,
    Import,
    effects_of,
    is_literal,
    statements_in,
)
from grader.submissions.notebooks import File
from grader.submissions.parsing import PARSE_ERRORS, Broken, explain, parse


@dataclass(eq=False)
class Unit:
    """One top-level statement, or the place of one that is broken."""

    module: "Module"
    source: Source
    node: ast.stmt
    effects: Effects
    guarded: bool = False  # under `if __name__ == "__main__"`
    error: Remark | None = None
    index: int = 0
    code: CodeType | None = None
    # By the name that it binds, at any depth: the key of a module of the student's, and
    # the name taken from it, if it is not the module itself.
    links: dict[str, tuple[str, str | None]] = field(default_factory=dict)

    @cached_property
    def is_skipped(self) -> bool:
        """The main guard holds the student's own trials: only what is inert is taken from it."""
        if not self.guarded or self.error or isinstance(self.node, Definition | Import):
            return False
        if isinstance(self.node, ast.Assign | ast.AnnAssign):
            return not (is_literal(self.node.value) or isinstance(self.node.value, ast.Lambda))
        blocks = statements_in([self.node])
        return not all(isinstance(each, ast.Try | Import | ast.Pass) for each in blocks)

    def compile(self) -> None:
        """Find the errors that parsing misses, such as `break` outside a loop."""
        if self.code or self.error:
            return
        try:
            self.code = compile_statement(self.node, self.source)
        except PARSE_ERRORS as error:
            line = getattr(error, "lineno", None) or self.node.lineno
            self.error = explain(error, self.source, line)


@dataclass(eq=False)
class Module:
    key: str
    file: File
    units: list[Unit] = field(default_factory=list)
    binders: dict[str, list[Unit]] = field(default_factory=dict)  # library stars are under "*"

    def add(self, unit: Unit) -> None:
        unit.index = len(self.units)
        self.units.append(unit)
        for name in unit.effects.binds:
            self.binders.setdefault(name, []).append(unit)


def load(key: str, file: File) -> Module:
    module = Module(key, file)
    for source in file.sources:
        for parsed in parse(source):
            if isinstance(parsed, Broken):
                node = ast.Pass(lineno=parsed.remark.place.line, col_offset=0)
                meant = node if parsed.is_definition else None
                effects = Effects(dict.fromkeys(parsed.names, meant))
                module.add(Unit(module, source, node, effects, error=parsed.remark))
                continue
            for part, guarded in _split(parsed, False):
                module.add(Unit(module, source, part, effects_of([part]), guarded))
    return module


def _split(node: ast.stmt, guarded: bool) -> Iterator[tuple[ast.stmt, bool]]:
    """Imports one by one, so that an unneeded one never runs, and the main guard's parts."""
    if isinstance(node, ast.ImportFrom):
        for alias in node.names if node.module != "__future__" else []:
            yield ast.copy_location(ast.ImportFrom(node.module, [alias], node.level), node), guarded
    elif isinstance(node, ast.Import):
        for alias in node.names:
            yield ast.copy_location(ast.Import([alias]), node), guarded
    elif isinstance(node, ast.If) and _is_main_guard(node.test) and not guarded:
        for part in node.body:
            yield from _split(part, True)
        yield from ((part, False) for part in node.orelse)
    elif isinstance(node, ast.Try) and _only_tries_imports(node):
        for part in node.body:
            yield from _split(part, guarded)
    else:
        yield node, guarded


def _is_main_guard(test: ast.expr) -> bool:
    if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And):
        return any(map(_is_main_guard, test.values))
    if not isinstance(test, ast.Compare) or not isinstance(test.ops[0], ast.Eq | ast.In | ast.Is):
        return False
    sides = test.left, test.comparators[0]
    return any(isinstance(side, ast.Name) and side.id == "__name__" for side in sides)


def _only_tries_imports(node: ast.Try) -> bool:
    """Imports, with nothing in their place if they fail but a message or an installation."""
    if not all(isinstance(part, Import | ast.Expr) for part in node.body):
        return False
    tried, bound = effects_of(node.body).binds, effects_of([node]).imports
    rest = effects_of([part for handler in node.handlers for part in handler.body])
    own = {ast.dump(part) for part in node.body if isinstance(part, Import)}
    same = all(ast.dump(part) in own for part in bound)
    return (
        bool(tried)
        and same
        and not (rest.targets or node.orelse or node.finalbody)
        and not any(isinstance(value, Definition) for value in rest.binds.values())
    )
