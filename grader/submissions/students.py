"""A class's folder or zip, divided among its students."""

import atexit
import re
from collections.abc import Collection, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from pathlib import Path

from grader.errors import KitError
from grader.language import _
from grader.submissions import downloads, entries
from grader.submissions.downloads import Label
from grader.submissions.entries import Entry, Unreadable
from grader.submissions.mixtures import ONE_STUDENTS_FILE, rival_parts
from grader.submissions.work import EXTENSION, Work, kind_of, read_entries
from grader.text import printable, some

MAX_CLASS_DIRECTORY_BYTES = 50 << 20
MAX_WRAPPED_CLASS_BYTES = 4 << 30
MAX_WRAPPERS = 5

_REPORTS = {"results.json", "grades.csv", "class-report.html"}


@dataclass
class Handin:
    """What one student handed in, not yet read."""

    id: str
    name: str = ""
    submitted_at: datetime | None = None  # naive unless the download gives a zone
    marked_late: bool = False
    left_behind: list[str] = field(default_factory=list)  # files of earlier attempts alone
    entries: list[Entry] = field(default_factory=list, repr=False)
    problems: list[str] = field(default_factory=list)
    is_plain: bool = False  # no learning system says that it is one student's

    def read(self) -> Work:
        work = read_entries(self.entries)
        work.problems += self.problems
        if downloads.name_several_students(file.name for file in work.files):
            work.problems.append("This is several students' work. Grade this download by itself.")
        elif self.is_plain and (rivals := rival_parts(work.files)):
            work.problems.append(
                f"This may be several students' work: {printable(some(rivals))} answer the same "
                "exercises. If so, move each one up beside the other students."
            )
        return work


@dataclass
class _Child:
    """A file, or a folder with its entries named from inside it."""

    name: str
    entries: list[Entry]
    is_folder: bool

    @property
    def may_be_work(self) -> bool:
        return self.is_folder or bool(kind_of(self.name))

    @cached_property
    def inside(self) -> "list[_Child]":
        with suppress(Unreadable):  # reading the student's work will say why
            return _children(self.entries) if self.is_folder else []
        return []

    @cached_property
    def contents(self) -> "list[_Child]":
        """What is inside, also if this is a zip."""
        with suppress(Unreadable):
            if not self.is_folder and kind_of(self.name) == "zip":
                return _unzipped(self.entries[0])
        return self.inside


def find_students(
    path: Path, assignment: str | None = None, skip: Collection[Path] = ()
) -> list[Handin]:
    """Everyone in a class's folder or zip, by id.

    `assignment` picks one of several in an nbgrader tree; `skip` names what is no student's.
    """
    if not path.exists():
        raise KitError(
            f"{path} does not exist. Give the folder or zip that holds the class's work."
        )
    root = entries.on_disk(path.resolve())
    if not root.is_folder and kind_of(root.name) != "zip":
        raise KitError(
            f"{path} is not a folder or a zip. Give the one that holds the class's work."
        )
    try:
        if root.is_folder:
            skipped = {each.resolve() for each in skip}
            children = [c for c in _children([root], skipped) if not _is_instructors(c, skipped)]
        else:
            children = _unzipped(root)
    except Unreadable as reason:
        raise KitError(f"{path} cannot be read. {reason}") from reason
    name, children = _unwrapped(_stem(root.path.name), children, not root.is_folder)
    students = _nbgrader(name, children, assignment) or _by_name(children)
    if not students:
        raise KitError(f"{path} holds no submissions. Put a file, folder or zip a student in it.")
    return sorted(students, key=lambda student: student.id)


def _is_instructors(child: _Child, skipped: set[Path]) -> bool:
    """Whether a folder among the students' is the assignment's, grades, or a bare environment."""
    names = {each.name for each in child.inside}
    held = [each for each in skipped if each.parent == child.entries[0].path]
    if any(each.is_file() for each in held) or (names and names <= {each.name for each in held}):
        return True
    is_environment = "env" in child.name.lower() and names == {"pyvenv.cfg"}
    return is_environment or (names >= _REPORTS and "student-reports" in names)


