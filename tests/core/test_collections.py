"""Verdicts on many answers: made-up ones, mutants of the model answers, and wrong models."""

import ast
from random import Random

import pytest

from grader.curriculum import EXERCISES
from grader.judging.derivation import wrong_models
from grader.judging.key import AnswerKey
from grader.judging.mistakes import MISTAKES
from tests import collection, mutation

ANSWERS = collection.everything()


@pytest.mark.parametrize("part", sorted({answer.part for answer in ANSWERS}))
def test_every_answer_gets_its_credit_and_most_mistakes_their_name(part, key, sandbox):
    judged = [
        (answer, collection.verdict_on(answer.exercise, answer.code, key, sandbox))
        for answer in ANSWERS
        if answer.part == part
    ]
    assert [str(a) for a, v in judged if v.score != a.credit] == []
    assert [str(a) for a, v in judged if (v.status == "passed") == bool(a.fault)] == []
    named = [v.mistake in a.mistakes for a, v in judged if a.mistakes]
    misnamed = [v.mistake not in [None, *a.mistakes] for a, v in judged if a.fault]
    # Two parts were made of rare mistakes, which fit few ids.
    assert sum(named) >= {"tricky": 0.45, "unusual": 0.7}.get(part, 0.8) * len(named)
    assert sum(misnamed) < 0.03 * len(misnamed)


@pytest.mark.parametrize("secret", ["one", "two"])
def test_no_credit_depends_on_the_secret(secret, sandbox):
    key = AnswerKey(secret)
    for answer in collection.load("development"):
        if answer.credit:
            verdict = collection.verdict_on(answer.exercise, answer.code, key, sandbox)
            assert verdict.score == answer.credit, answer


@pytest.mark.parametrize("name", EXERCISES)
def test_every_declared_wrong_model_is_caught(name, key):
    caught = {model.mistake for model in wrong_models(name, key.hidden(name))}
    assert {model.mistake for model in key.wrong_models(name)} <= caught <= {None, *MISTAKES}


# These give the same results as the model answer, on any case that the curriculum allows.
EQUIVALENT = (
    "(y_pred - y)",
    "(np.mean(y) - y)",
    "dy = y",
    "dx @ dy",
    "/ len(X)",
    "np.ones(len(y))",
    "< tol",
    ">= np.max(",
    ">= A.shape",
    "== np.mean(",
    "np.mean(x) ==",
    "np.mean(X_train, axis=0) ==",
    "stored_dw, stored_db =",
    "below ^ above",
)


@pytest.mark.parametrize("name", EXERCISES)
def test_mutants_fail(name, key, sandbox):
    functions = mutation.functions()
    function = functions.pop(name)
    mutants = list(mutation.mutants(function))
    for source, line in Random(name).sample(mutants, min(5, len(mutants))):
        code = mutation.script(*functions.values(), ast.parse(source))
        verdict = collection.verdict_on(name, code, key, sandbox)
        assert verdict.status != "passed" or any(part in line for part in EQUIVALENT), line
