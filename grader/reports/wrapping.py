"""Breaking prose into lines: at spaces, and between Chinese characters."""

import re
from collections.abc import Iterator

from rich.cells import cell_len, chop_cells

_ASCII = "[!-_a-~]++"  # a run without a space or a backtick
_OPENING = "（《「『“([{"  # never ends a line
_CLOSING = "，。、；：？！）》」』”…,.;:?!)]}"  # never starts one beside Chinese


def wrap(text: str, width: int) -> list[str]:
    """By the columns that characters take on a screen: a Chinese one takes two."""
    lines = []
    for paragraph in text.expandtabs().split("\n"):
        line = ""
        for word in _words(paragraph, width):
            if line and cell_len(line + word.rstrip()) > width:
                lines.append(line.rstrip())
                line = ""
            if cell_len(word.rstrip()) > width:
                *whole, word = chop_cells(word, width)
                lines += whole
            line += word
        lines.append(line.rstrip())
    return lines


def _words(text: str, width: int) -> Iterator[str]:
    """What stays on one line, with the space after it."""
    pattern = rf"{_ASCII}|\s+|."
    if cell_len(text) > len(text):  # Chinese has breaks enough to keep `code` and d + 1 whole
        code = rf"`(?=\S)[^`]{{1,{max(width - 4, 1)}}}(?<=\S)`"
        pattern = rf"{code}|{_ASCII}(?: [-+=@*/] {_ASCII}){{1,3}}|{pattern}"
    word: list[str] = []
    for piece in re.findall(pattern, text):
        if word and _may_break(word[-1][-1], piece[0]):
            yield "".join(word)
            word = []
        word.append(piece)
    yield "".join(word)


def _may_break(before: str, after: str) -> bool:
    if before.isspace() or after.isspace():
        return not after.isspace()
    return cell_len(before + after) > 2 and before not in _OPENING and after not in _CLOSING
