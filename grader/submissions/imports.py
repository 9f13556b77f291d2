"""Imports between a student's files.

Their modules live in a package of their own, and imports that mean them are rewritten to say
so. A file called `random.py` therefore shadows nothing for NumPy or for us.
"""

import ast
import re
import sys
from collections.abc import Iterator
from pathlib import PurePosixPath

from grader.submissions.effects import Import, bound_name, effects_of, is_stub, statements_in
from grader.submissions.notebooks import File
from grader.submissions.parsing import MAX_STATEMENTS, TooComplex
from grader.submissions.units import Module, Unit, load
from grader.submissions.work import EXTENSION, kind_of

PACKAGE = "_submission"
# A list, and not a look at this machine, so that every machine makes the same choice.
_LIBRARIES = sys.stdlib_module_names | {
    *("numpy", "scipy", "pandas", "sklearn", "sympy", "mpmath", "statsmodels", "matplotlib"),
    *("seaborn", "torch", "jax", "numba", "tqdm", "pytest", "grader", "google", "IPython"),
}
SPARE = re.compile(
    r"(?i)(?<![a-z])(old|backup|bak|copy|draft|scratch|tmp|temp|tests?|untitled)(?![a-z])|副本|複製"
)
_COPY_NUMBER = re.compile(r"(?:-(\d{1,3})| ?[(（](\d{1,3})[)）])$")


def stem_and_version(name: str) -> tuple[str, int]:
    """`a/hw1 (2).py.txt` gives "hw1" and 2: uploads and downloads number the later copies."""
    stem, version = PurePosixPath(name).name.removesuffix(".txt"), 0
    for _ in range(3):
        stem = EXTENSION.sub("", stem)
        if number := _COPY_NUMBER.search(stem):
            stem, version = stem[: number.start()], version + int(number[1] or number[2])
    return stem, version


