"""The zip that an instructor uploads."""

import json
from importlib.util import find_spec
from pathlib import Path

from grader.course.assignment import ASSIGNMENT_FILE, SETTINGS_FILE, Assignment
from grader.course.own import own_paths
from grader.course.sections import read_toml
from grader.errors import KitError
from grader.files import decode, write_whole
from grader.integrations.gradescope.results import failure
from grader.integrations.gradescope.wheel import own_wheel, zipped

ZIP_FILE = "autograder.zip"
OPTIONS_FILE = "gradescope.json"
REQUIREMENTS_FILE = "requirements.txt"
# An answer that imports one of these gets the verdict that it gets on the instructor's machine.
_USUAL_LIBRARIES = {
    "scipy": "scipy",
    "pandas": "pandas",
    "sklearn": "scikit-learn",
    "statsmodels": "statsmodels",
}


def release_gradescope(assignment: Assignment, folder: Path, scores: str) -> str:
    """`scores` says when students see theirs, in Gradescope's words."""
    if folder.is_file():
        raise KitError(f"`{folder}` is a file. Give --out a folder.")
    if (folder / SETTINGS_FILE).exists():
        raise KitError(
            f"`{folder}` is for students, and the zip holds the secret. Give --out another folder."
        )
    home = assignment.path.parent
    files = {
        **{
            path.as_posix(): (home / path).read_bytes()
            for path in own_paths(read_toml(assignment.path))
        },
        **{name: _script(name) for name in ("setup.sh", "run_autograder")},
        ASSIGNMENT_FILE: assignment.path.read_bytes(),
        OPTIONS_FILE: json.dumps({"scores": scores, "language": assignment.language}).encode(),
        REQUIREMENTS_FILE: _requirements(home).encode(),
        "failure.json": json.dumps(failure()).encode(),
        **dict([own_wheel()]),
    }
    write_whole(folder / ZIP_FILE, zipped(files), mode=0o600)
    total = sum(assignment.rubric.points.values())
    return (
        f"Wrote {folder / ZIP_FILE}. Upload it as the autograder, and set the autograder's points "
        f"to {total:g}.\nIt holds the secret. For the students, release again with `--to plain`."
    )


def _script(name: str) -> bytes:
    """Read as text, since a checkout on Windows may have line ends that Bash refuses."""
    return Path(__file__).with_name(name).read_text("utf-8").encode()


def _requirements(home: Path) -> str:
    if (home / REQUIREMENTS_FILE).is_file():
        return decode((home / REQUIREMENTS_FILE).read_bytes())
    return "".join(f"{name}\n" for module, name in _USUAL_LIBRARIES.items() if find_spec(module))
