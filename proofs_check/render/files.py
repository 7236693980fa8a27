"""Writing files so that a failure leaves all that was there, and nothing else."""

import os
import shutil
import stat
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, TypeAlias

from numeric.core.errors import InputError
from numeric.core.signals import exiting_on_signals, postponing_signals

PathLike: TypeAlias = str | os.PathLike[str]


class Batch:
    """Files that appear together or not at all. None may be one of the `spared`."""

    def __init__(self, cleanup: ExitStack) -> None:
        self.spared: list[PathLike | int] = []  # paths, or open descriptors
        self._cleanup = cleanup
        self._drafts: list[tuple[PathLike, Path, Path]] = []
        self._in_place: list[tuple[PathLike, IO[bytes]]] = []

    def add(self, path: PathLike, chunks: Iterable[bytes]) -> None:
        """Write a hidden draft beside the file, making folders as needed. A link is followed."""
        if _own_stream(path) or _is_device(path):
            spool = self._cleanup.enter_context(TemporaryFile())  # noqa: SIM115
            spool.writelines(chunks)
            return self._in_place.append((path, spool))
        target = Path(os.path.realpath(path))
        draft = target.with_name(f".proofs-check-{os.urandom(6).hex()}")
        if not self._drafts:
            self._cleanup.enter_context(exiting_on_signals())
        self._drafts.append((path, draft, target))
        with _refusing(path):
            for folder in [folder for folder in target.parents[::-1] if not folder.exists()]:
                self._cleanup.callback(_remove_if_empty, folder)
                folder.mkdir()
            self._cleanup.callback(draft.unlink, missing_ok=True)
            with draft.open("xb") as stream:
                if target.exists():
                    draft.chmod(stat.S_IMODE(target.stat().st_mode))
                stream.writelines(chunks)

    def commit(self) -> None:
        """Devices and pipes go first: they can still fail, and cannot be taken back."""
        for path, spool in self._in_place:
            spool.seek(0)
            # Opening /dev/stdout anew would empty a file that the shell is appending to.
            own = _own_stream(path)
            with (
                _refusing(path),
                suppress(BrokenPipeError),
                open(own or path, "wb", closefd=not own) as stream,
            ):
                shutil.copyfileobj(spool, stream)
        with postponing_signals():
            for path, draft, target in self._drafts:
                with _refusing(path):
                    draft.replace(target)


_batch: ContextVar[Batch | None] = ContextVar("batch", default=None)


@contextmanager
def all_or_nothing() -> Iterator[Batch]:
    """What is written in this block appears when the outermost such block ends without error."""
    if batch := _batch.get():
        yield batch
        return
    with ExitStack() as cleanup:
        cleanup.callback(_batch.reset, _batch.set(batch := Batch(cleanup)))
        yield batch
        batch.commit()


def write_file(path: PathLike, content: str | bytes | Iterable[str]) -> None:
    """Replace a file in one step. A link is followed; a device or a pipe is written in place."""
    check_destination(path)
    parts = [content] if isinstance(content, str | bytes) else content
    chunks = (x.encode(errors="backslashreplace") if isinstance(x, str) else x for x in parts)
    with all_or_nothing() as batch:
        batch.add(path, chunks)


def check_destination(path: PathLike) -> None:
    """Refuse a path that `write_file` could not write, or that the batch spares."""
    target = Path(os.path.realpath(path))
    if (batch := _batch.get()) and any(same_file(path, other) for other in batch.spared):
        raise _refusal(path, "the command also reads it, or writes something else to it")
    if target.is_dir():
        raise _refusal(path, "it is a folder")
    if _own_stream(path) or _is_device(path):
        return
    if not target.parent.is_dir():
        raise _refusal(path, "its folder does not exist")
    if target.exists() and not os.access(target, os.W_OK):
        raise _refusal(path, "it is read-only")
    if not os.access(target.parent, os.W_OK | os.X_OK):
        raise _refusal(path, "its folder is read-only")


def image_format(path: PathLike) -> str:
    if (ending := Path(path).suffix.lower()) not in (".pdf", ".svg", ".png"):
        raise _refusal(path, "a figure's name ends in .pdf, .svg or .png")
    return ending[1:]


def same_file(path: PathLike, other: PathLike | int) -> bool:
    """Whether both lead to one ordinary file, which need not exist yet."""
    try:
        return os.path.samefile(path, other) and os.path.isfile(path)
    except OSError:
        return not isinstance(other, int) and os.path.realpath(path) == os.path.realpath(other)


def _own_stream(path: PathLike) -> int | None:
    """1 or 2 if the path is this process's stdout or stderr."""
    for descriptor in (1, 2):
        with suppress(OSError):
            if os.path.samefile(path, descriptor):
                return descriptor
    return None


def _is_device(path: PathLike) -> bool:
    return os.path.exists(path) and not os.path.isfile(path)


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


@contextmanager
def _refusing(path: PathLike) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise _refusal(path, error.strerror or str(error)) from None


def _refusal(path: PathLike, reason: str) -> InputError:
    return InputError(f"cannot write {os.fspath(path)!r}: {reason}")
