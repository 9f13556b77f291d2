import pytest

from grader.course.results import Results, save_results

# Each gradebook has a hole for the score of student 007, who earned 7.5 of 10.
CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (5500),HW 1 (5501),Current Score\n"
    ",,,,,Manual Posting,Manual Posting,\n"
    "    Points Possible,,,,,5.00,20.00,(read only)\n"
    '"Doe, Jane",007,0001,jdoe,A,4.50,{},90.00\n'
    '"Doe, Jane",7,0002,jdoe2,A,,,\n'
)
MOODLE = (
    '\ufeffIdentifier,"Full name",Grade,"Maximum Grade","Last modified (grade)","Feedback"\n'
    '"Participant 007","Jane Doe",{},100.00,-,"two\nlines"\n"Participant 8",Bo,,100.00,-,\n'
)
MOODLE_CHINESE = "标识符,全名,成绩,最高成绩,最后修改（成绩）\n参与人007,张三,{},100.00,-\n"
MOODLE_GERMAN = (
    "ID;Name;Matrikelnummer;Bewertung;Bestwertung;Zuletzt geändert (Bewertung)\r\n"
    "Teilnehmer/in007;Jörg;1234;{};5,00;-\r\n;;;;;\r\n"
)
BLACKBOARD = (
    '"Last Name","First Name","Username","Total [Total Pts: up to 40 Score] |1",'
    '"Group [Total Pts: 10 Text] |2","Week one [Total Pts: 30 Score] |664617"\r\n'
    '"Doe","Jane","007","","A","{}"\r\n"Roe","Bo","bo","","B",""\r\n'
)
D2L = (
    "OrgDefinedId,Username,HW1 Points Grade{},End-of-Line Indicator\n#007,#jdoe,{{}},#\n#8,#bo,,#\n"
)


@pytest.fixture
def export(tmp_path, linreg, record):
    def run(gradebook, *options, students=None, encoding="utf-8"):
        students = students or {"007": record(mse=5, mae=2.5)}
        save_results(Results(assignment="hw1", students=students), tmp_path)
        into, out = tmp_path / "gradebook.csv", tmp_path / "filled.csv"
        into.write_bytes(gradebook.format("").encode(encoding))
        status, output = linreg("export", tmp_path, "--into", into, "--out", out, *options)
        assert status == (0 if out.exists() else 2)
        return out.read_bytes().decode(encoding) if out.exists() else None, output

    return run


@pytest.mark.parametrize(
    ("gradebook", "cell", "encoding"),
    [
        (CANVAS, "15", "utf-8"),
        ("Fall term\n\n" + CANVAS, "15", "utf-8"),
        ("Student,ID,Section,HW1 (1)\nJane,007,A,{}\nPoints Possible,,,20\n", "15", "utf-8"),
        ("Student,ID,Section,HW1 (5501)\nJane,007,A,{}\n", "7.5", "utf-8"),
        ("Student;ID;Section;HW1 (1)\nPoints Possible;;;2,50\nJosé;007;A;{}\n", "1,875", "cp1252"),
        (MOODLE, "75", "utf-8"),
        (MOODLE_CHINESE, "75", "utf-8"),
        (MOODLE_CHINESE, "75", "gbk"),
        (MOODLE_GERMAN, "3,75", "utf-8-sig"),
        (BLACKBOARD, "22.5", "utf-8-sig"),
        (BLACKBOARD.replace(",", "\t"), "22.5", "utf-16"),
        ('"Last Name","Username","HW1 [Total Pts: 10] |66"\n"Doe","007","{}"\n', "7.5", "utf-8"),
        (D2L.format(""), "7.5", "utf-8"),
        (D2L.format(" <Numeric MaxPoints:4 Weight:10>"), "3", "utf-8"),
    ],
)
def test_only_the_scaled_score_changes(export, gradebook, cell, encoding):
    filled, output = export(gradebook, encoding=encoding)
    assert filled == gradebook.format(cell)
    assert "1 of 1 scores" in output


@pytest.mark.parametrize("recase", [str.lower, str.upper])
@pytest.mark.parametrize(
    ("gradebook", "cell"),
    [
        (CANVAS, "15"),
        (MOODLE, "75"),
        (BLACKBOARD, "22.5"),
        ("Username,HW1 [Total Pts: 20]\n007,{}\n", "15"),
        (D2L.format(" <Numeric MaxPoints:4 Weight:10>"), "3"),
    ],
)
def test_letter_case_does_not_matter(export, gradebook, cell, recase):
    filled, _output = export(recase(gradebook))
    assert filled == recase(gradebook).format(cell)


