"""No verdict may depend on the secret: python -m benchmarks.stability [COUNT]

Under each secret, every made-up right answer must pass the hidden cases, every answer with half
credit must keep exactly that, and every wrong model must miss a case.
"""

import os
import re
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor

from grader.course.student import judge_work
from grader.curriculum import EXERCISES
from grader.judging.derivation import wrong_models
from grader.judging.key import AnswerKey
from grader.judging.rubric import Rubric
from grader.runner.sandbox import Sandbox
from grader.submissions.work import Work, read_script
from tests import collection

SLOW_IMPORT = re.compile(r"\b(pandas|scipy|sklearn|sympy)\b")  # seconds, again for each secret
ANSWERS = [a for a in collection.everything() if a.credit and not SLOW_IMPORT.search(a.code)]


def _batches() -> list[list[collection.MadeUp]]:
    """Several answers to a submission, each in a file of its own, unless they share a name."""
    batches: list[tuple[set[str], list[collection.MadeUp]]] = []
    for answer in ANSWERS:
        names = {name for name in EXERCISES if f"{name}(" in answer.code} | {answer.exercise}
        home = next((batch for batch in batches if not batch[0] & names), None)
        if home is None:
            batches.append(home := (set(), []))
        home[0].update(names)
        home[1].append(answer)
    return [answers for _names, answers in batches]


def changes(secret: str) -> tuple[list[str], int, int]:
    key, changed = AnswerKey(secret), []
    with Sandbox() as sandbox:
        for batch in _batches():
            work = Work([read_script(f"file{i}.py", each.code) for i, each in enumerate(batch)])
            rubric = Rubric({each.exercise: 1 for each in batch})
            verdicts = judge_work(work, rubric, key, sandbox).record.exercises
            changed += [str(a) for a in batch if verdicts[a.exercise].score != a.credit]
    # A wrong model is kept only if it misses a case, so these count those that are caught.
    visible = sum(len(key.wrong_models(name)) for name in EXERCISES)
    hidden = sum(len(wrong_models(name, key.hidden(name))) for name in EXERCISES)
    return changed, visible, hidden


def main(count: str = "200") -> None:
    with tempfile.TemporaryDirectory() as cache, ProcessPoolExecutor() as pool:
        os.environ["XDG_CACHE_HOME"] = cache
        runs = list(pool.map(changes, [f"secret {number}" for number in range(int(count))]))
    changed = Counter(name for names, _visible, _hidden in runs for name in names)
    print(f"{len(ANSWERS)} answers under {count} secrets: {changed.total()} verdicts changed")
    for name, times in changed.most_common():
        print(f"  {name}: {times}")
    print(f"wrong models that visible cases catch, whatever the secret: {runs[0][1]}")
    print(f"that hidden cases alone catch, under the worst secret: {min(run[2] for run in runs)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
