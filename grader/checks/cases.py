"""The graders as pytest items, named like `least_squares[three-students]`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest
from msgspec.structs import replace

from grader.curriculum import EXERCISES
from grader.errors import KitError
from grader.judging.attempt import with_repeat
from grader.judging.display import evidence_of
from grader.judging.judge import Judgement
from grader.judging.verdict import Verdict
from grader.language import _
from grader.reports.terminal import headline
from grader.text import printable, where

if TYPE_CHECKING:
    from grader.checks.session import Grading

HIDDEN, RULES = "hidden", "rules"


class ExerciseFile(pytest.Collector):
    def __init__(self, *, names: list[str], grading: "Grading", **node: Any) -> None:
        super().__init__(**node)
        self._names, self._grading = names, grading

    def collect(self) -> Iterator[pytest.Item]:
        rubric = self._grading.rubric
        for name in self._names:
            rules = [RULES] if name in rubric.banned else []
            for case in self._cases(name) + rules:
                yield CaseTest.from_parent(self, exercise=name, case=case, grading=self._grading)

    def _cases(self, name: str) -> list[str]:
        key, rubric = self._grading.key, self._grading.rubric
        hidden = [HIDDEN] if rubric.secret else []
        if (own := rubric.own.get(name)) is None:
            return [case.name for case in with_repeat(key.visible(name))] + hidden
        from grader.judging.own.tests import tests_of

        try:
            public = tests_of(rubric).of(name, own.public) if own.public else []
        except KitError as error:
            pytest.exit(printable(str(error)), returncode=2)
        return public + hidden if own.hidden else public


class CaseTest(pytest.Item):
    def __init__(self, *, exercise: str, case: str, grading: "Grading", **node: Any) -> None:
        super().__init__(name=f"{exercise}[{case}]", **node)
        self._exercise, self._case, self._grading = exercise, case, grading

    def runtest(self) -> None:
        try:
            judgement = self._grading.judged.judgements[self._exercise]
        except KitError as error:
            pytest.exit(str(error), returncode=2)
        if verdict := self._fault(judgement):
            raise AssertionError(_report(verdict))

    def _fault(self, judgement: Judgement) -> Verdict | None:
        verdict = judgement.verdict
        if judgement.is_untested:
            pytest.skip(verdict.message)
        if judgement.attempt is None:
            return verdict
        if self._case == RULES:
            return verdict if judgement.banned else None
        if self._case == HIDDEN:
            if not judgement.is_right_on_ordinary_cases:
                pytest.skip(_("Hidden cases wait until the visible ones are right."))
            return verdict if judgement.failed_hidden else None
        if (by_test := getattr(judgement.attempt, "by_test", None)) is not None:
            if self._case not in by_test:
                pytest.skip(_("This test was not run."))
            return None if by_test[self._case].status == "passed" else by_test[self._case]
        finding = next(each for each in judgement.findings if each.case.name == self._case)
        if finding.passed:
            return None
        return replace(verdict, evidence=evidence_of(EXERCISES[self._exercise], finding))

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if isinstance(excinfo.value, AssertionError):
            return str(excinfo.value)
        return super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path / self.nodeid.partition("::")[0], 0, self.name


def _report(verdict: Verdict) -> str:
    lines = [f"{headline(verdict)} ({verdict.mistake})"] if verdict.mistake else []
    lines.append(verdict.message)
    if verdict.place:
        lines += ["", f"{where(verdict.place)}:", f"    {verdict.place.text}"]
    if evidence := verdict.evidence:
        lines += ["", evidence.call, ""]
        lines += [f"{_('You got:')} {evidence.got}", f"{_('Expected:')} {evidence.expected}"]
    return printable("\n".join(lines))
