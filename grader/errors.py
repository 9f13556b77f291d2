"""The one error that users are meant to see."""

from collections.abc import Iterable

from grader.language import _


class KitError(Exception):
    """The job cannot be done. The text names the cause and the remedy; commands exit with 2."""


def suggestion(name: str, known: Iterable[str]) -> str:
    """ " Did you mean ...?" for the known name nearest to a mistyped one, or nothing."""
    import difflib

    nearest = difflib.get_close_matches(name.lower(), list(known), n=1, cutoff=0.5)
    return " " + _("Did you mean `{name}`?").format(name=nearest[0]) if nearest else ""
