"""Judging one student's files."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from grader.curriculum import EXERCISES
from grader.errors import KitError
from grader.judging.judge import Judge, Judgement
from grader.judging.key import AnswerKey
from grader.judging.rubric import Rubric
from grader.judging.verdict import Record, record_of
from grader.program import Program
from grader.runner.executor import Executor
from grader.runner.sandbox import Sandbox
from grader.submissions import Work, select_program
from grader.text import some

_HOMES = {name: exercise.chapter.file for name, exercise in EXERCISES.items()}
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


def with_doubt_about_a_blank(record: Record, work: Work) -> Record:
    """Untouched stubs are a plain zero. Any other work without an answer may be an accident."""
    if record.review or any(each.status != "not_attempted" for each in record.exercises.values()):
        return record
    if work.documents:
        reason = f"The code has no answer, but there is also {some(work.documents)}."
        return record_of(record.exercises, [reason])
    stub = re.compile(rf"(?m)^def ({'|'.join(record.exercises)})\b")
    if any(stub.search(source.text) for file in work.files for source in file.sources):
        return record
    reason = "The code has none of the assignment's functions. It may be the wrong file."
    return record_of(record.exercises, [reason])
