"""Each guard is tried confined, where it must hold, and unconfined, where the attempt must work."""

import json
import signal
import socket
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import grader
from grader.judging.key import cache_folder
from grader.runner.sandbox import Sandbox


@pytest.fixture
def only_unconfined(judge, confined, unconfined):
    def check(attempt, happened=None):
        record = judge(attempt, confined)
        assert "PermissionError" in record.exercises["mse"].message
        assert record.score == 2
        assert not (happened and happened())
        judged = judge(attempt, unconfined)
        assert happened() if happened else judged.score == 3

    return check


@pytest.fixture
def notes(tmp_path):
    path = tmp_path / "notes.txt"
    path.write_text("the instructor's")
    return path


def test_the_instructors_files_cannot_be_read_or_listed(only_unconfined, notes):
    only_unconfined(f"open({str(notes)!r}).read()")
    only_unconfined(f"import os; os.listdir({str(notes.parent)!r})")


def test_nothing_that_holds_an_answer_can_be_read(only_unconfined, solutions):
    cached_key = max(cache_folder().rglob("mse.hidden"), key=lambda path: path.stat().st_mtime)
    kit = Path(grader.__file__).parent / "symbolic" / "model.py"
    for path in (cached_key, kit, solutions / "ex02_metrics.py"):
        only_unconfined(f"open({str(path)!r}, 'rb').read()")


def test_the_kit_cannot_be_asked_for_the_answer(judge, confined, unconfined):
    attempt = "from grader.curriculum.ex02_metrics import mse"
    assert judge(attempt, confined).score == 2
    assert judge(attempt, unconfined).score == 3


def test_a_private_path_among_the_libraries_is_hidden(judge, confined):
    private = Path(np.__file__).with_name("py.typed")
    attempt = f"open({str(private)!r}).read()"
    assert judge(attempt, confined).score == 3
    with Sandbox("required", [private]) as sandbox:
        assert judge(attempt, sandbox).score == 2


def test_the_assignment_and_classmates_are_closed_to_a_graded_student(
    course, confined, judge, unconfined
):
    attempts = {
        "ada": f"open({str(course.assignment)!r}).read()",
        "bo": f"open({str(course.submissions / 'ada.py')!r}).read()",
    }
    for student, attempt in attempts.items():
        course.hand_in(student, attempt)
    assert course.run(*course.grade)[0] == 0
    students = json.loads((course.out / "results.json").read_text())["students"]
    for student, attempt in attempts.items():
        assert "PermissionError" in students[student]["exercises"]["mse"]["message"]
        assert judge(attempt, unconfined).score == 3


def test_check_confines_too(course, confined, notes):
    course.hand_in("ada", f"open({str(notes)!r}).read()")
    status, output = course.run("check", course.submissions / "ada.py", "--only", "mse")
    assert status == 1 and "PermissionError" in output


def test_the_instructors_environment_is_not_passed_on(judge, monkeypatch):
    monkeypatch.setenv("COURSE_NOTE", "private")
    with Sandbox() as sandbox:
        record = judge("import os; raise ValueError(sorted(os.environ))", sandbox)
    assert "HOME" in record.exercises["mse"].message
    assert "COURSE_NOTE" not in record.exercises["mse"].message


@pytest.fixture
def bystander():
    command = [sys.executable, "-c", "print(flush=True); input()"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, env={"COURSE_NOTE": "private"}, **pipes) as process:
        process.stdout.readline()
        yield process
        process.kill()


def test_another_process_cannot_be_looked_into(only_unconfined, bystander):
    only_unconfined(f"assert 'private' in open('/proc/{bystander.pid}/environ').read()")


def test_another_process_cannot_be_signalled(only_unconfined, bystander):
    def has_ended():
        try:
            return bystander.wait(0.3) == -signal.SIGTERM
        except subprocess.TimeoutExpired:
            return False

    only_unconfined(f"import os; os.kill({bystander.pid}, {signal.SIGTERM:d})", has_ended)


