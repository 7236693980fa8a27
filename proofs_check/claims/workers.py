"""Judging claims in worker processes, so that a crash or a hang costs one verdict only.

A forked worker starts at once, but forking is safe only on Linux, and with no other thread.
Otherwise a fresh interpreter is spawned, and sent each claim by cloudpickle. Neither kind runs the
main script again, so that needs no guard, and a claim typed into a notebook runs like any other.
"""

import faulthandler
import gc
import io
import multiprocessing
import os
import pickle
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection, wait
from pathlib import Path
from types import ModuleType
from typing import TypeAlias

from numeric.core import progress
from proofs_check.claims.catalogue import catalogue
from proofs_check.claims.framework.claim import Claim
from proofs_check.claims.framework.judge import Finding

Task: TypeAlias = Callable[[], Finding]

_MOST_JOBS = 8  # by default: more cost memory, and the slowest claim sets the pace
_UNSENT = Finding(error="crashed: its evidence cannot be pickled")


def default_jobs() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return min(len(affinity(0)) if affinity else os.cpu_count() or 1, _MOST_JOBS)


def can_fork() -> bool:
    """macOS's system libraries do not survive a fork, nor does a lock that another thread holds."""
    return sys.platform == "linux" and threading.active_count() == 1


def run_all(tasks: Sequence[Task], jobs: int, timeout: float) -> list[Finding]:
    """The findings, in order. What no worker can be given is judged here, with no timeout."""
    if multiprocessing.current_process().daemon:  # which may have no children
        return [_guarded(task) for task in tasks]
    forks = can_fork()
    orders = [pickle.dumps(index) if forks else _packed(task) for index, task in enumerate(tasks)]
    findings = {k: _guarded(tasks[k]) for k, order in enumerate(orders) if not order}
    waiting = [index for index, order in enumerate(orders) if order]
    report = progress.listener.get()
    workers: list[_Worker] = []
    try:
        while waiting or workers:
            hired = len(workers)
            while len(workers) < min(jobs, hired + len(waiting)):
                workers.append(_Worker(tasks if forks else None, timeout, workers))
                workers[-1].start()
            for worker in workers[hired:]:
                worker.assign(_next(waiting, -1), orders)
            ready = wait([worker.pipe for worker in workers])
            for worker in [worker for worker in workers if worker.pipe in ready]:
                findings[worker.index] = worker.collect()
                if waiting and worker.process.is_alive():
                    worker.assign(_next(waiting, worker.index), orders)
                else:
                    worker.stop()
                    workers.remove(worker)
            if report:
                report(len(findings), len(tasks))
    finally:
        for worker in workers:
            worker.stop()
    return [findings[index] for index in range(len(tasks))]


def _next(waiting: list[int], last: int) -> int:
    """Neighbouring claims share cached work, so a worker keeps to one run of them while it can."""
    return waiting.pop(waiting.index(last + 1) if last + 1 in waiting else len(waiting) // 2)


def _packed(item: Task | Finding) -> bytes:
    """For a fresh interpreter, or nothing if it cannot be pickled. It has the catalogue already."""
    import cloudpickle

    class Packer(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, part: object) -> object:
            if isinstance(part, Claim) and catalogue().get(part.id) is part:
                return _from_catalogue, (part.id,)
            return super().reducer_override(part)

    try:
        Packer(stream := io.BytesIO()).dump(item)
    except (pickle.PicklingError, TypeError):
        return b""
    return stream.getvalue()


def _from_catalogue(id: str) -> Claim:
    return catalogue()[id]


@contextmanager
def _main_hidden() -> Iterator[None]:
    """A spawned process would begin by running the main script."""
    main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = main


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Python would lose a Ctrl-C that came during a fork."""
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


class _Worker:
    """It is forked if it is to inherit the `tasks`, and else spawned."""

    def __init__(
        self, tasks: Sequence[Task] | None, timeout: float, others: Sequence["_Worker"]
    ) -> None:
        self.timeout, self.forked = timeout, tasks is not None
        self.pipe, self._far_end = multiprocessing.Pipe()
        inherited = [self.pipe, *(other.pipe for other in others)] if self.forked else []
        context = multiprocessing.get_context("fork" if self.forked else "spawn")
        self.process = context.Process(  # type: ignore[attr-defined]
            target=_serve, args=(tasks, timeout, self._far_end, inherited), daemon=True
        )

    def start(self) -> None:
        with _interrupts_held() if self.forked else _main_hidden():
            self.process.start()
        self._far_end.close()

    def assign(self, index: int, orders: Sequence[bytes]) -> None:
        self.index, self._since = index, time.monotonic()
        with suppress(ConnectionError):  # `collect` finds that it has died
            self.pipe.send_bytes(orders[index])

    def collect(self) -> Finding:
        try:
            finding: Finding = self.pipe.recv()
        except (EOFError, ConnectionError):
            self.process.join()
            status, overdue = self.process.exitcode, time.monotonic() - self._since >= self.timeout
            if overdue and status == (-signal.SIGALRM if self.forked else 1):
                return Finding(error=f"ran out of time after {self.timeout:g} s")
            return Finding(error=f"crashed: its process ended with status {status}")
        return finding

    def stop(self) -> None:
        if self.process.pid is not None:
            self.process.kill()
            self.process.join()
        self.pipe.close()


def _serve(
    tasks: Sequence[Task] | None, timeout: float, pipe: Connection, inherited: Sequence[Connection]
) -> None:
    """The time limit ends the process even inside C code, and even if the parent was killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    progress.listener.set(None)
    gc.freeze()  # or each collection would visit, and so copy, all that SymPy has loaded
    gc.set_threshold(20_000)
    # Once glibc has freed so large a block, it keeps Z3's tables between steps: see mallopt(3).
    bytes(30_000_000)
    for end in inherited:
        end.close()
    with suppress(EOFError, ConnectionError):
        while True:
            order = pipe.recv()
            if tasks is None:
                with _watchdog(timeout):
                    finding = _guarded(order)
                pipe.send_bytes(_packed(finding) or _packed(_UNSENT))
            else:
                with _alarm(timeout):
                    finding = _guarded(tasks[order])
                pipe.send(finding)


@contextmanager
def _alarm(seconds: float) -> Iterator[None]:
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    yield
    signal.setitimer(signal.ITIMER_REAL, 0)


@contextmanager
def _watchdog(seconds: float) -> Iterator[None]:
    """A C thread that exits with status 1. Windows has it too, but it does not survive a fork."""
    with Path(os.devnull).open("w") as nowhere:
        faulthandler.dump_traceback_later(seconds, file=nowhere, exit=True)
        yield
        faulthandler.cancel_dump_traceback_later()


def _guarded(task: Task) -> Finding:
    try:
        return task()
    except Exception as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        message = " ".join(traceback.format_exception_only(error)[0].split())
        return Finding(error=f"crashed: {message} ({Path(frame.filename).name}:{frame.lineno})")
