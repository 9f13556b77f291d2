"""The lesson, and its checks, in a real kernel."""

import json
from pathlib import Path

import nbformat
import pytest
from jupyter_client.manager import start_new_kernel
from nbclient import NotebookClient

from grader.cli import main
from grader.curriculum import CHAPTERS, EXERCISES

SOLUTIONS = Path(__file__).parents[2] / "solutions"
RIGHT = "def mse(y, y_pred):\n    return np.mean((y - y_pred) ** 2)"
SUMMED = "def mse(y, y_pred):\n    return np.sum((y - y_pred) ** 2)"
ENDLESS = "def mse(y, y_pred):\n    while True:\n        try: pass\n        except: pass"
ASSIGNMENT = """\
format = 1
name = "hw 1"
secret = "0123456789abcdef"
[exercises]
mse = 2
rmse = 1
fit_line = 1
[banned]
fit_line = ["np.polyfit"]
"""


def release(folder, *options):
    (folder / "assignment.toml").write_text(ASSIGNMENT)
    assignment, out = str(folder / "assignment.toml"), str(folder / "out")
    return main(["release", assignment, "--to", "plain", "--out", out, *options])


class Kernel:
    def __init__(self, folder):
        self.folder = folder
        self.manager, self.client = start_new_kernel(cwd=str(folder))

    def run(self, code, on_output=lambda: None):
        """The cell's outputs, as plain text. Their HTML is kept in `html`."""
        texts, self.html = [], ""

        def keep(message):
            content = message["content"]
            data = content.get("data", {})
            self.html += data.get("text/html", "")
            text = data.get("text/plain") or content.get("text") or content.get("traceback")
            if text:
                texts.append("".join(text))
                on_output()

        self.client.execute_interactive(code, output_hook=keep, timeout=120, stop_on_error=False)
        return "\n".join(texts)

    def check(self, name, *cells):
        for cell in cells:
            assert self.run(cell) == ""
        return self.run(f"grader.check({name!r})")


@pytest.fixture(scope="module")
def started(tmp_path_factory):
    folder = tmp_path_factory.mktemp("live")
    release(folder, "--notebook")
    kernel = Kernel(folder / "out")
    yield kernel
    kernel.client.stop_channels()
    kernel.manager.shutdown_kernel(now=True)


@pytest.fixture
def kernel(started):
    started.run("%reset -f\nimport numpy as np\nimport grader")
    return started


def test_the_practice_notebook_runs_from_top_to_bottom(tmp_path):
    assert main(["init", str(tmp_path), "--notebook"]) == 0
    notebook = nbformat.read(tmp_path / "practice.ipynb", 4)
    nbformat.validate(notebook)
    texts = [cell.source for cell in notebook.cells]
    assert all(any(chapter.lesson in text for text in texts) for chapter in CHAPTERS)
    last_check = texts.index('grader.check("rescale_slope")')
    answers = nbformat.v4.new_code_cell((SOLUTIONS / "ex01_residuals.py").read_text())
    notebook.cells.insert(last_check, answers)

    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()

    shown = [out.data["text/plain"] for cell in notebook.cells for out in cell.get("outputs", [])]
    assert len(shown) == len(EXERCISES) + 1
    assert shown[0] == "predict_line:\nNot written yet."
    assert shown[3] == "rescale_slope: Right."
    assert f"4 of {len(EXERCISES)} right" in shown[-1]


def test_a_release_holds_no_secret_and_never_replaces_work(tmp_path, capsys):
    assert release(tmp_path) == release(tmp_path, "--notebook") == 0
    files = {path.name: path.read_text() for path in (tmp_path / "out").iterdir()}
    assert files.keys() == {"hw-1.ipynb", "README.md", "linreg.toml"}
    assert not any("0123456789abcdef" in text for text in files.values())

    (tmp_path / "out/hw-1.ipynb").write_text(files["hw-1.ipynb"].replace("raise", "return"))
    assert release(tmp_path, "--notebook") == 2
    assert "somebody's work" in capsys.readouterr().err


def test_a_check_says_what_the_terminal_says(kernel, tmp_path, capsys):
    (tmp_path / "answer.py").write_text("import numpy as np\n" + SUMMED)
    main(["check", str(tmp_path), "--only", "mse", "--json"])
    verdict = json.loads(capsys.readouterr().out)["exercises"]["mse"]

    words = " ".join(kernel.check("mse", SUMMED).split())

    assert "(sum-not-mean)" in words and verdict["message"] in words
    assert verdict["evidence"]["call"] in kernel.html


