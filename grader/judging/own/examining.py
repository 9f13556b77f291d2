"""Running one student's answer through the instructor's public tests, then the hidden ones."""

from dataclasses import dataclass, field
from typing import NamedTuple, cast

from grader.curriculum.exercise import Exercise
from grader.judging.attempt import Attempt, Finding
from grader.judging.judge import Judge, Judgement
from grader.judging.key import Case
from grader.judging.own.marking import OwnMarker
from grader.judging.own.messages import Ask, Ended
from grader.judging.own.stubs import signature
from grader.judging.own.tests import BrokenTest, LostTest, Trial, tests_of
from grader.judging.rubric import Script
from grader.judging.verdict import Verdict
from grader.runner.protocol import Call, Failure, Outcome


class _Heading(NamedTuple):
    """As much of an `Exercise` as is needed where there is no case."""

    name: str
    signature: str


def marker_for(name: str, judge: Judge) -> OwnMarker:
    declared = str(signature(judge.rubric.own[name].stub, name)).replace("=Ellipsis", "=...")
    return OwnMarker(cast(Exercise, _Heading(name, name + declared)), judge.program, judge.rubric)


def on_public_tests(name: str, judge: Judge) -> Judgement:
    marker, own = marker_for(name, judge), judge.rubric.own[name]
    answer = judge.program.answers[name]
    attempt = OwnAttempt(marker.exercise, answer, judge.executor, marker=marker)
    if own.public is None:
        if own.hidden:
            return Judgement(marker.passed(), attempt)  # so far
        return Judgement(marker.for_no_tests(), is_untested=True)
    try:
        trials = attempt.trials(own.public, to_the_end=True)
    except LostTest as error:
        return Judgement(marker.for_a_broken_test(str(error)))
    except BrokenTest as error:
        return Judgement(marker.for_a_broken_test(str(error)), broken_test=str(error))
    for trial in trials:
        attempt.note(trial)
    faults = [each for each in attempt.by_test.values() if each.status != "passed"]
    # A wrong result outweighs a changed argument, and a call that can be shown comes first.
    faults.sort(key=lambda each: (each.mistake is not None, each.evidence is None))
    return Judgement(faults[0] if faults else marker.passed(), attempt)


def on_hidden_tests(judgement: Judgement) -> None:
    attempt = cast(OwnAttempt, judgement.attempt)
    marker = attempt.marker
    script = marker.rubric.own[attempt.exercise.name].hidden
    if script is None:
        return
    try:
        trials = attempt.trials(script, to_the_end=False)
        verdict = marker.for_hidden_tests(attempt, trials)
        if trials[-1].ended.how != "passed":
            judgement.hidden_detail = marker.for_a_test(attempt, trials[-1]).message
    except LostTest:
        verdict = marker.for_a_broken_test("")
    except BrokenTest as error:
        verdict, judgement.broken_test = marker.for_a_broken_test(""), str(error)
    if verdict.status != "passed" and (judgement.verdict.status == "passed" or not verdict.mistake):
        judgement.verdict, judgement.failed_hidden = verdict, True


@dataclass(kw_only=True)
class OwnAttempt(Attempt):
    marker: OwnMarker
    by_test: dict[str, Verdict] = field(default_factory=dict)  # the public ones that were run

    def trials(self, script: Script, to_the_end: bool) -> list[Trial]:
        tests, trials = tests_of(self.marker.rubric), []
        for test in tests.of(self.exercise.name, script):
            trial = tests.run(script, test, self._call)
            if trial.ended.how != "skipped":
                trials.append(trial)
                if trial.ended.how == "stopped" or not (to_the_end or trial.ended.how == "passed"):
                    break
        if not trials:
            reason = f"every test of `{self.exercise.name}` was skipped"
            raise BrokenTest.within(script, "", Ended("broken", reason))
        return trials

    def note(self, trial: Trial) -> None:
        """To the judge, a public test is an ordinary case."""
        self.by_test[trial.test] = self.marker.for_a_test(self, trial)
        is_right = trial.ended.how == "passed"
        changed = [0] if trial.changed else []
        outcome = Outcome(None, changed, None if is_right else trial.failure)
        self.findings.append(Finding(Case(trial.test, "ordinary", [], [], []), outcome, is_right))

    def _call(self, ask: Ask) -> Outcome:
        answer = self.marker.program.answers.get(ask.name)
        if answer is None:  # a test may use several exercises
            classes, text = ["NameError", "Exception"], f"name {ask.name!r} is not defined"
            return Outcome(failure=Failure("raised", classes, text, ask.name))
        call = Call(answer.statement.module, ask.name, [], [], pickled=ask.pickled)
        return self.executor.call([call])[0]
