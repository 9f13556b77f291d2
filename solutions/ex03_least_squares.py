"""Least squares."""

import numpy as np


def fit_line(x: np.ndarray, y: np.ndarray) -> tuple[float, float]:
    # Compare the values themselves: the computed spread of equal floats need not be 0.
    if np.min(x) == np.max(x):
        raise ValueError("all x are equal, so no one line is best")
    dx = x - np.mean(x)
    dy = y - np.mean(y)
    w = np.sum(dx * dy) / np.sum(dx**2)
    b = np.mean(y) - w * np.mean(x)
    return b, w


def design_matrix(X: np.ndarray) -> np.ndarray:
    return np.column_stack([np.ones(len(X)), X])


def normal_equations(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    A = design_matrix(X)
    return A.T @ A, A.T @ y


def solve_normal_equations(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    matrix, side = normal_equations(X, y)
    return np.linalg.solve(matrix, side)
