import io
import json
import random
import re
import subprocess
import sys
from fractions import Fraction as F

import numpy as np
import pytest
import sympy as sp
from rich.cells import cell_len

from grader import explain
from grader.cli import main
from grader.curriculum.examples import EXAMPLES


def test_delivery():
    fit = explain("delivery")
    assert fit.theta_exact == [11, 2]
    assert fit.residuals.tolist() == [-1, 2, -1]
    assert (fit.mae, fit.mse, fit.rmse) == pytest.approx((4 / 3, 2, 2**0.5))
    assert fit.max_learning_rate == pytest.approx(6 / (17 + 265**0.5))
    for line in ("3 b + 6 w = 45", "b = 15 - 2 w", "= 4/2 = 2", "6/(17 + √265)", "= 4/7 ≈"):
        assert line in str(fit)


def test_fuel_takes_its_first_step_the_wrong_way():
    fit = explain("fuel", steps=5)
    assert fit.theta_exact == [F(6595581, 196384), F(-224325, 49096)]
    assert np.round(fit.descent.losses, 2).tolist() == [303.71, 170.84, 103.17, 68.7, 51.13, 42.17]
    assert np.round(fit.descent.path[5], 2).tolist() == [1.01, 3.4]
    for text in ("(-240/7, -41901/350)", 'moves w the "wrong" way', "CC BY 4.0"):
        assert text in str(fit)


def test_height_weight_diverges_at_the_advised_rate(linreg):
    _status, stable, _errors = linreg("explain", "height-weight", "--at", "176")
    assert "7382/105" in stable and "1093/1176" in stable and "diverges" not in stable
    status, output, _errors = linreg("explain", "height-weight", "--lr", "0.01", "--steps", "10000")
    assert status == 0 and "diverges" in output and "beyond 1e300" in output


def test_three_students():
    fit = explain("three-students")
    assert (fit.rank, fit.unique, fit.null_directions) == (2, False, [[70, 1, -1]])
    for line in ("homework = hours + 70", "collapsed", "w1 + w2 = 1", "b = 5 + 70 t", "40/2451"):
        assert line in str(fit)
    np.testing.assert_equal(fit.predict([[12, 82], [12, 90]]), [87, np.nan])


@pytest.mark.parametrize(
    ("name", "at", "value", "fixed", "extrapolation"),
    [
        ("delivery", "10", 31, True, True),
        ("delivery", "3", 17, True, False),
        ("delivery", "-1/2", 10, True, True),
        ("three-students", "-5,65", 70, True, True),
        ("three-students", "10,90", 85 + 52510 / 4902, False, False),
    ],
)
def test_predicting(linreg, name, at, value, fixed, extrapolation):
    (point,) = json.loads(linreg("explain", name, "--at", at, "--json")[1])["at"]
    assert point["prediction"] == pytest.approx(value)
    assert (point["fixed"], point["extrapolation"]) == (fixed, extrapolation)
    text = linreg("explain", name, "--at", at)[1]
    assert ("extrapolation" in text, "do not fix" not in text) == (extrapolation, fixed)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--at 1 --at 2", "one value for each feature"),
        ("--lr -1", "above 0"),
        ("--steps 10001", "from 0 to 10,000"),
        ("--start 1,2", "Give 3 values"),
    ],
)
def test_bad_options(linreg, options, message):
    status, output, errors = linreg("explain", "three-students", *options.split())
    assert (status, output) == (2, "") and message in errors


def test_json(linreg):
    record = json.loads(linreg("explain", "three-students", "--json")[1])
    assert record["theta_exact"] == ["40/2451", "-349/4902", "5251/4902"]
    assert record["theta"] == [40 / 2451, -349 / 4902, 5251 / 4902]
    assert (record["rank"], record["unique"]) == (2, False)
    assert record["dependences"] == [
        {"column": "homework", "constant": "70", "weights": {"hours": "1"}}
    ]


