"""How an exercise is declared. The decorated function gives its signature and its reference."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeVar

from grader.curriculum.draw import Draw, Scenario
from grader.curriculum.slips import Slip

Reference = TypeVar("Reference", bound=Callable[..., Any])


class Argument(NamedTuple):
    """What a parameter is; it is given as the parameter's `Annotated` metadata."""

    hint: str  # its type in the stub
    about: str
    draw: Callable[[Draw], Any]
    measured: bool = True  # data, which may be floats or integers; not a count, index or label
    per_row: bool = False

    @property
    def is_array(self) -> bool:
        return self.hint == "np.ndarray"


class Result(NamedTuple):
    hint: str
    about: str
    parts: tuple[str, ...] = ()  # the names of several results
    form: Literal["values", "flags", "indices", "mapping", "any-minimiser", "any-basis"] = "values"


@dataclass(frozen=True, eq=False)
class Exercise:
    reference: Callable[..., Any]
    chapter: "Chapter" = field(repr=False)
    task: str  # paragraphs; an indented line is a formula
    returns: Result
    by_hand: Mapping[str, Any]  # the stub's example
    hints: Sequence[str]
    wrong: Sequence[Slip] = ()  # the first that matches is named
    cases: Mapping[str, Scenario] = field(default_factory=dict)  # beside, or over, the usual ones
    corners: Mapping[str, Scenario] = field(default_factory=dict)  # ordinary, but never hidden
    edges: Mapping[str, Scenario] = field(default_factory=dict)
    skip: Sequence[str] = ()  # usual cases and worked examples that do not apply
    in_examples: Scenario = field(default_factory=dict)
    in_integers: Scenario = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.reference.__name__

    @cached_property
    def arguments(self) -> dict[str, Argument]:
        """Keyword-only parameters of the reference are hooks for wrong models, and are left out."""
        code, annotations = self.reference.__code__, self.reference.__annotations__
        names = code.co_varnames[: code.co_argcount]
        return {name: annotations[name].__metadata__[-1] for name in names}

    @property
    def signature(self) -> str:
        return f"{self.name}({', '.join(self.arguments)})"


@dataclass(frozen=True, eq=False)
class Chapter:
    module: str  # the file's name, less ".py"
    title: str
    lesson: str  # what a notebook says before the exercises: Markdown, with LaTeX
    exercises: list[Exercise] = field(default_factory=list)

    @property
    def file(self) -> str:
        return f"{self.module}.py"

    def exercise(self, **declaration: Any) -> Callable[[Reference], Reference]:
        def declare(reference: Reference) -> Reference:
            self.exercises.append(Exercise(reference, self, **declaration))
            return reference

        return declare
