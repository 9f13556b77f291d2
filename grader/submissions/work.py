"""One submission, read into plain text."""

import ast
import re
import warnings
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from grader.errors import KitError
from grader.files import decode
from grader.language import _
from grader.program import Source
from grader.submissions import entries
from grader.submissions.entries import Entry, Unreadable
from grader.submissions.notebooks import File, read_notebook, read_script
from grader.submissions.parsing import PARSE_ERRORS
from grader.text import printable

MAX_SCRIPT_BYTES = 20 << 20
MAX_NOTEBOOK_BYTES = 100 << 20
MAX_UNPACKED_BYTES = 300 << 20
MAX_SOURCE_CHARACTERS = 150_000  # in one script or cell
MAX_CODE_CHARACTERS = 500_000
MAX_FILES = 200  # of code, and zips
MAX_ZIP_DEPTH = 4
MAX_PROBLEMS = 10

# Browsers, editors and mail add to a name: `hw1.py.txt`, `hw1.ipynb.json`, `hw1.ipynb (1)`.
EXTENSION = re.compile(r"\.(py|ipynb|zip)(?: ?\(\d+\))?(?:\.txt|\.json)?$", re.IGNORECASE)
_OTHER_ARCHIVE = re.compile(r"\.(rar|7z|tgz|tar|(tar|py|ipynb)\.(gz|bz2|xz))$", re.IGNORECASE)
_DOCUMENT = re.compile(r"\.(pdf|docx?|odt|rtf|pages|html?|jpe?g|png|heic)$", re.IGNORECASE)


@dataclass
class Work:
    files: list[File] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # why a person should look at it
    documents: list[str] = field(default_factory=list)  # not read, but a person could


def read_work(path: Path) -> Work:
    """Read a script, a notebook, or a folder or zip of them."""
    if not path.exists():
        raise KitError(_("{path} does not exist. Check the name.").format(path=path))
    return read_entries([entries.on_disk(path)])


def read_entries(handed_in: Iterable[Entry]) -> Work:
    reader, handed_in = _Reader(), list(handed_in)
    for entry in handed_in:
        reader.add(entry, alone=len(handed_in) == 1)
    return reader.finish()


def kind_of(name: str) -> str:
    """ "py", "ipynb", "zip" or nothing."""
    return found[1].lower() if (found := EXTENSION.search(name)) else ""


