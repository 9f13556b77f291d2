"""A real nbgrader course, with a small assignment that has been generated."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from nbgrader.api import Gradebook

ASSIGNMENT = """\
format = 1
name = "hw1"
secret = "0123456789abcdef"
[exercises]
mse = 2
rmse = 1
fit_line = 3
[credit]
sum-not-mean = 0.25
[banned]
fit_line = ["np.polyfit"]
"""
RIGHT = {
    "mse": "def mse(y, y_pred):\n    return np.mean((y - y_pred) ** 2)",
    "rmse": "def rmse(y, y_pred):\n    return np.mean((y - y_pred) ** 2) ** 0.5",
    "fit_line": """\
def fit_line(x, y):
    if np.ptp(x) == 0:
        raise ValueError
    w = np.cov(x, y)[0, 1] / np.var(x, ddof=1)
    return y.mean() - w * x.mean(), w""",
}


class Course:
    right = RIGHT

    def __init__(self, root):
        self.root = root

    def run(self, *command):
        done = subprocess.run(
            [sys.executable, "-m", *command],
            cwd=self.root,
            env={**os.environ, "JUPYTER_CONFIG_DIR": str(self.root / ".none")},
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    def notebook(self, **answers):
        """The released notebook, with right answers but for these."""
        notebook = json.loads((self.root / "release/hw1/hw1.ipynb").read_text())
        for name, code in (RIGHT | answers).items():
            self.cell(notebook, f"linreg-answer-{name}")["source"] = code
        return notebook

    @staticmethod
    def cell(notebook, key):
        marks = [cell["metadata"].get("nbgrader", {}) for cell in notebook["cells"]]
        return notebook["cells"][[each.get("grade_id") for each in marks].index(key)]

    def submit(self, student, content, name="hw1.ipynb", time="2026-03-01 12:00:00.5 UTC"):
        folder = self.root / "submitted" / student / "hw1"
        folder.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content if isinstance(content, str) else json.dumps(content))
        (folder / "timestamp.txt").write_text(time)

    def gradebook(self):
        return Gradebook(f"sqlite:///{self.root}/gradebook.db")

    def grades(self, field="score"):
        with self.gradebook() as gradebook:
            return {
                submission.student_id: {
                    grade.name.removeprefix("linreg-test-"): getattr(grade, field)
                    for notebook in submission.notebooks
                    for grade in notebook.grades
                }
                for submission in gradebook.assignment_submissions("hw1")
            }


@pytest.fixture(scope="session")
def generated(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("course"))
    (course.root / "assignment.toml").write_text(ASSIGNMENT)
    course.run("grader", "release", "assignment.toml", "--to", "nbgrader", "--out", ".")
    course.run("nbgrader", "generate_assignment", "hw1")
    return course.root


@pytest.fixture
def course(generated, tmp_path):
    return Course(shutil.copytree(generated, tmp_path / "course"))