class Modules:
    """A submission's files as modules, whose imports of each other are linked."""

    def __init__(self, files: list[File]) -> None:
        self.by_key: dict[str, Module] = {}
        self._paths: dict[Module, tuple[str, ...]] = {}
        self._linked: set[Module] = set()
        self._attributes: dict[Module, dict[str, list[str]]] = {}
        self._count = 0
        # The latest script of a name gets the plain key.
        for file in sorted(
            files, key=lambda f: (kind_of(f.name) == "ipynb", -stem_and_version(f.name)[1], f.name)
        ):
            parts = (*file.name.split("/")[:-1], stem_and_version(file.name)[0])
            path = tuple(part.replace(".", "_") or "_" for part in parts if part != "__init__")
            key = ".".join((PACKAGE, *path))
            while key in self.by_key:
                key += "_"
            self.by_key[key] = module = load(key, file)
            self._paths[module] = path
            self._spend(len(module.units))
        self.packages = {
            ".".join((PACKAGE, *path[:end])): path[:end]
            for path in self._paths.values()
            for end in range(min(len(path), 50))
        }
        self._names = {part for path in self._paths.values() for part in path}
        for module in self.by_key.values():
            self._link(module)

    def _spend(self, statements: int) -> None:
        self._count += statements
        if self._count > MAX_STATEMENTS:
            raise TooComplex

    def _link(self, module: Module) -> None:
        if module in self._linked:
            return
        self._linked.add(module)
        units: list[Unit] = []
        importing = {source for source in module.file.sources if "import" in source.text}
        for unit in module.units:
            if unit.effects.imports or (unit.source in importing and hasattr(unit.node, "body")):
                for node in imports_within(unit.node):
                    self._spend(node is not unit.node)
                    self._rewrite(node, unit)
            if "*" in unit.links:
                units += self._spell_out_star(unit)
            else:
                units.append(unit)
        if units != module.units:
            module.units, module.binders = [], {}
            for unit in units:
                module.add(unit)

    def _rewrite(self, node: Import, unit: Unit) -> None:
        module = unit.module
        if isinstance(node, ast.Import):
            for alias in node.names:
                name, parts = bound_name(alias), alias.name.split(".")
                if parts[-1] in self._names:
                    used = self.attributes_of(alias.asname or parts[-1], module)
                    if key := self._find(parts, 0, module, used):
                        if not alias.asname:  # `import a.b` binds `a`
                            key = key.rsplit(".", len(parts) - 1)[0]
                        alias.name, alias.asname = key, name
                        unit.links[name] = key, None
            return
        parts = node.module.split(".") if node.module else []
        names = [alias.name for alias in node.names]
        if key := self._find(parts, node.level, module, names):
            node.module, node.level = key, 0
            for alias in node.names:
                inner = f"{key}.{alias.name}"
                is_module = inner in self.by_key or inner in self.packages
                if is_module and not self._provides(key, [alias.name], modules=False):
                    unit.links[bound_name(alias)] = inner, None
                else:
                    unit.links[bound_name(alias)] = key, alias.name

    def _find(self, parts: list[str], level: int, importer: Module, names: list[str]) -> str | None:
        """The key of the student's module that an import means, if any."""
        is_library = not level and parts[0] in _LIBRARIES
        if parts and parts[-1] not in self._names and is_library:
            return None
        folder = tuple(part.replace(".", "_") for part in importer.file.name.split("/")[:-1])
        expected = (*folder[: max(len(folder) - max(level - 1, 0), 0)], *parts)
        paths = {module.key: path for module, path in self._paths.items()}
        found: list[tuple[bool, bool, bool, int, str]] = []
        for key, path in (*paths.items(), *self.packages.items()):
            if key == importer.key:
                continue
            # Uploads flatten folders and zips add them, so the end of the path is enough.
            exact = path == expected or (not level and path[-len(parts) :] == tuple(parts))
            near = not is_library and (path[-1:] == tuple(parts[-1:]) or path == folder)
            if exact or near:
                provides = self._provides(key, names, modules_only=path[-1:] != tuple(parts[-1:]))
                if provides or (exact and not is_library):
                    found.append((not provides, path != expected, not exact, len(found), key))
        return min(found)[-1] if found else None

    def attributes_of(self, name: str, module: Module) -> list[str]:
        """Whatever follows `name.` in a file."""
        if module not in self._attributes:
            table = self._attributes.setdefault(module, {})
            text = "\n".join(source.text for source in module.file.sources)
            for owner, attribute in set(re.findall(r"\b(\w++)\.(?!py\b)(?=(\w+))", text)):
                table.setdefault(owner, []).append(attribute)
        return self._attributes[module].get(name, [])

    def _provides(
        self, key: str, names: list[str], modules: bool = True, modules_only: bool = False
    ) -> bool:
        module = self.by_key.get(key)
        binders = module.binders if module and not modules_only else {}
        return bool(names) and all(
            (modules and (f"{key}.{name}" in self.by_key or f"{key}.{name}" in self.packages))
            or (name == "*" and bool(binders) and key.rpartition(".")[2] not in _LIBRARIES)
            or any(not is_stub(unit.effects.binds[name]) for unit in binders.get(name, []))
            for name in names
        )

    def _spell_out_star(self, unit: Unit) -> Iterator[Unit]:
        """One import a name, so that each is chosen by the same rules as any other binding."""
        key, _ = unit.links.pop("*")
        if not isinstance(unit.node, Import):
            del unit.effects.binds["*"]
            yield unit
        if not (target := self.by_key.get(key)):
            return
        self._link(target)
        for name in _exported(target):
            self._spend(1)
            alias = ast.copy_location(ast.alias(name), unit.node)
            node = ast.copy_location(ast.ImportFrom(key, [alias], 0), unit.node)
            links: dict[str, tuple[str, str | None]] = {name: (key, name)}
            yield Unit(
                unit.module, unit.source, node, effects_of([node]), unit.guarded, links=links
            )


def imports_within(node: ast.stmt) -> Iterator[Import]:
    """The imports at any depth of a statement."""
    for part in statements_in([node]):
        if isinstance(part, Import):
            yield part
        elif isinstance(part, ast.FunctionDef | ast.ClassDef):
            for inner in part.body:
                if isinstance(inner, Import) or hasattr(inner, "body"):
                    yield from imports_within(inner)


def _exported(module: Module) -> list[str]:
    """What a star import takes. "*" comes first, and stands for the module's library stars."""
    listed = module.binders.get("__all__", [])
    if len(listed) == 1 and isinstance(value := listed[0].effects.binds["__all__"], ast.List):
        return [str(each.value) for each in value.elts if isinstance(each, ast.Constant)]
    return sorted(name for name in module.binders if not name.startswith("_"))
