"""Auto-graded linear regression exercises, with an answer key that SymPy derives.

Importing this package imports nothing else: each name below is loaded when it is first used.
"""

TYPE_CHECKING = False  # as `typing` has it, without the cost of importing that
if TYPE_CHECKING:
    from grader.errors import KitError as KitError
    from grader.integrations.notebooks.checks import check as check
    from grader.integrations.notebooks.checks import progress as progress
    from grader.integrations.notebooks.checks import score as score
    from grader.language import use_language as use_language
    from grader.reports.board.api import explain as explain
    from grader.reports.board.api import verify as verify

# To export a name, add its module here, and an import above for editors and type checkers.
_EXPORTS = {
    "KitError": "grader.errors",
    "check": "grader.integrations.notebooks.checks",
    "progress": "grader.integrations.notebooks.checks",
    "score": "grader.integrations.notebooks.checks",
    "use_language": "grader.language",
    "explain": "grader.reports.board.api",
    "verify": "grader.reports.board.api",
}
__all__ = list(_EXPORTS)


def __getattr__(name: str) -> object:
    if name not in _EXPORTS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module(_EXPORTS[name]), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_EXPORTS})
