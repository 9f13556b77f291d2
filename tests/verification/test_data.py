import json
import random
from decimal import Decimal
from fractions import Fraction as F

import numpy as np
import pandas as pd
import pytest

from grader import KitError, explain
from grader.symbolic import Regression

CLEAN = "cm,kg\n160,56.3\n166,60.6\n172,65.1\n174,68.5\n180,75\n"
THETA = [F(-22852, 245), F(1093, 1176)]
CM, KG = [160, 166, 172, 174, 180], [56.3, 60.6, 65.1, 68.5, 75.0]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN, "utf-8-sig"),
        (CLEAN.replace(",", "\t").replace("\n", "\r\n"), "utf-16"),
        (CLEAN.replace(",", ";").replace(".", ","), "cp1252"),
        (CLEAN.replace(",", ", "), "utf-8"),
        ("Class of 2026,\n\n" + CLEAN.replace("\n172", "\n,\n\n172"), "utf-8"),
        (CLEAN.replace("56.3", '"5.63E+01"'), "utf-8"),
        (pd.DataFrame({"cm": CM, "kg": KG}).to_csv(), "utf-8"),
    ],
)
def test_files_as_people_save_them(csv, text, encoding):
    assert explain(csv(text, encoding)).theta_exact == THETA


@pytest.mark.parametrize("seed", range(12))
def test_large_files_are_read_and_summed_exactly(csv, seed):
    rng = random.Random(seed)
    styles = ["{:.3f}", "{:.0f}", "{:+.2E}", "{:.6g}", "{!r}", "{:.30f}"][: 1 + seed // 2]
    rows = [
        [rng.choice(styles).format(rng.gauss(0, 10 ** rng.randint(-5, 5))) for _ in "abc"]
        for _ in range(2100)
    ]
    rows[0] = ["-.5", "5.", "+0"]
    text = "\n".join(",".join(row) for row in [["a", "b", "c"], *rows])
    if seed % 2:
        text = text.replace(",", ";").replace(".", ",")
    if seed % 3 == 0:
        text += '\n""'  # one odd line, and the file is read cell by cell
    table = [[F(Decimal(cell)) for cell in row] for row in rows]
    expected = Regression.of([row[:2] for row in table], [row[2] for row in table])
    assert explain(csv(text), steps=0).theta_exact == expected.minimisers.shortest


def test_decimals_never_pass_through_floats(csv):
    path = csv("x,y\n1.00000000000000000001,1\n1.00000000000000000002,2\n")
    assert explain(path).theta_exact[1] == 10**20


def test_choosing_columns(linreg, csv):
    path = csv("who,Minutes,km\nAda,12,1\nBo,17,2\nCy,16,3\n")
    output = linreg("explain", path, "--target", "minutes", "--features", "km", "--json")[1]
    assert json.loads(output)["theta"] == [11, 2]
    assert "Did you mean `km`?" in linreg("explain", path, "--target", "kms")[2]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("60.6", "n/a"), "line 3: `n/a` under `kg`"),
        (CLEAN.replace("166", ""), "line 3: the cell under `cm` is empty"),
        (CLEAN.replace("166", "inf"), "line 3: `inf` under `cm`"),
        ("x,y\n" + "1,2\n" * 5000 + "1.2.3,4\n", "line 5002: `1.2.3` under `x`"),
        ("x,y\n" + "1,2\n" * 5000 + "3\n", "line 5002: the cell under `y`"),
        ("x\ty\n1,234\t5\n2\t6\n", "line 2: `1,234` under `x` could have"),
        (CLEAN.removeprefix("cm,kg\n"), "line 1 holds numbers"),
        ("x,,y\n1,5,2\n2,7,3\n", "column 2 has no name"),
        ("x,x,y\n1,2,3\n", "More than one column"),
        ("x,y\n", "no rows"),
        ("y\n1\n2\n", "at least two columns"),
        ("x,y\n1e200,1\n2,2\n", "beyond the limits"),
        ("x,y\n0." + "3" * 5000 + ",1\n2,2\n", "limit of 1,500 digits"),
        (",".join(f"c{j}" for j in range(60)) + "\n" + ",".join("1" * 60), "the limit is 50"),
        ("x,y\n" + "1,2\n" * 1_000_001, "limit of 1,000,000 rows"),
    ],
    ids=lambda value: value[:24],
)
def test_bad_files(linreg, csv, text, message):
    status, output, errors = linreg("explain", csv(text))
    assert (status, output) == (2, "") and message in errors


@pytest.mark.parametrize(
    "arguments",
    [
        (CM, KG),
        (np.array(CM)[:, None], np.array(KG, np.float32)),
        (pd.DataFrame({"cm": CM, "kg": KG}),),
        (pd.DataFrame({"cm": CM}).convert_dtypes(), pd.Series(KG)),
        ({"cm": list(map(str, CM)), "kg": KG},),
    ],
)
def test_arrays_and_frames(arguments):
    assert explain(*arguments).theta_exact == THETA


def test_a_dependence_between_computed_floats_is_found():
    x = np.random.default_rng(0).normal(size=30)
    assert "x2 = 2 x1" in str(explain(np.c_[x, 2 * x], x**2))


def test_points_in_a_frame_are_matched_by_name():
    points = pd.DataFrame({"homework": [82, 100], "hours": [12, 30]})
    assert explain("three-students").predict(points).tolist() == [87, 105]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([1, 2, np.nan], [1, 2, 3]), "Row 2 .* `x`"),
        ((np.ma.masked_equal([1, 2, 3], 2), [1, 2, 3]), "Row 1 .* `x`"),
        ((pd.DataFrame({"who": ["Ada", "Bo"], "y": [1, 2]}),), "Row 0 .* `who`"),
        (([1, 2, 3], [1, 2]), "differ in length"),
        (([[1, 2], [3]], [1, 2]), "Row 0"),
        ((pd.Series([1, 2]), pd.Series([1, 2], index=[1, 0])), "different orders"),
        (([[1, 2], [3, 4]],), "target is missing"),
        (("deliveyr",), "Did you mean `delivery`"),
    ],
)
def test_bad_arrays(arguments, message):
    with pytest.raises(KitError, match=message):
        explain(*arguments)


def test_the_page_never_replaces_the_data(linreg, csv):
    path = csv(CLEAN)
    assert linreg("explain", path, "--html", path)[0] == 2
    assert path.read_text() == CLEAN
