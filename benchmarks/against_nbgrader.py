"""The kit against nbgrader, and otter-grader if it is given, on one made-up class in one run.

nbgrader is timed on two courses: the kit's own release, and one whose test cells are ordinary
assertions on the practice cases, which is less work. It grades one student after another, so it
is timed on a few and scaled, with its start-up counted once. The kit's answer key is warm.
The exit status is 1 if scores differ, or if the fast path misses its target.
"""

import argparse
import csv
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from jupyter_client.manager import start_new_kernel

from benchmarks.classroom import answers_of, student_id, write_class
from grader.curriculum import EXERCISES
from grader.integrations.nbgrader.cells import ANSWER, TEST
from grader.judging.key import AnswerKey

CLASS, FAST_CLASS, TARGET = 200, 100, 10
LINREG, NBGRADER = (sys.executable, "-m", "grader"), (sys.executable, "-m", "nbgrader")
CLOSE = """\
import numpy as np
def close(got, due):
    if isinstance(due, dict):
        return all(close(got[key], due[key]) for key in due)
    if isinstance(due, list):
        return len(got) == len(due) and all(map(close, got, due))
    return abs(got - due) <= 1e-6 * (1 + abs(due))
"""


def seconds(folder: Path, *command: object) -> float:
    start = time.perf_counter()
    done = subprocess.run(list(map(str, command)), cwd=folder, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stdout + done.stderr)
    return time.perf_counter() - start


def assertions(name: str) -> str:
    """A test as an instructor would write it. It is for timing: it knows one right answer."""
    arrays = [argument.is_array for argument in EXERCISES[name].arguments.values()]
    lines = [CLOSE]
    for case in AnswerKey().visible(name):
        if case.expected is not None:
            args = (f"np.array({a})" if array else repr(a) for a, array in zip(case.args, arrays))
            lines.append(f"assert close({name}({', '.join(args)}), {case.expected})")
    return "\n".join(lines)


def rewritten(path: Path, sources: dict[str, str]) -> str:
    notebook = json.loads(path.read_text("utf-8"))
    for cell in notebook["cells"]:
        key = cell["metadata"].get("nbgrader", {}).get("grade_id")
        cell["source"] = sources.get(key, cell["source"])
    return json.dumps(notebook)


def make_course(course: Path, assignment: Path, with_assertions: bool = False) -> None:
    seconds(course.parent, *LINREG, "release", assignment, "--to", "nbgrader", "--out", course)
    if with_assertions:
        source = course / "source/hw/hw.ipynb"
        text = rewritten(source, {TEST + name: assertions(name) for name in EXERCISES})
        source.write_text(text.replace("grader.progress()", ""))
    seconds(course, *NBGRADER, "generate_assignment", "hw")


def submit(course: Path, numbers: range) -> None:
    for number in numbers:
        folder = course / "submitted" / student_id(number) / "hw"
        folder.mkdir(parents=True)
        answers = {ANSWER + name: code for name, code in answers_of(number).items()}
        (folder / "hw.ipynb").write_text(rewritten(course / "release/hw/hw.ipynb", answers))
        (folder / "timestamp.txt").write_text("2026-03-01 12:00:00.000000 UTC")


def scaled(course: Path, command: str, sample: int) -> dict[int, float]:
    """A second run skips everyone, and so times the start-up alone."""
    whole, start_up = (seconds(course, *NBGRADER, command, "hw") for _ in range(2))
    return {size: start_up + (whole - start_up) * size / sample for size in (CLASS, FAST_CLASS)}


def scores(path: Path, student: str) -> dict[str, float]:
    with path.open(encoding="utf-8-sig") as file:
        return {row[student]: float(row["score"]) for row in csv.DictReader(file)}


def exported(course: Path) -> dict[str, float]:
    seconds(course, *NBGRADER, "export")
    return scores(course / "grades.csv", "student_id")


def otter_seconds(otter: Path, folder: Path, sample: int) -> float:
    """For one student, with `otter run`: `otter grade` needs Docker."""
    (folder / "tests").mkdir(parents=True)
    for name in EXERCISES:
        body = assertions(name).replace("\n", "\n    ")
        (folder / f"tests/{name}.py").write_text(
            f"from otter.test_files import test_case\nOK_FORMAT = False\nname = {name!r}\n"
            f"@test_case()\ndef test_all({name}):\n    {body}\n"
        )
    write_class(folder / "class", sample)
    os.environ["PATH"] = f"{otter.parent}{os.pathsep}{os.environ['PATH']}"  # for its kernel
    seconds(folder, otter, "generate")
    run = (otter, "run", "-a", next(folder.glob("*.zip")))
    times = [seconds(folder, *run, path) for path in sorted((folder / "class").iterdir())]
    tests = json.loads((folder / "results.json").read_text())["tests"]
    if sum(test.get("score", 0) for test in tests) < len(EXERCISES) / 2:
        sys.exit(f"otter did not run the tests: {tests[:2]}")
    return statistics.fmean(times)


