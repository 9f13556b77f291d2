"""`init`, `check`, `hint`, `release` and `grade`, as a user calls them."""

import csv
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from grader.curriculum import EXERCISES
from tests import collection

ROOT = Path(__file__).parents[2]
LINREG = [sys.executable, "-m", "grader"]
SUMMED = "import numpy as np\n\ndef mse(y, y_pred):\n    return np.sum((y - y_pred) ** 2)\n"


def statuses(printed):
    return {name: verdict["status"] for name, verdict in json.loads(printed)["exercises"].items()}


def test_the_stubs_in_the_repository_are_current(linreg, tmp_path):
    assert linreg("init", tmp_path)[0] == 0
    for path in tmp_path.iterdir():
        assert (ROOT / "exercises" / path.name).read_bytes() == path.read_bytes(), path.name


def test_stubs_are_not_attempted_and_solutions_pass(linreg):
    status, printed = linreg("check", ROOT / "exercises", "--json")
    assert (status, statuses(printed)) == (1, dict.fromkeys(EXERCISES, "not_attempted"))
    status, printed = linreg("check", ROOT / "solutions", "--json")
    assert (status, statuses(printed)) == (0, dict.fromkeys(EXERCISES, "passed"))


def test_answers_in_another_style_pass(linreg, tmp_path):
    loops = [answer.code for answer in collection.load("development") if answer.number == 0]
    (tmp_path / "loops.py").write_text("\n".join(loops), "utf-8")
    status, printed = linreg("check", tmp_path / "loops.py", "--json")
    assert (status, json.loads(printed)["score"]) == (0, len(EXERCISES))


def test_init_never_overwrites_work(linreg, tmp_path):
    (tmp_path / "ex02_metrics.py").write_text(SUMMED)
    status, printed = linreg("init", tmp_path)
    assert status == 0
    assert "Kept as they were: ex02_metrics.py" in printed
    assert (tmp_path / "ex02_metrics.py").read_text() == SUMMED


def test_check_leads_with_the_cause_and_its_call_runs(linreg, tmp_path):
    (tmp_path / "mine.py").write_text(SUMMED + "\ndef rmse(y, p):\n    return mse(y, p) ** 0.5\n")
    status, printed = linreg("check", tmp_path, "--only", "metrics")
    assert status == 1
    assert "Fix first: mse (mine.py, line 3)" in printed
    assert "sum-not-mean" in printed
    assert "rmse  Waits for `mse`" in printed
    assert "\x1b" not in printed
    assert max(map(len, printed.splitlines())) <= 80
    code = printed[printed.index("import numpy") : printed.index("You got")]
    shell = subprocess.run(
        [sys.executable, "-i"], input=code, cwd=tmp_path, capture_output=True, text=True
    )
    assert "9.0" in shell.stdout
    assert "You got:   9.0\nExpected:  2.25" in printed


def test_a_students_text_stays_text(linreg, tmp_path):
    (tmp_path / "b.py").write_text("def sse(y, p):\n    raise ValueError('\\x1b[2J[red]')")
    printed = linreg("check", tmp_path)[1]
    assert "\x1b" not in printed
    assert "[red]" in printed


def test_a_chapters_file_may_import_its_siblings(linreg, tmp_path):
    linreg("init", tmp_path)
    shutil.copy(ROOT / "solutions" / "ex01_residuals.py", tmp_path)
    answer = "from ex01_residuals import residuals\ndef sse(y, p): return sum(residuals(y, p) ** 2)"
    (tmp_path / "ex02_metrics.py").write_text(answer)
    found = statuses(linreg("check", tmp_path / "ex02_metrics.py", "--json")[1])
    assert (found["sse"], len(found)) == ("passed", 6)


def test_a_warm_check_imports_nothing_heavy(linreg):
    linreg("check", ROOT / "solutions")
    code = "import sys; from grader.cli import main; main(sys.argv[1:]); print(*sys.modules)"
    run = [sys.executable, "-c", code, "check", ROOT / "solutions"]
    imported = subprocess.run(run, capture_output=True, text=True).stdout.split()
    assert "grader.judging.judge" in imported
    assert not {"sympy", "numpy", "nbgrader", "jinja2", "pytest"} & {*imported}


