"""The names of ruled-out calls: from what an instructor types to what Python calls them."""

import re
import warnings
from importlib import import_module
from importlib.util import find_spec

from grader.errors import suggestion

_NICKNAMES = {
    "np": "numpy",
    "pd": "pandas",
    "sp": "scipy",
    "sm": "statsmodels.api",
    "tf": "tensorflow",
    "pytorch": "torch",
    "scikit-learn": "sklearn",
    "scikit_learn": "sklearn",
    "scikit learn": "sklearn",
}
# These may be ruled out on a machine that does not have them.
_LIBRARIES = (
    *("numpy", "scipy", "sklearn", "pandas", "statsmodels", "sympy"),
    *("torch", "tensorflow", "keras", "jax", "autograd"),
)


def dotted_name(typed: str) -> str:
    """`numpy.linalg.lstsq` for `np.linalg.lstsq()`, and `sklearn` for `scikit-learn`."""
    library, dot, rest = re.sub(r"(\(\)|\.\*)$", "", typed.strip()).partition(".")
    if library.lower() in (*_NICKNAMES, *_LIBRARIES):
        library = _NICKNAMES.get(library.lower(), library.lower())
    return library + dot + rest


def fault_in(name: str) -> str | None:
    """Why a dotted name would rule nothing out, and the remedy. This imports NumPy."""
    parts = name.split(".")
    if not all(part.isidentifier() for part in parts):
        return 'is not one name. List names like ["np.polyfit", "sklearn"].'
    if parts[0] == "numpy":
        return _fault_in_numpy(parts[1:])
    if parts[0] in _LIBRARIES or find_spec(parts[0]):
        return None
    remedy = _numpy_function(parts[-1]) or suggestion(parts[0], _LIBRARIES)
    return "names no library." + (remedy or " Begin with the library, as in `np.polyfit`.")


def _fault_in_numpy(parts: list[str]) -> str | None:
    found = import_module("numpy")
    with warnings.catch_warnings(action="ignore"):  # looking up a retired name warns
        for part in parts:
            if not hasattr(found, part):
                remedy = _numpy_function(part) or suggestion(part, dir(found))
                return "is not in NumPy." + (remedy or " Check its spelling.")
            found = getattr(found, part)
    return None


def _numpy_function(name: str) -> str:
    for module in ("numpy.linalg", "numpy"):
        if name in dir(import_module(module)):
            return f" Did you mean `{module}.{name}`?"
    return ""
