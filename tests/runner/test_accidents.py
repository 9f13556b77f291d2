"""What goes wrong in one answer costs that exercise alone."""

import os

import msgspec
import psutil
import pytest

from grader.judging.compare import leaves
from grader.runner.sandbox import Sandbox

ON_EVERY_DESCRIPTOR = """
    import contextlib, os, msgspec
    for descriptor in range(3, 20):
        with contextlib.suppress(OSError):
            os.write(descriptor, {})
"""


def forged(outcomes):
    data = msgspec.msgpack.encode(outcomes)
    return ON_EVERY_DESCRIPTOR.format(len(data).to_bytes(4) + data)


ACCIDENTS = {
    "loop": ("while True: pass", "timeout"),
    "bare except": ("while True:\n try:\n  while True: pass\n except: pass", "timeout"),
    "one C call": ("sum(range(10**15))", "timeout"),
    "failing import in a loop": (
        "while True:\n try: import nothing_by_this_name\n except ImportError: pass",
        "timeout",
    ),
    "sleep": ("import time; time.sleep(1000)", "timeout"),
    "flood": ("import sys\nwhile True: sys.stderr.write('x' * 999); print('x')", "timeout"),
    "exit": ("import sys; sys.exit(0)", "error"),
    "hard exit": ("import os; os._exit(0)", "error"),
    "crash": ("import ctypes; ctypes.string_at(0)", "error"),
    "input": ("input()", "error"),
    "recursion": ("mse(y, y_pred)", "error"),
    "allocation": ("np.ones(10**11)", "error"),
    "hoarding": ("kept = np.hoard = []\nwhile True: kept.append(np.empty(10**7))", "error"),
    "huge file": ("open('log', 'wb').write(bytes(10**8))", "error"),
    "huge result": ("return np.zeros(10**7)", "failed"),
    "endless result": ("import itertools; return itertools.count()", "failed"),
    "unprintable error": ("raise type('Odd', (Exception,), {'__str__': None})", "error"),
    "closed channel": ("import os; os.closerange(3, 20)", "error"),
    "garbage": (ON_EVERY_DESCRIPTOR.format(r"b'\xff' * 99"), "error"),
    "undecodable reply": (ON_EVERY_DESCRIPTOR.format(r"b'\0\0\0\1\xc1'"), "error"),
    "too many replies": (forged([[1.0]] * 999), "error"),
    "claimed stall": (forged([[None, [], ["stalled"]]]), "error"),
}


def is_alive(pid):
    try:
        return psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def statuses(record):
    return [verdict.status for verdict in record.exercises.values()]


@pytest.mark.parametrize("name", ACCIDENTS)
def test_an_accident_costs_one_exercise(judge, sandbox, name):
    body, status = ACCIDENTS[name]
    assert statuses(judge(body, sandbox)) == ["passed", status, "passed"]


def test_a_frozen_child_never_passes(judge, unconfined):
    record = judge("import os, signal; os.kill(os.getpid(), signal.SIGSTOP)", unconfined)
    assert statuses(record) == ["passed", "timeout", "passed"]


def test_a_loop_is_shown_with_its_line(judge, sandbox):
    place = judge("while len(y): y = y + 0", sandbox).exercises["mse"].place
    assert place.text == "while len(y): y = y + 0"


def test_a_hang_in_c_is_blamed_on_its_own_case(judge, sandbox):
    verdict = judge("if y.dtype == int: sum(range(10**15))", sandbox).exercises["mse"]
    assert (verdict.score, verdict.mistake) == (0.5, "integer-dtype")


def test_prints_by_the_million_keep_their_marks(judge, sandbox):
    assert judge("for i in range(100_000): print('step', i, y)", sandbox).score == 3


def test_each_call_has_its_own_limit(judge, sandbox):
    assert judge("import time; time.sleep(1.2 * (len(y) == 4 and y[0] == 3))", sandbox).score == 3


