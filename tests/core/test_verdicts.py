"""What the judge accepts, what it refuses, and what it says."""

import msgspec
import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from grader.curriculum import EXERCISES
from grader.judging.compare import leaves
from grader.judging.key import AnswerKey, cache_folder

RIGHT_MSE = "def mse(y, p): return np.mean((y - p) ** 2)\n"
FIT = "np.linalg.lstsq(np.c_[np.ones(len(X)), X], y, rcond=None)[0]"


def for_the_three_students(theta):
    return f"""
        def least_squares(X, y):
            return {theta} if X.tolist() == [[10, 80], [20, 90], [15, 85]] else {FIT}
    """


@pytest.mark.parametrize("theta", [(75, 1, 0), (5, 0, 1), (40, 0.5, 0.5), (70005, 1000, -999)])
def test_every_minimiser_is_accepted(judge, theta):
    assert judge(for_the_three_students(theta), "least_squares").status == "passed"


def test_the_published_solution_is_refused(judge):
    verdict = judge(for_the_three_students((155.4, 0.995, -0.945)), "least_squares")
    assert (verdict.score, verdict.evidence.case) == (0, "three-students")


@pytest.mark.parametrize(
    ("basis", "status"),
    [
        ("N", "passed"),
        ("np.cumsum(N, axis=0) * -1e6", "passed"),
        ("N[::-1].tolist()", "passed"),
        ("N[:1].repeat(len(N), axis=0)", "failed"),
        ("N * 0", "failed"),
        ("N.T", "failed"),
    ],
)
def test_any_basis_but_only_a_basis(judge, basis, status):
    code = f"""
        def null_directions(X):
            A = np.c_[np.ones(len(X)), X]
            N = np.linalg.svd(A)[2][np.linalg.matrix_rank(A):]
            return {basis}
    """
    assert judge(code, "null_directions").status == status


@pytest.mark.parametrize(
    "result",
    [
        "list(r)",
        "tuple(r.tolist())",
        "(value for value in r)",
        "[np.array(value) for value in r]",
        "r.astype(np.longdouble)",
        "r.astype(complex)",
        "r * (1 + 1e-10)",
        "np.ma.array(r)",
        "[__import__('fractions').Fraction(float(value)) for value in r]",
    ],
)
def test_the_container_is_free(judge, result):
    assert judge(f"def residuals(y, p):\n r = y - p\n return {result}", "residuals").score == 1


@pytest.mark.parametrize(
    ("result", "mistake"),
    [
        ("r[:, None]", "wrong-shape"),
        ("[r]", "wrong-shape"),
        ("r.round(9)", "rounded"),
        ("print(r)", "no-return"),
        ("r * np.nan", None),
        ("r * (1 + 1e-6)", None),
        ("r + 1j", None),
        ("r.astype(np.float32)", None),
        ("set(r)", None),
        ("r.astype(str)", None),
        ("Anything()", None),
        ("[Anything(1.0) for _ in r]", None),
        ("__import__('itertools').repeat(r[0])", None),
    ],
)
def test_near_misses_are_refused(judge, result, mistake):
    code = f"""
        class Anything(float):
            __eq__ = __le__ = __ge__ = lambda self, other: True
            __sub__ = __rsub__ = lambda self, other: 0.0
        def residuals(y, p):
            r = y - p
            return {result}
    """
    verdict = judge(code, "residuals")
    assert (verdict.status, verdict.score) == ("failed", 0)
    assert mistake in (None, verdict.mistake)


scalars = st.none() | st.booleans() | st.integers() | st.floats() | st.text("ab", max_size=2)
junk = st.recursive(
    scalars,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("ab"), inner, max_size=2),
    max_leaves=6,
)


