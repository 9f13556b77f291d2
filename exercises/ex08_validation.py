"""Validating a model.

Replace each `raise NotImplementedError` with your answer, then run `linreg
check`. You may use NumPy, the standard library and your other answers. To use
an answer from another file, import it from there.

An array may hold floats or integers, and indices start at 0. Return your
result without rounding it, and leave the arguments unchanged. A list will do
for an array, but the shape must be right: (n, 1) is not (n,).
"""

import numpy as np


def time_split(
    times: np.ndarray, n_test: int
) -> tuple[np.ndarray, np.ndarray]:
    """Split the rows by time, so that a model is tested on its future. The
    n_test latest rows are the test set, and all others the training set.
    Return row numbers, counted from 0.

    Args:
        times: shape (n,): each row's time; distinct, unsorted
        n_test: how many rows to test on, from 1 to n - 1

    Returns:
        (train, test): two arrays of row indices, each in any order

    Example:
        time_split(np.array([30.0, 10.0, 50.0, 20.0, 40.0]), 2)
        gives ([0, 1, 3], [2, 4])
    """
    raise NotImplementedError


def group_split(
    groups: np.ndarray, test_groups: list[str]
) -> tuple[np.ndarray, np.ndarray]:
    """Split the rows by group, so that no group is on both sides. The rows
    whose group is in test_groups are the test set, and all others the training
    set. Return row numbers, counted from 0.

    Args:
        groups: shape (n,): each row's group, a string
        test_groups: the groups to test on; some may not occur

    Returns:
        (train, test): two arrays of row indices, each in any order

    Example:
        group_split(np.array(['ann', 'bo', 'ann', 'cy', 'bo']), ['bo'])
        gives ([0, 2, 3], [1, 4])
    """
    raise NotImplementedError


def holdout_mse(
    X_train: np.ndarray,
    y_train: np.ndarray,
    X_test: np.ndarray,
    y_test: np.ndarray,
) -> float:
    """Measure a model on rows that it has not seen. Fit an intercept and
    weights to the training rows by least squares; there is just one solution.
    Then return the MSE of that model's predictions for the test rows.

    Args:
        X_train: shape (n, d): the training rows
        y_train: shape (n,): their observed values
        X_test: shape (m, d): the test rows
        y_test: shape (m,): their observed values

    Returns:
        a number

    Example:
        holdout_mse(
            np.array([[0.0], [1.0], [2.0]]),  # X_train
            np.array([1.0, 3.0, 5.0]),  # y_train
            np.array([[3.0], [4.0]]),  # X_test
            np.array([8.0, 6.0]),  # y_test
        )
        gives 5.0
    """
    raise NotImplementedError


def is_extrapolation(X_train: np.ndarray, X: np.ndarray) -> np.ndarray:
    """Flag the rows of X at which a prediction would be an extrapolation: some
    feature lies below that feature's least value in X_train, or above its
    greatest. The ends of the range count as inside.

    Args:
        X_train: shape (n, d): the training rows
        X: shape (m, d): the rows to judge

    Returns:
        shape (m,): True or False for each row of X

    Example:
        is_extrapolation(
            np.array([[1.0, 10.0], [3.0, 20.0]]),  # X_train
            np.array([[2.0, 15.0], [3.0, 10.0], [2.0, 5.0]]),  # X
        )
        gives [False, False, True]
    """
    raise NotImplementedError


def mean_residual_by_group(
    y: np.ndarray, y_pred: np.ndarray, groups: np.ndarray
) -> dict[str, float]:
    """Find the mean residual, y - y_pred, of each group. A model can be right
    on average, and yet too high for one group and too low for another.

    Args:
        y: shape (n,): the observed values
        y_pred: shape (n,): the predicted values
        groups: shape (n,): each row's group, a string

    Returns:
        a dict from each group to its mean residual

    Example:
        mean_residual_by_group(
            np.array([5.0, 3.0, 9.0]),  # y
            np.array([4.0, 6.0, 6.0]),  # y_pred
            np.array(['ann', 'bo', 'ann']),  # groups
        )
        gives {'ann': 2.0, 'bo': -3.0}
    """
    raise NotImplementedError