def test_a_thread_that_is_left_running_ends_before_the_next_answer(judge, sandbox):
    body = "import threading; threading.Timer(99, print).start()"
    later = (
        "import threading\ndef mae(y, p): return np.abs(y - p).mean() * threading.active_count()"
    )
    assert judge(body, sandbox, after=later).score == 3


def test_folders_nested_without_end_cost_the_next_student_nothing(course):
    nest = "import os\nfor _ in range(150): os.mkdir('a'); os.chdir('a')\nos.mkdir('shut', 0)"
    course.hand_in("ada", nest)
    course.hand_in("bo")
    status, output = course.run(*course.grade, "--allow-unconfined", "--jobs", 1)
    assert status == 0 and "mean 3.0 of 3" in output and "review" not in output
    assert not list(course.temp.iterdir())


def test_a_crash_that_does_not_repeat_costs_nothing(judge, unconfined, tmp_path):
    once = str(tmp_path / "once")
    body = f"import os\nif not os.path.exists({once!r}): os.mkdir({once!r}); os._exit(9)"
    assert judge(body, unconfined).score == 3


def test_what_an_unconfined_child_started_ends_with_it(judge, unconfined, tmp_path, eventually):
    note = tmp_path / "pid"
    body = f"""
        import os, time
        if pid := os.fork():
            with open({str(note)!r}, "a") as file: file.write(f"{{pid}} ")
            os._exit(1)
        time.sleep(1000)
    """
    assert judge(body, unconfined).score == 2

    eventually(lambda: not any(map(is_alive, note.read_text().split())))


@pytest.mark.parametrize("leak", ["raise ValueError(y.tolist())", "return y", "print(y); return 0"])
def test_no_hidden_input_reaches_a_message_or_a_file(course, judge, leak):
    visible = [case.args[0] for case in judge.key.visible("mse")]
    hidden = {repr(value) for case in judge.key.hidden("mse") for value in leaves(case.args)}
    telling = [text for text in hidden if len(text) > 8]
    course.hand_in("ada", f"if y.tolist() not in {visible}: {leak}")
    _status, output = course.run(*course.grade, "--allow-unconfined")
    everything = output + "".join(data.decode() for data in course.written().values())
    assert telling and "not on hidden ones" in everything
    assert not [text for text in telling if text[:-2] in everything]


class TestWithoutFork:
    """As on Windows, where the child has no `fork`, `resource` or SIGUSR1."""

    @pytest.fixture
    def sandbox(self, tmp_path, monkeypatch):
        (tmp_path / "sitecustomize.py").write_text(
            "import os, signal, sys\ndel os.fork, signal.SIGUSR1\nsys.modules['resource'] = None"
        )
        monkeypatch.setenv("PYTHONPATH", str(tmp_path))
        monkeypatch.delattr("os.fork", raising=False)
        monkeypatch.delattr("signal.SIGUSR1", raising=False)
        with Sandbox() as sandbox:
            yield sandbox

    def test_right_answers_pass_and_leave_nothing(self, judge, sandbox):
        body = "import os; assert not hasattr(os, 'fork'); os.write(1, b'noise'); open('x', 'w')"
        assert judge(body, sandbox).score == 3
        message = (
            judge("import os; raise ValueError(os.getcwd())", sandbox).exercises["mse"].message
        )
        folder = message.split("ValueError: ")[1].split("`")[0]
        assert "linreg-" in folder and not os.access(folder, os.F_OK)

    def test_a_killed_check_leaves_no_child(self, sandbox, course, eventually):
        course.hand_in("ada", "open('running', 'w')\nwhile True: pass")
        checking = course.start("check", course.submissions / "ada.py")
        eventually(lambda: list(course.temp.rglob("running")))
        children = psutil.Process(checking.pid).children()
        checking.kill()
        eventually(lambda: not any(is_alive(child.pid) for child in children))
        assert children and not list(course.temp.rglob("running"))

    @pytest.mark.parametrize("name", ["loop", "hard exit", "input"])
    def test_an_accident_costs_one_exercise(self, judge, sandbox, name):
        body, status = ACCIDENTS[name]
        assert statuses(judge(body, sandbox)) == ["passed", status, "passed"]
