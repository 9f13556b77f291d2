"""Gradients and descent."""

import numpy as np
from ex01_residuals import predict
from ex02_metrics import mse
from ex03_least_squares import design_matrix


def mse_gradient(X: np.ndarray, y: np.ndarray, b: float, w: np.ndarray) -> tuple[float, np.ndarray]:
    r = y - predict(X, b, w)
    return -2 * np.mean(r), -2 * (X.T @ r) / len(y)


def half_mse_gradient(
    X: np.ndarray, y: np.ndarray, b: float, w: np.ndarray
) -> tuple[float, np.ndarray]:
    db, dw = mse_gradient(X, y, b, w)
    return db / 2, dw / 2


def gradient_step(
    X: np.ndarray, y: np.ndarray, b: float, w: np.ndarray, lr: float
) -> tuple[float, np.ndarray]:
    db, dw = mse_gradient(X, y, b, w)
    return b - lr * db, w - lr * dw


def gradient_descent(
    X: np.ndarray, y: np.ndarray, b: float, w: np.ndarray, lr: float, steps: int
) -> tuple[float, np.ndarray, list[float]]:
    losses = [mse(y, predict(X, b, w))]
    for _ in range(steps):
        b, w = gradient_step(X, y, b, w, lr)
        losses.append(mse(y, predict(X, b, w)))
    return b, w, losses


def descend_until(
    X: np.ndarray, y: np.ndarray, b: float, w: np.ndarray, lr: float, tol: float, max_steps: int
) -> tuple[float, np.ndarray, int]:
    for taken in range(max_steps):
        db, dw = mse_gradient(X, y, b, w)
        if np.sqrt(db**2 + np.sum(dw**2)) <= tol:
            return b, w, taken
        b, w = b - lr * db, w - lr * dw
    return b, w, max_steps


def max_learning_rate(X: np.ndarray) -> float:
    A = design_matrix(X)
    hessian = 2 / len(A) * (A.T @ A)
    return 2 / np.max(np.linalg.eigvalsh(hessian))
