"""An assignment: the instructor's `assignment.toml`, and `linreg.toml`, its public part."""

import json
import os
import re
from contextlib import suppress
from pathlib import Path

import msgspec

from grader.course.late import LATE_KEYS, LatePolicy, read_late_policy
from grader.course.own import public_lines, read_own
from grader.course.sections import Section, read_toml
from grader.curriculum import select
from grader.errors import KitError
from grader.files import decode, write_whole
from grader.judging.rubric import Rubric, every_exercise
from grader.language import LANGUAGES, current_language, language_of, set_language
from grader.text import printable

FORMAT = 1
ASSIGNMENT_FILE = "assignment.toml"
SETTINGS_FILE = "linreg.toml"
PRACTICE_FOLDER = Path("practice")

_PUBLIC_KEYS = ("format", "name", "language", "exercises", "credit", "banned", "own", "files")
_PRIVATE_KEYS = ("secret", "late")


class Assignment(msgspec.Struct, frozen=True):
    name: str
    path: Path  # of the file
    rubric: Rubric
    language: str | None = None
    late: LatePolicy | None = None


def load_assignment(path: Path, rehearsed: bool = False) -> Assignment:
    """The instructor's assignment, given its file or the folder that holds it."""
    file = path / ASSIGNMENT_FILE if path.is_dir() else path
    if not file.is_file():
        raise KitError(f"There is no assignment `{file}`. Check the path, or run `linreg new DIR`.")
    top = read_toml(file)
    assignment = _parse(top)
    if not assignment.rubric.secret:
        top.refuse("secret", "is missing. Give the assignment.toml that `linreg new` wrote.")
    _check_banned_names(top.section("banned"))
    if assignment.rubric.own and not rehearsed:
        from grader.course.rehearsal import rehearse

        rehearse(top, assignment.rubric)
    return assignment


def find_settings(path: Path) -> Assignment | None:
    """The public settings in this folder, or beside this file. They never hold a secret."""
    file = (path if path.is_dir() else path.parent) / SETTINGS_FILE
    if not file.is_file():
        return None
    settings = _parse(read_toml(file))
    rubric = settings.rubric.public()
    return msgspec.structs.replace(settings, rubric=rubric)


def default_path() -> Path:
    """This folder, unless `linreg init` has just made a practice folder in it."""
    is_beside = not Path(SETTINGS_FILE).exists() and (PRACTICE_FOLDER / SETTINGS_FILE).exists()
    return PRACTICE_FOLDER if is_beside else Path()


def follow_language(folder: Path) -> None:
    """Speak as this folder's settings say, in a job that can do without them."""
    with suppress(KitError, OSError):
        if settings := find_settings(folder):
            set_language(settings.language)


def with_language(assignment: Assignment, asked: str | None) -> Assignment:
    """With the language to hand it out in. English by default leaves it to the locale."""
    set_language(assignment.language)
    is_chosen = asked or assignment.language or current_language() != "en"
    return msgspec.structs.replace(assignment, language=current_language() if is_chosen else None)


def remember_language(settings: Path, language: str) -> None:
    """Change that one line of `linreg.toml`."""
    others = re.sub(
        r"""(?m)^[ \t]*["']?language["']?[ \t]*=.*\n?""", "", decode(settings.read_bytes())
    )
    write_whole(settings, f"{toml_line('language', language)}\n{others}")


def public_settings(assignment: Assignment) -> str:
    """The text of `linreg.toml`: all that a self-check needs, and no secret or extension."""
    rubric = assignment.rubric
    top = {"format": FORMAT, "name": assignment.name, "language": assignment.language}
    lines = [toml_line(key, value) for key, value in top.items() if value]
    ours = {name: points for name, points in rubric.points.items() if name not in rubric.own}
    sections = {"exercises": ours, "credit": rubric.credit, "banned": rubric.banned}
    for title, values in msgspec.to_builtins(sections).items():
        if values:
            lines += ["", f"[{title}]", *(toml_line(key, value) for key, value in values.items())]
    return "\n".join([*lines, *public_lines(rubric)]) + "\n"


def toml_line(key: str, value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, str):
        value = printable(value)
    return f"{key} = {json.dumps(value, ensure_ascii=False)}"  # such JSON is TOML too


