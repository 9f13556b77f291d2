"""The pytest plugin, in runs of their own."""

import json
import os
from pathlib import Path
from xml.etree import ElementTree

import pytest

ROOT = Path(__file__).parents[2]
BEN = ROOT / "examples" / "class" / "ben.py"
TRAP = "from pathlib import Path\nPath({!r}).touch()\n"


@pytest.fixture
def run(pytester, monkeypatch):
    """Without the other installed plugins, which take a second to load."""
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    return lambda *args: pytester.runpytest_subprocess("-p", "grader.checks.plugin", *args)


def test_pytest_check_and_grade_agree(pytester, linreg):
    result = pytester.runpytest_subprocess("--submission", BEN, "--results", "ben.json", "--tb=no")
    record = json.loads(Path("ben.json").read_bytes())
    linreg("grade", BEN.parent, "--out", "out", "--allow-unconfined")
    assert (
        record.items()
        <= json.loads(Path("out/results.json").read_bytes())["students"]["ben"].items()
    )
    assert json.loads(linreg("check", BEN, "--json")[1]) == record
    failed = {
        line.split("::")[1].split("[")[0] for line in result.outlines if line.startswith("FAILED")
    }
    assert failed == {name for name, v in record["exercises"].items() if v["status"] != "passed"}


def test_a_failure_shows_the_call_and_none_of_our_frames(run):
    result = run("--submission", BEN, "-k", "least_squares[three", "-x", "--junitxml=out.xml")
    result.stdout.fnmatch_lines(
        ["*_ least_squares?three-students? _*", "least_squares(", "You got: *", "Expected: *"]
    )
    result.stdout.no_fnmatch_line("*grader" + os.sep + "*")
    [case] = ElementTree.parse("out.xml").iter("testcase")
    assert case.get("name") == "least_squares[three-students]"
    assert "inverts-singular" in case.find("failure").text


def test_the_stubs_of_a_clone_fail(run, monkeypatch):
    monkeypatch.chdir(ROOT)
    outcomes = run("exercises", "--tb=no", "-p", "no:cacheprovider").parseoutcomes()
    assert outcomes["failed"] > 500
    assert "passed" not in outcomes


def test_plain_pytest_checks_a_practice_folder(run, linreg):
    linreg("init", ".")
    Path("ex01_residuals.py").write_text((ROOT / "solutions" / "ex01_residuals.py").read_text())
    assert run("-k", "ex01").ret == 0
    assert run("ex01_residuals.py::predict[fuel]").parseoutcomes() == {"passed": 1}
    assert run("-x").parseoutcomes()["failed"] == 1


@pytest.mark.parametrize("inside", [False, True])
def test_no_file_of_a_submission_runs_in_pytest(run, pytester, monkeypatch, inside):
    folder, sprung = pytester.mkdir("student"), pytester.path / "sprung"
    for name in ("conftest.py", "test_mine.py"):
        (folder / name).write_text(TRAP.format(str(sprung)) + "# --submission")
    (folder / "mine.py").write_text("def residuals(y, p): return y - p")
    if inside:
        monkeypatch.chdir(folder)
    assert run("--submission", folder, "-k", "residuals and by-hand and not predict").ret == 1
    assert not sprung.exists()
    run(folder)
    assert sprung.exists()


def test_a_missing_submission_is_one_sentence(run):
    result = run("--submission", "nowhere")
    assert result.ret == 2
    assert "nowhere does not exist" in result.stderr.str()


def test_other_peoples_runs_are_left_alone(run, pytester):
    pytester.makeconftest("""
        def pytest_addoption(parser):
            parser.addoption("--submission")
            parser.addoption("--results")
    """)
    pytester.makepyfile("""
        import sys
        def test_theirs(request):
            assert request.config.getoption("results") == "theirs"
            ours = {name for name in sys.modules if name.startswith("grader")}
            assert ours == {"grader", "grader.checks", "grader.checks.plugin"}
    """)
    run("--results=theirs").assert_outcomes(passed=1)
    run("--results=theirs", "--submission=7").assert_outcomes(passed=1)
    assert run("--help").ret == 0