def test_no_argument_lists_the_examples(linreg):
    status, output, _errors = linreg("explain")
    assert status == 0 and all(name in output for name in EXAMPLES)


@pytest.mark.parametrize("seed", range(25))
def test_any_system_matches_the_pseudoinverse_and_every_line_on_the_board_is_true(seed):
    rng = random.Random(seed)
    n, d = rng.randint(1, 6), rng.randint(1, 4)
    X = [[rng.choice([0, 0, 1, -2, F(1, 2)]) for _ in range(d)] for _ in range(n)]
    y = [rng.randint(-5, 5) for _ in range(n)]
    A = sp.Matrix([[1, *row] for row in X])
    fit = explain(X, y)
    assert sp.Matrix(fit.theta_exact) == A.pinv() * sp.Matrix(y)
    assert fit.rank == A.rank() == d + 1 - len(fit.null_directions)
    assert fit.mae == pytest.approx(
        float(sum(map(abs, y - np.ravel(A * A.pinv() * sp.Matrix(y))))) / n
    )

    solution = np.array(fit.theta_exact)
    for direction in fit.null_directions:
        solution += rng.randint(1, 9) * np.array(direction)
    values = dict(zip(["b", *(f"w{j + 1}" if d > 1 else "w" for j in range(d))], solution))
    steps = {step["title"]: step["blocks"] for step in fit.to_dict()["derivation"]}
    blocks = steps["The normal equations"] + steps["The elimination"]
    lines = [line for block in blocks for line in block.get("equations", []) if "≈" not in line]
    assert len(lines) > d
    for line in lines:
        left, right = re.sub(r"([\d)]) ([bw])", r"\1*\2", line).split("=")
        assert sp.sympify(f"{left} - ({right})", rational=True).subs(values) == 0, line


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_terminal_is_plain_and_fits(linreg, name):
    output = linreg("explain", name)[1]
    assert "\x1b" not in output and max(map(cell_len, output.splitlines())) <= 80


def test_wide_characters_line_up(linreg, csv):
    lines = linreg("explain", csv("身高,体重\n160,56\n166,60\n180,75\n"))[1].splitlines()
    start = next(i for i, line in enumerate(lines) if line.split() == ["row", "身高", "体重"])
    assert len({cell_len(line) for line in lines[start : start + 5]}) == 1


def test_a_console_without_symbols_gets_words(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "ascii", write_through=True))
    assert main(["explain", "delivery"]) == 0
    output = sys.stdout.buffer.getvalue()
    assert b"dMSE/db" in output and b"\\" not in output


def test_large_data_get_a_summary():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(3000, 6)), rng.normal(size=3000)
    fit = explain(X, y)
    assert len(str(fit).splitlines()) < 160
    assert fit.theta == pytest.approx(np.linalg.lstsq(np.c_[np.ones(3000), X], y, rcond=None)[0])


def test_fractions_past_pythons_limit_on_printing_integers(linreg, csv):
    rng = random.Random(0)
    rows = [",".join(f"0.{rng.randrange(10**480)}" for _ in "abc") for _ in range(4)]
    limit = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(640)
    try:
        path = csv("\n".join(["a,b,c", *rows]))
        exact = json.loads(linreg("explain", path, "--json")[1])["theta_exact"]
        assert len(exact[0]) > 2000
        assert linreg("verify", path, "--theta", ",".join(exact))[0] == 0
    finally:
        sys.set_int_max_str_digits(limit)


def test_nearly_dependent_columns_get_a_warning():
    assert "nearly dependent" in str(explain([[1, 2], [2, 4], [3, 6.0000001]], [1, 2, 4]))
    assert "nearly dependent" not in str(explain("height-weight"))


def test_importing_the_package_loads_nothing_else():
    code = "import sys; old = {*sys.modules}; import grader; print(*{*sys.modules} - old)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["grader"]
