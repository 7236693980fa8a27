"""Judging claims in forked processes, so that a crash or a hang costs one verdict only.

A forked worker already has the claims. Nothing is imported again and no claim is pickled, so
scripts need no main guard, and a claim typed into a notebook runs like any other.
"""

import gc
import multiprocessing
import os
import signal
import traceback
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import TypeAlias

from numeric.core import progress
from numeric.core.arithmetic import working_precision
from proofs_check.claims.framework.judge import Finding

Task: TypeAlias = Callable[[], Finding]

_MOST_JOBS = 8  # by default: more cost memory, and the slowest claim sets the pace


def default_jobs() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return min(len(affinity(0)) if affinity else os.cpu_count() or 1, _MOST_JOBS)


def run_all(tasks: Sequence[Task], jobs: int, timeout: float) -> list[Finding]:
    """The findings, in order. Where a process cannot fork, they are made in it, with no timeout."""
    if not hasattr(os, "fork") or multiprocessing.current_process().daemon:
        return [_guarded(task) for task in tasks]
    findings: dict[int, Finding] = {}
    waiting, report = list(range(len(tasks))), progress.listener.get()
    workers: list[_Worker] = []
    try:
        while waiting or workers:
            while waiting and len(workers) < jobs:
                workers.append(_Worker(tasks, timeout, workers))
                workers[-1].start(_next(waiting, -1))
            ready = wait([worker.pipe for worker in workers])
            for worker in [worker for worker in workers if worker.pipe in ready]:
                findings[worker.index] = worker.collect()
                if waiting and worker.process.is_alive():
                    worker.assign(_next(waiting, worker.index))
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


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Python would lose a Ctrl-C that came during a fork."""
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


class _Worker:
    def __init__(self, tasks: Sequence[Task], timeout: float, others: Sequence["_Worker"]) -> None:
        self.timeout = timeout
        self.pipe, self._far_end = multiprocessing.Pipe()
        inherited = [self.pipe, *(other.pipe for other in others)]
        self.process = multiprocessing.get_context("fork").Process(
            target=_serve, args=(tasks, timeout, self._far_end, inherited), daemon=True
        )

    def start(self, index: int) -> None:
        # Holding Arb's lock ensures that no other thread holds it in the child. Python warns of
        # any fork beside threads, such as NumPy's or a notebook's.
        with (
            _interrupts_held(),
            working_precision(53),
            warnings.catch_warnings(action="ignore", category=DeprecationWarning),
        ):
            self.process.start()
        self._far_end.close()
        self.assign(index)

    def assign(self, index: int) -> None:
        self.index = index
        with suppress(ConnectionError):  # `collect` finds that it has died
            self.pipe.send(index)

    def collect(self) -> Finding:
        try:
            finding: Finding = self.pipe.recv()
        except (EOFError, ConnectionError):
            self.process.join()
            if self.process.exitcode == -signal.SIGALRM:
                return Finding(error=f"ran out of time after {self.timeout:g} s")
            return Finding(error=f"crashed: its process ended with status {self.process.exitcode}")
        return finding

    def stop(self) -> None:
        if self.process.pid is not None:
            self.process.kill()
            self.process.join()
        self.pipe.close()


def _serve(
    tasks: Sequence[Task], timeout: float, pipe: Connection, inherited: Sequence[Connection]
) -> None:
    """The alarm ends the process even inside C code, and even if the parent has been killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    progress.listener.set(None)
    gc.freeze()  # or each collection would visit, and so copy, all that SymPy has loaded
    gc.set_threshold(20_000)
    for end in inherited:
        end.close()
    with suppress(EOFError, ConnectionError):
        while True:
            task = tasks[pipe.recv()]
            signal.setitimer(signal.ITIMER_REAL, timeout)
            finding = _guarded(task)
            signal.setitimer(signal.ITIMER_REAL, 0)
            pipe.send(finding)


def _guarded(task: Task) -> Finding:
    try:
        return task()
    except Exception as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        message = " ".join(traceback.format_exception_only(error)[0].split())
        return Finding(error=f"crashed: {message} ({Path(frame.filename).name}:{frame.lineno})")
