"""How right the verdicts are on the made-up answers: python -m benchmarks.accuracy [PART] [-v]"""

import sys
from collections import defaultdict

from grader.judging.key import AnswerKey
from grader.runner.sandbox import Sandbox
from tests import collection


def main(part: str = "held_out", verbose: str = "") -> None:
    key = AnswerKey("accuracy")
    with Sandbox() as sandbox:
        judged = [
            (answer, collection.verdict_on(answer.exercise, answer.code, key, sandbox))
            for answer in collection.load(part)
        ]
    right = [verdict for answer, verdict in judged if not answer.fault]
    wrong = [(answer, verdict) for answer, verdict in judged if answer.fault]
    by_kind = defaultdict(list)
    for answer, verdict in wrong:
        if answer.mistakes:
            by_kind[answer.mistakes[0]].append(verdict.mistake in answer.mistakes)
    named = [hit for hits in by_kind.values() for hit in hits]
    figures = {
        "right answers that lost a mark": [verdict.status != "passed" for verdict in right],
        "wrong answers that passed": [verdict.status == "passed" for _, verdict in wrong],
        "wrong answers with other credit than labelled": [v.score != a.credit for a, v in wrong],
        "labelled mistakes given the right id": named,
        "kinds given the right id in most answers": [
            2 * sum(hits) > len(hits) for hits in by_kind.values()
        ],
        "wrong answers given a wrong id": [v.mistake not in [None, *a.mistakes] for a, v in wrong],
    }
    for label, flags in figures.items():
        print(f"{label:48}{sum(flags):4} of {len(flags):3}  {sum(flags) / len(flags):6.1%}")
    for answer, verdict in judged if verbose else ():
        if verdict.score != answer.credit or verdict.mistake not in (answer.mistakes or [None]):
            print(f"\n{answer}: {answer.fault} {answer.mistakes} {answer.credit}")
            print(f"  got {verdict.status} {verdict.mistake} {verdict.score}")


if __name__ == "__main__":
    main(*sys.argv[1:])
