"""Gradients and descent.

Replace each `raise NotImplementedError` with your answer, then run `linreg
check`. You may use NumPy, the standard library and your other answers. To use
an answer from another file, import it from there.

An array may hold floats or integers, and indices start at 0. Return your
result without rounding it, and leave the arguments unchanged. A list will do
for an array, but the shape must be right: (n, 1) is not (n,).
"""

import numpy as np


def mse_gradient(
    X: np.ndarray, y: np.ndarray, b: float, w: np.ndarray
) -> tuple[float, np.ndarray]:
    """Find the gradient of the MSE: how fast it changes with b, and with each
    weight.

        r[i] = y[i] - (b + w[0] * X[i, 0] + ... + w[d-1] * X[i, d-1])
        db = -(2/n) * sum of r[i]
        dw[j] = -(2/n) * sum of r[i] * X[i, j]

    Args:
        X: shape (n, d): n rows of d features, no ones
        y: shape (n,): the observed values
        b: the intercept
        w: shape (d,): a weight for each feature

    Returns:
        (db, dw): a number, and an array of shape (d,)

    Example:
        mse_gradient(
            np.array([[1.0], [3.0]]),  # X
            np.array([4.0, 5.0]),  # y
            1.0,  # b
            np.array([2.0]),  # w
        )
        gives (1.0, [5.0])
    """
    raise NotImplementedError


def half_mse_gradient(
    X: np.ndarray, y: np.ndarray, b: float, w: np.ndarray
) -> tuple[float, np.ndarray]:
    """Find the gradient of MSE/2, the loss that many textbooks use. It has the
    same minimum as the MSE.

        r[i] = y[i] - (b + w[0] * X[i, 0] + ... + w[d-1] * X[i, d-1])
        loss = (1/(2n)) * sum of r[i]²

    Args:
        X: shape (n, d): n rows of d features, no ones
        y: shape (n,): the observed values
        b: the intercept
        w: shape (d,): a weight for each feature

    Returns:
        (db, dw): a number, and an array of shape (d,)

    Example:
        half_mse_gradient(
            np.array([[1.0], [3.0]]),  # X
            np.array([4.0, 5.0]),  # y
            1.0,  # b
            np.array([2.0]),  # w
        )
        gives (0.5, [2.5])
    """
    raise NotImplementedError


def gradient_step(
    X: np.ndarray, y: np.ndarray, b: float, w: np.ndarray, lr: float
) -> tuple[float, np.ndarray]:
    """Take one step of gradient descent on the MSE. Find both db and dw, as in
    mse_gradient, before you move either b or w.

        new b = b - lr * db
        new w = w - lr * dw

    Args:
        X: shape (n, d): n rows of d features, no ones
        y: shape (n,): the observed values
        b: the intercept
        w: shape (d,): a weight for each feature
        lr: the learning rate

    Returns:
        (b, w): the new intercept, a number, and the new weights, of shape
            (d,)

    Example:
        gradient_step(
            np.array([[1.0], [3.0]]),  # X
            np.array([4.0, 5.0]),  # y
            1.0,  # b
            np.array([2.0]),  # w
            0.1,  # lr
        )
        gives (0.9, [1.5])
    """
    raise NotImplementedError


def gradient_descent(
    X: np.ndarray,
    y: np.ndarray,
    b: float,
    w: np.ndarray,
    lr: float,
    steps: int,
) -> tuple[float, np.ndarray, list[float]]:
    """Take the given number of steps of gradient descent on the MSE, as in
    gradient_step. Record the MSE at the start, and after each step. Take every
    step, even if the loss rises.

    Args:
        X: shape (n, d): n rows of d features, no ones
        y: shape (n,): the observed values
        b: the intercept
        w: shape (d,): a weight for each feature
        lr: the learning rate
        steps: how many steps to take; may be 0

    Returns:
        (b, w, losses): the last intercept and weights, and the steps + 1
            losses

    Example:
        gradient_descent(
            np.array([[1.0], [3.0]]),  # X
            np.array([4.0, 5.0]),  # y
            1.0,  # b
            np.array([2.0]),  # w
            0.1,  # lr
            2,  # steps
        )
        gives (1.02, [1.54], [2.5, 1.36, 1.2416])
    """
    raise NotImplementedError


def descend_until(
    X: np.ndarray,
    y: np.ndarray,
    b: float,
    w: np.ndarray,
    lr: float,
    tol: float,
    max_steps: int,
) -> tuple[float, np.ndarray, int]:
    """Descend the MSE, as in gradient_step, until it is flat. Before each
    step, find the gradient's norm. If that is at most tol, stop without taking
    the step. Stop also when you have taken max_steps steps.

        norm = square root of (db² + dw[0]² + ... + dw[d-1]²)

    Args:
        X: shape (n, d): n rows of d features, no ones
        y: shape (n,): the observed values
        b: the intercept
        w: shape (d,): a weight for each feature
        lr: the learning rate
        tol: a gradient this short counts as flat
        max_steps: the most steps to take; may be 0

    Returns:
        (b, w, steps_taken): the last intercept and weights, and how many
            steps you took

    Example:
        descend_until(
            np.array([[1.0], [3.0]]),  # X
            np.array([4.0, 5.0]),  # y
            1.0,  # b
            np.array([2.0]),  # w
            0.1,  # lr
            1.5,  # tol
            10,  # max_steps
        )
        gives (0.9, [1.5], 1)
    """
    raise NotImplementedError


def max_learning_rate(X: np.ndarray) -> float:
    """Find the learning rate above which gradient descent on the MSE diverges.
    It depends on the loss's steepest curvature: the largest eigenvalue of its
    Hessian H. A is X with a column of ones in front.

        H = (2/n) * AᵀA
        limit = 2 / (largest eigenvalue of H)

    Args:
        X: shape (n, d): n rows of d features, no ones

    Returns:
        a number

    Example:
        max_learning_rate(np.array([[-2.0], [2.0]]))
        gives 0.25
    """
    raise NotImplementedError
