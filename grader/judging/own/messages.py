"""What the bench says to the judge."""

from typing import Literal

import msgspec

from grader.judging.verdict import Evidence


class Collected(msgspec.Struct, tag=True):
    tests: dict[str, list[str]]  # by test: the exercises whose fixtures it uses


class Ask(msgspec.Struct, tag=True):
    """A test has called the student's function, and waits."""

    name: str
    pickled: bytes
    parameters: list[str]  # the name of each argument


class Ended(msgspec.Struct, tag=True):
    how: Literal[
        "passed",
        "skipped",
        "failed",  # on an assertion
        "unusable",  # the test could not work with the student's result
        "raised",  # the student's exception went through the test
        "stopped",  # the judge gave no answer to a call
        "broken",  # the test itself is at fault
    ]
    text: str = ""
    line: int = 0
    evidence: Evidence | None = None


Reply = Collected | Ask | Ended
