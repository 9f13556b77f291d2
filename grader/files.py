"""Reading and writing files without losing anything."""

import os
from collections.abc import Callable
from pathlib import Path


def decode(data: bytes, is_sound: Callable[[str], bool] = bool) -> str:
    """The text in a file that a person saved, in whichever encoding their editor chose."""
    # A comment in an encoding that we do not know must not cost the code around it.
    return text_and_encoding(data, is_sound)[0] or data.decode("utf_8_sig", "replace")


def text_and_encoding(data: bytes, is_sound: Callable[[str], bool] = bool) -> tuple[str, str]:
    """The text, and the encoding in which to save it again. A sound reading is preferred."""
    from charset_normalizer import from_bytes

    encodings = ["utf_8", "utf_16", "gb18030", "gb2312", "cp950", "cp1252"]
    matches = from_bytes(data, cp_isolation=encodings, threshold=1.0)
    # Valid UTF-8, or everyday simplified Chinese, is no accident, however it ranks in a short text.
    best = min(
        matches,
        key=lambda match: (
            match.encoding != "utf_8",
            match.encoding != "utf_8" and not is_sound(str(match)),
            "gb2312" not in match.could_be_from_charset,
        ),
        default=None,
    )
    if best is None:
        return "", "utf_8"
    return str(best), "utf_8_sig" if best.bom and best.encoding == "utf_8" else best.encoding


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


def write_new(path: Path, data: bytes | str, mode: int = 0o666) -> bool:
    """Write a file unless it exists, and say whether it was written."""
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        path.touch(mode, exist_ok=False)
    except FileExistsError:
        return False
    try:
        write_whole(path, data, mode)
    except BaseException:
        path.unlink()  # an empty file would pass for someone's work next time
        raise
    return True
