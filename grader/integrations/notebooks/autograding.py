"""Judging under stock `nbgrader autograde`, which runs a notebook in a copy of its folder.

The saved files are judged, as `linreg grade` would judge them, and not the kernel's state: a
helper further down the notebook, or a syntax error beside an answer, then makes no difference.
"""

import os
from contextlib import suppress
from dataclasses import replace
from functools import cache

import psutil

from grader.course.assignment import fresh_secret
from grader.course.practice import Practice
from grader.course.student import judge_program, program_of
from grader.files import write_whole
from grader.integrations.notebooks.own import with_hidden_tests
from grader.judging.key import AnswerKey, cache_folder
from grader.judging.verdict import Record, record_of
from grader.program import Program
from grader.runner.sandbox import Sandbox
from grader.submissions import read_work

# Both last as long as the kernel, which grades one student.
_program: Program | None = None
_records: dict[str, Record] = {}


def autograded(practice: Practice, sandbox: Sandbox) -> Record:
    """One exercise at a time, so that a slow answer uses up no other cell's time limit."""
    global _program
    _program = program = _program or program_of(read_work(practice.path), practice.rubric)
    for name in practice.names:
        if name not in _records:
            needed, rubric = _needed_for(name, program), practice.rubric
            if name in rubric.own and practice.settings:  # its tests may call other answers
                needed, rubric = program, with_hidden_tests(practice.settings, practice.path)
            _records[name] = judge_program(needed, rubric, _key(), sandbox, [name]).record
    return record_of(
        {name: _records[name].exercises[name] for name in practice.names},
        [remark for name in practice.names for remark in _records[name].review],
    )


def _needed_for(name: str, program: Program) -> Program:
    """Without what only the other answers need, such as a library that is slow to import."""
    needs = {each: {answer.statement, *answer.needs} for each, answer in program.answers.items()}
    spare = set().union(*needs.values()) - needs.get(name, set())
    return replace(program, statements=[each for each in program.statements if each not in spare])


@cache
def _key() -> AnswerKey:
    """A fresh secret for each run of nbgrader. Its students share it, and so its derivation."""
    nbgrader = psutil.Process(os.getppid())
    run, note = f"{nbgrader.pid}@{nbgrader.create_time()}", cache_folder() / "autograde-run"
    with suppress(OSError, ValueError):
        last_run, secret = note.read_text("ascii").split()
        if last_run == run:
            return AnswerKey(secret)
        AnswerKey(secret).forget_hidden()
    secret = fresh_secret()
    with suppress(OSError):  # then each student costs a derivation
        write_whole(note, f"{run} {secret}", mode=0o600)
    return AnswerKey(secret)
