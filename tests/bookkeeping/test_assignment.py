import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from grader.course import assignment as assignments
from grader.course.assignment import default_rubric, find_settings, load_assignment, public_settings
from grader.curriculum import EXERCISES
from grader.errors import KitError

TOP = 'format = 1\nname = "hw1"\nsecret = "hush"\n'
VALID = TOP + "[exercises]\nmse = 2\nrmse = 0.5\nfit_line = 1\n"
LATE = VALID + '[late]\ndue = "2026-03-01 23:59"\npenalty_per_day = 0.1\n'


@pytest.fixture
def load(tmp_path):
    def load(text, encoding="utf-8"):
        (tmp_path / "assignment.toml").write_bytes(text.encode(encoding))
        return load_assignment(tmp_path)

    return load


def test_new_writes_an_assignment_with_its_own_secret(linreg, tmp_path):
    assert linreg("new", tmp_path / '作业 "1"')[0] == 0
    assert linreg("new", tmp_path / "hw2", "--only", "predict", "--only", "ridge")[0] == 0
    first, second = load_assignment(tmp_path / '作业 "1"'), load_assignment(tmp_path / "hw2")
    assert (first.name, first.rubric.points) == ('作业 "1"', dict.fromkeys(EXERCISES, 1))
    assert list(second.rubric.points) == ["predict", "ridge"]
    assert first.rubric.secret != second.rubric.secret
    assert os.name == "nt" or first.path.stat().st_mode & 0o777 == 0o600


def test_new_never_overwrites_a_secret(linreg, tmp_path):
    linreg("new", tmp_path)
    before = (tmp_path / "assignment.toml").read_bytes()
    status, output = linreg("new", tmp_path)
    assert status == 2 and "secret is kept" in output
    assert (tmp_path / "assignment.toml").read_bytes() == before


def test_new_with_an_unknown_name_writes_nothing(linreg, tmp_path):
    status, output = linreg("new", tmp_path / "hw", "--only", "rdige")
    assert status == 2 and "`ridge`" in output
    assert not (tmp_path / "hw").exists()


