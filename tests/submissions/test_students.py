"""Dividing a class's download among its students. All names are made up."""

import pickle
from datetime import UTC, datetime

import pytest

from grader.errors import KitError
from grader.submissions import find_students
from tests.submissions.making import write, zipped


@pytest.fixture(params=["folder", "zip", "wrapped zip"])
def find(request, tmp_path):
    def find(files, **options):
        if request.param == "folder":
            path = write(tmp_path / "class", files)
        else:
            if request.param == "wrapped zip":
                files = {f"download/{name}": content for name, content in files.items()}
                files["__MACOSX/download/._x"] = "junk"
            path = write(tmp_path, {"class.zip": zipped(files)}) / "class.zip"
        return {
            each.id: each for each in pickle.loads(pickle.dumps(find_students(path, **options)))
        }

    return find


def code(student):
    return {file.name: file.sources[0].text for file in student.read().files}


def test_canvas(find):
    students = find(
        {
            "doejane_48213_9917345_hw1.py": "old",
            "doejane_LATE_48213_9917399_hw1-1.py": "new",
            "doejane_48213_9917346_my_helpers.py": "help",
            "doejane_500_9917347_part-1.py": "one",
            "doejane_500_9917348_part-2.py": "two",
            "roe_77_text.html": "<p>sorry</p>",
            "anon_Ab3xZ_9917349_hw1.py": "anonymous",
            "stray.py": "stray",
        }
    )
    assert list(students) == ["48213", "500", "77", "Ab3xZ", "stray"]
    assert code(students["48213"]) == {"hw1-1.py": "new", "my_helpers.py": "help"}
    assert code(students["500"]) == {"part-1.py": "one", "part-2.py": "two"}
    assert [each.marked_late for each in students.values()] == [True, False, False, False, False]
    assert students["48213"].submitted_at is None
    assert "text.html" in students["77"].read().problems[0]


def test_names_that_only_look_like_canvas_stay_apart(find):
    students = find({"ada_2026_03_hw.py": "a", "bob_2026_03_hw.py": "b"})
    assert list(students) == ["ada_2026_03_hw", "bob_2026_03_hw"]


def test_moodle(find):
    students = find(
        {
            "Jane Doe_1_assignsubmission_file/hw1.py": "a",
            "Jane Doe_1_assignsubmission_onlinetext/onlinetext.html": "hi",
            "Jane Doe_2_assignsubmission_file_/hw1.py": "b",
            "Participant_3_assignsubmission_file_hw1.py": "c",
        }
    )
    assert {key: (each.name, code(each)) for key, each in students.items()} == {
        "1": ("Jane Doe", {"hw1.py": "a"}),
        "2": ("Jane Doe", {"hw1.py": "b"}),
        "3": ("", {"hw1.py": "c"}),
    }


def test_blackboard_takes_the_latest_attempt_and_usernames_with_underscores(find):
    students = find(
        {
            "HW_1_s_01_attempt_2026-03-01-23-41-07.txt": "Name: Jane Doe (s_01)\n",
            "HW_1_s_01_attempt_2026-03-01-23-41-07_hw1.py": "new",
            "HW_1_s_01_attempt_2026-02-28-09-00-00_first.py": "old",
            "HW_1_s_02_attempt_2026-03-01-10-00-00.txt": "Name: Al Roe (s_02)\n",
        }
    )
    assert list(students) == ["s_01", "s_02"]
    assert code(students["s_01"]) == {"hw1.py": "new"}
    assert students["s_01"].submitted_at == datetime(2026, 3, 1, 23, 41, 7)
    assert students["s_02"].read().problems


def test_d2l_orders_attempts_by_time_and_not_by_name(find):
    students = find(
        {
            "48213-99120 - Jane Doe - Mar 1, 2026 1141 AM - hw1.py": "old",
            "48213-99120 - Jane Doe - Mar 1, 2026 141 PM - hw - final.py": "new",
            "7-99120 - Al Roe-Poe - Mar 2, 2026 1205 AM/hw1.py": "al",
            "index.html": "",
        }
    )
    assert [(each.id, each.name, each.submitted_at, code(each)) for each in students.values()] == [
        ("48213", "Jane Doe", datetime(2026, 3, 1, 13, 41), {"hw - final.py": "new"}),
        ("7", "Al Roe-Poe", datetime(2026, 3, 2, 0, 5), {"hw1.py": "al"}),
    ]


