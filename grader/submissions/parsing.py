"""Top-level statements from a source, and all that can be saved around its syntax errors."""

import ast
import re
import unicodedata
from dataclasses import dataclass

from grader.language import _
from grader.program import Remark, Source
from grader.submissions.notebooks import PYTHON_CELL_MAGICS

MAX_STATEMENTS = 5_000  # at the top level, in all of a submission
# Python raises the last three for null bytes and for code that is nested too deeply.
PARSE_ERRORS = (SyntaxError, ValueError, RecursionError, MemoryError)

_STARTS_STATEMENT = re.compile(r"(?!(?:else|elif|except|finally)\b)[^\s#)\]}]")
_DEFINITION = re.compile(r"(?im)^([^\w\n#'\"]*)(?:async\s+)?(?:def|class)\s+(\w+)")
_UNFINISHED = re.compile("never closed|unterminated triple|unexpected EOF")
_MAGIC = re.compile(r"(\s*+)(?:(?:[\w, ]++=\s*+)?(?:%++[a-zA-Z]|!(?!=))|\?|[\w.]++\?++\s*+$)")
_PROMPT = re.compile(r"^ *(?:>>>|\.\.\.+:?|In \[\d*\]:)(?: |$)")
_PLAIN_FORMS = str.maketrans("“”‘’。、【】−–—×÷", "\"\"''.,[]---*/")


class TooComplex(Exception):
    """The code would take too long to follow."""


@dataclass
class Broken:
    """A statement that Python cannot read, and the names that it was meant to bind."""

    names: list[str]
    remark: Remark
    is_definition: bool = True


def parse(source: Source) -> list[ast.stmt | Broken]:
    try:
        parsed: list[ast.stmt | Broken] = list(ast.parse(source.text).body)
    except PARSE_ERRORS:
        parsed = _Salvage(source).statements()
    if "get_ipython" in source.text:
        parsed = [part for node in parsed for part in _with_exported_magic(node, source)]
    # A `return` that slid out to the margin is the fault of the function that it left.
    function = None
    for index, node in enumerate(parsed):
        if isinstance(node, ast.FunctionDef):
            function = None if isinstance(node.body[-1], ast.Return) else (index, node.name)
        elif isinstance(node, ast.Return) and function:
            message = _("This line is outside the function. Indent the function's whole body.")
            remark = Remark(message, source.place(node.lineno))
            parsed[function[0]], function = Broken([function[1]], remark), None
        elif isinstance(node, Broken) and node.names and node.is_definition:
            function = None
    return parsed


def _with_exported_magic(node: ast.stmt | Broken, source: Source) -> list[ast.stmt | Broken]:
    """A notebook saved as a script holds `%%time` and its cell as strings, in one line's call."""
    match node:
        case ast.Expr(
            ast.Call(
                ast.Attribute(attr="run_cell_magic" | "run_line_magic"),
                [ast.Constant(str(magic)), *options, ast.Constant(str(text))],
            )
        ) if magic in PYTHON_CELL_MAGICS or not options:
            parts = parse(Source(source.file, text if options else f"%{magic} {text}", cell=0))
            for part in parts:
                if isinstance(part, Broken):
                    part.remark.place = source.place(node.lineno)
                else:
                    for inner in ast.walk(part):
                        ast.copy_location(inner, node)
            return parts
    return [node]


def explain(error: BaseException, source: Source, line: int) -> Remark:
    """A syntax error in a beginner's words."""
    detail = error.msg if isinstance(error, SyntaxError) else str(error)
    if found := re.search(r"invalid .*character.*U\+(\w+)", detail):
        message = _wrong_character(chr(int(found[1], 16)))
    elif "null bytes" in detail:
        message = _wrong_character("\0")
    elif isinstance(error, RecursionError | MemoryError) or detail.startswith("too many"):
        message = _("This code is nested too deeply for Python. Split it into simpler steps.")
    elif isinstance(error, TabError):
        message = _("The indentation here mixes tabs and spaces. Use spaces only.")
    elif detail.startswith("expected an indented"):
        message = _("Python expected an indented block here, after the line that ends in `:`.")
    elif isinstance(error, IndentationError):
        message = _("This line's indentation does not match the lines around it.")
    elif found := re.match("'(.)' was never closed", detail):
        message = _("The `{bracket}` on this line is never closed.").format(bracket=found[1])
    elif detail.startswith("unterminated"):
        message = _("The quotation mark on this line is never closed.")
    elif detail == "expected ':'":
        message = _("This line needs a `:` at its end.")
    else:
        detail = re.sub(r" on line \d+", "", detail).rstrip(".")
        message = _("Python cannot read this line (syntax error: {detail}).").format(detail=detail)
    return Remark(message, source.place(line))


def _wrong_character(character: str) -> str:
    name = f"U+{ord(character):04X} {unicodedata.name(character, '')}".strip()
    if not character.isprintable():
        return _(
            "This line holds an invisible character ({name}). Delete the line and type it again."
        ).format(name=name)
    plain = unicodedata.normalize("NFKC", character.translate(_PLAIN_FORMS))
    if plain.isascii() and not plain.isalnum():
        pattern = _("Python cannot read the character `{character}` ({name}). Type `{plain}`.")
    else:
        pattern = _("Python cannot read the character `{character}` ({name}).")
    return pattern.format(character=character, name=name, plain=plain)


