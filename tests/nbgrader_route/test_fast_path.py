"""`linreg grade COURSE --nbgrader NAME`, and nbgrader's own tools after it."""

import csv
import json
import sqlite3
from contextlib import closing
from datetime import datetime, timedelta

import nbformat
import pytest

from grader.cli import main

FULL = {"mse": 2, "rmse": 1, "fit_line": 3}
WRONG = "def mse(y, y_pred):\n    return 1.0"


def grade(course, *options, name="hw1"):
    return main(["grade", str(course.root), "--nbgrader", name, *options])


def test_damaged_work_is_graded_and_nbgrader_carries_on(course):
    bare, doubled, broken = course.notebook(), course.notebook(), course.notebook()
    for cell in bare["cells"]:
        cell["metadata"] = {}
    doubled["cells"] *= 2
    course.cell(broken, "linreg-test-mse").update(source="pass", cell_type="markdown")
    course.cell(broken, "linreg-answer-mse").update(outputs=[{"output_type": 3}], metadata=None)
    course.submit("bare", bare, name="Copy of hw1 (2).ipynb")
    course.submit("doubled", doubled)
    course.submit("broken", broken)
    course.submit("copy", course.notebook(), name="hw1-Copy1.ipynb")
    course.submit("copy", (course.root / "release/hw1/hw1.ipynb").read_text())
    course.submit("script", "\n".join(["import numpy as np", *course.right.values()]), "hw1.py")
    (course.root / "submitted/script/hw1/hw1.ipynb").mkdir()
    (course.root / "submitted/script/hw1/hw1.ipynb/notes.md").write_text("A folder, by mistake.")
    course.submit("cut", json.dumps(bare)[:300], time="last night")
    course.submit("summed", course.notebook(mse=course.right["mse"].replace("mean", "sum")))

    assert grade(course, "--assignment", str(course.root / "assignment.toml")) == 0
    course.run("nbgrader", "generate_feedback", "hw1")
    course.run("nbgrader", "export")

    with (course.root / "grades.csv").open() as file:
        exported = {row["student_id"]: float(row["score"]) for row in csv.DictReader(file)}
    whole = ["bare", "doubled", "broken", "copy", "script"]
    assert exported == dict.fromkeys(whole, 6) | {"cut": 0, "summed": 4.5}
    flags = course.grades("needs_manual_grade")
    assert [student for student in flags if any(flags[student].values())] == ["cut"]
    for student in whole:
        notebook = nbformat.read(course.root / f"autograded/{student}/hw1/hw1.ipynb", 4)
        nbformat.validate(notebook)
        assert any(course.right["mse"] in cell.source for cell in notebook.cells)
        assert "6.0 / 6.0" in (course.root / f"feedback/{student}/hw1/hw1.html").read_text()
    assert "Expected" in (course.root / "feedback/summed/hw1/hw1.html").read_text()


def test_formgrader_lists_the_students_as_graded(course):
    from nbgrader.apps.api import NbGraderAPI
    from nbgrader.coursedir import CourseDirectory

    course.submit("ada", course.notebook(), time="2026-03-01 20:00:00.123456 +0800")
    assert grade(course) == 0

    api = NbGraderAPI(CourseDirectory(root=str(course.root)))
    assert api.get_autograded_students("hw1") == {"ada"}
    assert api.get_notebook_submissions("hw1", "hw1")[0]["score"] == 6


def test_manual_scores_and_comments_survive_a_rerun(course):
    course.submit("ada", course.notebook(mse=WRONG))
    grade(course)
    with course.gradebook() as gradebook:
        gradebook.find_grade("linreg-test-mse", "hw1", "hw1", "ada").manual_score = 1.25
        gradebook.find_comment("linreg-answer-mse", "hw1", "hw1", "ada").manual_comment = "Close."
        gradebook.db.commit()

    grade(course)
    assert course.grades()["ada"] == FULL | {"mse": 1.25}
    assert not course.grades("needs_manual_grade")["ada"]["mse"]

    course.submit("ada", course.notebook(), time="2026-03-02 12:00:00 UTC")
    grade(course)
    assert course.grades()["ada"]["mse"] == 1.25
    assert course.grades("needs_manual_grade")["ada"]["mse"]
    with course.gradebook() as gradebook:
        assert gradebook.find_comment("linreg-answer-mse", "hw1", "hw1", "ada").comment == "Close."


