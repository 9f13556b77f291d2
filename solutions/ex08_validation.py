"""Validating a model."""

import numpy as np


def time_split(times: np.ndarray, n_test: int) -> tuple[np.ndarray, np.ndarray]:
    earliest_first = np.argsort(times)
    return earliest_first[:-n_test], earliest_first[-n_test:]


def group_split(groups: np.ndarray, test_groups: list[str]) -> tuple[np.ndarray, np.ndarray]:
    in_test = np.isin(groups, test_groups)
    return np.flatnonzero(~in_test), np.flatnonzero(in_test)


def holdout_mse(
    X_train: np.ndarray, y_train: np.ndarray, X_test: np.ndarray, y_test: np.ndarray
) -> float:
    A = np.column_stack([np.ones(len(X_train)), X_train])
    theta = np.linalg.solve(A.T @ A, A.T @ y_train)
    y_pred = theta[0] + X_test @ theta[1:]
    return np.mean((y_test - y_pred) ** 2)


def is_extrapolation(X_train: np.ndarray, X: np.ndarray) -> np.ndarray:
    below = np.min(X_train, axis=0) > X
    above = np.max(X_train, axis=0) < X
    return np.any(below | above, axis=1)


def mean_residual_by_group(
    y: np.ndarray, y_pred: np.ndarray, groups: np.ndarray
) -> dict[str, float]:
    r = y - y_pred
    return {str(group): np.mean(r[groups == group]) for group in np.unique(groups)}