NBGRADER = {
    "submitted/jdoe/hw1/hw1.py": "one",
    "submitted/jdoe/hw1/timestamp.txt": "2026-03-01 23:41:07.123456 UTC",
    "submitted/jdoe/hw2/hw2.py": "two",
    "submitted/jdoe/hw2/timestamp.txt": "2026-04-01 10:00:00",
    "submitted/roe/hw1/hw1.py": "roe",
}


def test_nbgrader(find):
    students = find(NBGRADER, assignment="hw1")
    assert {key: code(each) for key, each in students.items()} == {
        "jdoe": {"hw1.py": "one"},
        "roe": {"hw1.py": "roe"},
    }
    assert students["jdoe"].submitted_at == datetime(2026, 3, 1, 23, 41, 7, 123456, UTC)
    assert students["roe"].submitted_at is None
    second = find(NBGRADER | {"source/hw1/hw1.py": "solutions"}, assignment="hw2")
    assert [(each.id, each.submitted_at) for each in second.values()] == [
        ("jdoe", datetime(2026, 4, 1, 10))
    ]


def test_nbgrader_does_not_guess_among_assignments(find):
    with pytest.raises(KitError, match="hw1, hw2"):
        find(NBGRADER)


def test_no_student_vanishes_from_a_plain_class(find):
    students = find(
        {
            "20260001-张三.zip": zipped({"work/hw1.py": "a"}),
            "ada.py": "a",
            "ada.pdf": "%PDF",
            "bob.py": "b",
            "bob/hw.py": "b",
            "cy.py.txt": "c",
            "corrupt.zip": "PK",
            "empty.py": "",
            "j.doe/pyvenv.cfg": "",
            "j.doe/lib/python3/os.py": "junk",
            "j.doe/hw.py": "j",
            "junk/.DS_Store": "",
            ".DS_Store": "",
        }
    )
    works = {key: each.read() for key, each in students.items()}
    assert {key: (len(work.files), bool(work.problems)) for key, work in works.items()} == {
        "20260001-张三": (1, False),
        "ada": (1, False),
        "ada.pdf": (0, True),
        "bob": (1, True),
        "bob.py": (1, True),
        "corrupt": (0, True),
        "cy": (1, False),
        "empty": (0, True),
        "j.doe": (1, False),
        "junk": (0, True),
    }


@pytest.mark.parametrize("name", ["class", "class.zip"])
def test_a_lone_student_is_not_taken_for_a_class(tmp_path, name):
    files = {"ada/ex01_residuals.py": "a", "ada/ex02_metrics.py": "b"}
    write(tmp_path, {"class.zip": zipped(files)})
    write(tmp_path / "class", files)
    assert [each.id for each in find_students(tmp_path / name)] == ["ada"]


def test_one_students_timestamps_do_not_make_an_nbgrader_tree(find):
    files = {"ada/a/timestamp.txt": "", "ada/b/timestamp.txt": "", "bob.py": "b", "cy.py": "c"}
    assert list(find(files)) == ["ada", "bob", "cy"]


def test_a_download_inside_a_folder_or_another_zip(find):
    inner = zipped({"doe_1_9917345_hw.py": "a", "roe_2_9917346_hw.py": "b"})
    students = find({"submissions.zip": inner})
    assert {key: code(each) for key, each in students.items()} == {
        "1": {"hw.py": "a"},
        "2": {"hw.py": "b"},
    }


@pytest.mark.parametrize(
    "encoding, names",
    [
        ("gbk", ["20260001-张三", "20260002-李四"]),
        ("big5", ["20260001-許功蓋", "20260002-陳怡君"]),
        ("big5", ["林志明"]),
        ("utf-8", ["José", "张三"]),
    ],
)
def test_entry_names_without_the_utf8_flag(tmp_path, encoding, names):
    raw = [name.encode(encoding) for name in names]
    stand_ins = [chr(ord("Q") + index) * len(name) for index, name in enumerate(raw)]
    data = zipped({f"{name}.py": "x" for name in stand_ins})
    for stand_in, name in zip(stand_ins, raw):
        data = data.replace(stand_in.encode() + b".py", name + b".py")
    students = find_students(write(tmp_path, {"class.zip": data}) / "class.zip")
    assert [each.id for each in students] == names
    assert all(code(each) for each in students)


def test_the_output_folder_is_no_student(tmp_path):
    write(tmp_path, {"ada.py": "a", "bob.py": "b", "out/grades.csv": ""})
    assert [each.id for each in find_students(tmp_path, skip=[tmp_path / "out"])] == ["ada", "bob"]


