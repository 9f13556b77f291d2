"""A TOML file that a person typed: whatever is wrong is refused with its key and the remedy."""

import math
import tomllib
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

from grader.errors import KitError, suggestion
from grader.files import decode

_MAX_BYTES = 10**6


@dataclass(frozen=True)
class Section:
    path: Path
    values: dict[str, Any]
    title: str = ""  # such as "late.extensions"; the top of the file has none

    def refuse(self, key: str, problem: str) -> NoReturn:
        within = f" in [{self.title}]" if self.title else ""
        raise KitError(f"{self.path}: `{key}`{within} {problem}")

    def allow_only(self, known: Collection[str], kind: str = "a setting") -> None:
        for key in self.values:
            if key not in known:
                remedy = suggestion(key, known) or f" Use one of: {', '.join(known)}."
                self.refuse(key, f"is not {kind}.{remedy}")

    def section(self, key: str) -> "Section":
        title = f"{self.title}.{key}".lstrip(".")
        values = self.values.get(key, {})
        if not isinstance(values, dict):
            self.refuse(key, f"must be a section: write [{title}], then its keys, one a line.")
        return Section(self.path, values, title)

    def text(self, key: str) -> str | None:
        value = self.values.get(key)
        if value is not None and not (isinstance(value, str) and value.strip()):
            self.refuse(key, "must be some text, in quotation marks.")
        return value

    def number(self, key: str, default: float = 0.0) -> float:
        return self._within(key, default, 10**6, "a number from 0 to a million, such as 2 or 0.5")

    def share(self, key: str, default: float = 0.0) -> float:
        return self._within(key, default, 1, "a share from 0 to 1, such as 0.1 for 10%")

    def _within(self, key: str, default: float, most: float, wanted: str) -> float:
        value = self.values.get(key, default)
        if type(value) not in (int, float) or not 0 <= value <= most:  # NaN is in no range
            self.refuse(key, f"is {value!r}, but must be {wanted}, without quotation marks.")
        return math.fabs(value)  # -0.0 would be shown with its sign


def read_toml(path: Path) -> Section:
    if path.stat().st_size > _MAX_BYTES:
        raise KitError(f"`{path}` is over 1 MB, so it is no assignment. Give an assignment.toml.")
    try:
        return Section(path, tomllib.loads(_text(path.read_bytes())))
    except (ValueError, RecursionError) as error:
        raise KitError(
            f"`{path}` is not valid TOML: {error}. Write each key once, as `key = value`, with "
            'text in straight "quotation marks" and decimals after a point.'
        ) from None


def _text(data: bytes) -> str:
    # The detector takes longer to import than a self-check can spare, and ASCII needs none.
    return data.decode() if data.isascii() and b"\0" not in data else decode(data)