def _children(contents: list[Entry], skip: Collection[Path] = ()) -> list[_Child]:
    if contents and contents[0].is_folder and contents[0].member is None:
        return [
            _Child(
                each.name.rstrip("/"), [each.named("/") if each.is_folder else each], each.is_folder
            )
            for each in entries.children(contents[0], skip)
        ]
    children: dict[tuple[str, str], _Child] = {}
    for entry in contents:
        first, slash, rest = re.sub(r"^(\.\./)+", "", entry.name).partition("/")
        if first:
            child = children.setdefault((first, slash), _Child(first, [], bool(slash)))
            child.entries += [entry.named(rest or first)] if rest or not slash else []
    return list(children.values())


def _unzipped(archive: Entry) -> list[_Child]:
    if archive.member and archive.size > MAX_WRAPPED_CLASS_BYTES:
        return []
    kept = ExitStack()  # students are read from it long after this returns
    atexit.register(kept.close)
    path = kept.enter_context(entries.as_path(archive))
    return _children(entries.members(path, MAX_CLASS_DIRECTORY_BYTES))


def _unwrapped(name: str, children: list[_Child], zipped: bool) -> tuple[str, list[_Child]]:
    """Go down through lone folders and zips, as long as they are not a lone student's."""
    for _level in range(MAX_WRAPPERS):
        candidates = [child for child in children if child.may_be_work]
        names = {child.name: child for child in candidates}
        if "submitted" in names and {"source", "release", "nbgrader_config.py"} & set(names):
            return "submitted", names["submitted"].inside
        if len(candidates) != 1 or downloads.labels(list(names)):
            break
        only = candidates[0]
        if not _is_class(only, _stem(only.name) == name, zipped):
            break
        strays = [child for child in children if child is not only]
        name, children = only.name, only.contents + strays
    return name, children


def _is_class(child: _Child, is_namesake: bool, zipped: bool, depth: int = 0) -> bool:
    """Whether a lone folder or zip holds the class. A zip's lone folder usually does."""
    inside = [each for each in child.contents if each.may_be_work]
    names = [each.name for each in inside]
    if not names or depth > MAX_WRAPPERS or _is_one_students(child.contents):
        return False
    if is_namesake or "submitted" in (child.name, *names) or downloads.labels(names):
        return True
    if len(names) == 1:
        return _is_class(inside[0], False, zipped, depth + 1)
    return zipped or all(kind_of(name) == "zip" for name in names)


def _is_one_students(contents: list[_Child]) -> bool:
    """One `main.py` among many files is a classmate who did not rename theirs."""
    names = [each.name for each in contents if each.may_be_work]
    typical = sum(bool(ONE_STUDENTS_FILE.fullmatch(name)) for name in names)
    is_handout = any(each.name == "linreg.toml" for each in contents)
    is_exported = len(names) > 1 and len(set(map(_stem, names))) == 1
    return is_handout or is_exported or 4 * typical >= len(names)


def _nbgrader(name: str, children: list[_Child], assignment: str | None) -> list[Handin]:
    """`STUDENT/ASSIGNMENT/NOTEBOOK`, known by its timestamps or by its name."""
    folders = [each for child in children for each in child.inside if each.is_folder]
    is_tree = name == "submitted" and 2 * len(folders) > sum(len(c.inside) or 1 for c in children)
    with_times = sum(any(map(_timestamp_file, child.inside)) for child in children)
    if not folders or not (is_tree or 2 * with_times > len(children)):
        return []
    stamped = {folder.name for folder in folders if _timestamp_file(folder)}
    assignments = sorted(stamped or {folder.name for folder in folders})
    if not any(folder.name == assignment for folder in folders):
        if len(assignments) > 1:
            listed = printable(", ".join(assignments))
            raise KitError(
                f"This nbgrader tree holds several assignments ({listed}). "
                "Use an assignment that is named after one of them."
            )
        assignment = assignments[0]
    students, strays = [], []
    for child in children:
        if folder := next((one for one in child.inside if one.name == assignment), None):
            students.append(Handin(child.name, "", _timestamp(folder), entries=folder.entries))
        elif not child.inside or any(one.name not in assignments for one in child.inside):
            strays.append(child)
    others = list(_plain(strays, {student.id for student in students}))
    elsewhere = {child.name for child in strays if any(one.is_folder for one in child.inside)}
    for student in others:
        if student.id in elsewhere:
            problem = f"There is no folder `{assignment}`. This may be another assignment's work."
            student.problems.append(printable(problem))
    return students + others


