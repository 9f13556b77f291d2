"""What a beginner is told about the slips that beginners make."""

import pytest

MSE = "def mse(y, y_pred):\n    {}\n"


@pytest.mark.parametrize(
    ("body", "advice"),
    [
        ("return np.maen((y - y_pred) ** 2)", "Did you mean `mean`?"),
        ("return ((y - y_pred) ** 2).maen()", "Did you mean `mean`?"),
        ("return np.mean((y - ypred) ** 2)", "Did you mean `y_pred`?"),
        ("return np.mean((Y - y_pred) ** 2)", "Did you mean `y`?"),
        ("return mean((y - y_pred) ** 2)", "Did you mean `np.mean`?"),
        ("raise np.mean((y - y_pred) ** 2)", "`return` in place of `raise`"),
        ("sum = sum((y - y_pred) ** 2); return sum / len(y)", "rename the variable"),
        ("return ((y - y_pred) ** 2).mean", "returns a function"),
        ("return np.sum((y - y_pred) ** 2) / (len(y) + 1e-5)", "very nearly right"),
        ("return np.mean((y - y_pred) ** 2, dtype=np.float32)", "only 7 digits"),
        ("return np.mean((y - y_pred)[len(y) :] ** 2) + y_pred[0]", "gives NaN"),
    ],
)
def test_a_slip_gets_advice(judge, body, advice):
    assert advice in judge(MSE.format(body), "mse").message


@pytest.mark.parametrize("body", ["return banana", "return np.float(y[0])"])
def test_no_name_is_guessed_without_a_near_one(judge, body):
    assert "Did you mean" not in judge(MSE.format(body), "mse").message


@pytest.mark.parametrize("result", ["mse", "np.mean", "...", "'to do'"])
def test_a_result_without_numbers_is_not_called_hard_coded(judge, result):
    verdict = judge(MSE.format(f"return {result}"), "mse")
    assert verdict.score == 0
    assert verdict.mistake != "hard-coded"


@pytest.mark.parametrize(
    ("top", "call", "advice"),
    [
        ("from ex01 import residuals\n", "residuals", "`from ex01_residuals import residuals`?"),
        ("", "ex01_residuals.residuals", "Add `import ex01_residuals`."),
    ],
)
def test_an_answer_in_another_file_gets_the_right_import(linreg, tmp_path, top, call, advice):
    (tmp_path / "ex01_residuals.py").write_text("def residuals(y, p):\n    return y - p\n")
    answer = MSE.format(f"return ({call}(y, y_pred) ** 2).mean()")
    (tmp_path / "ex02_metrics.py").write_text(top + answer)
    assert advice in " ".join(linreg("check", tmp_path)[1].split())


def test_a_missing_decorator_is_not_blamed_on_the_answers_import(linreg, tmp_path):
    answer = "from absent import fast\n@fast\n" + MSE.format("return 0")
    (tmp_path / "hw.py").write_text(answer)
    printed = linreg("check", tmp_path)[1]
    assert "absent" in printed and "Did you mean" not in printed


def test_the_hint_command_stands_whole_on_the_last_line(linreg, tmp_path):
    linreg("init", tmp_path)
    assert linreg("check", tmp_path)[1].splitlines()[-1] == "For a hint: linreg hint predict_line"


def test_an_exercise_given_as_the_path_is_pointed_to_only(linreg, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    status, printed = linreg("check", "mse")
    assert status == 2
    assert "linreg check --only mse" in printed
