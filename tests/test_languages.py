"""The catalogues, the choice of a language, and Chinese on the screen."""

import ast
import gettext
import io
import json
import re
import shutil
import sys
import zipfile
from pathlib import Path

import pytest
from rich.cells import cell_len

import grader
from grader.cli import main
from grader.language import _, current_language, sentences, speaking
from grader.reports.wrapping import wrap
from tools import catalogues

ROOT = Path(__file__).parents[1]
CLASS = ROOT / "examples" / "class"
CHINESE = list(catalogues.FILES)
MATRIX = {"en": "matrix", "zh-Hans": "矩阵", "zh-Hant": "矩陣"}
HAN = re.compile("[一-鿿]")
REMEDY = "Run `python tools/catalogues.py`, and translate what it lists."

both_scripts = pytest.mark.parametrize("language", CHINESE)


@pytest.fixture(scope="module")
def source():
    return catalogues.source_messages()


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def spoken(linreg, *options):
    hints = linreg("hint", "ridge", *options)[1]
    return next(language for language, word in MATRIX.items() if word in hints)


@both_scripts
def test_every_message_is_translated(language, source):
    catalogue = catalogues.read(catalogues.FILES[language])
    assert list(catalogues.faults(catalogue, source)) == [], REMEDY


@both_scripts
def test_the_compiled_catalogue_is_current(language):
    path = catalogues.FILES[language]
    fresh, kept = catalogues.compiled(catalogues.read(path)), path.with_suffix(".mo").read_bytes()
    fresh, kept = (gettext.GNUTranslations(io.BytesIO(each))._catalog for each in (fresh, kept))
    assert fresh | {"": ""} == kept | {"": ""}, REMEDY  # the header names Babel's version


@pytest.mark.parametrize(
    ("translation", "flags", "fault"),
    [
        ("", [], "missing"),
        ("是 `{name}` 吗？", ["fuzzy"], "fuzzy"),
        ("是 `{nom}` 吗？", [], "other placeholders"),
        ("是 {name} 吗？", [], "other placeholders"),
        ("是 `{name}` 吗}", [], "other placeholders"),
    ],
)
def test_a_faulty_translation_is_found(translation, flags, fault):
    source, catalogue = catalogues.Catalog(), catalogues.Catalog()
    source.add("Is it `{name}`?")
    catalogue.add("Is it `{name}`?", translation, flags=flags)
    catalogue.add("Gone", "没了")
    found, stale = catalogues.faults(catalogue, source)
    assert found.startswith(fault) and stale.startswith("no longer")


@pytest.mark.parametrize(
    ("language", "encoding", "row", "column", "foreign"),
    [
        ("zh-Hans", "gb2312", "行", "列", "资料|函式|阵列|回圈|档案|程式|回传|栏"),
        ("zh-Hant", "big5", "列", "欄", "數據|函數|數組|循環|代碼|返回|回歸|默認|變量"),
    ],
)
def test_each_region_has_its_own_script_and_terms(language, encoding, row, column, foreign):
    messages = catalogues.read(catalogues.FILES[language])
    text = "".join("".join(message.string) for message in messages if message.id)
    assert {sign for sign in HAN.findall(text) if not sign.encode(encoding, "ignore")} == set()
    assert re.findall(foreign, text) == []
    with speaking(language):
        assert (_("row"), _("column"), _("")) == (row, column, "")


@pytest.mark.parametrize(
    ("environment", "language"),
    [
        ({}, "en"),
        ({"LANG": "zh_CN.UTF-8"}, "zh-Hans"),
        ({"LANG": "zh_SG"}, "zh-Hans"),
        ({"LANG": "zh-Hans-HK"}, "zh-Hans"),
        ({"LANG": "zh_TW.Big5"}, "zh-Hant"),
        ({"LANG": "en_US", "LC_MESSAGES": "zh_HK@radical"}, "zh-Hant"),
        ({"LANG": "zh_CN", "LC_ALL": "C"}, "en"),
        ({"LC_ALL": "zh_CN", "LANGUAGE": "fr:zh-Hant:en"}, "zh-Hant"),
        ({"LANG": "de_DE.UTF-8"}, "en"),
    ],
)
def test_the_locale_comes_last(environment, language, linreg, monkeypatch):
    for variable in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.setenv(variable, environment.get(variable, ""))
    assert spoken(linreg) == language


