"""The `assignment.toml` with which an instructor starts."""

from collections.abc import Collection
from pathlib import Path

from grader.course.assignment import ASSIGNMENT_FILE, FORMAT, fresh_secret, toml_line
from grader.curriculum import CHAPTERS
from grader.errors import KitError
from grader.files import write_new

_STARTER = """\
# Keep this file from students: its secret draws the hidden cases.
format = {format}
{name}
secret = "{secret}"
{language}  # of what students read: en, zh-Hans or zh-Hant

[exercises]  # name = points; delete a line to leave its exercise out
{exercises}

# To use a section below, remove the # from its title and its lines.

# [credit]  # the share of the points that an answer with this mistake still earns
# factor-of-two = 0.5

# [banned]  # calls ruled out for an exercise, a chapter or `all`
# {first} = ["np.linalg.lstsq", "np.polyfit", "scikit-learn"]

# [own.weighted_fit]  # an exercise of your own, named after its function
# points = 2
# stub = "weighted.py"
# public = "test_weighted.py"
# hidden = "test_weighted_hidden.py"

# [late]
# due = "2030-03-01 23:59"
# timezone = "America/New_York"
# grace_minutes = 15
# penalty_per_day = 0.1  # a share of the maximum score, for each day begun
# max_penalty = 0.5

# [late.extensions]  # student id = their own due date
# "48213" = "2030-03-04 23:59"
"""


def start_assignment(folder: Path, exercises: Collection[str], language: str | None = None) -> Path:
    """Write the folder's assignment, with a fresh secret. One that exists is left alone."""
    lines = []
    for chapter in CHAPTERS:
        if names := [each.name for each in chapter.exercises if each.name in exercises]:
            lines += [f"# {chapter.module}", *(toml_line(name, 1) for name in names)]
    text = _STARTER.format(
        format=FORMAT,
        name=toml_line("name", folder.resolve().name or "assignment"),
        language=toml_line("language", language) if language else '# language = "en"',
        secret=fresh_secret(),
        exercises="\n".join(lines),
        first="fit_line" if "fit_line" in exercises else "all",
    )
    path = folder / ASSIGNMENT_FILE
    if not write_new(path, text, mode=0o600):
        raise KitError(f"`{path}` exists, and its secret is kept. Edit it, or name another folder.")
    return path
