"""A self-check: what it covers in a student's own folder, on the visible cases alone."""

from pathlib import Path
from typing import NamedTuple

from grader.course.assignment import Assignment, find_settings
from grader.course.student import Judged, judge_work
from grader.curriculum import CHAPTERS
from grader.errors import KitError
from grader.judging.key import AnswerKey
from grader.judging.rubric import Rubric, every_exercise
from grader.language import _, set_language
from grader.runner.sandbox import Sandbox
from grader.submissions import Work, read_work


class Practice(NamedTuple):
    """What a self-check covers."""

    path: Path
    rubric: Rubric
    names: list[str]
    settings: Assignment | None

    def read(self) -> Work:
        work = read_work(self.path)
        if not work.files:
            message = _(
                "There is nothing to check in `{path}`: {reason} `linreg init` writes stubs."
            )
            raise KitError(message.format(path=self.path, reason=" ".join(work.problems[:1])))
        return work


def find_practice(path: Path, only: list[str] | None = None) -> Practice:
    """A chapter's file stands for that chapter of its folder, since it may import its siblings."""
    settings = find_settings(path)
    set_language(settings.language if settings else None)
    rubric = settings.rubric if settings else every_exercise()
    if settings and path.is_file() and path.stem in (chapter.module for chapter in CHAPTERS):
        path, only = path.parent, only or [path.stem]
    if own := [name for name, each in rubric.own.items() if each.has_file(path.name)]:
        path, only = path.parent, only or own
    return Practice(path, rubric, rubric.select(only or []), settings)


def self_check(path: Path, only: list[str] | None, sandbox: Sandbox) -> Judged:
    practice = find_practice(path, only)
    return judge_work(practice.read(), practice.rubric, AnswerKey(), sandbox, practice.names)
