"""A document as one offline page, or as a fragment for a notebook."""

from functools import cache

from jinja2 import Environment

from grader.language import _, current_language
from grader.reports.board.animation import Animation, animate
from grader.reports.board.canvas import drawing
from grader.reports.board.formulas import as_mathml, one_line, pieces
from grader.reports.board.plots import Panel, fit_panels, valley_panels
from grader.reports.templating import templates_of
from grader.verification.descent import Descent, Run
from grader.verification.document import Document
from grader.verification.fit import Fit


def render(
    document: Document,
    fit: Fit,
    descent: Descent | None = None,
    own: Run | None = None,
    *,
    whole: bool,
) -> str:
    def animation() -> Animation:
        assert descent
        return animate(fit, descent, own)

    def panels(kind: str) -> list[Panel]:
        return fit_panels(fit) if kind == "fit" else valley_panels(fit)

    words = {
        "step": _("Step"),
        "play": _("Play"),
        "pause": _("Pause"),
        "reference": _("reference"),
        "own": _("yours"),
        "contents": _("Contents"),
    }
    with drawing():
        return (
            _environment()
            .get_template("page.html" if whole else "board.html")
            .render(
                document=document,
                language=current_language(),
                words=words,
                animate=animation,
                panels=panels,
                whole=whole,
            )
        )


@cache
def _environment() -> Environment:
    environment = templates_of("grader.reports.board")
    environment.filters.update(
        kind=lambda block: type(block).__name__, line=one_line, pieces=pieces, mathml=as_mathml
    )
    return environment
