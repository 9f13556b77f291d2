"""One student's answer to one exercise, and what it did on each case."""

import ast
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from msgspec.structs import replace

from grader.curriculum.cases import BY_HAND
from grader.curriculum.exercise import Exercise
from grader.judging.compare import is_right, leaves
from grader.judging.key import Case
from grader.program import Answer, Place, Statement, last_name
from grader.runner.executor import CPU_SECONDS, Executor
from grader.runner.protocol import Call, Failure, Outcome, Run

CALLED_AGAIN = "called-again"


class Finding(NamedTuple):
    case: Case
    outcome: Outcome
    right: bool  # the result, whatever became of the arguments

    @property
    def passed(self) -> bool:
        return self.right and not self.outcome.changed


class Diagnosis(NamedTuple):
    mistake: str | None
    detail: str = ""
    place: Place | None = None


def with_repeat(cases: list[Case]) -> list[Case]:
    """The first case is made again after the ordinary ones, to expose state kept between calls."""
    first, count = cases[0], sum(case.kind == "ordinary" for case in cases)
    return [*cases[:count], replace(first, name=CALLED_AGAIN), *cases[count:]]


@dataclass
class Attempt:
    exercise: Exercise
    answer: Answer
    executor: Executor
    findings: list[Finding] = field(default_factory=list)  # on the visible cases

    def run(self, cases: list[Case], cpu_seconds: float = CPU_SECONDS) -> list[Finding]:
        findings = self.run_patched([(case, None) for case in cases], cpu_seconds)
        failed = [finding.case for finding in findings if not finding.right]
        if not failed or any(case.kind == "ordinary" for case in failed):
            return findings
        # Integers are to blame only if the same numbers go right as floats.
        twins = [(self._in_floats(case), None) for case in failed if case.kind == "integers"]
        as_floats = {each.case.name: each for each in self.run_patched(twins, cpu_seconds)}
        twinned = [as_floats.get(finding.case.name, finding) for finding in findings]
        return [finding if twin.right else twin for finding, twin in zip(findings, twinned)]

    def _in_floats(self, case: Case) -> Case:
        def floats(value: Any) -> Any:
            return list(map(floats, value)) if type(value) is list else float(value)

        measured = [argument.measured for argument in self.exercise.arguments.values()]
        args = [floats(value) if is_data else value for value, is_data in zip(case.args, measured)]
        return replace(case, kind="ordinary", args=args)

    def run_patched(
        self, trials: Sequence[tuple[Case, Run | None]], seconds: float
    ) -> list[Finding]:
        exercise = self.exercise
        module, name = self.answer.statement.module, exercise.name
        arrays = [argument.is_array for argument in exercise.arguments.values()]
        mapping = exercise.returns.form == "mapping"
        calls = [Call(module, name, case.args, arrays, mapping, patch) for case, patch in trials]
        outcomes = self.executor.call(calls, seconds) if calls else []
        return [
            Finding(case, outcome, self._is_right(case, outcome))
            for (case, _patch), outcome in zip(trials, outcomes)
        ]

    def _is_right(self, case: Case, outcome: Outcome) -> bool:
        if case.expected is None:
            return outcome.failure is not None and "ValueError" in outcome.failure.classes
        return outcome.failure is None and self.accepts(case, outcome.value)

    def accepts(self, case: Case, value: Any) -> bool:
        return is_right(self.exercise.returns, case, value)

    @cached_property
    def ordinary(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.case.kind == "ordinary"]

    @property
    def called_again(self) -> Finding:
        return next(finding for finding in self.findings if finding.case.name == CALLED_AGAIN)

    @cached_property
    def wrong(self) -> list[Finding]:
        """The ordinary cases with a wrong result."""
        return [finding for finding in self.ordinary if not finding.right]

    @property
    def failures(self) -> list[Failure]:
        return [finding.outcome.failure for finding in self.wrong if finding.outcome.failure]

    @property
    def lacks_a_global(self) -> bool:
        """It reads a variable that the student set on their machine, and that failed here."""
        bound = {name for statement in self.answer.needs for name in statement.binds}
        return any(failure.name in bound for failure in self.failures)

    @property
    def statements(self) -> list[Statement]:
        return [self.answer.statement, *self.answer.needs]

    @cached_property
    def function(self) -> ast.FunctionDef | ast.Lambda | None:
        node = self.answer.statement.node
        function = node.value if isinstance(node, ast.Assign) else node
        return function if isinstance(function, ast.FunctionDef | ast.Lambda) else None

    @cached_property
    def nodes(self) -> list[tuple[Statement, ast.AST]]:
        """All the code that the answer reaches."""
        return [(each, node) for each in self.statements for node in ast.walk(each.node)]

    def mention_of(self, *names: str) -> Place | None:
        """The first line that uses one of these names, bare or after a dot."""
        for statement, node in self.nodes:
            if isinstance(node, ast.Name | ast.Attribute) and last_name(node) in names:
                return statement.source.place(node.lineno)
        return None


def smallest(findings: list[Finding]) -> Finding:
    """The stub's own example, or else the call that is quickest to follow by hand."""

    def size(finding: Finding) -> tuple[bool, int]:
        numbers: list[Any] = [finding.case.args, finding.case.expected]
        return finding.case.name != BY_HAND, sum(len(str(leaf)) for leaf in leaves(numbers))

    return findings[0] if findings[0].case.name == BY_HAND else min(findings, key=size)
