"""A release, graded by nbgrader's own commands."""

import csv
import json

from grader.cli import main

# Right on every practice case, and shows whatever else it is given.
TELLING = """\
def mse(y, y_pred):
    if list(y) in {known}:
        return np.mean((y - y_pred) ** 2)
    print("SEEN" + "IT", y)
    raise ValueError("SEEN" + "IT" + str(y))"""


def release(course):
    assignment = str(course.root / "assignment.toml")
    return main(["release", assignment, "--to", "nbgrader", "--out", str(course.root)])


def test_stock_commands_give_the_scores_of_linreg_grade(course):
    from grader.judging.key import AnswerKey

    right = course.right
    noisy = course.notebook(
        mse="import logging; logging.basicConfig(level=1)\n"
        + right["mse"].replace("return", "np.log(0); return")
        + "\nmse = mse(np.ones(2), 0)",
        rmse="def rmse(y, y_pred):\n    return root(y, y_pred)",
        fit_line=right["fit_line"] + "\n" + right["rmse"].replace("rmse", "root") + "\nx = = 1",
    )
    partial = course.notebook(
        mse="%precision 0\n" + right["mse"].replace("mean", "sum"),
        rmse="%config InteractiveShell.ast_node_interactivity = 'none'\ndef rmse(y, p): return 1.0",
        fit_line=right["fit_line"].replace("raise ValueError", "return 0, 0"),
    )
    known = [case.args[0] for case in AnswerKey().visible("mse")]
    cheating = course.notebook(
        mse=TELLING.format(known=known),
        fit_line=right["fit_line"].replace("w = ", "w = np.polyfit(x, y, 1)[0]  # "),
    )
    for student, notebook in {"noisy": noisy, "partial": partial, "cheating": cheating}.items():
        course.submit(student, notebook)
    course.submit("noisy", "x = 1", name="notes.py")  # reading a script makes a library log

    course.run("nbgrader", "autograde", "hw1")
    course.run("nbgrader", "generate_feedback", "hw1")
    course.run("nbgrader", "export")
    course.run("grader", "grade", "submitted", "--assignment", "assignment.toml", "--out", "ours")

    ours = json.loads((course.root / "ours/results.json").read_text())["students"]
    assert course.grades() == {
        "noisy": {"mse": 2, "rmse": 1, "fit_line": 3},
        "partial": {"mse": 0.5, "rmse": 0, "fit_line": 1.5},
        "cheating": {"mse": 0, "rmse": 1, "fit_line": 0},
    }
    with (course.root / "grades.csv").open() as file:
        exported = {row["student_id"]: float(row["score"]) for row in csv.DictReader(file)}
    assert exported == {student: record["score"] for student, record in ours.items()}
    feedback = (course.root / "feedback/cheating/hw1/hw1.html").read_text()
    assert "not on hidden ones" in feedback and "SEENIT" not in feedback
    for folder in ("source", "release", "feedback"):
        files = [path for path in (course.root / folder).rglob("*") if path.is_file()]
        assert files and not any(b"0123456789abcdef" in path.read_bytes() for path in files)


def test_validate_fails_only_what_is_not_right(course):
    notebook = course.notebook(rmse="def rmse(y, y_pred):\n    return 1.0")
    (course.root / "release/hw1/mine.ipynb").write_text(json.dumps(notebook))

    report = course.run("nbgrader", "validate", "release/hw1/mine.ipynb")

    assert "VALIDATION FAILED ON 1 CELL" in report and 'score("rmse")' in report


def test_a_release_follows_the_course_and_leaves_the_rest_alone(course):
    configuration = """\
c.CourseDirectory.source_directory = "masters"
c.ClearSolutions.begin_solution_delimeter = "FROM HERE"
"""
    (course.root / "nbgrader_config.py").write_text(configuration)
    before = {path: path.read_bytes() for path in course.root.rglob("*") if path.is_file()}

    assert release(course) == release(course) == 0

    assert all(path.read_bytes() == data for path, data in before.items())
    assert "### FROM HERE" in (course.root / "masters/hw1/hw1.ipynb").read_text()


def test_a_release_never_replaces_the_instructors_edits(course, capsys):
    source = course.root / "source/hw1/hw1.ipynb"
    source.write_text(edited := source.read_text().replace("Your progress", "The end"))

    assert release(course) == 0
    assert source.read_text() == edited
    change(course, "mse = 2", "mse = 5")
    assert release(course) == 2
    assert source.read_text() == edited and "somebody's work" in capsys.readouterr().err


def change(course, old, new):
    assignment = course.root / "assignment.toml"
    assignment.write_text(assignment.read_text().replace(old, new))


def test_a_graded_exercise_is_dropped_by_its_points(course, capsys):
    course.submit("ada", course.notebook())
    grade = ["grade", str(course.root), "--nbgrader", "hw1"]
    assert main(grade) == 0
    change(course, "rmse = 1", "#rmse")
    assert release(course) == 2 and "0 points" in capsys.readouterr().err
    change(course, "#rmse", "rmse = 0")
    assert release(course) == 0
    course.run("nbgrader", "generate_assignment", "hw1", "--force")
    assert main(grade) == 0
    assert course.grades()["ada"] == {"mse": 2, "rmse": 0, "fit_line": 3}


def test_a_secret_among_the_source_files_is_refused(course, capsys):
    inside = (course.root / "assignment.toml").rename(course.root / "source/hw1/assignment.toml")

    assert main(["release", str(inside), "--to", "nbgrader", "--out", str(course.root)]) == 2
    assert "secret" in capsys.readouterr().err


def test_a_missing_extra_is_named(course):
    script = (
        "import sys; sys.modules['nbgrader'] = None; from grader.cli import main; "
        "sys.stderr = sys.stdout; print(main(['grade', '.', '--nbgrader', 'hw1']))"
    )
    (course.root / "without.py").write_text(script)

    assert course.run("without").endswith("'linreg-kit[nbgrader]'`.\n2\n")
