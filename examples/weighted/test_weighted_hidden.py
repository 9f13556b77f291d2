"""The hidden tests. Only the loss is stated: SymPy derives its gradient and its minimiser."""

from functools import cache

import numpy as np
import pytest
import sympy as sp

from grader.testing import assert_close, model

sizes = pytest.mark.parametrize(("n", "d"), [(7, 1), (12, 2), (20, 4)])


@cache
def derived(d):
    """One row's share of the gradient, and of the linear system "gradient = 0"."""
    m, weight = model(d), sp.Symbol("weight")
    gradient = m.gradient(weight * m.squared_error)
    system = sp.linear_eq_to_matrix([slope.expand() for slope in gradient], m.theta)
    row = (m.x, m.y, weight)
    return sp.lambdify((m.theta, *row), gradient), sp.lambdify(row, system)


def draw(rng, n, d):
    return rng.normal(size=(n, d)), rng.normal(3, 2, size=n), rng.uniform(0.2, 5, size=n)


@sizes
def test_gradient(weighted_gradient, rng, n, d):
    X, y, weights = draw(rng, n, d)
    theta = rng.normal(size=d + 1)
    share, _system = derived(d)
    expected = np.sum([share(theta, *row) for row in zip(X, y, weights)], axis=0) / weights.sum()
    assert_close(weighted_gradient(X, y, theta, weights), expected)


@sizes
def test_fit(weighted_fit, rng, n, d):
    X, y, weights = draw(rng, n, d)
    _share, system = derived(d)
    matrices, sides = zip(*(system(*row) for row in zip(X, y, weights)))
    expected = np.linalg.solve(sum(matrices), sum(sides)).ravel()
    assert_close(weighted_fit(X, y, weights=weights), expected)
