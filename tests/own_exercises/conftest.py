"""A course with one exercise of its own, `scale`."""

import json
import textwrap

import pytest

ASSIGNMENT = """\
format = 1
name = "hw1"
secret = "0123456789abcdef"
[exercises]
mse = 1
[own.scale]
points = 2
stub = "scaling.py"
public = "test_scaling.py"
hidden = "test_secret.py"
"""
HEAD = "import numpy as np\nimport pytest\nfrom grader.testing import *\n"
FILES = {
    "assignment.toml": ASSIGNMENT,
    "scaling.py": 'def scale(x, by=2):\n    """Multiply."""\n    raise NotImplementedError\n',
    "test_scaling.py": HEAD
    + """
def test_shape(scale):
    got = scale(np.array([1.0, 2.0]))
    assert got.shape == (2,)
    assert_close(got, [2, 4])

def test_zero(scale):
    with pytest.raises(ValueError, match="zero"):
        scale(np.ones(2), by=0)
""",
    "test_secret.py": HEAD
    + """
def test_hush(scale):
    assert scale(np.array([7717.0]), by=3)[0] == 23151, "hush"
""",
}


class Course:
    right = (
        "def scale(x, by=2):\n    if by == 0: raise ValueError('by is zero')\n    return x * by\n"
    )

    def __init__(self, root, linreg):
        self.root, self.linreg = root, linreg
        self.assignment, self.out = root / "assignment.toml", root / "grades"
        for name, text in FILES.items():
            self.write(name, text)

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text, "utf-8")

    def change(self, name, old, new):
        text = (self.root / name).read_text()
        assert old in text
        self.write(name, text.replace(old, new))

    def hide(self, tests):
        self.write("test_secret.py", HEAD + textwrap.dedent(tests))

    def release(self, *options, to="plain"):
        return self.linreg(
            "release", self.assignment, "--to", to, "--out", self.root / to, *options
        )

    def run_grade(self, *options, **answers):
        for student, code in answers.items():
            self.write(f"class/{student}.py", "import numpy as np\n" + code)
        arguments = "--assignment", self.assignment, "--out", self.out, "--jobs", 1
        return self.linreg("grade", self.root / "class", *arguments, *options)

    def grade(self, *options, **answers):
        """Each student's verdict on `scale`."""
        status, output = self.run_grade(*options, **answers)
        assert status == 0, output
        students = json.loads((self.out / "results.json").read_text())["students"]
        return {student: record["exercises"]["scale"] for student, record in students.items()}


@pytest.fixture
def course(tmp_path, linreg):
    return Course(tmp_path, linreg)
