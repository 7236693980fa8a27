"""Writing files so that a failure leaves what was there."""

import os
import stat
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeAlias

from numeric.core.errors import InputError

PathLike: TypeAlias = str | os.PathLike[str]


def check_destination(path: PathLike) -> None:
    """Refuse a path that `write_file` could not write."""
    target = Path(os.path.realpath(path))
    if target.is_dir():
        raise refusal(path, "it is a folder")
    if _own_stream(path) or _is_device(path):
        return
    if not target.parent.is_dir():
        raise refusal(path, "its folder does not exist")
    if target.exists() and not os.access(target, os.W_OK):
        raise refusal(path, "it is read-only")
    if not os.access(target.parent, os.W_OK | os.X_OK):
        raise refusal(path, "its folder is read-only")


def write_file(path: PathLike, content: str | bytes) -> None:
    """Replace a file in one step. A link is followed; a device or a pipe is written in place."""
    check_destination(path)
    data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
    try:
        if descriptor := _own_stream(path):
            # Opening /dev/stdout anew would empty a file that the shell is appending to.
            with suppress(BrokenPipeError), open(descriptor, "wb", closefd=False) as stream:
                stream.write(data)
        elif _is_device(path):
            Path(path).write_bytes(data)
        else:
            replace_files([(Path(os.path.realpath(path)), data)])
    except OSError as error:
        raise refusal(path, error) from None


def image_format(path: PathLike) -> str:
    if (ending := Path(path).suffix.lower()) not in (".pdf", ".svg", ".png"):
        raise refusal(path, "a figure's name ends in .pdf, .svg or .png")
    return ending[1:]


def same_file(first: PathLike, second: PathLike) -> bool:
    """Whether two paths lead to one ordinary file, which need not exist yet."""
    return os.path.realpath(first) == os.path.realpath(second) and not _is_device(first)


def replace_files(files: Sequence[tuple[Path, bytes]]) -> None:
    """Write a draft beside each file, and only when all are complete move them into place."""
    drafts = [target.with_name(f".proofs-check-{os.urandom(6).hex()}") for target, _ in files]
    try:
        for draft, (target, data) in zip(drafts, files, strict=True):
            with draft.open("xb") as stream:
                if target.exists():
                    draft.chmod(stat.S_IMODE(target.stat().st_mode))
                stream.write(data)
        for draft, (target, _) in zip(drafts, files, strict=True):
            draft.replace(target)
    finally:
        for draft in drafts:
            draft.unlink(missing_ok=True)


def _own_stream(path: PathLike) -> int | None:
    """1 or 2 if the path is this process's stdout or stderr."""
    for descriptor in (1, 2):
        with suppress(OSError):
            if os.path.samestat(os.stat(path), os.fstat(descriptor)):
                return descriptor
    return None


def _is_device(path: PathLike) -> bool:
    return os.path.exists(path) and not os.path.isfile(path)


def refusal(path: PathLike, reason: str | OSError) -> InputError:
    reason = getattr(reason, "strerror", None) or reason
    return InputError(f"cannot write {os.fspath(path)!r}: {reason}")
