"""Finding a use of a library function that the assignment rules out."""

import ast
from collections import defaultdict

from grader.judging.attempt import Attempt, Diagnosis
from grader.language import _
from grader.program import last_name


def banned_call(attempt: Attempt, banned: list[str]) -> Diagnosis | None:
    """Only code that the answer reaches is read, so a cross-check beside it is free."""
    if not banned:
        return None
    names = _Names(attempt)
    for statement, node in attempt.nodes:
        if isinstance(node, ast.Name | ast.Attribute | ast.Call):
            for dotted in sorted(names.meanings(node)):
                if rule := next((rule for rule in banned if _covers(rule, dotted)), None):
                    detail = _("`{name}` is ruled out for this exercise.").format(name=rule)
                    return Diagnosis("banned-call", detail, statement.source.place(node.lineno))
    return None


def _covers(rule: str, dotted: str) -> bool:
    """A package offers one function under several paths, so the middle of a path is free."""
    ruled, used = rule.split("."), dotted.split(".")
    return used[: len(ruled)] == ruled or (used[0] == ruled[0] and used[-1] == ruled[-1])


class _Names:
    """What each name may stand for in a library, through imports and assignments."""

    def __init__(self, attempt: Attempt) -> None:
        self._aliases: dict[str, set[str]] = defaultdict(set)
        self._stars: list[str] = []
        self._own_modules = {statement.module for statement in attempt.statements}
        nodes = [node for _statement, node in attempt.nodes]
        self._own = {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
        self._own |= {node.arg for node in nodes if isinstance(node, ast.arg)}
        self._own |= {
            node.id for node in nodes if isinstance(node, ast.Name) and type(node.ctx) is ast.Store
        }
        for _depth in range(3):  # an alias of an alias may stand earlier in the code
            for node in nodes:
                self._learn(node)

    def _learn(self, node: ast.AST) -> None:
        match node:
            case ast.Import(names):
                for alias in names:
                    top = alias.name.partition(".")[0]
                    self._aliases[alias.asname or top].add(alias.name if alias.asname else top)
            case ast.ImportFrom(module, [ast.alias("*")]):
                self._stars.append(module or "")
            case ast.ImportFrom(module, names):
                for alias in names:
                    self._aliases[alias.asname or alias.name] |= self._member(module, alias.name)
            case ast.Assign([ast.Name(name)], value) | ast.NamedExpr(ast.Name(name), value):
                self._aliases[name] |= self.meanings(value)
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
                for target, value in zip(targets, values):
                    self._learn(ast.Assign([target], value))

    def _member(self, owner: str | None, name: str) -> set[str]:
        if owner is None or owner in self._own_modules:
            return {name} & self._own_modules | self._aliases[name]
        return {f"{owner}.{name}"}

    def meanings(self, node: ast.AST) -> set[str]:
        match node:
            case ast.Name(name, ast.Load()):
                starred = [] if name in self._own else self._stars
                return self._aliases[name] or {f"{module}.{name}" for module in starred}
            case ast.Attribute(owner, name) | ast.Call(
                ast.Name("getattr"), [owner, ast.Constant(str(name)), *_]
            ):
                return set().union(*(self._member(each, name) for each in self.meanings(owner)))
            case ast.Call(function, [ast.Constant(str(module)), *_]):
                if last_name(function) == "import_module":
                    return {module}
                if last_name(function) == "__import__":
                    return {module, module.partition(".")[0]}
        return set()