def test_the_commented_examples_work_when_uncommented(linreg, load, tmp_path):
    linreg("new", tmp_path)
    text = (tmp_path / "assignment.toml").read_text()
    (tmp_path / "weighted.py").write_text("def weighted_fit(y):\n    raise NotImplementedError\n")
    for name in ("test_weighted.py", "test_weighted_hidden.py"):
        (tmp_path / name).write_text(
            "def test_it(weighted_fit):\n    assert weighted_fit(1) == 1\n"
        )
    assignment = load(re.sub(r"(?m)^# (?=\[|\S+ = )", "", text))
    assert assignment.language == "en"
    assert assignment.rubric.credit == {"factor-of-two": 0.5}
    assert assignment.rubric.banned == {
        "fit_line": ["numpy.linalg.lstsq", "numpy.polyfit", "sklearn"]
    }
    assert list(assignment.late.extensions) == ["48213"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
def test_the_editors_encoding_does_not_matter(load, encoding):
    text = ("# 第一次作业：线性回归\n" + VALID).replace("\n", "\r\n")
    assert load(text, encoding).rubric == load(VALID).rubric


def test_a_chapter_stands_for_its_exercises(load):
    rubric = load(
        TOP + "[exercises]\nmse = 3\nex02_metrics = 1\nfit_line = 1\n"
        '[banned]\nall = "Scikit-Learn"\nex03 = ["np.polyfit()", "sklearn"]\n'
    ).rubric
    assert (rubric.points["mse"], rubric.points["mae"]) == (3, 1)
    assert rubric.banned.keys() == rubric.points.keys()
    assert rubric.banned["fit_line"] == ["sklearn", "numpy.polyfit"]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (VALID.replace("secret", "secert"), "`secert` is not a setting. Did you mean `secret`"),
        (VALID.replace('secret = "hush"', ""), "`secret` is missing"),
        (VALID.replace('"hush"', '""'), "`secret` must be some text"),
        (VALID.replace("format = 1", "format = 2\nnovelty = 1"), "Upgrade linreg-kit"),
        (VALID.replace("format = 1", ""), "`format = 1`"),
        (VALID.replace("rmse", "rsme"), r"`rsme` in \[exercises\].*Did you mean `r?mse`"),
        (VALID + "mae = -1", r"`mae` in \[exercises\] is -1, but must be a number from 0"),
        (VALID + "mae = nan", "`mae`.*must be a number"),
        (VALID + "mae = inf", "`mae`.*must be a number"),
        (VALID + "mae = true", "`mae`.*must be a number"),
        (VALID + 'mae = "1"', "without quotation marks"),
        (VALID + "mae = 0,5", "line 8.*decimals after a point"),
        (VALID + 'language = "en"', "belongs at the top"),
        (VALID + 'due = "2026-03-01"', r"belongs in \[late\]"),
        (TOP, "`exercises` is missing or empty"),
        (TOP + 'exercises = ["mse"]', "must be a section"),
        ('language = "fr"\n' + VALID, "en, zh-Hans, zh-Hant"),
        (VALID + "[credit]\nfactor-of-2 = 0.5", "Did you mean `factor-of-two`"),
        (VALID + "[credit]\nfactor-of-two = 50", "a share from 0 to 1"),
        (VALID + '[banned]\nmse = ["np.linalg.lstq"]', "not in NumPy. Did you mean `lstsq`"),
        (VALID + '[banned]\nmse = ["np.lstsq"]', "Did you mean `numpy.linalg.lstsq`"),
        (VALID + '[banned]\nmse = ["polyfit"]', "Did you mean `numpy.polyfit`"),
        (VALID + '[banned]\nmse = ["sklern"]', "Did you mean `sklearn`"),
        (VALID + '[banned]\nmse = ["np.mean, np.sum"]', "is not one name"),
        (VALID + "[banned]\nmse = true", "must be a list of names"),
        (LATE, r"`due` in \[late\] has no time zone"),
        (LATE + 'timezone = "America/NewYork"', "Did you mean `America/New_York`"),
        (LATE + 'timezone = "../x"', "is no time zone"),
        (LATE + "grace = 5", "Did you mean `grace_minutes`"),
        (LATE.replace("2026-03-01", "01/03/2026"), "must be a date like"),
        (LATE.replace("penalty_per_day = 0.1", ""), "`penalty_per_day`.* is missing"),
        (LATE + 'timezone = "UTC"\n[late.extensions]\nada = 2026-02-01', "before the due date"),
        (LATE + 'timezone = "UTC"\n[late.extensions]\nj.doe = 2026-04-01', "has a dot in it"),
    ],
)
def test_a_slip_is_refused_with_its_key_and_remedy(load, text, complaint):
    with pytest.raises(KitError, match=complaint) as refusal:
        load(text)
    assert "hush" not in str(refusal.value)


def test_public_settings_hold_the_rules_and_nothing_private(load, tmp_path):
    assignment = load(
        'language = "zh_hant"\n' + LATE + 'timezone = "UTC"\n[late.extensions]\nada = 2026-04-01\n'
        '[credit]\nrounded = 0.25\n[banned]\nfit_line = ["np.polyfit"]\n'
    )
    assert find_settings(tmp_path) is None
    text = public_settings(assignment)
    assert "hush" not in text and "ada" not in text
    (tmp_path / "linreg.toml").write_text(text)
    settings = find_settings(tmp_path / "answers.py")
    assert (settings.name, settings.language, settings.rubric.secret) == ("hw1", "zh-Hant", None)
    for part in ("points", "credit", "banned"):
        assert getattr(settings.rubric, part) == getattr(assignment.rubric, part)


def test_finding_settings_imports_nothing_heavy(tmp_path):
    (tmp_path / "linreg.toml").write_text(VALID + '[banned]\nmse = ["np.mean"]')
    code = (
        "import sys, pathlib; from grader.course.assignment import find_settings;"
        "assert find_settings(pathlib.Path()).rubric.banned; print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True).split()
    assert not {"numpy", "sympy", "jinja2", "charset_normalizer"} & set(loaded)


def test_first_runs_at_once_agree_on_the_users_secret(tmp_path, monkeypatch):
    path = tmp_path / "data" / "secret"
    monkeypatch.setattr(assignments, "user_secret_path", lambda: path)
    with ThreadPoolExecutor(8) as pool:
        secrets = set(pool.map(lambda _: default_rubric().secret, range(16)))
    assert secrets == {path.read_text()}
    assert list(path.parent.iterdir()) == [path]
    assert os.name == "nt" or path.stat().st_mode & 0o777 == 0o600
