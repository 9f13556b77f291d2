import numpy as np


def weighted_gradient(X, y, theta, weights):
    A = np.column_stack([np.ones(len(X)), X])
    return 2 * A.T @ (weights * (A @ theta - y)) / weights.sum()


def weighted_fit(X, y, weights=None):
    weights = np.ones(len(y)) if weights is None else weights
    if (weights < 0).any():
        raise ValueError("a weight is negative")
    root = np.sqrt(weights)
    A = np.column_stack([np.ones(len(X)), X])
    return np.linalg.lstsq(A * root[:, None], y * root, rcond=None)[0]
