"""An exercise at the size of one of its cases, with unknowns in place of the data."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal, localcontext
from fractions import Fraction
from functools import cached_property
from typing import Any

from grader.curriculum.cases import Inputs
from grader.curriculum.exercise import Exercise
from grader.judging.compare import is_right, leaves, shape
from grader.judging.derivation import case_of
from grader.judging.key import Case
from grader.runner.tracing.recording import Recording, map_leaves
from grader.symbolic.algebra import Algebra, TooHard

MAX_CONSTANT = 10**4  # of a numerator or a denominator
PROBE = "counterexample"


@dataclass
class Problem:
    exercise: Exercise
    case: Case

    @cached_property
    def unknowns(self) -> list[int]:
        """The positions of the arguments that vary. Counts, indices and labels stay as they are."""
        arguments = zip(self.exercise.arguments.values(), self.case.args)
        return [
            i for i, (each, value) in enumerate(arguments) if each.measured or type(value) is float
        ]

    @property
    def size(self) -> str:
        parts = []
        for position, (name, value) in enumerate(zip(self.exercise.arguments, self.case.args)):
            if position not in self.unknowns:
                parts.append(f"{name} = {value!r}")
            elif sizes := shape(value):
                parts.append(f"{name}[{', '.join(map(str, sizes))}]")
            else:
                parts.append(name)
        return ", ".join(parts)

    @cached_property
    def algebra(self) -> Algebra:
        return Algebra(len(self._inputs(self.case)))

    @cached_property
    def formula(self) -> Any:
        """The exercise's own reference, run on symbols. None if it has to look at their values."""
        symbols = iter(self.algebra.unknowns)
        args = [
            map_leaves(lambda _number: next(symbols), value) if i in self.unknowns else value
            for i, value in enumerate(self.case.args)
        ]
        try:
            return map_leaves(self.algebra.number, self.exercise.reference(*args))
        except (TypeError, AttributeError):
            return None
        finally:
            self.algebra.close()

    def is_formula(self, recording: Recording) -> bool:
        def constant(value: float) -> Any:
            fraction = Fraction(value).limit_denominator(MAX_CONSTANT)
            if float(fraction) != value or abs(fraction.numerator) > MAX_CONSTANT:
                raise TooHard
            return self.algebra.number(fraction)

        formula, theirs = self.formula, recording.replay(self.algebra.unknowns, constant)
        if map_leaves(lambda _: None, formula) != map_leaves(lambda _: None, theirs):
            return False
        if isinstance(formula, dict):
            theirs = {key: theirs[key] for key in formula}
        return all(mine.equals(other) for mine, other in zip(leaves(formula), leaves(theirs)))

    def probes(self, arrays: list[float], numbers: float = 1) -> Iterator[Case]:
        """Cases of the same size, with all the arrays multiplied by each factor in turn."""
        for factor in arrays:
            args = dict(zip(self.exercise.arguments, self.case.args))
            for position, (name, value) in enumerate(args.items()):
                if position in self.unknowns:
                    args[name] = _scaled(value, factor if type(value) is list else numbers)
            try:
                yield case_of(self.exercise, Inputs(PROBE, "ordinary", args))
            except ArithmeticError:
                continue

    def differs_on(self, case: Case, recording: Recording) -> bool:
        """Worked to 100 digits, so that a float's rounding is not taken for another formula."""
        try:
            with localcontext(prec=100):
                inputs = [Decimal(repr(number)) for number in self._inputs(case)]
                result = recording.replay(inputs, lambda value: Decimal(repr(value)))
        except ArithmeticError:
            return True
        return not is_right(self.exercise.returns, case, map_leaves(float, result))

    def _inputs(self, case: Case) -> list[float]:
        return list(leaves([case.args[position] for position in self.unknowns]))


def _scaled(value: Any, factor: float) -> Any:
    return map_leaves(lambda number: float(f"{number * factor:.6g}"), value)
