"""Long loops: reporting their progress, and refusing those that would take hours."""

import math
import time
from collections.abc import Callable, Iterator
from contextvars import ContextVar

from numeric.core import limits
from numeric.core.errors import InputError, option

# Called now and then with the steps done and the steps in all (None if that is not known).
listener: ContextVar[Callable[[int, int | None], None] | None] = ContextVar("listen", default=None)

_REPORT_SECONDS = 0.05


def paced(total: int | None, force: bool, trial_seconds: float = 0.3) -> Iterator[int]:
    """The numbers 1, 2, ..., total, for a loop whose steps cost about the same.

    After `trial_seconds` of processor time the loop is refused if, at that pace, it would pass
    the limit on stepping, unless `force`. With no total it is refused when it does pass the limit.
    """
    report, started = listener.get(), time.process_time()
    done, stride = 0, 1
    while total is None or done < total:
        stop = done + stride if total is None else min(done + stride, total)
        yield from range(done + 1, stop + 1)
        done, spent = stop, time.process_time() - started
        stride = max(1, min(2 * stride, int(_REPORT_SECONDS * done / max(spent, 1e-6))))
        if report:
            report(done, total)
        if not force and spent > trial_seconds:
            log_seconds = math.log10(total or done) + math.log10(spent / done)
            if log_seconds > math.log10(limits.STEPPING_SECONDS):
                raise InputError(
                    f"stepping that far would take about {_duration(log_seconds)}; "
                    f"ask for less, or insist with {option('force')}"
                )


def _duration(log_seconds: float) -> str:
    if log_seconds > 12:
        return f"10^{log_seconds - 7.5:.0f} years"
    hours = 10**log_seconds / 3600
    if hours < 48:
        return f"{hours:.1f} hours"
    return f"{hours / 24:.0f} days" if hours < 17_500 else f"{hours / 8766:,.0f} years"
