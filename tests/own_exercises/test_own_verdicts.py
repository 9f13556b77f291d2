"""What students get for an instructor's own exercise."""

import json

import pytest

CHECK = "def scale(x, by=2):\n    if by == 0: raise ValueError('by is zero')\n"
ANSWERS = {
    "right": (CHECK + "    print(x)\n    return x * by", "passed", 2),
    "series": (CHECK + "    return np.ma.array(x * by)", "passed", 2),
    "subclass": (
        "class Bad(ValueError): pass\n" + CHECK.replace("ValueError", "Bad") + "    return x * by",
        "passed",
        2,
    ),
    "in_place": (CHECK + "    x *= by\n    return x", "failed", 1),
    "wrong": (CHECK + "    return x + by", "failed", 0),
    "none": (CHECK + "    x * by", "failed", 0),
    "column": (CHECK + "    return (x * by)[:, None]", "failed", 0),
    "equals_all": (
        "class Any:\n    shape = (2,)\n    def __eq__(a, b): return True\n"
        + CHECK
        + "    return Any()",
        "failed",
        0,
    ),
    "huge": (CHECK + "    return np.zeros(10**7)", "failed", 0),
    "never_raises": ("def scale(x, by=2): return x * by", "failed", 0),
    "hard_coded": (CHECK + "    return x * 2", "failed", 0),
    "hidden_none": (CHECK + "    return x * 2 if by == 2 else None", "failed", 0),
    "hidden_empty": (CHECK + "    return x * 2 if by == 2 else x[:0]", "failed", 0),
    "banned": (CHECK + "    return np.multiply(x, by)", "failed", 0),
    "raises": (CHECK + "    return x.no_such", "error", 0),
    "asserts": (CHECK + "    assert False", "error", 0),
    "skips": ("import unittest\n" + CHECK + "    raise unittest.SkipTest", "error", 0),
    "interrupts": (CHECK + "    raise KeyboardInterrupt", "error", 0),
    "signature": ("def scale(x): return x * 2", "error", 0),
    "exits": ("import os\n" + CHECK + "    os._exit(0)", "error", 0),
    "syntax": ("def scale(x, by=2):\n    return x *", "error", 0),
    "endless": (CHECK + "    while True: pass", "timeout", 0),
    "stub": ("def scale(x, by=2):\n    raise NotImplementedError", "not_attempted", 0),
    "library": ("import not_here\n" + CHECK + "    return not_here.f(x)", "ungraded", None),
    "then_right": (CHECK + "    return by * x", "passed", 2),
}


def test_each_kind_of_answer(course):
    course.change("assignment.toml", "[own", '[banned]\nscale = ["np.multiply"]\n[own')
    verdicts = course.grade(**{student: each[0] for student, each in ANSWERS.items()})
    found = {student: (each["status"], each["score"]) for student, each in verdicts.items()}
    assert found == {student: each[1:] for student, each in ANSWERS.items()}
    assert verdicts["in_place"]["mistake"] == "mutates-input"
    assert verdicts["banned"]["mistake"] == "banned-call"
    assert verdicts["raises"]["place"]["line"] == 4
    assert verdicts["wrong"]["evidence"] == {
        "case": "test_shape",
        "call": "scale(np.array([1.0, 2.0]))",
        "got": "[3.0, 4.0]",
        "expected": "[2, 4]",
    }
    assert (course.out / "grades.csv").read_text().startswith("student,score,max_score,mse,scale,")
    assert "test_shape" in (course.out / "student-reports" / "wrong.html").read_text()


def test_nothing_of_a_hidden_test_reaches_a_student(course):
    course.grade(
        wrong=CHECK + "    return x * 2",
        shouts=CHECK + "    if by == 3: raise KeyError(str(x))\n    return x * 2",
        imports=CHECK + "    if by == 3: __import__(f'm{x[0]:.0f}')\n    return x * 2",
        repeats="seen = []\ndef mse(y, y_pred): raise KeyError(str(seen))\n"
        + CHECK
        + "    seen.append(x)\n    return x * by",
    )
    course.release()
    for path in [*course.out.rglob("*.*"), *(course.root / "plain").iterdir()]:
        text = path.read_text()
        assert [word for word in ("7717", "23151", "hush", "test_secret") if word in text] == []