def default_rubric() -> Rubric:
    """Every exercise for one point, with hidden cases from the secret kept for this user."""
    return every_exercise(_user_secret())


def fresh_secret() -> str:
    return os.urandom(16).hex()


def user_secret_path() -> Path:
    from platformdirs import user_data_path

    return user_data_path("linreg-kit", appauthor=False) / "secret"


def _user_secret() -> str:
    path, secret = user_secret_path(), fresh_secret()
    # A secret that cannot be kept costs only time: its answer key is derived again next run.
    with suppress(OSError):
        if not path.exists():
            draft = path.with_name(f".{os.getpid()}-{os.urandom(4).hex()}.draft")
            write_whole(draft, secret, mode=0o600)
            with suppress(OSError):
                path.hardlink_to(draft)  # appears whole, and of two first runs only one wins
            draft.unlink()
        return path.read_text("ascii", "replace").strip() or secret
    return secret


def _parse(top: Section) -> Assignment:
    _check_format(top)
    top.allow_only(_PUBLIC_KEYS + _PRIVATE_KEYS)
    own, own_points = read_own(top)
    points = _points(top) | own_points
    credit, banned = _credit(top.section("credit")), _banned(top.section("banned"), points)
    return Assignment(
        top.text("name") or top.path.resolve().parent.name,
        top.path,
        Rubric(points, credit, banned, top.text("secret"), own),
        _language(top),
        read_late_policy(top.section("late")),
    )


def _check_format(top: Section) -> None:
    version = top.values.get("format")
    if type(version) is int and version > FORMAT:
        top.refuse("format", f"is {version}, but this kit reads {FORMAT}. Upgrade linreg-kit.")
    if version != FORMAT:
        top.refuse("format", f"is missing or unknown. Begin the file with `format = {FORMAT}`.")


def _language(top: Section) -> str | None:
    typed = top.text("language")
    language = language_of(typed or "")
    if typed and not language:
        top.refuse("language", f"is `{typed}`. Use one of: {', '.join(LANGUAGES)}.")
    return language


def _points(top: Section) -> dict[str, float]:
    section = top.section("exercises")
    if not section.values and not top.values.get("own"):
        top.refuse(
            "exercises", "is missing or empty. Write [exercises], then lines like `mse = 1`."
        )
    points = {}
    for key in section.values:
        if key in top.section("own").values:
            section.refuse(key, f"is your own. Give its `points` in [own.{key}] alone.")
        for name in _exercises(section, key):
            # An exercise's own line outranks its chapter's.
            points[name] = section.number(name if name in section.values else key)
    return points


def _exercises(section: Section, key: str) -> list[str]:
    if key in LATE_KEYS:
        section.refuse(key, "belongs in [late]. Put the line `[late]` above it.")
    if key in _PUBLIC_KEYS + _PRIVATE_KEYS:
        section.refuse(key, "belongs at the top of the file. Move it above [exercises].")
    try:
        return select([key])
    except KitError as error:
        section.refuse(key, f"is unknown. {error}")


def _credit(section: Section) -> dict[str, float]:
    if section.values:
        from grader.judging.mistakes import MISTAKES

        section.allow_only(MISTAKES, kind="the id of a mistake")
    return {mistake: section.share(mistake) for mistake in section.values}


def _banned(section: Section, points: dict[str, float]) -> dict[str, list[str]]:
    banned: dict[str, list[str]] = {}
    for key in section.values:
        named = points if key == "all" else [key] if key in points else _exercises(section, key)
        for exercise in named:
            banned[exercise] = list(dict.fromkeys(banned.get(exercise, []) + _names(section, key)))
    return {exercise: banned[exercise] for exercise in points if banned.get(exercise)}


def _names(section: Section, key: str) -> list[str]:
    from grader.course.banned import dotted_name

    value = section.values[key]
    names = [value] if isinstance(value, str) else value
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        section.refuse(key, 'must be a list of names, such as ["np.polyfit", "sklearn"].')
    return [dotted_name(name) for name in names]


def _check_banned_names(section: Section) -> None:
    """Only the instructor's file is checked, since this imports NumPy."""
    from grader.course.banned import fault_in

    for key in section.values:
        for name in _names(section, key):
            if fault := fault_in(name):
                section.refuse(key, f"lists `{name}`, which {fault}")
