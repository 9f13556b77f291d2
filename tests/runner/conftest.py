import subprocess
import sys
import textwrap
import time
from pathlib import Path

import pytest

from grader.course.student import judge_work
from grader.judging.key import AnswerKey
from grader.judging.rubric import Rubric
from grader.runner.sandbox import CannotConfine, Sandbox
from grader.submissions.work import Work, read_script

SECRET = "the runner's tests"
NEIGHBOURS = """
import numpy as np
def residuals(y, y_pred): return y - y_pred
def mae(y, y_pred): return np.mean(np.abs(y - y_pred))
"""


def _script(body):
    return (
        f"{NEIGHBOURS}\ndef mse(y, y_pred):\n{textwrap.indent(textwrap.dedent(body), '    ')}\n"
        "    return np.mean((y - y_pred) ** 2)\n"
    )


@pytest.fixture(scope="session")
def script():
    """Three right answers, of which the middle one, `mse`, first does something else."""
    return _script


@pytest.fixture(scope="session")
def judge():
    rubric = Rubric({"residuals": 1, "mse": 1, "mae": 1}, secret=SECRET)
    key = AnswerKey(SECRET).prepared(rubric.points)

    def judge(body, sandbox, after=""):
        work = Work([read_script("answers.py", _script(body) + after)])
        return judge_work(work, rubric, key, sandbox).record

    judge.key = key
    return judge


@pytest.fixture(scope="session")
def confined():
    with Sandbox("required") as sandbox:
        try:
            sandbox.start_child()
        except CannotConfine as reason:
            pytest.skip(f"This system cannot confine: {reason}")
        yield sandbox


@pytest.fixture(scope="session")
def unconfined():
    with Sandbox("off") as sandbox:
        yield sandbox


class Course:
    """An assignment of those three exercises, a class, and a temporary folder of its own."""

    def __init__(self, folder):
        self.folder, self.out, self.temp = folder, folder / "out", folder / "temp"
        self.submissions, self.assignment = folder / "class", folder / "hw" / "assignment.toml"
        self.submissions.mkdir()
        self.temp.mkdir()
        self.started = []

    def hand_in(self, student, body=""):
        (self.submissions / f"{student}.py").write_text(_script(body))

    def start(self, *arguments):
        command = [sys.executable, "-m", "grader", *map(str, arguments)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        self.started.append(subprocess.Popen(command, cwd=self.folder, text=True, **pipes))
        return self.started[-1]

    def run(self, *arguments):
        process = self.start(*arguments)
        output, _ = process.communicate(timeout=120)
        return process.returncode, output

    @property
    def grade(self):
        return "grade", self.submissions, "--assignment", self.assignment, "--out", self.out

    def written(self):
        return {path: path.read_bytes() for path in self.out.rglob("*") if path.is_file()}


@pytest.fixture
def course(tmp_path, monkeypatch, judge):
    course = Course(tmp_path)
    monkeypatch.setenv("TMPDIR", str(course.temp))
    course.assignment.parent.mkdir()
    course.assignment.write_text(
        f'format = 1\nname = "hw"\nsecret = "{SECRET}"\n'
        "[exercises]\nresiduals = 1\nmse = 1\nmae = 1\n"
    )
    yield course
    for process in course.started:
        process.kill()
        process.communicate()


@pytest.fixture(scope="session")
def eventually():
    def eventually(condition):
        deadline = time.monotonic() + 60
        while not (result := condition()):
            assert time.monotonic() < deadline, "it never happened"
            time.sleep(0.02)
        return result

    return eventually


@pytest.fixture(scope="session")
def solutions():
    return Path(__file__).parents[2] / "solutions"
