"""Choosing what to run: the answers, what they need, and nothing else."""

import ast
import warnings
from collections.abc import Collection, Iterator, Mapping
from itertools import islice

from grader.language import _, sentences
from grader.program import Answer, Program, Remark
from grader.submissions.bindings import Bindings, Kind
from grader.submissions.effects import Definition, Function, Import, root_of
from grader.submissions.imports import SPARE, Modules, stem_and_version
from grader.submissions.needs import Needs
from grader.submissions.parsing import TooComplex
from grader.submissions.running import statements_for
from grader.submissions.units import Module, Unit
from grader.submissions.work import Work
from grader.text import where


def select_program(
    work: Work,
    wanted: Collection[str],
    homes: Mapping[str, str] | None = None,
    arities: Mapping[str, int] | None = None,
) -> Program:
    """The statements that the wanted exercises need.

    Where several files define an exercise's name, `arities` (how many arguments it is called
    with) and `homes` (the file that its stub came in) tell the answer from a private helper.
    """
    with warnings.catch_warnings(action="ignore"):
        try:
            return _Selection(work, wanted, homes or {}, arities or {}).program()
        except (TooComplex, RecursionError):
            message = _("This code is too long or tangled to check. Hand in only your answers.")
            remark = Remark(message, work.files[0].sources[0].place(1))
            return Program(
                broken=dict.fromkeys(wanted, remark), doubts=dict.fromkeys(wanted, remark)
            )


