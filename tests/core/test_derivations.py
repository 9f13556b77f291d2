"""The derivations, held against the published figures and against finite differences."""

from fractions import Fraction as F
from itertools import islice

import numpy as np
import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st

from grader import symbolic
from grader.curriculum import EXERCISES
from grader.curriculum.examples import EXAMPLES
from grader.symbolic.model import model


def problem(name):
    return symbolic.Regression.of(EXAMPLES[name].X, EXAMPLES[name].y)


def reference(name, *args):
    return EXERCISES[name].reference(*args)


def test_delivery():
    X, y = EXAMPLES["delivery"].X, EXAMPLES["delivery"].y
    theta = problem("delivery").closed_form()
    predicted = symbolic.predictions(X, theta)
    assert theta == [11, 2]
    assert symbolic.predictions([[2], [10]], theta) == [15, 31]
    assert predicted == [13, 15, 17]
    assert symbolic.residuals(y, predicted) == [-1, 2, -1]
    assert reference("mae", y, predicted) == F(4, 3)
    assert reference("mse", y, predicted) == 2
    assert reference("rmse", y, predicted) == pytest.approx(2**0.5)
    assert reference("is_extrapolation", X, [[10]]) == [True]
    assert problem("delivery").max_learning_rate() == pytest.approx(6 / (17 + 265**0.5), 1e-14)


def test_fuel():
    fuel = problem("fuel")
    assert symbolic.predictions([[4]], [34, F("-4.6")]) == [F("15.6")]
    assert reference("rescale_slope", F("-4.6"), 1000) == F("-0.0046")
    assert fuel.closed_form() == [F(6595581, 196384), F(-224325, 49096)]
    assert fuel.mse_gradient([0, 0]) == [F(-240, 7), F(-41901, 350)]
    path = list(islice(fuel.descent([0, 0], F("0.01")), 6))
    table = [[round(float(value), 2) for value in (*theta, fuel.mse(theta))] for theta in path]
    assert list(zip(*table)) == [
        (0, 0.34, 0.59, 0.78, 0.91, 1.01),
        (0, 1.20, 2.05, 2.66, 3.09, 3.40),
        (303.71, 170.84, 103.17, 68.70, 51.13, 42.17),
    ]


def test_three_students():
    students = problem("three-students")
    matrix, side = students.normal_equations()
    assert matrix == [[3, 45, 255], [45, 725, 3875], [255, 3875, 21725]]
    assert side == [270, 4100, 23000]
    assert sp.Matrix(matrix).det() == 0
    solutions = students.minimisers
    assert solutions.rank == 2
    [direction] = solutions.null_directions
    assert [entry / direction[1] for entry in direction] == [70, 1, -1]
    assert solutions.shortest == [F(40, 2451), F(-349, 4902), F(5251, 4902)]
    t = sp.Symbol("t")
    assert sp.expand(students.sse([5 + 70 * t, t, 1 - t])) == 0
    assert students.ridge(F(1, 10**12)) == pytest.approx([40, 0.5, 0.5])


def test_the_published_solution_is_none():
    claim = [F("155.4"), F("0.995"), F("-0.945")]
    predicted = symbolic.predictions(EXAMPLES["three-students"].X, claim)
    assert predicted == [F("89.75"), F("90.25"), 90]
    assert problem("three-students").sse(claim) == F("45.125")


def test_height_weight():
    theta = problem("height-weight").closed_form()
    assert theta == [F(-22852, 245), F(1093, 1176)]
    assert symbolic.predictions([[176]], theta) == [F(7382, 105)]
    assert problem("height-weight").max_learning_rate() == pytest.approx(3.44e-5, 1e-3)


def test_ridge_has_a_closed_form_that_agrees_with_its_equations():
    line, delivery = model(1), problem("delivery")
    columns = sp.Matrix([[1, *row] for row in EXAMPLES["delivery"].table])
    values = {**dict(zip(line.moments, columns.T * columns)), line.alpha: 3}
    assert [part.subs(values) for part in line.closed_form(line.ridge_loss)] == delivery.ridge(3)


def rows(width):
    return st.lists(st.integers(-9, 9).map(F), min_size=width, max_size=width)


@settings(derandomize=True, max_examples=30, deadline=None, database=None)
@given(st.lists(rows(4), min_size=1, max_size=6), rows(4))
def test_derivatives_equal_finite_differences(table, theta):
    """On a quadratic, a central difference is exact."""
    data = np.array(table, dtype=object)
    derived = symbolic.Regression.of(data[:, :3].tolist(), data[:, 3].tolist())

    def loss(at):
        return ((data[:, 3] - at[0] - data[:, :3] @ at[1:]) ** 2).sum() / len(data)

    def slopes(function, at):
        return [(function(at + step) - function(at - step)) / 2 for step in np.eye(4, dtype=object)]

    at = np.array(theta, dtype=object)
    assert derived.mse(theta) == loss(at)
    assert derived.mse_gradient(theta) == slopes(loss, at)
    assert derived.half_mse_gradient(theta) == slopes(lambda point: loss(point) / 2, at)
    curvature = slopes(lambda point: np.array(slopes(loss, point)), at)
    assert derived.hessian() == [list(row) for row in curvature]
    assert not any(slopes(loss, np.array(derived.minimisers.shortest, dtype=object)))
