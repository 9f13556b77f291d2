"""A made-up submission: three slips, one of which spreads."""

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
    return np.sum((y - y_pred) ** 2)


def mse(y, y_pred):
    return np.sum((y - y_pred) ** 2)


def rmse(y, y_pred):
    return np.sqrt(mse(y, y_pred))


def mae(y, y_pred):
    return np.mean(np.abs(y - y_pred))


def r_squared(y, y_pred):
    sst = np.sum((y - np.mean(y)) ** 2)
    return 1 - sse(y, y_pred) / sst


def lp_norm(v, p):
    sizes = np.abs(v).astype(float)
    return np.sum(sizes**p) ** (1 / p)


def fit_line(x, y):
    if np.min(x) == np.max(x):
        raise ValueError("all x are equal, so no one line is best")
    dx = x - np.mean(x)
    dy = y - np.mean(y)
    w = np.sum(dx * dy) / np.sum(dx**2)
    b = np.mean(y) - w * np.mean(x)
    return (b, w)


def design_matrix(X):
    return np.column_stack([np.ones(len(X)), X])


def normal_equations(X, y):
    A = design_matrix(X)
    return (A.T @ A, A.T @ y)


def solve_normal_equations(X, y):
    matrix, side = normal_equations(X, y)
    return np.linalg.solve(matrix, side)


def has_unique_solution(X):
    A = design_matrix(X)
    return np.linalg.matrix_rank(A) == A.shape[1]


def least_squares(X, y):
    A = design_matrix(X)
    return np.linalg.inv(A.T @ A) @ A.T @ y


def minimum_norm_solution(X, y):
    return np.linalg.pinv(design_matrix(X)) @ y


def is_least_squares_solution(X, y, theta):
    matrix, side = normal_equations(X, y)
    return np.allclose(matrix @ theta, side)


def null_directions(X):
    A = design_matrix(X)
    _, _, directions = np.linalg.svd(A)
    return directions[np.linalg.matrix_rank(A) :]


def ridge(X, y, alpha):
    matrix, side = normal_equations(X, y)
    penalty = alpha * np.eye(len(side))
    penalty[0, 0] = 0
    return np.linalg.solve(matrix + penalty, side)


def mse_gradient(X, y, b, w):
    r = y - predict(X, b, w)
    return (-2 * np.mean(r), -2 * (X.T @ r) / len(y))


def half_mse_gradient(X, y, b, w):
    db, dw = mse_gradient(X, y, b, w)
    return (db / 2, dw / 2)


def gradient_step(X, y, b, w, lr):
    db, dw = mse_gradient(X, y, b, w)
    return (b - lr * db, w - lr * dw)


def gradient_descent(X, y, b, w, lr, steps):
    losses = [mse(y, predict(X, b, w))]
    for _ in range(steps):
        b, w = gradient_step(X, y, b, w, lr)
        losses.append(mse(y, predict(X, b, w)))
    return (b, w, losses)


def descend_until(X, y, b, w, lr, tol, max_steps):
    for taken in range(max_steps):
        db, dw = mse_gradient(X, y, b, w)
        if np.sqrt(db**2 + np.sum(dw**2)) <= tol:
            return (b, w, taken)
        b, w = (b - lr * db, w - lr * dw)
    return (b, w, max_steps)


def max_learning_rate(X):
    A = design_matrix(X)
    hessian = 2 / len(A) * (A.T @ A)
    return 2 / np.max(np.linalg.eigvalsh(hessian))


def sgd(X, y, b, w, lr, order):
    for i in order:
        r = y[i] - (b + X[i] @ w)
        b += lr * 2 * r
        w += lr * 2 * r * X[i]
    return b, w


def minibatch_gd(X, y, b, w, lr, order, batch_size):
    for start in range(0, len(order), batch_size):
        rows = order[start : start + batch_size]
        b, w = gradient_step(X[rows], y[rows], b, w, lr)
    return (b, w)


def sag(X, y, b, w, lr, order):
    stored_db, stored_dw = ({}, {})
    for i in order:
        r = y[i] - (b + X[i] @ w)
        stored_db[i], stored_dw[i] = (-2 * r, -2 * r * X[i])
        seen = len(stored_db)
        b = b - lr * sum(stored_db.values()) / seen
        w = w - lr * sum(stored_dw.values()) / seen
    return (b, w)


def standardize(X_train, X):
    is_constant = np.min(X_train, axis=0) == np.max(X_train, axis=0)
    deviation = np.where(is_constant, 1, np.std(X_train, axis=0))
    return (X - np.mean(X_train, axis=0)) / deviation


def polynomial_features(x, degree):
    x = x.astype(float)
    return np.column_stack([x**power for power in range(1, degree + 1)])


def add_interaction(X, i, j):
    return np.column_stack([X, X[:, i] * X[:, j]])


def one_hot(labels, categories):
    if not np.all(np.isin(labels, categories)):
        raise ValueError("a label is not among the categories")
    return np.column_stack([labels == category for category in categories[1:]]).astype(int)


def time_split(times, n_test):
    earliest_first = np.argsort(times)
    return (earliest_first[:-n_test], earliest_first[-n_test:])


def group_split(groups, test_groups):
    in_test = np.isin(groups, test_groups)
    return (np.flatnonzero(~in_test), np.flatnonzero(in_test))


def holdout_mse(X_train, y_train, X_test, y_test):
    theta = solve_normal_equations(X_train, y_train)
    return mse(y_test, predict(X_test, theta[0], theta[1:]))


def is_extrapolation(X_train, X):
    below = np.min(X_train, axis=0) > X
    above = np.max(X_train, axis=0) < X
    return np.any(below | above, axis=1)


def mean_residual_by_group(y, y_pred, groups):
    r = y - y_pred
    return {str(group): np.mean(r[groups == group]) for group in np.unique(groups)}
