"""Trying small repairs of the student's own code, in the child. One that works names the line."""

import ast
import marshal
import warnings
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from grader.judging.attempt import Attempt, Diagnosis, smallest
from grader.judging.diagnosis.edits import edits_of
from grader.program import Place, Statement, compile_statement
from grader.runner.protocol import Run

MAX_REPAIRS = 120
MAX_LINES = 150  # of one function
CPU_SECONDS = 0.05  # a repair may turn a loop into an endless one
MAX_LOST = 2
MIN_WRONG_CASES = 4  # a rare fault is "repaired" by any change that happens to switch it off
# Another mistake, such as a sign, can be made up for on a line that is not at fault.
_LOCATABLE = {
    *("accumulator-not-reset", "early-return", "off-by-one", "sequential-update", "stale-gradient"),
    *("broadcast-column", "mean-not-sum", "sum-not-mean", "wrong-axis", "wrong-product"),
}
_OF_DESCENT = ("sequential-update", "stale-gradient")


class Repair(NamedTuple):
    mistake: str
    place: Place
    patch: Run


def diagnose(attempt: Attempt) -> Diagnosis | None:
    if len(attempt.wrong) < MIN_WRONG_CASES:
        return None
    working = _working(attempt, list(islice(_repairs(attempt), MAX_REPAIRS)))
    if len({repair.mistake for repair in working}) != 1:
        return None
    return Diagnosis(working[0].mistake, place=_one_place(working))


def locate(attempt: Attempt, mistake: str) -> Place | None:
    if mistake not in _LOCATABLE:
        return None
    return _one_place(_working(attempt, list(islice(_repairs(attempt, mistake), MAX_REPAIRS))))


def _one_place(repairs: list[Repair]) -> Place | None:
    places = {repair.place for repair in repairs}
    return places.pop() if len(places) == 1 else None


def _working(attempt: Attempt, repairs: list[Repair]) -> list[Repair]:
    telling = smallest(attempt.wrong).case
    promising = []
    for _round in range(MAX_LOST + 1):
        findings = attempt.run_patched([(telling, each.patch) for each in repairs], CPU_SECONDS)
        promising += [repair for repair, finding in zip(repairs, findings) if finding.right]
        lost = [f.outcome.failure and f.outcome.failure.kind != "raised" for f in findings]
        repairs = repairs[lost.index(True) + 1 :] if True in lost else []
    cases = [finding.case for finding in attempt.ordinary]
    return [
        repair
        for repair in promising
        if all(
            finding.right
            for finding in attempt.run_patched([(c, repair.patch) for c in cases], CPU_SECONDS)
        )
    ]


def _repairs(attempt: Attempt, only: str | None = None) -> Iterator[Repair]:
    descends = "lr" in attempt.exercise.arguments
    for statement in attempt.statements:
        root = statement.node
        if not isinstance(root, ast.FunctionDef | ast.Assign):
            continue
        if (root.end_lineno or 0) - root.lineno > MAX_LINES or not _defines_a_function(root):
            continue
        first = next((node.arg for node in ast.walk(root) if isinstance(node, ast.arg)), "_")
        module = ast.Module([root], [])
        for holder, key, node in _slots(module):
            for mistake, replacement in edits_of(node, first):
                if only in (None, mistake) and (descends or mistake not in _OF_DESCENT):
                    holder[key] = ast.fix_missing_locations(replacement)
                    patch = _compiled(statement, module)
                    holder[key] = node
                    if patch:
                        line = _changed_line(node, replacement)
                        yield Repair(mistake, statement.source.place(line), patch)


def _defines_a_function(node: ast.FunctionDef | ast.Assign) -> bool:
    return isinstance(node, ast.FunctionDef) or isinstance(node.value, ast.Lambda)


def _slots(root: ast.AST) -> list[tuple[Any, Any, ast.AST]]:
    """Every statement and expression, with the list or dict that holds it, and its key there."""
    slots: list[tuple[Any, Any, ast.AST]] = []
    for parent in ast.walk(root):
        for field, value in ast.iter_fields(parent):
            if isinstance(value, list):
                slots += [(value, index, item) for index, item in enumerate(value)]
            elif field not in ("annotation", "returns"):
                slots.append((vars(parent), field, value))
    return [slot for slot in slots if isinstance(slot[2], ast.expr | ast.stmt)]


def _compiled(statement: Statement, module: ast.Module) -> Run | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            code = compile_statement(module.body[0], statement.source)
    except (SyntaxError, ValueError, TypeError):
        return None
    return Run(statement.module, marshal.dumps(code))


def _changed_line(node: Any, replacement: Any) -> int:
    """For a changed block, the line of the statement that moved."""
    for field in ("body", "orelse") if isinstance(node, ast.stmt) else ():
        for old, new in zip(getattr(node, field, []), getattr(replacement, field, [])):
            if old is not new:
                is_same_loop = old.lineno == new.lineno and hasattr(old, "body")
                moved = set(old.body) ^ set(new.body) if is_same_loop else {old}
                return int(min(each.lineno for each in moved))
    return int(node.lineno)
