"""An instructor's slips get a clear message, and are told apart from students' wrong answers."""

import numpy as np
import pytest

from grader.judging.own import tests as bench
from grader.judging.rubric import Own, Rubric, Script
from grader.runner.protocol import Outcome
from grader.runner.typed import pack


@pytest.mark.parametrize(
    ("file", "old", "new", "words"),
    [
        ("assignment.toml", "points = 2", "", "`points` in [own.scale] is missing"),
        ("assignment.toml", "public =", "pubic =", "Did you mean `public`?"),
        ("assignment.toml", "own.scale", "own.mse", "Rename the function"),
        ("assignment.toml", "[own.scale]", "[[own]]", "single brackets"),
        ("assignment.toml", "mse = 1", "scale = 1", "[own.scale] alone"),
        ("assignment.toml", '"scaling.py"', '"../scaling.py"', "assignment's folder"),
        ("assignment.toml", '"scaling.py"', '"scalling.py"', "does not exist"),
        ("assignment.toml", "test_secret", "test_scaling", "as a `public` is"),
        ("scaling.py", "def scale", "def scaled", "no `def scale(`"),
        (
            "scaling.py",
            "raise NotImplementedError",
            "if by: return x * by\n    raise ValueError('zero')",
            "passes the tests as it is",
        ),
        ("test_secret.py", "(scale):", "(scale)", "cannot read (line 5"),
        ("test_secret.py", "import pytest", "import scaling", "line 2): ModuleNotFoundError"),
        (
            "test_secret.py",
            "import pytest",
            "import pytest; pytest.importorskip('nope')",
            "skipped",
        ),
        ("test_secret.py", "(scale):", "(scale, rgn):", "no fixture `rgn`"),
        ("test_secret.py", "23151", "expectd", "`expectd`, on line 6, is not defined"),
        ("test_secret.py", "by=3", "times=3", "does not fit the stub"),
        ("test_secret.py", "by=3", "by=lambda: 3", "not a `function`"),
        ("test_secret.py", "def test_hush", "def hush", "has no test"),
        ("test_secret.py", "assert scale(", "assert scale or max(", "never calls `scale`"),
    ],
)
def test_a_slip_is_refused_before_release(course, file, old, new, words):
    course.change(file, old, new)
    status, output = course.release()
    assert status == 2 and words in output
    assert not (course.root / "plain").exists()


def test_a_solution_exposes_a_wrong_expected_value(course):
    course.write("model.py", course.right)
    course.change("assignment.toml", "points", 'solution = "model.py"\npoints')
    course.change("test_secret.py", "23151", "23150")
    status, output = course.release()
    assert status == 2 and "`test_hush` (test_secret.py, line 6)" in output


def test_an_error_met_while_grading_changes_no_grade(course):
    course.grade(ada=course.right)
    before = {path: path.read_bytes() for path in course.out.rglob("*.*")}
    course.change("test_secret.py", "23151", "[23151][1]")
    status, output = course.run_grade()
    assert status == 2 and "(test_secret.py, line 6, test_hush): IndexError" in output
    assert {path: path.read_bytes() for path in course.out.rglob("*.*")} == before


def test_check_does_not_count_an_error_against_the_student(course, linreg):
    course.change("test_scaling.py", "[2, 4]", "[2, 4 / 0]")
    course.release()
    course.write("plain/scaling.py", course.right)
    assert '"ungraded"' in linreg("check", course.root / "plain", "--json")[1]


HELPERS = """
import numpy as np, pytest
from grader.testing import assert_close
X = np.ones(2)
def reference(x): return x[5]
def first(x): return x[0]
def compare(f, x): assert f(x)[0] == first(x)
def compare_badly(f, x): assert f(x)[0] == reference(x)
def complain(): raise ValueError("no")
@pytest.fixture
def made(f): return f(X)
"""
# With a right result, each of these has a bug.
BUGS = [
    "assert_close(f(X), reference(X))",
    "got = f(X); assert np.allclose(got, X @ np.ones(3))",
    "assert np.allclos(f(X), X)",
    "assert f(X).shap == (2,)",
    "assert np.allclose(f(X), X, tol=1)",
    "assert_close(f(X))",
    "assert_close(f(X), None)",
    "np.testing.assert_allclose(f(X), X); reference(X)",
    "compare_badly(f, X)",
    "if f(X) is not None: reference(X)",
    "f(X); f(X, X)",
    "f(X); open('data.csv')",
    "f(X); import not_here",
    "f(X); [reference(X) for _ in range(2)]",
    "for _ in range(2):\n  got = f(X)\n  {}['key']",
    "return np.allclose(f(X), X)",
]
# Each of these is sound, and trips over a wrong result.
SOUND = [
    "assert f(X).shape == (2,)",
    "a, b = f(X); assert a + b == 2",
    "assert np.allclose(f(X), X)",
    "assert first(f(X)) == 1",
    "compare(f, X)",
    "assert made[1] == 1",
    "out = []; out.append(f(X)); assert out[0][1] == 1",
    "out = {}; out['a'] = f(X); assert out['a'] @ X == 2",
    "out = []\n for _ in f(X): out.append(1)\n assert (out[1], out[:2]) == (1, out)",
    "assert [row[1] for row in [f(X)]] == [1]",
    "assert sum(row[1] for row in [f(X)]) == 1",
    "g = lambda: f(X); assert g()[1] == 1",
    "def g(): return f(X)\n assert list(map(first, [g()])) == [1]",
    "if np.shape(f(X)) == (2,): fine = 1\n assert fine",
    "if np.shape(f(X)) != (2,): complain()",
    "assert f(f(X))[1] == 1",
    "assert_close(X, f(X))",
    "if np.shape(f(X)) != (2,): pytest.skip('not written')",
    "assert f(*f(X)[1:])[1] == 1",
    "assert (np.linalg\n  .norm(f(X) - X)) < 1",
]


@pytest.fixture(scope="module")
def run():
    bodies = {body: f"test_{index}" for index, body in enumerate(BUGS + SOUND)}
    tests = (
        f"def {name}({'made' if 'made' in body else 'f'}):\n {body}\n"
        for body, name in bodies.items()
    )
    script = Script("test_f.py", HELPERS + "".join(tests))
    runner = bench.tests_of(
        Rubric({"f": 1}, own={"f": Own(Script("f.py", "def f(x): ..."), script)})
    )
    yield lambda body, result: runner.run(script, bodies[body], lambda _: Outcome(pack(result)))
    runner.close()


@pytest.mark.parametrize("body", BUGS)
def test_a_bug_is_the_instructors(run, body):
    with pytest.raises(bench.BrokenTest):
        run(body, np.ones(2))


@pytest.mark.parametrize("body", SOUND)
def test_an_unusable_result_is_the_students(run, body):
    assert run(body, np.ones(2)).ended.how == "passed"
    for result in (None, 5.0, "", [], {}, np.zeros(3), np.zeros((3, 3)), np.zeros(0), print):
        assert run(body, result).ended.how in ("failed", "unusable"), result
