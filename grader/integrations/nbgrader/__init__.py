"""nbgrader courses: a release that the stock commands grade, and a fast `autograde`."""

from importlib.util import find_spec

from grader.errors import KitError

if find_spec("nbgrader") is None:
    raise KitError("nbgrader is not installed. Run `pip install 'linreg-kit[nbgrader]'`.")
