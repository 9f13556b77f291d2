"""Mathematical signs on a console that lacks them, where words read better than escape codes."""

_IN_ASCII = {
    **{"ŷ": "y_pred", "≈": "~=", "·": "*", "²": "^2", "√": "sqrt ", "Σ": "sum", "∂": "d"},
    **{"ᵀ": "'", "θ": "theta", "λ": "lambda", "Δ": "d", "∇": "grad ", "─": "-"},
}


def spellings(encoding: str) -> dict[int, str]:
    """For `str.translate`."""
    return {ord(s): word for s, word in _IN_ASCII.items() if not s.encode(encoding, "ignore")}
