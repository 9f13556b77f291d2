import textwrap

import pytest

from grader.course.student import judge_work
from grader.judging.key import AnswerKey
from grader.judging.rubric import Rubric
from grader.submissions.work import Work, read_script


@pytest.fixture(scope="session")
def key():
    return AnswerKey("a secret")


@pytest.fixture
def judge(key, sandbox):
    """Grades a script on the named exercises, and gives their verdicts."""

    def run(code, *names, **rules):
        work = Work([read_script("answers.py", "import numpy as np\n" + textwrap.dedent(code))])
        rubric = Rubric(dict.fromkeys(names, 1), **rules)
        verdicts = judge_work(work, rubric, key, sandbox).record.exercises
        return verdicts if len(names) > 1 else verdicts[names[0]]

    return run
