"""What NumPy and Python do on first use, done once in the template and not in every child."""

import numpy as np

from grader.runner.calls import perform
from grader.runner.protocol import Call


def warm_up() -> None:
    """Loads lazy modules, binds library symbols, and fills the caches that choose each loop."""
    for table in ([[1.0, 2.0], [3.0, 5.0], [4.0, 4.0]], [[1, 2], [3, 5], [4, 4]]) * 10:
        perform(_use_numpy, Call("", "", [table], [True]))


def _use_numpy(table: np.ndarray) -> object:
    column, names = table[:, 0], np.array(["a", "b"])
    wide = np.column_stack([np.ones(len(table)), table])
    square, floats = wide.T @ wide, column * 0.5
    return [
        *(each(table, axis=0) for each in (np.sum, np.mean, np.std, np.min, np.max, np.median)),
        *(each(square) for each in (np.linalg.inv, np.linalg.pinv, np.linalg.eigvalsh)),
        *(each(square) for each in (np.linalg.matrix_rank, np.linalg.norm, np.linalg.svd)),
        *(each(column) for each in (np.abs, np.sqrt, np.unique, np.argsort, np.flatnonzero)),
        *(each(column, floats) for each in (np.subtract, np.divide, np.power, np.dot, np.allclose)),
        np.linalg.solve(square, floats),
        np.linalg.lstsq(wide, column, rcond=None),
        np.polynomial.polynomial.polyvander(floats, 2),
        np.where(np.isin(names, ["a"]) | (names == "b"), 1.0, 0.0).any(),
    ]
