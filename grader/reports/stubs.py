"""The stubs that students fill in, rendered from the declarations."""

from collections.abc import Iterable, Sequence

from grader.curriculum.cases import by_hand_inputs
from grader.curriculum.exercise import Chapter, Exercise
from grader.judging.derivation import case_of
from grader.judging.display import call_text, expected_text
from grader.judging.rubric import Rubric
from grader.language import _
from grader.reports.wrapping import wrap

WIDTH = 79
INDENT = "    "


def chapter_file(chapter: Chapter, rubric: Rubric) -> str:
    """The file with those of the chapter's exercises that the rubric has."""
    opening = _(
        "Replace each `raise NotImplementedError` with your answer, then run `linreg check`. "
        "You may use NumPy, the standard library and your other answers. To use an answer from "
        "another file, import it from there."
    )
    head = _docstring([_("{title}.").format(title=_(chapter.title)), opening, conventions()], "")
    stubs = [
        stub(exercise, rubric.banned.get(exercise.name, []))
        for exercise in chapter.exercises
        if exercise.name in rubric.points
    ]
    return "\n\n\n".join([f"{head}\n\nimport numpy as np", *stubs]) + "\n"


def conventions() -> str:
    return _(
        "An array may hold floats or integers, and indices start at 0. Return your result "
        "without rounding it, and leave the arguments unchanged. A list will do for an array, "
        "but the shape must be right: (n, 1) is not (n,)."
    )


def stub(exercise: Exercise, banned: Sequence[str] = ()) -> str:
    case = case_of(exercise, by_hand_inputs(exercise))
    result = _("gives {result}").format(result=expected_text(exercise, case))
    example = [*call_text(exercise, case.args).split("\n"), *_hanging(result)]
    arguments = [f"{name}: {_(each.about)}" for name, each in exercise.arguments.items()]
    paragraphs = [
        *_(exercise.task).split("\n\n"),
        *([rule(banned)] if banned else []),
        _section(_("Args:"), (line for argument in arguments for line in _hanging(argument))),
        _section(_("Returns:"), _hanging(_(exercise.returns.about))),
        _section(_("Example:"), example),
    ]
    return (
        f"{_header(exercise)}\n{_docstring(paragraphs, INDENT)}\n{INDENT}raise NotImplementedError"
    )


def rule(banned: Sequence[str]) -> str:
    return _("Rule: do not use {names}.").format(names=", ".join(banned))


def _header(exercise: Exercise) -> str:
    parameters = [f"{name}: {each.hint}" for name, each in exercise.arguments.items()]
    joined = ", ".join(parameters)
    layouts = (
        joined,
        f"\n{INDENT}{joined}\n",
        "".join(f"\n{INDENT}{p}," for p in parameters) + "\n",
    )
    headers = [f"def {exercise.name}({each}) -> {exercise.returns.hint}:" for each in layouts]
    return next(each for each in headers if max(map(len, each.split("\n"))) <= WIDTH)


def _hanging(text: str) -> list[str]:
    first, *rest = wrap(text, WIDTH - 3 * len(INDENT))
    return [first, *(INDENT + line for line in rest)]


def _section(title: str, lines: Iterable[str]) -> str:
    return "\n".join([title, *(INDENT + line for line in lines)])


def _docstring(paragraphs: list[str], indent: str) -> str:
    """A paragraph with indented lines is a formula or a list, and keeps its layout."""
    lines: list[str] = []
    for paragraph in ('"""' + paragraphs[0], *paragraphs[1:]):
        is_prose = INDENT not in paragraph
        lines += [
            *(wrap(paragraph, WIDTH - len(indent)) if is_prose else paragraph.split("\n")),
            "",
        ]
    return "\n".join(indent + line if line else "" for line in [*lines[:-1], '"""'])
