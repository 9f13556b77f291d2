"""What the pages say about a student and about a class, as data."""

import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from grader.course.results import Results
from grader.curriculum import EXERCISES
from grader.judging.verdict import Record, Verdict
from grader.language import _

_BANDS = 10


@dataclass
class Finding:
    """One thing to tell a student, however many exercises it touches."""

    verdict: Verdict
    exercises: list[str] = field(default_factory=list)
    followers: list[str] = field(default_factory=list)  # they fail because they call one of these

    @property
    def message(self) -> str:
        if len(self.exercises) > 1 and _is_missing(self.exercises[0], self.verdict):
            return _("Your work has no functions with these names.")
        return self.verdict.message


@dataclass
class CommonMistake:
    id: str
    students: list[str]
    exercises: list[tuple[str, int]]  # with how many made it there, most first


@dataclass
class Scores:
    mean: float
    median: float
    max_score: float
    bands: list[int]  # how many students are in each tenth of the maximum; the last includes it


def chapters(exercises: list[str]) -> dict[str, list[str]]:
    """These exercises by their chapter's title."""
    grouped = defaultdict(list)
    for name in exercises:
        title = _(EXERCISES[name].chapter.title) if name in EXERCISES else _("Further exercises")
        grouped[title].append(name)
    return dict(grouped)


def findings(record: Record) -> list[Finding]:
    """Each fault once, with the exercises that it brought down."""
    verdicts = record.exercises
    roots = {name: _root(name, verdicts) for name in verdicts}
    followed = {root for name, root in roots.items() if root != name}
    by_words: dict[object, Finding] = {}
    by_exercise = {}
    for name, verdict in verdicts.items():
        if roots[name] != name or verdict.status == "passed":
            continue
        message = None if _is_missing(name, verdict) else verdict.message
        words = (verdict.status, verdict.mistake, message, verdict.evidence, verdict.place)
        finding = by_words.setdefault(name if name in followed else words, Finding(verdict))
        finding.exercises.append(name)
        by_exercise[name] = finding
    for name, root in roots.items():
        if root != name:
            by_exercise[root].followers.append(name)
    return list(by_words.values())


def _is_missing(name: str, verdict: Verdict) -> bool:
    """A stub's message names nothing, and a misspelt function has a place."""
    unplaced = verdict.status == "not_attempted" and verdict.place is None
    return unplaced and f"`{name}`" in verdict.message


def _root(name: str, verdicts: dict[str, Verdict]) -> str:
    """The exercise at the end of a chain of causes. In a circle, each stands for itself."""
    chain = [name]
    while (cause := verdicts[chain[-1]].cause) in verdicts and verdicts[cause].status != "passed":
        if cause in chain:
            return name
        chain.append(cause)
    return chain[-1]


def scores(results: Results) -> Scores:
    records = results.students.values()
    totals = [record.score for record in records] or [0.0]
    max_score = max((record.max_score for record in records), default=0.0)
    tenths = Counter(
        min(int(round(record.score / (max_score or 1) * _BANDS, 6)), _BANDS - 1)
        for record in records
    )
    bands = [tenths[band] for band in range(_BANDS)]
    return Scores(statistics.fmean(totals), statistics.median(totals), max_score, bands)


def outcomes(results: Results) -> dict[str, Counter[str]]:
    """By exercise, how many students had each outcome."""
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for record in results.students.values():
        for name, verdict in record.exercises.items():
            wrong = verdict.status in ("failed", "error", "timeout")
            counts[name]["failed" if wrong else verdict.status] += 1
    return dict(counts)


def common_mistakes(results: Results) -> list[CommonMistake]:
    """The named mistakes, by how many students made them. A fault counts where it was made."""
    students: defaultdict[str, dict[str, None]] = defaultdict(dict)
    exercises: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for student, record in results.students.items():
        for name, verdict in record.exercises.items():
            if verdict.mistake and not verdict.cause:
                students[verdict.mistake][student] = None
                exercises[verdict.mistake][name] += 1
    order = sorted(students, key=lambda mistake: (-len(students[mistake]), mistake))
    return [CommonMistake(each, [*students[each]], exercises[each].most_common()) for each in order]
