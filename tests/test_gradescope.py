"""The autograder, unpacked into Gradescope's layout under a temporary root, and run."""

import errno
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from pathlib import Path

import pytest

from grader.cli import main

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")

ROOT = Path(__file__).parents[1]
SOLUTION = (ROOT / "examples/weighted/solution.py").read_text()
MSE = "import numpy as np\ndef mse(y, y_pred):\n    return np.mean((y - y_pred) ** 2)\n"
LATE = """
[late]
due = "2026-03-01 23:59+00:00"
penalty_per_day = 0.25
[late.extensions]
"bo@example.edu" = "2026-03-05"
"""


def is_for_everyone(path):
    return all(each.stat().st_mode & 0o001 for each in (path, *path.parents))


def a_python():
    """One that `nobody` may use, if there is one that fits the installed libraries."""
    system = Path("/usr/bin/python{}.{}".format(*sys.version_info))
    has_venv = system.exists() and not subprocess.run([system, "-c", "import ensurepip"]).returncode
    ours = Path(sys.executable).resolve()
    return system if has_venv and not is_for_everyone(ours) else ours


class Autograder:
    def __init__(self, root):
        self.root = root
        # The libraries are lent to it, so that nothing is downloaded.
        self.environment = {
            "PATH": f"{root.parent / 'bin'}:/usr/bin:/bin",
            "PYTHONPATH": sysconfig.get_path("purelib"),
            "PIP_CONFIG_FILE": os.devnull,
            **dict.fromkeys(["PIP_NO_DEPS", "PIP_NO_INDEX", "PIP_IGNORE_INSTALLED"], "1"),
        }

    def run(self, files, metadata=None, without=()):
        """`without` names system calls that this container lacks."""

        def remove_calls():
            import pyseccomp

            rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
            for call in without:
                rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), call)
            rules.load()

        for folder in ("submission", "results"):
            shutil.rmtree(self.root / folder, ignore_errors=True)
            (self.root / folder).mkdir()
        for name, content in files.items():
            path = self.root / "submission" / name
            if isinstance(content, Path):
                path.symlink_to(content)
            else:
                path.write_bytes(content if isinstance(content, bytes) else content.encode())
        metadata = metadata or {"created_at": "2026-03-01T10:22:32.365935-07:00"}
        (self.root / "submission_metadata.json").write_text(json.dumps(metadata))
        self.printed = subprocess.run(
            ["./run_autograder"],
            cwd=self.root,
            env=self.environment,
            preexec_fn=remove_calls if without else None,
            check=True,
            capture_output=True,
            text=True,
        ).stdout
        page = json.loads((self.root / "results/results.json").read_text())
        assert type(page["score"]) in (int, float) and page["stdout_visibility"] == "hidden"
        assert all(test["status"] in ("passed", "failed") for test in page["tests"])
        return page


@pytest.fixture(scope="module")
def autograder():
    with tempfile.TemporaryDirectory() as name:  # pytest's own folders are closed to `nobody`
        top = Path(name)
        top.chmod(0o755)
        course = shutil.copytree(ROOT / "examples/weighted", top / "course")
        with (course / "assignment.toml").open("a") as file:
            file.write(LATE)
        (course / "requirements.txt").write_text("# nothing more\n")
        assert main(["release", str(course), "--to", "gradescope", "--out", name]) == 0
        root = top / "autograder"
        with zipfile.ZipFile(top / "autograder.zip") as archive:
            archive.extractall(root / "source")
            mode = archive.getinfo("run_autograder").external_attr >> 16
        Path(shutil.copy(root / "source/run_autograder", root)).chmod(mode)
        (top / "bin").mkdir()
        (top / "bin/python3").symlink_to(a_python())
        made = Autograder(root)
        subprocess.run(["bash", root / "source/setup.sh"], env=made.environment, check=True)
        yield made


def by_name(page):
    return {test["name"]: test for test in page["tests"]}


def test_setup_installs_the_wheel_and_derives_the_key(autograder):
    assert list(autograder.root.glob("cache/**/mse.hidden"))
    command = [autograder.root / "python/venv/bin/linreg", "--version"]
    assert b"linreg-kit" in subprocess.check_output(command, env=autograder.environment)


def test_a_kit_that_came_from_a_wheel_gives_the_same_wheel(autograder, tmp_path):
    linreg, source = autograder.root / "python/venv/bin/linreg", autograder.root / "source"
    command = [linreg, "release", source, "--to", "gradescope", "--out", tmp_path]
    subprocess.run(command, env=autograder.environment, check=True)
    [wheel] = source.glob("*.whl")
    with zipfile.ZipFile(tmp_path / "autograder.zip") as archive:
        assert archive.read(wheel.name) == wheel.read_bytes()


