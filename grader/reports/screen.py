"""The terminal: lines of styled text, in the width and the characters that it has."""

from collections.abc import Iterable

from rich.cells import cell_len
from rich.console import Console

from grader.reports.wrapping import wrap
from grader.text import printable

MAX_WIDTH = 80

Line = tuple[str, str]  # text and style
BLANK: Line = ("", "")

# On a console that lacks these signs, words read better than escape codes.
_IN_ASCII = {
    **{"ŷ": "y_pred", "≈": "~=", "·": "*", "²": "^2", "√": "sqrt ", "Σ": "sum", "∂": "d"},
    **{"ᵀ": "'", "θ": "theta", "λ": "lambda", "Δ": "d", "∇": "grad ", "─": "-"},
}


class Screen:
    def __init__(self) -> None:
        self.console = Console(
            markup=False, highlight=False, emoji=False, soft_wrap=True, force_jupyter=False
        )
        self.width = max(40, min(MAX_WIDTH, self.console.width))

    def show(self, lines: Iterable[Line]) -> None:
        spelt = _spellings(self.console.encoding)
        with self.console:  # in one write
            for text, style in lines:
                self.console.out(printable(text).translate(spelt), style=style or None)

    def prose(self, text: str, style: str = "", lead: str = "") -> list[Line]:
        """A paragraph that hangs from its lead."""
        room = cell_len(lead)
        lines = wrap(printable(text), self.width - room)
        return [((" " * room if i else lead) + line, style) for i, line in enumerate(lines)]


def unstyled(lines: Iterable[Line]) -> str:
    return printable("\n".join(text for text, _style in lines))


def _spellings(encoding: str) -> dict[int, str]:
    """For `str.translate`."""
    return {ord(s): word for s, word in _IN_ASCII.items() if not s.encode(encoding, "ignore")}
