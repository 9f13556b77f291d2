"""The score and the words for each way in which an instructor's test can end."""

from msgspec.structs import replace

from grader.judging.attempt import Attempt, Diagnosis
from grader.judging.failures import explain
from grader.judging.marking import FLAW_CREDIT, Marker
from grader.judging.own.tests import Trial
from grader.judging.verdict import Verdict
from grader.language import _, sentences


class OwnMarker(Marker):
    def for_a_test(self, attempt: Attempt, trial: Trial) -> Verdict:
        ended = trial.ended
        if ended.how == "passed":
            if not trial.changed:
                return self.passed()
            detail = _("You changed `{name}`.").format(name=trial.changed)
            return self._verdict("failed", FLAW_CREDIT, "", Diagnosis("mutates-input", detail))
        if trial.failure and ended.how in ("raised", "stopped"):
            status, message, place = explain(attempt, trial.failure, self.program)
            return replace(self._verdict(status, 0, message, place=place), evidence=ended.evidence)
        if ended.how == "unusable":
            pattern = _("`{test}` ({file}, line {line}) cannot use your result. {reason}")
        else:
            pattern = _("It fails `{test}` ({file}, line {line}). {reason}")
        message = pattern.format(
            test=trial.test, file=trial.file, line=ended.line, reason=ended.text
        )
        return replace(self._verdict("failed", 0, message.strip()), evidence=ended.evidence)

    def for_hidden_tests(self, attempt: Attempt, trials: list[Trial]) -> Verdict:
        """Only a status is taken from them: any text could carry their inputs."""
        status = self.for_a_test(attempt, trials[-1]).status
        if trials[-1].ended.how != "passed":
            message = {
                "ungraded": _("The machine lacked the time, or a library, to run this answer."),
                "timeout": _("It did not finish in time on a hidden test."),
                "error": _("It raised an exception on a hidden test."),
            }.get(status, _("It fails a hidden test."))
            return self._verdict(status, 0, message)
        if any(trial.changed for trial in trials):
            message = _("This showed on hidden cases only.")
            return self._verdict("failed", FLAW_CREDIT, message, Diagnosis("mutates-input"))
        return self.passed()

    def for_no_tests(self) -> Verdict:
        message = _("It has no public tests, so it is checked only when it is graded.")
        return self._verdict("ungraded", 0, message)

    def for_a_broken_test(self, detail: str) -> Verdict:
        message = _("Your instructor's test has an error, which does not count against you.")
        return self._verdict("ungraded", 0, sentences(message, detail))
