"""`grade --scheduler`, on a real cluster on the loopback interface."""

import json
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

import grader
from grader.cli import main

pytest.importorskip("distributed")

SLOW = "import time; open('running', 'w'); time.sleep(0.03)"
LOOPBACK = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"


class Cluster:
    def __init__(self, folder, eventually):
        self.folder, self._eventually, self._processes = folder, eventually, []
        file = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", file)
        eventually(lambda: file.exists() and file.read_text().endswith("}"))
        self.address = json.loads(file.read_text())["address"]

    def add_worker(self, name, **environment):
        """With a home of its own, so that it cannot lean on this user's cached key."""
        home = self.folder / name
        home.mkdir()
        environment |= {"XDG_CACHE_HOME": str(home / "cache"), "TMPDIR": str(home)}
        options = "--nthreads", "1", "--no-nanny", "--name", name
        worker = self._start("worker", self.address, *options, **environment)
        self._eventually(lambda: "Registered to" in worker.log.read_text())
        return worker

    def _start(self, *arguments, **environment):
        log = self.folder / f"{len(self._processes)}.log"
        with log.open("w") as file:
            process = subprocess.Popen(
                [sys.executable, "-m", "dask", *map(str, arguments), *LOOPBACK],
                cwd=self.folder,
                env=os.environ | environment,
                stdout=file,
                stderr=file,
            )
        process.log = log
        self._processes.append(process)
        return process

    def close(self):
        for process in self._processes:
            process.kill()
            process.wait()


@pytest.fixture
def cluster(request, tmp_path_factory, monkeypatch, eventually):
    failures = getattr(request, "param", 3)
    monkeypatch.setenv("DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES", str(failures))
    cluster = Cluster(tmp_path_factory.mktemp("cluster"), eventually)
    yield cluster
    cluster.close()


# With no failure allowed, Dask gives a lost worker's tasks up, and the kit must send them again.
@pytest.mark.parametrize("cluster", [3, 0], indirect=True, ids="{} failures allowed".format)
def test_the_results_are_the_same_also_when_a_worker_is_lost(course, cluster, confined, eventually):
    bodies = [
        SLOW,
        "return 0",
        "1 / 0",
        f"open({str(course.assignment)!r})",
        "import os; os._exit(1)",
    ]
    for number, body in enumerate(bodies * 2):
        course.hand_in(f"student{number}", body)
    (course.submissions / "scan.pdf").write_bytes(b"%PDF")
    assert course.run(*course.grade)[0] == 0
    local = (course.out / "results.json").read_text()
    assert "PermissionError" in local
    shutil.rmtree(course.out)

    doomed = cluster.add_worker("doomed")
    grading = course.start(*course.grade, "--scheduler", cluster.address)
    eventually(lambda: list((cluster.folder / "doomed").rglob("running")))
    children = psutil.Process(doomed.pid).children(recursive=True)
    doomed.kill()
    cluster.add_worker("one"), cluster.add_worker("two")
    output, _ = grading.communicate(timeout=120)

    assert grading.returncode == 0, output
    assert (course.out / "results.json").read_text() == local
    assert children and not list((cluster.folder / "doomed").glob("linreg-*"))
    assert not list(cluster.folder.glob("*/cache/linreg-kit"))


def test_a_worker_that_cannot_confine_or_has_another_kit_stops_the_run(course, cluster):
    course.hand_in("ada")
    broken = cluster.folder / "broken"
    broken.mkdir()
    (broken / "pyseccomp.py").write_text("raise RuntimeError('no libseccomp')")
    cluster.add_worker("open", PYTHONPATH=os.pathsep.join([str(broken), *sys.path]))
    status, output = course.run(*course.grade, "--scheduler", cluster.address)
    assert status == 2 and "cannot confine" in output and "Traceback" not in output

    other = shutil.copytree(Path(grader.__file__).parent, cluster.folder / "old" / "grader")
    (other / "course" / "cluster.py").unlink()
    cluster.add_worker("older", PYTHONPATH=str(other.parent))
    status, output = course.run(*course.grade, "--scheduler", cluster.address)
    assert status == 2 and "The worker at `tcp://127.0.0.1:" in output
    assert "another version" in output and "Traceback" not in output
    assert not course.written()


def test_a_lost_scheduler_is_told(course, cluster, eventually):
    for number in range(9):
        course.hand_in(f"student{number}", SLOW)
    cluster.add_worker("one")
    grading = course.start(*course.grade, "--scheduler", cluster.address, "--allow-unconfined")
    eventually(lambda: list((cluster.folder / "one").rglob("running")))
    cluster.scheduler.kill()
    output, _ = grading.communicate(timeout=120)
    assert grading.returncode == 2 and "was lost" in output and "Traceback" not in output
    assert not course.written()


@pytest.fixture
def refusal(course, monkeypatch, capsys):
    monkeypatch.setattr("grader.course.cluster.CONNECT_SECONDS", 1)
    course.hand_in("ada")

    def refusal(address):
        assert main([*map(str, course.grade), "--scheduler", address]) == 2
        return capsys.readouterr().err

    return refusal


def test_a_cluster_without_workers_is_told(refusal, cluster):
    assert f"dask worker {cluster.address}" in refusal(cluster.address)


def test_an_unreachable_scheduler_is_told(refusal):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        assert "No Dask scheduler answers" in refusal(address)
        assert "No Dask scheduler answers" in refusal(address.replace("tcp", "http"))


def test_a_missing_extra_is_told(refusal, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "linreg-kit[dask]" in refusal("not used")
