"""The shape of the project."""

import subprocess
import sys
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

from grader.judging.mistakes import MISTAKES

ROOT = Path(__file__).parents[2]


def test_imports_run_one_way():
    linter = Path(sys.executable).with_name("lint-imports")
    result = subprocess.run([linter, "--no-cache"], cwd=ROOT, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout


def test_the_wheel_holds_one_package_and_no_solution(tmp_path):
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        tops = {name.split("/")[0] for name in archive.namelist()}
    assert {top for top in tops if not top.endswith(".dist-info")} == {"grader"}


def test_the_docs_list_every_mistake():
    page = (ROOT / "docs" / "verdicts.md").read_text("utf-8")
    assert [mistake for mistake in MISTAKES if f"`{mistake}`" not in page] == []
