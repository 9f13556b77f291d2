from datetime import datetime
from types import SimpleNamespace

import pytest

from grader.course.assignment import load_assignment
from grader.course.manual import read_manual
from grader.course.settling import settle
from grader.errors import KitError
from grader.judging.verdict import Verdict, record_of
from grader.submissions import find_students

ASSIGNMENT = 'format = 1\nsecret = "s"\n[exercises]\nmse = 5\nmae = 5\n'
LATE = """[late]
due = "2026-03-06 23:59"
timezone = "America/New_York"
grace_minutes = 15
penalty_per_day = 0.1
max_penalty = 0.5
"""
HEADER = "student,exercise,score,comment,reviewed,days_late\n"


@pytest.fixture
def settled(tmp_path, record):
    """Settles the one student 007, and gives their record and the notices."""

    def run(graded=None, manual=None, late="", at=None, marked_late=False):
        (tmp_path / "assignment.toml").write_text(ASSIGNMENT + late)
        if manual:
            (tmp_path / "manual.csv").write_text(HEADER + manual, encoding="utf-8")
        time = at and datetime.fromisoformat(at)
        handin = SimpleNamespace(id="007", name="Ada", submitted_at=time, marked_late=marked_late)
        handin.left_behind = []
        records = {"007": graded or record(mse=5, mae=5)}
        results, notices = settle(records, [handin], load_assignment(tmp_path), tmp_path)
        return results.students["007"], " ".join(notices)

    return run


@pytest.mark.parametrize(
    ("at", "score"),
    [
        ("2026-03-01 12:00", 10),
        ("2026-03-07 00:14:59", 10),
        ("2026-03-07 00:15", 9),
        ("2026-03-07 05:14Z", 10),
        ("2026-03-07 05:15Z", 9),
        ("2026-03-07 23:59:59", 9),
        ("2026-03-08 00:00", 8),
        ("2026-03-09 03:59Z", 8),  # summer time has begun: 23:59 in New York
        ("2026-03-09 04:00Z", 7),
        ("2026-06-01 00:00", 5),
    ],
)
def test_each_day_begun_costs_its_share(settled, at, score):
    final, _ = settled(late=LATE, at=at)
    assert (final.score, final.late_penalty) == (score, 10 - score)


def test_a_penalty_never_takes_a_score_below_zero(settled, record):
    final, _ = settled(record(mse=2, mae=0), late=LATE, at="2026-06-01 00:00")
    assert (final.score, final.late_penalty) == (0, 2)


def test_a_regrade_drops_the_penalty_after_an_extension_and_keeps_manual_work(settled, record):
    graded, at = record(mse=5, mae=0), "2026-03-08 20:00"
    assert settled(graded, "007,mae,4,Close\n", LATE, at)[0].score == 7
    final, _ = settled(graded, None, LATE + '[late.extensions]\n"007" = 2026-03-08', at)
    assert (final.score, final.late_penalty, final.exercises["mae"].comment) == (9, 0, "Close")


def test_a_missing_time_or_zone_is_told_and_not_guessed(settled):
    final, notices = settled(late=LATE)
    assert (final.score, final.needs_review) == (10, False) and "gives no time" in notices
    assert "read as America/New_York" in settled(late=LATE, at="2026-03-01 12:00")[1]
    assert "no [late] section" in settled(marked_late=True)[1]


def test_work_marked_late_without_a_time_awaits_the_days(settled):
    final, _ = settled(late=LATE, marked_late=True)
    assert (final.score, final.needs_review) == (10, True)
    final, notices = settled(manual="007,,,,,2\n", late=LATE, marked_late=True)
    assert (final.score, final.needs_review, notices) == (8, False, "")
    extended = LATE + '[late.extensions]\n"007" = "2026-03-07 23:59"'
    assert settled(late=extended, marked_late=True)[0].score == 9


