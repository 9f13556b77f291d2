"""Stochastic descent."""

import numpy as np


def sgd(
    X: np.ndarray, y: np.ndarray, b: float, w: np.ndarray, lr: float, order: np.ndarray
) -> tuple[float, np.ndarray]:
    for i in order:
        r = y[i] - (b + X[i] @ w)
        b, w = b + lr * 2 * r, w + lr * 2 * r * X[i]
    return b, w


def minibatch_gd(
    X: np.ndarray,
    y: np.ndarray,
    b: float,
    w: np.ndarray,
    lr: float,
    order: np.ndarray,
    batch_size: int,
) -> tuple[float, np.ndarray]:
    for start in range(0, len(order), batch_size):
        rows = order[start : start + batch_size]
        r = y[rows] - (b + X[rows] @ w)
        db, dw = -2 * np.mean(r), -2 * (X[rows].T @ r) / len(rows)
        b, w = b - lr * db, w - lr * dw
    return b, w


def sag(
    X: np.ndarray, y: np.ndarray, b: float, w: np.ndarray, lr: float, order: np.ndarray
) -> tuple[float, np.ndarray]:
    stored_db, stored_dw = {}, {}  # by row
    for i in order:
        r = y[i] - (b + X[i] @ w)
        stored_db[i], stored_dw[i] = -2 * r, -2 * r * X[i]
        seen = len(stored_db)
        b = b - lr * sum(stored_db.values()) / seen
        w = w - lr * sum(stored_dw.values()) / seen
    return b, w
