"""When there are many solutions."""

import numpy as np
from ex03_least_squares import design_matrix, normal_equations


def has_unique_solution(X: np.ndarray) -> bool:
    A = design_matrix(X)
    return np.linalg.matrix_rank(A) == A.shape[1]


def least_squares(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    return np.linalg.lstsq(design_matrix(X), y, rcond=None)[0]


def minimum_norm_solution(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    return np.linalg.pinv(design_matrix(X)) @ y


def is_least_squares_solution(X: np.ndarray, y: np.ndarray, theta: np.ndarray) -> bool:
    matrix, side = normal_equations(X, y)
    return np.allclose(matrix @ theta, side)


def null_directions(X: np.ndarray) -> np.ndarray:
    A = design_matrix(X)
    _, _, directions = np.linalg.svd(A)
    return directions[np.linalg.matrix_rank(A) :]


def ridge(X: np.ndarray, y: np.ndarray, alpha: float) -> np.ndarray:
    matrix, side = normal_equations(X, y)
    penalty = alpha * np.eye(len(side))
    penalty[0, 0] = 0  # the intercept goes free
    return np.linalg.solve(matrix + penalty, side)
