"""Running another program: without a shell, within limits, and leaving no process behind."""

import os
import shlex
import signal
import subprocess
import time
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from tempfile import TemporaryFile
from typing import IO

from numeric.core import limits
from numeric.core.errors import InputError, option, quoted
from numeric.core.signals import exiting_on_signals

_POLL_SECONDS = 0.02
_SHELL_WORDS = ("|", "||", "&&", ";", "<", ">", ">>", "2>&1", "2>/dev/null")


@dataclass(frozen=True)
class Finished:
    """`trouble` says how the program ended, unless that was with status 0."""

    output: str
    errors: str
    trouble: str | None
    crashed: bool


def command_words(command: str | Sequence[str]) -> tuple[str, ...]:
    if not hasattr(os, "killpg"):
        raise InputError("running a program needs Linux, macOS or WSL; on Windows, validate a file")
    try:
        words = tuple(shlex.split(command) if isinstance(command, str) else map(str, command))
    except ValueError as error:
        raise InputError(f"cannot read the command {quoted(str(command))}: {error}") from None
    if not words:
        raise InputError("this needs a command, such as 'Rscript recursion.R'")
    if isinstance(command, str) and (sign := next((w for w in words if w in _SHELL_WORDS), None)):
        raise InputError(f"no shell is used, so {sign} means nothing in the command; use a script")
    return words


def run_program(words: Sequence[str], text: str, seconds: float) -> Finished:
    """Give `text` to the program's standard input, and collect what it writes.

    Files stand in for pipes, so nothing blocks: not a program that never reads, nor a child of it
    that keeps the output open.
    """
    with ExitStack() as stack:
        given, output, errors = (stack.enter_context(TemporaryFile()) for _ in range(3))
        given.write(text.encode())
        given.seek(0)
        stack.enter_context(exiting_on_signals())
        try:
            process = subprocess.Popen(
                words, stdin=given, stdout=output, stderr=errors, start_new_session=True
            )
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", error)
            raise InputError(f"cannot run {quoted(words[0])}: {cause}") from None
        try:
            stopped = _wait(process, seconds, (output, errors))
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
            status = process.wait()
        trouble = stopped or _ending(status)
        return Finished(_read(output), _read(errors), trouble, bool(status and not stopped))


def _wait(
    process: "subprocess.Popen[bytes]", seconds: float, files: Sequence[IO[bytes]]
) -> str | None:
    """Why the program has to be stopped, if it does."""
    deadline = time.monotonic() + seconds
    while True:
        with suppress(subprocess.TimeoutExpired):
            process.wait(_POLL_SECONDS)
        if any(os.fstat(file.fileno()).st_size > limits.PROGRAM_OUTPUT_BYTES for file in files):
            return f"was stopped after writing more than {limits.PROGRAM_OUTPUT_BYTES // 10**6} MB"
        if process.returncode is not None:
            return None
        if time.monotonic() > deadline:
            return f"timed out: it was stopped after {seconds:g} s (see {option('timeout')})"


def _ending(status: int) -> str | None:
    if status < 0:
        return f"crashed with signal {-status} ({signal.strsignal(-status)})"
    return f"crashed with exit status {status}" if status else None


def _read(file: IO[bytes]) -> str:
    file.seek(0)
    return file.read(limits.PROGRAM_OUTPUT_BYTES).decode("utf-8-sig", "replace")