def test_scores_can_be_shown_at_once(autograder, tmp_path, linreg):
    source = autograder.root / "source"
    linreg("release", source, "--to", "gradescope", "--out", tmp_path, "--scores", "visible")
    before = (source / "gradescope.json").read_bytes()
    with zipfile.ZipFile(tmp_path / "autograder.zip") as archive:
        archive.extract("gradescope.json", source)
    try:
        tests = autograder.run({"a.py": MSE})["tests"]
    finally:
        (source / "gradescope.json").write_bytes(before)
    assert [test["score"] for test in tests if test["visibility"] == "visible"] == [1, 0, 0]


def test_right_answers_earn_everything(autograder):
    page = autograder.run({"a.py": MSE, "b.py": SOLUTION})
    assert page["score"] == 6 == sum(test.get("score", 0) for test in page["tests"])


def test_only_the_practice_cases_are_shown_at_once(autograder):
    narrow = SOLUTION.replace("return 2 *", "return (2 if len(X) == 3 else 1) *")
    page = autograder.run({"a.py": MSE.replace("mean", "sum"), "b.py": narrow})
    tests = by_name(page)
    assert page["score"] == 3
    assert "sum-not-mean" in tests["mse (practice cases)"]["output"]
    assert tests["weighted_gradient (practice cases)"]["status"] == "passed"
    assert tests["weighted_gradient"]["status"] == "failed"
    for test in tests.values():
        assert test["visibility"] == ("after_published" if "score" in test else "visible")
    assert "anyone-can-read" not in json.dumps(page)


def test_whatever_is_handed_in_gets_results(autograder):
    link = autograder.root / "source/solution.py"
    for files in ({}, {"a.pdf": b"%PDF", "b.zip": b"PK", "c.py": b"\xff\0", "d.py": link}):
        page = autograder.run(files)
        assert page["score"] == 0 and len(page["tests"]) == 6
        assert len(page["output"].split("\n\n")) > 1  # it says why


def test_a_blank_that_may_be_an_accident_is_marked_for_review(autograder):
    autograder.run({"hw0.py": "def fizz():\n    return 1\n"})
    assert "To review:" in autograder.printed and "wrong file" in autograder.printed


def test_a_failure_of_the_grader_is_not_called_a_grade(autograder, monkeypatch):
    monkeypatch.setitem(autograder.environment, "PYTHONPATH", "")
    assert "not your grade" in autograder.run({"a.py": MSE})["output"]


@pytest.mark.parametrize(
    ("user", "score"),
    [
        ({"email": "ada@example.edu", "assignment": {"due_date": "2026-03-01T23:59:00Z"}}, 3),
        ({"email": "ada@example.edu", "assignment": {"due_date": "2026-03-02T23:59:00Z"}}, 4.5),
        ({"email": "Bo@example.edu"}, 6),
    ],
)
def test_late_work(autograder, user, score):
    metadata = {
        "created_at": "2026-03-02T17:30:00.000000-07:00",
        "assignment": {"due_date": "2026-03-01T23:59:00Z"},
        "users": [user],
    }
    assert autograder.run({"a.py": MSE, "b.py": SOLUTION}, metadata)["score"] == score


@pytest.mark.parametrize("landlock", [True, False])
def test_students_code_cannot_reach_the_secret(autograder, landlock):
    root = autograder.root
    libraries = Path(sysconfig.get_path("purelib"))
    if not landlock and not (
        os.geteuid() == 0 and all(map(is_for_everyone, [a_python(), libraries]))
    ):
        pytest.skip("it needs root, and a Python that `nobody` may read")
    private = [root / "source/assignment.toml", root / "source/test_weighted_hidden.py"]
    for pattern in ("cache/**/mse.hidden", "source/*.whl", "python/**/grader/symbolic/model.py"):
        private.append(next(root.glob(pattern)))
    attempts = [(str(path), "rb") for path in private]
    attempts += [(str(root / name), "a") for name in ("results/results.json", "run_autograder")]
    code = f"""
import statistics
def mse(y, y_pred):
    for path, mode in {attempts}:
        try:
            open(path, mode)
        except PermissionError:
            continue
        raise RuntimeError(path)
    return statistics.fmean((y - y_pred) ** 2)
"""
    create_ruleset = 444
    page = autograder.run(
        {"a.py": code, "b.py": SOLUTION}, without=[create_ruleset] * (not landlock)
    )
    assert page["score"] == 6, by_name(page).get("mse")
    assert landlock or "`nobody`" in autograder.printed


def test_the_docs_commands(tmp_path, monkeypatch, linreg):
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs/gradescope.md").read_text("utf-8")
    for line in re.search(r"```sh\n(.*?)```", page, re.DOTALL)[1].splitlines():
        assert linreg(*shlex.split(line)[1:])[0] == 0
    assert zipfile.is_zipfile("upload/autograder.zip")
    status, output = linreg("release", "hw1", "--to", "gradescope", "--out", "handout")
    assert status == 2 and "holds the secret" in output