class _Selection:
    def __init__(
        self,
        work: Work,
        wanted: Collection[str],
        homes: Mapping[str, str],
        arities: Mapping[str, int],
    ) -> None:
        self.wanted, self.homes, self.arities = dict.fromkeys(wanted), homes, arities
        self.modules = Modules(work.files)
        self.bindings = Bindings(self.modules, self.wanted)
        self.needs = Needs(self.bindings)
        self._doubted: dict[tuple[Module, str], list[Remark]] = {}

    def program(self) -> Program:
        program = Program()
        chosen: dict[str, tuple[Unit, set[Unit]]] = {}
        for name in self.wanted:
            if not (candidates := self._candidates(name)):
                if remark := self._nested_definition(name):
                    program.broken[name] = program.doubts[name] = remark
                continue
            unit = candidates[0]
            needed = self.needs.of(unit.module, name)
            if error := self.bindings.origin(unit, name)[0].error:
                program.broken[name] = error
            else:
                chosen[name] = unit, needed
            if doubt := next(self._doubts(name, candidates, needed), None):
                program.doubts[name] = doubt
        kept = {unit for _unit, needed in chosen.values() for unit in needed}
        program.statements, made = statements_for(kept, self.modules, self.needs)
        position = {statement: index for index, statement in enumerate(program.statements)}
        for name, (unit, needed) in chosen.items():
            others = [made[each] for each in needed if each is not unit and each in made]
            is_stub = self.bindings.kind(unit, name) == Kind.STUB
            program.answers[name] = Answer(
                made[unit], sorted(others, key=position.__getitem__), is_stub
            )
        self._list_the_rest(program, kept)
        return program

    def _candidates(self, name: str) -> list[Unit]:
        """Each file's last word on a name, the likeliest to be the answer first."""
        units: dict[Unit, None] = {}
        for module in self.modules.by_key.values():
            if name in module.binders and (counted := self.bindings.counted(module, name)):
                real, real_name = self.bindings.origin(counted[-1], name)
                units[real if real_name == name else counted[-1]] = None
        if len(units) < 2:
            return list(units)
        return sorted(units, key=lambda unit: self._rank(unit, name))

    def _rank(self, unit: Unit, name: str) -> tuple[int | str, ...]:
        kind, file = self.bindings.kind(unit, name), unit.module.file.name
        stem, version = stem_and_version(file)
        is_home = name in self.homes and stem == stem_and_version(self.homes[name])[0]
        return (
            kind == Kind.VALUE,
            kind == Kind.STUB,
            not _accepts(unit.effects.binds[name], self.arities.get(name)),
            bool(SPARE.search(file)),
            not is_home,
            -kind,
            file.count("/"),
            stem,
            -version,
        )

    def _doubts(self, name: str, candidates: list[Unit], needed: set[Unit]) -> Iterator[Remark]:
        unit = candidates[0]
        for other in candidates[1:]:
            if self.bindings.kind(other, name) > Kind.STUB and not _same(unit, other):
                pattern = _("`{name}` is also defined here. The one that counted is at {place}.")
                yield _remark(pattern, other, name, unit)
        read = {(unit.module, name)}
        for each in needed:
            reads = self.needs.reads(each)
            read.update((each.module, one) for one in (*reads.now, *reads.later))
        doubtful = [pair for pair in read if self._doubt_about(*pair)]
        for pair in sorted(doubtful, key=lambda pair: (pair[0].key, pair[1])):
            yield from self._doubt_about(*pair)

    def _doubt_about(self, module: Module, name: str) -> list[Remark]:
        if (module, name) not in self._doubted:
            binders, counted = module.binders.get(name, []), self.bindings.counted(module, name)
            is_plain = len(binders) == len(counted) < 2
            remarks = [] if is_plain else list(islice(self._passed_over(name, binders, counted), 1))
            self._doubted[module, name] = remarks
        return self._doubted[module, name]

    def _passed_over(self, name: str, binders: list[Unit], counted: list[Unit]) -> Iterator[Remark]:
        if not counted:
            if skipped := [each for each in binders if each.is_skipped]:
                pattern = _(
                    '`{name}` is set under `if __name__ == "__main__"`, which is not run. '
                    "Move it above that line."
                )
                yield _remark(pattern, skipped[-1], name)
            return
        last = counted[-1]
        is_constant = self.bindings.kind(last, name) == Kind.VALUE
        for unit in binders:
            kind, value = self.bindings.kind(unit, name), unit.effects.binds[name]
            if unit.index > last.index and unit.error and (kind == Kind.BROKEN or is_constant):
                pattern = _("This `{name}` has a syntax error, so the one at {place} counted.")
                message = _remark(pattern, unit, name, last).message
                yield Remark(sentences(message, unit.error.message), unit.error.place)
            elif unit.index > last.index and (kind > Kind.BROKEN or _may_wrap(value, name)):
                pattern = _("This line sets `{name}`, and was not run. The one at {place} counted.")
                yield _remark(pattern, unit, name, last)
            elif (
                isinstance(last.node, Import) and isinstance(value, Definition) and kind > Kind.STUB
            ):
                pattern = _("This `{name}` is replaced by the import at {place}.")
                yield _remark(pattern, unit, name, last)

    def _nested_definition(self, name: str) -> Remark | None:
        """An answer that was indented into another function, or written as a method."""
        for module in self.modules.by_key.values():
            if any(f"def {name}(" in source.text for source in module.file.sources):
                for unit in module.units:
                    for node in ast.walk(unit.node):
                        if isinstance(node, Function) and node.name == name:
                            message = _(
                                "`{name}` is defined inside other code, where it cannot be "
                                "called. Start its `def` at the left margin."
                            )
                            return Remark(message.format(name=name), unit.source.place(node.lineno))
        return None

    def _list_the_rest(self, program: Program, kept: set[Unit]) -> None:
        for module in self.modules.by_key.values():
            for name, binders in module.binders.items():
                if name in program.answers or name in program.broken:
                    continue
                unit = (self.bindings.counted(module, name) or binders)[-1]
                is_function = isinstance(unit.effects.binds[name], Function | ast.Lambda)
                if error := self.bindings.origin(unit, name)[0].error:
                    if name not in self.wanted:
                        program.broken[name] = error
                elif is_function and unit not in kept and name not in self.wanted:
                    program.unused[name] = unit.source.place(unit.node.lineno)


def _remark(pattern: str, unit: Unit, name: str, counted: Unit | None = None) -> Remark:
    place = where(counted.source.place(counted.node.lineno)) if counted else ""
    return Remark(pattern.format(name=name, place=place), unit.source.place(unit.node.lineno))


def _accepts(value: ast.AST | None, arity: int | None) -> bool:
    if arity is None or not isinstance(value, Function | ast.Lambda):
        return True
    most = len(value.args.posonlyargs) + len(value.args.args)
    return most - len(value.args.defaults) <= arity and (arity <= most or bool(value.args.vararg))


def _same(one: Unit, other: Unit) -> bool:
    return not (one.error or other.error) and ast.dump(one.node) == ast.dump(other.node)


def _may_wrap(value: ast.AST | None, name: str) -> bool:
    """Whether what we took for a number could be a function: `timed(mse)`, `model.predict`."""
    if isinstance(value, ast.Call):
        return any(root_of(each) == (name, []) for each in value.args if type(each) is ast.Name)
    return isinstance(value, ast.Attribute) and value.attr == name
