"""An instructor's own exercises in notebooks: their cells, and a course's hidden tests."""

import ast
from collections.abc import Iterator
from pathlib import Path

import msgspec
from msgspec.structs import replace

from grader.course.assignment import Assignment
from grader.errors import KitError
from grader.files import write_whole
from grader.judging.rubric import Own, Rubric, Script
from grader.language import _

HIDDEN_FOLDER = "linreg-hidden-tests"  # beside source/, all of which nbgrader gives to students


def pieces(stub: Script, rubric: Rubric) -> Iterator[tuple[str | None, str]]:
    """The stub's text in order, cut before and after each exercise, which is named."""
    lines, done = stub.text.split("\n"), 0
    for node in ast.parse(stub.text).body:
        own = rubric.own.get(node.name) if isinstance(node, ast.FunctionDef) else None
        if isinstance(node, ast.FunctionDef) and own and own.stub == stub:
            start = min([node.lineno, *(each.lineno for each in node.decorator_list)]) - 1
            while start > done and lines[start - 1].startswith("#"):
                start -= 1
            if between := "\n".join(lines[done:start]).strip():
                yield None, between
            done = node.end_lineno or start
            while lines[done:] and lines[done][:1].isspace() and lines[done].strip():
                done += 1  # comments that end the body
            yield node.name, "\n".join(lines[start:done])
    if rest := "\n".join(lines[done:]).strip():
        yield None, rest


def store_hidden_tests(assignment: Assignment, course: Path) -> None:
    if assignment.rubric.own:
        data = msgspec.json.encode(assignment.rubric.own)
        write_whole(course / HIDDEN_FOLDER / f"{assignment.name}.json", data, mode=0o660)


def with_hidden_tests(settings: Assignment, folder: Path) -> Rubric:
    """The rubric of a course's assignment, in full. `folder` is the course's, or lies within it."""
    if not settings.rubric.own:
        return settings.rubric
    folder = folder.resolve()
    # Outermost first: a student could hand in a folder of that name.
    for parent in (*reversed(folder.parents), folder):
        try:
            data = (parent / HIDDEN_FOLDER / f"{settings.name}.json").read_bytes()
            rubric = replace(settings.rubric, own=msgspec.json.decode(data, type=dict[str, Own]))
        except (OSError, msgspec.DecodeError):
            continue
        if rubric.public() == settings.rubric:
            return rubric
    message = _(
        "The course's `{folder}` lacks the tests of `{name}`. The instructor should run "
        "`linreg release --to nbgrader` again."
    )
    raise KitError(message.format(folder=HIDDEN_FOLDER, name=settings.name))
