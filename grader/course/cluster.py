"""Grading a class on a Dask cluster. Workers get code as text, so they need no shared disk."""

import hashlib
import logging
import pickle
import threading
import time
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from grader.course.grading import Grader, batches
from grader.errors import KitError
from grader.judging.verdict import Record
from grader.runner.sandbox import Sandbox
from grader.submissions import Handin, Work

if TYPE_CHECKING:
    from distributed import Client

CONNECT_SECONDS = 10  # for the scheduler, and again for its first worker
REPLACEMENT_SECONDS = 120  # for a new worker, once all are lost
TASKS_PER_THREAD = 2  # in flight; no other student's work is held in memory


def grade_on_cluster(
    handins: Sequence[Handin], grader: Grader, address: str
) -> Iterator[tuple[str, Record]]:
    """Each student's id and record, as they are finished."""
    with _connect(address) as client:
        try:
            yield from _Run(client, grader, address).grade(handins)
        except Exception as error:
            is_lost = isinstance(error, ConnectionError | CancelledError)
            if client.status == "running" and not is_lost:
                raise
            raise KitError(
                f"The scheduler at `{address}` was lost, so no grade was written. "
                "Start it again, and grade again."
            ) from None


def _connect(address: str) -> "Client":
    try:
        from distributed import Client
    except ImportError:
        raise KitError(
            "--scheduler needs Dask. Install it with: pip install 'linreg-kit[dask]'"
        ) from None
    for log in ("distributed", "distributed.client"):  # they print tracebacks of what we explain
        logging.getLogger(log).setLevel(logging.CRITICAL)
    try:
        return Client(address, timeout=CONNECT_SECONDS)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise KitError(
            f"No Dask scheduler answers at `{address}` ({error}). Give the address that "
            "`dask scheduler` printed, such as tcp://127.0.0.1:8786."
        ) from None


class _Run:
    def __init__(self, client: "Client", grader: Grader, address: str) -> None:
        self._client, self._grader, self._address = client, grader, address
        self._threads(CONNECT_SECONDS)
        self._check_versions()
        # A task, not scattered data: the scheduler can then make it again for a new worker.
        self._parcel = client.submit(bytes, pickle.dumps(grader), pure=False)

    def grade(self, handins: Sequence[Handin]) -> Iterator[tuple[str, Record]]:
        from distributed import KilledWorker, wait

        waiting = deque(batches(handins, self._threads()))
        running: dict[Any, Sequence[Handin]] = {}
        suspects: set[str] = set()
        while waiting or running:
            room = TASKS_PER_THREAD * self._threads()
            while waiting and len(running) < room:
                batch = waiting.popleft()
                running[self._submit(batch)] = batch
            with suppress(TimeoutError):  # to look at the workers again
                wait(list(running), timeout=1, return_when="FIRST_COMPLETED")
            for task in [task for task in running if task.done()]:
                batch = running.pop(task)
                try:
                    yield from zip((handin.id for handin in batch), task.result())
                except KilledWorker:  # several times over, so each student is tried alone
                    if batch[0].id in suspects:
                        yield batch[0].id, self._grader.ungraded("its process ended")
                    else:
                        suspects.update(handin.id for handin in batch)
                        waiting.extend([handin] for handin in batch)
                except Exception:
                    self._check_versions()  # a worker may have joined since
                    raise

    def _submit(self, batch: Sequence[Handin]) -> Any:
        works = pickle.dumps([self._grader.read(handin) for handin in batch])
        arguments = kit_version(), str(self._parcel.key), self._parcel, works
        return self._client.submit(_grade_batch, *arguments, pure=False)

    def _threads(self, patience: float | None = None) -> int:
        deadline = time.monotonic() + (patience or REPLACEMENT_SECONDS)
        while True:
            if self._client.status != "running":
                raise ConnectionError
            if threads := sum(self._client.nthreads().values()):
                return int(threads)
            if time.monotonic() > deadline:
                raise KitError(
                    f"The scheduler at `{self._address}` has no workers. "
                    f"Start one with: dask worker {self._address} --nworkers auto --nthreads 1"
                )
            time.sleep(0.2)

    def _check_versions(self) -> None:
        try:
            self._client.run_on_scheduler(kit_version)
        except (ImportError, AttributeError):
            raise _other_kit("The scheduler") from None
        for address, version in self._client.run(kit_version, on_error="return").items():
            if version != kit_version() and not isinstance(version, OSError):  # or just lost
                raise _other_kit(f"The worker at `{address}`")


def _other_kit(machine: str) -> KitError:
    return KitError(
        f"{machine} has another version of linreg-kit, or none, so no grade was written. "
        "Install this machine's version there, and restart it."
    )


@cache
def kit_version() -> str:
    """A digest of the code itself, since two checkouts may differ under one version number."""
    package = Path(__file__).parents[1]
    files = sorted([*package.rglob("*.py"), *package.rglob("*.mo")], key=Path.as_posix)
    code = b"".join(file.read_bytes() for file in files)
    return hashlib.sha256(code.replace(b"\r\n", b"\n")).hexdigest()


class _Desk(NamedTuple):
    """What one thread of a worker keeps from task to task."""

    run: str
    grader: Grader
    sandbox: Sandbox


_desks: dict[int, _Desk] = {}


def _grade_batch(version: str, run: str, parcel: bytes, works: bytes) -> list[Record]:
    """Nothing is unpickled until the versions are known to agree."""
    if version != kit_version():
        raise _other_kit("A worker")
    desk = _desks.get(threading.get_ident())
    if desk is None or desk.run != run:
        if desk:
            desk.sandbox.close()
        grader = pickle.loads(parcel)
        desk = _desks[threading.get_ident()] = _Desk(run, grader, grader.sandbox())
    batch: list[Work | Record] = pickle.loads(works)
    return [desk.grader.grade(work, desk.sandbox) for work in batch]
