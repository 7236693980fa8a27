"""Measuring. A topic is a module `bench_TOPIC.py` whose `measurements()` yields `Measurement`s."""

import resource
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass

CLI = (sys.executable, "-m", "proofs_check")
_METER = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


@dataclass(frozen=True)
class Measurement:
    """`figure` is in `unit`, which names the baseline: "x faster than a plain mpmath loop"."""

    case: str
    figure: float
    unit: str
    at_least: float | None = None
    at_most: float | None = None

    @property
    def target(self):
        if self.at_least is not None:
            return f">= {self.at_least:g}: {'met' if self.figure >= self.at_least else 'MISSED'}"
        if self.at_most is not None:
            return f"<= {self.at_most:g}: {'met' if self.figure <= self.at_most else 'MISSED'}"
        return ""


def _processor_time():
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def seconds(work, repeats=3):
    """The least processor time of `work()`, its child processes included."""
    times = []
    for _ in range(repeats):
        start = _processor_time()
        work()
        times.append(_processor_time() - start)
    return min(times)


def time_ratio(first, second, repeats=3):
    """The median time of `first` over that of `second`. They alternate, as machines drift."""
    return statistics.median(seconds(first, 1) / seconds(second, 1) for _ in range(repeats))


def run(*command):
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)


def megabytes(*command):
    """The peak memory of a command's largest process.

    A child starts from its parent's peak, so a small process of its own has to start it.
    """
    return int(subprocess.check_output([sys.executable, "-S", "-c", _METER, *command])) / 1024
