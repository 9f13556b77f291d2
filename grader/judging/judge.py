"""The one judge, behind `check`, `grade`, pytest and notebooks."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from msgspec.structs import replace

from grader.curriculum import EXERCISES
from grader.judging.attempt import Attempt, Diagnosis, Finding, with_repeat
from grader.judging.failures import passes_through
from grader.judging.key import AnswerKey
from grader.judging.marking import Marker
from grader.judging.mistakes import are_unrelated
from grader.judging.rubric import Rubric
from grader.judging.verdict import Record, Verdict, record_of
from grader.language import _
from grader.program import Program
from grader.runner.executor import Executor
from grader.text import where

FOLLOWER_CPU_SECONDS = 0.05


@dataclass
class Judgement:
    verdict: Verdict
    attempt: Attempt | None = None
    failed_hidden: bool = False
    banned: Diagnosis | None = None
    # For an instructor's own exercise. The two texts may quote a hidden test.
    is_untested: bool = False
    broken_test: str = ""
    hidden_detail: str = ""

    @property
    def findings(self) -> list[Finding]:
        return self.attempt.findings if self.attempt else []

    @property
    def is_right_on_ordinary_cases(self) -> bool:
        return self.attempt is not None and not self.attempt.wrong


@dataclass
class Judge:
    """Judges one student."""

    program: Program
    executor: Executor
    key: AnswerKey
    rubric: Rubric
    _visible: dict[str, Judgement | None] = field(default_factory=dict)

    def judge(self, names: Iterable[str]) -> dict[str, Judgement]:
        """Call it once. A child that has seen a hidden input could repeat it in a visible call."""
        judgements = {name: judged for name in names if (judged := self._on_visible_cases(name))}
        for name, judgement in judgements.items():
            if judgement.attempt and judgement.is_right_on_ordinary_cases:
                self._on_hidden_cases(name, judgement, judgement.attempt)
            if judgement.attempt and self.rubric.banned.get(name):
                self._on_rules(name, judgement, judgement.attempt)
        return judgements

    def record(self, judgements: dict[str, Judgement], problems: Iterable[str] = ()) -> Record:
        review = list(problems)
        for name, judgement in judgements.items():
            if judgement.verdict.status != "passed":
                review += [f"`{name}`: {reason}" for reason in self._doubts(name, judgement)]
        verdicts = {name: each.verdict for name, each in judgements.items() if not each.is_untested}
        return record_of(verdicts, review)

    def _doubts(self, name: str, judgement: Judgement) -> Iterable[str]:
        verdict = judgement.verdict
        is_misspelt = verdict.status == "not_attempted" and verdict.place
        if verdict.status == "ungraded" or is_misspelt:
            yield verdict.message
        if doubt := self.program.doubts.get(name):
            yield f"{doubt.message} ({where(doubt.place)})"
        for statement in judgement.attempt.statements if judgement.attempt else ():
            failure = self.executor.load_failures.get(statement)
            if failure and failure.kind != "raised":
                remark = _("It may need the code at {place}, which did not finish and was skipped.")
                yield remark.format(place=where(statement.place))

    def _marker(self, name: str) -> Marker:
        if name in self.rubric.own:
            from grader.judging.own.examining import marker_for

            return marker_for(name, self)
        return Marker(EXERCISES[name], self.program, self.rubric)

    def _on_visible_cases(self, name: str) -> Judgement | None:
        """None while that answer is being judged, as when two answers call each other."""
        if name not in self._visible:
            self._visible[name] = None
            self._visible[name] = self._examine(name)
        return self._visible[name]

    def _examine(self, name: str) -> Judgement:
        answer = self.program.answers.get(name)
        if name in self.program.broken or answer is None or answer.is_stub:
            return Judgement(self._marker(name).for_no_code())
        if name in self.rubric.own:
            return self._examine_own(name)
        attempt = Attempt(EXERCISES[name], answer, self.executor)
        attempt.findings = self._run_visible(attempt)
        if all(finding.passed for finding in attempt.findings):
            return Judgement(self._marker(name).passed(), attempt)
        return Judgement(self._verdict_on(attempt), attempt)

    def _examine_own(self, name: str) -> Judgement:
        from grader.judging.own.examining import on_public_tests

        judgement = on_public_tests(name, self)
        if judgement.attempt and judgement.attempt.wrong:
            callees = self._callees(judgement.attempt)
            for callee, judged in callees.items():
                if not (judged.is_right_on_ordinary_cases or judged.is_untested):
                    judgement.verdict = self._blame(judgement.verdict, callee, callees)
                    break
        return judgement

    def _run_visible(self, attempt: Attempt) -> list[Finding]:
        """An answer that calls a known endless loop need not be waited for in full."""
        cases = with_repeat(self.key.visible(attempt.exercise.name))
        endless = [
            each.attempt.answer.statement
            for each in self._callees(attempt).values()
            if each.attempt and each.verdict.status == "timeout" and not each.findings[0].right
        ]
        if endless:
            findings = attempt.run(cases, FOLLOWER_CPU_SECONDS)
            failure = findings[0].outcome.failure
            if failure and any(passes_through(failure, statement) for statement in endless):
                return findings
        return attempt.run(cases)

    def _callees(self, attempt: Attempt) -> dict[str, Judgement]:
        """The student's other answers that this one reaches, or would if they could be read."""
        names = {name for statement in attempt.answer.needs for name in statement.binds}
        names = {
            name
            for name in names & self.rubric.points.keys() & self.program.answers.keys()
            if self.program.answers[name].statement in attempt.answer.needs
        }
        for finding in attempt.findings:
            failure = finding.outcome.failure
            if failure and failure.name in self.rubric.points:
                names |= {failure.name} - self.program.answers.keys()
        ordered = [name for name in self.rubric.points if name in names] if names else []
        return {name: judged for name in ordered if (judged := self._on_visible_cases(name))}

    def _verdict_on(self, attempt: Attempt) -> Verdict:
        # Imported late: a right answer needs none of it.
        from grader.judging.diagnosis.detectors import diagnose, matching_model

        name = attempt.exercise.name
        marker = self._marker(name)
        faulty = {
            callee: judgement
            for callee, judgement in self._callees(attempt).items()
            if judgement.verdict.status != "passed"
        }
        if not attempt.wrong:
            verdict = marker.for_a_flaw(attempt)
            alike = [each for each in faulty if faulty[each].verdict.mistake == verdict.mistake]
            return self._blame(verdict, alike[0], faulty) if alike else verdict
        culprits = [each for each in faulty if not faulty[each].is_right_on_ordinary_cases]
        models = self.key.wrong_models(name)
        if culprits:
            found, inherited = matching_model(attempt, models), faulty[culprits[0]].verdict.mistake
            if found and are_unrelated(found.mistake, inherited):
                return marker.wrong(attempt, found)
            shared = found if found and found.mistake == inherited else None
            return self._blame(marker.wrong(attempt, shared), culprits[0], faulty)
        if any(failure.kind != "raised" for failure in attempt.failures):
            return marker.wrong(attempt, None)
        verdict = marker.wrong(attempt, diagnose(attempt, models))
        spoilers = [each for each in faulty if faulty[each].verdict.mistake == "mutates-input"]
        if spoilers and not verdict.mistake and any(f.outcome.changed for f in attempt.wrong):
            return self._blame(verdict, spoilers[0], faulty)
        return verdict

    def _blame(self, verdict: Verdict, callee: str, faulty: dict[str, Judgement]) -> Verdict:
        cause = faulty[callee].verdict.cause or callee
        if faulty[callee].verdict.status == "not_attempted":
            message = _("It calls `{name}`, which you have not written yet. Write `{name}` first.")
        else:
            message = _("It relies on your `{name}`, which is not right yet. Fix `{name}` first.")
        return replace(verdict, message=message.format(name=cause), cause=cause, place=None)

    def _on_hidden_cases(self, name: str, judgement: Judgement, attempt: Attempt) -> None:
        if name in self.rubric.own:
            from grader.judging.own.examining import on_hidden_tests

            on_hidden_tests(judgement)
            return
        cases = self.key.hidden(name)
        if judgement.verdict.status != "passed":
            cases = [case for case in cases if case.kind == "ordinary"]
        findings = attempt.run(cases)
        if not all(finding.passed for finding in findings):
            if not any(f.outcome.failure and f.outcome.failure.kind == "timeout" for f in findings):
                self.executor.restart()  # another answer may have left something behind
                findings = attempt.run(cases)
            if not all(finding.passed for finding in findings):
                judgement.failed_hidden = self._settle_hidden(name, judgement, findings)

    def _settle_hidden(self, name: str, judgement: Judgement, findings: list[Finding]) -> bool:
        is_wrong = any(not each.right and each.case.kind == "ordinary" for each in findings)
        if is_wrong or judgement.verdict.status == "passed":
            judgement.verdict = self._marker(name).for_hidden_cases(findings)
            return True
        return False

    def _on_rules(self, name: str, judgement: Judgement, attempt: Attempt) -> None:
        from grader.judging.banned import banned_call

        judgement.banned = banned_call(attempt, self.rubric.banned[name])
        if judgement.banned:
            judgement.verdict = self._marker(name).for_a_ban(judgement.banned, judgement.verdict)
