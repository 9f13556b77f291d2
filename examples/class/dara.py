"""A made-up submission: unfinished, with loops."""

import numpy as np


def predict_line(x, b, w):
    return b + w * x


def predict(X, b, w):
    return b + X @ w


def residuals(y, y_pred):
    return y - y_pred


def rescale_slope(w, factor):
    return w / factor


def sse(y, y_pred):
    total = 0
    for i in range(len(y)):
        total += (y[i] - y_pred[i]) ** 2
    return total


def mse(y, y_pred):
    return sse(y, y_pred) / len(y)


def rmse(y, y_pred):
    return np.sqrt(mse(y, y_pred))


def mae(y, y_pred):
    total = 0
    for i in range(len(y)):
        total += abs(y[i] - y_pred[i])
        return total / len(y)


def fit_line(x, y):
    raise NotImplementedError
