"""Traces each passing answer in the child, and compares what it did with the formula."""

from collections.abc import Mapping
from dataclasses import dataclass

import msgspec

from grader.curriculum.cases import BY_HAND
from grader.judging.attempt import Attempt, Finding
from grader.judging.display import evidence_of
from grader.judging.failures import place_of
from grader.judging.judge import Judgement
from grader.judging.key import Case
from grader.judging.proving.problem import Problem
from grader.judging.verdict import Proof
from grader.language import N_, _
from grader.program import Place, Program
from grader.runner.executor import Executor
from grader.runner.protocol import Call
from grader.runner.sandbox import Sandbox
from grader.runner.tracing.instrumenting import Untraceable, instrumented
from grader.runner.tracing.recording import Recording
from grader.symbolic.algebra import MayBeUndefined, TooHard

SIZES = ("few-rows", BY_HAND)  # the cases whose sizes are tried; the second is the smaller
SCALES = [1.5, -1.0, 1e3, 1e-3, 1e6]

NO_FORMULA = N_("This exercise has no single formula.")
UNSUPPORTED = N_("It uses something that cannot be run on symbols.")
TOO_HARD = N_("Its formula could not be matched with the derived one.")
REFUSALS = {
    "LooksAtValues": N_("It compares, rounds or converts its data."),
    "KeepsState": N_("It could remember something from one call to the next."),
}


class _NotProved(Exception):
    def __init__(self, reason: str, place: Place | None = None) -> None:
        self.proof = Proof("tested", _(reason), place=place)


def add_proofs(judgements: Mapping[str, Judgement], program: Program, sandbox: Sandbox) -> None:
    """Gives each verdict that passed its `proof`. No status or score changes."""
    for judgement in judgements.values():
        if judgement.verdict.status == "passed":
            try:
                if judgement.attempt is None:
                    raise _NotProved(NO_FORMULA)
                judgement.verdict.proof = _Prover(judgement.attempt, program, sandbox).prove()
            except _NotProved as refusal:
                judgement.verdict.proof = refusal.proof
            finally:
                sandbox.stop_child()


@dataclass
class _Prover:
    attempt: Attempt
    program: Program
    sandbox: Sandbox

    def prove(self) -> Proof:
        exercise = self.attempt.exercise
        cases = {finding.case.name: finding.case for finding in self.attempt.findings}
        reason = NO_FORMULA
        for problem in (Problem(exercise, cases[name]) for name in SIZES if name in cases):
            if exercise.returns.form not in ("values", "mapping") or not problem.unknowns:
                break
            try:
                return self._prove_at(problem)
            except TooHard:
                reason = TOO_HARD
        raise _NotProved(reason)

    def _prove_at(self, problem: Problem) -> Proof:
        if problem.formula is None:
            raise _NotProved(NO_FORMULA)
        recording = self._trace(problem)
        try:
            if problem.is_formula(recording):
                return self._confirmed(problem)
            doubt: Exception = _NotProved(TOO_HARD)
        except TooHard as error:
            doubt = error
        except MayBeUndefined:
            doubt = _NotProved(N_("It divides, or takes a root, where the formula does not."))
        probes = [*problem.probes([*SCALES, 1e-6, 1e9]), *problem.probes([1.0], numbers=100)]
        for finding in self._failures([p for p in probes if problem.differs_on(p, recording)]):
            message = _("It passes the tests, but it is not the formula that was asked for.")
            return Proof("differs", message, evidence=evidence_of(problem.exercise, finding))
        raise doubt

    def _confirmed(self, problem: Problem) -> Proof:
        """The algebra is exact, and so blind to an overflow that a real call can show."""
        if self._failures(list(problem.probes(SCALES))):
            raise _NotProved(N_("It loses its accuracy on very large or very small numbers."))
        size = problem.size
        if problem.algebra.divisors:
            size = _("{size} (unless the formula divides by zero)").format(size=size)
        message = _("It equals the derived formula for all numbers in {size}.").format(size=size)
        return Proof("proved", message, size)

    def _trace(self, problem: Problem) -> Recording:
        attempt = self.attempt
        try:
            program = instrumented(self.program, attempt.statements)
        except Untraceable as refusal:
            raise _NotProved(UNSUPPORTED, refusal.place) from None
        except RecursionError:
            raise _NotProved(UNSUPPORTED) from None
        arrays = [argument.is_array for argument in attempt.exercise.arguments.values()]
        module, name = attempt.answer.statement.module, attempt.exercise.name
        executor = Executor(program, self.sandbox)
        [outcome] = executor.call(
            [Call(module, name, problem.case.args, arrays, unknowns=problem.unknowns)]
        )
        own = {statement.node for statement in attempt.statements}
        failures = [failure for each, failure in executor.load_failures.items() if each.node in own]
        for failure in filter(None, [*failures, outcome.failure]):
            reason = REFUSALS.get("".join(failure.classes[:1]), UNSUPPORTED)
            raise _NotProved(reason, place_of(failure, program))
        try:
            recording = msgspec.convert(outcome.value, Recording)
            problem.differs_on(problem.case, recording)  # a malformed record cannot be replayed
        except (ValueError, LookupError, TypeError, msgspec.ValidationError):
            raise _NotProved(UNSUPPORTED) from None
        return recording

    def _failures(self, cases: list[Case]) -> list[Finding]:
        """Real calls of the student's own code, on floats."""
        attempt = self.attempt
        executor = Executor(self.program, self.sandbox)
        findings = Attempt(attempt.exercise, attempt.answer, executor).run(cases)
        return [
            finding
            for finding in findings
            if not finding.right
            and (finding.outcome.failure is None or finding.outcome.failure.kind == "raised")
        ]
