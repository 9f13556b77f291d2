"""Grade every mutant of the model answers, and list the survivors: python -m benchmarks.mutants"""

import ast

from grader.judging.key import AnswerKey
from grader.runner.sandbox import Sandbox
from tests import collection, mutation


def main() -> None:
    key, functions = AnswerKey("mutants"), mutation.functions()
    total = survivors = 0
    with Sandbox() as sandbox:
        for name, function in functions.items():
            others = [each for each in functions.values() if each is not function]
            for source, line in mutation.mutants(function):
                code = mutation.script(*others, ast.parse(source))
                total += 1
                if collection.verdict_on(name, code, key, sandbox).status == "passed":
                    survivors += 1
                    print(f"{name}: {line}")
    print(f"{survivors} of {total} mutants survived")


if __name__ == "__main__":
    main()