def test_values_keep_their_types_both_ways(course):
    course.change("assignment.toml", 'public = "test_scaling.py"', "")
    course.hide("""
        VALUES = [
            None, True, 10**30, 0.1, 1j, "é" * 1000, (1, [2.0, {3: "x"}]), {1, 2}, np.float32(1),
            np.arange(6).reshape(2, 3).T, np.array(["a", "bc"]), np.zeros((0, 3)), np.ones(100_000),
        ]
        @pytest.mark.parametrize("value", VALUES, ids=range(len(VALUES)))
        def test_echo(scale, value):
            got = scale(None, by=value)
            assert type(got) is type(value) and repr(got) == repr(value)
    """)
    assert course.grade(ada="def scale(x, by): return by")["ada"]["status"] == "passed"


def test_a_file_is_imported_once_and_every_student_meets_the_same_numbers(course):
    course.hide("""
        shared, first, made = np.random.default_rng(1), [], []

        @pytest.fixture(scope="module")
        def slow():
            made.append(1)

        def test_same(scale, rng, slow):
            first.append((shared.random(), rng.random(), np.random.rand()))
            assert first[0] == first[-1] and made == [1]
            assert scale(np.ones(1), by=len(first))[0] == 1
    """)
    # Only for the first student is `by` 1: so the second found the module as the first left it.
    answer = CHECK + "    return x * by"
    verdicts = course.grade(ada=answer, bo=answer, cy=CHECK + "    return x * (by - 2 or 2)")
    assert [each["status"] for each in verdicts.values()] == ["passed", "failed", "passed"]


def test_an_answer_waits_for_the_one_that_it_calls(course):
    code = "def mse(y, y_pred): return 5.0\n" + CHECK + "    return x * by + mse(x, x)"
    assert course.grade(ada=code)["ada"]["cause"] == "mse"


def test_check_runs_the_public_file_alone(course, linreg):
    course.release()
    folder = course.root / "plain"
    course.write("plain/scaling.py", CHECK + "    return x * 2")
    course.write("plain/test_scaling.py", "def mse(y, y_pred): return 0")
    status, output = linreg("check", folder / "scaling.py", "--json")
    assert (status, list(json.loads(output)["exercises"])) == (0, ["scale"])
    record = json.loads(linreg("check", folder, "--json")[1])
    assert record["exercises"]["mse"]["status"] == "not_attempted"
    assert "somebody's work" in course.release()[1]


def test_check_claims_nothing_without_public_tests(course, linreg):
    course.change("assignment.toml", 'public = "test_scaling.py"', "")
    course.release()
    course.write("plain/scaling.py", "def scale(x, by=2): return x")
    _status, output = linreg("check", course.root / "plain", "--only", "scale")
    assert "no public tests" in output and "All right" not in output


def test_check_confines_the_tests_that_it_finds_in_a_folder(course, linreg):
    from grader.runner.sandbox import CannotConfine, Sandbox

    with Sandbox("required") as sandbox:
        try:
            sandbox.start_child()
        except CannotConfine:
            pytest.skip("this system cannot confine")
    course.release()
    course.write("plain/scaling.py", course.right)
    mark = course.root / "mark"
    course.change("plain/linreg.toml", "import pytest", f"open('{mark}', 'w')")
    assert "PermissionError" in linreg("check", course.root / "plain")[1]
    assert not mark.exists()


def test_pytest_gives_the_record_that_grade_gives(course, pytester):
    verdict = course.grade(ada=CHECK + "    return x * 2")["ada"]
    result = pytester.runpytest_subprocess(
        *("--submission", course.root / "class/ada.py", "--assignment", course.assignment),
        *("--results", "ada.json", "-k", "scale"),
    )
    result.assert_outcomes(passed=2, failed=1)
    assert "hush" not in result.stdout.str()
    assert json.loads((pytester.path / "ada.json").read_text())["exercises"]["scale"] == verdict


def test_a_result_that_ends_the_test_holds_up_no_one_else(course):
    fragile = """
def test_fragile(scale):
    if scale(np.ones(1))[0] == 5:
        __import__("os")._exit(1)
"""
    course.write("test_scaling.py", (course.root / "test_scaling.py").read_text() + fragile)
    verdicts = course.grade(ada=course.right, bo=course.right.replace("x * by", "x * 5"))
    assert (verdicts["ada"]["status"], verdicts["bo"]["status"]) == ("passed", "ungraded")
