"""The student's modules, inside the child."""

import marshal
import sys
from types import ModuleType
from typing import Any

from grader.runner.calls import perform, raised
from grader.runner.protocol import Call, Outcome, Run, Step


class Workspace:
    def __init__(self) -> None:
        self.origins: set[str] = set()
        self._modules: dict[str, ModuleType] = {}
        self._definitions: list[tuple[dict[str, Any], dict[str, Any]]] | None = None

    def take(self, step: Step) -> Outcome:
        try:
            if isinstance(step, Call):
                return self._call(step)
            self._definitions = None
            self._run(step)
            return Outcome()
        except BaseException as error:  # `sys.exit()` too
            return raised(error, self.origins)

    def open(self, name: str) -> ModuleType:
        if name not in self._modules:
            self._modules[name] = sys.modules[name] = module = ModuleType(name)
            parent, _, last = name.rpartition(".")
            if parent:
                vars(self.open(parent)).update({last: module, "__path__": []})
        return self._modules[name]

    def restore_definitions(self) -> None:
        """Undo `global mse; mse = 3.0`, so that one answer cannot spoil another."""
        for namespace, definitions in self._definitions or ():
            namespace.update(definitions)

    def _run(self, step: Run) -> None:
        code = marshal.loads(step.code)
        self.origins.add(code.co_filename)
        exec(code, vars(self.open(step.module)))

    def _call(self, call: Call) -> Outcome:
        if self._definitions is None:
            self._definitions = [
                (vars(module), _definitions_in(module)) for module in self._modules.values()
            ]
        if call.patch is None:
            return perform(self._find(call), call)
        try:
            self._run(call.patch)
            return perform(self._find(call), call)
        finally:
            self.restore_definitions()

    def _find(self, call: Call) -> Any:
        try:
            return vars(self._modules[call.module])[call.name]
        except KeyError:
            raise NameError(f"name {call.name!r} is not defined", name=call.name) from None


def _definitions_in(module: ModuleType) -> dict[str, Any]:
    return {
        name: value
        for name, value in vars(module).items()
        if callable(value) or isinstance(value, ModuleType)
    }
