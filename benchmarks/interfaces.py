"""Every command's time and memory, beside its yardstick: python -m benchmarks.interfaces"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from benchmarks.classroom import student_id, write_class

ROOT = Path(__file__).parents[1]
PYTHON = [sys.executable]
LINREG, PYTEST = [*PYTHON, "-m", "grader"], [*PYTHON, "-m", "pytest", "-q", "--tb=no"]
SOLUTIONS, CLASS = ROOT / "solutions", ROOT / "examples" / "class"


def measure(*command: object, runs: int = 7, cold: bool = False) -> tuple[float, float]:
    """The median seconds, and the megabytes of the largest process that was waited for."""
    times, peak = [], 0
    for _ in range(runs):
        if cold:
            shutil.rmtree(os.environ["XDG_CACHE_HOME"], ignore_errors=True)
        start = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL)
        _pid, status, usage = os.wait4(process.pid, 0)
        times.append(time.perf_counter() - start)
        process.returncode = os.waitstatus_to_exitcode(status)
        assert process.returncode in (0, 1), command
        peak = max(peak, usage.ru_maxrss)
    return median(times), peak / 1024


def show(label: str, result: tuple[float, float], yardstick: float, name: str) -> float:
    seconds, megabytes = result
    print(f"{label:44}{seconds:7.2f} s{megabytes:5.0f} MB{seconds / yardstick:8.2f} x {name}")
    return seconds


def save_to_verdict() -> float:
    answer = Path(shutil.copy(CLASS / "ada.py", "watched.py"))
    command = [*LINREG, "check", answer, "--watch", "--json"]
    times = []
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as watcher:
        assert watcher.stdout and watcher.stdout.readline()
        for _ in range(7):
            time.sleep(0.5)
            start = time.perf_counter()
            answer.write_text(answer.read_text() + "\n")
            watcher.stdout.readline()
            times.append(time.perf_counter() - start)
        watcher.terminate()
    return median(times)


def students_commands() -> None:
    numpy = measure(*PYTHON, "-c", "import numpy", runs=15)[0]
    print(f"import numpy: {numpy:.3f} s")
    release = ["release", "hw/assignment.toml", "--out"]
    measure(*LINREG, "new", "hw", runs=1)
    commands = {
        "--help": ["--help"],
        "hint mse": ["hint", "mse"],
        "init": ["init", "practice"],
        "init --notebook": ["init", "lesson", "--notebook"],
        "check, stubs": ["check", "practice"],
        "check, 38 right answers": ["check", SOLUTIONS],
        "check, three mistakes": ["check", CLASS / "ben.py"],
        "check --prove": ["check", SOLUTIONS, "--prove"],
        "explain three-students": ["explain", "three-students"],
        "explain fuel --html": ["explain", "fuel", "--html", "fuel.html"],
        "verify three-students": ["verify", "three-students", "--theta", "40,1/2,1/2"],
        "release --to plain": [*release, "plain", "--to", "plain"],
        "release --to nbgrader": [*release, "course", "--to", "nbgrader"],
        "release --to gradescope": [*release, "gradescope", "--to", "gradescope"],
    }
    first = measure(*LINREG, "check", SOLUTIONS, runs=3, cold=True)
    show("check, the first, which derives the key", first, numpy, "import numpy")
    for label, arguments in commands.items():
        show(label, measure(*LINREG, *arguments), numpy, "import numpy")
    print(f"{'check --watch, from a save':44}{save_to_verdict():7.2f} s")


def instructors_commands() -> None:
    def grade(folder: str, **options: int | bool) -> tuple[float, float]:
        return measure(*LINREG, "grade", folder, "--out", f"{folder}-out", **options)

    pytest = measure(*PYTEST, "--submission", CLASS / "ada.py", runs=3)[0]
    print(f"pytest --submission, one student: {pytest:.2f} s")
    for name in ("ada.py", "chen.ipynb"):
        Path(name[:3]).mkdir()
        for number in range(200):
            shutil.copy(CLASS / name, Path(name[:3], f"{number}{Path(name).suffix}"))
    right = show(
        "grade, 200 with the model answers", grade("ada", runs=3), 200 * pytest, "pytest each"
    )
    show("grade, 200 with three mistakes each", grade("che", runs=3), right, "right ones")
    write_class(Path("200"), 200)
    write_class(Path("2000"), 2000)
    varied = show("grade, 200 varied", grade("200", runs=3), 200 * pytest, "pytest each")
    show("grade, 2,000 varied", grade("2000", runs=1), varied, "200")
    show("grade, 200 varied, no cached key", grade("200", runs=1, cold=True), varied, "warm")
    rows = "".join(f"Made Up,{student_id(number)},\n" for number in range(2000))
    Path("book.csv").write_text("Last Name,Username,hw [Total Pts: 10] |1\n" + rows)
    export = ["export", "2000-out", "--into", "book.csv", "--out", "filled.csv"]
    show("export, 2,000", measure(*LINREG, *export, runs=3), varied, "grading 200")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        os.environ.update(XDG_CACHE_HOME=f"{scratch}/cache", XDG_DATA_HOME=f"{scratch}/data")
        students_commands()
        instructors_commands()
        os.chdir(ROOT)
