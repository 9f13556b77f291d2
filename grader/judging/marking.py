"""The score and the words for each way in which an exercise can end."""

from dataclasses import dataclass

from msgspec.structs import replace

from grader.curriculum import EXERCISES
from grader.curriculum.exercise import Exercise
from grader.judging.attempt import Attempt, Diagnosis, Finding, smallest
from grader.judging.diagnosis.reading import change_in_place
from grader.judging.display import changed_argument, evidence_of, shape_remark
from grader.judging.failures import explain, place_of
from grader.judging.mistakes import MISTAKES
from grader.judging.rubric import Rubric
from grader.judging.verdict import Status, Verdict
from grader.language import _, sentences
from grader.program import Place, Program

FLAW_CREDIT = 0.5  # right on every ordinary case, but not on integers, an edge or its arguments


@dataclass
class Marker:
    """Writes the verdict on one student's answer to one exercise."""

    exercise: Exercise
    program: Program
    rubric: Rubric

    def passed(self) -> Verdict:
        return self._verdict("passed", 1, _("Right."))

    def for_no_code(self) -> Verdict:
        name = self.exercise.name
        if remark := self.program.broken.get(name):
            return self._verdict("error", 0, remark.message, place=remark.place)
        if misspelt := self._misspelling():
            message = _("There is a function `{found}`. If that is your answer, name it `{name}`.")
            message = message.format(found=misspelt, name=name)
            return self._verdict("not_attempted", 0, message, place=self.program.unused[misspelt])
        if name in self.program.answers:
            return self._verdict("not_attempted", 0, _("Not written yet."))
        return self._verdict(
            "not_attempted", 0, _("There is no function `{name}`.").format(name=name)
        )

    def _misspelling(self) -> str | None:
        if not self.program.unused:
            return None
        from difflib import get_close_matches

        spellings = {_letters(name): name for name in (*EXERCISES, *self.rubric.own)}
        for found in self.program.unused:
            nearest = get_close_matches(_letters(found), spellings, n=1, cutoff=0.8)
            nearest = nearest or [
                each for each in spellings if sorted(each) == sorted(_letters(found))
            ]
            if found not in EXERCISES and nearest and spellings[nearest[0]] == self.exercise.name:
                return found
        return None

    def wrong(self, attempt: Attempt, diagnosis: Diagnosis | None) -> Verdict:
        """Wrong on ordinary cases. The commoner kind of fault is shown: a value or an exception."""
        raised = [finding for finding in attempt.wrong if finding.outcome.failure]
        valued = [finding for finding in attempt.wrong if not finding.outcome.failure]
        lost = [f for f in raised if f.outcome.failure and f.outcome.failure.kind != "raised"]
        shown = smallest(lost[:1] or max(raised, valued, key=len))
        if failure := shown.outcome.failure:
            status, remark, place = explain(attempt, failure, self.program)
        else:
            status, remark, place = "failed", shape_remark(self.exercise, shown), None
        if status == "ungraded":
            diagnosis = None
        if diagnosis is None and not failure:
            remark = remark or _("It gives a wrong result. Work through this call by hand.")
        verdict = self._verdict(status, 0, remark, diagnosis, place)
        return replace(verdict, evidence=evidence_of(self.exercise, shown))

    def for_a_flaw(self, attempt: Attempt) -> Verdict:
        mistake, flawed = _flaw(attempt.findings)
        shown = smallest(flawed)
        detail, place = "", None
        if mistake == "mutates-input":
            detail = _("You changed `{name}`.").format(name=changed_argument(self.exercise, shown))
            place = change_in_place(attempt, shown.outcome.changed[0])
        if failure := shown.outcome.failure:
            if (explanation := explain(attempt, failure, self.program)).status == "ungraded":
                return self._verdict("ungraded", 0, explanation.message, place=explanation.place)
            place = place_of(failure, self.program)
        verdict = self._verdict("failed", FLAW_CREDIT, "", Diagnosis(mistake, detail), place)
        return replace(verdict, evidence=evidence_of(self.exercise, shown))

    def for_hidden_cases(self, findings: list[Finding]) -> Verdict:
        """Only a status and a mistake are taken from them: any text could carry their inputs."""
        kinds = {each.outcome.failure.kind for each in findings if each.outcome.failure}
        if "stalled" in kinds:
            return self._verdict(
                "ungraded", 0, _("The machine was too busy to run this answer. Try again.")
            )
        ordinary = [each for each in findings if each.case.kind == "ordinary"]
        wrong = [each for each in ordinary if not each.right]
        if not wrong:
            message = _("This showed on hidden cases only.")
            return self._verdict("failed", FLAW_CREDIT, message, Diagnosis(_flaw(findings)[0]))
        message = _("It is right on the practice cases, but not on hidden ones of the same kinds.")
        if "timeout" in kinds:
            return self._verdict("timeout", 0, message)
        # An honest slip that every practice case missed would hardly fail so many of these.
        diagnosis = Diagnosis("hard-coded") if 4 * len(wrong) >= len(ordinary) else None
        status: Status = "error" if all(each.outcome.failure for each in wrong) else "failed"
        return replace(self._verdict(status, 0, message, diagnosis), score=0.0)

    def for_a_ban(self, diagnosis: Diagnosis, otherwise: Verdict) -> Verdict:
        verdict = self._verdict("failed", 0, "", diagnosis)
        return replace(verdict, score=min(verdict.score or 0.0, otherwise.score or 0.0))

    def _verdict(
        self,
        status: Status,
        share: float,
        remark: str,
        diagnosis: Diagnosis | None = None,
        place: Place | None = None,
    ) -> Verdict:
        points = float(self.rubric.points[self.exercise.name])
        mistake, detail, line = diagnosis or Diagnosis(None)
        advice = _(MISTAKES[mistake].advice) if mistake else ""
        share = self.rubric.credit.get(mistake or "", share)
        score = None if status == "ungraded" else round(points * share, 9)
        message = sentences(advice, detail, remark)
        return Verdict(status, score, points, mistake, message, place=line or place)


def _flaw(findings: list[Finding]) -> tuple[str, list[Finding]]:
    """Changing an argument comes first, as it is often why integers fail too."""
    flaws = {
        "mutates-input": [each for each in findings if each.outcome.changed],
        "integer-dtype": [f for f in findings if not f.right and f.case.kind == "integers"],
        "unhandled-edge": [each for each in findings if not each.right],
    }
    return next((mistake, flawed) for mistake, flawed in flaws.items() if flawed)


def _letters(name: str) -> str:
    return name.lower().replace("_", "")
