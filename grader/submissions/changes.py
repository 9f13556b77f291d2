"""The top-level statements that change a global in place, or set it through a call."""

import ast
from collections.abc import Iterator

from grader.submissions.bindings import Bindings
from grader.submissions.effects import Definition, Effects, Function, Import, effects_of, root_of
from grader.submissions.parsing import TooComplex
from grader.submissions.units import Module, Unit

MAX_FOLLOWED = 100_000
Global = tuple[Module, str]
_CHANGE_AN_ARGUMENT = {
    *("setattr", "shuffle", "fill_diagonal", "copyto", "put", "place", "putmask", "at"),
    *("heappush", "heapify", "insort"),
}


class Changes:
    def __init__(self, bindings: Bindings) -> None:
        self.bindings = bindings
        self._direct: dict[Global, list[Unit]] = {}
        self._all: dict[Global, list[Unit]] | None = None
        self._by_call: dict[ast.AST, set[Global]] = {}
        self._followed = 0
        self._units = [
            unit
            for module in bindings.modules.values()
            for unit in module.units
            if (unit.effects.stores or unit.effects.calls) and not unit.is_skipped
        ]
        for unit in self._units:
            for changed in set(self._changed(unit.effects, unit.module, follow=False)):
                self._direct.setdefault(changed, []).append(unit)

    def of(self, module: Module, name: str, is_data: bool) -> list[Unit]:
        """Most answers read only functions and libraries, and then no call need be followed."""
        if not is_data:
            return self._direct.get((module, name), [])
        if self._all is None:
            self._all = {}
            for unit in self._units:
                for changed in set(self._changed(unit.effects, unit.module, follow=True)):
                    for alias in self._aliases(changed):
                        self._all.setdefault(alias, []).append(unit)
        return self._all.get((module, name), [])

    def _aliases(self, changed: Global) -> set[Global]:
        """After `row = table[0]`, a change to `row` is one to `table`."""
        found = {changed}
        while isinstance(value := self._value(changed), ast.Name | ast.Attribute | ast.Subscript):
            changed = self._resolve(changed[0], *root_of(value))
            if changed in found or len(found) > 10 or self._is_library(changed):
                break
            found.add(changed)
        return found

    def _changed(self, effects: Effects, module: Module, follow: bool) -> Iterator[Global]:
        for target in effects.stores:
            name, parts = root_of(target)
            owner = self._resolve(module, name, parts)
            # `np.float = float` mends a library, where `plt.rcParams[...] = ...` is no matter.
            if not self._is_library(owner) or isinstance(target, ast.Attribute):
                yield owner
        for call in effects.calls:
            name, parts = root_of(call.func)
            owner = self._resolve(module, name, parts)
            arguments = [each.value for each in call.keywords if each.arg == "out"]
            if (parts[-1] if parts else name) in _CHANGE_AN_ARGUMENT:
                arguments += call.args[:1]
            definition = self._definition(owner)
            if parts and parts[-1] != owner[1] and not self._is_library(owner):
                if not isinstance(definition, Function) or parts == ["register"]:
                    yield owner
                definition = definition or self._class_of(owner)
            # A call of an exercise is a trial of it, and no set-up.
            if follow and definition and owner[1] not in self.bindings.wanted:
                changed = self._changed_by_calling(definition, owner[0])
                self._followed += len(changed)
                if self._followed > MAX_FOLLOWED:
                    raise TooComplex
                yield from changed
                if (owner[0], "") in changed:
                    arguments += [*call.args, *(each.value for each in call.keywords)]
            for argument in arguments:
                if not isinstance(argument, ast.Call):
                    yield self._resolve(module, *root_of(argument))

    def _changed_by_calling(self, definition: Definition, module: Module) -> set[Global]:
        """The globals that a call may change. The empty name stands for its arguments."""
        if definition not in self._by_call:
            changed = self._by_call[definition] = set()
            for function in ast.walk(definition):
                if not isinstance(function, Function):
                    continue
                effects = effects_of(function.body)
                parameters = {each.arg for each in ast.walk(function.args) if type(each) is ast.arg}
                changed |= {(module, name) for name in effects.globals if name in effects.binds}
                for owner, name in list(self._changed(effects, module, follow=True)):
                    if owner is module and name in parameters:
                        changed.add((module, ""))
                    elif name and (owner is not module or name not in effects.binds):
                        changed.add((owner, name))
                if any(name in parameters for name in effects.augmented):
                    changed.add((module, ""))
        return self._by_call[definition]

    def _resolve(self, module: Module, name: str, parts: list[str]) -> Global:
        """The global that a name stands for, in the file that made it."""
        if not (units := module.binders.get(name)):
            return module, name
        unit, name = self.bindings.origin(units[-1], name)
        key, taken = unit.links.get(name, ("", ""))
        if taken is None and parts and key in self.bindings.modules:
            return self.bindings.member(key, parts) or (self.bindings.modules[key], parts[0])
        return unit.module, name

    def _value(self, owner: Global) -> ast.AST | None:
        units = owner[0].binders.get(owner[1])
        return units[-1].effects.binds[owner[1]] if units else None

    def _is_library(self, owner: Global) -> bool:
        return isinstance(self._value(owner), Import)

    def _definition(self, owner: Global) -> Definition | None:
        return value if isinstance(value := self._value(owner), Definition) else None

    def _class_of(self, owner: Global) -> Definition | None:
        value = self._value(owner)
        if isinstance(value, ast.Call) and isinstance(value.func, ast.Name):
            return self._definition((owner[0], value.func.id))
        return None
