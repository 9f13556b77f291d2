"""Grading a class on all cores."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path

from grader.course.assignment import user_secret_path
from grader.course.student import judge_work, with_doubt_about_a_blank
from grader.errors import KitError
from grader.judging.key import AnswerKey, cache_folder
from grader.judging.rubric import Rubric
from grader.judging.verdict import Record, Verdict, record_of
from grader.language import _, set_language
from grader.runner.sandbox import Confine, Sandbox
from grader.submissions import Handin, Work

MAX_BATCH = 4  # students in one task: fewer messages, yet an even finish


@dataclass
class Grader:
    """All that a worker needs, on this machine or another."""

    rubric: Rubric
    key: AnswerKey
    confine: Confine
    private: Sequence[Path]  # the course's files, in case they lie among Python's libraries
    language: str

    def sandbox(self) -> Sandbox:
        return Sandbox(self.confine, [*self.private, cache_folder(), user_secret_path()])

    def grade(self, work: Work | Record, sandbox: Sandbox) -> Record:
        if isinstance(work, Record):
            return work
        set_language(self.language)
        try:
            judged = judge_work(work, self.rubric, self.key, sandbox)
            judged.refuse_broken_tests()
            return with_doubt_about_a_blank(judged.record, work)
        except KitError:
            raise
        except Exception as error:  # our fault, which must not stop the class or score a zero
            return self.ungraded(type(error).__name__)

    def read(self, handin: Handin) -> Work | Record:
        """The work, or else the record that says that we could not read it."""
        try:
            return handin.read()
        except Exception as error:
            return self.ungraded(type(error).__name__)

    def ungraded(self, reason: str) -> Record:
        message = _("The grader itself failed on this work ({reason}).").format(reason=reason)
        verdicts = {
            name: Verdict("ungraded", None, float(points), None, message)
            for name, points in self.rubric.points.items()
        }
        return record_of(verdicts, [message])


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def batches(handins: Sequence[Handin], workers: int) -> list[Sequence[Handin]]:
    size = max(1, min(MAX_BATCH, len(handins) // (8 * workers)))
    return [handins[start : start + size] for start in range(0, len(handins), size)]


def grade_class(
    handins: Sequence[Handin], grader: Grader, jobs: int
) -> Iterator[tuple[str, Record]]:
    """Each student's id and record, as they are finished."""
    waiting = {handin.id: handin for handin in handins}
    while waiting:
        try:
            for student, record in _in_workers(list(waiting.values()), grader, jobs):
                del waiting[student]
                yield student, record
        except BrokenExecutor:
            # Tasks start in order, so work that ended a worker is among the first that are left.
            for student in list(waiting)[: jobs * MAX_BATCH]:
                try:
                    yield from _in_workers([waiting.pop(student)], grader, 1)
                except BrokenExecutor:
                    yield student, grader.ungraded("its process ended")


def _in_workers(handins: list[Handin], grader: Grader, jobs: int) -> Iterator[tuple[str, Record]]:
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(min(jobs, len(handins)), context, _start_worker, (grader,)) as pool:
        try:
            tasks = [pool.submit(_grade_batch, batch) for batch in batches(handins, jobs)]
            for task in as_completed(tasks):
                yield from task.result()
        except BaseException:  # after an interrupt, do not wait for the students in hand
            for worker in set(multiprocessing.active_children()) - others:
                worker.kill()
            raise


_worker: tuple[Grader, Sandbox]


def _start_worker(grader: Grader) -> None:
    """Its sandbox needs no closing: the template ends its child, and itself, when we are gone."""
    global _worker
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    set_language(grader.language)
    _worker = grader, grader.sandbox()
    threading.Thread(target=_end_with_the_parent, daemon=True).start()


def _end_with_the_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _grade_batch(handins: Sequence[Handin]) -> list[tuple[str, Record]]:
    grader, sandbox = _worker
    return [(handin.id, grader.grade(grader.read(handin), sandbox)) for handin in handins]
