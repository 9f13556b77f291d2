import re
import shlex
from pathlib import Path

import pytest

from grader import explain

DOCS = Path(__file__).parents[2] / "docs"


def blocks(name, language):
    text = (DOCS / name).read_text(encoding="utf-8")
    found = re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)
    assert found
    return "".join(found)


@pytest.mark.parametrize("name", ["verification.md", "three-students.md"])
def test_the_examples_run(name, linreg, tmp_path, monkeypatch):
    exec(blocks(name, "python"), {})
    monkeypatch.chdir(tmp_path)
    Path("houses.csv").write_text("price,area,rooms\n100,50,2\n150,80,3\n170,85,4\n")
    for line in blocks(name, "sh").splitlines():
        status, _output, errors = linreg(*shlex.split(line, comments=True)[1:])
        assert status < 2, errors


def test_the_equations_are_the_derived_ones():
    derived = str(explain("three-students"))
    for line in blocks("three-students.md", "text").splitlines():
        assert line in derived
