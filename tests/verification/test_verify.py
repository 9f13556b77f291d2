import itertools
import json
import random
from fractions import Fraction as F

import numpy as np
import pytest
import sympy as sp
from sklearn.linear_model import LinearRegression, SGDRegressor

from grader import explain, verify
from grader.curriculum.examples import EXAMPLES
from grader.symbolic import Regression

STUDENTS = EXAMPLES["three-students"]


@pytest.mark.parametrize(
    ("name", "theta", "status"),
    [
        ("delivery", "11,2", "solution"),
        ("delivery", "(11.0, 4/2)", "solution"),
        ("delivery", "１１，２", "solution"),
        ("delivery", "11,0;2,0", "solution"),
        ("delivery", "11.00,2.05", "wrong"),
        ("height-weight", "-93.2735,0.9294", "rounded"),
        ("height-weight", "−93.3 0.93", "rounded"),
        ("height-weight", "-9.3e1,9e-1", "rounded"),
        ("height-weight", "-22852/245,1093/1176", "solution"),
        ("height-weight", "-93.2734,0.9294", "wrong"),
        ("height-weight", "-93.2735,0.92940", "wrong"),
        ("height-weight", "-93,1", "wrong"),
        ("three-students", "40,1/2,1/2", "one-of-many"),
        ("three-students", "75,1,0", "one-of-many"),
        ("three-students", "5,0,1", "one-of-many"),
        ("three-students", "0.0163,-0.0712,1.0712", "rounded"),
        ("three-students", "28,0.3,0.7", "rounded"),
        ("three-students", "36.5,0.5,0.6", "rounded"),  # only a corner of the box: t = 0.45
        ("three-students", "36.6,0.5,0.6", "wrong"),  # each equation alone could be met
        ("three-students", "155.4,0.995,-0.945", "wrong"),
        ("three-students", "40,0,1", "wrong"),
    ],
)
def test_verdicts(linreg, name, theta, status):
    code, output, _errors = linreg("verify", name, "--theta", theta, "--json")
    assert (json.loads(output)["status"], code) == (status, int(status == "wrong"))


def has_a_corner_in(A, side, box):
    """A bounded polytope that is not empty has a vertex: try every one."""
    theta = sp.symbols(f"t:{A.cols}")
    (family,) = sp.linsolve((A, side), theta)
    free = sorted(family.free_symbols, key=str)
    for walls in itertools.combinations(range(A.cols), len(free)):
        matrix, offset = sp.linear_eq_to_matrix([family[j] for j in walls], free)
        for ends in itertools.product(*(box[j] for j in walls)) if matrix.det() else ():
            corner = family.xreplace(dict(zip(free, matrix.solve(offset + sp.Matrix(ends)))))
            if all(low <= value <= high for value, (low, high) in zip(corner, box)):
                return True
    return False


def test_rounding_on_singular_systems_agrees_with_trying_every_corner():
    rng, verdicts = random.Random(0), []
    for _ in range(40):
        X = [[rng.randint(-3, 3) for _ in range(3)] for _ in range(2)]
        y = [rng.randint(-9, 9) for _ in X]
        fit = explain(X, y, steps=0)
        near = fit.theta + rng.random() * np.array(fit.null_directions[0], float)
        claim = [f"{value + rng.uniform(-0.08, 0.08):.1f}" for value in near]
        box = [(F(text) - F(1, 20), F(text) + F(1, 20)) for text in claim]
        A = sp.Matrix([[1, *row] for row in X])
        result = fit.verify(claim)
        assert result.accepted == has_a_corner_in(A.T * A, A.T * sp.Matrix(y), box), (X, y, claim)
        assert A.T * (A * sp.Matrix(result.nearest_exact) - sp.Matrix(y)) == sp.zeros(4, 1)
        verdicts.append(result.accepted)
    assert 8 < sum(verdicts) < 32


@pytest.mark.parametrize("name", EXAMPLES)
def test_floats_from_a_solver_are_accepted_and_slightly_wrong_ones_are_not(linreg, name):
    X, y = np.array(EXAMPLES[name].X, float), np.array(EXAMPLES[name].y, float)
    model = LinearRegression().fit(X, y)
    assert verify(X, y, (model.intercept_, model.coef_))
    assert not verify(X, y, (model.intercept_ + np.pi * 1e-4, model.coef_))
    printed = ",".join(map(repr, explain(name).theta.tolist()))
    assert linreg("verify", name, "--theta", printed)[0] == 0


@pytest.mark.parametrize(
    ("theta", "message"),
    [
        ("11", "Give 2 values"),
        ("11,2,", "not a number"),
        ("11,1/0", "not a number"),
        ("nan,2", "not a number"),
        ("1+10,2", "not a number"),
        ("__import__('os'),2", "not a number"),
        ("1e999999999,2", "not a number"),
        ("1e999,2", "beyond the limit"),
    ],
)
def test_unreadable_claims(linreg, theta, message):
    status, output, errors = linreg("verify", "delivery", "--theta", theta)
    assert (status, output) == (2, "") and message in errors


# The published claims that docs/three-students.md refutes.


def test_the_published_solution_is_none():
    result = verify("three-students", "155.4,0.995,-0.945")
    record = result.to_dict()
    assert record["predictions"] == [89.75, 90.25, 90]
    assert (record["sse"], record["least_sse"]) == (45.125, 0)
    assert [failure["equation"] for failure in record["failed_equations"]] == [2, 3]
    assert (result.nearest - record["claim"]) @ [70, 1, -1] == pytest.approx(0, abs=1e-9)
    assert all(text in str(result) for text in ("89.75", "45.125", "4052.5", "2.148295"))


def test_the_cause_is_not_too_few_rows():
    assert explain([[10, 80], [20, 90], [15, 86]], STUDENTS.y).unique
    assert explain([[hours, hours + 70] for hours in range(100)], range(75, 175)).rank == 2


def test_the_data_cannot_say_that_hours_alone_matter():
    for theta in ([75, 1, 0], [5, 0, 1]):
        assert verify("three-students", theta).to_dict()["sse"] == 0


def test_ridge_and_scikit_learn_pick_equal_weights():
    limit = Regression.of(STUDENTS.X, STUDENTS.y).ridge(F(1, 10**12))
    model = LinearRegression().fit(np.array(STUDENTS.X, float), np.array(STUDENTS.y, float))
    assert [*map(float, limit)] == pytest.approx([40, 0.5, 0.5])
    assert [model.intercept_, *model.coef_] == pytest.approx([40, 0.5, 0.5])


def test_the_sse_has_n_times_the_gradient_of_the_mse():
    regression, theta = Regression.of(STUDENTS.X, STUDENTS.y), sp.symbols("b w1 w2")
    for parameter, slope in zip(theta, regression.mse_gradient(theta)):
        assert sp.expand(regression.sse(theta).diff(parameter) - 3 * slope) == 0


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_sgd_regressor_steps_once_a_row_whatever_its_penalty():
    X, y = np.array([[1.0], [2], [3]]), np.array([12.0, 17, 16])
    options = {"learning_rate": "constant", "eta0": 0.1, "shuffle": False, "max_iter": 1}
    model = SGDRegressor(penalty="l2", alpha=0, **options).fit(X, y)
    theta = np.zeros(2)
    for (x,), target in zip(X, y):
        theta += 0.1 * (target - theta @ [1, x]) * np.array([1, x])
    assert [*model.intercept_, *model.coef_] == pytest.approx(theta)
