"""Bring the catalogues in step with the source, compile them, and list what is left to translate.

python tools/catalogues.py
"""

import ast
import io
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from babel.messages import Catalog, Message
from babel.messages.extract import extract_from_dir
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

PACKAGE = Path(__file__).parents[1] / "grader"
FILES = {
    language: PACKAGE / "locale" / language.replace("-", "_") / "LC_MESSAGES" / "linreg.po"
    for language in ("zh-Hans", "zh-Hant")
}
STUDENT_COMMANDS = ("init", "check", "hint", "explain", "verify")  # `--help` shows the docstring

# What a translation must keep as it is: mathematics, code and placeholders.
_KEPT = (r"\$\$.+?\$\$|\$.+?\$", r"`[^`]+`", r"\{\w+(?:[:!][^{}]*)?\}|%\(\w+\)s", r"[{}]")


def source_messages() -> Catalog:
    """Without places, so that a catalogue changes only when the text does."""
    messages = Catalog()
    for _file, _line, text, *_rest in extract_from_dir(
        PACKAGE, [("**.py", "python"), ("**.html", "jinja2")], {"**.html": {"silent": "false"}}
    ):
        messages.add(text)
    for command in STUDENT_COMMANDS:
        messages.add(ast.get_docstring(ast.parse((PACKAGE / "cli" / f"{command}.py").read_bytes())))
    return messages


def read(path: Path) -> Catalog:
    return read_po(io.BytesIO(path.read_bytes()), abort_invalid=True)


def compiled(catalogue: Catalog) -> bytes:
    write_mo(output := io.BytesIO(), catalogue)
    return output.getvalue()


def faults(catalogue: Catalog, source: Catalog) -> Iterator[str]:
    for message in filter(_is_text, source):
        found = catalogue.get(message.id)
        english, translation = _last(message.id), _last(found.string) if found else ""
        if not translation:
            yield f"missing: {english!r}"
        elif found.fuzzy:
            yield f"fuzzy: {english!r}"
        elif _kept(english) != _kept(translation):
            yield f"other placeholders, code or formulas: {english!r}"
    for message in filter(_is_text, catalogue):
        if message.id not in source:
            yield f"no longer in the source: {message.id!r}"


def _is_text(message: Message) -> bool:
    return bool(message.id)  # the header has none


def _last(text: str | tuple[str, ...] | None) -> str:
    """Chinese has one form, which stands for the English plural too."""
    return text[-1] if isinstance(text, tuple | list) else text or ""


def _kept(text: str) -> list[list[str]]:
    text = re.sub(r"\\text\{.*?\}", "", text)  # words within a formula are translated
    return [sorted(re.findall(pattern, text)) for pattern in _KEPT]


def main() -> int:
    source, status = source_messages(), 0
    for language, path in FILES.items():
        catalogue = read(path)
        catalogue.update(source, update_creation_date=False)
        with path.open("wb") as file:
            write_po(file, catalogue, width=0, sort_output=True, ignore_obsolete=True)
        path.with_suffix(".mo").write_bytes(compiled(catalogue))
        for fault in faults(catalogue, source):
            print(f"{language}: {fault}")
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
