"""Judging one student's files."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from grader.course.assignment import Assignment, find_settings
from grader.curriculum import CHAPTERS, EXERCISES
from grader.errors import KitError
from grader.judging.judge import Judge, Judgement
from grader.judging.key import AnswerKey
from grader.judging.rubric import Rubric
from grader.judging.verdict import Record
from grader.language import _, set_language
from grader.program import Program
from grader.runner.executor import Executor
from grader.runner.sandbox import Sandbox
from grader.submissions import Work, read_work, select_program

_HOMES = {name: f"{exercise.chapter.module}.py" for name, exercise in EXERCISES.items()}
_ARITIES = {name: len(exercise.arguments) for name, exercise in EXERCISES.items()}


class Judged(NamedTuple):
    record: Record
    judgements: dict[str, Judgement]
    program: Program

    def refuse_broken_tests(self) -> None:
        """For the instructor's eyes: no grade is to be stored while their own test has an error."""
        for judgement in self.judgements.values():
            if judgement.broken_test:
                raise KitError(f"{judgement.broken_test} Correct it: no grade was changed.")


def judge_work(
    work: Work, rubric: Rubric, key: AnswerKey, sandbox: Sandbox, names: Iterable[str] | None = None
) -> Judged:
    return judge_program(program_of(work, rubric), rubric, key, sandbox, names, work.problems)


def program_of(work: Work, rubric: Rubric) -> Program:
    if tests := {own.public.name for own in rubric.own.values() if own.public}:
        # They are handed out and handed back in, but what they define is nobody's answer.
        files = [file for file in work.files if file.name.rpartition("/")[2] not in tests]
        work = Work(files, work.problems)
    return select_program(work, rubric.points.keys(), _HOMES, _ARITIES)


def judge_program(
    program: Program,
    rubric: Rubric,
    key: AnswerKey,
    sandbox: Sandbox,
    names: Iterable[str] | None = None,
    problems: Iterable[str] = (),
) -> Judged:
    try:
        judge = Judge(program, Executor(program, sandbox), key, rubric)
        judgements = judge.judge(rubric.points if names is None else names)
    finally:
        sandbox.stop_child()
    return Judged(judge.record(judgements, problems), judgements, program)


class Practice(NamedTuple):
    """What a self-check covers."""

    path: Path
    rubric: Rubric
    names: list[str]
    settings: Assignment | None

    def read(self) -> Work:
        work = read_work(self.path)
        if not work.files:
            message = _(
                "There is nothing to check in `{path}`: {reason} `linreg init` writes stubs."
            )
            raise KitError(message.format(path=self.path, reason=" ".join(work.problems[:1])))
        return work


def find_practice(path: Path, only: list[str] | None = None) -> Practice:
    """A chapter's file stands for that chapter of its folder, since it may import its siblings."""
    settings = find_settings(path)
    set_language(settings.language if settings else None)
    rubric = settings.rubric if settings else Rubric(dict.fromkeys(EXERCISES, 1.0))
    if settings and path.is_file() and path.stem in (chapter.module for chapter in CHAPTERS):
        path, only = path.parent, only or [path.stem]
    if own := [name for name, each in rubric.own.items() if each.has_file(path.name)]:
        path, only = path.parent, only or own
    return Practice(path, rubric, rubric.select(only or []), settings)
