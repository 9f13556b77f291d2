"""A zero for work without any answer is final only where nothing can have been missed."""

from grader.course.results import load_results
from tests.submissions.making import write

STUB = "def mse(y, y_pred):\n    raise NotImplementedError\n"
RIGHT = "def mse(y, y_pred):\n    return ((y - y_pred) ** 2).mean()\n"


def test_only_a_doubtful_blank_needs_review(tmp_path, linreg):
    files = {"stubs.py": STUB, "other.py": "def fizz():\n    return 1\n"}
    files |= {"paper/a.py": STUB, "paper/a.pdf": "%PDF", "both/a.py": RIGHT, "both/a.pdf": "%PDF"}
    write(tmp_path / "class", files)
    linreg("new", tmp_path, "--only", "mse")
    options = "--assignment", tmp_path / "assignment.toml", "--out", tmp_path / "out"
    assert linreg("grade", tmp_path / "class", *options)[0] == 0
    students = load_results(tmp_path / "out").students
    assert [each for each in students if students[each].needs_review] == ["other", "paper"]
