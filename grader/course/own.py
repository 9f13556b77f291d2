"""The [own.NAME] sections of an assignment: the instructor's own exercises."""

import ast
import hashlib
import json
import keyword
from pathlib import Path, PurePosixPath

from grader.course.sections import Section
from grader.curriculum import CHAPTERS, EXERCISES
from grader.files import decode
from grader.judging.rubric import Own, Rubric, Script

MAX_FILE_BYTES = 200_000
FILE_KEYS = ("stub", "public", "hidden", "solution")
# Columns of grades.csv, keys of the assignment, and fixtures.
_TAKEN = "student score max_score name late_penalty needs_review all request rng"


def read_own(top: Section) -> tuple[dict[str, Own], dict[str, float]]:
    """Each exercise and its points. `linreg.toml` carries the texts itself, in [files]."""
    own, points = {}, {}
    seed = hashlib.sha256(f"own {top.text('secret')}".encode()).hexdigest()
    for name, section in _sections(top).items():
        section.allow_only(("points", *FILE_KEYS))
        for key, example in (("points", "2"), ("stub", f'"{name}.py"')):
            if key not in section.values:
                section.refuse(key, f"is missing. Add a line such as `{key} = {example}`.")
        stub, public, hidden = (read_script(top, section, key) for key in FILE_KEYS[:3])
        assert stub
        own[name], points[name] = Own(stub, public, hidden, seed), section.number("points")
    return own, points


def _sections(top: Section) -> dict[str, Section]:
    if isinstance(top.values.get("own"), list):
        top.refuse(
            "own", "needs a section for each function: write [own.NAME], in single brackets."
        )
    declared = top.section("own")
    for name in declared.values:
        if not isinstance(declared.values[name], dict):
            declared.refuse(name, "needs an exercise. Write [own.NAME], with the function's name.")
        if not (name.isascii() and name.isidentifier()) or keyword.iskeyword(name):
            declared.refuse(name, "must be the function's name, such as `weighted_mse`.")
        if name in EXERCISES or name in _TAKEN.split() or name.startswith(("test", "pytest_")):
            declared.refuse(name, "is a name that the kit or pytest uses. Rename the function.")
    return {name: declared.section(name) for name in declared.values}


def read_script(top: Section, section: Section, key: str) -> Script | None:
    typed = section.text(key)
    if typed is None:
        return None
    relative = PurePosixPath(typed.strip().replace("\\", "/"))
    if (
        relative.suffix != ".py"
        or relative.is_absolute()
        or {"..", ":"} & {*relative.parts, *typed}
    ):
        section.refuse(key, f"is `{typed}`. Name a .py file in the assignment's folder or below.")
    if (carried := top.section("files").text(relative.name)) is not None:
        return Script(relative.name, carried)
    path = top.path.parent / relative
    if not path.is_file():
        section.refuse(key, f"names `{path}`, which does not exist. Check the name.")
    if path.stat().st_size > MAX_FILE_BYTES:
        section.refuse(key, f"names `{path}`, which is over 200 kB. Let the tests draw their data.")
    text = decode(path.read_bytes()).replace("\r\n", "\n").replace("\r", "\n")
    return Script(relative.name, text)


def own_paths(top: Section) -> list[Path]:
    """Relative to the assignment's folder."""
    typed = (section.text(key) for section in _sections(top).values() for key in FILE_KEYS)
    return list(dict.fromkeys(Path(each.strip().replace("\\", "/")) for each in typed if each))


def check_files(top: Section) -> None:
    """For the instructor's file: each is Python, and none that is private would be released."""
    from grader.judging.own.stubs import signature

    first: dict[str, tuple[str, Script]] = {}
    for name, section in _sections(top).items():
        if not {"public", "hidden"} & section.values.keys():
            section.refuse("public", "and `hidden` are both missing. Name a pytest file for one.")
        for key in FILE_KEYS:
            if script := read_script(top, section, key):
                _check_syntax(section, key, script)
                role, other = first.setdefault(script.name.lower(), (key, script))
                if role != key or other != script:
                    section.refuse(key, f"is `{script.name}`, as a `{role}` is. Use another name.")
                if script.name.lower() in (chapter.file for chapter in CHAPTERS):
                    section.refuse(key, f"is `{script.name}`, as a chapter is. Rename the file.")
                if key == "stub" and signature(script, name) is None:
                    section.refuse(key, f"is `{script.name}`, which has no `def {name}(`. Add it.")


def _check_syntax(section: Section, key: str, script: Script) -> None:
    try:
        compile(ast.parse(script.text), script.name, "exec", dont_inherit=True)
    except (SyntaxError, ValueError) as error:
        reason = str(error)
        if isinstance(error, SyntaxError) and error.lineno:
            reason = f"line {error.lineno}: {error.msg}"
        section.refuse(key, f"is `{script.name}`, which Python cannot read ({reason}). Correct it.")


def public_files(rubric: Rubric, stubs: bool = True) -> dict[str, str]:
    """The text of each stub and public test, by name."""
    scripts = [each.stub for each in rubric.own.values() if stubs]
    scripts += [each.public for each in rubric.own.values() if each.public]
    return {script.name: script.text for script in scripts}


def public_lines(rubric: Rubric) -> list[str]:
    """For `linreg.toml`. With the texts in it, a check needs no file that a student may change."""
    lines = []
    for name, own in rubric.own.items():
        lines += ["", f"[own.{name}]", f"points = {rubric.points[name]!r}"]
        scripts = {"stub": own.stub, "public": own.public}
        lines += [f"{key} = {_quoted(each.name)}" for key, each in scripts.items() if each]
    files = [f"{_quoted(name)} = {_quoted(text)}" for name, text in public_files(rubric).items()]
    return [*lines, "", "[files]", *files] if files else []


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")
