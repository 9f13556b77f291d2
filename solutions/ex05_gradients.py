"""Gradients and descent."""

import numpy as np


def mse_gradient(X: np.ndarray, y: np.ndarray, b: float, w: np.ndarray) -> tuple[float, np.ndarray]:
    r = y - (b + X @ w)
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
    losses = [np.mean((y - (b + X @ w)) ** 2)]
    for _ in range(steps):
        b, w = gradient_step(X, y, b, w, lr)
        losses.append(np.mean((y - (b + X @ w)) ** 2))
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
    A = np.column_stack([np.ones(len(X)), X])
    hessian = 2 / len(A) * (A.T @ A)
    return 2 / np.max(np.linalg.eigvalsh(hessian))
