import pytest

from grader.judging.key import AnswerKey
from tests.proofs.proving import proved_verdict


@pytest.fixture(scope="module")
def prove(sandbox):
    key = AnswerKey()
    return lambda exercise, code: proved_verdict(exercise, code, key, sandbox)
