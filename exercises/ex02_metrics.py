"""Measuring the error.

Replace each `raise NotImplementedError` with your answer, then run `linreg
check`. You may use NumPy, the standard library and your other answers. To use
an answer from another file, import it from there.

An array may hold floats or integers, and indices start at 0. Return your
result without rounding it, and leave the arguments unchanged. A list will do
for an array, but the shape must be right: (n, 1) is not (n,).
"""

import numpy as np


def sse(y: np.ndarray, y_pred: np.ndarray) -> float:
    """Find the sum of squared errors (SSE): square each residual, and add them
    up.

        SSE = sum of (y[i] - y_pred[i])²

    Args:
        y: shape (n,): the observed values
        y_pred: shape (n,): the predicted values

    Returns:
        a number

    Example:
        sse(np.array([3.0, 5.0, 4.0, 8.0]), np.array([2.0, 7.0, 4.0, 6.0]))
        gives 9.0
    """
    raise NotImplementedError


def mse(y: np.ndarray, y_pred: np.ndarray) -> float:
    """Find the mean squared error (MSE): the average of the squared residuals.
    It has no factor 1/2.

        MSE = (1/n) * sum of (y[i] - y_pred[i])²

    Args:
        y: shape (n,): the observed values
        y_pred: shape (n,): the predicted values

    Returns:
        a number

    Example:
        mse(np.array([3.0, 5.0, 4.0, 8.0]), np.array([2.0, 7.0, 4.0, 6.0]))
        gives 2.25
    """
    raise NotImplementedError


def rmse(y: np.ndarray, y_pred: np.ndarray) -> float:
    """Find the root mean squared error (RMSE), which has the same unit as y.

        RMSE = square root of ((1/n) * sum of (y[i] - y_pred[i])²)

    Args:
        y: shape (n,): the observed values
        y_pred: shape (n,): the predicted values

    Returns:
        a number

    Example:
        rmse(np.array([3.0, 5.0, 4.0, 8.0]), np.array([2.0, 7.0, 4.0, 6.0]))
        gives 1.5
    """
    raise NotImplementedError


def mae(y: np.ndarray, y_pred: np.ndarray) -> float:
    """Find the mean absolute error (MAE): the average size of a residual,
    whatever its sign.

        MAE = (1/n) * sum of |y[i] - y_pred[i]|

    Args:
        y: shape (n,): the observed values
        y_pred: shape (n,): the predicted values

    Returns:
        a number

    Example:
        mae(np.array([3.0, 5.0, 4.0, 8.0]), np.array([2.0, 7.0, 4.0, 6.0]))
        gives 1.25
    """
    raise NotImplementedError


def r_squared(y: np.ndarray, y_pred: np.ndarray) -> float:
    """Find R², which compares the model with always predicting the mean of y.
    It is 1 for a perfect fit, and negative for one that is worse than the
    mean. y is never constant.

        R² = 1 - SSE / SST
        SSE = sum of (y[i] - y_pred[i])²
        SST = sum of (y[i] - mean of y)²

    Args:
        y: shape (n,): the observed values
        y_pred: shape (n,): the predicted values

    Returns:
        a number

    Example:
        r_squared(np.array([1.0, 3.0, 8.0]), np.array([2.0, 3.0, 6.0]))
        gives 0.8076923077
    """
    raise NotImplementedError


def lp_norm(v: np.ndarray, p: float) -> float:
    """Find the p-norm, a measure of a vector's length. p = 1 adds up the sizes
    of its entries, and p = 2 gives the ordinary distance.

        norm = (sum of |v[i]|^p)^(1/p), where ^ stands for a power

    Args:
        v: shape (n,): a vector, such as the residuals
        p: a finite number, at least 1, whole or not

    Returns:
        a number

    Example:
        lp_norm(np.array([3.0, -4.0]), 2.0)
        gives 5.0
    """
    raise NotImplementedError
