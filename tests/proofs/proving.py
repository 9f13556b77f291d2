from grader.course.student import judge_work
from grader.judging.proving.prover import add_proofs
from grader.judging.rubric import Rubric
from grader.submissions.work import Work, read_script


def proved_verdict(exercise, code, key, sandbox):
    """What `check --prove` says of one answer."""
    work = Work([read_script("answer.py", code)])
    judged = judge_work(work, Rubric({exercise: 1}), key, sandbox)
    add_proofs(judged.judgements, judged.program, sandbox)
    return judged.record.exercises[exercise]
