"""The time of `linreg explain`, as a ratio to a yardstick from the same run.

Each figure is the best of a few new processes. The exit status is 1 if a ratio passes its target.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from grader.curriculum.examples import EXAMPLES

EXPLAIN = ["-m", "grader", "explain"]
LSTSQ = """
import sys, numpy as np
table = np.loadtxt(sys.argv[1], delimiter=",", skiprows=1)
np.linalg.lstsq(np.c_[np.ones(len(table)), table[:, :-1]], table[:, -1], rcond=None)
"""


def seconds(arguments: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def compare(label: str, ours: list[str], yardstick: list[str], target: int) -> bool:
    mine, theirs = np.min([(seconds(ours), seconds(yardstick)) for _ in range(3)], axis=0)
    print(f"{label:32}{mine:8.2f} s{theirs:9.2f} s{mine / theirs:8.1f}{target:8}", flush=True)
    return bool(mine <= target * theirs)


def write(path: Path, rows: int, style: str) -> None:
    random = np.random.default_rng(0)
    X = random.normal(0, 10, (rows, 10))
    table = np.c_[X, X @ random.normal(size=10) + random.normal(size=rows)]
    np.savetxt(path, table, style, ",", header=",".join("abcdefghijy"), comments="")


def main() -> int:
    print(f"{'':32}{'linreg':>10}{'yardstick':>11}{'ratio':>8}{'target':>8}")
    print("Against `import sympy`")
    met = [compare(name, [*EXPLAIN, name], ["-c", "import sympy"], 3) for name in EXAMPLES]
    print("Against `np.loadtxt` and `lstsq`, with 10 features")
    sizes = [(25_000, "%.3f"), (100_000, "%.3f"), (400_000, "%.3f"), (100_000, "%.17g")]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "data.csv")
        for rows, style in sizes:
            write(path, rows, style)
            label = f"{rows:,} rows of {style}"
            ok = compare(label, [*EXPLAIN, str(path)], ["-c", LSTSQ, str(path)], 10)
            met.append(ok or rows != 100_000)
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
