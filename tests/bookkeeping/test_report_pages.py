import pytest
from msgspec.structs import replace

from grader.course.results import Results
from grader.curriculum import EXERCISES
from grader.judging.verdict import Evidence, Verdict
from grader.program import Place
from grader.reports.pages import page_names, write_reports

MARKUP = '<img src=x onerror="document.title=1"><script>document.title=1</script>'


def wrong(mistake, message="It returns the `sum`.", **details):
    return Verdict("failed", 0.0, 5.0, mistake, message, **details)


@pytest.fixture
def results(record):
    call = f"mse(np.array({list(range(60))}), y_pred)"
    mse = wrong(
        "sum-not-mean",
        evidence=Evidence("delivery", call, "6.0", "2.0"),
        place=Place("hw1.py", 7, text="return np.sum(e**2)"),
    )
    right = dict.fromkeys(EXERCISES, 5)
    students = {
        "ada": record(**right),
        "bob": record(**right | {"mse": mse, "rmse": wrong("sum-not-mean", cause="mse")}),
        "cy #1?": record(["A private reason."], **right | {"mae": None, "mse": mse}),
        "dee": record(**right | {"sgd": wrong("early-return")}),
    }
    return Results(assignment="hw1", students=students)


def test_a_students_page_gives_each_fault_once_with_its_call(results, tmp_path, page):
    page.goto(write_reports(results, tmp_path).as_uri())
    page.click("#students >> text=bob")
    most = 5 * len(EXERCISES)
    assert page.inner_text(".total") == f"{most - 10} / {most}"
    (finding,) = page.locator(".finding").all_inner_texts()
    for part in ("mse(np.array([0, 1,", "6.0", "2.0", "hw1.py, line 7", "depend on it: rmse"):
        assert part in finding
    assert page.inner_text(".finding .words code") == "sum"


def test_the_class_page_says_what_to_reteach_and_whom_to_review(results, tmp_path, page):
    page.goto(write_reports(results, tmp_path).as_uri())
    first, second = page.locator(".mistake").all_inner_texts()
    assert "sum-not-mean" in first and "2 students" in first and "rmse" not in first
    assert "early-return" in second
    rates = dict(row.split() for row in page.locator(".rates tr").all_inner_texts())
    assert (rates["mse"], rates["rmse"], rates["mae"]) == ("50%", "75%", "100%")
    assert page.locator(".histogram b").all_inner_texts() == [""] * 9 + ["4"]
    assert "A private reason." in page.inner_text("#review")
    page.click("#review a")
    assert page.inner_text("h1") == "cy #1?"
    assert "provisional" in page.inner_text("body")


def test_a_students_page_is_safe_to_hand_back(results, tmp_path):
    write_reports(results, tmp_path)
    text = (tmp_path / "student-reports" / page_names(results.students)["cy #1?"]).read_text()
    for private in ("bob", "A private reason", "href", "class-report"):
        assert private not in text


def test_penalties_manual_scores_and_comments_are_shown(record, tmp_path, page):
    marked = replace(wrong(None), score=4.0, auto_score=0.0, comment="Nearly.")
    late = replace(record(mse=marked), score=3.0, late_penalty=1.0, comment="See me.")
    write_reports(Results(students={"ada": late}), tmp_path)
    page.goto((tmp_path / "student-reports" / "ada.html").as_uri())
    for part in (
        "earned 4, less a late penalty of 1",
        "set by your instructor",
        "Nearly.",
        "See me",
    ):
        assert part in page.inner_text("body")


def test_pages_fit_a_phone_and_keep_text_as_text(results, record, tmp_path, page):
    evidence, place = Evidence(*[MARKUP] * 4), Place(MARKUP, 1, text=MARKUP)
    verdict = wrong(MARKUP, f"`{MARKUP}` {MARKUP}", evidence=evidence, place=place, comment=MARKUP)
    results.students[MARKUP] = replace(record([MARKUP], mse=verdict), name="W" * 200)
    write_reports(replace(results, assignment=MARKUP), tmp_path)
    page.set_viewport_size({"width": 340, "height": 700})
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    pages = [path.as_uri() for path in tmp_path.rglob("*.html")]
    for address in pages:
        page.goto(address)
        assert MARKUP in page.inner_text("header")
        assert page.locator("img, script").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= 340
    assert len(requests) == len(pages) == 6


def test_any_id_gets_a_safe_file_name_of_its_own():
    ids = [
        "ada",
        "Ada",
        "../up",
        "a/b",
        "a\\b",
        "CON",
        "nul.x",
        "..",
        "",
        "张" * 300,
        "a\0",
        "e\u0301",
        "é",
    ]
    names = page_names([*ids, "20260001-张三"])
    assert names["20260001-张三"] == "20260001-张三.html"
    assert len({name.casefold() for name in names.values()}) == len(names)
    for each in ids:
        assert "~" in names[each] and len(names[each].encode()) < 255
        assert not set(names[each].removesuffix(".html")) & set("./\\\0")


def test_only_our_own_stale_pages_are_removed(results, tmp_path):
    write_reports(results, tmp_path)
    folder = tmp_path / "student-reports"
    (folder / "notes.html").write_text("mine")
    write_reports(Results(students={"ada": results.students["ada"]}), tmp_path)
    assert sorted(path.name for path in folder.iterdir()) == ["ada.html", "notes.html"]


def test_answers_that_blame_each_other_are_both_shown(record, tmp_path):
    circle = record(mse=wrong(None, "One.", cause="sse"), sse=wrong(None, "Two.", cause="mse"))
    write_reports(Results(students={"ada": circle}), tmp_path)
    text = (tmp_path / "student-reports" / "ada.html").read_text()
    assert "One." in text and "Two." in text


def test_missing_functions_share_one_card(record, tmp_path, page):
    missing = {
        name: Verdict("not_attempted", 0.0, 5.0, None, f"There is no function `{name}`.")
        for name in EXERCISES
    }
    write_reports(Results(students={"ada": record(**missing)}), tmp_path)
    page.goto((tmp_path / "student-reports" / "ada.html").as_uri())
    (finding,) = page.locator(".finding").all_inner_texts()
    assert "no functions with these names" in finding
    assert all(name in finding for name in EXERCISES)
