"""A pytest run that grades one student: a test for each case, all decided by the one judge."""

from contextlib import ExitStack
from functools import cached_property
from pathlib import Path

import msgspec
import pytest

from grader.checks.cases import ExerciseFile
from grader.course.assignment import default_rubric, find_settings, load_assignment
from grader.course.practice import Practice, find_practice
from grader.course.student import Judged, judge_work
from grader.curriculum import EXERCISES
from grader.errors import KitError
from grader.files import write_whole
from grader.judging.key import AnswerKey
from grader.language import _, set_language, speaking
from grader.runner.sandbox import Sandbox
from grader.submissions import read_work
from grader.text import printable


class Grading:
    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionstart(self, session: pytest.Session) -> None:
        config = session.config
        self._results: Path | None = config.getoption("results")
        self._wanted = [arg.partition("::")[2] for arg in config.args if "::" in arg]
        try:
            config.add_cleanup((run := ExitStack()).close)
            run.enter_context(speaking(config.getoption("lang")))
            self._scope = _scope(config)
            graded = config.getoption("submission")
            self._work = read_work(graded) if graded and graded.is_file() else self._scope.read()
            if self._results:
                self._results.parent.mkdir(parents=True, exist_ok=True)
        except (KitError, OSError) as error:
            pytest.exit(printable(str(error)), returncode=2)
        self._names = self._scope.names
        self.key = AnswerKey(self._scope.rubric.secret)
        self.rubric = self._scope.rubric
        config.args = [str(self._scope.path)]

    @cached_property
    def judged(self) -> Judged:
        with Sandbox() as sandbox:
            judged = judge_work(self._work, self.rubric, self.key, sandbox, self._names)
        if self.rubric.secret:
            judged.refuse_broken_tests()
        return judged

    @pytest.hookimpl(tryfirst=True)
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> pytest.CollectReport | None:
        """Nothing else is collected, because pytest would import the student's files to do it."""
        if not isinstance(collector, pytest.Session):
            return None
        files: dict[str, list[str]] = {}
        for name in self._scope.names:
            own = self.rubric.own.get(name)
            file = own.stub.name if own else EXERCISES[name].chapter.file
            files.setdefault(file, []).append(name)
        children: list[pytest.Item | pytest.Collector] = [
            ExerciseFile.from_parent(collector, name=file, nodeid=file, names=names, grading=self)
            for file, names in files.items()
        ]
        return pytest.CollectReport(collector.nodeid, "passed", None, children)

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        if self._wanted:
            items[:] = [i for i in items if {i.name, i.name.partition("[")[0]} & {*self._wanted}]
        if not self._results:  # a record covers every exercise, whatever -k selects
            selected = {item.name.partition("[")[0] for item in items}
            self._names = [name for name in self._names if name in selected]

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if self._results and hasattr(self, "key") and not session.config.option.collectonly:
            try:
                record = msgspec.json.encode(self.judged.record)
                write_whole(self._results, msgspec.json.format(record, indent=1) + b"\n")
            except KitError as error:
                pytest.exit(printable(str(error)), returncode=2)
            except OSError as error:
                pytest.exit(f"Cannot write `{self._results}` ({error.strerror}).", returncode=2)

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if "judged" in vars(self):
            record = self.judged.record
            for reason in record.review:
                terminalreporter.write_line(printable(reason), yellow=True)
            terminalreporter.write_line(f"linreg: {record.score:g} / {record.max_score:g}")


def _scope(config: pytest.Config) -> Practice:
    submission, file = config.getoption("submission"), config.getoption("assignment")
    paths = [submission] if submission else [Path(arg.partition("::")[0]) for arg in config.args]
    if file or submission:
        assignment = load_assignment(file) if file else None
        set_language(assignment.language if assignment else None)
        rubric = assignment.rubric if assignment else default_rubric()
        scope = Practice(paths[0], rubric, list(rubric.points), assignment)
    else:
        scopes = [find_practice(path) for path in paths]
        if len({each.path.resolve() for each in scopes}) > 1:
            other = next((path for path in paths if not find_settings(path)), paths[-1])
            message = _("A practice folder is checked alone. Run pytest on `{path}` apart.")
            raise KitError(message.format(path=other))
        names = dict.fromkeys(name for each in scopes for name in each.names)
        scope = scopes[0]._replace(names=list(names))
    return scope