@pytest.mark.parametrize(
    "name, cause",
    [
        ("missing", "does not exist"),
        ("a", "no submissions"),
        ("b.zip", "damaged"),
        ("c.py", "not a"),
    ],
)
def test_what_is_no_class(tmp_path, name, cause):
    write(tmp_path, {"a/.DS_Store": "", "b.zip": "PK", "c.py": "x"})
    with pytest.raises(KitError, match=cause):
        find_students(tmp_path / name)


def test_the_instructors_own_folders_are_no_students(tmp_path):
    reports = ["results.json", "grades.csv", "class-report.html", "student-reports/ada.html"]
    own = ["hw1/assignment.toml", "hw1/handout/ex01_residuals.py", "out/hw1/grades.csv"]
    own += ["venv/pyvenv.cfg", "venv/lib/a.py", *(f"earlier/{name}" for name in reports)]
    work = ["ada/a.py", "ada/out/grades.csv", "benvenuto/pyvenv.cfg", "benvenuto/a.py"]
    write(tmp_path, dict.fromkeys(own + work, "x"))
    skip = [tmp_path / name for name in ("hw1/assignment.toml", "out/hw1", "ada/out")]
    assert [each.id for each in find_students(tmp_path, skip=skip)] == ["ada", "benvenuto"]


@pytest.mark.parametrize(
    "names, ids",
    [
        ("a.py b.py c.py d.py main.py", "a b c d main"),
        ("hw1.ipynb mine.py linreg.toml README.md", "inner"),
        ("hw1.ipynb hw1.py", "inner"),
    ],
)
def test_whether_a_zips_lone_folder_is_the_class(tmp_path, names, ids):
    write(tmp_path, {"all.zip": zipped({f"inner/{name}": "x" for name in names.split()})})
    assert [each.id for each in find_students(tmp_path / "all.zip")] == ids.split()


def test_a_download_among_the_students_needs_review(tmp_path):
    download = zipped({"ada_48213_9917345_hw1.py": "a", "bob_48214_9917346_hw1.py": "b"})
    own = {f"cy/{name}": "x" for name in ("part_1_1_a.py", "part_2_1_a.py", "data.csv.gz")}
    cy, section = find_students(write(tmp_path, {"section.zip": download, **own}))
    assert cy.read().problems == []
    assert "several students" in section.read().problems[0]


ANSWERS = "def mse(y, p): return 1\ndef mae(y, p): return 2\n"


@pytest.mark.parametrize(
    "files",
    [
        {"cy.py": ANSWERS, "di.py": ANSWERS + "def _helper(): return 3"},
        {"a/cy/ex01_residuals.py": ANSWERS, "a/di/ex01_residuals.py": ANSWERS},
        {"1-cy.zip": zipped({"hw.py": ANSWERS}), "2-di.zip": zipped({"hw.py": ANSWERS})},
    ],
)
def test_a_folder_of_students_among_the_students_needs_review(find, files):
    late = {f"late/{name}": content for name, content in files.items()}
    (problem,) = find({"ada.py": ANSWERS, "bob.py": ANSWERS, **late})["late"].read().problems
    assert "several students" in problem and "cy" in problem and "di" in problem


@pytest.mark.parametrize(
    "files",
    [
        dict.fromkeys(["hw1.py", "hw1_final.py", "hw1 (2).py", "old.py", "mine.ipynb"], ANSWERS),
        dict.fromkeys(["hw_v1.py", "hw_v2.py"], ANSWERS),
        {"mine.py": ANSWERS, "given.py": "def mse(y, p): pass\ndef mae(y, p): pass"},
        {"one.py": ANSWERS, "two.py": "def mse(y, p): return 1\ndef rmse(y, p): return 3"},
    ],
)
def test_one_students_versions_and_parts_need_none(find, files):
    own = {f"cy/{name}": content for name, content in files.items()}
    assert find({"ada.py": ANSWERS, "bob.py": ANSWERS, **own})["cy"].read().problems == []


def test_a_learning_systems_id_is_one_student_whatever_the_files(find):
    names = ["doe_1_9917345_first.py", "doe_1_9917346_second.py"]
    assert find(dict.fromkeys(names, ANSWERS))["1"].read().problems == []


def test_nbgrader_work_in_another_folder_needs_review(find):
    students = find(NBGRADER | {"submitted/poe/hw0/hw0.py": "zero"}, assignment="hw1")
    assert [bool(each.read().problems) for each in students.values()] == [False, True, False]
    assert "no folder `hw1`" in students["poe"].read().problems[0]
