"""Preparing features.

Replace each `raise NotImplementedError` with your answer, then run `linreg
check`. You may use NumPy, the standard library and your other answers. To use
an answer from another file, import it from there.

An array may hold floats or integers, and indices start at 0. Return your
result without rounding it, and leave the arguments unchanged. A list will do
for an array, but the shape must be right: (n, 1) is not (n,).
"""

import numpy as np


def standardize(X_train: np.ndarray, X: np.ndarray) -> np.ndarray:
    """Scale each column of X by the mean and the standard deviation of that
    column in X_train. The deviation divides by n, not by n - 1. If a training
    column is constant, only subtract its mean. Add no small number to the
    deviation.

        result[i, j] = (X[i, j] - mean[j]) / deviation[j]

    Args:
        X_train: shape (n, d): the training rows
        X: shape (m, d): the rows to scale

    Returns:
        shape (m, d): the scaled rows

    Example:
        standardize(
            np.array([[1.0, 10.0], [5.0, 30.0]]),  # X_train
            np.array([[3.0, 40.0], [7.0, 0.0], [4.0, 20.0]]),  # X
        )
        gives [[0.0, 2.0], [2.0, -2.0], [0.5, 0.0]]
    """
    raise NotImplementedError


def polynomial_features(x: np.ndarray, degree: int) -> np.ndarray:
    """Make a column for each power of x, from 1 up to degree, so that a linear
    model can fit a curve. Leave out the column of ones.

        row i = [x[i], x[i]², x[i]³, ...]

    Args:
        x: shape (n,): the feature's values
        degree: the highest power, at least 1

    Returns:
        shape (n, degree): the lowest power first

    Example:
        polynomial_features(np.array([2.0, 3.0]), 3)
        gives [[2.0, 4.0, 8.0], [3.0, 9.0, 27.0]]
    """
    raise NotImplementedError


def add_interaction(X: np.ndarray, i: int, j: int) -> np.ndarray:
    """Append an interaction to X: a new last column that is column i times
    column j, row by row. i may equal j.

    Args:
        X: shape (n, d): n rows of d features, no ones
        i: a column's index, counted from 0
        j: a column's index, counted from 0

    Returns:
        shape (n, d + 1): X, then the new column

    Example:
        add_interaction(np.array([[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]), 0, 2)
        gives [[1.0, 2.0, 3.0, 3.0], [4.0, 5.0, 6.0, 24.0]]
    """
    raise NotImplementedError


def one_hot(labels: np.ndarray, categories: list[str]) -> np.ndarray:
    """Turn labels into columns of 0 and 1: one for each category but the
    first, in the order of categories. A row has a 1 in its label's column. The
    baseline has no column, so its rows are all 0. If a label is not in
    categories, raise ValueError.

    Args:
        labels: shape (n,): a string for each row
        categories: the k known labels, at least 2; the first is the
            baseline

    Returns:
        shape (n, k - 1), of 0 and 1

    Example:
        one_hot(
            np.array(['bus', 'walk', 'car', 'bus']),  # labels
            ['walk', 'car', 'bus'],  # categories
        )
        gives [[0, 1], [0, 0], [1, 0], [0, 1]]
    """
    raise NotImplementedError
