"""The functions in a running kernel, as they now are, copied out as a submission.

The copy is judged in a child like any file. So a check gives the terminal's verdict, can end an
endless loop, and cannot change the student's variables. A function is copied as its source
where it has one, for diagnosis needs that, and whatever else it reaches is pickled.
"""

import ast
import dis
import inspect
import linecache
import sys
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

from grader.files import decode
from grader.language import _
from grader.program import Source, compile_statement
from grader.submissions import Work
from grader.submissions.notebooks import File, read_script

MAX_PICKLE_BYTES = 20 << 20


def shell() -> Any:
    """IPython's, if this is one."""
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def home() -> Path:
    """The notebook's folder, wherever its cells have gone since."""
    return Path(getattr(shell(), "starting_dir", None) or Path.cwd())


def snapshot(namespace: dict[str, Any], names: Iterable[str], exercises: Iterable[str]) -> Work:
    copy = _Copy(namespace)
    for name in names:
        copy.add(name)
    for name in namespace.keys() - copy.seen - set(exercises):  # one may be a misspelt answer
        if definition := _definition(name, namespace):
            copy.keep(*definition)
    return copy.work()


class _Copy:
    def __init__(self, namespace: dict[str, Any]) -> None:
        self.namespace = namespace
        self.seen: set[str] = set()
        self.before: list[str] = []  # imports and values
        self.cells: dict[str, list[ast.stmt]] = {}  # by the file name that they ran under
        self.after: list[str] = []  # other names for those functions
        self.files: dict[str, File] = {}
        self.problems: list[str] = []

    def add(self, name: str) -> None:
        if name in self.seen or name not in self.namespace:
            return
        self.seen.add(name)
        value = self.namespace[name]
        own_name = getattr(value, "__name__", "") if callable(value) else ""
        if definition := _definition(name, self.namespace):
            self._add_needs(definition[1])
            self.keep(*definition)
        elif isinstance(value, ModuleType):
            self._add_import(value.__name__, f"import {value.__name__} as {name}")
        elif self.namespace.get(own_name) is value and _definition(own_name, self.namespace):
            self.add(own_name)
            self.after.append(f"{name} = {own_name}")
        elif module := _exporter(value, own_name):
            self._add_import(module, f"from {module} import {own_name} as {name}")
        else:
            self._add_value(name, value)

    def keep(self, file: str, node: ast.stmt) -> None:
        self.cells.setdefault(file, []).append(node)

    def _add_needs(self, node: ast.stmt) -> None:
        for name in _globals_read(compile_statement(node, Source("", ""))):
            self.add(name)
        for part in ast.walk(node):
            if isinstance(part, ast.Attribute) and isinstance(part.value, ast.Name):
                module = f"{part.value.id}.{part.attr}"
                if module in sys.modules and part.value.id in self.seen:
                    self._add_import(module, f"import {module}")
            elif isinstance(part, ast.Import | ast.ImportFrom):
                self._add_script(getattr(part, "module", None) or part.names[0].name)

    def _add_import(self, module: str, line: str) -> None:
        self.before.append(line)
        self._add_script(module)

    def _add_script(self, module: str) -> None:
        """A module of the student's own, with the scripts beside it, which it may import."""
        path = home().joinpath(*module.split("."))
        if module.partition(".")[0] != "grader" and not self.files.get(f"{module}.py"):
            scripts = list(path.glob("*.py"))
            if path.with_suffix(".py").is_file():
                scripts += path.parent.glob("*.py")
            for script in scripts:
                name = script.relative_to(home()).as_posix()
                self.files[name] = read_script(name, decode(script.read_bytes()))

    def _add_value(self, name: str, value: Any) -> None:
        import cloudpickle

        try:
            data = cloudpickle.dumps(value)
        except Exception:  # whatever an open file, or the student's own class, may raise
            data = b""
        if 0 < len(data) <= MAX_PICKLE_BYTES:
            self.before.append(f"{name} = __import__('pickle').loads({data!r})")
        else:
            message = _(
                "This check cannot copy `{name}`. If an answer needs it, save the notebook and "
                "run `linreg check`."
            )
            self.problems.append(message.format(name=name))

    def work(self) -> Work:
        label = _("Earlier cells")
        sources = [Source(label, "\n".join(self.before))]
        sources += [Source(_label(file), _only(file, nodes)) for file, nodes in self.cells.items()]
        sources.append(Source(label + " ", "\n".join(self.after)))
        return Work([File("kernel.ipynb", sources), *self.files.values()], self.problems)


def _definition(name: str, namespace: dict[str, Any]) -> tuple[str, ast.stmt] | None:
    """The file name of the cell, and the top-level statement in it, that made this function."""
    function = namespace[name]
    if callable(function) and inspect.getattr_static(function, "__wrapped__", None):
        function = inspect.unwrap(function)
    if not isinstance(function, FunctionType) or function.__globals__ is not namespace:
        return None
    code, is_wrapped = function.__code__, function is not namespace[name]
    for node in _statements("".join(linecache.getlines(code.co_filename))):
        match node:
            case ast.FunctionDef(name=defined, decorator_list=decorators):
                first = _first_line(node)
                is_whole = bool(decorators) or not is_wrapped
            case ast.Assign([ast.Name(defined)], ast.Lambda(lineno=first)):
                is_whole = not is_wrapped
            case _:
                continue
        if defined == name and first == code.co_firstlineno and is_whole:
            return code.co_filename, node
    return None


def _first_line(node: ast.stmt) -> int:
    return min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])


@lru_cache(maxsize=256)
def _statements(text: str) -> list[ast.stmt]:
    try:
        return ast.parse(text).body
    except SyntaxError:  # a script that has been edited since it ran
        return []


def _globals_read(code: CodeType) -> Iterator[str]:
    for instruction in dis.get_instructions(code):
        if instruction.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            yield instruction.argval
        elif isinstance(instruction.argval, CodeType):
            yield from _globals_read(instruction.argval)


def _exporter(value: Any, name: str) -> str | None:
    module = getattr(value, "__module__", None) if name else None
    is_there = module and getattr(sys.modules.get(module), name, None) is value
    return module if is_there and module != "__main__" else None


def _only(file: str, nodes: list[ast.stmt]) -> str:
    """The cell with all else blanked, so that its lines keep their numbers."""
    kept: set[int] = set()
    for node in nodes:
        kept.update(range(_first_line(node), (node.end_lineno or 0) + 1))
    lines = "".join(linecache.getlines(file)).split("\n")
    return "\n".join(line if number in kept else "" for number, line in enumerate(lines, 1))


def _label(file: str) -> str:
    """`In[5]`, as tracebacks call a cell."""
    name_of = getattr(getattr(shell(), "compile", None), "format_code_name", None)
    return str(named[1]) if name_of and (named := name_of(file)) else Path(file).name
