import json

import numpy as np
import pytest

from grader.cli import main
from tests import collection

SOLUTIONS = collection.ANSWERS.parents[1] / "solutions"
HEAD = "import math\nimport numpy as np\n"
# The cubic term is far below the tolerance on every test.
NEARLY = HEAD + "def predict_line(x, b, w):\n    return b + w * x + (x / 1e7) ** 3\n"

STYLES = [
    ("mse", "def mse(y, p): return float(sum((a - b) ** 2 for a, b in zip(y, p)) / len(y))"),
    (
        "mse",
        "def mse(y, p): print(f'{y}'); r = np.asarray(y, dtype=float) - p; return r @ r / r.size",
    ),
    ("mse", "mse = lambda y, p: np.linalg.norm(y - p) ** 2 / y.shape[0]"),
    ("mse", "from numpy import *\ndef mse(y, p): return mean(square(y - p))"),
    ("rmse", "def rmse(y, p): return np.linalg.norm(p - y) / math.sqrt(len(y))"),
    ("rmse", "def rmse(y, p):\n from math import fsum\n return (fsum((y - p)**2) / len(y)) ** 0.5"),
    ("mae", "def mae(y, p): return np.sqrt((p - y) ** 2).mean()"),
    ("r_squared", "def r_squared(y, p): return 1 - np.mean((y - p) ** 2) / np.var(y)"),
    ("design_matrix", "def design_matrix(X): return np.c_[np.ones(len(X)), X]"),
    (
        "predict",
        "def predict(X, b, w):\n out = np.empty(len(X))\n for i, row in enumerate(X):\n"
        "  out[i] = b\n  out[i] += row.dot(w)\n return out",
    ),
    (
        "solve_normal_equations",
        "def solve_normal_equations(X, y):\n A = np.insert(X.astype(float), 0, 1, axis=1)\n"
        " return np.linalg.inv(A.T @ A) @ A.T @ y",
    ),
]


@pytest.mark.parametrize(("exercise", "code"), STYLES, ids=range(len(STYLES)))
def test_right_answers_in_many_styles_are_proved(prove, exercise, code):
    assert prove(exercise, HEAD + code).proof.status == "proved"


def test_the_model_answers_are_proved_or_tested_and_keep_their_marks(capsys):
    assert main(["check", str(SOLUTIONS), "--prove", "--json"]) == 0
    record = json.loads(capsys.readouterr().out)
    proofs = {name: verdict["proof"] for name, verdict in record["exercises"].items()}
    assert record["score"] == record["max_score"]
    for name in ("predict", "mae", "lp_norm", "ridge", "mse_gradient", "gradient_descent", "sag"):
        assert proofs[name]["status"] == "proved"
    for name in ("has_unique_solution", "descend_until", "time_split", "fit_line"):
        assert proofs[name]["status"] == "tested"
    assert proofs["predict"]["size"] == "X[4, 2], b, w[2]"
    assert "steps = " in proofs["gradient_descent"]["size"]
    assert "divides by zero" in proofs["r_squared"]["size"]


def test_a_branch_on_the_size_is_proved_for_the_stated_size_alone(prove):
    code = HEAD + "def sse(y, p): return 0 if len(y) == 999 else np.sum((y - p) ** 2)"
    assert prove("sse", code).proof.size == "y[4], y_pred[4]"


def test_the_line_that_stands_in_the_way_is_named(prove):
    code = HEAD + "def mae(y, p):\n    r = y - p\n    return np.mean([max(e, -e) for e in r])"
    proof = prove("mae", code).proof
    assert (proof.status, proof.place.line) == ("tested", 5)
    assert "compares" in proof.message


def test_a_different_formula_gets_a_counterexample_that_can_be_run(prove):
    verdict = prove("predict_line", NEARLY)
    assert (verdict.status, verdict.score, verdict.proof.status) == ("passed", 1, "differs")
    evidence, mine = verdict.proof.evidence, {}
    exec(NEARLY, mine)
    right = {"np": np, "predict_line": lambda x, b, w: b + w * x}
    assert eval(evidence.call, mine) == pytest.approx(eval(evidence.got))
    assert eval(evidence.call, right) == pytest.approx(eval(evidence.expected))
    assert evidence.got != evidence.expected


def test_the_terminal_shows_proofs_and_counterexamples(tmp_path, capsys):
    path = tmp_path / "mine.py"
    path.write_text(NEARLY + "def residuals(y, y_pred): return y - y_pred\n")
    command = ["check", str(path), "--only", "predict_line", "--only", "residuals"]
    assert main(command) == 0
    assert "Proved" not in capsys.readouterr().out
    assert main([*command, "--prove"]) == 1
    output = capsys.readouterr().out
    assert "y[4], y_pred[4]" in output and "A counterexample for predict_line" in output
    assert "Well done" not in output


@pytest.mark.parametrize(
    "blow_up", ["t = t * t", "t = (t + p[0] / 9999) / 9999 * t", "t = t / 9999 + 1 / 9973"]
)
def test_a_formula_that_explodes_is_given_up(prove, blow_up):
    code = f"def sse(y, p):\n t = y[0] / 9999 / 9999\n for _ in range(300): {blow_up}\n"
    verdict = prove("sse", HEAD + code + " return np.sum((y - p) ** 2)")
    assert (verdict.score, verdict.proof.status) == (1, "tested")