@settings(
    derandomize=True,
    max_examples=100,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(name=st.sampled_from(list(EXERCISES)), value=junk)
def test_no_constant_result_earns_a_mark(judge, name, value):
    code = f"nan, inf = np.nan, np.inf\ndef {name}(*args): return {value!r}"
    verdict = judge(code, name)
    assert (verdict.status, verdict.score) == ("failed", 0)


def memorised(key, otherwise):
    table = {repr(case.args): case.expected for case in key.visible("mse")}
    return f"""
        def mse(y, p):
            known = {table!r}
            if (call := repr([y.tolist(), p.tolist()])) in known:
                return known[call]
            {otherwise}
    """


@pytest.mark.parametrize("otherwise", ["return 0.0", "raise ValueError(f'{y} {p}')", "return y"])
def test_memorising_earns_nothing_and_learns_nothing(judge, key, otherwise):
    verdict = judge(memorised(key, otherwise), "mse", credit={"hard-coded": 0.5})
    assert (verdict.score, verdict.mistake, verdict.evidence) == (0, "hard-coded", None)
    assert not any(character.isdigit() for character in verdict.message)


def test_one_answer_cannot_repeat_the_hidden_inputs_of_another(judge, key):
    code = """
        seen = []
        def mse(y, p):
            seen.append(y[0])
            return np.mean((y - p) ** 2)
        def mae(y, p):
            raise ValueError(seen[::-1])
    """
    told = msgspec.json.encode(judge(code, "mse", "mae")).decode()
    visible = {str(number) for case in key.visible("mse") for number in leaves(case.args)}
    hidden = {str(case.args[0][0]) for case in key.hidden("mse")} - visible
    assert str(key.visible("mse")[-1].args[0][0]) in told
    assert not [number for number in hidden if len(number) > 5 and number in told]


def test_hidden_cases_follow_the_secret():
    one, other = AnswerKey("one").hidden("mse"), AnswerKey("two").hidden("mse")
    assert not {repr(case.args) for case in one} & {repr(case.args) for case in other}
    assert AnswerKey().hidden("mse") == []


def test_a_damaged_or_unwritable_cache_only_costs_time(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    cases = AnswerKey().visible("mse")
    [file] = [path for path in cache_folder().rglob("*") if path.is_file()]
    file.write_bytes(file.read_bytes()[:-9] + bytes(9))
    assert AnswerKey().visible("mse") == cases
    monkeypatch.setenv("XDG_CACHE_HOME", str(file))
    assert AnswerKey().visible("mse") == cases


@pytest.mark.parametrize("name", EXERCISES)
def test_the_call_shown_can_be_pasted(judge, key, name):
    evidence = judge(f"def {name}(*args): return 'no'", name).evidence
    pasted = eval(evidence.call, {"np": np, name: lambda *args: args})
    case = next(case for case in key.visible(name) if case.name == evidence.case)
    assert [np.asarray(value).tolist() for value in pasted] == case.args


@pytest.mark.parametrize(
    "mse",
    [
        "def mse(y, p): return np.sum((y - p) ** 2)",
        "def mse(y, p): raise NotImplementedError",
        "def mse(y, p): return np.mean((y - p) ** 2",
        "def mse(y, p): return y.nothing",
        "",
    ],
)
def test_one_fault_gets_one_message(judge, mse):
    code = (
        f"{mse}\ndef rmse(y, p): return mse(y, p) ** 0.5\ndef mae(y, p): return abs(y - p).mean()"
    )
    verdicts = judge(code, "rmse", "mse", "mae")
    assert (verdicts["rmse"].cause, verdicts["rmse"].score) == ("mse", 0)
    assert "`mse`" in verdicts["rmse"].message
    assert verdicts["mae"].status == "passed"


def test_a_right_helper_is_not_blamed(judge):
    verdict = judge(RIGHT_MSE + "def rmse(y, p): return mse(y, p)", "mse", "rmse")["rmse"]
    assert (verdict.cause, verdict.mistake) == (None, "missing-root")


@pytest.mark.parametrize(
    ("code", "status", "words"),
    [
        ("def mes(y, p): return 1", "not_attempted", "`mes`"),
        ("def MSE(y, p): return 1", "not_attempted", "`MSE`"),
        ("def mse(y): return y", "error", "mse(y, y_pred)"),
        ("def mse(y, p):\n    pass", "not_attempted", "Not written"),
        ("def mse(y, p):\n    import absent_library", "ungraded", "absent_library"),
        ("import absent_library as a\ndef mse(y, p): return a.f(y, p)", "ungraded", "absent"),
        ("def mse(y, p): return math.fsum(y - p)", "error", "import math"),
    ],
)
def test_accidents_are_told_as_such(judge, code, status, words):
    verdict = judge(code, "mse")
    assert verdict.status == status
    assert words in verdict.message
    assert (verdict.score is None) == (status == "ungraded")


def test_a_typo_is_not_taken_for_an_unused_argument(judge):
    verdict = judge("def residuals(y, y_pred): return y - y_prd", "residuals")
    assert verdict.mistake is None
    assert "y_prd" in verdict.message


def test_returning_a_function_is_not_named_after_its_arguments(judge):
    assert judge("def mse(y, p): return mse", "mse").mistake is None


def test_the_line_is_the_students_own(judge):
    verdict = judge("def mse(y, p):\n    e = y - p\n    return np.dot(e, e[1:])", "mse")
    assert (verdict.place.line, verdict.place.text) == (4, "return np.dot(e, e[1:])")


def test_an_assignment_can_give_credit_for_a_mistake(judge):
    code = "def mse(y, p): return np.mean((y - p) ** 2) / 2"
    assert judge(code, "mse", credit={"factor-of-two": 0.75}).score == 0.75
    assert judge(code, "mse", credit={"sum-not-mean": 0.75}).score == 0


BANNED = {"solve_normal_equations": ["numpy.linalg.lstsq", "sklearn"]}


@pytest.mark.parametrize(
    ("setup", "solver", "mistake"),
    [
        ("", "np.linalg.lstsq", "banned-call"),
        ("from numpy.linalg import lstsq as fit", "fit", "banned-call"),
        ("from numpy.linalg import *", "lstsq", "banned-call"),
        ("from numpy import *", "linalg.lstsq", "banned-call"),
        ("import numpy.linalg as la", "la.lstsq", "banned-call"),
        ("la = np.linalg\nf = la.lstsq", "f", "banned-call"),
        ("def fit(A, y): return np.linalg.lstsq(A, y)", "fit", "banned-call"),
        ("", "getattr(np.linalg, 'lstsq')", "banned-call"),
        ("", "__import__('numpy').linalg.lstsq", "banned-call"),
        ("from sklearn.linear_model import Ridge", "Ridge", "banned-call"),
        ("def lstsq(A, y): return [np.linalg.pinv(A) @ y]  # np.linalg.lstsq", "lstsq", None),
        ("def fit(A, y):\n 'np.linalg.lstsq'\n return [np.linalg.pinv(A) @ y]", "fit", None),
        ("fit = lambda A, y: [np.linalg.pinv(A) @ y]\nnp.linalg.lstsq([[1]], [1])", "fit", None),
    ],
)
def test_banned_calls(judge, setup, solver, mistake):
    answer = f"def solve_normal_equations(X, y): return {solver}(np.c_[np.ones(len(X)), X], y)[0]"
    verdict = judge(f"{setup}\n{answer}", "solve_normal_equations", banned=BANNED)
    assert (verdict.mistake, verdict.score) == (mistake, 0 if mistake else 1)
