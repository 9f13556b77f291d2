"""Predictions and residuals.

Replace each `raise NotImplementedError` with your answer, then run `linreg
check`. You may use NumPy, the standard library and your other answers. To use
an answer from another file, import it from there.

An array may hold floats or integers, and indices start at 0. Return your
result without rounding it, and leave the arguments unchanged. A list will do
for an array, but the shape must be right: (n, 1) is not (n,).
"""

import numpy as np


def predict_line(x: np.ndarray, b: float, w: float) -> np.ndarray:
    """Predict with a straight line, at every value of x.

        y_pred[i] = b + w * x[i]

    Args:
        x: shape (n,): the feature's values
        b: the intercept
        w: the slope

    Returns:
        shape (n,): a prediction for each row

    Example:
        predict_line(np.array([1.0, 2.0, 4.0]), 3.0, 2.0)
        gives [5.0, 7.0, 11.0]
    """
    raise NotImplementedError


def predict(X: np.ndarray, b: float, w: np.ndarray) -> np.ndarray:
    """Predict from several features, for every row of X.

        y_pred[i] = b + w[0] * X[i, 0] + ... + w[d-1] * X[i, d-1]

    Args:
        X: shape (n, d): n rows of d features, no ones
        b: the intercept
        w: shape (d,): a weight for each feature

    Returns:
        shape (n,): a prediction for each row

    Example:
        predict(
            np.array([[1.0, 2.0], [3.0, 0.0], [0.0, 1.0]]),  # X
            1.0,  # b
            np.array([2.0, 3.0]),  # w
        )
        gives [9.0, 7.0, 4.0]
    """
    raise NotImplementedError


def residuals(y: np.ndarray, y_pred: np.ndarray) -> np.ndarray:
    """Find each row's residual: how far the observed value lies above the
    prediction.

        residual[i] = y[i] - y_pred[i]

    Args:
        y: shape (n,): the observed values
        y_pred: shape (n,): the predicted values

    Returns:
        shape (n,): a residual for each row

    Example:
        residuals(np.array([3.0, 5.0, 4.0]), np.array([2.0, 7.0, 4.0]))
        gives [1.0, -2.0, 0.0]
    """
    raise NotImplementedError


def rescale_slope(w: float, factor: float) -> float:
    """Find the slope for a change of units. Every x is multiplied by factor,
    as when kilometres become metres. The new slope must give the same
    predictions as w gave before. The intercept stays as it is.

    Args:
        w: the slope
        factor: what every x is multiplied by; never 0

    Returns:
        a number

    Example:
        rescale_slope(2.0, 1000.0)
        gives 0.002
    """
    raise NotImplementedError
