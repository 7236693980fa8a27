"""Where a command's result goes, and its progress."""

import os
import shutil
import sys
import time
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import TYPE_CHECKING, Annotated, Any, Literal, TextIO, get_type_hints

from typer import Context, Option

import proofs_check
from numeric.core import progress
from numeric.core.errors import InputError
from proofs_check.render.files import (
    PathLike,
    check_destination,
    image_format,
    same_file,
    write_file,
)
from proofs_check.results.result import Format, InParts, Result

if TYPE_CHECKING:
    from proofs_check.document import Command, Table

_ENDINGS: dict[str, Format] = {
    ".json": "json",
    ".csv": "csv",
    ".md": "markdown",
    ".markdown": "markdown",
    ".tex": "latex",
    ".latex": "latex",
}
_NOT_TEXT = (".pdf", ".png", ".svg", ".xlsx", ".xls", ".docx")
_PANEL_WIDTH = 80
_BLOCK = 1 << 20  # characters written at a time, so that a long text is not copied whole
_DESTINATIONS = ("output_file", "plot")


_output_option = partial(Option, rich_help_panel="Output", show_default=False)
_style_option = partial(Option, rich_help_panel="For a paper", show_default=False)


@dataclass(frozen=True)
class OutputOptions:
    context: Context = field(kw_only=True)
    format: Annotated[
        Literal["text", "json", "csv", "markdown", "latex"] | None,
        _output_option(help="text, unless --output's ending says otherwise."),
    ] = None
    output_file: Annotated[
        Path | None, _output_option("--output", "-o", metavar="FILE", help="Write here.")
    ] = None
    standalone: Annotated[
        bool, _output_option("--standalone", help="A whole LaTeX document, not a fragment.")
    ] = False
    caption: Annotated[
        str | None,
        _style_option(metavar="TEXT", help="A title of your own for the table or figure."),
    ] = None
    name: Annotated[str | None, _style_option(metavar="TEXT", help="What to call the model.")] = (
        None
    )
    math: Annotated[
        bool, _style_option("--math", help="Read $...$ in a caption, name or label as LaTeX.")
    ] = False

    @property
    def style(self) -> dict[str, Any]:
        """The arguments of `Result.styled` that were given."""
        names = ("caption", "name", "math", "columns", "transpose")
        given = {name: vars(self).get(name) for name in names}
        words = {name: as_typed(x) if isinstance(x, str) else x for name, x in given.items()}
        return {name: x for name, x in words.items() if x not in (None, False)}

    @property
    def chosen_format(self) -> Format:
        implied = _ENDINGS.get(self.output_file.suffix.lower()) if self.output_file else None
        return self.format or implied or ("latex" if self.standalone else "text")

    @property
    def _file(self) -> Path | None:
        return None if self.output_file == Path("-") else self.output_file

    def named_files(self) -> Iterator[str]:
        """The words of the command line that may name something to read."""
        for name, given in self.context.params.items():
            yield from map(str, _items(given)) if name not in _DESTINATIONS else ()

    def check(self, spared: list[PathLike | int]) -> None:
        """Refuse, before any work, a destination that cannot be written.

        All that the command reads is added to `spared`, and then each destination.
        """
        if self.standalone and self.chosen_format != "latex":
            raise InputError(f"--standalone is for --format latex, not {self.chosen_format}")
        if self.style:
            from proofs_check.document import Style

            Style(**self.style).check(self.chosen_format)
        sources = [*filter(os.path.isfile, self.named_files())]
        spared += [*sources, *_descriptor(sys.stdin)]
        if self._file is None:
            for descriptor in _descriptor(sys.stdout):
                if clash := next((path for path in sources if same_file(path, descriptor)), None):
                    raise InputError(f"the output goes to {clash!r}, which the command also reads")
                spared.append(descriptor)
            return
        if not self.format and (ending := self._file.suffix.lower()) in _NOT_TEXT:
            raise InputError(
                f"--output writes .txt, .json, .csv, .md or .tex, not {ending}; "
                "--plot draws figures"
            )
        check_destination(self._file)
        spared.append(self._file)

    def emit(self, result: Result) -> None:
        from proofs_check.render.machine import plain_notes
        from proofs_check.render.text import render_text

        chosen = self.chosen_format
        if isinstance(result, InParts) and chosen in ("json", "csv"):
            return self._stream(result)
        result = self._styled(_computed(result))
        if chosen == "text" and not self.output_file and (width := _terminal_width()):
            text = render_text(result.tables(), width)
        else:
            command = self._command() if chosen == "latex" else None
            text = result.render(chosen, standalone=self.standalone, command=command)
        if self._file:
            write_file(self._file, text)
        else:
            show(text, sys.stdout)
        if chosen == "csv":
            _show_notes(plain_notes(result.tables()))

    def _stream(self, result: InParts) -> None:
        """Nothing reaches its destination until the last part has been computed."""
        from proofs_check.render.machine import plain_notes, streamed

        notes: list[str] = []

        def tables() -> Iterator["Table"]:
            for part in result.parts():
                (table,) = self._styled(part).tables()
                notes[:] = plain_notes([table])
                yield table

        pieces = streamed(tables(), self.chosen_format)
        with TemporaryFile("w+", encoding="utf-8", newline="") as spool:
            with showing_progress():
                write_file(self._file, pieces) if self._file else spool.writelines(pieces)
            spool.seek(0)
            while block := spool.read(_BLOCK):
                show(block, sys.stdout)
        if self.chosen_format == "csv":
            _show_notes(notes)

    def _styled(self, result: Result) -> Result:
        return result.styled(**self.style) if self.style else result

    def _command(self) -> "Command":
        """The command that prints this LaTeX again, wherever it was sent this time."""
        from proofs_check.document import Command

        words = self.context.command_path.split()
        given = self.context.params | {"format": "latex"}
        for parameter in self.context.command.params:
            value = given.get(parameter.name or "")
            if value in (None, parameter.default) or parameter.name in (*_DESTINATIONS, "kind"):
                continue
            for item in _items(value):
                if parameter.param_type_name == "argument":
                    words.append(str(item))
                elif isinstance(item, bool):
                    words.append((parameter.opts if item else parameter.secondary_opts)[0])
                else:
                    words += [parameter.opts[0], str(item)]
        return Command(tuple(words))