def _timestamp_file(folder: _Child) -> Entry | None:
    files = (each for each in folder.inside if each.name == "timestamp.txt" and not each.is_folder)
    return next((each.entries[0] for each in files), None)


def _timestamp(folder: _Child) -> datetime | None:
    return downloads.nbgrader_time(_start_of(_timestamp_file(folder)))


def _start_of(entry: Entry | None) -> str:
    with suppress(Unreadable):
        if entry:
            with entry.open() as stream:
                return stream.read(500).decode("utf-8-sig", "replace")
    return ""


def _by_name(children: list[_Child]) -> list[Handin]:
    receipts = (c.entries[0] for c in children if not c.is_folder and downloads.is_receipt(c.name))
    labels = downloads.labels([c.name for c in children], _start_of(next(receipts, None)))
    by_id: dict[str, list[tuple[Label, _Child]]] = {}
    for child in children:
        if label := labels.get(child.name):
            by_id.setdefault(label.id, []).append((label, child))
    # D2L adds an index of its own.
    strays = [
        c for c in children if c.name not in labels and not (labels and c.name == "index.html")
    ]
    return [*map(_latest, by_id.values()), *_plain(strays, set(by_id))]


def _latest(uploads: list[tuple[Label, _Child]]) -> Handin:
    times = [label.time for label, _child in uploads if label.time]
    time = max(times) if len(times) == len(uploads) else None
    ever = _code_files(uploads)
    uploads = [(label, child) for label, child in uploads if not time or label.time == time]
    handin = Handin(uploads[0][0].id, uploads[0][0].name, time)
    handin.marked_late = any(label.late for label, _child in uploads)
    handin.left_behind = sorted(ever - _code_files(uploads))
    originals = {label.file for label, _child in uploads}
    files: dict[str, list[Entry]] = {}
    for label, child in sorted(uploads, key=lambda upload: upload[0].upload or 0):
        if child.is_folder:
            files[child.name] = child.entries
            continue
        # Canvas calls a re-upload of `hw1.py` `hw1-1.py`. Without `hw1.py`, that may be a part.
        original = re.sub(r"-\d+(?=\.\w+$)", "", label.file)
        key = original if original in originals else label.file
        named = child.entries[0].named(label.file or child.name)
        files[child.name if label.upload is None else key] = [named]
    handin.entries = [entry for each in files.values() for entry in each]
    return handin


def _code_files(uploads: list[tuple[Label, _Child]]) -> set[str]:
    names = {label.file for label, _child in uploads}
    names |= {each.name for _label, child in uploads for each in child.inside}
    return set(filter(kind_of, names))


def _plain(children: list[_Child], taken: set[str]) -> Iterator[Handin]:
    """Each child is a student. Those who would share an id keep their whole names."""
    by_stem: dict[str, list[_Child]] = {}
    for child in children:
        by_stem.setdefault(child.name if child.is_folder else _stem(child.name), []).append(child)
    reserved = taken | set(by_stem)
    for stem, sharers in by_stem.items():
        rivals = [child for child in sharers if child.may_be_work] or sharers
        is_clear = len(rivals) == 1 and stem not in taken
        for child in sharers:
            if is_clear and child is rivals[0]:
                yield Handin(stem, entries=child.entries, is_plain=True)
                continue
            name = child.name
            while name in reserved and (name != stem or name in taken):
                name += "_"
            reserved.add(name)
            taken.add(name)
            problem = _("More than one submission is called {name}.").format(name=printable(stem))
            yield Handin(name, entries=child.entries, problems=[problem])


def _stem(name: str) -> str:
    return (EXTENSION.sub("", name) if kind_of(name) else re.sub(r"\.\w{1,5}$", "", name)) or name
