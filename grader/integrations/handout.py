"""The folder that a student works in: for practice, or released from an assignment."""

from collections.abc import Mapping
from pathlib import Path

from grader.course.assignment import SETTINGS_FILE, Assignment, find_settings, public_settings
from grader.course.own import public_files
from grader.curriculum import CHAPTERS
from grader.errors import KitError
from grader.files import decode, write_whole
from grader.integrations.notebooks.lesson import lesson, notebook_name
from grader.judging.mistakes import MISTAKES
from grader.judging.rubric import every_exercise
from grader.language import _, speaking
from grader.reports.stubs import chapter_file, rule
from grader.reports.wrapping import wrap

README = "README.md"


def practice_assignment(folder: Path) -> Assignment:
    return Assignment("practice", folder / SETTINGS_FILE, every_exercise())


def handout(assignment: Assignment, notebook: bool = False) -> dict[str, str]:
    """The text of each file, by name. None holds the secret or a solution."""
    rubric = assignment.rubric
    if notebook:
        stubs = {notebook_name(assignment): lesson(assignment)}
    else:
        stubs = {
            chapter.file: chapter_file(chapter, rubric)
            for chapter in CHAPTERS
            if any(exercise.name in rubric.points for exercise in chapter.exercises)
        }
    how_to = _how_to(assignment, notebook)
    stubs |= public_files(rubric, stubs=not notebook)
    return {**stubs, README: how_to, SETTINGS_FILE: public_settings(assignment)}


def write_missing(files: Mapping[str, str], folder: Path) -> list[str]:
    """Write those that are not there yet, and name the others."""
    kept = [name for name in files if (folder / name).exists() or (folder / name).is_symlink()]
    for name, text in files.items():
        if name not in kept:
            write_whole(folder / name, text)
    return kept


def release_plain(assignment: Assignment, folder: Path, notebook: bool = False) -> int:
    """Write the students' folder. An earlier release is replaced, but only if it is untouched."""
    if assignment.path.resolve().is_relative_to(folder.resolve()):
        raise KitError(f"`{folder}` holds the assignment's secret. Give --out a folder of its own.")
    files = handout(assignment, notebook)
    earlier = find_settings(folder) if folder.is_dir() else None
    ours = _either_handout(earlier) if earlier else {}
    for name in [*files, *ours]:
        path = folder / name
        is_ours = earlier and name in (README, SETTINGS_FILE)
        if (
            path.exists()
            and not is_ours
            and decode(path.read_bytes()) not in (ours.get(name), files.get(name))
        ):
            raise KitError(
                f"`{path}` holds somebody's work. Move it, or give --out another folder."
            )
    for name in ours.keys() - files.keys():
        (folder / name).unlink(missing_ok=True)
    for name, text in files.items():
        write_whole(folder / name, text)
    return len(files)


def _either_handout(earlier: Assignment) -> dict[str, str]:
    with speaking(earlier.language or "en"):
        return handout(earlier) | handout(earlier, notebook=True)


def _how_to(assignment: Assignment, notebook: bool) -> str:
    rubric = assignment.rubric
    steps = _(
        "1. Open the first file, and replace a `raise NotImplementedError` with your answer.\n"
        "2. In this folder, run `linreg check`. It shows the first thing to fix.\n"
        "3. If you are stuck, run `linreg hint`."
    )
    if notebook:
        steps = _("Open `{file}` in Jupyter, and work through it from the top.").format(
            file=notebook_name(assignment)
        )
    marking = _(
        "A right answer earns its points. It earns half if it is right on ordinary data, but "
        "fails on integers or on a special case, or changes its arguments."
    )
    blocks = [f"# {assignment.name}", steps, "\n".join(wrap(marking, 79))]
    if rubric.secret:
        grading = _(
            "Hand in your files, or a zip of this folder, and keep the functions' names. They "
            "are graded on new data of the same kinds that `linreg check` uses."
        )
        rules = {name: rule(banned) for name, banned in rubric.banned.items()}
        points = [f"| `{n}` | {p:g} | {rules.get(n, '')} |" for n, p in rubric.points.items()]
        table = [_("| Exercise | Points | Rules |"), "| --- | --- | --- |", *points]
        blocks += ["\n".join(wrap(grading, 79)), "\n".join(table)]
    if rubric.credit:
        shares = [
            f"- {_(MISTAKES[key].title)}: {share:.0%}" for key, share in rubric.credit.items()
        ]
        blocks += [_("These mistakes earn another share of the points:"), "\n".join(shares)]
    if assignment.late:
        blocks.append(_("Due: {time}").format(time=f"{assignment.late.due:%Y-%m-%d %H:%M %Z}"))
    return "\n\n".join(blocks) + "\n"
