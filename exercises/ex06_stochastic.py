"""Stochastic descent.

Replace each `raise NotImplementedError` with your answer, then run `linreg
check`. You may use NumPy, the standard library and your other answers. To use
an answer from another file, import it from there.

An array may hold floats or integers, and indices start at 0. Return your
result without rounding it, and leave the arguments unchanged. A list will do
for an array, but the shape must be right: (n, 1) is not (n,).
"""

import numpy as np


def sgd(
    X: np.ndarray,
    y: np.ndarray,
    b: float,
    w: np.ndarray,
    lr: float,
    order: np.ndarray,
) -> tuple[float, np.ndarray]:
    """Run stochastic gradient descent. For each index i in order, take one
    step on the squared error of that row alone. Its gradient keeps the 2, and
    is not divided by n.

        r = y[i] - (b + w[0] * X[i, 0] + ... + w[d-1] * X[i, d-1])
        db = -2 * r,  dw[j] = -2 * r * X[i, j]
        new b = b - lr * db,  new w = w - lr * dw

    Args:
        X: shape (n, d): n rows of d features, no ones
        y: shape (n,): the observed values
        b: the intercept
        w: shape (d,): a weight for each feature
        lr: the learning rate
        order: row indices, at least one; a row may repeat, and counts each
            time, or be absent

    Returns:
        (b, w): the new intercept, a number, and the new weights, of shape
            (d,)

    Example:
        sgd(
            np.array([[1.0], [2.0], [3.0]]),  # X
            np.array([4.0, 4.0, 9.0]),  # y
            1.0,  # b
            np.array([2.0]),  # w
            0.1,  # lr
            np.array([1, 0]),  # order
        )
        gives (1.12, [1.92])
    """
    raise NotImplementedError


def minibatch_gd(
    X: np.ndarray,
    y: np.ndarray,
    b: float,
    w: np.ndarray,
    lr: float,
    order: np.ndarray,
    batch_size: int,
) -> tuple[float, np.ndarray]:
    """Run mini-batch gradient descent. Cut order into consecutive slices of
    batch_size indices. For each slice, take one step on the MSE of those rows,
    as in gradient_step. A short last slice counts too, and is averaged over
    its own size.

    Args:
        X: shape (n, d): n rows of d features, no ones
        y: shape (n,): the observed values
        b: the intercept
        w: shape (d,): a weight for each feature
        lr: the learning rate
        order: row indices, at least one; a row may repeat, and counts each
            time, or be absent
        batch_size: how many indices make a batch

    Returns:
        (b, w): the new intercept, a number, and the new weights, of shape
            (d,)

    Example:
        minibatch_gd(
            np.array([[1.0], [2.0], [3.0]]),  # X
            np.array([4.0, 4.0, 9.0]),  # y
            1.0,  # b
            np.array([2.0]),  # w
            0.1,  # lr
            np.array([2, 0, 1]),  # order
            2,  # batch_size
        )
        gives (0.76, [1.62])
    """
    raise NotImplementedError


def sag(
    X: np.ndarray,
    y: np.ndarray,
    b: float,
    w: np.ndarray,
    lr: float,
    order: np.ndarray,
) -> tuple[float, np.ndarray]:
    """Run stochastic average gradient (SAG), which remembers each row's latest
    gradient. For each index i in order, find row i's gradient at the current b
    and w, as in sgd, and store it in place of that row's old one. Then take a
    step against the mean of the stored gradients, over the distinct rows seen
    so far, this one included.

    Args:
        X: shape (n, d): n rows of d features, no ones
        y: shape (n,): the observed values
        b: the intercept
        w: shape (d,): a weight for each feature
        lr: the learning rate
        order: row indices, at least one; a row may repeat, and counts each
            time, or be absent

    Returns:
        (b, w): the new intercept, a number, and the new weights, of shape
            (d,)

    Example:
        sag(
            np.array([[1.0], [2.0], [3.0]]),  # X
            np.array([4.0, 4.0, 9.0]),  # y
            1.0,  # b
            np.array([2.0]),  # w
            0.1,  # lr
            np.array([1, 0, 1]),  # order
        )
        gives (1.022, [1.724])
    """
    raise NotImplementedError