def test_the_sheet_is_started_once_and_then_left_alone(settled, tmp_path):
    settled()
    sheet = tmp_path / "manual.csv"
    assert sheet.read_text("utf-8-sig").splitlines()[1] == "007,Ada,,,,,"
    saved = (
        "\ufeffStudent;Exercise;Score;Comment;TA\r\n;;;\r\n7;MSE;2,5;很好, but slow;Bo\r\n".encode()
    )
    sheet.write_bytes(saved)
    final, notices = settled()
    mse = final.exercises["mse"]
    assert (final.score, mse.auto_score, mse.comment, notices) == (7.5, 5, "很好, but slow", "")
    assert sheet.read_bytes() == saved


def test_a_manual_score_resolves_an_ungraded_exercise(settled, record):
    graded = record(["`mse`: No `torch`.", "`mae`: No `torch`."], mse=None, mae=None)
    assert settled(graded)[0].review == ["`mse`, `mae`: No `torch`."]
    assert settled(graded, "007,mse,5\n")[0].review == ["`mae`: No `torch`."]
    assert settled(graded, "007,mse,5,,yes\n")[0].review == [
        "There is no score yet for `mae`. Enter one in manual.csv."
    ]
    final, _ = settled(graded, "007,mse,5\n007,mae,0\n")
    assert (final.score, final.needs_review) == (5, False)
    assert [verdict.status for verdict in final.exercises.values()] == ["passed", "failed"]


def test_other_reviews_stay_until_they_are_cleared(settled, record):
    graded = record(["The zip is damaged."], mse=0, mae=0)
    assert settled(graded, "007,mse,5\n")[0].needs_review
    assert not settled(graded, "007,,,,yes\n")[0].needs_review


def test_a_manual_total_is_final(settled, record):
    graded = record(["Only a PDF."], mse=2, mae=0)
    final, _ = settled(graded, "007,,8,Read on paper\n", LATE, "2026-03-08 20:00")
    assert (final.score, final.auto_score, final.late_penalty) == (8, 2, 0)
    assert (final.needs_review, final.comment) == (False, "Read on paper")


def test_entries_for_unknown_students_are_reported(settled):
    final, notices = settled(manual="008,mse,1\n", late=LATE + "[late.extensions]\nbo = 2026-04-01")
    assert final.score == 10
    assert "not used: 008" in notices and "not used: bo" in notices


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (HEADER + "ada,msee,1", "line 2: `msee` is not an exercise.*Did you mean `mse`"),
        (HEADER + "ada,mse,6", "from 0 to 5"),
        (HEADER + "ada,,-1", "from 0 to 5"),
        (HEADER + "ada,mse,full", "`full` under `score` is not a number"),
        (HEADER + "ada,mse,1\nada,mse,2", "line 3: an earlier row gives another score"),
        (HEADER + ",mse,1", "`student` is empty"),
        (HEADER + "ada,,,,maybe", "Write yes"),
        ("student,scores\nada,1", "Did you mean `score`"),
        ("student,points\nada,1", "lacks a column"),
        ("student,score,mse\nada,,1", "a row of its own"),
        ("student,score,Score\nada,1,2", "two columns"),
    ],
)
def test_a_slip_in_the_sheet_is_refused_before_grading(tmp_path, text, complaint):
    (tmp_path / "manual.csv").write_text(text)
    with pytest.raises(KitError, match=complaint):
        read_manual(tmp_path, {"mse": 5})


@pytest.mark.parametrize("earlier, needs_review", [("part1.py", True), ("part2.py", False)])
def test_files_uploaded_one_by_one_need_review(tmp_path, earlier, needs_review):
    for minute, name in [(40, earlier), (41, "part2.py")]:
        (tmp_path / f"7-99 - Ada - Mar 1, 2026 11{minute} PM - {name}").write_text("x = 1")
    graded = record_of({"mse": Verdict("not_attempted", 0.0, 1.0, None, "")}, [])
    results, _ = settle({"7": graded}, find_students(tmp_path), None, tmp_path)
    assert results.students["7"].needs_review == needs_review
