"""Measuring the error."""

import numpy as np


def sse(y: np.ndarray, y_pred: np.ndarray) -> float:
    return np.sum((y - y_pred) ** 2)


def mse(y: np.ndarray, y_pred: np.ndarray) -> float:
    return np.mean((y - y_pred) ** 2)


def rmse(y: np.ndarray, y_pred: np.ndarray) -> float:
    return np.sqrt(mse(y, y_pred))


def mae(y: np.ndarray, y_pred: np.ndarray) -> float:
    return np.mean(np.abs(y - y_pred))


def r_squared(y: np.ndarray, y_pred: np.ndarray) -> float:
    sst = np.sum((y - np.mean(y)) ** 2)
    return 1 - sse(y, y_pred) / sst


def lp_norm(v: np.ndarray, p: float) -> float:
    sizes = np.abs(v).astype(float)  # a power of an integer could overflow
    return np.sum(sizes**p) ** (1 / p)
