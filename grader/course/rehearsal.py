"""Trying the instructor's own tests before any student meets them."""

from contextlib import closing

from grader.course.own import check_files, read_script
from grader.course.sections import Section
from grader.course.student import judge_work
from grader.errors import KitError
from grader.judging.key import AnswerKey
from grader.judging.own.tests import Tests, tests_of
from grader.judging.rubric import Rubric, Script
from grader.program import Source
from grader.runner.sandbox import Sandbox
from grader.submissions import Work
from grader.submissions.notebooks import File


def rehearse(top: Section, rubric: Rubric) -> None:
    check_files(top)
    declared = {name: top.section("own").section(name) for name in rubric.own}
    with Sandbox() as sandbox, closing(tests_of(rubric)) as tests:
        for name, own in rubric.own.items():
            for key, script in (("public", own.public), ("hidden", own.hidden)):
                if script and not tests.of(name, script):
                    remedy = f"Give a test that argument, as in `def test_small({name}):`."
                    declared[name].refuse(key, f"has no test that uses `{name}`. {remedy}")
        scripts = (script for own in rubric.own.values() for script in (own.public, own.hidden))
        for script in dict.fromkeys(filter(None, scripts)):
            _run_to_the_first_call(tests, script, rubric)
        solutions = {name: read_script(top, declared[name], "solution") for name in rubric.own}
        _judge_solutions({name: each for name, each in solutions.items() if each}, rubric, sandbox)
        stubs = _work({own.stub for own in rubric.own.values()})
        judged = judge_work(stubs, _own_alone(rubric), AnswerKey(), sandbox)
        judged.refuse_broken_tests()
        for name, verdict in judged.record.exercises.items():
            if verdict.status == "passed":
                remedy = "Replace its body with `raise NotImplementedError`, or test more."
                declared[name].refuse("stub", f"passes the tests as it is. {remedy}")


def _run_to_the_first_call(tests: Tests, script: Script, rubric: Rubric) -> None:
    """Whatever fails before a student's function is called is the test's own fault."""
    owners = {name for name, own in rubric.own.items() if script in (own.public, own.hidden)}
    for test, names in tests.in_file(script).items():
        how = tests.run(script, test, lambda _ask: None).ended.how
        if (names or how == "stopped") and not owners & {*names}:
            raise KitError(
                f"`{test}` in {script.name} would count for no exercise. Give it the argument "
                f"`{min(owners)}`, or name that file in the [own] section of the one that it tests."
            )
        if names and how == "passed":
            raise KitError(f"`{test}` in {script.name} never calls `{names[0]}`. Add a call.")


def _judge_solutions(solutions: dict[str, Script], rubric: Rubric, sandbox: Sandbox) -> None:
    for name, script in solutions.items():
        work = _work({*solutions.values()})
        judged = judge_work(work, _own_alone(rubric), AnswerKey(), sandbox, [name])
        judged.refuse_broken_tests()
        judgement = judged.judgements[name]
        if judgement.verdict.status != "passed":
            reason = judgement.hidden_detail or judgement.verdict.message
            raise KitError(
                f"The solution to `{name}` ({script.name}) does not pass. {reason.rstrip('.')}. "
                "Correct the test or the solution."
            )


def _own_alone(rubric: Rubric) -> Rubric:
    points = {name: rubric.points[name] for name in rubric.own}
    return Rubric(points, banned=rubric.banned, secret=rubric.secret, own=rubric.own)


def _work(scripts: set[Script]) -> Work:
    ordered = sorted(scripts, key=lambda script: script.name)
    return Work([File(each.name, [Source(each.name, each.text)]) for each in ordered])
