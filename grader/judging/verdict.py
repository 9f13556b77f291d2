"""What the judge says. These are also the stored form, in `results.json`."""

from datetime import datetime
from typing import Literal

import msgspec

from grader.program import Place

Status = Literal["passed", "failed", "error", "timeout", "not_attempted", "ungraded"]


class Evidence(msgspec.Struct, frozen=True):
    """One visible call that went wrong, as text that is safe to hand back."""

    case: str
    call: str  # can be pasted into Python
    got: str
    expected: str


class Proof(msgspec.Struct, frozen=True, omit_defaults=True):
    """What `check --prove` found out about an answer that passed."""

    status: Literal["proved", "tested", "differs"]
    message: str
    size: str = ""  # the inputs that a proof covers
    evidence: Evidence | None = None  # a counterexample
    place: Place | None = None  # what stood in a proof's way


class Verdict(msgspec.Struct, omit_defaults=True):
    status: Status
    score: float | None  # None while ungraded
    max_score: float
    mistake: str | None
    message: str
    evidence: Evidence | None = None
    place: Place | None = None
    cause: str | None = None  # the student's other answer that this one calls, and fails with
    auto_score: float | None = None  # the judge's score, where a manual one replaced it
    comment: str = ""  # the instructor's
    proof: Proof | None = None


class Record(msgspec.Struct, omit_defaults=True):
    """One student's result."""

    score: float  # final: after manual scores and any late penalty
    max_score: float
    needs_review: bool
    exercises: dict[str, Verdict]
    review: list[str] = []  # why a person should look
    name: str = ""
    submitted_at: datetime | None = None
    late_penalty: float = 0.0  # points
    auto_score: float | None = None  # the exercises' sum, where a manual total replaced it
    comment: str = ""  # the instructor's

    @property
    def remarks(self) -> list[str]:
        """The reasons for review that no verdict has given already."""
        messages = [verdict.message for verdict in self.exercises.values()]
        return [reason for reason in self.review if not any(each in reason for each in messages)]

    @property
    def disproved(self) -> list[str]:
        """The answers that passed, but for which `check --prove` has a counterexample."""
        return [name for name, each in self.exercises.items() if each.proof and each.proof.evidence]


def record_of(verdicts: dict[str, Verdict], review: list[str]) -> Record:
    score = sum(verdict.score or 0.0 for verdict in verdicts.values())
    max_score = sum(verdict.max_score for verdict in verdicts.values())
    # Rounding drops the binary noise of sums such as 0.1 + 0.2.
    return Record(
        round(float(score), 9), round(float(max_score), 9), bool(review), verdicts, review
    )
