"""Signals that would end the process before it has cleaned up."""

import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager

_FATAL = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP")]


@contextmanager
def _handled(numbers: Sequence[int], handler: Callable[[int, object], None]) -> Iterator[None]:
    with ExitStack() as stack:
        for number in numbers if threading.current_thread() is threading.main_thread() else ():
            stack.callback(signal.signal, number, signal.signal(number, handler))
        yield


def exiting_on_signals() -> AbstractContextManager[None]:
    """Raise `SystemExit` in place of dying at once, so that `finally` blocks run."""

    def leave(number: int, _: object) -> None:
        raise SystemExit(128 + number)

    return _handled([x for x in _FATAL if signal.getsignal(x) is signal.SIG_DFL], leave)


@contextmanager
def postponing_signals() -> Iterator[None]:
    """Let a few quick steps finish before Ctrl-C or a termination takes effect."""
    received: list[int] = []
    try:
        with _handled([signal.SIGINT, *_FATAL], lambda number, _: received.append(number)):
            yield
    finally:
        for number in received:
            signal.raise_signal(number)
