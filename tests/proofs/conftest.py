import pytest

from grader.judging.key import AnswerKey
from grader.runner.sandbox import Sandbox
from tests.proofs.proving import proved_verdict


@pytest.fixture(scope="session")
def prove():
    key = AnswerKey()
    with Sandbox() as sandbox:
        yield lambda exercise, code: proved_verdict(exercise, code, key, sandbox)