def test_the_courses_configuration_and_dates_are_honoured(course):
    (course.root / "nbgrader_config.py").write_text("""\
c.LateSubmissionPlugin.penalty_method = "zero"
c.CourseDirectory.autograded_directory = "done"
c.CourseDirectory.student_id_exclude = "tutor"
c.Autograde.post_convert_hook = lambda **_: open("hooked", "w").close()
""")
    for student in ("late", "excused", "tutor"):
        course.submit(student, course.notebook())
    course.submit("early", course.notebook(), time="2026-03-01 09:00:00 UTC")
    with course.gradebook() as gradebook:
        gradebook.update_or_create_assignment("hw1", duedate=datetime(2026, 3, 1, 10))
    grade(course)
    with course.gradebook() as gradebook:
        gradebook.find_submission("hw1", "excused").extension = timedelta(days=1)
        gradebook.db.commit()

    grade(course)

    with course.gradebook() as gradebook:
        pages = gradebook.notebook_submissions("hw1", "hw1")
        penalties = {page.student.id: page.late_submission_penalty for page in pages}
    assert penalties == {"late": 6, "excused": None, "early": None}
    assert (course.root / "done/late/hw1/hw1.ipynb").exists() and (course.root / "hooked").exists()


def test_others_graded_cells_wait_for_review(course, capsys):
    path = course.root / "source/hw1/hw1.ipynb"
    source = json.loads(path.read_text())
    extra = json.loads(json.dumps(course.cell(source, "linreg-test-mse")))
    extra.update(id="extra", source="assert mse(np.ones(1), 1) == 0")
    extra["metadata"]["nbgrader"]["grade_id"] = "extra"
    source["cells"].append(extra)
    course.cell(source, "linreg-test-rmse")["source"] += "\nassert rmse.__doc__"
    path.write_text(json.dumps(source))
    course.run("nbgrader", "generate_assignment", "hw1", "--force")
    course.submit("ada", course.notebook())

    assert grade(course) == 0

    assert "were not run: extra, linreg-test-rmse" in capsys.readouterr().out
    assert course.grades("auto_score")["ada"] == FULL | {"rmse": None, "extra": None}
    assert course.grades("needs_manual_grade")["ada"]["extra"]

    course.run("nbgrader", "autograde", "hw1", "--force")
    grade(course)
    assert course.grades("auto_score")["ada"] == FULL | {"rmse": 0, "extra": 2}
    assert not any(course.grades("needs_manual_grade")["ada"].values())


def test_a_library_that_the_machine_lacks_is_not_held_against_a_student(course):
    course.submit("ada", course.notebook(mse="from absent_library import mse"))
    grade(course)
    assert course.grades("auto_score")["ada"]["mse"] is None
    assert course.grades("needs_manual_grade")["ada"]["mse"]


def test_a_locked_gradebook_changes_nothing(course, capsys):
    course.submit("ada", course.notebook())
    grade(course)
    course.submit("ada", course.notebook(mse=WRONG))
    (course.root / "nbgrader_config.py").write_text(
        'c.CourseDirectory.db_url = "sqlite:///gradebook.db?timeout=0.1"'
    )

    with closing(sqlite3.connect(course.root / "gradebook.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        assert grade(course) == 2

    assert "locked" in capsys.readouterr().err
    assert course.grades() == {"ada": FULL}


def test_a_failing_plugin_changes_no_students_grade(course, capsys):
    (course.root / "nbgrader_config.py").write_text("""\
from nbgrader.plugins import BasePlugin
class Failing(BasePlugin):
    def late_submission_penalty(self, *_): return 1 / 0
c.AssignLatePenalties.plugin_class = Failing
""")
    course.submit("ada", course.notebook(), time="2026-01-01 00:00:00 UTC")
    course.submit("bob", course.notebook())
    with course.gradebook() as gradebook:
        gradebook.update_or_create_assignment("hw1", duedate=datetime(2026, 2, 1))

    assert grade(course) == 2
    assert "ZeroDivisionError" in capsys.readouterr().err and course.grades() == {}


@pytest.mark.parametrize(
    ("file", "old", "new", "remedy"),
    [
        ("gradebook.db", None, None, "nbgrader generate_assignment hw1"),
        ("gradebook.db", b"SQLite", b"Broken", "Cannot use the gradebook"),
        ("source/hw1/hw1.ipynb", b'"points": 2.0', b'"points": 5.0', "has changed since"),
        ("source/hw1/linreg.toml", None, None, "linreg release --to nbgrader"),
        ("nbgrader_config.py", b"get_config()", b"1 / 0", "Correct nbgrader_config.py"),
        ("nbgrader_config.py", b"# c.CourseDirectory.course_id", b"c.CourseDirectory.student_id",
         "nbgrader collect hw1"),
    ],
)  # fmt: skip
def test_a_fault_in_the_course_is_named(course, capsys, file, old, new, remedy):
    course.submit("ada", course.notebook())
    path = course.root / file
    path.write_bytes(path.read_bytes().replace(old, new)) if old else path.unlink()

    assert grade(course) == 2
    assert remedy in capsys.readouterr().err
    assert not (course.root / "autograded").exists()


def test_misfiled_work_is_named(course, capsys):
    course.submit("ada", course.notebook())
    for name in ("bo/HW1/hw1.ipynb", "cy/hw1.ipynb", "di/hw2/hw2.ipynb"):
        (course.root / "submitted" / name).parent.mkdir(parents=True)
        (course.root / "submitted" / name).write_text("{}")
    assert grade(course) == 0
    assert ": bo, cy. Move it there" in capsys.readouterr().out
