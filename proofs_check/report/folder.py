"""A folder in which only our own files, as we left them, are ever replaced."""

import hashlib
import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from numeric.errors import InputError
from proofs_check.report.files import check_destination, write_file

RECORD = ".proofs-check.json"  # name -> the digests of the contents that we gave that file


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path

    def check(self, names: Iterable[str]) -> None:
        """Refuse if any of these files could not be written, or is not ours to replace."""
        record = self._record()
        for name in [RECORD, *names]:
            path = self.path / name
            # The first folder that has to be made, or the file itself.
            new = next(part for part in (path, *path.parents) if os.path.lexists(part.parent))
            check_destination(new)
            if name == RECORD or not os.path.lexists(path):
                continue
            if name not in record or not path.is_file():
                raise _refusal(path, "was not written by proofs-check")
            if _digest(path.read_bytes()) not in record[name]:
                raise _refusal(path, "has been edited since proofs-check wrote it")

    def write(self, files: Mapping[str, bytes]) -> None:
        """The record goes first and allows both contents, so an interrupted run can be repeated."""
        self.check(files)
        record, digests = self._record(), {name: [_digest(data)] for name, data in files.items()}
        for name in files:
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        self._save(record | {name: record.get(name, []) + new for name, new in digests.items()})
        for name, data in files.items():
            write_file(self.path / name, data)
        self._save(record | digests)

    def _record(self) -> dict[str, list[str]]:
        if not os.path.lexists(path := self.path / RECORD):
            return {}
        try:
            return {
                name: list(known) for name, known in json.loads(path.read_bytes())["sha256"].items()
            }
        except (ValueError, LookupError, TypeError, AttributeError, OSError):
            raise _refusal(path, "is not a record that proofs-check can read") from None

    def _save(self, record: dict[str, list[str]]) -> None:
        write_file(self.path / RECORD, json.dumps({"sha256": record}, indent=1, sort_keys=True))


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _refusal(path: Path, reason: str) -> InputError:
    return InputError(f"{str(path)!r} {reason}; move it, or choose another folder")
