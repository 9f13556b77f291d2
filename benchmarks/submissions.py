"""What reading and selecting cost, against compiling the same code, and as a class grows."""

import ast
import json
import tempfile
import time
import zipfile
from collections.abc import Callable
from pathlib import Path

from grader.submissions import find_students, read_work, select_program

SOLUTIONS = sorted((Path(__file__).parents[1] / "solutions").glob("*.py"))
CODE = "\n".join(path.read_text("utf-8") for path in SOLUTIONS)
NODES = [node for node in ast.parse(CODE).body if not isinstance(node, ast.ImportFrom)]
NAMES = [node.name for node in NODES if isinstance(node, ast.FunctionDef)]


def notebook(plot_bytes: int) -> str:
    """Each answer, then a made-up trial of it."""
    texts = []
    for node in NODES:
        texts += [ast.get_source_segment(CODE, node), "y = np.array([1.0, 2.0])\nprint(y)"]
    outputs = [{"data": {"image/png": "A" * (plot_bytes // len(texts))}}]
    cells = [{"cell_type": "code", "source": text, "outputs": outputs} for text in texts]
    return json.dumps({"cells": cells})


def cpu_ms(job: Callable[[], object], repeats: int = 30) -> float:
    times = []
    for _ in range(repeats):
        start = time.process_time()
        job()
        times.append(time.process_time() - start)
    return 1000 * min(times)


def read_class(folder: Path, count: int) -> float:
    path, text = folder / f"{count}.zip", notebook(0)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for number in range(count):
            archive.writestr(f"student_{number}_{100000 + number}_hw.ipynb", text)
    return cpu_ms(lambda: [len(each.read().files) for each in find_students(path)], 3)


def main() -> None:
    floor = cpu_ms(lambda: compile(ast.parse(CODE), "", "exec"))
    print(f"parse and compile {len(NAMES)} functions: {floor:.1f} ms")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "hw.ipynb")
        for megabytes in 0, 20:
            path.write_text(notebook(megabytes << 20))
            cost = cpu_ms(lambda: select_program(read_work(path), NAMES))
            print(f"read and select, {megabytes} MB of plots: {cost:.1f} ms, {cost / floor:.1f}x")
        small, large = read_class(Path(folder), 200), read_class(Path(folder), 2000)
        print(f"list and read 2,000 students: {large:.0f} ms, {large / small:.1f}x 200 students")


if __name__ == "__main__":
    main()
