"""Predictions and residuals."""

import numpy as np


def predict_line(x: np.ndarray, b: float, w: float) -> np.ndarray:
    return b + w * x


def predict(X: np.ndarray, b: float, w: np.ndarray) -> np.ndarray:
    return b + X @ w


def residuals(y: np.ndarray, y_pred: np.ndarray) -> np.ndarray:
    return y - y_pred


def rescale_slope(w: float, factor: float) -> float:
    return w / factor
