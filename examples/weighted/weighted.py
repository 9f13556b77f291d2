"""Weighted least squares.

Some rows deserve more trust than others. With a weight for each row, the loss is

    L(theta) = sum(weights * (y - b - X @ w) ** 2) / sum(weights)

where theta = (b, w1, ..., wd).
"""

import numpy as np


def weighted_gradient(X: np.ndarray, y: np.ndarray, theta: np.ndarray, weights: np.ndarray):
    """The gradient of L at theta, of shape (d + 1,)."""
    raise NotImplementedError


def weighted_fit(X: np.ndarray, y: np.ndarray, weights: np.ndarray | None = None):
    """The theta that minimises L. Without weights, all rows count alike.

    Raise ValueError if a weight is negative.
    """
    raise NotImplementedError