def test_watch_checks_again_on_save(tmp_path):
    answer = tmp_path / "mine.py"
    answer.write_text(SUMMED)
    command = [*LINREG, "check", answer, "--only", "mse", "--watch", "--json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, text=True, **pipes) as watcher:
        try:
            assert statuses(watcher.stdout.readline()) == {"mse": "failed"}
            assert "Watching" in watcher.stderr.readline() + watcher.stderr.readline()
            (tmp_path / "draft").write_text(SUMMED.replace("sum", "mean"))
            (tmp_path / "draft").replace(answer)
            assert statuses(watcher.stdout.readline()) == {"mse": "passed"}
        finally:
            watcher.terminate()


@pytest.mark.parametrize("name", EXERCISES)
def test_every_exercise_has_hints_without_code(linreg, name):
    status, printed = linreg("hint", name)
    assert status == 0
    assert printed.index("1. ") < printed.index("2. ")
    assert "`return" not in printed


def test_hint_follows_the_students_progress(linreg, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "ex04_singular" in linreg("hint")[1]
    linreg("init")
    shutil.copy(ROOT / "solutions" / "ex01_residuals.py", "practice")
    assert linreg("hint")[1].startswith("sse(y, y_pred)")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["check", "nowhere"], "nowhere"),
        (["check", "empty"], "nothing to check"),
        (["check", "class", "--only", "rsme"], "`rmse`"),
        (["hint", "gradient_decent"], "`gradient_descent`"),
        (["chek"], "`check`"),
        (["init", "class/ada.py"], "is a file"),
        (["init", "class/ada.py/below"], "class/ada.py"),
        (["grade", "nowhere", "--out", "out"], "nowhere"),
        (["grade", "empty", "--out", "out"], "empty"),
        (["grade", "class", "--out", "class/ada.py/out"], "Cannot write"),
        (["grade", "class", "--out", "out", "--jobs", "0"], "--jobs"),
        (["grade", "class"], "--out"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(linreg, tmp_path, monkeypatch, arguments, words):
    monkeypatch.chdir(tmp_path)
    Path("empty").mkdir()
    Path("class").mkdir()
    Path("class/ada.py").write_text(SUMMED)
    status, printed = linreg(*arguments)
    assert (status, printed.count("\n")) == (2, 1)
    assert words in printed


def test_a_release_has_its_exercises_and_rules_but_no_secret(linreg, tmp_path):
    linreg("new", tmp_path / "hw1", "--only", "mse", "--only", "fit_line")
    file, out = tmp_path / "hw1" / "assignment.toml", tmp_path / "handout"
    file.write_text(file.read_text() + '\n[banned]\nfit_line = ["np.polyfit"]\n')
    assert linreg("release", file, "--to", "plain", "--out", out)[0] == 0
    secret = file.read_text().split('secret = "')[1][:32]
    assert not any(secret in path.read_text("utf-8") for path in out.iterdir())
    assert "do not use numpy.polyfit" in (out / "ex03_least_squares.py").read_text("utf-8")
    assert list(statuses(linreg("check", out, "--json")[1])) == ["mse", "fit_line"]

    file.write_text(file.read_text().replace("mse = 1", "mae = 2"))
    assert linreg("release", file, "--to", "plain", "--out", out)[0] == 0
    (out / "ex02_metrics.py").write_text(SUMMED)
    assert linreg("release", file, "--to", "plain", "--out", out)[0] == 2
    assert linreg("release", file, "--to", "plain", "--out", file.parent)[0] == 2
    assert (out / "ex02_metrics.py").read_text() == SUMMED


def grade(submissions, out, *options):
    command = [*LINREG, "grade", submissions, "--out", out, "--allow-unconfined", *options]
    subprocess.run(command, check=True, capture_output=True)
    return json.loads((out / "results.json").read_bytes())["students"]


def test_the_example_class_gets_the_grades_it_deserves(tmp_path):
    students = grade(ROOT / "examples" / "class", tmp_path / "out")
    with (tmp_path / "out" / "grades.csv").open(encoding="utf-8") as file:
        scores = {row["student"]: float(row["score"]) for row in csv.DictReader(file)}
    assert scores == {"ada": 38, "ben": 32.5, "chen": 35.5, "dara": 7}
    mistakes = {
        student: {v["mistake"] for v in record["exercises"].values()} - {None}
        for student, record in students.items()
    }
    assert mistakes == {
        "ada": set(),
        "ben": {"sum-not-mean", "inverts-singular", "mutates-input"},
        "chen": {"inverts-singular", "penalised-intercept", "unhandled-edge"},
        "dara": {"early-return"},
    }

    (tmp_path / "reversed").mkdir()
    for number, path in enumerate(sorted((ROOT / "examples" / "class").iterdir())[::-1]):
        shutil.copytree(
            path.parent,
            tmp_path / "reversed" / str(number),
            ignore=lambda _, names, path=path: {*names} - {path.name},
        )
    alone = grade(tmp_path / "reversed", tmp_path / "again", "--jobs", "1")
    assert list(alone.values())[::-1] == list(students.values())


@pytest.mark.parametrize(
    "code", [SUMMED.replace("mse", "MSE"), "class A:\n    def mse(y, p): 1 / 0"]
)
def test_an_answer_that_cannot_be_called_needs_review(linreg, tmp_path, code):
    (tmp_path / "mine.py").write_text(code + "\ndef sse(y, p): return sum((y - p) ** 2)")
    record = json.loads(linreg("check", tmp_path, "--json")[1])
    assert (record["score"], record["needs_review"]) == (1, True)
