"""The chosen statements, in an order in which they can run."""

import ast
from collections.abc import Iterator

from grader.program import Statement, compile_statement
from grader.submissions.effects import Import
from grader.submissions.imports import PACKAGE, Modules, imports_within
from grader.submissions.needs import SHOWY, Needs
from grader.submissions.units import Module, Unit

MAX_PRELOADS = 50


def statements_for(
    kept: set[Unit], modules: Modules, needs: Needs
) -> tuple[list[Statement], dict[Unit, Statement]]:
    """All that is to run, and the statement that each sound unit became."""
    statements, made = [], {}
    loaded: set[tuple[str, tuple[str, ...]]] = set()
    for unit in _in_order(kept, modules):
        reads = needs.reads(unit)
        binds = frozenset(unit.effects.binds) - {"*"}
        if len(binds) > 1:
            _protect_functions(unit, needs)
        if not unit.code:
            continue
        for library in _libraries(unit, modules, reads.has_import):
            if library not in loaded and len(loaded) < MAX_PRELOADS:
                loaded.add(library)
                statements.append(_preload(unit, *library))
        read = frozenset(reads.now | reads.later)
        made[unit] = Statement(unit.module.key, unit.source, unit.node, unit.code, binds, read)
        statements.append(made[unit])
    return [*_placeholders(made, modules), *statements], made


def _in_order(kept: set[Unit], modules: Modules) -> list[Unit]:
    """Imported files first. In a circle of imports, the one that closes it waits for its file."""
    ordered: list[Unit] = []
    placed: set[Unit] = set()
    waiting: dict[Module, list[Unit] | None] = {}  # None once a module is complete

    def run(module: Module) -> None:
        held: list[Unit] = []
        waiting[module] = held
        units = [unit for unit in module.units if unit in kept]
        for unit in units:
            queue = ordered
            for key, taken in unit.links.values():
                for other in _modules_under(key, modules, whole=taken is None):
                    if other not in waiting:
                        run(other)
                    elif taken and isinstance(unit.node, Import) and other is not module:
                        later = waiting[other]
                        is_ready = not placed.isdisjoint(other.binders.get(taken, []))
                        queue = queue if later is None or is_ready else later
            queue.append(unit)
            if queue is ordered:
                placed.add(unit)
        ordered.extend(held)
        waiting[module] = None

    for module in modules.by_key.values():
        if module not in waiting:
            run(module)
    return ordered


def _modules_under(key: str, modules: Modules, whole: bool) -> list[Module]:
    if whole and key in modules.packages:
        return [each for each in modules.by_key.values() if f"{each.key}.".startswith(f"{key}.")]
    return [modules.by_key[key]] if key in modules.by_key else []


def _placeholders(made: dict[Unit, Statement], modules: Modules) -> Iterator[Statement]:
    """A module exists only if a statement runs in it, so an imported one gets at least `pass`."""
    present = {unit.module.key for unit in made}
    for unit in made:
        for key, _taken in unit.links.values():
            if key not in present:
                present.add(key)
                node = ast.copy_location(ast.Pass(), unit.node)
                code = compile_statement(node, unit.source)
                yield Statement(key, unit.source, node, code, frozenset(), frozenset())


def _protect_functions(unit: Unit, needs: Needs) -> None:
    """`EPS, mse = 1e-9, 0` may be needed for one name, and must not spoil the other."""
    spoilers = [
        target
        for target in unit.effects.targets
        if unit not in needs.bindings.counted(unit.module, target.id)
    ]
    for target in spoilers:
        target.id = f"_ignored_{target.id}"
    if spoilers and unit.code:
        unit.code = compile_statement(unit.node, unit.source)


def _libraries(
    unit: Unit, modules: Modules, has_import: bool
) -> Iterator[tuple[str, tuple[str, ...]]]:
    """What a statement would import late, on the clock of a call."""
    if isinstance(unit.node, ast.Import):
        alias = unit.node.names[0]
        if alias.name in ("scipy", "sklearn"):  # these import their parts when first touched
            for part in sorted(modules.attributes_of(alias.asname or alias.name, unit.module)):
                yield f"{alias.name}.{part}", ()
    elif has_import and not isinstance(unit.node, ast.ImportFrom):
        for node in imports_within(unit.node):
            names = tuple(alias.name for alias in node.names)
            if isinstance(node, ast.Import):
                found = [(name, names[:0]) for name in names]
            else:
                found = [(node.module, names)] if node.module and not node.level else []
            for library in found:
                if library[0].partition(".")[0] not in {PACKAGE, *SHOWY}:
                    yield library


def _preload(unit: Unit, library: str, names: tuple[str, ...]) -> Statement:
    node = ast.copy_location(ast.Import([ast.alias(library)]), unit.node)
    # If the library is missing, the student's own import will say so, or handle it.
    text = f"try: __import__({library!r}, fromlist={names!r})\nexcept ImportError: pass"
    call = ast.parse(text).body[0]
    code = compile_statement(ast.increment_lineno(call, node.lineno - 1), unit.source)
    ast.fix_missing_locations(node)
    return Statement(unit.module.key, unit.source, node, code, frozenset(), frozenset())
