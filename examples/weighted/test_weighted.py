"""The public tests. `linreg check` runs them, and hands each one the function that it names."""

import numpy as np
import pytest

from grader.testing import assert_close

X = np.array([[0.0], [1.0], [2.0]])
y = np.array([1.0, 2.0, 6.0])
weights = np.array([1.0, 2.0, 1.0])


def test_gradient_by_hand(weighted_gradient):
    assert_close(weighted_gradient(X, y, np.array([1.0, 2.0]), weights), [0.5, 0.0])


def test_gradient_is_zero_at_the_minimum(weighted_gradient):
    assert_close(weighted_gradient(X, y, np.array([0.25, 2.5]), weights), [0, 0])


def test_fit_by_hand(weighted_fit):
    assert_close(weighted_fit(X, y, weights=weights), [0.25, 2.5])


def test_fit_without_weights(weighted_fit):
    assert_close(weighted_fit(X, y), [0.5, 2.5])


def test_fit_refuses_a_negative_weight(weighted_fit):
    with pytest.raises(ValueError):
        weighted_fit(X, y, weights=np.array([1.0, -2.0, 1.0]))
