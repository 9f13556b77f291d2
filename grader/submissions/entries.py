"""The files in a folder or a zip, listed without being read."""

import os
import re
import struct
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from io import BufferedReader
from itertools import islice
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from grader.files import decode
from grader.language import _

if TYPE_CHECKING:
    from zipfile import ZipInfo

MAX_FOLDER_DEPTH = 30
MAX_ENTRIES = 100_000
MAX_ZIP_DIRECTORY_BYTES = 20 << 20

_JUNK = re.compile(
    r"(?:^|/)(?:\.(?!\./)[^/]+|~\$[^/]*|__MACOSX|__pycache__|site-packages|dist-packages|node_modules"
    r"|[^/]*\.(?:egg|dist)-info|Thumbs\.db|desktop\.ini|conftest\.py)(?:/|$)"
)
# An environment is known by its marks. Only its parts are skipped: `python -m venv .` happens.
_ENVIRONMENT = re.compile(r"((?:.*?/)??)(?:pyvenv\.cfg$|conda-meta(?:/|$))")
_ENVIRONMENT_PARTS = (
    *("bin", "lib", "lib64", "include", "share", "etc", "man", "ssl", "conda-meta"),
    *("Scripts", "Lib", "Library", "Include", "DLLs", "Tools", "libs", "tcl"),
)
_UTF8_NAME, _ENCRYPTED = 0x800, 0x1


class Unreadable(Exception):
    """Why a file, folder or zip cannot be read, as a sentence for the student."""


@dataclass(frozen=True)
class Entry:
    """A file on disk, or a member of the zip at `path`. A folder's name ends in a slash."""

    name: str
    path: Path
    size: int = 0
    member: "ZipInfo | None" = None
    refusal: str = ""  # why it must not be opened

    @property
    def is_folder(self) -> bool:
        return self.name.endswith("/")

    def named(self, name: str) -> "Entry":
        return replace(self, name=name)

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        if self.refusal:
            raise Unreadable(self.refusal)
        with _reading(), self.path.open("rb") as file:
            yield file if self.member is None else _open_member(file, self.member)

    def read(self) -> bytes:
        with self.open() as stream:
            return stream.read(self.size + 1)


def on_disk(path: Path) -> Entry:
    """A path that the user named, which may therefore be a link."""
    if path.is_dir():
        return Entry("/", path)
    return Entry(path.name, path, path.stat().st_size, refusal=_unless_regular(path.is_file()))


def children(folder: Entry, skip: Collection[Path] = ()) -> list[Entry]:
    """What a folder on disk holds, less the junk. Links are listed and never followed."""
    entries = []
    prefix = folder.name.lstrip("/")
    with _reading(), os.scandir(folder.path) as scan:
        listing = list(islice(scan, MAX_ENTRIES + 1))
        if len(listing) > MAX_ENTRIES:
            raise too_many_entries()
        parts = _ENVIRONMENT_PARTS if any(_ENVIRONMENT.match(c.name) for c in listing) else ()
        for child in listing:
            path, name = Path(child.path), prefix + _disk_name(child.name)
            if _JUNK.search(child.name) or child.name in parts or path in skip:
                continue
            if child.is_symlink():
                entries.append(Entry(name, path, refusal=_link()))
            elif child.is_dir():
                entries.append(Entry(name + "/", path))
            else:
                refusal = _unless_regular(child.is_file())
                entries.append(Entry(name, path, child.stat().st_size, refusal=refusal))
    return sorted(entries, key=lambda entry: entry.name)