def test_a_provisional_score_is_written_only_on_request(export, record):
    students = {"007": record(["`mae` could not be graded."], mse=5, mae=None)}
    filled, output = export(CANVAS, students=students)
    assert filled == CANVAS.format("")
    assert "not written" in output and "007: `mae` could not be graded." in output
    filled, output = export(CANVAS, "--provisional", students=students)
    assert filled == CANVAS.format("10")
    assert "PROVISIONAL" in output and "007: " in output


def test_students_on_one_side_only_are_listed(export, record):
    filled, output = export(CANVAS, students={"jdoe": record(mse=5), "zed": record(mse=5)})
    assert filled == CANVAS.format("20")
    assert "matched by: SIS Login ID" in output
    assert "maps their ids (1):\n  zed" in output and "left as they were (1): jdoe2" in output


def test_zeros_that_a_spreadsheet_dropped_are_forgiven_and_told(export):
    gradebook = D2L.format("").replace("#007", "7")
    filled, output = export(gradebook)
    assert filled == gradebook.format("7.5") and "007 as 7" in output


def test_an_earlier_score_is_told_and_an_excuse_is_kept(export):
    filled, output = export(CANVAS.format("12.00"))
    assert filled == CANVAS.format("15") and "007: 12.00 -> 15" in output
    filled, output = export(CANVAS.format("EX"))
    assert filled == CANVAS.format("EX") and "Excused" in output


def test_ids_that_differ_from_the_downloads_can_be_mapped(export, record, tmp_path):
    gradebook, ids = D2L.format(""), tmp_path / "ids.csv"
    students = {"48213": record(mse=5), "48214": record(mse=0)}
    filled, output = export(gradebook, students=students)
    assert filled is None and "48213" in output and "--ids" in output
    ids.write_text("student;name;gradebook_id\n48213;Jane;#jdoe\n48214;Jo;jdoe\n")
    assert "would both fill" in export(gradebook, "--ids", ids, students=students)[1]
    ids.write_text("student;name;gradebook_id\n48213;Jane;#jdoe\n")
    assert export(gradebook, "--ids", ids, students=students)[0] == gradebook.format("5")


def test_the_column_is_never_guessed(export):
    gradebook = CANVAS.replace("HW 1", "Regression")
    filled, output = export(gradebook)
    assert filled is None and "`Quiz (5500)`, `Regression (5501)`" in output
    assert export(gradebook, "--column", "ID")[0] is None
    assert export(gradebook, "--column", "regression")[0] == gradebook.format("15")


def test_another_systems_gradebook_needs_its_columns_named(export):
    gradebook = "学号,姓名,作业一\n007,张三,{}\n"
    assert "--id-column and --column" in export(gradebook)[1]
    filled, _ = export(gradebook, "--id-column", "学号", "--column", "作业一")
    assert filled == gradebook.format("7.5")


@pytest.mark.parametrize("name", ["gradebook.csv", "manual.csv", "results.json"])
def test_no_input_is_overwritten(export, tmp_path, name):
    assert "would lose" in export(CANVAS, "--out", tmp_path / name)[1]


@pytest.mark.parametrize("old", ["B+", "85%", "complete", "Needs Grading"])
def test_a_replaced_grade_in_words_is_told(export, old):
    _filled, output = export(CANVAS.format(old))
    assert (f"{old} -> 15" in output) == (old != "Needs Grading")


@pytest.mark.parametrize(("name", "cell"), [("Jane Doe", "5"), ("Jane Roe", "")])
def test_an_id_that_matches_a_d2l_row_by_chance_is_not_trusted(export, record, name, cell):
    gradebook = "OrgDefinedId,Last Name,First Name,HW1 Points Grade\n#48213,Doe,Jane,{}\n"
    graded = record(mse=5)
    graded.name = name
    filled, output = export(gradebook, students={"48213": graded})
    assert filled == gradebook.format(cell)
    assert ("not found" in output) == (not cell)


def test_a_moodle_worksheet_takes_the_assignments_name_for_its_column(export):
    assert export(MOODLE, "--column", "hw2")[0] is None
    assert export(MOODLE, "--column", "hw1")[0] == MOODLE.format("75")
