"""Ends a child that takes too long. CPU time counts, so a busy machine changes no grade."""

import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from grader.runner.protocol import MEMORY_BYTES

if TYPE_CHECKING:
    from psutil import Process

TICK_SECONDS = 0.05
SLEEP_WEIGHT = 0.5  # a second asleep counts as this much CPU time
REQUEST_SECONDS = 60  # for all the steps of a request, however often the child reports
LAST_WORDS_SECONDS = 0.04
STALL_SECONDS = 120
MAX_THREADS = 200


@dataclass
class Watch:
    """One request. `spent` is its clock: CPU time and sleep, but no wait for a core."""

    pid: int
    limit: float  # between two reports
    hang_up: Callable[[], None]  # wakes the reader, whoever holds the channel's other end
    verdict: Literal["timeout", "crashed", "stalled"] | None = None
    ticks: int = 0
    silent_ticks: int = 0
    cpu: float | None = None
    spent: float = 0.0
    spent_at_report: float = 0.0
    spent_at_verdict: float = 0.0

    def heard(self) -> None:
        self.silent_ticks, self.spent_at_report = 0, self.spent

    def tick(self) -> None:
        self.ticks += 1
        self.silent_ticks += 1
        if self.ticks == 1:  # nearly every request ends sooner
            return
        import psutil

        try:
            process = psutil.Process(self.pid)
            self._count_time(process)
            if not self._must_end(process):
                return
            process.kill()
        except psutil.Error:  # it has ended
            pass
        self.hang_up()

    def _count_time(self, process: "Process") -> None:
        before, self.cpu = self.cpu, sum(process.cpu_times()[:2])
        used = 0.0 if before is None else self.cpu - before
        # Only Linux tells a process that waits for a core, or for the disk, from a sleeping one.
        is_waiting = sys.platform == "linux" and process.status() in ("running", "disk-sleep")
        self.spent += used if used or is_waiting else TICK_SECONDS * SLEEP_WEIGHT

    def _must_end(self, process: "Process") -> bool:
        if self.silent_ticks * TICK_SECONDS > STALL_SECONDS:
            self.verdict = self.verdict or "stalled"
            return True
        if self.verdict:
            return self.spent - self.spent_at_verdict > LAST_WORDS_SECONDS
        if process.memory_info().rss > MEMORY_BYTES or process.num_threads() > MAX_THREADS:
            self.verdict = "crashed"
            return True
        if self.spent - self.spent_at_report > self.limit or self.spent > REQUEST_SECONDS:
            self.verdict, self.spent_at_verdict = "timeout", self.spent
            with suppress(AttributeError):  # Windows has no signal to ask where it is
                process.send_signal(signal.SIGUSR1)
        return False


class Watchdog:
    def __init__(self) -> None:
        self._watch: Watch | None = None
        self._lock = threading.Lock()
        self._closed = threading.Event()
        threading.Thread(target=self._patrol, daemon=True).start()

    def follow(self, watch: Watch | None) -> None:
        with self._lock:
            self._watch = watch

    def close(self) -> None:
        self._closed.set()

    def _patrol(self) -> None:
        while not self._closed.wait(TICK_SECONDS):
            with self._lock:
                if self._watch:
                    self._watch.tick()
