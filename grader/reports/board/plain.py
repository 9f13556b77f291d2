"""A document for the terminal, and as JSON. Colour adds nothing that the words do not say."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from rich.cells import cell_len

from grader.reports.board.formulas import RELATIONS, as_text, one_line, pieces
from grader.reports.screen import BLANK, MAX_WIDTH, Line, Screen
from grader.reports.wrapping import wrap
from grader.verification.document import Block, Document, Equations, Math, Table, Text

_INDENT = "    "
_STYLES = {"good": "bold green", "warning": "yellow", "bad": "bold red", "aside": "dim"}


def show(document: Document) -> None:
    screen = Screen()
    with screen.console.capture() as captured:  # on a closed pipe, rich would exit as for "wrong"
        screen.show(_lines(document, screen.width))
    print(captured.get(), end="")


def as_plain(document: Document) -> str:
    return "\n".join(line for line, _style in _lines(document, MAX_WIDTH))


def as_steps(document: Document) -> list[dict[str, Any]]:
    parts = [(document.title, document.lead), *((s.title, s.blocks) for s in document.sections)]
    return [
        {"title": title, "blocks": list(filter(None, map(_record, blocks)))}
        for title, blocks in parts
    ]


def _record(block: Block) -> dict[str, Any] | None:
    match block:
        case Text(text):
            return {"text": text}
        case Equations(lines, labels):
            return {"equations": list(map(as_text, lines)), "labels": list(labels)}
        case Table(header, rows):
            return {"header": header, "rows": rows}
    return None


def _lines(document: Document, width: int) -> Iterator[Line]:
    yield from ((line, "bold") for line in _wrap(document.title, width))
    yield from _blocks(document.lead, width)
    for index, section in enumerate(document.sections, 1):
        title = f"{index}. {section.title} "
        yield from [BLANK, (title + "─" * (width - cell_len(title)), "bold cyan")]
        yield from _blocks(section.blocks, width)


def _blocks(blocks: list[Block], width: int) -> Iterator[Line]:
    for block in blocks:
        match block:
            case Text(text, tone):
                lines, style = _wrap(text, width), _STYLES.get(tone, "")
            case Equations():
                lines, style = list(_equations(block, width)), "bold" if block.result else ""
            case Table():
                lines, style = _table(block, width), ""
            case _:
                continue
        yield from ((line, style) for line in ["", *lines])


def _wrap(text: str, width: int) -> list[str]:
    return wrap(one_line(text), width)


def _equations(block: Equations, width: int) -> Iterator[str]:
    room = max((len(label) + 2 for label in block.labels), default=0)
    for math, label in zip_longest(block.lines, block.labels, fillvalue=""):
        first, *rest = _broken(list(math), width - len(_INDENT) - room)
        yield _INDENT + str(label).ljust(room) + first
        yield from (_INDENT + " " * room + line for line in rest)


def _broken(math: Math, width: int) -> list[str]:
    """On one line if it fits. Otherwise a side a line, and long sides broken between terms."""
    if cell_len(whole := as_text(math)) <= width:
        return [whole]
    first, *rest = pieces(math)
    lines = [as_text(first)]
    hang = " " * min(cell_len(lines[0]) + 1, 12)
    for index, piece in enumerate(rest):
        text, is_side = as_text(piece), piece[0] in RELATIONS
        if (is_side and index) or cell_len(f"{lines[-1]} {text}") > width:
            lines.append(hang + "  " * (not is_side) + text)
        else:
            lines[-1] += " " + text
    return lines


def _table(table: Table, width: int) -> list[str]:
    """Right-aligned by the cells that characters take. Names wrap; numbers are never cut."""
    rows = [[one_line(cell) for cell in row] for row in table.rows]
    header = [[one_line(name)] for name in table.header]
    needed = [max(map(cell_len, column)) for column in zip(*rows)]
    room = width - len(_INDENT) - 2 * (len(needed) - 1)
    widths = [max(least, cell_len(name)) for least, (name,) in zip(needed, header)]
    if sum(widths) > room:
        spare = max(room - sum(needed), 0) // len(needed)
        header = [_wrap(name, max(least + spare, 4)) for least, (name,) in zip(needed, header)]
        widths = [max(least, *map(cell_len, name)) for least, name in zip(needed, header)]
    lines = [*zip_longest(*header, fillvalue=""), ["─" * size for size in widths], *rows]
    padded = ((" " * (w - cell_len(cell)) + cell for cell, w in zip(row, widths)) for row in lines)
    return [(_INDENT + "  ".join(row)).rstrip() for row in padded]
