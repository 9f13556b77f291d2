"""`grade`, or one of its processes, is ended while a student's code runs."""

import signal
import sys
from contextlib import suppress

import psutil
import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it looks for forked children")

# It marks its scratch folder, so that the test knows when a student's code is running.
SLOW = "import time; open('running', 'w'); time.sleep(0.05)"


def running_child(process):
    """The confined child, whose ancestors are the template, a worker and `grade`."""
    for child in psutil.Process(process.pid).children(recursive=True):
        with suppress(psutil.Error):
            if child.cwd().endswith("home") and child.ppid() != process.pid:
                return child
    return None


def is_gone(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, 9])
def test_an_ended_run_leaves_the_old_results_and_nothing_else(course, eventually, ending):
    course.hand_in("ada")
    assert course.run(*course.grade, "--allow-unconfined")[0] == 0
    before = course.written()
    for student in "bcdefg":
        course.hand_in(student, SLOW + "; sum(range(10**15))")

    grading = course.start(*course.grade, "--allow-unconfined", "--jobs", 2)
    eventually(lambda: list(course.temp.rglob("running")))
    descendants = psutil.Process(grading.pid).children(recursive=True)
    grading.send_signal(ending)
    output, _ = grading.communicate(timeout=60)

    assert grading.returncode != 0 and "Traceback" not in output
    assert len(descendants) >= 3
    eventually(lambda: all(map(is_gone, descendants)))
    assert not list(course.temp.iterdir())
    assert course.written() == before


@pytest.mark.parametrize("generation", [0, 1, 2], ids=["child", "template", "worker"])
def test_a_lost_process_changes_no_grade(course, eventually, generation):
    course.hand_in("ada", SLOW)
    course.hand_in("bo", "return 0")
    grading = course.start(*course.grade, "--allow-unconfined", "--jobs", 1)
    eventually(lambda: list(course.temp.rglob("running")))
    child = eventually(lambda: running_child(grading))
    [child, *child.parents()][generation].kill()
    output, _ = grading.communicate(timeout=60)

    assert grading.returncode == 0, output
    rows = (course.out / "grades.csv").read_text().splitlines()[1:]
    assert [row.split(",")[:2] for row in rows] == [["ada", "3"], ["bo", "2"]]
    assert not list(course.temp.iterdir())
