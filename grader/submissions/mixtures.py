"""Telling one student's files from several students' work, such as a section's or a late folder."""

import ast
import re
import warnings
from collections import defaultdict
from contextlib import suppress
from itertools import combinations

from grader.submissions.effects import is_stub
from grader.submissions.imports import SPARE
from grader.submissions.notebooks import File
from grader.submissions.parsing import TooComplex, parse
from grader.submissions.work import EXTENSION, kind_of

ONE_STUDENTS_FILE = re.compile(r"(?i)(ex\d\d_\w+|helpers?|utils?|main)\.(py|ipynb)")
_VERSION = re.compile(r"(?i)(?<![a-z])(v(ersion)?|attempt|try)[ _-]?\d+|[(（]\d+[)）]|-\d\b")


def rival_parts(files: list[File]) -> list[str]:
    """The files or folders that answer the same exercises, and are not named as versions."""
    paths = [file.name.split("/") for file in files]
    depth = next((i for i, parts in enumerate(zip(*paths)) if len(set(parts)) > 1), 0)
    parts: defaultdict[str, list[File]] = defaultdict(list)
    for file, path in zip(files, paths):
        if not (SPARE.search(path[depth]) or ONE_STUDENTS_FILE.fullmatch(path[depth])):
            parts[path[depth]].append(file)
    pairs = [pair for pair in combinations(parts, 2) if _may_be_two_people(*pair)]
    attempts = {name: _attempts(parts[name]) for name in set().union(*pairs)}
    rivals: set[str] = set()
    for pair in pairs:
        one, other = (attempts[name] for name in pair)
        if 2 * len(one & other) > max(len(one), len(other)):
            rivals.update(pair)
    return sorted(rivals)


def _may_be_two_people(*names: str) -> bool:
    """A script beside a notebook is mostly its export, and `hw1_final` a later `hw1`."""
    stems = (_VERSION.sub("", EXTENSION.sub("", name)).casefold() for name in names)
    one, other = (set(re.findall(r"[^\W_]+", stem)) for stem in stems)
    return len(set(map(kind_of, names))) == 1 and not (one <= other or other <= one)


def _attempts(files: list[File]) -> set[str]:
    with warnings.catch_warnings(action="ignore"), suppress(TooComplex, RecursionError):
        nodes = (node for file in files for source in file.sources for node in parse(source))
        return {n.name for n in nodes if isinstance(n, ast.FunctionDef) and not is_stub(n)}
    return set()
