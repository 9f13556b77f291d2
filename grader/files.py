"""Reading and writing files without losing anything."""

import os
from pathlib import Path


def decode(data: bytes) -> str:
    """The text in a file that a person saved, in whichever encoding their editor chose."""
    from charset_normalizer import from_bytes

    encodings = ["utf_8", "utf_16", "gb18030", "cp950", "cp1252"]
    return str(from_bytes(data, cp_isolation=encodings, threshold=1.0).best() or "")


def write_whole(path: Path, data: bytes | str, mode: int = 0o666) -> None:
    """Replace a file in one step, so that an interrupt or a full disk leaves the old one whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.urandom(8).hex()}.draft")
    try:
        draft.touch(mode)
        draft.write_bytes(data.encode() if isinstance(data, str) else data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
