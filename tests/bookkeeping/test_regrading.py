"""Running the commands again, into a folder that holds earlier results."""

import pytest

from tests.submissions.making import write

RIGHT = "def mse(y, y_pred):\n    return ((y - y_pred) ** 2).mean()\n"


@pytest.fixture
def grade(tmp_path, linreg, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, dict.fromkeys(["class/ada.py", "class/bob.py", "late/cy.py"], RIGHT))
    for name in ("hw1", "hw2"):
        linreg("new", name, "--only", "mse")

    def run(folder="class", assignment="hw1"):
        return linreg("grade", folder, "--assignment", assignment, "--out", "out")

    assert run()[0] == 0
    return run


def test_export_waits_until_manual_scores_count(grade, linreg, tmp_path):
    book = "Student,ID,Section,hw1 (1)\nAda,ada,A,\n"
    write(tmp_path, {"book.csv": book, "out/manual.csv": "student,score\nada,0.5\n"})
    export = "export", "out", "--into", "book.csv", "--out", "filled.csv"
    status, output = linreg(*export)
    assert status == 2 and "Grade again" in output and not (tmp_path / "filled.csv").exists()
    grade()
    write(tmp_path, {"out/manual.csv": "Student;Score\r\nada;0,5\r\nbob;\r\n"})  # only saved anew
    assert linreg(*export)[0] == 0
    assert (tmp_path / "filled.csv").read_text().endswith("ada,A,0.5\n")


def test_students_who_drop_out_of_the_results_are_named(grade):
    assert "left out" not in grade()[1]
    assert "left out now: ada, bob" in grade("late")[1]


def test_manual_scores_never_reach_another_assignment(grade, tmp_path):
    write(tmp_path, {"out/manual.csv": "student,score\nada,0.5\n"})
    before = (tmp_path / "out/results.json").read_bytes()
    status, output = grade(assignment="hw2")
    assert status == 2 and "manual scores for `hw1`" in output
    assert (tmp_path / "out/results.json").read_bytes() == before
