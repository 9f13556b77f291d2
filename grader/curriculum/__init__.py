"""The exercises: a module a chapter, in which each is declared once."""

import os
from collections.abc import Iterable
from importlib import import_module

from grader.curriculum.exercise import Chapter, Exercise
from grader.errors import KitError, suggestion
from grader.language import _, sentences

CHAPTERS: list[Chapter] = [
    import_module(f"{__name__}.{file.removesuffix('.py')}").chapter
    for file in sorted(os.listdir(__path__[0]))  # noqa: PTH208
    if file.startswith("ex") and file[2].isdigit() and file.endswith(".py")
]
EXERCISES: dict[str, Exercise] = {
    exercise.name: exercise for chapter in CHAPTERS for exercise in chapter.exercises
}


def select(names: Iterable[str]) -> list[str]:
    """The exercises that these exercise or chapter names stand for, in order; all, for none.

    A chapter answers to `ex02_metrics`, `ex02_metrics.py`, `ex02`, `metrics` and `2`.
    """
    known = {name: [name] for name in EXERCISES}
    for chapter in CHAPTERS:
        prefix, topic = chapter.module.split("_", 1)
        for alias in (chapter.module, prefix, topic, prefix[2:], str(int(prefix[2:]))):
            known.setdefault(alias, [exercise.name for exercise in chapter.exercises])
    chosen = set()
    for name in names:
        plain = name.strip().lower().removesuffix(".py").replace("-", "_")
        if plain not in known:
            remedy = suggestion(plain, known) or _("`linreg hint --list` shows them all.")
            problem = _("There is no exercise or chapter `{name}`.").format(name=name)
            raise KitError(sentences(problem, remedy))
        chosen.update(known[plain])
    return [name for name in EXERCISES if name in chosen or not chosen]
