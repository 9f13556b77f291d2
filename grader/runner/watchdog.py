"""Ends a child that takes too long. CPU time counts, so a busy machine changes no grade."""

import signal
import sys
import threading
from dataclasses import dataclass
from typing import Literal

TICK_SECONDS = 0.05
SLEEP_ALLOWANCE = 2  # times the CPU limit
STALL_SECONDS = 120
MEMORY_BYTES = 2 << 30


@dataclass
class Watch:
    pid: int
    cpu_limit: float
    ticks: int = 0
    idle_ticks: int = 0
    first_cpu: float | None = None
    last_cpu: float = 0.0
    verdict: Literal["timeout", "crashed", "stalled"] | None = None

    def restart(self) -> None:
        self.ticks, self.idle_ticks, self.first_cpu = 0, 0, None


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
                if watch := self._watch:
                    watch.ticks += 1
                    if watch.ticks > 1:  # nearly every reply comes sooner
                        _inspect(watch)


def _inspect(watch: Watch) -> None:
    import psutil

    try:
        process = psutil.Process(watch.pid)
        if watch.verdict:
            process.kill()
            return
        cpu = sum(process.cpu_times()[:2])
        first_cpu = watch.first_cpu = cpu if watch.first_cpu is None else watch.first_cpu
        # Only Linux tells a process that waits for a core, or for the disk, from a sleeping one.
        waiting = sys.platform == "linux" and process.status() in ("running", "disk-sleep")
        watch.idle_ticks += cpu == watch.last_cpu and not waiting
        watch.last_cpu = cpu
        slept = watch.idle_ticks * TICK_SECONDS
        if cpu - first_cpu > watch.cpu_limit or slept > SLEEP_ALLOWANCE * watch.cpu_limit:
            watch.verdict = "timeout"
            if hasattr(signal, "SIGUSR1"):
                process.send_signal(signal.SIGUSR1)  # it has one tick to say where it is
        elif process.memory_info().rss > MEMORY_BYTES:
            watch.verdict = "crashed"
        elif watch.ticks * TICK_SECONDS > STALL_SECONDS:
            watch.verdict = "stalled"
    except psutil.Error:  # it has ended, as its reader is about to find
        return
