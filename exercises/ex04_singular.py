"""When there are many solutions.

Replace each `raise NotImplementedError` with your answer, then run `linreg
check`. You may use NumPy, the standard library and your other answers. To use
an answer from another file, import it from there.

An array may hold floats or integers, and indices start at 0. Return your
result without rounding it, and leave the arguments unchanged. A list will do
for an array, but the shape must be right: (n, 1) is not (n,).
"""

import numpy as np


def has_unique_solution(X: np.ndarray) -> bool:
    """Tell whether just one theta has the least MSE. That is so when A, which
    is X with a column of ones in front, has rank d + 1: no column is a
    combination of the others. There may be fewer than d + 1 rows, and a
    feature may be constant.

    Args:
        X: shape (n, d): n rows of d features, no ones

    Returns:
        True or False

    Example:
        has_unique_solution(np.array([[1.0, 3.0], [2.0, 4.0], [4.0, 6.0]]))
        gives False
    """
    raise NotImplementedError


def least_squares(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Find a theta with the least MSE, whatever the rank of the data. Where
    many are equally good, any one of them is right. A is X with a column of
    ones in front, and the predictions are A @ theta.

    Args:
        X: shape (n, d): n rows of d features, no ones
        y: shape (n,): the observed values

    Returns:
        shape (d + 1,): theta = [b, w1, ..., wd], the intercept first

    Example:
        least_squares(
            np.array([[1.0, 1.0], [2.0, 2.0], [3.0, 3.0]]),  # X
            np.array([3.0, 5.0, 7.0]),  # y
        )
        gives [1.0, 1.0, 1.0], or any other theta with the same loss
    """
    raise NotImplementedError


def minimum_norm_solution(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Of all the thetas with the least MSE, find the shortest. Its length is
    the square root of b² + w1² + ... + wd², so the intercept counts too. A is
    X with a column of ones in front, and may have any rank. The pseudo-inverse
    of A turns y into this theta.

    Args:
        X: shape (n, d): n rows of d features, no ones
        y: shape (n,): the observed values

    Returns:
        shape (d + 1,): theta = [b, w1, ..., wd], the intercept first

    Example:
        minimum_norm_solution(
            np.array([[1.0, 1.0], [2.0, 2.0], [3.0, 3.0]]),  # X
            np.array([3.0, 5.0, 7.0]),  # y
        )
        gives [1.0, 1.0, 1.0]
    """
    raise NotImplementedError


def is_least_squares_solution(
    X: np.ndarray, y: np.ndarray, theta: np.ndarray
) -> bool:
    """Tell whether theta has the least MSE, alone or as one of many. It does
    when it satisfies the normal equations, where A is X with a column of ones
    in front. Allow for rounding: theta is either right to about 15 digits, or
    far from right.

        (AᵀA) theta = Aᵀy

    Args:
        X: shape (n, d): n rows of d features, no ones
        y: shape (n,): the observed values
        theta: shape (d + 1,): the claim [b, w1, ..., wd]

    Returns:
        True or False

    Example:
        is_least_squares_solution(
            np.array([[1.0, 1.0], [2.0, 2.0], [3.0, 3.0]]),  # X
            np.array([3.0, 5.0, 7.0]),  # y
            np.array([1.0, 2.0, 0.0]),  # theta
        )
        gives True
    """
    raise NotImplementedError


def null_directions(X: np.ndarray) -> np.ndarray:
    """Find the directions in which theta can move without changing any
    prediction: the vectors v with A @ v = 0, where A is X with a column of
    ones in front. Return any basis of them, one vector in each row. There are
    k = d + 1 - (rank of A) rows.

    Args:
        X: shape (n, d): n rows of d features, no ones

    Returns:
        shape (k, d + 1); anything empty when k is 0

    Example:
        null_directions(np.array([[1.0, 3.0], [2.0, 4.0], [4.0, 6.0]]))
        gives [[-2.0, -1.0, 1.0]], or any other basis of the same
            directions
    """
    raise NotImplementedError


def ridge(X: np.ndarray, y: np.ndarray, alpha: float) -> np.ndarray:
    """Fit ridge regression, which has just one solution for any data. It
    minimises the SSE (a sum, not a mean) plus a penalty on the weights. The
    intercept is not penalised. Below, A is X with a column of ones in front,
    and D is the identity matrix with a 0 in its top left corner.

        loss = SSE + alpha * (w1² + ... + wd²)
        (AᵀA + alpha * D) theta = Aᵀy

    Args:
        X: shape (n, d): n rows of d features, no ones
        y: shape (n,): the observed values
        alpha: the penalty's strength, above 0

    Returns:
        shape (d + 1,): theta = [b, w1, ..., wd], the intercept first

    Example:
        ridge(
            np.array([[1.0, 1.0], [2.0, 2.0], [3.0, 3.0]]),  # X
            np.array([3.0, 5.0, 7.0]),  # y
            4.0,  # alpha
        )
        gives [3.0, 0.5, 0.5]
    """
    raise NotImplementedError
