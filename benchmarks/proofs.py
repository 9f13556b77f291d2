"""How many made-up answers get a proof: python -m benchmarks.proofs [PART] [-v]"""

import sys
from collections import Counter

from grader.judging.key import AnswerKey
from grader.runner.sandbox import Sandbox
from tests import collection
from tests.proofs.proving import proved_verdict


def main(part: str = "development", verbose: str = "") -> None:
    key, results = AnswerKey(), []
    with Sandbox() as sandbox:
        for answer in collection.load(part):
            proof = proved_verdict(answer.exercise, answer.code, key, sandbox).proof
            results.append((answer, proof.status if proof else "did not pass"))
            if verbose and proof and (proof.status != "proved" or answer.fault):
                print(answer, answer.fault, proof.message, proof.place.text if proof.place else "")
    provable = {answer.exercise for answer, status in results if status == "proved"}
    groups = {
        "right answers": [status for answer, status in results if not answer.fault],
        f"of those, to the {len(provable)} exercises with any proof": [
            status for answer, status in results if not answer.fault and answer.exercise in provable
        ],
        "wrong answers": [status for answer, status in results if answer.fault],
    }
    for name, statuses in groups.items():
        counts = ", ".join(f"{count} {status}" for status, count in Counter(statuses).most_common())
        print(f"{name} ({len(statuses)}): {counts}")


if __name__ == "__main__":
    main(*sys.argv[1:])