class _Salvage:
    """Parses from one line at the margin to the next, so that an error cannot spread."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.lines = list(source.lines)
        self.allowance = 10 * len(source.text) + 500_000  # characters to spend on second tries
        if source.cell is not None and re.search(r"(?m)^(>>>|In \[\d*\]:)", source.text):
            self.lines = [_PROMPT.sub("", line) for line in self.lines]  # as Jupyter does
        first = next((line for line in self.lines if line.strip() and "%%" not in line), "")
        if source.cell is not None and (indent := first[: len(first) - len(first.lstrip())]):
            self.lines = [line.removeprefix(indent) for line in self.lines]  # as Jupyter does

    def statements(self) -> list[ast.stmt | Broken]:
        parsed: list[ast.stmt | Broken] = []
        start = pieces = 0
        while start < len(self.lines):
            if (pieces := pieces + 1) > 2 * MAX_STATEMENTS:
                raise TooComplex
            end = self._next_start(start)
            result = self._parse(start, end)
            if isinstance(result, BaseException):
                result, end = self._second_try(result, start, end)
            if isinstance(result, BaseException):
                parsed += self._blame(result, start, end)
            else:
                parsed += ast.increment_lineno(result, start).body
            start = end
        return parsed

    def _next_start(self, start: int) -> int:
        decorated = self.lines[start].startswith("@")
        for index in range(start + 1, len(self.lines)):
            if _STARTS_STATEMENT.match(line := self.lines[index]):
                if not (decorated and line.startswith(("@", "def", "class", "async"))):
                    return index
                decorated = line.startswith("@")
        return len(self.lines)

    def _parse(self, start: int, end: int) -> ast.Module | BaseException:
        """Only lines that Python rejects are tried as magics: `%n` may continue a formula."""
        while True:
            text = "\n".join(self.lines[start:end]) + "\n"
            self.allowance -= len(text)
            try:
                return ast.parse(text)
            except PARSE_ERRORS as error:
                index = self._line_of(error, start, end)
                if self.allowance < 0 or not (magic := _MAGIC.match(self.lines[index])):
                    return error
                self.lines[index] = magic[1] + _without_magic(self.lines[index].strip())

    def _second_try(
        self, error: BaseException, start: int, end: int
    ) -> tuple[ast.Module | BaseException, int]:
        """The statement may end earlier, or later, than the margin suggests."""
        index = self._line_of(error, start, end)
        misplaced = isinstance(error, IndentationError) and _DEFINITION.match(self.lines[index])
        if misplaced and index > start and self.allowance > 0:
            earlier = self._parse(start, index)
            if isinstance(earlier, ast.Module) and "unindent" in str(error):
                return earlier, index
        result: ast.Module | BaseException = error
        later = end
        while _UNFINISHED.search(str(result)) and later < len(self.lines) and self.allowance > 0:
            in_string = "triple" in str(result)
            if not in_string and _DEFINITION.match(self.lines[later]):
                break
            while in_string and later < len(self.lines) - 1:
                if '"""' in self.lines[later] or "'''" in self.lines[later]:
                    break
                later += 1
            later = self._next_start(later)
            result = self._parse(start, later)
            if isinstance(result, ast.Module):
                return result, later
        return error, end

    def _line_of(self, error: BaseException, start: int, end: int) -> int:
        if line := getattr(error, "lineno", None):
            return min(start + int(line), end) - 1
        return next((index for index in range(start, end) if "\0" in self.lines[index]), start)

    def _blame(self, error: BaseException, start: int, end: int) -> list[ast.stmt | Broken]:
        index = self._line_of(error, start, end)
        while index > start and not self.lines[index].strip():
            index -= 1
        remark = explain(error, self.source, index + 1)
        text = unicodedata.normalize("NFKC", "\n".join(self.lines[start:end]))
        if definitions := _DEFINITION.findall(text):
            outermost = len(definitions[0][0])
            return [Broken([name for at, name in definitions if len(at) <= outermost], remark)]
        if re.search(r"(?m)^[ \t]*return\b", text):
            return [ast.Return(None, lineno=start + 1, col_offset=0)]
        if imported := re.match(r"\s*(?:from \S+ )?import (.*)", text):
            return [Broken(re.findall(r"(\w+)\W*(?:,|$)", imported[1][:500]), remark)]
        if assigned := re.match(r"([\w\s,]+)(?::[^=\n]*)?=(?!=)( *lambda\b)?", text):
            return [Broken(re.findall(r"\w+", assigned[1]), remark, bool(assigned[2]))]
        return []


def _without_magic(line: str) -> str:
    if timed := re.match(r"%time\s+(.+)", line):
        return timed[1]
    if script := re.match(r"%run\s+(?:-\w+\s+)*[\"']?(?:\S*/)?(\w+)", line):
        return f"from {script[1]} import *"
    return "import numpy as np; from numpy import *" if line.startswith("%pylab") else "pass"
