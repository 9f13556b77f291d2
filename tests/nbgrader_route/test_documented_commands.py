"""The commands in the pages on notebooks and nbgrader, run as they are written."""

import re
import shlex
import shutil
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"


def lines_of(page):
    return re.search(r"(?s)```sh\n(.*?)\n```", (DOCS / page).read_text("utf-8"))[1].split("\n")


def test_they_lead_from_an_empty_folder_to_grades_and_feedback(course, tmp_path):
    top = course.root = tmp_path / "empty"
    top.mkdir()
    for line in [*lines_of("nbgrader.md"), "cd ..", *lines_of("notebooks.md")]:
        match shlex.split(line, comments=True):
            case ["cd", folder]:
                course.root /= folder
            case []:
                shutil.copytree(course.root / "release/hw1", course.root / "submitted/ada/hw1")
            case [program, *arguments]:
                course.run(program.replace("linreg", "grader"), *arguments)

    assert "ada" in (top / "course/grades.csv").read_text()
    for file in (
        "course/feedback/ada/hw1/hw1.html",
        "practice/practice.ipynb",
        "handout/hw1.ipynb",
    ):
        assert (top / file).is_file()
