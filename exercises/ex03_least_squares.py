"""Least squares.

Replace each `raise NotImplementedError` with your answer, then run `linreg
check`. You may use NumPy, the standard library and your other answers. To use
an answer from another file, import it from there.

An array may hold floats or integers, and indices start at 0. Return your
result without rounding it, and leave the arguments unchanged. A list will do
for an array, but the shape must be right: (n, 1) is not (n,).
"""

import numpy as np


def fit_line(x: np.ndarray, y: np.ndarray) -> tuple[float, float]:
    """Fit the line with the least MSE. If all x are equal, no one line is
    best: raise ValueError.

        dx[i] = x[i] - mean of x,  dy[i] = y[i] - mean of y
        w = (sum of dx[i] * dy[i]) / (sum of dx[i]²)
        b = mean of y - w * mean of x

    Args:
        x: shape (n,): the feature's values
        y: shape (n,): the observed values

    Returns:
        (b, w): the intercept, then the slope

    Example:
        fit_line(np.array([0.0, 1.0, 2.0]), np.array([1.0, 2.0, 6.0]))
        gives (0.5, 2.5)
    """
    raise NotImplementedError


def design_matrix(X: np.ndarray) -> np.ndarray:
    """Build the design matrix A: a column of ones, then the columns of X. With
    theta = [b, w1, ..., wd], all the predictions are then A @ theta.

    Args:
        X: shape (n, d): n rows of d features, no ones

    Returns:
        shape (n, d + 1): the ones come first

    Example:
        design_matrix(np.array([[2.0, 3.0], [4.0, 5.0], [6.0, 8.0]]))
        gives [[1, 2.0, 3.0], [1, 4.0, 5.0], [1, 6.0, 8.0]]
    """
    raise NotImplementedError


def normal_equations(
    X: np.ndarray, y: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Set up the normal equations, which say that every partial derivative of
    the loss is 0. A is X with a column of ones in front, and Aᵀ is its
    transpose. Return both sides as they stand, not divided by n.

        (AᵀA) theta = Aᵀy

    Args:
        X: shape (n, d): n rows of d features, no ones
        y: shape (n,): the observed values

    Returns:
        (AᵀA, Aᵀy), of shapes (d + 1, d + 1) and (d + 1,)

    Example:
        normal_equations(
            np.array([[0.0], [1.0], [2.0]]),  # X
            np.array([1.0, 2.0, 6.0]),  # y
        )
        gives ([[3.0, 3.0], [3.0, 5.0]], [9.0, 14.0])
    """
    raise NotImplementedError


def solve_normal_equations(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Find the intercept and weights with the least MSE, by solving the normal
    equations. A is X with a column of ones in front. Here there is always just
    one solution.

        (AᵀA) theta = Aᵀy

    Args:
        X: shape (n, d): n rows of d features, no ones
        y: shape (n,): the observed values

    Returns:
        shape (d + 1,): theta = [b, w1, ..., wd], the intercept first

    Example:
        solve_normal_equations(
            np.array([[0.0], [1.0], [2.0]]),  # X
            np.array([1.0, 2.0, 6.0]),  # y
        )
        gives [0.5, 2.5]
    """
    raise NotImplementedError
