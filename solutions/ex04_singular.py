"""When there are many solutions."""

import numpy as np


def has_unique_solution(X: np.ndarray) -> bool:
    A = np.column_stack([np.ones(len(X)), X])
    return np.linalg.matrix_rank(A) == A.shape[1]


def least_squares(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    A = np.column_stack([np.ones(len(X)), X])
    return np.linalg.lstsq(A, y, rcond=None)[0]


def minimum_norm_solution(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    A = np.column_stack([np.ones(len(X)), X])
    return np.linalg.pinv(A) @ y


def is_least_squares_solution(X: np.ndarray, y: np.ndarray, theta: np.ndarray) -> bool:
    A = np.column_stack([np.ones(len(X)), X])
    return np.allclose(A.T @ A @ theta, A.T @ y)


def null_directions(X: np.ndarray) -> np.ndarray:
    A = np.column_stack([np.ones(len(X)), X])
    _, _, directions = np.linalg.svd(A)
    return directions[np.linalg.matrix_rank(A) :]


def ridge(X: np.ndarray, y: np.ndarray, alpha: float) -> np.ndarray:
    A = np.column_stack([np.ones(len(X)), X])
    penalty = alpha * np.eye(A.shape[1])
    penalty[0, 0] = 0  # the intercept goes free
    return np.linalg.solve(A.T @ A + penalty, A.T @ y)
