"""The last call of a public test that failed, as text for the student."""

import pickle
from typing import Any

import numpy as np

from grader.judging.display import clipped, exception_text, laid_out_call, number_text
from grader.judging.own.messages import Ask
from grader.judging.verdict import Evidence
from grader.language import _
from grader.runner.typed import unpack
from grader.testing import Mismatch

MAX_CALL_BYTES = 2000  # more data than this is easier to find in the test


def evidence_of(
    test: str, ask: Ask, got: Any, error: BaseException, source: str
) -> Evidence | None:
    """`got` is the packed result, or an exception's classes and text. `source` is the line."""
    if len(ask.pickled) > MAX_CALL_BYTES:
        return None
    args, keywords = pickle.loads(ask.pickled)  # made in this process
    texts = [*map(_code, args), *(f"{name}={_code(value)}" for name, value in keywords.items())]
    if isinstance(got, bytes):
        result = _text(unpack(got))
    else:
        result = exception_text(*got) if got else _("no result")
    expected = _("a result that passes `{line}`").format(line=source)
    if isinstance(error, Mismatch) and _text(error.got) == result:
        expected = _text(error.expected)
    call = laid_out_call(ask.name, texts, ask.parameters)
    return Evidence(test, call, clipped(result), clipped(expected))


def _code(value: Any) -> str:
    return _text(value, exact=True)


def _text(value: Any, exact: bool = False) -> str:
    if isinstance(value, np.ndarray) and exact:
        return f"np.array({_code(value.tolist())})"
    if isinstance(value, np.ndarray | np.generic) and value.dtype.char not in "gG":
        return _text(value.tolist(), exact)
    if isinstance(value, float):
        if not np.isfinite(value):
            return f"float('{value}')" if exact else str(value)
        return repr(value) if exact else number_text(value)
    if isinstance(value, list | tuple):
        items = ", ".join(_text(item, exact) for item in (value if exact else value[:200]))
        return f"[{items}]" if isinstance(value, list) else f"({items}{',' * (len(value) == 1)})"
    if isinstance(value, dict):
        pairs = (f"{_text(key, exact)}: {_text(item, exact)}" for key, item in value.items())
        return f"{{{', '.join(pairs)}}}"
    return "..." if isinstance(value, int) and value.bit_length() > 1000 else repr(value)
