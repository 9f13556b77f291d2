"""The part of a submission that is worth running: what `submissions` hands to `runner`."""

import __future__

import ast
from dataclasses import dataclass, field
from functools import cached_property
from types import CodeType

import msgspec


class Place(msgspec.Struct, frozen=True, omit_defaults=True):
    """A line of a student's work. Lines count from 1, within the cell if there is one."""

    file: str
    line: int
    cell: int | None = None
    text: str = ""


@dataclass(eq=False)
class Source:
    """A script, or one cell of a notebook."""

    file: str
    text: str
    cell: int | None = None

    @property
    def origin(self) -> str:
        """The file name that its code is compiled under, and so appears in tracebacks."""
        return self.file if self.cell is None else f"{self.file}#{self.cell}"

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    def place(self, line: int) -> Place:
        text = self.lines[line - 1].strip() if 0 < line <= len(self.lines) else ""
        return Place(self.file, line, self.cell, text[:200])


def last_name(node: ast.AST) -> str | None:
    """`mean`, for `mean`, `np.mean` and `errors.mean`."""
    return getattr(node, "attr", None) or getattr(node, "id", None)


def compile_statement(node: ast.stmt, source: Source) -> CodeType:
    """Annotations are never evaluated, so that one which names something unknown costs nothing."""
    flags = __future__.annotations.compiler_flag
    return compile(ast.Module([node], []), source.origin, "exec", flags, True, optimize=0)


@dataclass(eq=False)
class Statement:
    """One top-level statement, which runs on its own."""

    module: str  # the key in `sys.modules` of the namespace in which it runs
    source: Source
    node: ast.stmt
    code: CodeType
    binds: frozenset[str]
    reads: frozenset[str]  # the globals that it, or a function that it defines, may read

    @property
    def place(self) -> Place:
        return self.source.place(self.node.lineno)


@dataclass(eq=False)
class Answer:
    """What is bound to an exercise's name."""

    statement: Statement
    needs: list[Statement]  # all else that it reaches, in any file, in running order
    is_stub: bool = False


@dataclass
class Remark:
    """Something to tell about a line, such as a syntax error, in the student's language."""

    message: str
    place: Place


@dataclass
class Program:
    statements: list[Statement] = field(default_factory=list)  # in running order
    answers: dict[str, Answer] = field(default_factory=dict)
    # By name: the answers, helpers and globals whose last definition has a syntax error.
    broken: dict[str, Remark] = field(default_factory=dict)
    # By exercise: a choice of ours that may have cost marks, if that exercise then fails.
    doubts: dict[str, Remark] = field(default_factory=dict)
    # Functions that no answer reaches, among which a misspelt answer may be.
    unused: dict[str, Place] = field(default_factory=dict)
