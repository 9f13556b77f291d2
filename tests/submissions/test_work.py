"""Reading one made-up submission."""

import json
import os
import pickle
import random
import subprocess
import sys
import zipfile

import pytest

from grader.errors import KitError
from grader.submissions import read_work, select_program
from tests.submissions.making import write, zipped

F = "def f(): return 1\n"


def notebook(source, **more):
    cells = [{"cell_type": "markdown", "source": "def g(): pass"}]
    cells += [{"cell_type": "code", "source": source, **more}]
    return json.dumps({"cells": cells}, ensure_ascii=False)


def texts(work):
    return [source.text for file in work.files for source in file.sources]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding, comment",
    [
        ("utf-8", "θ 梯度 é"),
        ("utf-8-sig", "é"),
        ("utf-16", "梯度"),
        ("gbk", "求导数，然后更新参数"),
        ("big5", "許功蓋"),
        ("cp1252", "“café” – José"),
    ],
)
def test_scripts_as_editors_save_them(tmp_path, encoding, comment, newline):
    text = f"# {comment}\n{F}"
    write(tmp_path, {"hw.py": text.replace("\n", newline).encode(encoding)})
    assert texts(read_work(tmp_path)) == [text]


@pytest.mark.parametrize(
    "encoding, line",
    [("big5", 'print("成功")'), ("big5", "殘差 = 1"), ("gbk", "残差 = 1"), ("cp1252", "[carré]")],
)
def test_a_few_characters_in_an_old_encoding_cost_no_answer(tmp_path, encoding, line):
    write(tmp_path, {"hw.py": f"def f():\n    {line}\n    return 1\n".encode(encoding)})
    assert list(select_program(read_work(tmp_path), ["f"]).answers) == ["f"]


@pytest.mark.parametrize(
    "name, content",
    [
        ("hw.py.txt", F),
        ("HW.PY", F),
        ("hw.txt", F),
        ("hw", F),
        ("hw.ipynb", F),
        ("hw.py", notebook(F)),
        ("hw.ipynb.json", notebook([F[:5], F[5:]])),
        ("hw.ipynb", notebook(F).encode("utf-8-sig")),
        ("hw.ipynb", notebook(F).encode("utf-16")),
        ("hw.ipynb", notebook(F, outputs=[float("nan")])),
        ("hw.ipynb", notebook(F, outputs=["HALF"]).replace("HALF", "\\ud83d")),
        ("hw.zip", zipped({"a\\b.zip": zipped({"./c/hw.py": F})})),
    ],
    ids=lambda value: value if len(value) < 15 else "",
)
def test_code_in_any_wrapping(tmp_path, name, content):
    work = pickle.loads(pickle.dumps(read_work(write(tmp_path, {name: content}) / name)))
    assert (texts(work), work.problems) == ([F], [])


def test_comments_in_an_unknown_encoding_leave_the_code_whole(tmp_path):
    work = read_work(write(tmp_path, {"hw.py": f"# Ђ средняя ќ\n{F}".encode("cp1251")}))
    assert texts(work)[0].endswith(F)


def test_plots_and_pictures_are_not_kept(tmp_path):
    picture = "A" * 3_000_000
    files = {
        "a.ipynb": notebook(F, outputs=[{"data": {"image/png": picture}}]),
        "b.py": f'"""![](data:image/png;base64,{picture})"""\n{F}',
    }
    work = read_work(write(tmp_path, files))
    assert (len(work.files), work.problems) == (2, [])
    assert len(pickle.dumps(work)) < 1000


@pytest.mark.parametrize("as_zip", [False, True])
def test_junk_is_skipped(tmp_path, as_zip):
    junk = ["conftest.py", "._hw.py", ".ipynb_checkpoints/hw.py", "__MACOSX/hw.py", "a/.git/x.py"]
    junk += ["e/pyvenv.cfg", "e/bin/x.py", "c/conda-meta/x", "c/lib/os.py", "site-packages/x.py"]
    files = dict.fromkeys([*junk, "lib/hw.py"], F)
    work = read_work(write(tmp_path, {"hw.zip": zipped(files)} if as_zip else files))
    assert [file.name.removeprefix("hw.zip/") for file in work.files] == ["lib/hw.py"]


def nested(depth):
    return zipped({"in.zip": nested(depth - 1)} if depth else {"hw.py": F})