def test_the_function_counts_as_it_now_is(kernel):
    assert "Run the cell" in kernel.check("mse")
    assert "Right." in kernel.check("mse", SUMMED, RIGHT)
    assert "Right." in kernel.run("grader.check(mse)")
    assert "no longer a function" in kernel.check("mse", "mse = mse(np.ones(2), np.ones(2))")
    assert "Not written" in kernel.check(
        "mse", "def mse(y, y_pred):\n    raise NotImplementedError"
    )
    assert "Right." in kernel.check("mse", "POWER = 2\n" + RIGHT.replace("2", "POWER"))
    assert "Right." not in kernel.check("mse", "POWER += 2")


@pytest.mark.parametrize(
    "cells",
    [
        ["mse = lambda y, p: np.mean((y - p) ** 2)"],
        [RIGHT.replace("mse", "mine"), "mse = mine"],
        ["%%capture\n" + RIGHT],
        ["exec('''" + RIGHT + "''')"],
        ["from numpy import *", RIGHT.replace("np.", "")],
        ["def of(k):\n    return lambda y, p: np.mean((y - p) ** k)", "mse = of(2)"],
        ["class A:\n    def f(self, y, p): return np.mean((y - p) ** 2)", "mse = A().f"],
        ["def same(f):\n    return lambda *a: f(*a)", "@same\n" + RIGHT],
        ["def square(v): return v", RIGHT.replace("(y - y_pred) ** 2", "square(y - y_pred)"),
         "def square(v): return v * v"],
        ["import xml.dom", RIGHT.replace("2", "xml.dom.Node.ATTRIBUTE_NODE")],
        [RIGHT.replace("return", "print(y); np.log(0); return")],
        ["import warnings; warnings.simplefilter('error')", RIGHT],
    ],
)  # fmt: skip
def test_a_right_answer_passes_however_it_was_made(kernel, cells):
    assert kernel.check("mse", *cells) == "mse: Right."
    kernel.run("import warnings; warnings.resetwarnings()")


def test_an_answer_may_come_from_a_script_beside_the_notebook(kernel):
    (kernel.folder / "mine.py").write_text("import numpy as np\n" + SUMMED)
    assert "sum-not-mean" in kernel.check("mse", "from mine import mse")
    assert "Right." in kernel.check("mse", "import mine", RIGHT.replace("np.", "mine.np."))


def test_a_diagnosis_names_the_line_and_changes_nothing(kernel):
    answer = """\
calls = []
def mse(y, y_pred):
    global total
    calls.append(1)
    total = 0
    for i in range(len(y)):
        total += (y[i] - y_pred[i]) ** 2
        return total / len(y)
mine = mse"""
    shown = kernel.check("mse", answer)
    assert "early-return" in shown and "], line 8:" in shown
    assert kernel.run("mse is mine, calls, 'total' in globals()") == "(True, [], False)"


def test_rules_causes_and_misspellings_are_named(kernel):
    banned = "def fit_line(x, y):\n    return fit(x, y, 1)[::-1]"
    assert "banned-call" in kernel.check("fit_line", "from numpy import polyfit as fit", banned)
    assert "name it `mse`" in kernel.check("mse", RIGHT.replace("mse", "MSE"))
    rooted = "def rmse(y, y_pred):\n    return mse(y, y_pred) ** 0.5"
    assert "Fix `mse` first" in kernel.check("rmse", SUMMED, rooted)
    assert "0 of 3 right" in kernel.run("grader.progress()")


def test_a_students_text_stays_text(kernel):
    kernel.check("mse", "def mse(y, y_pred):\n    raise ValueError('<script>')")
    assert "&lt;script&gt;" in kernel.html and "<script>" not in kernel.html


def test_an_unknown_name_gets_one_line(kernel):
    assert kernel.check("mes").startswith("There is no exercise or chapter `mes`.")


def test_an_endless_loop_or_a_crash_ends_the_check_alone(kernel):
    assert "did not finish" in kernel.check("mse", ENDLESS)
    assert "ended Python" in kernel.check("mse", "import os\ndef mse(y, y_pred): os._exit(1)")
    assert "Right." in kernel.check("mse", RIGHT)


def test_an_interrupt_leaves_the_kernel_usable(kernel):
    kernel.check("mse", RIGHT)
    kernel.run(ENDLESS)
    soon = "import threading; threading.Timer(0.4, print, ['now'], {'flush': True}).start()"
    pending = [kernel.manager.interrupt_kernel]

    shown = kernel.run(f"{soon}\ngrader.check('mse')", lambda: pending and pending.pop()())

    assert shown.endswith("The check was interrupted.")
    assert "Right." in kernel.check("mse", RIGHT)
