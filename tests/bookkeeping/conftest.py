import pytest

from grader.judging.verdict import Verdict, record_of


@pytest.fixture
def record():
    """Makes a record from each exercise's verdict, or its score out of 5; None is ungraded."""

    def verdict(score):
        if isinstance(score, Verdict):
            return score
        status = {5: "passed", None: "ungraded"}.get(score, "failed")
        return Verdict(status, score, 5.0, None, "A message.")

    def make(review=(), **scores):
        return record_of({name: verdict(score) for name, score in scores.items()}, list(review))

    return make