def test_the_option_outranks_the_folder_which_outranks_the_locale(linreg, monkeypatch):
    monkeypatch.setenv("LANGUAGE", "zh_CN")
    linreg("init", "--lang", "zh-Hant")
    assert spoken(linreg) == "zh-Hant"
    assert spoken(linreg, "--lang", "en") == "en"
    assert "還沒有寫" in json.dumps(json.loads(linreg("check", "--json")[1]), ensure_ascii=False)
    assert "資料" in linreg("explain", "delivery")[1]
    assert "正確" in linreg("verify", "delivery", "--theta", "11,2")[1]


def test_a_language_ends_with_its_command(linreg):
    linreg("init", "mine", "--lang", "zh-Hans")
    assert "答对 0 题" in linreg("check", "mine")[1]
    assert spoken(linreg) == current_language() == "en"


def test_an_unknown_language_is_refused(linreg):
    status, output = linreg("init", "--lang", "fr")
    assert status == 2 and "en, zh-Hans, zh-Hant" in output
    assert not Path("practice").exists()


def test_init_changes_the_language_of_a_folder_and_nothing_else(linreg):
    linreg("init", ".", "--lang", "zh-Hans")
    settings = Path("linreg.toml")
    settings.write_text(settings.read_text() + "# mine\n")
    stubs = Path("ex02_metrics.py").read_bytes()
    linreg("init", ".", "--lang", "zh-Hant")
    assert spoken(linreg) == "zh-Hant"
    assert "# mine" in settings.read_text() and Path("ex02_metrics.py").read_bytes() == stubs


@both_scripts
def test_stubs_differ_from_the_english_ones_in_their_docstrings_alone(language, linreg):
    def code(path):
        tree = ast.parse(path.read_bytes())
        for node in (tree, *(each for each in tree.body if isinstance(each, ast.FunctionDef))):
            del node.body[0]
        return ast.dump(tree)

    linreg("init", "--lang", language)
    for english in (ROOT / "exercises").glob("ex*.py"):
        path = Path("practice", english.name)
        text = path.read_text("utf-8")
        assert code(path) == code(english)
        assert max(map(cell_len, text.splitlines())) <= 79
        assert all(sign.isascii() or cell_len(sign) == 2 or sign in "“”" for sign in text)


@pytest.mark.parametrize(("language", "encoding"), [("zh-Hans", "gbk"), ("zh-Hant", "cp950")])
def test_stubs_may_be_saved_in_the_regions_older_encoding(language, encoding, linreg):
    linreg("init", ".", "--lang", language)
    for path in Path().glob("ex*.py"):
        answers = (ROOT / "solutions" / path.name).read_text("utf-8").encode("ascii", "replace")
        path.write_bytes(path.read_text("utf-8").encode(encoding) + answers)
    assert linreg("check")[0] == 0


def test_a_notebook_names_its_language(linreg):
    linreg("init", ".", "--notebook", "--lang", "zh-Hant")
    cells = json.loads(Path("practice.ipynb").read_bytes())["cells"]
    with speaking(None):
        exec(cells[1]["source"], {})
        assert current_language() == "zh-Hant"


@both_scripts
def test_only_the_words_of_a_record_change(language, linreg):
    def without_words(record):
        return {
            name: [verdict[key] for key in ("status", "score", "mistake")]
            for name, verdict in record["exercises"].items()
        }

    english = json.loads(linreg("check", CLASS / "ben.py", "--json")[1])
    chinese = json.loads(linreg("check", CLASS / "ben.py", "--json", "--lang", language)[1])
    assert without_words(chinese) == without_words(english) and chinese.keys() == english.keys()
    assert all(HAN.search(verdict["message"]) for verdict in chinese["exercises"].values())


def test_an_assignment_keeps_its_language_from_new_to_the_reports(linreg):
    linreg("new", "hw", "--only", "mse", "--lang", "zh-Hant")
    linreg("release", "hw/assignment.toml", "--to", "plain", "--out", "out")
    assert "均方誤差" in Path("out/ex02_metrics.py").read_text("utf-8")
    linreg("grade", CLASS, "--assignment", "hw/assignment.toml", "--out", "graded", "--jobs", 2)
    page = Path("graded/student-reports/ben.html").read_text("utf-8")
    assert '<html lang="zh-Hant">' in page and "你把各列加總了" in page


