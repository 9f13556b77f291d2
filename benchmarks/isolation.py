"""What isolation costs for a student with the model answers: python -m benchmarks.isolation

The floor is the same judge and the same calls, with the answers running in this process.
"""

import marshal
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from grader.course.student import judge_work
from grader.curriculum import EXERCISES
from grader.judging.judge import Judge
from grader.judging.key import AnswerKey
from grader.judging.rubric import Rubric
from grader.judging.verdict import Record
from grader.program import Program, Statement
from grader.runner.protocol import Call, Failure, Outcome, Run
from grader.runner.sandbox import Sandbox
from grader.runner.workspace import Workspace
from grader.submissions import Work, read_work, select_program

ROUNDS = 60


class InProcess:
    def __init__(self, program: Program) -> None:
        self.load_failures: dict[Statement, Failure] = {}
        self._workspace = Workspace()
        for statement in program.statements:
            self._workspace.take(Run(statement.module, marshal.dumps(statement.code)))

    def call(self, calls: list[Call], cpu_seconds: float = 0) -> list[Outcome]:
        return [self._workspace.take(call) for call in calls]

    def restart(self) -> None:
        pass


def in_process(work: Work, rubric: Rubric, key: AnswerKey) -> Record:
    program = select_program(work, rubric.points.keys())
    judge = Judge(program, InProcess(program), key, rubric)
    return judge.record(judge.judge(rubric.points))


def milliseconds(grade: Callable[[], Record]) -> float:
    start = time.perf_counter()
    record = grade()
    assert record.score == record.max_score
    return 1000 * (time.perf_counter() - start)


def main() -> None:
    rubric = Rubric(dict.fromkeys(EXERCISES, 1.0), secret="isolation")
    key = AnswerKey(rubric.secret).prepared(rubric.points)
    work = read_work(Path(__file__).parents[1] / "solutions")
    with Sandbox("required") as confined, Sandbox("off") as unconfined:
        ways = {
            "confined": lambda: judge_work(work, rubric, key, confined).record,
            "unconfined": lambda: judge_work(work, rubric, key, unconfined).record,
            "one process": partial(in_process, work, rubric, key),
        }
        # In turns, so that a change in the machine's load reaches all three alike.
        rounds = [[milliseconds(way) for way in ways.values()] for _ in range(ROUNDS)]
    times = [median(column) for column in zip(*rounds)]
    for name, each in zip(ways, times):
        print(f"{name:12}{each:6.1f} ms a student")
    print(f"Confinement adds {times[0] - times[1]:.1f} ms (goal: at most 10).")
    print(f"The whole takes {times[0] / times[2]:.2f} times the floor (goal: at most 2).")


if __name__ == "__main__":
    main()
