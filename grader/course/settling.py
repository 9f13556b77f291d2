"""From the judge's records to final ones: manual scores, late penalties, and who needs review."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta
from pathlib import Path
from typing import Protocol

from msgspec.structs import replace

from grader.course.assignment import Assignment
from grader.course.ids import match_ids
from grader.course.late import LatePolicy
from grader.course.manual import MANUAL_FILE, WHOLE, Manual, fingerprint, read_manual, start_manual
from grader.course.results import Results
from grader.judging.verdict import Record, Verdict, record_of
from grader.language import _
from grader.text import some


class Arrival(Protocol):
    """What a download tells about a submission."""

    @property
    def id(self) -> str: ...
    @property
    def name(self) -> str: ...
    @property
    def submitted_at(self) -> datetime | None: ...
    @property
    def marked_late(self) -> bool: ...
    @property
    def left_behind(self) -> list[str]: ...


def settle(
    records: Mapping[str, Record],
    handins: Iterable[Arrival],
    assignment: Assignment | None,
    out: Path,
) -> tuple[Results, list[str]]:
    """The final results, and the notices for the instructor. Starts `out/manual.csv` if need be."""
    arrivals = {handin.id: handin for handin in handins if handin.id in records}
    policy = assignment.late if assignment else None
    typed = read_manual(out, Results(students=dict(records)).points)
    manual = {known: typed[each] for each, known in match_ids(typed, records).items()}
    own_dates = policy.extensions if policy else {}
    extensions = {known: own_dates[each] for each, known in match_ids(own_dates, records).items()}

    students = {}
    for student in sorted(records):
        entry, arrival = manual.get(student, Manual()), arrivals.get(student)
        record = _with_manual_scores(_with_doubts(records[student], arrival), entry)
        if arrival:
            record.name, record.submitted_at = arrival.name, arrival.submitted_at
        if policy:
            _charge_lateness(record, entry, arrival, policy, extensions.get(student))
        students[student] = _concluded(record, entry)
    start_manual(out, students)

    notices = [
        *_strangers(typed, records, f"{out / MANUAL_FILE} has entries"),
        *_strangers(own_dates, records, "[late.extensions] has dates"),
        *_about_lateness(arrivals, manual, policy),
    ]
    name = assignment.name if assignment else ""
    return Results(assignment=name, manual=fingerprint(typed), students=students), notices


def _with_doubts(record: Record, arrival: Arrival | None) -> Record:
    """Some upload their files one by one, and each upload is then an attempt."""
    if not arrival or not arrival.left_behind:
        return record
    why = f"Not in the latest attempt, but an earlier one had {some(arrival.left_behind)}."
    missing = [name for name, each in record.exercises.items() if each.status == "not_attempted"]
    return replace(record, review=[*record.review, *(f"`{name}`: {why}" for name in missing)])


def _with_manual_scores(record: Record, entry: Manual) -> Record:
    verdicts = {name: _marked(name, each, entry) for name, each in record.exercises.items()}
    review = _unanswered(record.review, entry)
    score = record_of(verdicts, review).score
    comment = entry.comments.get(WHOLE, "")
    return replace(record, score=score, exercises=verdicts, review=review, comment=comment)


def _marked(name: str, verdict: Verdict, entry: Manual) -> Verdict:
    if name in entry.comments:
        verdict = replace(verdict, comment=entry.comments[name])
    if name not in entry.scores:
        return verdict
    score = entry.scores[name]
    if verdict.status == "ungraded":
        verdict = replace(
            verdict,
            status="passed" if score == verdict.max_score else "failed",
            message=_("Your instructor graded this answer."),
            cause=None,
        )
    return replace(verdict, score=score, auto_score=verdict.score)


def _unanswered(review: list[str], entry: Manual) -> list[str]:
    """The reasons that no manual score has answered, each once, after all its exercises."""
    exercises: defaultdict[str, list[str]] = defaultdict(list)
    for reason in review:
        about = re.fullmatch(r"`(\w+)`: (.*)", reason, re.DOTALL)
        if about is None:
            exercises.setdefault(reason, [])
        elif about[1] not in entry.scores:
            exercises[about[2]].append(f"`{about[1]}`")
    return [f"{some(names)}: {why}" if names else why for why, names in exercises.items()]


def _charge_lateness(
    record: Record,
    entry: Manual,
    arrival: Arrival | None,
    policy: LatePolicy,
    extension: datetime | None,
) -> None:
    submitted_at = record.submitted_at
    if entry.days_late is not None:
        submitted_at = policy.due + timedelta(days=entry.days_late)
    if submitted_at:
        penalty = policy.share_lost(submitted_at, extension) * record.max_score
        record.late_penalty = round(min(penalty, record.score), 9)
        record.score = round(record.score - record.late_penalty, 9)
    elif arrival and arrival.marked_late:
        record.review.append(
            "The download marks this work as late but gives no time, so no penalty was taken. "
            f"Enter `days_late` in {MANUAL_FILE}."
        )


def _concluded(record: Record, entry: Manual) -> Record:
    if WHOLE in entry.scores:  # a typed total is the last word
        earned = round(record.score + record.late_penalty, 9)
        record = replace(record, score=entry.scores[WHOLE], auto_score=earned, late_penalty=0.0)
        return replace(record, review=[], needs_review=False)
    review = [] if entry.reviewed else record.review
    ungraded = [f"`{name}`" for name, each in record.exercises.items() if each.score is None]
    if ungraded and not review:
        review = [f"There is no score yet for {some(ungraded)}. Enter one in {MANUAL_FILE}."]
    return replace(record, review=review, needs_review=bool(review))


def _strangers(typed: Iterable[str], students: Iterable[str], what: str) -> list[str]:
    unknown = sorted(set(typed) - match_ids(typed, students).keys())
    if not unknown:
        return []
    return [f"{what} for ids that handed nothing in, so they were not used: {some(unknown)}."]


def _about_lateness(
    arrivals: Mapping[str, Arrival], manual: Mapping[str, Manual], policy: LatePolicy | None
) -> list[str]:
    entered = {student for student, entry in manual.items() if entry.days_late is not None}
    if policy is None:
        late = sorted(entered | {each.id for each in arrivals.values() if each.marked_late})
        notice = f"The assignment has no [late] section, so being late cost nothing: {some(late)}."
        return [notice] if late else []
    times = {each.id: each.submitted_at for each in arrivals.values() if each.id not in entered}
    notices = []
    if untimed := sorted(student for student, time in times.items() if time is None):
        notices.append(
            f"The download gives no time for {len(untimed)} of {len(arrivals)} submissions, so "
            f"they got no late penalty: {some(untimed, 5)}. Enter `days_late` in {MANUAL_FILE} "
            "for those that were late."
        )
    if any(time and time.tzinfo is None for time in times.values()):
        notices.append(f"The download's times have no zone, and were read as {policy.due.tzinfo}.")
    return notices
