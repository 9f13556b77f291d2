import errno
import json
from pathlib import Path

import pytest

from grader.course.results import Results, load_results, save_results
from grader.errors import KitError


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_results_are_saved_as_the_contract_says(record, tmp_path):
    students = {"007": record(mse=5, mae=2.5), "=cmd": record(["Why."], mse=None, mae=0)}
    results = Results(assignment="hw1", students=students)
    save_results(results, tmp_path)
    assert (tmp_path / "grades.csv").read_text().splitlines() == [
        "student,score,max_score,mse,mae,name,late_penalty,needs_review",
        "007,7.5,10,5,2.5,,0,no",
        "'=cmd,0,10,,0,,0,yes",
    ]
    stored = json.loads((tmp_path / "results.json").read_text())
    assert stored["format"] == 1
    assert stored["students"]["=cmd"]["exercises"]["mse"]["score"] is None
    assert load_results(tmp_path) == results


@pytest.mark.parametrize("fault", [OSError(errno.ENOSPC, "Disk full"), KeyboardInterrupt()])
@pytest.mark.parametrize("failing_write", [1, 2])
def test_a_fault_leaves_the_earlier_results(record, tmp_path, monkeypatch, fault, failing_write):
    save_results(Results(students={"ada": record(mse=5)}), tmp_path)
    before, write, writes = contents(tmp_path), Path.write_bytes, []

    def write_half(path, data):
        writes.append(write(path, data[: len(data) // 2]))
        if len(writes) == failing_write:
            raise fault

    monkeypatch.setattr(Path, "write_bytes", write_half)
    with pytest.raises(type(fault)):
        save_results(Results(students={"bob": record(mse=0)}), tmp_path)
    assert contents(tmp_path) == before


def test_an_interrupt_between_the_two_moves_leaves_the_files_in_step(record, tmp_path, monkeypatch):
    save_results(Results(students={"ada": record(mse=5)}), tmp_path)
    move = Path.replace

    def move_then_interrupt(path, target):
        move(path, target)
        if target.name == "grades.csv":
            raise KeyboardInterrupt

    monkeypatch.setattr(Path, "replace", move_then_interrupt)
    with pytest.raises(KeyboardInterrupt):
        save_results(Results(students={"bob": record(mse=0)}), tmp_path)
    assert [b"bob" in data for data in contents(tmp_path).values()] == [True, True]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (None, "There is no"),
        ('{"format": 2, "students": 3}', "Upgrade linreg-kit"),
        ('{"format": 1, "stud', "does not hold results"),
    ],
)
def test_other_files_are_refused(tmp_path, text, complaint):
    if text:
        (tmp_path / "results.json").write_text(text)
    with pytest.raises(KitError, match=complaint):
        load_results(tmp_path)
