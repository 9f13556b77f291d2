"""Breaking prose into lines."""

from rich.console import Console
from rich.text import Text


def wrap(text: str, width: int) -> list[str]:
    """By the columns that characters take on a screen: a Chinese one takes two."""
    return [line.plain.rstrip() for line in Text(text).wrap(Console(), width)]
