"""A made-up class for the benchmarks: every student answers every exercise, each in their own way.

The answers come from tests/answers/development. Every third student makes several mistakes.
"""

import ast
import json
import sys
from collections import defaultdict
from functools import cache
from pathlib import Path
from random import Random

from grader.curriculum import EXERCISES

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests.collection import load  # noqa: E402

LIBRARIES = sys.stdlib_module_names | {"numpy"}
MISTAKES = range(3, 7)


def student_id(number: int) -> str:
    return f"student{number:04}"


def answers_of(number: int) -> dict[str, str]:
    """One student's code, by exercise."""
    random = Random(number)
    wrong = random.sample(list(EXERCISES), random.choice(MISTAKES)) if number % 3 == 2 else []
    answers, taken = {}, set(EXERCISES)
    for name in EXERCISES:
        fitting = [each for each in _pool()[name, name in wrong] if not each[1] & taken]
        answers[name], helpers = random.choice(fitting)
        taken |= helpers
    return answers


def write_class(folder: Path, size: int) -> None:
    """A notebook for each student, with no metadata."""
    folder.mkdir(parents=True, exist_ok=True)
    empty = {"cell_type": "code", "metadata": {}, "execution_count": None, "outputs": []}
    for number in range(size):
        sources = ["import numpy as np", *answers_of(number).values()]
        cells = [{**empty, "source": source} for source in sources]
        notebook = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
        (folder / f"{student_id(number)}.ipynb").write_text(json.dumps(notebook, indent=1))


@cache
def _pool() -> dict[tuple[str, bool], list[tuple[str, set[str]]]]:
    """By exercise, and whether it is wrong: each answer, with the other names that it binds."""
    pool = defaultdict(list)
    for answer in load("development"):
        if (names := _defined(answer.code)) and answer.exercise in names:
            helpers = names - {answer.exercise}
            pool[answer.exercise, bool(answer.fault)].append((answer.code, helpers))
    return pool


def _defined(code: str) -> set[str] | None:
    """None unless it only defines functions and needs only NumPy, so that any grader can run it."""
    try:
        module = ast.parse(code)
    except SyntaxError:
        return None
    nodes = list(ast.walk(module))
    used = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    used |= {node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)}
    is_plain = all(
        isinstance(node, ast.FunctionDef | ast.Import | ast.ImportFrom) for node in module.body
    )
    has_star = any(isinstance(node, ast.alias) and node.name == "*" for node in nodes)
    if has_star or not is_plain or not {name.partition(".")[0] for name in used} <= LIBRARIES:
        return None
    return {node.name for node in module.body if isinstance(node, ast.FunctionDef)}


if __name__ == "__main__":
    write_class(Path(sys.argv[1]), int(sys.argv[2]))
