"""The record of a traced call, and how to play it back on other numbers."""

import operator
from collections.abc import Callable, Sequence
from typing import Annotated, Any, Literal

import msgspec

MAX_STEPS = 20_000

Operation = Literal["add", "sub", "mul", "truediv", "pow", "abs"]
Index = Annotated[int, msgspec.Meta(ge=0)]


class Recording(msgspec.Struct):
    # A step is a constant, the next input (None), or an operation on two earlier steps.
    steps: Annotated[
        list[float | None | tuple[Operation, Index, Index]], msgspec.Meta(max_length=MAX_STEPS)
    ]
    result: Any  # the steps' indices, in lists and dicts

    def replay(self, inputs: Sequence[Any], constant: Callable[[float], Any]) -> Any:
        """Steps that the result does not need are taken too, since they could fail."""
        values: list[Any] = []
        unused = list(reversed(inputs))
        for step in self.steps:
            if step is None:
                values.append(unused.pop())
            elif isinstance(step, float):
                values.append(constant(step))
            elif step[0] == "abs":
                values.append(abs(values[step[1]]))
            else:
                values.append(getattr(operator, step[0])(values[step[1]], values[step[2]]))
        return map_leaves(values.__getitem__, self.result)


def map_leaves(change: Callable[[Any], Any], value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [map_leaves(change, item) for item in value]
    if isinstance(value, dict):
        return {key: map_leaves(change, item) for key, item in value.items()}
    return change(value)
