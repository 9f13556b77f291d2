"""The answer key: derived when first needed, then cached, so that a warm check needs no SymPy."""

import hashlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, Literal, TypeVar

import msgspec
import platformdirs

from grader.curriculum import EXERCISES
from grader.files import write_whole

T = TypeVar("T")


class Case(msgspec.Struct, array_like=True):
    name: str
    kind: Literal["ordinary", "integers", "edge"]
    args: list[Any]
    expected: Any  # None where ValueError is due
    tolerances: list[float]  # absolute; one for each part of the result
    singular: bool = False


class WrongModel(msgspec.Struct, array_like=True):
    mistake: str | None
    detail: str
    results: list[Any]  # for each ordinary visible case; None where the model has no answer


class AnswerKey:
    """Once `prepared`, it can be sent to another machine, and then touches no cache."""

    def __init__(self, secret: str | None = None) -> None:
        self._secret = secret
        self._encoded: dict[str, bytes] = {}
        self._decoded: dict[str, Any] = {}

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_decoded": {}}

    def prepared(self, names: Iterable[str]) -> "AnswerKey":
        for name in filter(EXERCISES.__contains__, names):  # an instructor's own have no key
            for derive in (self.visible, self.hidden, self.wrong_models):
                derive(name)
        return self

    def visible(self, name: str) -> list[Case]:
        """Ordinary cases first, and edges last."""
        return self._entry(f"{name}.visible", list[Case], lambda derive: derive.visible_cases(name))

    def hidden(self, name: str) -> list[Case]:
        if self._secret is None:
            return []
        return self._entry(
            f"{self._label}/{name}.hidden",
            list[Case],
            lambda derive: derive.hidden_cases(name, self._secret),
        )

    def forget_hidden(self) -> None:
        """Clear the cache of a secret that will not be used again."""
        import shutil

        shutil.rmtree(cache_folder() / _code_version() / self._label, ignore_errors=True)

    @property
    def _label(self) -> str:
        return hashlib.sha256(str(self._secret).encode()).hexdigest()[:32]

    def wrong_models(self, name: str) -> list[WrongModel]:
        return self._entry(
            f"{name}.wrong",
            list[WrongModel],
            lambda derive: derive.wrong_models(name, self.visible(name)),
        )

    def _entry(self, file: str, kind: type[T], derive: Callable[[Any], T]) -> T:
        if file not in self._decoded:
            if file not in self._encoded:
                self._encoded[file] = _cached(cache_folder() / _code_version() / file, derive)
            self._decoded[file] = msgspec.msgpack.decode(self._encoded[file], type=kind)
        return self._decoded[file]


def cache_folder() -> Path:
    return platformdirs.user_cache_path("linreg-kit", appauthor=False)


def _cached(path: Path, derive: Callable[[Any], object]) -> bytes:
    """A checksum leads the file, since one damaged digit would be a wrong grade."""
    with suppress(OSError):
        stored = path.read_bytes()
        if hashlib.sha256(stored[32:]).digest() == stored[:32]:
            return stored[32:]
    from grader.judging import derivation

    data = msgspec.msgpack.encode(derive(derivation))
    with suppress(OSError):  # a cache that cannot be written only costs time
        write_whole(path, hashlib.sha256(data).digest() + data, mode=0o600)
    return data


@cache
def _code_version() -> str:
    here = Path(__file__)
    sources = [here, here.with_name("derivation.py"), here.with_name("compare.py")]
    for package in ("curriculum", "symbolic"):
        sources += sorted((here.parents[1] / package).glob("*.py"))
    return hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()[:16]