class _Reader:
    """Gathers code within the limits. What cannot be read costs that file alone."""

    def __init__(self) -> None:
        self.work = Work()
        self.others: list[Entry] = []
        self.empty: list[str] = []
        self.seen = self.opened = self.unpacked = self.characters = 0

    def add(self, entry: Entry, zip_depth: int = 0, alone: bool = False) -> None:
        self.seen += 1
        if self.seen > entries.MAX_ENTRIES + 1:
            return
        kind = kind_of(entry.name)
        try:
            if self.seen > entries.MAX_ENTRIES:
                raise entries.too_many_entries()
            if entry.is_folder:
                self._add_folder(entry)
            elif kind == "zip":
                self._add_zip(entry, zip_depth, "" if alone else entry.name + "/")
            elif kind:
                self._add_code(entry, kind)
            elif _OTHER_ARCHIVE.search(entry.name):
                raise Unreadable(_("Only zip archives are opened. Hand in a zip."))
            elif re.search(r"(?i)(\.txt|(^|/)[^./]*)$", entry.name):
                self._add_if_code(entry)
            else:
                self.others.append(entry)
        except Unreadable as reason:
            self._complain(entry.name.strip("/") or entry.path.name, str(reason))

    def finish(self) -> Work:
        work = self.work
        if not work.files and not work.problems:
            if self.empty:
                work.problems.append(_("{file} holds no code.").format(file=self.empty[0]))
            elif self.others:
                names = ", ".join(entry.name for entry in self.others[:5])
                pattern = _("There is no Python file or notebook, only {files}.")
                work.problems.append(pattern.format(files=names))
            else:
                work.problems.append(_("There are no files."))
        work.problems = [printable(problem) for problem in work.problems]
        work.documents = [printable(e.name) for e in self.others if _DOCUMENT.search(e.name)]
        return work

    def _add_folder(self, folder: Entry) -> None:
        if folder.member is None:  # a zip lists its members at every depth
            if folder.name.count("/") > entries.MAX_FOLDER_DEPTH:
                raise Unreadable(_("It is nested too deeply."))
            for child in entries.children(folder):
                self.add(child)

    def _add_zip(self, entry: Entry, depth: int, prefix: str) -> None:
        if depth >= MAX_ZIP_DEPTH:
            raise Unreadable(_("It is nested too deeply."))
        self._spend(entry.size if entry.member else 0, MAX_UNPACKED_BYTES)
        with entries.as_path(entry) as path:
            inside = entries.members(path)
            for member in inside:
                named = member.named(prefix + member.name)
                self.add(named, depth + 1, alone=len(inside) == 1 and not prefix)

    def _add_if_code(self, entry: Entry) -> None:
        """Code that lost its extension, or was saved as text to get past an upload filter."""
        if entry.refusal:
            raise Unreadable(entry.refusal)
        if entry.size <= MAX_SCRIPT_BYTES and self.unpacked < MAX_UNPACKED_BYTES // 10:
            self.unpacked += max(entry.size, 10_000)
            data = entry.read().replace(b"\0", b"")
            if re.search(rb'(?m)^def \w+ ?\(|"cell_type": ?"code"', data):
                self._add_code(entry, "py")
                return
        self.others.append(entry)

    def _add_code(self, entry: Entry, kind: str) -> None:
        self._spend(entry.size, MAX_NOTEBOOK_BYTES)
        data = entry.read()
        # The content decides, since renaming a file is a common way to "convert" it.
        start = data[:200].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
        if re.match(rb'\{\s*"(cells|nbformat\w*|metadata)"', start) or (
            kind == "ipynb" and start.startswith(b"{")
        ):
            files = read_notebook(entry.name, data)
        elif start.startswith((b"%PDF", b"PK\3\4", b"<", b"{\\rtf", b"\xd0\xcf")):
            raise Unreadable(_("It is a document, not code. Hand in the code itself."))
        elif len(data) > MAX_SCRIPT_BYTES:
            raise _too_large(MAX_SCRIPT_BYTES)
        else:
            text = decode(data, _is_python)
            if kind == "ipynb" and start and not re.search(r"(?m)^def ", text):
                raise Unreadable(_("The notebook is damaged. Save it again."))
            if 5 * (text.rstrip("\0").count("\0") + text.count("\ufffd")) > len(text) + 100:
                raise Unreadable(_("It is not text. Save it again as UTF-8."))
            files = [read_script(entry.name, text)]
        for file in files:
            file.sources = [source for source in file.sources if self._admits(source)]
        if files := [file for file in files if file.sources]:
            self.work.files += files
        else:
            self.empty.append(entry.name)

    def _admits(self, source: Source) -> bool:
        if not source.text.strip():
            return False
        if len(source.text) > MAX_SOURCE_CHARACTERS:
            reason = _("The limit is {count:,} characters of code in one script or cell.")
            self._complain(source.origin, reason.format(count=MAX_SOURCE_CHARACTERS))
            return False
        cost = len(source.text) + 50  # a flood of tiny cells is not free
        if self.characters + cost > MAX_CODE_CHARACTERS:
            reason = _("The limit is {count:,} characters of code in all.")
            self._complain(source.origin, reason.format(count=MAX_CODE_CHARACTERS))
            return False
        self.characters += cost
        return True

    def _spend(self, size: int, limit: int) -> None:
        if size > limit:
            raise _too_large(limit)
        if self.unpacked + size > MAX_UNPACKED_BYTES:
            raise _too_large(MAX_UNPACKED_BYTES)
        if self.opened >= MAX_FILES:
            raise entries.too_many_entries()
        self.opened += 1
        self.unpacked += size

    def _complain(self, name: str, reason: str) -> None:
        if len(self.work.problems) < MAX_PROBLEMS:
            pattern = _("{file} was not read. {reason}")
            self.work.problems.append(pattern.format(file=name[:200], reason=reason))


def _is_python(text: str) -> bool:
    """Read in the wrong encoding, half of a Chinese character may be a backslash or a bracket."""
    with warnings.catch_warnings(action="ignore"), suppress(*PARSE_ERRORS):
        return len(text) <= MAX_SOURCE_CHARACTERS and bool(ast.parse(text))
    return False


def _too_large(limit: int) -> Unreadable:
    return Unreadable(_("It is over the limit of {size} MB.").format(size=limit >> 20))
