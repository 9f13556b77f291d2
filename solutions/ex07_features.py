"""Preparing features."""

import numpy as np


def standardize(X_train: np.ndarray, X: np.ndarray) -> np.ndarray:
    # Compare the values themselves: the computed deviation of equal floats need not be 0.
    is_constant = np.min(X_train, axis=0) == np.max(X_train, axis=0)
    deviation = np.where(is_constant, 1, np.std(X_train, axis=0))
    return (X - np.mean(X_train, axis=0)) / deviation


def polynomial_features(x: np.ndarray, degree: int) -> np.ndarray:
    x = x.astype(float)  # a power of an integer could overflow
    return np.column_stack([x**power for power in range(1, degree + 1)])


def add_interaction(X: np.ndarray, i: int, j: int) -> np.ndarray:
    return np.column_stack([X, X[:, i] * X[:, j]])


def one_hot(labels: np.ndarray, categories: list[str]) -> np.ndarray:
    if not np.all(np.isin(labels, categories)):
        raise ValueError("a label is not among the categories")
    return np.column_stack([labels == category for category in categories[1:]]).astype(int)