def check_cell_times(folder: Path) -> dict[str, float]:
    """From sending a cell to its reply, in milliseconds."""
    manager, client = start_new_kernel(cwd=str(folder), stderr=subprocess.DEVNULL)

    def run(code: str) -> float:
        start = time.perf_counter()
        reply = client.execute_interactive(code, output_hook=lambda _message: None)
        assert reply["content"]["status"] == "ok", reply["content"]
        return 1000 * (time.perf_counter() - start)

    try:
        for cell in ("import numpy as np, grader", *answers_of(0).values()):
            run(cell)
        checks = [f"grader.check({name!r})" for name in EXERCISES]
        times = {"the kernel's first": run(checks[0])}
        times["a right answer"] = statistics.median(map(run, checks))
        times["progress"] = min(run("grader.progress()") for _ in range(3))
        run("def mse(y, y_pred):\n    return np.sum((y - y_pred) ** 2)")
        times["a diagnosed mistake"] = statistics.median(
            run("grader.check('mse')") for _ in range(9)
        )
        times["an empty cell"] = statistics.median(run("pass") for _ in range(9))
        return times
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def show(label: str, theirs: float, ours: float) -> None:
    print(f"  {label:58}{theirs:8.1f} s{theirs / ours:8.1f} x", flush=True)


def measure(root: Path, sample: int, otter: Path | None) -> bool:
    seconds(root, *LINREG, "new", "hw")
    assignment = root / "hw/assignment.toml"
    courses = {"the kit's release": root / "stock", "plain assertions": root / "plain"}
    make_course(root / "stock", assignment)
    make_course(root / "plain", assignment, with_assertions=True)
    fast = shutil.copytree(root / "stock", root / "fast")
    autograde = {}
    for label, course in courses.items():
        submit(course, range(sample))
        autograde[label] = scaled(course, "autograde", sample)
    # The long assertions would slow it down, so both courses are charged the shorter time.
    feedback = scaled(root / "stock", "generate_feedback", sample)

    grade = (*LINREG, "grade", "--assignment", assignment)
    seconds(root, *grade, "stock/submitted", "--out", "warm")
    everyone = shutil.copytree(fast, root / "everyone")
    submit(everyone, range(CLASS))
    ours = seconds(root, *grade, everyone / "submitted", "--out", "out")
    print(f"{CLASS} students, with feedback: linreg grade, {ours:.1f} s")
    for label in courses:
        theirs = autograde[label][CLASS] + feedback[CLASS]
        show(f"autograde + generate_feedback, {label}", theirs, ours)

    submit(fast, range(FAST_CLASS))
    quick = seconds(root, *grade, fast, "--nbgrader", "hw")
    print(f"{FAST_CLASS} students, into the gradebook: linreg grade --nbgrader, {quick:.1f} s")
    for label in courses:
        show(f"autograde, {label}", autograde[label][FAST_CLASS], quick)
    due = scores(root / "out/grades.csv", "student").items()
    by_stock, by_fast = exported(root / "stock"), exported(fast)
    equal = by_stock.items() <= by_fast.items() <= due
    equal &= (len(by_stock), len(by_fast)) == (sample, FAST_CLASS)
    print(f"  equal scores (stock, {sample} students; fast path, {FAST_CLASS}): {equal}")

    notebook = f"submitted/{student_id(0)}/hw/hw.ipynb"
    check = min(seconds(fast, *LINREG, "check", notebook) for _ in range(3))
    print(f"One notebook: linreg check, {check:.2f} s")
    for label, course in courses.items():
        show(f"validate, {label}", seconds(course, *NBGRADER, "validate", notebook), check)

    print("A check cell, in ms:")
    for label, milliseconds in check_cell_times(root).items():
        print(f"  {label:58}{milliseconds:8.0f}")
    if otter:
        print(f"{CLASS} students: linreg grade, {ours:.1f} s")
        each = otter_seconds(otter, root / "otter", 3)
        show("otter run, one student after another, plain assertions", CLASS * each, ours)
    return equal and all(each[FAST_CLASS] >= TARGET * quick for each in autograde.values())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sample", type=int, default=9, help="students that nbgrader grades")
    parser.add_argument("--otter", type=Path, help="the `otter` command, in its own environment")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        return int(not measure(Path(folder), args.sample, args.otter and args.otter.absolute()))


if __name__ == "__main__":
    sys.exit(main())
