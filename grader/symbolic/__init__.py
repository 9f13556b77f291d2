"""The model, its loss, and all that SymPy derives from them.

Importing this package does not import SymPy: the first use of a name does.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from grader.symbolic.regression import Regression, design_matrix, predictions, residuals, step
    from grader.symbolic.systems import eigenvalues, solve

__all__ = [
    "Regression",
    "design_matrix",
    "eigenvalues",
    "predictions",
    "residuals",
    "solve",
    "step",
]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(name)
    globals()[name] = getattr(import_module("grader.symbolic.regression"), name)
    return globals()[name]