REFUSED = {
    "document": ("hw.py", lambda: "%PDF-1.7"),
    "notebook is damaged": ("hw.ipynb", lambda: notebook(F)[:-9]),
    "is damaged. Save": ("hw.ipynb", lambda: '{"x":' + "[" * 100_000),
    "zip is damaged": ("hw.zip", lambda: zipped({"hw.py": F})[:-30]),
    "not text": ("hw.py", lambda: random.Random(0).randbytes(5000)),
    "Only zip": ("hw.rar", lambda: "Rar!"),
    "limit of 100 MB": ("hw.zip", lambda: zipped({"hw.ipynb": bytes(101 << 20)})),
    "150,000 characters": ("hw.py", lambda: "x = 1\n" * 30_000),
    "too deeply": ("hw.zip", lambda: nested(5)),
    "leads out": ("hw.zip", lambda: zipped({"../../hw.py": F})),
    "unusual": ("hw.zip", lambda: zipped({"hw.py": F}, zipfile.ZIP_BZIP2)),
}


@pytest.mark.parametrize("reason", REFUSED)
def test_a_bad_file_costs_only_itself(tmp_path, reason):
    name, make = REFUSED[reason]
    work = read_work(write(tmp_path, {name: make(), "ok.py": F}))
    assert [file.name for file in work.files] == ["ok.py"]
    assert len(work.problems) == 1 and reason in work.problems[0]


@pytest.mark.parametrize(
    "files, reason",
    [({"a.pdf": "%PDF"}, "only a.pdf"), ({"a.py": " \n"}, "no code"), ({}, "no files")],
)
def test_no_code_has_a_reason(tmp_path, files, reason):
    work = read_work(write(tmp_path, files))
    assert not work.files and reason in work.problems[0]


def test_too_many_files(tmp_path):
    work = read_work(write(tmp_path, {"a.zip": zipped({f"{n}.py": F for n in range(300)})}))
    assert len(work.files) < 200 and "too many" in work.problems[0]


@pytest.mark.skipif(os.name == "nt", reason="needs links and pipes")
def test_links_and_pipes_are_not_opened(tmp_path):
    link = zipfile.ZipInfo("link.py")
    link.external_attr = 0o120777 << 16
    write(tmp_path, {"other/hw.py": F, "mine/a.zip": zipped({link: "../other/hw.py"})})
    (tmp_path / "mine/hw.py").symlink_to(tmp_path / "other/hw.py")
    (tmp_path / "mine/folder").symlink_to(tmp_path / "other")
    os.mkfifo(tmp_path / "mine/pipe.py")
    work = read_work(tmp_path / "mine")
    assert (work.files, len(work.problems)) == ([], 4)
    assert texts(read_work(tmp_path / "mine/hw.py")) == [F]  # named by the user


def test_a_missing_path(tmp_path):
    with pytest.raises(KitError, match="does not exist"):
        read_work(tmp_path / "missing")


def test_damaged_zips_never_raise(tmp_path):
    chance = random.Random(0)
    whole = zipped({"a/hw.py": F * 9, "in.zip": zipped({"hw.ipynb": notebook(F)})})
    for _ in range(500):
        data = bytearray(whole)
        for _ in range(3):
            data[chance.randrange(len(data))] = chance.randrange(256)
        work = read_work(write(tmp_path, {"hw.zip": data}) / "hw.zip")
        assert work.files or work.problems


def test_a_typo_in_one_function_never_costs_another(tmp_path):
    chance = random.Random(0)
    function = (
        'def {}(x):\n    """Doc."""\n    y = [x, "a"]\n    if x:\n        x = 2\n    return y\n'
    )
    for _ in range(500):
        text = function.format("g")
        at = chance.randrange(len(text))
        typo = chance.choice([*"([{)'\"\\\t\n:#@\0（ ", '"""', ""])
        parts = function.format("f"), text[:at] + typo + text[at + 1 :], function.format("h")
        work = read_work(write(tmp_path, {"hw.py": "\n\n".join(parts)}))
        assert set(select_program(work, ["f", "g", "h"]).answers) >= {"f", "h"}, parts[1]


def test_reading_a_notebook_imports_nothing_heavy(tmp_path):
    write(tmp_path, {"hw.ipynb": notebook(F)})
    script = (
        "import sys, pathlib, grader.submissions as s\n"
        "assert s.select_program(s.read_work(pathlib.Path(sys.argv[1])), ['f']).answers\n"
        "assert not {'numpy', 'IPython', 'nbformat'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, tmp_path], check=True)