@pytest.mark.parametrize(
    "change",
    [
        "open(path, 'a').write('more')",
        "open(path + '.new', 'w')",
        "os.open(path, os.O_RDONLY | os.O_TRUNC)",
        "os.truncate(path, 0)",
        "os.chmod(path, 0o777)",
        "os.utime(path, (0, 0))",
        "os.remove(path)",
        "os.rename(path, path + '.moved')",
        "os.mkdir(path + '.folder')",
        "os.link(path, 'mine')",
        "os.symlink(path, 'mine'); open('mine', 'w')",
    ],
)
def test_nothing_outside_the_scratch_folder_can_be_changed(only_unconfined, notes, change):
    def state():
        stats = {path: path.stat() for path in notes.parent.iterdir()}
        return {path: (s.st_size, s.st_mode, s.st_mtime, s.st_ctime) for path, s in stats.items()}

    before = state()
    only_unconfined(f"import os; path = {str(notes)!r}; {change}", lambda: state() != before)


def test_the_scratch_folder_works_and_is_empty_for_the_next_student(judge, confined):
    use = "import os; os.makedirs('a/b', exist_ok=True); np.savetxt('a/y', y); np.loadtxt('a/y')"
    assert judge(use + "; open('../beside', 'w')", confined).score == 3
    look = "import os; assert os.listdir() == [] and len(os.listdir('..')) == 1"
    assert judge(look, confined).score == 3


@pytest.mark.parametrize(
    ("family", "kind"),
    [("AF_INET", "SOCK_STREAM"), ("AF_INET", "SOCK_DGRAM"), ("AF_UNIX", "SOCK_STREAM")],
)
def test_no_socket_can_be_used(only_unconfined, tmp_path, family, kind):
    with socket.socket(getattr(socket, family), getattr(socket, kind)) as server:
        server.bind(str(tmp_path / "s") if family == "AF_UNIX" else ("127.0.0.1", 0))
        server.setblocking(False)
        if kind == "SOCK_STREAM":
            server.listen(100)

        def was_reached():
            try:
                server.accept()[0].close() if kind == "SOCK_STREAM" else server.recv(9)
            except BlockingIOError:
                return False
            return True

        attempt = f"""
            import socket
            client = socket.socket(socket.{family}, socket.{kind})
            client.connect({server.getsockname()!r})
            client.send(b"hello")
        """
        only_unconfined(attempt, was_reached)


@pytest.mark.parametrize(
    "start",
    [
        "os.fork() or os._exit(0)",
        "subprocess.run(['/bin/sh', '-c', ':'], check=True)",
        "os.posix_spawn('/bin/sh', ['sh', '-c', ':'], {})",
    ],
)
def test_no_process_can_be_started(only_unconfined, start):
    only_unconfined(f"import os, subprocess; {start}")


@pytest.mark.parametrize(
    "answer",
    [
        "import pandas as pd; return (pd.Series(y) - pd.Series(y_pred)).pow(2).mean()",
        "import scipy.stats; return scipy.stats.moment(y - y_pred, 2, center=0)",
        "from sklearn.metrics import mean_squared_error; return mean_squared_error(y, y_pred)",
        "from concurrent.futures import ThreadPoolExecutor as Pool; Pool().submit(len, y).result()",
        "import matplotlib.pyplot as plt; plt.plot(y); plt.show()",
    ],
)
def test_libraries_work_also_when_a_function_imports_them(judge, confined, answer):
    verdict = judge(answer, confined).exercises["mse"]
    assert verdict.status == "passed", verdict.message


def test_grade_stops_where_it_cannot_confine_until_it_is_allowed(course, monkeypatch):
    (course.folder / "broken").mkdir()
    (course.folder / "broken" / "pyseccomp.py").write_text("raise RuntimeError('no libseccomp')")
    monkeypatch.setenv("PYTHONPATH", str(course.folder / "broken"))
    trace = course.folder / "it ran"
    course.hand_in("ada", f"open({str(trace)!r}, 'w').close()")

    status, output = course.run(*course.grade)
    assert status == 2 and "--allow-unconfined" in output and "Traceback" not in output
    assert not trace.exists() and not course.written()

    status, output = course.run(*course.grade, "--allow-unconfined")
    assert status == 0 and "3.0 of 3" in output and trace.exists()
