"""Calls one student's functions, in a new child whenever the last one is lost."""

import ast
import marshal
from itertools import groupby

from grader.program import Program, Statement
from grader.runner.protocol import Call, Failure, Outcome, Request, Run, Step
from grader.runner.sandbox import ChildLost, Sandbox

CPU_SECONDS = 1.0  # for one call, or one top-level statement
IMPORT_CPU_SECONDS = 20.0


class Executor:
    def __init__(self, program: Program, sandbox: Sandbox) -> None:
        self.load_failures: dict[Statement, Failure] = {}
        self._program, self._sandbox = program, sandbox
        self._fatal: set[Statement] = set()  # statements that ended a child, and are now skipped
        self.restart()

    def restart(self) -> None:
        """Forget whatever earlier calls left behind."""
        self._sandbox.stop_child()

    def call(self, calls: list[Call], cpu_seconds: float = CPU_SECONDS) -> list[Outcome]:
        """An outcome for each call. Those after a timeout or a crash are not made, and share it."""
        eager, hurry_after = False, None
        while True:
            self._load()
            try:
                request = Request(list[Step](calls), eager, tidy=True)
                outcomes = self._sandbox.ask(request, cpu_seconds, hurry_after)
            except ChildLost as lost:
                if lost.at_next_step:
                    unanswered = len(calls) - len(lost.outcomes)
                    return lost.outcomes + [Outcome(failure=lost.failure)] * unanswered
                eager = True
                if lost.failure.kind == "timeout":
                    # A slow call is reported at once, so the next slow one is the one that hung.
                    hurry_after = len(lost.outcomes)
                continue
            if any(o.failure and "MemoryError" in o.failure.classes for o in outcomes):
                self.restart()  # the memory may still be held
            return outcomes

    def _load(self) -> None:
        eager = False
        while not self._sandbox.has_child:
            self._sandbox.start_child()
            statements = [each for each in self._program.statements if each not in self._fatal]
            modules = list(dict.fromkeys(each.module for each in statements))
            for imports, members in groupby(statements, is_import):
                group = list(members)
                steps: list[Step] = [Run(each.module, marshal.dumps(each.code)) for each in group]
                limit = IMPORT_CPU_SECONDS if imports else CPU_SECONDS
                try:
                    outcomes = self._sandbox.ask(Request(steps, eager, modules), limit)
                except ChildLost as lost:
                    if lost.at_next_step:
                        self._fatal.add(group[len(lost.outcomes)])
                        self.load_failures[group[len(lost.outcomes)]] = lost.failure
                    eager = True
                    break
                for statement, outcome in zip(group, outcomes):
                    if outcome.failure:
                        self.load_failures[statement] = outcome.failure
                if not self._sandbox.has_child:
                    break


def is_import(statement: Statement) -> bool:
    return isinstance(statement.node, ast.Import | ast.ImportFrom)