@dataclass(frozen=True)
class PlotOptions(OutputOptions):
    plot: Annotated[
        Path | None, _output_option(metavar="FILE", help="Draw it, as PDF, SVG or PNG.")
    ] = None
    kind: Annotated[
        str | None,
        _output_option("--plot-kind", metavar="KIND", help="Which figure, if there are several."),
    ] = None
    columns: Annotated[
        str | None, _style_option(metavar="KEY,...", help="Only these columns, named as in CSV.")
    ] = None
    transpose: Annotated[
        bool, _style_option("--transpose", help="Let the table's rows run across the page.")
    ] = False

    def check(self, spared: list[PathLike | int]) -> None:
        super().check(spared)
        if self.plot:
            from proofs_check.render.figures import painter

            image_format(self.plot)
            check_destination(self.plot)
            spared.append(self.plot)
            call = getattr(proofs_check, self.context.command.name or "")
            painter(get_type_hints(call)["return"], self.kind)
        elif self.kind:
            raise InputError("--plot-kind goes with --plot FILE")

    def emit(self, result: Result) -> None:
        if self.plot:
            result = _computed(result)
            self._styled(result).plot(self.plot, self.kind)
        super().emit(result)


def _computed(result: Result) -> Result:
    with showing_progress():
        return result.whole() if isinstance(result, InParts) else result


def _show_notes(notes: list[str]) -> None:
    show("".join(f"note: {note}\n" for note in notes), sys.stderr)


def as_typed(words: str) -> str:
    """An ASCII locale leaves the bytes of other letters undecoded."""
    return words.encode(errors="surrogateescape").decode(errors="replace")


def _items(value: Any) -> Sequence[Any]:
    """The values of an option that may be repeated."""
    return value if isinstance(value, list | tuple) else [value]


def _descriptor(stream: TextIO) -> list[int]:
    """Its number, unless it is closed or lives in memory."""
    with suppress(AttributeError, ValueError):
        return [stream.fileno()]
    return []


def is_cramped() -> bool:
    """Whether help must be plain: Rich cuts names short to fit, with a sign that ASCII lacks."""
    is_unicode = str(getattr(sys.stdout, "encoding", "")).lower().startswith("utf")
    return shutil.get_terminal_size().columns < _PANEL_WIDTH or not is_unicode


def _terminal_width() -> int | None:
    return shutil.get_terminal_size().columns if sys.stdout.isatty() else None


def show(text: str, stream: TextIO) -> None:
    """Write to a stream that may know only ASCII, and whose reader may have left."""
    encoding = stream.encoding or "utf-8"
    try:
        for start in range(0, len(text), _BLOCK):
            stream.write(_encodable(text[start : start + _BLOCK], encoding))
        stream.flush()
    except OSError as error:  # Python flushes again at exit, so give that somewhere to go
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        if not isinstance(error, BrokenPipeError):
            raise InputError(f"cannot write the output: {error.strerror}") from None


def _encodable(text: str, encoding: str) -> str:
    """The text, or else its nearest letters."""
    try:
        text.encode(encoding)
    except UnicodeEncodeError:
        letters = (
            c
            for c in unicodedata.normalize("NFD", text.replace("·", "."))
            if not unicodedata.combining(c)
        )
        return "".join(letters).encode(encoding, "backslashreplace").decode(encoding)
    return text


@contextmanager
def showing_progress() -> Iterator[None]:
    """On a terminal, a line on stderr for any loop that runs for more than a second."""
    started, shown = time.monotonic(), False

    def tell(done: int, total: int | None) -> None:
        nonlocal shown
        if time.monotonic() - started > 1:
            share = f" ({done * 100 // total}%)" if total else ""
            print(f"\rstep {done:,}{share}\x1b[K", end="", file=sys.stderr, flush=True)
            shown = True

    token = progress.listener.set(tell if sys.stderr.isatty() else None)
    try:
        yield
    finally:
        progress.listener.reset(token)
        if shown:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
