"""Which of the statements that bind a name count."""

import ast
import builtins
from bisect import bisect_left
from collections.abc import Collection
from enum import IntEnum

from grader.submissions.effects import Definition, Function, Import, is_stub, root_of
from grader.submissions.imports import Modules
from grader.submissions.units import Module, Unit

END = 1 << 30  # the position after a module's last statement, when answers are called
_WRAPPERS = {"partial", "vectorize", "wraps", "cache", "lru_cache", "jit", "njit", "lambdify"}
_NUMBERS = {"inf", "Inf", "infty", "nan", "NaN", "pi", "e", "maxsize"}


class Kind(IntEnum):
    """What a statement binds to a name, from the least to the most like an answer."""

    VALUE = 0
    STUB = 1
    BROKEN = 2
    IMPORTED = 3  # from a library
    FUNCTION = 4


class Bindings:
    def __init__(self, modules: Modules, wanted: Collection[str]) -> None:
        self.modules, self.wanted = modules.by_key, wanted
        self._kinds: dict[tuple[Unit, str], Kind] = {}
        self._counted: dict[tuple[Module, str], list[Unit]] = {}
        self._makers: dict[Definition, bool] = {}
        self._called: dict[Module, set[str]] = {}

    def counted(self, module: Module, name: str) -> list[Unit]:
        """The statements that bind a name, less those that would only spoil a function."""
        if (module, name) not in self._counted:
            self._counted[module, name] = []  # in case imports run in a circle
            self._counted[module, name] = self._count(module, name)
        return self._counted[module, name]

    def _count(self, module: Module, name: str) -> list[Unit]:
        units = [unit for unit in module.binders.get(name, []) if not unit.is_skipped]
        for unit in units:
            if isinstance(unit.node, Definition):
                unit.compile()
        if not units or (len(units) == 1 and not self._predefined(module, name)):
            return units
        kinds = {unit: self.kind(unit, name) for unit in units}
        best = max(kinds.values())
        is_function = best > Kind.VALUE or self._predefined(module, name)
        if is_function and Kind.VALUE in kinds.values() and self._is_called(module, name):
            units = [unit for unit in units if kinds[unit] > Kind.VALUE]
        if best > Kind.STUB:
            units = [unit for unit in units if kinds[unit] != Kind.STUB]
        if any(not (unit.guarded or unit.error) for unit in units):
            units = [unit for unit in units if not unit.guarded]
        sound = [unit for unit in units if not unit.error and kinds[unit] != Kind.BROKEN]
        return sound or units

    def kind(self, unit: Unit, name: str) -> Kind:
        if (unit, name) not in self._kinds:
            self._kinds[unit, name] = Kind.VALUE
            self._kinds[unit, name] = self._kind(unit, name)
        return self._kinds[unit, name]

    def _kind(self, unit: Unit, name: str) -> Kind:
        value = unit.effects.binds.get(name)
        if unit.error:
            return Kind.BROKEN if isinstance(value, ast.stmt) else Kind.VALUE
        if isinstance(value, Import):
            real, real_name = self.origin(unit, name)
            return Kind.IMPORTED if real is unit else self.kind(real, real_name)
        if isinstance(value, Definition):
            return Kind.STUB if is_stub(value) else Kind.FUNCTION
        return self._kind_of_value(value, unit)

    def _kind_of_value(self, value: ast.AST | None, unit: Unit) -> Kind:
        if isinstance(value, ast.Lambda):
            return Kind.FUNCTION
        if isinstance(value, ast.IfExp):
            return max(self._kind_of_value(part, unit) for part in (value.body, value.orelse))
        if isinstance(value, ast.Call):
            return Kind.FUNCTION if self._makes_function(value, unit) else Kind.VALUE
        if not isinstance(value, ast.Name | ast.Attribute):
            return Kind.VALUE
        found = self.lookup(value, unit)
        if isinstance(value, ast.Name):
            unbound = Kind.IMPORTED if hasattr(builtins, value.id) else Kind.VALUE
            return self.kind(*found) if found else unbound
        if self._is_method(unit.module, value.attr):
            return Kind.FUNCTION
        is_plain = isinstance(value.value, ast.Name | ast.Attribute) and value.attr not in _NUMBERS
        return self.kind(*found) if found and is_plain else Kind.VALUE

    def _is_method(self, module: Module, name: str) -> bool:
        return any(
            isinstance(part, Function) and part.name == name and not part.decorator_list
            for unit in module.units
            if isinstance(unit.node, ast.ClassDef)
            for part in unit.node.body
        )

    def _makes_function(self, call: ast.Call, unit: Unit) -> bool:
        if _is_wrapper(call):
            return True
        found = self.lookup(call.func, unit)
        maker = found and found[0].effects.binds[found[1]]
        if isinstance(maker, ast.Lambda):
            return isinstance(maker.body, ast.Lambda)
        if isinstance(call.func, ast.Call) or not isinstance(maker, Definition):
            return False
        if maker not in self._makers:
            self._makers[maker] = _returns_function(maker)
        return self._makers[maker] and (isinstance(maker, Function) or type(call.func) is ast.Name)

    def lookup(self, expression: ast.expr, unit: Unit) -> tuple[Unit, str] | None:
        """What `name` or `helpers.name` means where a statement stands."""
        name, parts = root_of(expression)
        binders = unit.module.binders.get(name, [])
        if not (earlier := bisect_left(binders, unit.index, key=lambda each: each.index)):
            return None
        found = self.origin(binders[earlier - 1], name)
        key, taken = found[0].links.get(found[1], ("", ""))
        if taken is None and (target := self.member(key, parts)):
            units = self.counted(*target)
            return self.origin(units[-1], target[1]) if units else None
        return found

    def member(self, key: str, parts: list[str]) -> tuple[Module, str] | None:
        """The module and the name that attributes lead to, from a module of the student's."""
        for part in parts:
            if (module := self.modules.get(key)) and part in module.binders:
                return module, part
            key += "." + part
        return None

    def origin(self, unit: Unit, name: str) -> tuple[Unit, str]:
        """Follow imports between the student's files to the statement that made a thing."""
        seen = {unit}
        while isinstance(unit.effects.binds.get(name), Import) and name in unit.links:
            key, taken = unit.links[name]
            units = self.counted(self.modules[key], taken) if taken and key in self.modules else []
            if not taken or not units or units[-1] in seen:
                break
            unit, name = units[-1], taken
            seen.add(unit)
        return unit, name

    def _predefined(self, module: Module, name: str) -> bool:
        return "*" in module.binders or name in vars(builtins)

    def _is_called(self, module: Module, name: str) -> bool:
        if name in self.wanted:
            return True
        if module not in self._called:
            self._called[module] = {
                node.func.id
                for unit in module.units
                for value in unit.effects.binds.values()
                if isinstance(value, Definition | ast.Lambda)
                for node in ast.walk(value)
                if isinstance(node, ast.Call) and isinstance(node.func, ast.Name)
            }
        return name in self._called[module]


def _is_wrapper(value: ast.expr | None) -> bool:
    """`partial(f, 1)` and `lru_cache()(f)` are functions. `vectorize(f)(x)` is a result."""
    if not isinstance(value, ast.Call):
        return False
    root, parts = root_of(value.func)
    name = parts[-1] if parts else root
    return name in (("wraps", "lru_cache") if isinstance(value.func, ast.Call) else _WRAPPERS)


def _returns_function(maker: Definition) -> bool:
    inner = {part.name for part in ast.walk(maker) if isinstance(part, Function)}
    if isinstance(maker, ast.ClassDef):
        return "__call__" in inner
    return any(
        isinstance(value, ast.Lambda) or _is_wrapper(value) or getattr(value, "id", "") in inner
        for value in (part.value for part in ast.walk(maker) if isinstance(part, ast.Return))
    )
