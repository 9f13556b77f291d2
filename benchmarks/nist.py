"""Digits of NIST's certified coefficients that the kit gets right, beside `np.linalg.lstsq`.

Usage: python benchmarks/nist.py FOLDER, which holds the .dat files of NIST's Statistical
Reference Datasets for linear least squares. The exit status is 1 if a set gets under 14 digits.
"""

import argparse
import json
import math
import re
import subprocess
import sys
import tempfile
from decimal import Decimal, localcontext
from fractions import Fraction
from pathlib import Path

import numpy as np

WANTED = 14
CERTIFIED = 15


def read(path: Path) -> tuple[dict[str, Fraction], list[list[Decimal]]]:
    """The certified coefficients by name, and the rows, with powers written out and y last."""
    text = path.read_text()
    estimates = re.findall(r"^\s*(B\d+)\s+(\S+)\s+\S+\s*$", text, re.MULTILINE)
    lines = text.rpartition("\nData:")[2].splitlines()[1:]
    rows = []
    with localcontext(prec=500):
        for y, *x in ([Decimal(cell) for cell in line.split()] for line in lines if line.strip()):
            powers = [x[0] ** power for power in range(1, len(estimates))]
            rows.append([*(powers if len(x) == 1 else x), y])
    return {name: Fraction(value) for name, value in estimates}, rows


def digits(theta: list[float], certified: list[Fraction]) -> float:
    """The log relative error of the worst coefficient."""
    error = max(abs(Fraction(value) / truth - 1) for value, truth in zip(theta, certified))
    return min(max(0, -math.log10(error)), CERTIFIED) if error else CERTIFIED


def by_the_kit(rows: list[list[Decimal]]) -> list[float]:
    header = [f"c{j}" for j in range(len(rows[0]))]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "data.csv")
        path.write_text("\n".join(",".join(map(str, row)) for row in [header, *rows]))
        command = [sys.executable, "-m", "grader", "explain", str(path), "--json"]
        return json.loads(subprocess.check_output(command))["theta"]


def by_lstsq(rows: list[list[Decimal]]) -> list[float]:
    table = np.array([[1, *row] for row in rows], float)
    return np.linalg.lstsq(table[:, :-1], table[:, -1], rcond=None)[0].tolist()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    files = sorted(parser.parse_args().folder.glob("*.dat"))
    if not files:
        parser.error("the folder holds no .dat files")
    print(f"{'set':10}{'rows':>6}{'parameters':>12}{'linreg':>9}{'lstsq':>8}")
    worst = math.inf
    for path in files:
        certified, rows = read(path)
        if "B0" in certified:  # the kit always fits an intercept
            truth = list(certified.values())
            ours, theirs = (digits(solve(rows), truth) for solve in (by_the_kit, by_lstsq))
            print(f"{path.stem:10}{len(rows):6}{len(truth):12}{ours:9.1f}{theirs:8.1f}")
            worst = min(worst, ours)
    return int(worst < WANTED)


if __name__ == "__main__":
    sys.exit(main())
