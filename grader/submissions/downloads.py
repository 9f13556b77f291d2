"""What the names in a learning system's bulk download say."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

_CANVAS = re.compile(
    r"(?P<name>[^_ ]*|[^ ]+?)_(?P<late>LATE_)?(?P<id>\d+|(?<=^anon_)\w{5}|(?<=^anon_LATE_)\w{5})_"
    r"(?:(?P<upload>\d+)_(?P<file>.+)|(?:text|link)\.html)"
)
_MOODLE = re.compile(r"(?P<name>.*)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
_BLACKBOARD = re.compile(
    r"(?P<who>.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)?"
)
_D2L = re.compile(
    r"(?P<id>\d+)-\d+ - (?P<name>.+?) ?- (?P<time>(?:(?! - ).)*\b20\d\d\b.*?)(?: - (?P<file>.+))?"
)
_D2L_TIME = re.compile(r"(\w{3})\w*\.? (\d+), (\d{4}) (\d\d?)[:_.]?(\d\d)\s?([AP])M", re.IGNORECASE)
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]


@dataclass
class Label:
    """Whose a file or folder is, and what the student called it."""

    id: str
    file: str = ""
    name: str = ""
    time: datetime | None = None
    late: bool = False
    upload: int | None = None  # Canvas numbers uploads in the order of their arrival


def labels(names: list[str], receipt: str = "") -> dict[str, Label]:
    """The names that follow a known layout. `receipt` is the text of one of Blackboard's."""
    return _canvas(names) | _moodle(names) | _blackboard(names, receipt) | _d2l(names)


def name_several_students(paths: Iterable[str]) -> bool:
    """Whether these are a download's paths. `part_1_2_a.py` has too short a number for Canvas."""
    found = labels([part for path in paths for part in path.split("/")]).values()
    return len({each.id for each in found if each.upload is None or each.upload > 9999}) > 1


def is_receipt(name: str) -> bool:
    return bool((found := _BLACKBOARD.fullmatch(name)) and not found["file"])


def _matches(pattern: re.Pattern[str], names: list[str]) -> dict[str, re.Match[str]]:
    return {name: found for name in names if (found := pattern.fullmatch(name[:1000]))}


def _canvas(names: list[str]) -> dict[str, Label]:
    found = _matches(_CANVAS, names)
    # `ada_2026_03_hw.py` and `bob_2026_03_hw.py` fit the pattern too, and are not one student.
    people = {(each["id"], each["name"]) for each in found.values()}
    has_long_ids = any(len(each["upload"] or "") > 4 for each in found.values())
    if len(dict(people)) < len(people) or (2 * len(found) < len(names) and not has_long_ids):
        return {}
    return {
        name: Label(
            each["id"],
            each["file"] or name,
            "" if each["name"] == "anon" else each["name"],
            late=bool(each["late"]),
            upload=int(each["upload"] or 0),
        )
        for name, each in found.items()
    }


def _moodle(names: list[str]) -> dict[str, Label]:
    return {
        name: Label(each["id"], each["file"], "" if each["name"] == "Participant" else each["name"])
        for name, each in _matches(_MOODLE, names).items()
    }


def _blackboard(names: list[str], receipt: str) -> dict[str, Label]:
    found = _matches(_BLACKBOARD, names)
    people = sorted({each["who"] for each in found.values()})
    # Titles and usernames may both hold underscores. A receipt says where one ends.
    title = "".join(os.path.commonprefix(people).rpartition("_")[:2])
    if username := re.search(r"(?m)^Name: .*\((.+)\)", receipt):
        titles = [
            who.removesuffix(username[1]) for who in people if who.endswith("_" + username[1])
        ]
        title = next((one for one in titles if title.startswith(one)), title)
    labelled = {}
    for name, each in found.items():
        who = each["who"].removeprefix(title) if title else each["who"].rpartition("_")[2]
        labelled[name] = label = Label(who, each["file"] or "receipt.txt")
        with suppress(ValueError):
            label.time = datetime.strptime(each["time"], "%Y-%m-%d-%H-%M-%S")
    return labelled


def _d2l(names: list[str]) -> dict[str, Label]:
    return {
        name: Label(each["id"], each["file"] or "", each["name"], _d2l_time(each["time"]))
        for name, each in _matches(_D2L, names).items()
    }


def _d2l_time(text: str) -> datetime | None:
    """`strptime` would read `141 PM` as 14:1, and month names in this machine's language."""
    with suppress(ValueError):
        if found := _D2L_TIME.match(text):
            month, day, year, hour, minute, half = found.groups()
            hours = int(hour) % 12 + 12 * (half.upper() == "P")
            return datetime(
                int(year), _MONTHS.index(month.lower()) + 1, int(day), hours, int(minute)
            )
    return None


def nbgrader_time(text: str) -> datetime | None:
    """A zone's abbreviation other than UTC is dropped: CST is in both China and Chicago."""
    text = re.sub(r" *(UTC|GMT)$", "+00:00", text.strip())
    with suppress(ValueError):
        return datetime.fromisoformat(re.sub(r" [A-Z]+$| (?=[+-])", "", text))
    return None
