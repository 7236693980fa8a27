"""Where a command's result goes, and its progress."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from numeric import progress

if TYPE_CHECKING:
    from proofs_check.report.result import Result


@dataclass(frozen=True)
class OutputOptions:
    format: Annotated[
        Literal["text", "json", "csv", "markdown", "latex"] | None,
        Option(help="text, unless --output's ending says otherwise.", rich_help_panel="Output"),
    ] = None
    output_file: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="Write here.", rich_help_panel="Output"),
    ] = None

    def check(self) -> None:
        """Refuse, before any work, a destination that cannot be written."""

    def emit(self, result: "Result") -> None:
        print(result.tables())


@dataclass(frozen=True)
class PlotOptions(OutputOptions):
    plot: Annotated[
        Path | None,
        Option(metavar="FILE", help="Draw it, as PDF, SVG or PNG.", rich_help_panel="Output"),
    ] = None


@contextmanager
def showing_progress() -> Iterator[None]:
    """On a terminal, a line on stderr for any loop that runs for more than a second."""
    started, shown = time.monotonic(), False

    def show(done: int, total: int | None) -> None:
        nonlocal shown
        if time.monotonic() - started > 1:
            share = f" ({done * 100 // total}%)" if total else ""
            print(f"\rstep {done:,}{share}\x1b[K", end="", file=sys.stderr, flush=True)
            shown = True

    token = progress.listener.set(show if sys.stderr.isatty() else None)
    try:
        yield
    finally:
        progress.listener.reset(token)
        if shown:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