@pytest.mark.parametrize(
    ("target", "file"), [("plain", "out/ex02_metrics.py"), ("nbgrader", "out/source/hw/hw.ipynb")]
)
def test_an_untouched_release_is_replaced_in_another_language(target, file, linreg):
    linreg("new", "hw", "--only", "mse")
    for language, word in [("zh-Hans", "均方误差"), ("zh-Hant", "均方誤差"), ("en", "squared")]:
        assert linreg("release", "hw", "--to", target, "--out", "out", "--lang", language)[0] == 0
        assert word in Path(file).read_text("utf-8")


def test_the_autograder_takes_its_language_and_catalogue_along(linreg):
    linreg("new", "hw", "--only", "mse")
    linreg("release", "hw", "--to", "gradescope", "--out", "out", "--lang", "zh-Hans")
    with zipfile.ZipFile("out/autograder.zip") as files:
        assert json.loads(files.read("gradescope.json"))["language"] == "zh-Hans"
        wheel = zipfile.ZipFile(files.open(next(n for n in files.namelist() if ".whl" in n)))
        assert "grader/locale/zh_Hans/LC_MESSAGES/linreg.mo" in wheel.namelist()


def test_pytest_takes_the_option(pytester):
    shutil.copy(CLASS / "ben.py", pytester.path)
    result = pytester.runpytest_subprocess(
        "--submission", "ben.py", "-k", "mse and by-hand", "--lang", "zh-Hans"
    )
    assert "该求平均的地方求了和 (sum-not-mean)" in result.stdout.str()


def test_python_follows_the_folder_until_told_otherwise(linreg):
    linreg("init", ".", "--lang", "zh-Hant")
    with speaking(None):
        assert "正規方程式" in repr(grader.explain("delivery"))
        grader.use_language("zh-Hans")
        assert "偏导数" in repr(grader.explain("delivery"))


@both_scripts
@pytest.mark.parametrize("encoding", ["ascii", "cp1252", "gbk", "big5"])
def test_any_console_will_do(encoding, language, monkeypatch):
    def printed(*arguments):
        for name in ("stdout", "stderr"):
            stream = io.TextIOWrapper(io.BytesIO(), encoding, write_through=True)
            monkeypatch.setattr(sys, name, stream)
        assert main([*arguments, "--lang", language]) == 0
        return [stream.buffer.getvalue().decode(encoding) for stream in (sys.stdout, sys.stderr)]

    hints, advice = printed("hint", "least_squares")
    assert "A'A" in hints
    assert ("PYTHONIOENCODING" in advice) == ("\\u" in hints)
    record, advice = printed("verify", "delivery", "--theta", "11,2", "--json")
    assert HAN.search(json.loads(record)["derivation"][0]["title"]) and not advice


@both_scripts
def test_tables_line_up(language, linreg):
    progress = linreg("check", CLASS / "ada.py", "--lang", language)[1].splitlines()[:8]
    assert len({cell_len(line.partition("/")[0]) for line in progress}) == 1
    lines = linreg("explain", "fuel", "--lang", language)[1].splitlines()
    rules = [number for number, line in enumerate(lines) if line.lstrip().startswith("─")]
    assert rules
    for number in rules:
        assert len({cell_len(line) for line in lines[number - 1 : number + 2]}) == 1


@both_scripts
@pytest.mark.parametrize("width", [48, 61, 80])
def test_prose_breaks_where_chinese_may(language, width):
    for message in catalogues.read(catalogues.FILES[language]):
        if message.id and not message.pluralizable and not re.search("[\n$]", message.string):
            lines = wrap(message.string, width)
            assert "".join("".join(lines).split()) == "".join(message.string.split())
            for line in lines:
                assert cell_len(line) <= width and line.count("`") % 2 == 0
                assert line[0] not in "，。、；：？！）」”" and line[-1] not in "（「“"


def test_lines_are_filled():
    assert wrap("先求误差，再求 d + 1 个数。", 8) == ["先求误", "差，再求", "d + 1 个", "数。"]
    assert wrap("one two abcdefghij\n\nend", 7) == ["one two", "abcdefg", "hij", "", "end"]


def test_sentences_are_spaced_as_their_script_has_it():
    assert sentences("One.", "", " Two.") == "One. Two."
    assert sentences("一。", "二？", "ValueError", "三。") == "一。二？ValueError 三。"
