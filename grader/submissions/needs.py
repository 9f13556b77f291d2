"""The statements that a definition needs, and no others."""

import ast
import builtins
from collections.abc import Iterator

from grader.submissions.bindings import END, Bindings
from grader.submissions.changes import Changes
from grader.submissions.effects import Definition, Import, Reads, is_literal, reads_of, root_of
from grader.submissions.parsing import TooComplex
from grader.submissions.units import Module, Unit

MAX_STEPS = 100_000
# Libraries that draw, or that serve a notebook. They offer nothing that an answer computes with.
SHOWY = {"matplotlib", "seaborn", "plotly", "google", "IPython", "ipywidgets", "grader", "turtle"}


class Needs:
    def __init__(self, bindings: Bindings) -> None:
        self.bindings = bindings
        self._changes = Changes(bindings)
        self._reads: dict[Unit, Reads] = {}
        self._direct: dict[Unit, set[Unit]] = {}
        self._providers: dict[tuple[Module, str, int], list[Unit]] = {}
        self._steps = 0

    def reads(self, unit: Unit) -> Reads:
        if unit not in self._reads:
            unit.compile()
            self._reads[unit] = reads_of(unit.code) if unit.code else Reads(set(), set(), False)
        return self._reads[unit]

    def of(self, module: Module, name: str) -> set[Unit]:
        """All that it takes for a name to have its final value, and to work."""
        found = set(pending := list(self.providers(module, name, END)))
        while pending:
            unit = pending.pop()
            if unit not in self._direct:
                self._direct[unit] = set(self._needed_by(unit))
            pending += self._direct[unit] - found
            found |= self._direct[unit]
        return found

    def providers(self, module: Module, name: str, position: int) -> list[Unit]:
        """The statements that give a name the value that it has at a position."""
        self._spend(1)
        if (module, name, position) not in self._providers:
            self._providers[module, name, position] = list(self._provide(module, name, position))
        return self._providers[module, name, position]

    def _provide(self, module: Module, name: str, position: int) -> Iterator[Unit]:
        binders = self.bindings.counted(module, name)
        self._spend(len(binders))
        since, is_data = -1, name not in vars(builtins)
        for unit in reversed(binders):
            if unit.index < position:
                yield unit
                value = unit.effects.binds[name]
                is_data = not isinstance(value, ast.FunctionDef | Import) or name in unit.links
                if _is_certain(unit, name):
                    since = unit.index
                    break
        others = self._changes.of(module, name, is_data)
        self._spend(len(others))
        for unit in others:
            if unit.module is not module or since < unit.index < position:
                yield unit
        for star in self.bindings.counted(module, "*") if name != "*" else []:
            library = (getattr(star.effects.binds["*"], "module", "") or "").partition(".")[0]
            is_known = binders or name in vars(builtins)
            if since < star.index < position and not (is_known and library in SHOWY):
                yield star
                if "*" in star.links:
                    yield from self._in_module(star.links["*"][0], name)

    def _needed_by(self, unit: Unit) -> Iterator[Unit]:
        module, reads = unit.module, self.reads(unit)
        for name in reads.later:
            yield from self._follow(unit, name, END)
        # What a statement calls as it runs sees the globals of that moment.
        runs_now = not isinstance(unit.node, ast.FunctionDef)
        seen = set(pending := list(reads.now | reads.later if runs_now else reads.now))
        while pending:
            for needed in self._follow(unit, pending.pop(), unit.index):
                yield needed
                if needed.module is module:
                    pending += self.reads(needed).later - seen
                    seen |= self.reads(needed).later
        for name, (key, taken) in unit.links.items():
            if taken and taken != "*":
                yield from self._in_module(key, taken)
            elif not taken and not isinstance(unit.node, Import):
                yield from self._through_module(unit, name, key)

    def _follow(self, reader: Unit, name: str, position: int) -> Iterator[Unit]:
        for unit in self.providers(reader.module, name, position):
            yield unit
            if name in unit.links and name in unit.effects.binds:
                real, real_name = self.bindings.origin(unit, name)
                key, taken = real.links.get(real_name, ("", ""))
                if taken is None:
                    yield from self._through_module(reader, name, key)

    def _in_module(self, key: str, name: str) -> list[Unit]:
        module = self.bindings.modules.get(key)
        return self.providers(module, name, END) if module else []

    def _through_module(self, reader: Unit, name: str, key: str) -> Iterator[Unit]:
        """What `helpers.x` needs. A module that is passed around may be asked for anything."""
        nodes = list(ast.walk(reader.node))
        self._spend(len(nodes) // 10)
        inner = {node.value for node in nodes if isinstance(node, ast.Attribute)}
        for node in nodes:
            if isinstance(node, ast.Name | ast.Attribute) and node not in inner:
                root, parts = root_of(node)
                if root == name and (target := self.bindings.member(key, parts)):
                    yield from self.providers(*target, END)
                elif root == name and (module := self.bindings.modules.get(key)):
                    for each in parts[:1] or module.binders:
                        yield from self.providers(module, each, END)

    def _spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > MAX_STEPS:
            raise TooComplex


def _is_certain(unit: Unit, name: str) -> bool:
    """Whether a binding makes earlier ones pointless. One that may fail leaves them in force."""
    if isinstance(unit.node, Import):
        return name in unit.links
    if isinstance(unit.node, ast.Assign | ast.AnnAssign):
        value = unit.effects.binds[name]
        return isinstance(value, ast.Lambda | ast.Name) or is_literal(value)
    return isinstance(unit.node, Definition)
