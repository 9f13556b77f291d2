"""Own exercises in the docs, in notebooks, under nbgrader and on a cluster."""

import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import numpy as np
import pytest
import sympy as sp
from distributed import LocalCluster
from nbclient import NotebookClient
from nbgrader.api import Gradebook

from grader.testing import Regression, assert_close, model

ROOT = Path(__file__).parents[2]
HARD_CODED = "def scale(x, by=2):\n    if by == 0: raise ValueError('zero')\n    return x * 2"


def block(language):
    page = (ROOT / "docs" / "own-exercises.md").read_text("utf-8")
    return re.search(rf"```{language}\n(.*?)```", page, re.DOTALL)[1]


def answered(path, code):
    notebook = nbformat.read(path, 4)
    [cell] = [cell for cell in notebook.cells if cell.source.startswith("def scale")]
    assert '"""Multiply."""' in cell.source
    cell.source = code
    return notebook


def test_the_docs_commands(tmp_path, monkeypatch, linreg):
    shutil.copytree(ROOT / "examples" / "weighted", tmp_path / "examples" / "weighted")
    monkeypatch.chdir(tmp_path)
    for program, *arguments in map(shlex.split, block("sh").splitlines()):
        if program == "cp":
            shutil.copy(*arguments)
        else:
            assert linreg(*arguments)[0] == 0
    assert json.loads(Path("grades/results.json").read_text())["students"]["ada"]["score"] == 5


def test_the_docs_exercise(course):
    head = "def weighted_mse(y, y_pred, weights):\n    "
    course.write("assignment.toml", f'format = 1\nsecret = "s"\n{block("toml")}solution = "s.py"')
    course.write("weighted.py", head + "pass")
    course.write("test_weighted.py", block("python"))
    course.write("test_weighted_hidden.py", block("python"))
    body = (
        "if min(weights) < 0: raise ValueError\n    return weights @ (y - y_pred)**2 / sum(weights)"
    )
    course.write("s.py", head + body)
    assert course.release()[0] == 0


def test_the_testing_api():
    m = model(1)
    assert sp.expand(m.gradient(m.squared_error)[0] + 2 * m.residual) == 0
    fit = Regression.of([[0], [1], [2]], [1, 3, 5])
    assert_close(np.array([1.0, 2.0]), fit.minimisers.shortest)
    assert_close([0.5, 1e9 + 1], [sp.Rational(1, 2), 10**9])
    for got in ([0.6, 1e9], [[0.5], [1e9]], [np.nan, 1e9], None, "ab"):
        with pytest.raises(AssertionError):
            assert_close(got, (0.5, 1e9))


def test_a_notebook_checks_it_live(course):
    course.release("--notebook")
    folder = course.root / "plain"
    notebook = answered(folder / "hw1.ipynb", HARD_CODED)
    NotebookClient(notebook, resources={"metadata": {"path": folder}}).execute()
    [cell] = [cell for cell in notebook.cells if cell.source == 'grader.check("scale")']
    assert cell.outputs[0].data["text/plain"] == "scale: Right."


def test_the_answers_place_is_above_a_stubs_return(course):
    course.change("scaling.py", "raise NotImplementedError", "return None")
    assert course.release(to="nbgrader")[0] == 0
    cells = nbformat.read(course.root / "nbgrader/source/hw1/hw1.ipynb", 4).cells
    (source,) = (cell.source for cell in cells if "def scale" in cell.source)
    assert source.endswith("### END SOLUTION\n    return None")


def test_both_nbgrader_routes_use_the_hidden_tests(course, linreg):
    root = course.root / "nbgrader"

    def nbgrader(*arguments):
        command = [sys.executable, "-m", "nbgrader", *arguments, "hw1"]
        subprocess.run(command, cwd=root, check=True, capture_output=True)

    def scores():
        with Gradebook(f"sqlite:///{root}/gradebook.db") as gradebook:
            return {each.student_id: each.score for each in gradebook.assignment_submissions("hw1")}

    assert course.release(to="nbgrader")[0] == 0
    nbgrader("generate_assignment")
    for student, code in {"ada": course.right, "bo": HARD_CODED}.items():
        notebook = answered(root / "release/hw1/hw1.ipynb", code)
        course.write(f"nbgrader/submitted/{student}/hw1/hw1.ipynb", nbformat.writes(notebook))
    nbgrader("autograde")
    assert scores() == {"ada": 2, "bo": 0}
    for path in [*root.glob("release/**/*.*"), *root.glob("autograded/**/*.*")]:
        assert "hush" not in path.read_text()
    assert linreg("grade", root, "--nbgrader", "hw1")[0] == 0
    assert scores() == {"ada": 2, "bo": 0}
    shutil.rmtree(root / "linreg-hidden-tests")
    status, output = linreg("grade", root, "--nbgrader", "hw1")
    assert status == 2 and "lacks the tests" in output


def test_a_cluster_with_several_threads(course):
    options = {"n_workers": 1, "threads_per_worker": 2, "dashboard_address": None}
    with LocalCluster(host="127.0.0.1", **options) as cluster:
        answers = {"ada": course.right, "bo": HARD_CODED, "cy": course.right}
        verdicts = course.grade("--scheduler", cluster.scheduler_address, **answers)
    assert [each["score"] for each in verdicts.values()] == [2, 0, 2]