def members(path: Path, directory_bytes: int = MAX_ZIP_DIRECTORY_BYTES) -> list[Entry]:
    """What a zip holds at any depth, less the junk. Nothing is ever written under these names."""
    import zipfile

    class Bounded(BufferedReader):
        def read(self, size: int | None = -1, /) -> bytes:
            if size and size > directory_bytes:  # zipfile reads the directory in one piece
                raise too_many_entries()
            return super().read(size)

    with _reading(), Bounded(path.open("rb", buffering=0)) as file:
        infos = zipfile.ZipFile(file).infolist()
    names = [re.sub(r"(?<![^/])\.?/", "", name.replace("\\", "/")) for name in _names(infos)]
    environments = {found[1] for name in names if (found := _ENVIRONMENT.match(name))}
    parts = {f"{folder}{part}/" for folder in environments for part in _ENVIRONMENT_PARTS}
    entries = {}
    for name, info in zip(names, infos):
        if junk := _JUNK.search(name):
            # Its folder stays, so that a student who handed in only junk is still listed.
            name = name[: junk.start() + 1] if junk.start() else ""
        if name and not (parts and parts.intersection(_folders_of(name))):
            entries[name] = Entry(name, path, info.file_size, info, _refusal(name, info))
    return [entries[name] for name in sorted(entries)]


@contextmanager
def as_path(entry: Entry) -> Iterator[Path]:
    """Where a zip is on disk, for as long as it is needed: one inside another is copied out."""
    if entry.refusal:
        raise Unreadable(entry.refusal)
    if entry.member is None:
        yield entry.path
        return
    import shutil
    import tempfile

    with tempfile.TemporaryDirectory(prefix="linreg-") as folder:
        path = Path(folder, "inner.zip")
        with entry.open() as stream, path.open("wb") as copy:
            shutil.copyfileobj(stream, copy)
        yield path


def too_many_entries() -> Unreadable:
    return Unreadable(_("It holds too many files. Hand in only your own code."))


def _folders_of(name: str) -> list[str]:
    return [name[: slash.end()] for slash in re.finditer("/", name[:1000])]


def _names(infos: "list[ZipInfo]") -> list[str]:
    """Names without the UTF-8 flag are in the maker's encoding, best told from all of them."""
    names = [info.filename for info in infos]
    unflagged = [i for i, info in enumerate(infos) if not info.flag_bits & _UTF8_NAME]
    if unflagged := [i for i in unflagged if not names[i].isascii()]:
        # On Windows `filename` has lost the backslashes, which may be half of a character.
        raw = b"\n".join(infos[i].orig_filename.encode("cp437") for i in unflagged)
        decoded = decode(raw).split("\n")
        if len(decoded) == len(unflagged):
            for index, name in zip(unflagged, decoded):
                names[index] = name
    return names


def _disk_name(name: str) -> str:
    """`unzip` leaves names in their maker's encoding, which Python holds as surrogates."""
    return decode(os.fsencode(name)) if re.search("[\udc80-\udcff]", name) else name


def _refusal(name: str, info: "ZipInfo") -> str:
    if info.external_attr >> 28 == 0o12:
        return _link()
    if ".." in name.split("/"):
        return _("Its path leads out of the zip. Make the zip again.")
    if info.flag_bits & _ENCRYPTED:
        return _("It needs a password. Make the zip again without one.")
    if info.compress_type not in (0, 8):  # only stored and deflated data unpack in bounded memory
        return _("It is compressed in an unusual way. Make an ordinary zip.")
    return ""


def _link() -> str:
    return _("It is a link, and links are not followed. Hand in the file itself.")


def _unless_regular(is_regular: bool) -> str:
    return "" if is_regular else _("It is not an ordinary file.")


def _open_member(file: IO[bytes], member: "ZipInfo") -> Any:
    """Go straight to the data: `ZipFile` would read the whole class's directory again."""
    import zipfile

    file.seek(member.header_offset)
    name_length, extra_length = struct.unpack("<26xHH", file.read(30))
    file.seek(name_length + extra_length, os.SEEK_CUR)
    return zipfile.ZipExtFile(file, "r", member)


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except Unreadable:
        raise
    except OSError as error:
        raise Unreadable(
            _("The system says: {reason}.").format(reason=error.strerror or error)
        ) from error
    except Exception as error:  # zipfile, zlib and struct raise many kinds on damaged data
        raise Unreadable(_("The zip is damaged. Make it again.")) from error
