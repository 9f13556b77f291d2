"""The made-up answers in tests/answers, and the verdicts that they get."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path

from grader.course.student import judge_work
from grader.judging.rubric import Rubric
from grader.submissions.work import Work, read_script

ANSWERS = Path(__file__).with_name("answers")


@dataclass
class MadeUp:
    part: str
    exercise: str
    number: int
    code: str
    fault: str = ""  # none, in a right answer
    mistakes: list[str] = field(default_factory=list)  # the ids that fit, best first
    credit: float = 1

    def __str__(self):
        return f"{self.part}/{self.exercise}-{self.number}"


def load(part):
    return [
        MadeUp(part, exercise, number, **entry)
        for path in sorted((ANSWERS / part).glob("*.toml"))
        for exercise, entries in tomllib.loads(path.read_text("utf-8")).items()
        for number, entry in enumerate(entries)
    ]


def verdict_on(exercise, code, key, sandbox):
    work = Work([read_script("answer.py", code)])
    return judge_work(work, Rubric({exercise: 1}), key, sandbox).record.exercises[exercise]


def everything():
    return [answer for part in sorted(ANSWERS.iterdir()) for answer in load(part.name)]
